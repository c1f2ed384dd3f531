"""What `auto` stands for, by cross-validation within the training rows."""

from dataclasses import dataclass

import numpy as np

from anfis_cli.training.dimensions import parameter_count
from anfis_cli.training.learners.learner import Candidate, straight_line
from anfis_cli.training.partitions.partition import affordable_rules
from anfis_cli.training.trials import Trials

EVIDENCE_ROWS = 2000
"""So many held-out rows settle a comparison, and calibrate the intervals."""
SLOW_EVIDENCE_ROWS = 400
"""Slow candidates make do with these."""
_FIRST_LOOK_ROWS, _PILOT_ROWS = 60, 200
"""Enough to tell a hopeless candidate, and to choose between encodings."""
_LARGE_TABLE = 2000
"""From this many rows on, Adam is as accurate as Levenberg–Marquardt, and far quicker."""
_PILOT_RULES, _PILOT_PARAMETERS = 12, 400
_SPARE_RULES = 1.7
"""A lone rule base has this many times a trial's rules, so that its start matters less."""
_MANY_RULES, _MANY_RULES_ROWS, _MANY_PARAMETERS = 80, 6000, 6000
"""Adam gets so many rules for so many rows, and twice as many for 16 times the rows."""
_WIDE_TABLE, _SCREENED_INPUTS = 30, 24
_IDLE_INPUTS, _IDLE_SHARE = 6, 0.1
_AS_GOOD = 1.03
"""A simpler model wins if its RMSE, and a standard error more, is within this factor."""
_SAME, _SAME_BY_CHANCE = 1.005, 1.03
"""A smaller tree wins within the first factor, or within the second and a standard error."""
_MORE_BOOSTING = 2
"""Boosting goes so many checks past its trials' best, as the last fit has more rows."""
_PROMISING = 1.06
"""Trials go on within this factor of the best so far."""
_SMALL_TABLE, _SMALL_TABLES_LAG = 1000, 1.2
"""Under so many rows a pilot says less of many rules, and may lag by this factor."""
_FAR_FROM_STRAIGHT = 0.6
"""A pilot with under this share of the line's error may only be short of rules."""
_FEW_GROUPS = 30


@dataclass(frozen=True)
class Contest:
    trials: Trials
    finalists: list[Candidate]
    """The best of each kind, the simplest kind first."""

    @property
    def winner(self) -> Candidate:
        """On few rows the lowest error is often luck. So the steadiest kind holds the field:
        boosted rules mixed with the line. Another must beat it by a standard error.
        """
        trials, line = self.trials, self.finalists[0]
        mixed = [trials.mixed_with_line(each) for each in self.finalists]
        steadiest = next((each for each in mixed if each.partition == "boosted"), line)
        best = trials.best([steadiest, *mixed], standard_errors=1)
        # A few groups are weak evidence, however large the lead.
        few_groups = trials.folds.are_unlike and trials.folds.cases.max() < _FEW_GROUPS
        is_chance = trials.ratio(best, line, standard_errors=2) >= 1
        if is_chance and (few_groups or trials.ratio(line, best) <= _AS_GOOD):
            return line
        return next(
            each for each in mixed if trials.ratio(each, best, standard_errors=1) <= _AS_GOOD
        )


def best_size(trials: Trials, largest: Candidate) -> Candidate:
    """Of a tree or boosted trees whose trials have run."""
    sizes = trials.sizes(largest)
    best = trials.best(sizes)
    if largest.partition == "boosted":
        return sizes[min(sizes.index(best) + _MORE_BOOSTING, len(sizes) - 1)]
    return next(
        each
        for each in sizes
        if trials.ratio(each, best)
        <= (_SAME_BY_CHANCE if trials.ratio(each, best, standard_errors=-1) < 1 else _SAME)
    )


def hold_contest(trials: Trials) -> Contest:
    recipe, size = trials.recipe, trials.encodings[0].dimensions
    lines = [straight_line(encoding) for encoding in range(len(trials.encodings))]
    plan, is_wide = dict.fromkeys(lines, EVIDENCE_ROWS), len(size.levels) > _WIDE_TABLE
    tree, boosted = (trials.learner(name).given(size) for name in ("tree", "boosted"))
    if recipe.chooses_partition:
        plan |= {tree: _FIRST_LOOK_ROWS, boosted: EVIDENCE_ROWS}
    pilots = [] if is_wide and recipe.chooses_partition else _pilots(trials, None)
    trials.run(plan | dict.fromkeys(pilots, _PILOT_ROWS))
    finalists = [lines[0], trials.best(lines, standard_errors=1)]
    if not recipe.chooses_partition:
        finalists += _gaussians(trials, pilots, finalists[-1])
        return Contest(trials, list(dict.fromkeys(finalists)))
    if screened := _useful_inputs(trials, boosted):
        encodings = [_best_pilot(trials, pilots).encoding] if pilots else range(len(lines))
        pilots += [each for each in _pilots(trials, screened) if each.encoding in encodings]
    boosted = best_size(trials, boosted)
    rival = trials.mixed_with_line(boosted)
    if recipe.model.blend or trials.ratio(best_size(trials, tree), rival) < _PROMISING:
        trials.run({tree: EVIDENCE_ROWS})
        finalists.append(best_size(trials, tree))
    finalists += [*_gaussians(trials, pilots, trials.best([rival, *finalists])), boosted]
    return Contest(trials, list(dict.fromkeys(finalists)))


