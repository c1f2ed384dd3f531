"""What training needs to know about a way to place the first rules."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.config.recipe import ModelSettings, Recipe
from anfis_cli.training.dimensions import (
    MOST_CONSEQUENTS_PER_ROW,
    MOST_PARAMETERS,
    Dimensions,
    parameter_count,
    step_work,
)
from anfis_cli.training.rows import EncodedRows

_LEAST_RULES = 4

_MOST_RULES, _ROWS_PER_RULE = 128, 4
_WORK = 1.8e9
"""What a step may cost at an effort of 1: about 25 ms of one core."""
_COUNTED_ROWS = 3000
"""Rows beyond these lengthen the fit, and no longer shrink the model."""


class Placement(NamedTuple):
    """Each as rules × columns."""

    centres: Floats
    deviations: Floats
    sets: Indices | None = None
    """The number of each set, where rules share sets."""


@dataclass(frozen=True)
class Partition:
    place: Callable[[ModelSettings, EncodedRows, EncodedRows, int, np.random.Generator], Placement]
    """Takes all rows, a random sample of them to cluster, and the number of rules."""
    rule_count: Callable[[Recipe, Dimensions], int]
    """The most rules that a recipe may lead to."""
    how_to_shrink: str
    set_count: Callable[[ModelSettings, Dimensions, int], int] = lambda model, size, rules: (
        rules * size.columns
    )
    count_is_a_cap: bool = False
    """Whether the rows may call for fewer rules, so that the size is known only after `place`."""


def affordable_rules(effort: float, size: Dimensions, factor: float = 1.0) -> int:
    """What this effort affords, times a factor, as far as the limits on size allow."""
    counted, columns = min(size.rows, _COUNTED_ROWS), size.columns
    affordable = [
        rules
        for rules in range(1, min(_MOST_RULES, size.rows // _ROWS_PER_RULE) + 1)
        if rules <= _LEAST_RULES or step_work(rules, columns, counted) <= effort * _WORK
    ]
    allowed = (
        MOST_PARAMETERS // parameter_count(1, columns),
        MOST_CONSEQUENTS_PER_ROW * size.rows // (columns + 1),
    )
    return max(1, min(int(factor * max(affordable, default=0)), *allowed))
