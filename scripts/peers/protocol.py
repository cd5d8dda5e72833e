"""Runs a study as Otolab does, in two rounds of independent tasks: trials, then refits of the winner."""

import warnings
from dataclasses import dataclass

import numpy as np
from joblib import Parallel, delayed
from scipy.special import expit, logit
from sklearn.base import BaseEstimator
from sklearn.ensemble import VotingClassifier
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from lesson import Lesson
from plan import Array, Candidate, Cohort, Evaluation, Split, Study, folds, is_event

INNER_FOLDS = 3


@dataclass
class Tuning:
    """What the inner folds found for one candidate."""

    recipe: int = 0
    cost: float = np.inf
    # Platt's intercept and slope.
    line: tuple[float, float] | None = None

    def calibrated(self, predicted: Array) -> Array:
        if self.line is None:
            return predicted
        return np.asarray(expit(self.line[0] + self.line[1] * log_odds(predicted)))


def log_odds(chances: Array) -> Array:
    return np.asarray(logit(chances.clip(1e-3, 1 - 1e-3)))


def cost(truths: Array, predicted: Array, event: bool) -> float:
    """The total absolute error or, for an event, Brier score."""
    return float(np.nansum(np.abs(predicted - truths) ** (2 if event else 1)))


def judge(recipe: int, truths: Array, predicted: Array, event: bool) -> Tuning:
    tuning = Tuning(recipe)
    if event:
        platt = LogisticRegression(C=np.inf).fit(log_odds(predicted)[:, None], truths)
        slope = platt.coef_.item()
        tuning.line = (platt.intercept_.item(), slope) if slope > 0 else (logit(truths.mean()), 0)
    tuning.cost = cost(truths, tuning.calibrated(predicted), event)
    return tuning


def tune(cohort: Cohort, outcome: Array, candidates: list[Candidate], train: Array) -> list[Tuning]:
    inner, event = folds(cohort.patients, outcome, INNER_FOLDS, 0, train), is_event(outcome)
    lessons = [Lesson(cohort, outcome, *split) for split in inner]
    truths = np.concatenate([outcome[test] for _, test in inner])
    tunings: list[Tuning] = []
    best: list[Array] = []
    for candidate in candidates:
        if len(candidate.grid) == 1 and not (event or candidate.may_be_chosen):
            tunings.append(Tuning())
            continue
        tried = [np.concatenate([one.predict(candidate, r) for one in lessons]) for r in candidate.grid]
        tried = tried or [np.mean(best[: candidate.voters], axis=0)]
        judged = (judge(recipe, truths, predicted, event) for recipe, predicted in enumerate(tried))
        tunings.append(min(judged, key=lambda tuning: tuning.cost))
        best.append(tried[tunings[-1].recipe])
    return tunings


@dataclass
class Trial:
    """One outcome on one split. Without test rows, it tunes and chooses the model that is saved."""

    cohort: Cohort
    outcome: Array
    candidates: list[Candidate]
    tunes: bool
    train: Array
    test: Array

    def attempt(self) -> tuple[list[Tuning], list[Array]]:
        """Each candidate's tuning, and its predictions for the test rows."""
        warnings.simplefilter("ignore")
        tunings = [Tuning() for _ in self.candidates]
        if self.tunes:
            tunings = tune(self.cohort, self.outcome, self.candidates, self.train)
        if not len(self.test):
            return tunings, []
        lesson = Lesson(self.cohort, self.outcome, self.train, self.test)
        raw: list[Array] = []
        for candidate, tuning in zip(self.candidates, tunings, strict=True):
            if candidate.voters:
                raw.append(np.mean(raw[: candidate.voters], axis=0))
            else:
                raw.append(lesson.predict(candidate, candidate.grid[tuning.recipe]))
        return tunings, [tuning.calibrated(values) for tuning, values in zip(tunings, raw, strict=True)]

    def refit(self, winner: int, tunings: list[Tuning]) -> BaseEstimator | Array:
        """The model to save or, with test rows, the importance of its columns there."""
        warnings.simplefilter("ignore")
        candidate, tuning = self.candidates[winner], tunings[winner]
        members = zip(self.candidates[: candidate.voters], tunings, strict=False)
        voters = [(member.name, member.grid[own.recipe]) for member, own in members]
        recipe = VotingClassifier(voters, voting="soft") if voters else candidate.grid[tuning.recipe]
        lesson, event = Lesson(self.cohort, self.outcome, self.train, self.test), is_event(self.outcome)
        model, x = lesson.fit(candidate, recipe)
        if not x.size:
            return model

        def score(model: BaseEstimator, x: Array, truths: Array) -> float:
            return -cost(truths, tuning.calibrated(lesson.forecast(model, x)), event) / len(x)

        repeats = min(max(2000 // len(self.outcome), 1), 10)
        rises = permutation_importance(model, x, self.outcome[self.test], scoring=score, n_repeats=repeats)
        return rises.importances_mean


def choice(candidates: list[Candidate], tried: list[tuple[list[Tuning], list[Array]]]) -> int:
    """The candidate with the lowest inner cost over the outcomes of one split."""
    eligible = [at for at, candidate in enumerate(candidates) if candidate.may_be_chosen]
    return min(eligible, key=lambda at: sum(tunings[at].cost for tunings, _ in tried))


def splits(evaluation: Evaluation) -> dict[tuple[int, int] | None, Split]:
    """By repeat and fold. The key None stands for all rows."""
    rows = np.arange(len(evaluation.outcomes[0]))
    found: dict[tuple[int, int] | None, Split] = {None: (rows, rows[:0])} if evaluation.saves else {}
    return found | {(r, f): split for r, own in enumerate(evaluation.repeats) for f, split in enumerate(own)}


def run(study: Study) -> tuple[str, float]:
    """The name of the headline's measure, and its value for the candidate that each fold chose."""
    trials = {
        (at, key): [
            Trial(study.cohort, y, own.candidates, own.tunes, train[~np.isnan(y[train])], test)
            for y in own.outcomes
        ]
        for at, own in enumerate(study.evaluations)
        for key, (train, test) in splits(own).items()
    }
    parallel = Parallel(n_jobs=-1)
    results = iter(parallel(delayed(trial.attempt)() for group in trials.values() for trial in group))
    tried = {key: [next(results) for _ in group] for key, group in trials.items()}

    refits = []
    for (at, key), group in trials.items():
        own = study.evaluations[at]
        if own.saves and (key is None or key[0] == 0):
            winner = choice(own.candidates, tried[at, None])
            for outcome in own.explained if key else range(len(group)):
                refits.append(delayed(group[outcome].refit)(winner, tried[at, key][outcome][0]))
    parallel(refits)

    main = study.evaluations[0]
    truths = np.array(main.outcomes)
    predicted = np.empty((len(main.repeats), *truths.shape))
    for key, (_, test) in splits(main).items():
        if key:
            winner = choice(main.candidates, tried[0, key])
            predicted[key[0]][:, test] = [values[winner] for _, values in tried[0, key]]
    if is_event(truths):
        return "auroc", float(np.mean([roc_auc_score(truths[0], repeat[0]) for repeat in predicted]))
    return "mae", float(np.nanmean(np.abs(predicted - truths)))
