"""The word score after implantation and its quartile by ten folds, and boosted trees by site and by size.

The network's learning rate stays at the mean of Otolab's, which falls to zero as scikit-learn's Adam cannot.
"""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler
from xgboost import XGBClassifier, XGBRegressor

from plan import Array, Candidate, Cohort, Evaluation, Frame, Split, Study, ears, folds, indicators, numbers

BEFORE, DEAF, AIDED = "Word score before", "Years of deafness", "Years of hearing-aid use"
# The columns of 0.5, 1, 2 and 4 kHz.
SPEECH = slice(1, 5)
LEAST_PATIENTS = 20


def construct(frame: Frame, _y: Array) -> Frame:
    own, other = (frame[ear][:, SPEECH].mean(axis=1) for ear in ("own", "other"))
    averages = {"average": own, "other average": other, "better average": np.minimum(own, other)}
    return frame | averages | {"onset": frame["Age"] - frame[DEAF]}


def named(wanted: list[str], _x: Array, _y: Array, names: list[str]) -> Array:
    return np.flatnonzero(np.isin(names, wanted))


def learners(rows: int) -> tuple[list[Candidate], list[Candidate]]:
    """For the score, boosted trees first, and for its quartiles."""
    a = [DEAF, "onset", "Etiology"]
    b = [*a, "better average", AIDED]
    c = ["Age", DEAF, AIDED, "average", "other average", BEFORE]

    def baseline(name: str, model: object, wanted: list[str]) -> Candidate:
        return Candidate(f"baseline-{name}", [model], partial(named, wanted), may_be_chosen=False)

    leaf, epochs = min(max(rows // 20, 3), 20), min(max(60_000 // rows, 15), 50)
    trees = {"max_depth": 3, "subsample": 0.7, "reg_lambda": 10, "n_jobs": 1}
    forest = RandomForestRegressor(100, max_features=1 / 3, min_samples_leaf=5, random_state=0)
    linear = XGBRegressor(booster="gblinear", updater="coord_descent", learning_rate=0.5, n_jobs=1)
    network = MLPRegressor(hidden_layer_sizes=(32, 16), batch_size=64, max_iter=epochs, random_state=0)
    # scikit-learn divides its penalty by the batch's size.
    network.set_params(alpha=64 * min(30 / rows, 0.1), learning_rate_init=0.005)
    scores = [
        Candidate("boosted", [XGBRegressor(learning_rate=0.06, min_child_weight=leaf, **trees)]),
        Candidate("forest", [forest]),
        Candidate("boosted-linear", [linear]),
        Candidate("network", [TransformedTargetRegressor(network, transformer=StandardScaler())]),
        baseline("a", LinearRegression(), a),
        baseline("b", LinearRegression(), b),
        baseline("c", forest, c),
    ]
    # XGBoost weighs a row by p(1 - p), which is 3/16 for a quartile.
    boosted = XGBClassifier(n_estimators=50, learning_rate=0.1, min_child_weight=leaf * 3 / 16, **trees)
    quartiles = [
        Candidate("boosted", [boosted]),
        Candidate("logistic", [LogisticRegression(C=0.1)]),
        baseline("a", LogisticRegression(C=10), a),
        baseline("b", LogisticRegression(C=10), b),
    ]
    return scores, quartiles


def by_site(patients: Array, score: Array, sites: Array) -> list[list[Split]]:
    """Ten folds within each site, and each site tested on the others."""
    members = [sites == site for site in np.unique(sites)]
    if len(members) < 2:
        return []
    large = [np.flatnonzero(own) for own in members if len(np.unique(patients[own])) >= LEAST_PATIENTS]
    left_out = [(np.flatnonzero(~own), np.flatnonzero(own)) for own in members]
    return [*(folds(patients, score, 10, 0, rows) for rows in large), left_out]


def by_size(patients: Array, splits: list[Split]) -> list[list[Split]]:
    """The same folds with so many tenths of their training patients."""
    rng = np.random.default_rng(0)
    shuffled = [(rng.permutation(np.unique(patients[train])), test) for train, test in splits]
    sizes = [min(len(own) for own, _ in shuffled) * tenths // 10 for tenths in (1, 2, 4, 7, 10)]
    return [
        [(np.flatnonzero(np.isin(patients, own[:size])), test) for own, test in shuffled]
        for size in sizes
        if size >= LEAST_PATIENTS
    ]


def study(table: pd.DataFrame) -> Study:
    has_result = table["Word score after"].notna() & table["Follow-up (months)"].between(6, 24)
    table = table[has_result & ~(table[BEFORE] > 50)]
    own, other = ears(table, "Implanted side")
    predictors = {"own": own, "other": other} | numbers(table, [BEFORE, "Age", DEAF, AIDED])
    predictors |= indicators(table, ["Sex", "Implanted side", "Etiology"])
    is_untestable = np.isnan(predictors[BEFORE]) & (own[:, SPEECH].min(axis=1) >= 110)
    predictors[BEFORE] = np.where(is_untestable, 0, predictors[BEFORE])
    patients, score = pd.factorize(table["Patient"])[0], table["Word score after"].to_numpy(float)

    quartile = (score[:, None] > np.quantile(score, [0.25, 0.5, 0.75])).sum(axis=1)
    regressions, classifiers = learners(len(score))
    splits = folds(patients, score, 10, 0)
    others = by_site(patients, score, pd.factorize(table["Site"])[0]) + by_size(patients, splits)
    evaluations = [
        Evaluation([score], regressions, [splits], saves=True, explained=[0]),
        Evaluation([(quartile == at).astype(float) for at in range(4)], classifiers, [splits], tunes=False),
        Evaluation([score], regressions[:1], others, tunes=False),
    ]
    return Study(Cohort(patients, predictors, ["own", "other"], construct, (0, 100)), evaluations)
