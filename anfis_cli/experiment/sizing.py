"""The sizes that a config leaves open. They follow from counts alone, so that results repeat."""

from collections.abc import Sequence

from anfis_cli.config.schema import ModelSettings, Settings
from anfis_cli.errors import InputError

MOST_CONSEQUENTS_PER_ROW = 10
MOST_PARAMETERS = 12_000
"""Training holds a few square matrices of this order, of 1.2 GB each."""

_SEARCHED_RULES = 10
_FEWER_RULES, _MOST_RULES = (4, 12), 128
_ROWS_PER_RULE = 4
_WORK = 1.8e9
"""What a step may cost at an effort of 1: fifty of them take about two seconds of one core."""
_COUNTED_ROWS = 3000
"""Rows beyond these lengthen the fit, and no longer shrink the model."""


def grid_counts(model: ModelSettings, levels: Sequence[int | None]) -> list[int]:
    """Sets per input. `levels` has a category's level count, which it cannot exceed, or None."""
    counts = model.sets if isinstance(model.sets, tuple) else (model.sets,) * len(levels)
    if len(counts) != len(levels):
        raise InputError(
            f"model.sets has {len(counts)} counts, but there are {len(levels)} inputs. "
            "Give one count for each input, or a single number for all."
        )
    return [min(count, most or count) for count, most in zip(counts, levels, strict=True)]


def parameter_count(rules: int, columns: int) -> int:
    """A centre, a width and a slope for each rule and column, and each rule's constant."""
    return rules * (3 * columns + 1)


def step_work(rules: int, columns: int, rows: int) -> float:
    """The multiply-adds of one step of refinement."""
    parameters = parameter_count(rules, columns)
    return parameters * rows * min(parameters, rows)


def refine_steps(settings: Settings) -> int:
    if settings.refine_steps == "auto":
        return 50 if settings.refine == "lm" else 100
    return settings.refine_steps


def rule_counts(settings: Settings, columns: int, rows: int) -> list[int]:
    """The counts to choose between, in rising order. For subtractive clustering, its cap."""
    model = settings.model
    if model.rules != "auto":
        return [model.rules]
    if model.partition == "subtractive":
        return [max(1, min(_most_rules(model, columns, rows), rows // (columns + 1)))]
    if not _is_left_to_us(settings):
        return [max(1, min(_SEARCHED_RULES, rows // (3 * (columns + 1))))]
    most = _most_rules(model, columns, rows)
    return sorted({1, most, *(count for count in _FEWER_RULES if 2 * count <= most)})


def warps(settings: Settings) -> list[bool]:
    """The choices. Whoever designs the model gets the textbook's, unless they ask for warps."""
    if settings.model.warp == "auto":
        return [False, True] if _is_left_to_us(settings) else [False]
    return [settings.model.warp]


def _is_left_to_us(settings: Settings) -> bool:
    model = settings.model
    chosen = model.rules, model.partition, settings.optimizer.name, settings.refine
    return chosen == ("auto", "fcm", "none", "lm")


def _most_rules(model: ModelSettings, columns: int, rows: int) -> int:
    counted = min(rows, _COUNTED_ROWS)
    affordable = [
        rules
        for rules in range(1, min(_MOST_RULES, rows // _ROWS_PER_RULE) + 1)
        if (rules <= _FEWER_RULES[0] or step_work(rules, columns, counted) <= model.effort * _WORK)
        and parameter_count(rules, columns) <= MOST_PARAMETERS
        and rules * (columns + 1) <= MOST_CONSEQUENTS_PER_ROW * rows
    ]
    return max(affordable, default=1)
