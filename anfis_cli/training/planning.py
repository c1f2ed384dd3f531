"""From a recipe to the rule bases to train, with cross-validation wherever a choice is open."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.training import selection
from anfis_cli.training.learners.learner import Candidate, straight_line
from anfis_cli.training.mixing import mixing_weights
from anfis_cli.training.trials import EVIDENCE_ROWS, SLOW_EVIDENCE_ROWS, Trials

_TREE_MEMBERS = 6


class Part(NamedTuple):
    candidate: Candidate
    members: int
    weight: float = 1.0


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
        return Blueprint([Part(straight_line() if recipe.chooses_size else given, recipe.ensemble)])
    if recipe.chooses_size:
        contest = selection.hold_contest(trials)
        if recipe.model.blend and recipe.chooses_partition:
            return _blend(contest)
        winner = contest.winner
        return _single(trials, winner, _blend_gain(trials, contest.finalists, winner))
    if given.partition in ("tree", "boosted"):
        trials.run({given: EVIDENCE_ROWS})
        return _single(trials, selection.best_size(trials, given))
    if recipe.has_intervals or (given.trainers and not recipe.optimizer.searches):
        given = given._replace(is_brief=given.rules > 1)
        trials.run(dict.fromkeys([straight_line(), given], SLOW_EVIDENCE_ROWS))
        is_refined = given.trainers and not recipe.optimizer.searches
        return _single(trials, trials.mixed_with_line(given) if is_refined else given)
    return Blueprint([Part(given, recipe.ensemble)])


def _single(trials: Trials, candidate: Candidate, blend_gain: float = 0.0) -> Blueprint:
    folds = trials.shared_folds(candidate)
    part = Part(candidate, trials.recipe.ensemble if candidate.rules > 1 else 1)
    return Blueprint([part], trials.held_out(folds), trials.errors(candidate, folds), blend_gain)


def _blend(contest: selection.Contest) -> Blueprint:
    trials, ensemble = contest.trials, contest.trials.recipe.ensemble
    smooth = [each for each in contest.finalists if each.partition == "fcm"]
    encoding = trials.best(smooth).encoding
    moved = (each._replace(encoding=encoding) for each in contest.finalists if each.rules > 1)
    candidates = [straight_line(encoding), *moved]
    trials.run({each: SLOW_EVIDENCE_ROWS for each in candidates if not trials.shared_folds(each)})
    folds = trials.shared_folds(*candidates)
    errors = np.column_stack([trials.errors(each, folds) for each in candidates])
    weights = mixing_weights(errors)
    parts = []
    for candidate, weight in zip(candidates, weights.tolist(), strict=True):
        # More members are worth their time in proportion to the part's weight.
        members = max(1, min(ensemble, round(1.5 * weight * ensemble)))
        most = {"boosted": 1, "tree": _TREE_MEMBERS}.get(candidate.partition, ensemble)
        if weight:
            parts.append(Part(candidate, 1 if candidate.rules == 1 else min(members, most), weight))
    parts.sort(key=lambda part: -part.weight)
    return Blueprint(parts, trials.held_out(folds), errors @ weights)


def _blend_gain(trials: Trials, finalists: list[Candidate], winner: Candidate) -> float:
    folds = trials.shared_folds(*finalists)
    errors = np.column_stack([trials.errors(each, folds) for each in finalists])
    alone = np.linalg.norm(trials.errors(winner, folds))
    return float(1 - np.linalg.norm(errors @ mixing_weights(errors)) / alone) if alone > 1e-9 else 0