def _useful_inputs(trials: Trials, boosted: Candidate) -> tuple[int, ...]:
    """Those that boosting used much more than the inputs that hold only noise.

    None of a table that is not wide, unless the others are many and of little use.
    """
    gains = trials.input_gains(boosted)
    count = int(np.clip(np.sum(gains > 4 * np.median(gains)), 4, _SCREENED_INPUTS))
    useful, others = np.split(np.argsort(-gains, kind="stable"), [count])
    are_idle = len(others) >= _IDLE_INPUTS and gains[others].sum() < _IDLE_SHARE * gains.sum()
    return tuple(sorted(useful.tolist())) if are_idle or len(gains) > _WIDE_TABLE else ()


def _pilots(trials: Trials, inputs: tuple[int, ...] | None) -> list[Candidate]:
    """A small Gaussian model for each encoding."""
    recipe, size = trials.recipe, trials.encodings[0].with_inputs(inputs).dimensions
    rules, trainer = affordable_rules(recipe.model.effort, size), "adam"
    takes_adam = (recipe.refine, recipe.model.membership) == ("auto", "gaussian")
    if size.rows < _LARGE_TABLE or not takes_adam:
        most = max(4, _PILOT_PARAMETERS // parameter_count(1, size.columns))
        rules, trainer = min(rules, _PILOT_RULES, most), "lm"
    encodings = range(len(trials.encodings) if rules > 1 else 0)
    return [
        Candidate("fcm", each, rules, (trainer,), inputs, trainer == "lm") for each in encodings
    ]


def _best_pilot(trials: Trials, pilots: list[Candidate]) -> Candidate:
    trials.run(dict.fromkeys(pilots, _PILOT_ROWS))
    return trials.best(pilots, standard_errors=0.5)


def _gaussians(trials: Trials, pilots: list[Candidate], rival: Candidate) -> list[Candidate]:
    """The best pilot chooses the encoding and inputs. Larger models go on while they may win."""
    if not pilots:
        return []
    pilot = _best_pilot(trials, pilots)
    choose = _for_few_rows if pilot.trainers == ("lm",) else _for_many_rows
    return choose(trials, pilot, rival)


def _for_few_rows(trials: Trials, pilot: Candidate, rival: Candidate) -> list[Candidate]:
    model, size = trials.recipe.model, trials.rows(pilot).dimensions
    spare = _SPARE_RULES if trials.recipe.ensemble == 1 else 1
    large = pilot._replace(rules=affordable_rules(model.effort, size, spare))
    found = [each._replace(is_brief=False) for each in (pilot, large)]
    if not model.blend:
        lags = trials.ratio(pilot, rival) > (_SMALL_TABLES_LAG if size.rows < _SMALL_TABLE else 1)
        if lags and trials.ratio(pilot, straight_line()) > _FAR_FROM_STRAIGHT:
            return []
        few, many = found
        trials.run(dict.fromkeys([large, few], _PILOT_ROWS))
        if trials.ratio(trials.best([large, few]), rival, standard_errors=-1) > _PROMISING:
            return []
        # Many rules start slowly, so they can lose to few only in a whole trial.
        if trials.ratio(few, large) < 1:
            trials.run({(large := many): _PILOT_ROWS})
        found = [trials.best([large, few], standard_errors=1)]
    trials.run(dict.fromkeys(found, SLOW_EVIDENCE_ROWS))
    return found


def _for_many_rows(trials: Trials, pilot: Candidate, rival: Candidate) -> list[Candidate]:
    model, size = trials.recipe.model, trials.rows(pilot).dimensions
    many = _MANY_RULES * (size.rows / _MANY_RULES_ROWS) ** 0.25 * model.effort**0.5
    most = _MANY_PARAMETERS * model.effort**0.5 / parameter_count(1, size.columns)
    large = pilot._replace(rules=max(pilot.rules, round(min(many, most))))
    lag = trials.ratio(pilot, rival)
    found = [pilot, large] if lag < _PROMISING or model.blend else []
    if lag < (_PROMISING if model.blend else 1):
        found.insert(1, pilot._replace(trainers=("adam", "lm")))
    trials.run(dict.fromkeys(found, SLOW_EVIDENCE_ROWS))
    return found
