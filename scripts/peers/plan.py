"""What a study asks, of which models, and on which splits."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

Array: TypeAlias = NDArray[Any]
# Each predictor's columns. Those of type bool are indicators, and are not scaled.
Frame: TypeAlias = dict[str, Array]
# Training rows and test rows.
Split: TypeAlias = tuple[Array, Array]
# (training predictors, their outcome, each column's predictor) -> the columns that a model takes
Selector: TypeAlias = Callable[[Array, Array, list[str]], Array]


@dataclass
class Candidate:
    name: str
    grid: list[BaseEstimator] = field(default_factory=list)
    selector: Selector | None = None
    may_be_chosen: bool = True
    # A vote has no grid: it is the mean of so many of the first candidates.
    voters: int = 0


@dataclass
class Evaluation:
    """Candidates on one set of splits. An outcome of 0 and 1 is an event, and NaN is not measured."""

    outcomes: list[Array]
    candidates: list[Candidate]
    repeats: list[list[Split]]
    # Whether inner folds tune, calibrate and choose. Otherwise each candidate is fitted once.
    tunes: bool = True
    # Whether a model is chosen on all rows too, and refitted.
    saves: bool = False
    # The outcomes whose predictors are ranked by permutation importance.
    explained: list[int] = field(default_factory=list)


@dataclass
class Cohort:
    patients: Array
    predictors: Frame
    # The predictors that are audiograms, each filled from itself.
    curves: list[str]
    # (a fold's filled rows, training rows first; the outcome of those) -> all its predictors
    construct: Callable[[Frame, Array], Frame]
    # The least and most that is predicted.
    limits: tuple[float, float] = (0, 1)
    # Scales from 0 to 1, and fills all predictors from each other.
    chained: bool = False


@dataclass
class Study:
    cohort: Cohort
    # The first gives the headline.
    evaluations: list[Evaluation]


def numbers(table: pd.DataFrame, names: list[str]) -> Frame:
    return {name: table[name].to_numpy(float) for name in names}


def indicators(table: pd.DataFrame, names: list[str]) -> Frame:
    """One category of two says it all."""
    return {n: pd.get_dummies(table[n], drop_first=table[n].nunique() <= 2).to_numpy(bool) for n in names}


def ears(table: pd.DataFrame, side: str, prefix: str = "") -> tuple[Array, Array]:
    """The thresholds of the treated ear, and of the other."""
    right, left = (table.filter(regex=rf"^{prefix}{ear} \d+$").to_numpy(float) for ear in ("Right", "Left"))
    is_right = (table[side] == "Right").to_numpy()[:, None]
    return np.where(is_right, right, left), np.where(is_right, left, right)


def is_event(outcome: Array) -> bool:
    return bool(np.isin(outcome[~np.isnan(outcome)], (0, 1)).all())


def is_learnable(outcome: Array) -> bool:
    known = outcome[~np.isnan(outcome)]
    return len(known) >= 20 and (not is_event(known) or min(known.sum(), (1 - known).sum()) >= 10)


def folds(patients: Array, outcome: Array, count: int, seed: int, rows: Array | None = None) -> list[Split]:
    """Keeps each patient whole, and spreads the outcome's classes or quartiles evenly.

    StratifiedGroupKFold does the same, but its loop over patients would outlast many of the fits.
    """
    rows = np.arange(len(outcome)) if rows is None else rows
    _, first, patient = np.unique(patients[rows], return_index=True, return_inverse=True)
    values = outcome[rows][first]
    strata = (values[:, None] > np.nanquantile(values, [0.25, 0.5, 0.75])).sum(axis=1)
    order = np.lexsort(
        (np.random.default_rng(seed).random(len(first)), values if is_event(values) else strata)
    )
    fold = (order.argsort() % count)[patient]
    return [(rows[fold != at], rows[fold == at]) for at in range(count)]
