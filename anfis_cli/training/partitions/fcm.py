"""Rules at the centres of fuzzy c-means clusters."""

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.config.recipe import ModelSettings, Recipe
from anfis_cli.distances import squared_distances
from anfis_cli.training.dimensions import Dimensions
from anfis_cli.training.partitions.partition import (
    Partition,
    Placement,
    affordable_rules,
)
from anfis_cli.training.rows import EncodedRows

_FUZZINESS = (2.0, 1.5, 1.25, 1.125)
_ROUNDS = 20
_APART = 0.5
"""Centres count as merged once they are closer than this share of the closest seeds' distance."""
_RULES_AT_ONE_SPREAD = 100
_SEARCHED_RULES = 10


def _spread_out_rows(columns: Floats, count: int, rng: np.random.Generator) -> Floats:
    """k-means++: a row is the likelier to be drawn, the farther it is from those drawn before."""
    chosen = [columns[rng.integers(len(columns))]]
    distances = np.full(len(columns), np.inf)
    for _ in range(count - 1):
        distances = np.minimum(distances, ((columns - chosen[-1]) ** 2).sum(axis=1) + 1e-300)
        chosen.append(columns[rng.choice(len(columns), p=distances / distances.sum())])
    return np.array(chosen)


def fuzzy_c_means(
    training: EncodedRows, rules: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Bezdek's clustering. With many inputs its centres merge, so fuzziness falls until none do."""
    spreads = training.spreads
    units = training.columns / spreads
    seeds = _spread_out_rows(units, rules, rng)
    apart = _APART * _least_distance(seeds)
    for fuzziness in _FUZZINESS:
        centres = _settle(units, seeds, fuzziness)
        if _least_distance(centres) >= apart:
            break
    # A rule that began halfway between a category's levels would be slow to tell them apart.
    centres = np.where(training.indicators, seeds, centres)
    # Sets as narrow as their clusters barely overlap, and every method trains worse from them.
    deviations = spreads * (_RULES_AT_ONE_SPREAD / rules) ** 0.25
    return centres * spreads, np.tile(deviations, (rules, 1))


def _least_distance(rows: Floats) -> float:
    pairs = np.triu_indices(len(rows), 1)
    return float(np.sqrt(squared_distances(rows, rows)[pairs].min(initial=np.inf)))


def _settle(columns: Floats, centres: Floats, fuzziness: float) -> Floats:
    for _ in range(_ROUNDS):
        distances = squared_distances(centres, columns) + 1e-12
        nearness = distances.min(axis=0) / distances
        grades = nearness ** (1 / (fuzziness - 1))
        # The normalised grades to the power of the fuzziness, without another slow power of each.
        shares = grades * nearness * grades.sum(axis=0) ** -fuzziness + 1e-300
        shares /= shares.sum(axis=1, keepdims=True)
        previous, centres = centres, shares @ columns
        if np.abs(centres - previous).max() < 1e-3:
            break
    return centres


def _place(
    model: ModelSettings,
    training: EncodedRows,
    sample: EncodedRows,
    rules: int,
    rng: np.random.Generator,
) -> Placement:
    return Placement(*fuzzy_c_means(sample, rules, rng))


def _rule_count(recipe: Recipe, size: Dimensions) -> int:
    if recipe.model.rules != "auto":
        return recipe.model.rules
    if recipe.chooses_size:
        return affordable_rules(recipe.model.effort, size)
    return max(1, min(_SEARCHED_RULES, size.rows // (3 * (size.columns + 1))))


FCM = Partition(_place, _rule_count, "Lower model.rules, or leave it out to have it chosen.")
