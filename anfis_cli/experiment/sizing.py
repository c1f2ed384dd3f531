"""The sizes that a config leaves open. They follow from counts alone, so that results repeat."""

from collections.abc import Sequence

from anfis_cli.config.schema import ModelSettings, Settings
from anfis_cli.errors import InputError


def grid_counts(model: ModelSettings, levels: Sequence[int | None]) -> list[int]:
    """Sets per input. `levels` has a category's level count, which it cannot exceed, or None."""
    counts = model.sets if isinstance(model.sets, tuple) else (model.sets,) * len(levels)
    if len(counts) != len(levels):
        raise InputError(
            f"model.sets has {len(counts)} counts, but there are {len(levels)} inputs. "
            "Give one count for each input, or a single number for all."
        )
    return [min(count, most or count) for count, most in zip(counts, levels, strict=True)]


def step_work(rules: int, columns: int, rows: int) -> float:
    parameters = rules * (3 * columns + 1)
    return parameters * rows * (min(parameters, rows) + 300)


def refine_steps(settings: Settings) -> int:
    return 60 if settings.refine_steps == "auto" else settings.refine_steps


def rule_counts(settings: Settings, columns: int, rows: int) -> list[int]:
    if settings.model.rules != "auto":
        return [settings.model.rules]
    return [max(1, min(10, rows // (3 * columns + 3)))]
