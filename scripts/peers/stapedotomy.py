"""Each threshold after stapedotomy, the air-bone gap and its closure, by 4 x 3 nested cross-validation."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge, lasso_path
from sklearn.neighbors import KNeighborsRegressor

from plan import Array, Candidate, Cohort, Evaluation, Frame, Study, folds, indicators, is_learnable, numbers

# The columns of 0.5, 1, 2 and 3 kHz.
AIR_SPEECH, BONE_SPEECH = [2, 3, 5, 6], [0, 1, 3, 4]
NO_RESPONSE = 120
COLLINEAR = 0.8


def gap(air: Array, bone: Array) -> Array:
    return np.asarray(air[:, AIR_SPEECH].mean(axis=1) - bone[:, BONE_SPEECH].mean(axis=1))


def construct(frame: Frame, _y: Array) -> Frame:
    curves = np.hstack([frame["air"], frame["bone"]])
    air, bone = frame["air"].mean(axis=1), frame["bone"].mean(axis=1)
    return frame | {
        "pairs": (curves[:, ::2] + curves[:, 1::2]) / 2,
        "means": np.column_stack([air, bone, bone / np.maximum(air, 5), bone * air]),
        "gap": gap(frame["air"], frame["bone"]),
    }


def select(x: Array, y: Array, _names: list[str]) -> Array:
    """What the lasso keeps at the penalty with the lowest AIC, less the weaker of two that are collinear."""
    x, y = x - x.mean(axis=0), y - y.mean()
    _, path, _ = lasso_path(x, y, alphas=y.std() * np.array([0.3, 0.15, 0.08, 0.04, 0.02]))
    criteria = len(y) * np.log(((x @ path - y[:, None]) ** 2).mean(axis=0)) + 2 * (path != 0).sum(axis=0)
    weights = np.abs(path[:, criteria.argmin()])
    spearman = np.abs(np.corrcoef(rankdata(x, axis=0), rowvar=False))
    kept: list[int] = []
    for column in np.argsort(-weights)[: np.count_nonzero(weights)]:
        if not (spearman[column, kept] > COLLINEAR).any():
            kept.append(column)
    return np.array(sorted(kept), dtype=int)


def study(table: pd.DataFrame) -> Study:
    table = table[table["Revision"] == "no"]

    def curve(name: str) -> Array:
        return np.asarray(table.filter(like=name).apply(pd.to_numeric, errors="coerce"), dtype=float)

    is_unheard = (table.filter(like="Post AC") == "NR").to_numpy()
    air, bone = np.where(is_unheard, NO_RESPONSE, curve("Post AC")), curve("Post BC")
    gaps = gap(air, bone)
    closed = np.where(np.isnan(gaps) & ~is_unheard[:, AIR_SPEECH].any(axis=1), np.nan, gaps <= 10)
    predictors = {"air": curve("Pre AC"), "bone": curve("Pre BC")}
    predictors |= numbers(table, ["Age"]) | indicators(table, ["Sex", "Operated side"])
    cohort = Cohort(pd.factorize(table["Patient"])[0], predictors, ["air", "bone"], construct, (-10, 130))

    forest = RandomForestRegressor(80, max_features=0.4, max_depth=10, min_samples_leaf=3, random_state=0)
    regressions = [
        Candidate("linear", [LinearRegression()]),
        Candidate("lasso", [Lasso(alpha) for alpha in (0.1, 0.5, 2)], select),
        Candidate("ridge", [Ridge(alpha) for alpha in (1, 10, 100)], select),
        Candidate("knn", [KNeighborsRegressor(k) for k in (5, 15)], select, may_be_chosen=False),
        Candidate("forest", [forest], select),
        Candidate("forest-all", [forest]),
    ]
    logistic = Candidate("logistic", [LogisticRegression(C=1 / penalty) for penalty in (3, 30, 300)])
    splits = [folds(cohort.patients, air[:, AIR_SPEECH].mean(axis=1), 4, 0)]
    evaluations = [Evaluation([*air.T, *bone.T], regressions, splits, saves=True, explained=AIR_SPEECH)]
    for outcome, candidates in ((gaps, regressions), (closed, [logistic])):
        if is_learnable(outcome):
            evaluations.append(Evaluation([outcome], candidates, splits, saves=True))
    return Study(cohort, evaluations)
