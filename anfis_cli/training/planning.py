"""From a recipe to the rule bases to train, with cross-validation wherever a choice is open."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.training import selection
from anfis_cli.training.learners.learner import Candidate
from anfis_cli.training.selection import EVIDENCE_ROWS
from anfis_cli.training.trials import Trials, tamed

_RESAMPLES, _LEAST_WEIGHT = 30, 0.06
_TRUSTED = 0.9
"""Rules that earn this share of a mix with the straight line keep all of it."""
_CLEAR_LEAD = 0.8
"""So does a given rule count whose error is under this share of the line's."""
_TREE_MEMBERS = 6


class Part(NamedTuple):
    candidate: Candidate
    members: int
    weight: float = 1.0
    line_share: float = 0.0
    """How far its rules' lines are drawn to the straight line once they are trained."""


@dataclass(frozen=True)
class Blueprint:
    parts: list[Part]
    """They share one encoding."""
    held_out: Indices | None = None
    errors: Floats | None = None
    """Of those rows, from the folds that did not train on them."""
    blend_gain: float = 0.0
    """The share of the error that a blend can be expected to save, if this is none."""


def make_blueprint(trials: Trials) -> Blueprint:
    recipe = trials.recipe
    given = trials.learner(recipe.partition).given(trials.encodings[0].dimensions)
    if trials.folds.count < 2:
        return Blueprint(
            [Part(selection.straight_line() if recipe.chooses_size else given, recipe.ensemble)]
        )
    if recipe.chooses_size:
        contest = selection.hold_contest(trials)
        if recipe.model.blend and recipe.chooses_partition:
            return _blend(contest)
        return _single(trials, contest.winner, _blend_gain(contest))
    if given.partition in ("tree", "boosted"):
        return _single(trials, selection.best_size(trials, given, 1.005))
    if recipe.has_intervals or (given.trainers and not recipe.optimizer.searches):
        trials.run([given, selection.straight_line()], trials.folds.enough(EVIDENCE_ROWS // 3))
        return _single(trials, given)
    return Blueprint([Part(given, recipe.ensemble)])


def _single(trials: Trials, candidate: Candidate, blend_gain: float = 0.0) -> Blueprint:
    folds, share = trials.shared_folds(candidate), 0.0
    errors = trials.outlook(candidate) * trials.errors(candidate, folds)
    can_shrink = candidate.partition not in ("tree", "boosted") and candidate.trainers
    if can_shrink and candidate.rules > 1 and not trials.recipe.optimizer.searches:
        line = selection.straight_line(candidate.encoding)
        both = np.column_stack([errors, trials.errors(line, folds)])
        is_clear = not trials.recipe.chooses_size and trials.ratio(candidate, line) < _CLEAR_LEAD
        if not is_clear and (weights := _weights(both))[0] < _TRUSTED:
            errors, share = both @ weights, float(weights[1])
    members = trials.recipe.ensemble if candidate.rules > 1 else 1
    return Blueprint(
        [Part(candidate, members, 1.0, share)], trials.held_out(folds), errors, blend_gain
    )


def _blend(contest: selection.Contest) -> Blueprint:
    trials, ensemble = contest.trials, contest.trials.recipe.ensemble
    smooth = [each for each in contest.finalists if each.partition != "boosted"]
    encoding = trials.best(smooth).encoding
    candidates = [selection.straight_line(encoding)]
    for each in contest.finalists[1:]:
        if each.rules > 1 and each.encoding != encoding:
            moved = each._replace(encoding=encoding)
            trials.run([moved], trials.shared_folds(each))
            candidates.append(moved)
        elif each.rules > 1:
            candidates.append(each)
    folds = trials.shared_folds(*candidates)
    errors = np.column_stack(
        [trials.outlook(each) * trials.errors(each, folds) for each in candidates]
    )
    weights = _weights(errors)
    parts = []
    for candidate, weight in zip(candidates, weights.tolist(), strict=True):
        # More members are worth their time in proportion to the part's weight.
        members = max(1, min(ensemble, round(1.5 * weight * ensemble)))
        most = {"boosted": 1, "tree": _TREE_MEMBERS}.get(candidate.partition, ensemble)
        if weight:
            parts.append(Part(candidate, 1 if candidate.rules == 1 else min(members, most), weight))
    parts.sort(key=lambda part: -part.weight)
    return Blueprint(parts, trials.held_out(folds), errors @ weights)


def _blend_gain(contest: selection.Contest) -> float:
    trials = contest.trials
    folds = trials.shared_folds(*contest.finalists)
    errors = np.column_stack([trials.errors(each, folds) for each in contest.finalists])
    alone = np.linalg.norm(trials.errors(contest.winner, folds))
    return float(1 - np.linalg.norm(errors @ _weights(errors)) / alone) if alone > 1e-9 else 0.0


def _weights(errors: Floats) -> Floats:
    """The mix of the columns with the least squared error, averaged over resampled rows."""
    rng, (rows, count) = np.random.default_rng(0), errors.shape
    errors = tamed(errors)
    errors /= np.linalg.norm(errors, axis=0).min() + 1e-100
    drawn = [errors[rng.integers(rows, size=rows)] for _ in range(_RESAMPLES)]
    total = sum(_best_mix(each.T @ each) for each in drawn)
    total[total < min(_LEAST_WEIGHT * _RESAMPLES, total.max())] = 0
    return total / total.sum() if total.any() else np.eye(count)[0]


def _best_mix(gram: Floats) -> Floats:
    """Weights from 0 to 1 that sum to 1. There are so few that every set of them is tried."""
    sets = np.array(list(product([0.0, 1.0], repeat=len(gram)))[1:])[:, :, None]
    grams = gram * sets * sets.mT + (1e-9 + 1e-12 * gram.diagonal()) * np.eye(len(gram))
    weights = np.linalg.solve(grams, sets)[:, :, 0]
    # Their sum is the inverse of the mix's squared error.
    best = weights[np.argmax(weights.sum(axis=1) * (weights >= 0).all(axis=1))]
    return best / best.sum()
