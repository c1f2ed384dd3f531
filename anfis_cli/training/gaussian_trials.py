"""Which Gaussian rule bases are worth trying. A *pilot* is a small one that is tried first."""

import numpy as np

from anfis_cli.config.recipe import Recipe
from anfis_cli.training.dimensions import parameter_count
from anfis_cli.training.learners.learner import Candidate, straight_line
from anfis_cli.training.partitions.partition import affordable_rules
from anfis_cli.training.trials import PROMISING, SLOW_EVIDENCE_ROWS, Trials

PILOT_ROWS = 200
"""Enough held-out rows to choose between encodings."""
_LARGE_TABLE = 2000
"""From this many rows on, Adam is as accurate as Levenberg–Marquardt, and far quicker."""
_PILOT_RULES, _PILOT_PARAMETERS = 12, 400
_SPARE_RULES = 1.7
"""A lone rule base has this many times a trial's rules, so that its start matters less."""
_MANY_RULES, _MANY_RULES_ROWS, _MANY_PARAMETERS = 80, 6000, 6000
"""Adam gets so many rules for so many rows, and twice as many for 16 times the rows."""
_WIDE_TABLE, _SCREENED_INPUTS = 30, 24
_IDLE_INPUTS, _IDLE_SHARE = 6, 0.1
"""So many inputs, with so little of boosting's gain between them, are worth leaving out."""
_SMALL_TABLE, _SMALL_TABLES_LAG = 1000, 1.2
"""Under so many rows a pilot says less of many rules, and may lag by this factor."""
_LEAD_OF_FEW = 0.93
"""Few rules must get under this share of the error of many, which gain more from all the rows."""
_FAR_FROM_STRAIGHT = 0.6
"""A pilot with under this share of the line's error may only be short of rules."""
_CURVED = 0.8
"""Another model gets under this share of the line's error, if there is much to learn."""
_NEARLY_EXACT = 0.1
"""Under this share, Adam's own jitter may be most of the error, and `lm` removes it."""


def useful_inputs(trials: Trials, boosted: Candidate) -> tuple[int, ...]:
    """Those that boosting used much more than the inputs that hold only noise.

    None of a table that is not wide, unless the others are many and of little use.
    """
    gains = trials.input_gains(boosted)
    count = int(np.clip(np.sum(gains > 4 * np.median(gains)), 4, _SCREENED_INPUTS))
    useful, others = np.split(np.argsort(-gains, kind="stable"), [count])
    are_idle = len(others) >= _IDLE_INPUTS and gains[others].sum() < _IDLE_SHARE * gains.sum()
    return tuple(sorted(useful.tolist())) if are_idle or len(gains) > _WIDE_TABLE else ()


def tries_adam(recipe: Recipe, rows: int) -> bool:
    is_open = recipe.chooses_size and recipe.refine == "auto"
    return is_open and recipe.model.membership == "gaussian" and rows >= _LARGE_TABLE


def make_pilots(trials: Trials, inputs: tuple[int, ...] | None) -> list[Candidate]:
    """A small Gaussian model for each encoding."""
    recipe, size = trials.recipe, trials.encodings[0].with_inputs(inputs).dimensions
    rules, trainer = affordable_rules(recipe.model.effort, size), "adam"
    if not tries_adam(recipe, size.rows):
        most = max(4, _PILOT_PARAMETERS // parameter_count(1, size.columns))
        rules, trainer = min(rules, _PILOT_RULES, most), "lm"
    is_brief = trainer == "lm" and not recipe.model.blend
    encodings = range(len(trials.encodings) if rules > 1 else 0)
    return [Candidate("fcm", each, rules, (trainer,), inputs, is_brief) for each in encodings]


def best_pilot(trials: Trials, pilots: list[Candidate]) -> Candidate:
    trials.run(dict.fromkeys(pilots, PILOT_ROWS))
    return trials.best(pilots)


def gaussian_finalists(
    trials: Trials, pilots: list[Candidate], rival: Candidate
) -> list[Candidate]:
    """The best pilot chooses the encoding and inputs. Larger models go on while they may win."""
    if not pilots:
        return []
    pilot = best_pilot(trials, pilots)
    choose = _for_few_rows if pilot.trainers == ("lm",) else _for_many_rows
    return choose(trials, pilot, rival)


def _for_few_rows(trials: Trials, pilot: Candidate, rival: Candidate) -> list[Candidate]:
    model, size = trials.recipe.model, trials.rows(pilot).dimensions
    spare = _SPARE_RULES if trials.recipe.ensemble == 1 else 1
    large = pilot._replace(rules=affordable_rules(model.effort, size, spare))
    few, many = (each._replace(is_brief=False) for each in (pilot, large))
    if not model.blend:
        lags = trials.ratio(pilot, rival) > (_SMALL_TABLES_LAG if size.rows < _SMALL_TABLE else 1)
        if lags and trials.ratio(pilot, straight_line()) > _FAR_FROM_STRAIGHT:
            return []
        trials.run(dict.fromkeys([large, few], PILOT_ROWS))
        if trials.ratio(trials.best([large, few]), rival, standard_errors=-1) > PROMISING:
            return []
    # Many rules start slowly, so they can lose to few only in a whole trial.
    if model.blend or trials.ratio(few, large) < 1:
        trials.run(dict.fromkeys([large := many, few], PILOT_ROWS))
    few_lead = trials.ratio(few, large, standard_errors=1) < _LEAD_OF_FEW
    found = [few] * few_lead + [large] * (model.blend or not few_lead)
    trials.run(dict.fromkeys(found, SLOW_EVIDENCE_ROWS))
    return found


def _for_many_rows(trials: Trials, pilot: Candidate, rival: Candidate) -> list[Candidate]:
    model, size = trials.recipe.model, trials.rows(pilot).dimensions
    many = _MANY_RULES * (size.rows / _MANY_RULES_ROWS) ** 0.25 * model.effort**0.5
    most = _MANY_PARAMETERS * model.effort**0.5 / parameter_count(1, size.columns)
    large = pilot._replace(rules=max(pilot.rules, round(min(many, most))))
    polished = pilot._replace(trainers=("adam", "lm"))
    is_promising = trials.ratio(pilot, rival) < PROMISING
    found = [pilot] * (is_promising or model.blend)
    found += [polished] * (is_promising or trials.ratio(pilot, straight_line()) < _NEARLY_EXACT)
    # Many inputs leave a pilot few rules, which says little if there is much to learn.
    is_cramped = pilot.rules < _PILOT_RULES and trials.ratio(rival, straight_line()) < _CURVED
    found += [large] * (is_promising or is_cramped or model.blend)
    trials.run(dict.fromkeys(found, SLOW_EVIDENCE_ROWS))
    return found
