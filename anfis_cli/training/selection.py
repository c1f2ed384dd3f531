"""What `auto` stands for, by cross-validation within the training rows."""

from dataclasses import dataclass

import numpy as np

from anfis_cli.training.dimensions import parameter_count
from anfis_cli.training.learners.learner import Candidate
from anfis_cli.training.partitions.partition import affordable_rules
from anfis_cli.training.trials import Trials

EVIDENCE_ROWS = 3000
"""So many held-out rows settle a comparison, and calibrate the intervals."""
_ALL_FOLDS_ROWS, _SLOW_SHARE = 400, 0.4
"""Slow candidates get every fold of a table this small, and otherwise this share of its rows."""
_LARGE_TABLE = 2000
"""From this many rows on, Adam is as accurate as Levenberg–Marquardt, and far quicker."""
_PILOT_RULES, _PILOT_PARAMETERS = 12, 400
_MANY_RULES, _MANY_PARAMETERS = 128, 6000
_WIDE_TABLE, _SCREENED_INPUTS = 30, 24
_AS_GOOD = 1.02
"""A simpler model wins if its RMSE is within this factor of the best."""
_CHANCE, _CHANCE_FACTOR = 1.0, 1.1
"""The straight line also wins if it is within so many standard errors, and this factor."""
_CHANCE_SLACK = 1.03
"""So does a smaller tree, within this factor."""
_CLEARLY = 1.5
_PROMISING = 1.15
"""Further trials go to Gaussian rules whose error is within this factor of the trees'."""


@dataclass(frozen=True)
class Contest:
    """The best of each kind, the simplest kind first."""

    trials: Trials
    finalists: list[Candidate]

    @property
    def winner(self) -> Candidate:
        trials, line = self.trials, self.finalists[0]
        best = trials.best(self.finalists)
        # A few groups are weak evidence, however large the lead.
        factor = (
            np.inf if trials.folds.cases.max() < 30 and trials.folds.are_unlike else _CHANCE_FACTOR
        )
        if trials.behind(line, best) < _CHANCE and trials.ratio(line, best) < factor:
            return line
        return next(each for each in self.finalists if trials.ratio(each, best) <= _AS_GOOD)


def straight_line(encoding: int = 0) -> Candidate:
    return Candidate("fcm", encoding, 1, ("lm",))


def best_size(trials: Trials, largest: Candidate, slack: float) -> Candidate:
    """The fewest rules whose error is within a factor of the least."""
    trials.run([largest], trials.folds.enough(EVIDENCE_ROWS))
    sizes = trials.sizes(largest)
    best = trials.best(sizes)
    by_chance = _CHANCE_SLACK if largest.partition == "tree" else slack
    return next(
        each
        for each in sizes
        if trials.ratio(each, best) <= (by_chance if trials.behind(each, best) < _CHANCE else slack)
    )


def hold_contest(trials: Trials) -> Contest:
    recipe, size = trials.recipe, trials.encodings[0].dimensions
    lines = [straight_line(encoding) for encoding in range(len(trials.encodings))]
    trees = [
        trials.learner(name).given(size) for name in ("tree", "boosted") if recipe.chooses_partition
    ]
    trials.run([*reversed(trees), *lines], trials.folds.enough(EVIDENCE_ROWS))
    finalists = [lines[0], trials.best(lines)]
    inputs = _useful_inputs(trials, trees[-1]) if trees else None
    if trees:
        trees = [best_size(trials, trees[0], 1.005), best_size(trials, trees[1], 1.002)]
    gaussians = _gaussians(trials, inputs, trials.best([*finalists, *trees]))
    ordered = [
        *finalists,
        *trees[:1],
        *sorted([*gaussians, *trees[1:]], key=lambda each: each.rules),
    ]
    return Contest(trials, list(dict.fromkeys(ordered)))


def _useful_inputs(trials: Trials, boosted: Candidate) -> tuple[int, ...] | None:
    """Of a wide table, those that boosting used much more than the inputs that hold only noise."""
    trial = trials.first_trial(boosted)
    if not trial or trial.input_gains is None or len(gains := trial.input_gains) <= _WIDE_TABLE:
        return None
    count = np.clip(np.sum(gains > 4 * np.median(gains)), 4, _SCREENED_INPUTS)
    return tuple(sorted(np.argsort(-gains, kind="stable")[:count].tolist()))


def _gaussians(trials: Trials, inputs: tuple[int, ...] | None, rival: Candidate) -> list[Candidate]:
    """A small pilot chooses the encoding. Larger models go on while they promise to win."""
    recipe, size = trials.recipe, trials.encodings[0].with_inputs(inputs).dimensions
    most, per_rule = affordable_rules(recipe.model.effort, size), parameter_count(1, size.columns)
    if most == 1:
        return []
    folds = trials.folds.enough(
        int(np.clip(_SLOW_SHARE * size.rows, _ALL_FOLDS_ROWS, EVIDENCE_ROWS / 2))
    )
    is_large = (
        size.rows >= _LARGE_TABLE
        and recipe.refine == "auto"
        and recipe.model.membership == "gaussian"
    )
    first = most if is_large else min(most, _PILOT_RULES, max(4, _PILOT_PARAMETERS // per_rule))
    pilots = [
        Candidate("fcm", encoding, first, ("adam",) if is_large else ("lm",), inputs)
        for encoding in range(len(trials.encodings))
    ]
    trials.run(pilots, folds)
    found = [pilot := trials.best(pilots)]
    larger = [pilot._replace(rules=most)]
    if is_large:
        many = max(_MANY_RULES, round(size.rows**0.5 / 4))
        many = min(many, round(_MANY_PARAMETERS * recipe.model.effort**0.5) // per_rule)
        larger = [pilot._replace(rules=max(many, most)), pilot._replace(trainers=("adam", "lm"))]
        larger = larger[: 2 * (trials.ratio(pilot, rival) < _PROMISING) or recipe.model.blend]
    for candidate in larger:
        trials.run([candidate], folds[:1])
        if trials.ratio(candidate, trials.best([rival, *found])) < _PROMISING ** (
            1 + recipe.model.blend
        ):
            trials.run([candidate], folds)
            found.append(candidate)
            # Many rules gain the most from the steps and the rows that a trial lacks.
            if not is_large and trials.behind(candidate, pilot) < _CLEARLY:
                found = [candidate]
    return found
