"""Where to split a leaf: where a line on each side fits its rows best."""

from typing import NamedTuple

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.training.trees.binning import Axis

_LEAST_ROWS = 5
_CONSTANT, _TARGET = -2, -1


class Cut(NamedTuple):
    gain: float
    axis: Axis
    left_bins: Indices
    right_bins: Indices

    @property
    def threshold(self) -> float:
        return float(self.axis.highs[self.left_bins[-1]] + self.axis.lows[self.right_bins[0]]) / 2

    @property
    def levels(self) -> tuple[int, ...]:
        """The columns of the smaller side. Levels that the leaf has not seen go with the other."""
        none = len(self.axis.columns)
        side = min(self.left_bins, self.right_bins, key=lambda bins: (none in bins, len(bins)))
        return tuple(sorted(self.axis.columns[each] for each in side))


def best_cut(
    axes: list[Axis], codes: np.ndarray, values: Floats, weights: Floats, ridges: Floats
) -> Cut | None:
    """`values` is (some columns, the constant, the target) × the leaf's rows."""
    starts = np.cumsum([0] + [axis.bins for axis in axes])
    sums = _sums_by_bin(axes, codes, values, weights)
    whole, penalty = sums[: starts[1]].sum(axis=0), np.diag(np.append(ridges, 1e-9))
    line = np.linalg.solve((whole + penalty)[:_TARGET, :_TARGET], whole[:_TARGET, _TARGET])
    lefts, places = [], []
    for axis, first in zip(axes, starts, strict=False):
        own = sums[first : first + axis.bins]
        for order in _orders(axis, own, line):
            left = own[order].cumsum(axis=0)
            rows = left[:, _CONSTANT, _CONSTANT]
            allowed = np.flatnonzero(np.minimum(rows, weights.sum() - rows) >= _LEAST_ROWS)
            lefts.append(left[allowed])
            places += [(axis, order, place + 1) for place in allowed]
    if not places:
        return None
    left = np.concatenate(lefts)
    errors = _squared_errors(left + penalty) + _squared_errors(whole - left + penalty)
    axis, order, place = places[errors.argmin()]
    gain = _squared_errors(whole[None] + penalty)[0] - errors.min()
    return Cut(gain, axis, order[:place], order[place:])


def _orders(axis: Axis, sums: Floats, line: Floats) -> list[Indices]:
    """The bins that have rows, in orders of which a good set of levels is likely to be one end."""
    bins = np.flatnonzero(sums[:, _CONSTANT, _CONSTANT] > 1e-6)
    if axis.is_number:
        return [bins]
    totals = sums[bins, _CONSTANT]
    targets, counts = totals[:, _TARGET], totals[:, _CONSTANT]
    residuals = targets - totals[:, :_TARGET] @ line
    # Where the line has a term for each level, their mean residuals show nothing.
    return [bins[np.argsort(means)] for means in (residuals / (counts + 1), targets / counts)]


def _sums_by_bin(axes: list[Axis], codes: np.ndarray, values: Floats, weights: Floats) -> Floats:
    """Bins × values × values: the weighted products of each bin's rows."""
    i, j = np.triu_indices(len(values))
    products = (values[i] * (weights * values)[j]).T
    by_axis = zip(axes, np.ascontiguousarray(codes.T), strict=True)
    pairs = np.vstack([(own == np.arange(axis.bins)[:, None]) @ products for axis, own in by_axis])
    sums = np.empty((len(pairs), len(values), len(values)))
    sums[:, i, j] = sums[:, j, i] = pairs
    return sums


def _squared_errors(grams: Floats) -> Floats:
    """Of each ridge line. That is the last pivot of a Cholesky factorisation."""
    jitter = 1e-9 * (1 + grams[:, _CONSTANT, _CONSTANT, None, None]) * np.eye(grams.shape[-1])
    return np.linalg.cholesky(grams + jitter)[:, -1, -1] ** 2
