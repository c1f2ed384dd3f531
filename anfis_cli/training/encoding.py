"""Choose each variable's encoding, from the training rows alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.variables import GAP_LEVEL, Category, ColumnSpec, Number, Variable, Warp

_QUANTILES = np.linspace(0, 1, 101)
_SCALES = np.geomspace(1e-4, 1, 17)
"""Of a warp, as shares of the range."""
# Unevenness is 0 for uniform values, about 0.07 for normal ones and 0.3 for exponential ones.
_SKEWED, _MUCH_BETTER = 0.16, 0.7
_ROUNDING = 1e-12
_LEAST_GAPS = 3
"""Fewer cannot show what a gap means."""


def fit_number(spec: ColumnSpec, values: Floats, warp: bool = False) -> Number:
    known = _known(values)
    low, high = float(known.min()), float(known.max())
    evening = _evening_warp(known) if warp and high > low else None
    return Number(spec.name, low, high, evening, spec.unit, spec.origin)


def fit_variables(
    specs: Sequence[ColumnSpec],
    inputs: Floats,
    outlying: np.ndarray,
    warp: bool,
    reach: float | None,
) -> tuple[Variable, ...]:
    """`outlying` marks the cells that must not decide a scale."""
    return tuple(
        _fit_category(spec, values) if spec.levels else _fit_input(spec, values, far, warp, reach)
        for spec, values, far in zip(specs, inputs.T, outlying.T, strict=True)
    )


def _fit_input(
    spec: ColumnSpec, values: Floats, outlying: np.ndarray, warp: bool, reach: float | None
) -> Number:
    number = fit_number(spec, values[~outlying], warp)
    if number.high - number.low <= _ROUNDING * abs(number.high):
        number = replace(number, high=number.low, warp=None)
    fill = np.quantile(_known(values[~outlying]), 0.5, method="lower")
    return replace(number, fill=float(fill), marks_gaps=_has_gaps(values), reach=reach)


def _fit_category(spec: ColumnSpec, codes: Floats) -> Category:
    """With only the levels that these rows have."""
    levels = [spec.levels[int(code)] for code in np.unique(_known(codes))]
    gap = [GAP_LEVEL] * (_has_gaps(codes) and GAP_LEVEL not in levels)
    return Category(spec.name, (*levels, *gap), spec.origin)


def _has_gaps(values: Floats) -> bool:
    return bool(np.isnan(values).sum() >= _LEAST_GAPS)


def _known(values: Floats) -> Floats:
    known = values[~np.isnan(values)]
    return known if len(known) else np.zeros(1)


def _evening_warp(values: Floats) -> Warp | None:
    """The warp that spreads the values most evenly, if it does so much better than none."""
    distinct = np.unique(values)
    if len(distinct) < 5:
        return None
    quantiles = np.quantile(values, _QUANTILES)
    if (plain := _unevenness(quantiles)) <= _SKEWED:
        return None
    low, middle, high = quantiles[[0, 50, 100]].tolist()
    warps = [
        Warp(shift, scale)
        for shift in (low, middle, high)
        # No finer than the data, or a pile of equal values would be torn away from the rest.
        for finest in [np.partition(np.abs(distinct - shift), 2)[2]]
        for scale in ((high - low) * _SCALES).tolist()
        if scale >= finest
    ]
    best = min(warps, key=lambda warp: _unevenness(warp.apply(quantiles)), default=None)
    # What grows by factors is a straight line only in its true logarithm.
    logarithm = Warp(0.0, low / 10)
    if low > 0 and _unevenness(logarithm.apply(quantiles)) < _SKEWED:
        best = logarithm
    return best if best and _unevenness(best.apply(quantiles)) < _MUCH_BETTER * plain else None


def _unevenness(quantiles: Floats) -> float:
    """1 − r² of the quantiles and their ranks."""
    values, ranks = quantiles - quantiles.mean(), _QUANTILES - 0.5
    values /= np.abs(values).max()
    return float(1 - (values @ ranks) ** 2 / (values @ values * (ranks @ ranks)))
