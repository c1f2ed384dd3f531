"""The folds of the fit's own cross-validation."""

from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats, Indices

FOLDS = 5
_LEAST_ROWS = 5
_MOST_HELD_OUT = 6000
MOSTLY_DISTINCT = 0.8


def row_keys(inputs: Floats) -> Indices:
    """A hash of each row: equal for equal rows, and otherwise as good as random."""
    keys = np.zeros(len(inputs), np.uint64)
    for values in inputs.T:
        # Without the unit, and the rounding that a change of unit brings.
        shares = values / (np.fmax.reduce(np.abs(values)) or 1) + 0.0
        bits = np.nan_to_num(shares, nan=-2.0).astype(np.float64).view(np.uint64)
        keys ^= (bits + np.uint64(1 << 13)) >> np.uint64(14)
        for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):  # SplitMix64
            keys = (keys ^ (keys >> np.uint64(29))) * np.uint64(multiplier)
    return keys ^ (keys >> np.uint64(32))


@dataclass(frozen=True)
class Folds:
    numbers: Indices
    """Each row's fold, from 0."""
    cases: Indices
    """Rows of one case err together, and are one piece of evidence."""
    are_unlike: bool
    """Whether folds are whole groups or periods, so that one says little of the others."""

    @property
    def count(self) -> int:
        return int(self.numbers.max()) + 1 if len(self.numbers) >= _LEAST_ROWS else 0

    def held_out(self, fold: int) -> Indices:
        return np.flatnonzero(self.numbers == fold)[:_MOST_HELD_OUT]

    def kept(self, fold: int) -> Indices:
        return np.flatnonzero(self.numbers != fold)

    def enough(self, rows: int) -> list[int]:
        """The first folds that hold about this many rows, or all that are unlike each other."""
        share = 1 if self.are_unlike else rows / len(self.numbers)
        return list(range(min(self.count, max(1, round(share * self.count)))))


def make_folds(keys: Indices, groups: Indices | None, times: Floats | None, seed: int) -> Folds:
    rows = np.arange(len(keys))
    if times is not None and len(moments := np.unique(times)) >= FOLDS:
        periods = np.searchsorted(moments, times) * FOLDS // len(moments)
        return Folds(FOLDS - 1 - periods, rows, are_unlike=True)
    grouped = groups is not None and np.ptp(groups) > 0
    distinct, cases = np.unique(
        keys if groups is None or not grouped else groups, return_inverse=True
    )
    if not grouped and len(distinct) < MOSTLY_DISTINCT * len(keys):
        # The caller has not grouped these repeats, so new rows will repeat old ones too.
        distinct = cases = rows
    numbers = np.random.default_rng(seed).permutation(len(distinct))[cases] % FOLDS
    return Folds(numbers, cases, are_unlike=bool(grouped) and len(distinct) < 20 * FOLDS)
