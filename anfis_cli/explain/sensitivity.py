"""Sobol indices: how much of the predictions' variance each input accounts for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats

POINTS = 4096


@dataclass(frozen=True)
class SobolIndex:
    positions: tuple[int, ...]
    """One input, or a group of linked ones."""
    first_order: float
    """The share of the variance that is due to it alone."""
    total: float
    """With its interactions."""


def sobol_indices(
    predict: Callable[[Floats], Floats], sample: Floats, linked: Sequence[Sequence[int]] = ()
) -> list[SobolIndex]:
    """By Saltelli's (2010) scheme, the largest total first.

    Each input takes its values from the rows of `sample`, independently of the others. The inputs
    of a `linked` group come from one row together, so that they always describe a real case.
    """
    from scipy import stats

    alone = sorted(set(range(sample.shape[1])).difference(*linked))
    factors = [*map(list, linked), *([position] for position in alone)]
    points = stats.qmc.Sobol(2 * len(factors), rng=0).random(POINTS)
    drawn = (points * len(sample)).astype(int).T.reshape(len(factors), 2, POINTS)
    a, b = np.empty((2, POINTS, sample.shape[1]))
    for factor, (for_a, for_b) in zip(factors, drawn, strict=True):
        # In order of size, so that evenly spread points give evenly spread values.
        values = sample[:, factor][np.lexsort(sample[:, factor].T)]
        a[:, factor], b[:, factor] = values[for_a], values[for_b]

    def mixed(factor: list[int]) -> Floats:
        rows = a.copy()
        rows[:, factor] = b[:, factor]
        return predict(rows)

    outputs = {
        "f_A": predict(a)[None],
        "f_B": predict(b)[None],
        "f_AB": np.array([mixed(factor) for factor in factors])[:, None],
    }
    if len(factors) == 1 or not np.ptp(outputs["f_A"]):
        shares = [float(np.ptp(outputs["f_A"]) > 0)] * len(factors)
        first_order, total = shares, shares
    else:
        found = stats.sobol_indices(func=outputs, n=POINTS)
        first_order, total = (
            np.clip(each, 0, 1).tolist() for each in (found.first_order, found.total_order)
        )
    indices = map(SobolIndex, map(tuple, factors), first_order, total)
    return sorted(indices, key=lambda index: -index.total)


def strongest_correlation(
    sample: Floats, indices: Sequence[SobolIndex], numbers: Sequence[int]
) -> float:
    """The largest |r| between those of the inputs at `numbers` that were drawn independently."""
    import pandas as pd

    factor = {each: number for number, index in enumerate(indices) for each in index.positions}
    owners = np.array([factor[position] for position in numbers])
    correlations = pd.DataFrame(sample[:, list(numbers)]).corr().abs().fillna(0).to_numpy()
    return float(correlations[owners[:, None] != owners].max(initial=0))
