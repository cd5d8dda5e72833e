"""The type of hearing aid, by five folds and on every fifth record.

Words are not stemmed. The audiogram types, the clusters, their tests and the Wald tables are left out.
"""

from typing import Self

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from scipy.stats import norm
from sklearn.base import BaseEstimator
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import chi2
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, GaussianNB

from plan import Array, Candidate, Cohort, Evaluation, Frame, Study, folds, indicators, numbers

# The columns are eleven thresholds and the age, then indicators, of which the last are the keywords.
MEASUREMENTS = 12
SIGNIFICANT = 0.05


def chances(log_odds: Array) -> Array:
    return np.column_stack([expit(-log_odds), expit(log_odds)])


class QuartileModel(BaseEstimator):  # type: ignore[misc]
    """Adds the log odds of one regression for each variable, if its constant is significant."""

    def __init__(self, first_keyword: int) -> None:
        self.first_keyword = first_keyword

    def variables(self, x: Array) -> list[Array]:
        bands = (x[:, :MEASUREMENTS] > self.cuts_[:, None]).sum(axis=0)
        found = [band[:, None] == [1, 2, 3] for band in bands.T]
        found += np.split(x, range(MEASUREMENTS, self.first_keyword + 1), axis=1)[1:]
        return [columns.astype(float) for columns in found if columns.size]

    def fit(self, x: Array, y: Array) -> Self:
        self.cuts_ = np.quantile(x[:, :MEASUREMENTS], [0.25, 0.5, 0.75], axis=0, method="lower")
        self.models_ = {}
        for at, columns in enumerate(self.variables(x)):
            model = LogisticRegression(C=np.inf).fit(columns, y)
            design = np.column_stack([np.ones(len(y)), columns])
            information = (design.T * model.predict_proba(columns).prod(axis=1)) @ design
            if (
                abs(model.intercept_[0])
                >= norm.isf(SIGNIFICANT / 2) * np.linalg.pinv(information)[0, 0] ** 0.5
            ):
                self.models_[at] = model
        return self

    def predict_proba(self, x: Array) -> Array:
        variables = self.variables(x)
        terms = (model.decision_function(variables[at]) for at, model in self.models_.items())
        return chances(sum(terms, np.zeros(len(x))))


class MixedBayes(BaseEstimator):  # type: ignore[misc]
    """Measurements are normal within each class, and indicators are coins."""

    def fit(self, x: Array, y: Array) -> Self:
        self.prior_ = logit(y.mean())
        self.models_ = GaussianNB().fit(x[:, :MEASUREMENTS], y), BernoulliNB().fit(x[:, MEASUREMENTS:], y)
        return self

    def predict_proba(self, x: Array) -> Array:
        parts = zip(self.models_, np.hsplit(x, [MEASUREMENTS]), strict=True)
        joint = np.sum([model.predict_joint_log_proba(columns) for model, columns in parts], axis=0)
        return chances(joint[:, 1] - joint[:, 0] - self.prior_)


def construct(frame: Frame, y: Array) -> Frame:
    """Keeps up to 12 words that 20 patients share, that go with the aid, and that do not give it away."""
    words = frame["words"][:, frame["words"][: len(y)].sum(axis=0) >= 20]
    if words.size:
        training = words[: len(y)]
        statistics, p = chi2(training, y)
        is_telling = np.abs(y @ training / training.sum(axis=0) - 0.5) >= 0.47
        usable = np.flatnonzero((p * len(p) < SIGNIFICANT) & ~is_telling)
        words = words[:, usable[np.argsort(-statistics[usable])][:12]]
    return frame | {"words": words}


def study(table: pd.DataFrame) -> Study:
    predictors = {curve: table.filter(like=f" {curve} ").to_numpy(float) for curve in ("AC", "BC")}
    predictors |= numbers(table, ["Age"]) | indicators(table, ["Sex", "Diagnosis"])
    first_keyword = np.column_stack(list(predictors.values())).shape[1]
    predictors["words"] = CountVectorizer(binary=True).fit_transform(table["Notes"].fillna("")).toarray() > 0
    patients, behind = pd.factorize(table["Patient"])[0], (table["Hearing aid"] == "BTE").to_numpy(float)
    candidates = [
        Candidate("quartiles", [QuartileModel(first_keyword)]),
        Candidate("joint", [LogisticRegression(C=1)]),
        Candidate("naive-bayes", [MixedBayes()], may_be_chosen=False),
    ]
    is_fifth = patients % 5 == 4
    evaluations = [
        Evaluation([behind], candidates, [folds(patients, behind, 5, 0)], saves=True, explained=[0]),
        Evaluation([behind], candidates, [[(np.flatnonzero(~is_fifth), np.flatnonzero(is_fifth))]]),
    ]
    return Study(Cohort(patients, predictors, ["AC", "BC"], construct), evaluations)
