"""Rules at the rows around which others are densest."""

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.config.recipe import ModelSettings, Recipe
from anfis_cli.training.dimensions import Dimensions
from anfis_cli.training.partitions.partition import (
    Partition,
    Placement,
    affordable_rules,
)
from anfis_cli.training.rows import EncodedRows


def subtractive(columns: Floats, radius: float, most: int) -> tuple[Floats, Floats]:
    """Chiu's (1994) clustering, with his thresholds. `radius` is a share of each column's range."""
    # Exact distances, as the rows of a regular grid have equal potentials.
    from scipy.spatial.distance import cdist

    ranges = np.ptp(columns, axis=0)
    units = columns / np.where(ranges > 0, ranges * radius, 1.0)
    distances = cdist(units, units, "sqeuclidean")
    potentials = np.exp(-4 * distances).sum(axis=1)
    first = potentials.max()
    chosen: list[int] = []
    while len(chosen) < most:
        row = int(potentials.argmax())
        share = potentials[row] / first
        if share < 0.15:
            break
        if share > 0.5 or np.sqrt(distances[row, chosen].min()) + share >= 1:
            chosen.append(row)
            potentials -= potentials[row] * np.exp(-4 * distances[row] / 1.5**2)
        potentials[row] = 0.0
    return columns[chosen], np.tile(radius * ranges / np.sqrt(8), (len(chosen), 1))


def _place(
    model: ModelSettings,
    training: EncodedRows,
    sample: EncodedRows,
    rules: int,
    rng: np.random.Generator,
) -> Placement:
    return Placement(*subtractive(sample.columns, model.radius, most=rules))


def _rule_count(recipe: Recipe, size: Dimensions) -> int:
    if recipe.model.rules != "auto":
        return recipe.model.rules
    one_consequent_per_row = size.rows // (size.columns + 1)
    return max(1, min(affordable_rules(recipe.model.effort, size), one_consequent_per_row))


SUBTRACTIVE = Partition(
    _place,
    _rule_count,
    "Raise model.radius, or cap the count with model.rules.",
    count_is_a_cap=True,
)
