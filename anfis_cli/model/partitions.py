"""Where the first sets lie: each function gives centres and standard deviations."""

import itertools
from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist, pdist

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.training import Training

_FUZZINESS = (2.0, 1.5, 1.25, 1.125)
_ROUNDS = 20
_APART = 0.5
"""Centres count as merged once they are closer than this share of the closest seeds' distance."""
_RULES_AT_ONE_SPREAD = 100
_SLAB = 0.03


def _spread_out_rows(columns: Floats, count: int, rng: np.random.Generator) -> Floats:
    """k-means++: a row is the likelier to be drawn, the farther it is from those drawn before."""
    chosen = [columns[rng.integers(len(columns))]]
    distances = np.full(len(columns), np.inf)
    for _ in range(count - 1):
        distances = np.minimum(distances, ((columns - chosen[-1]) ** 2).sum(axis=1) + 1e-300)
        chosen.append(columns[rng.choice(len(columns), p=distances / distances.sum())])
    return np.array(chosen)


def fuzzy_c_means(
    training: Training, rules: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """Bezdek's clustering. With many inputs its centres merge, so fuzziness falls until none do."""
    spreads = training.spreads
    units = training.columns / spreads
    seeds = _spread_out_rows(units, rules, rng)
    apart = _APART * pdist(seeds).min(initial=np.inf)
    for fuzziness in _FUZZINESS:
        centres = _settle(units, seeds, fuzziness)
        if pdist(centres).min(initial=np.inf) >= apart:
            break
    # A rule that began halfway between a category's levels would be slow to tell them apart.
    centres = np.where(training.indicators, seeds, centres)
    # Sets as narrow as their clusters barely overlap, and every method trains worse from them.
    deviations = spreads * (_RULES_AT_ONE_SPREAD / rules) ** 0.25
    return centres * spreads, np.tile(deviations, (rules, 1))


def with_slabs(training: Training, deviations: Floats, rng: np.random.Generator) -> Floats:
    """Make each rule thin in one numeric input: descent from wide sets misses fine detail."""
    numbers = np.flatnonzero(training.varies & ~training.indicators)
    thinned = deviations.copy()
    if len(numbers):
        thinned[np.arange(len(thinned)), rng.choice(numbers, len(thinned))] *= _SLAB
    return thinned


def _settle(columns: Floats, centres: Floats, fuzziness: float) -> Floats:
    for _ in range(_ROUNDS):
        distances = cdist(centres, columns, "sqeuclidean") + 1e-12
        grades = (distances.min(axis=0) / distances) ** (1 / (fuzziness - 1))
        shares = (grades / grades.sum(axis=0)) ** fuzziness + 1e-300
        shares /= shares.sum(axis=1, keepdims=True)
        previous, centres = centres, shares @ columns
        if np.abs(centres - previous).max() < 1e-3:
            break
    return centres


def subtractive(columns: Floats, radius: float, most: int) -> tuple[Floats, Floats]:
    """Chiu's (1994) clustering, with his thresholds. `radius` is a share of each column's range."""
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


def grid(spans: Sequence[slice], counts: Sequence[int]) -> tuple[Floats, Floats, Indices]:
    """Every combination of each input's sets; also which set each rule uses in each column.

    Neighbouring sets cross at one half. The sets of a category share its levels out between them.
    """
    choices = np.array(list(itertools.product(*map(range, counts))))
    centres, deviations, sets = [], [], []
    used = 0
    for span, count, choice in zip(spans, counts, choices.T, strict=True):
        levels = span.stop - span.start
        if levels == 1:
            places, gap = np.linspace(-1, 1, count)[:, None], 2 / max(1, count - 1)
        else:
            places = (np.arange(levels) * count // levels == np.arange(count)[:, None]) * 1.0
            gap = levels**0.5
        deviation = gap / np.sqrt(8 * np.log(2)) if count > 1 else np.inf
        centres.append(places[choice])
        deviations.append(np.full((len(choices), levels), deviation))
        sets.append(used + np.arange(count * levels).reshape(count, levels)[choice])
        used += count * levels
    return np.hstack(centres), np.hstack(deviations), np.hstack(sets)
