"""Learning one outcome from one set of training rows."""

import numpy as np
from sklearn.base import BaseEstimator, clone
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from xgboost import XGBModel

from plan import Array, Candidate, Cohort, Selector


class Lesson:
    """Training rows, prepared from themselves alone, and test rows prepared in the same way."""

    def __init__(self, cohort: Cohort, outcome: Array, train: Array, test: Array) -> None:
        self.y, self.limits = outcome[train], cohort.limits
        self.train, self.test = slice(len(train)), slice(len(train), None)
        frame = {name: values[np.concatenate([train, test])] for name, values in cohort.predictors.items()}
        for curve in cohort.curves:
            frame[curve] = self.filled(frame[curve], Ridge(alpha=1), rounds=10, limits=(-10, 130))
        frame = {name: np.column_stack([values]) for name, values in cohort.construct(frame, self.y).items()}
        self.names = [name for name, values in frame.items() for _ in values.T]
        is_number = [frame[name].dtype != bool for name in self.names]
        x = np.hstack(list(frame.values()), dtype=float)
        scaler = MinMaxScaler() if cohort.chained else StandardScaler()
        x[:, is_number] = scaler.fit(x[self.train, is_number]).transform(x[:, is_number])
        self.gappy = self.filled(x, Ridge(alpha=0.3), rounds=20, limits=(0, 1)) if cohort.chained else x
        self.x = np.nan_to_num(self.gappy)
        self.selected: dict[Selector | None, Array] = {None: np.arange(len(self.names))}

    def filled(self, x: Array, regression: Ridge, rounds: int, limits: tuple[float, float]) -> Array:
        if not np.isnan(x).any():
            return x
        mice = IterativeImputer(regression, max_iter=rounds, skip_complete=True, keep_empty_features=True)
        mice.set_params(min_value=limits[0], max_value=limits[1])
        training = mice.fit_transform(x[self.train])
        return np.vstack([training, mice.transform(x[self.test])]) if len(x) > len(training) else training

    def fit(self, candidate: Candidate, recipe: BaseEstimator) -> tuple[BaseEstimator, Array]:
        """The model, and its columns of the test rows. Trees route gaps, and the others take the mean."""
        if candidate.selector and candidate.selector not in self.selected:
            self.selected[candidate.selector] = candidate.selector(self.x[self.train], self.y, self.names)
        x = self.gappy if isinstance(recipe, XGBModel | RandomForestRegressor) else self.x
        x = x[:, self.selected[candidate.selector]]
        model = clone(recipe) if x.size and np.ptp(self.y) else DummyRegressor()
        return model.fit(x[self.train], self.y), x[self.test]

    def forecast(self, model: BaseEstimator, x: Array) -> Array:
        values: Array = model.predict_proba(x)[:, 1] if hasattr(model, "predict_proba") else model.predict(x)
        return values.clip(*self.limits)

    def predict(self, candidate: Candidate, recipe: BaseEstimator) -> Array:
        return self.forecast(*self.fit(candidate, recipe))
