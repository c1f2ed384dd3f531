"""Values that would mislead a fit: outlying inputs, and targets that look like gross errors."""

from collections.abc import Sequence

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.variables import ColumnSpec
from anfis_cli.training.ridge import straight_line, with_constant

_LEAST_ROWS, _FITTED_ROWS = 20, 20_000
_FENCE, _MOST_SKEW = 8, 10
"""An outlier is this many times the bulk's width beyond it, and further in a skewed column."""
_GROSS_SHARE, _GROSS_SIZE, _GROSS_GAP = 0.03, 6, 2.0
"""Gross errors are at most this share of the rows. Their residuals are so many times the 90th
percentile, and so many times the next largest."""
_CHANCE = 0.05


def outlying_inputs(inputs: Floats, specs: Sequence[ColumnSpec], targets: Floats) -> np.ndarray:
    """Rows × inputs: values far beyond the rest, unless the target shows that they are real."""
    outlying = np.zeros(inputs.shape, bool)
    if len(inputs) < _LEAST_ROWS:
        return outlying
    for j, (spec, values) in enumerate(zip(specs, inputs.T, strict=True)):
        known = ~np.isnan(values)
        if spec.levels or known.sum() < _LEAST_ROWS:
            continue
        low, middle, high = np.quantile(values[known], [0.05, 0.5, 0.95])
        width, least = high - low, (high - low) / (1 + _MOST_SKEW)
        up, down = max(high - middle, least), max(middle - low, least)
        if width > 0:
            far = values > high + _FENCE * width * max(1, up / down)
            far |= values < low - _FENCE * width * max(1, down / up)
            if far.any() and not _target_follows(values[known], targets[known], far[known]):
                outlying[:, j] = far
    return outlying


def _target_follows(values: Floats, targets: Floats, far: np.ndarray) -> bool:
    """Whether the other rows' trend predicts the far rows better than their end of it does."""
    slope, constant = np.polyfit(values[~far], targets[~far], 1)
    held = values[far].clip(values[~far].min(), values[~far].max())
    extended, ended = (np.abs(slope * x + constant - targets[far]) for x in (values[far], held))
    return bool(extended.sum() < ended.sum() / 2)


def find_gross_errors(columns: Floats, targets: Floats) -> Indices:
    """The few rows that are far from a robust line, apart from the others, and not neighbours."""
    if len(targets) < _LEAST_ROWS or not np.ptp(targets):
        return np.zeros(0, int)
    residuals = _robust_residuals(columns, targets)
    far = _beyond_a_gap(np.abs(residuals))
    if far.any() and targets.min() > 0:
        # The top of a quantity that grows by factors is far off too, but not on this scale.
        logs = np.abs(_robust_residuals(columns, np.log(targets)))
        far &= logs > 2 * np.quantile(logs, 0.9)
    for side in (far & (residuals > 0), far & (residuals < 0)):
        far[_regime(columns, np.flatnonzero(side))] = False
    return np.flatnonzero(far)


def _robust_residuals(columns: Floats, targets: Floats) -> Floats:
    rows = slice(0, None, -(-len(targets) // _FITTED_ROWS))
    low, high = np.quantile(targets, [_GROSS_SHARE + 0.02, 0.98 - _GROSS_SHARE])
    line = straight_line(columns[rows], targets[rows].clip(low, high))
    # Once more on the rows that it fits, so that a long, straight tail is followed to its end.
    sizes = np.abs(targets[rows] - with_constant(columns[rows]) @ line)
    near = sizes <= np.quantile(sizes, 0.98 - _GROSS_SHARE)
    line = straight_line(columns[rows][near], targets[rows][near])
    return targets - columns @ line[:-1] - line[-1]


def _beyond_a_gap(sizes: Floats) -> np.ndarray:
    largest = np.sort(sizes)[::-1][: max(2, int(_GROSS_SHARE * len(sizes))) + 1]
    usual = np.quantile(sizes, 0.9) + 1e-6 * largest[0] + 1e-100
    # In a long tail the largest values are far apart anyway, so the gap must be wider there.
    needed = _GROSS_GAP * np.maximum(1, largest[1:] / usual / 3)
    gaps = (largest[:-1] > _GROSS_SIZE * usual) & (largest[:-1] > needed * largest[1:])
    return sizes >= largest[:-1][gaps].min(initial=np.inf)


def _regime(columns: Floats, rows: Indices) -> Indices:
    """Those of the rows that share a narrow range of some input, more than chance would have it."""
    if len(rows) < 3:
        return rows[:0]
    from scipy.special import bdtrc

    most = max(3, 3 * len(rows) // 4)
    inside, chance = np.ones(len(rows), bool), 1.0
    for values in columns.T:
        own, ordered = values[rows], np.sort(values)
        ends = np.sort(own)
        firsts, lasts = ends[: len(rows) - most + 1], ends[most - 1 :]
        shares = np.searchsorted(ordered, lasts, "right") - np.searchsorted(ordered, firsts)
        best = shares.argmin()
        by_chance = len(rows) * bdtrc(most - 2, len(rows) - 1, shares[best] / len(values))
        if by_chance < _CHANCE:
            margin = lasts[best] - firsts[best]
            inside &= (own >= firsts[best] - margin) & (own <= lasts[best] + margin)
            chance *= min(1.0, by_chance * columns.shape[1])
    return rows[inside] if chance < _CHANCE else rows[:0]
