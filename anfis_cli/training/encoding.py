"""Choose each variable's encoding, from the training rows alone."""

from collections.abc import Sequence

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.variables import Category, ColumnSpec, Number, Variable, Warp

_QUANTILES = np.linspace(0, 1, 101)
# Unevenness is 0 for uniform values, about 0.07 for normal ones and 0.3 for exponential ones.
_SKEWED, _MUCH_BETTER = 0.16, 0.7


def fit_number(spec: ColumnSpec, values: Floats, warp: bool = False) -> Number:
    known = _known(values)
    low, high = float(known.min()), float(known.max())
    evening = _evening_warp(known) if warp and high > low else None
    return Number(spec.name, low, high, evening, spec.unit, spec.origin, float(np.median(known)))


def _known(values: Floats) -> Floats:
    known = values[~np.isnan(values)]
    return known if len(known) else np.zeros(1)


def fit_variables(specs: Sequence[ColumnSpec], inputs: Floats, warp: bool) -> tuple[Variable, ...]:
    """A category keeps only the levels that these rows have."""
    return tuple(
        Category(
            spec.name,
            tuple(spec.levels[int(code)] for code in np.unique(_known(values))),
            spec.origin,
        )
        if spec.levels
        else fit_number(spec, values, warp)
        for spec, values in zip(specs, inputs.T, strict=True)
    )


def _evening_warp(values: Floats) -> Warp | None:
    """The warp that spreads the values most evenly, if it does so much better than none."""
    distinct = np.unique(values)
    if len(distinct) < 5:
        return None
    quantiles = np.quantile(values, _QUANTILES)
    low, middle, high = quantiles[[0, 50, 100]].tolist()
    warps = [
        Warp(shift, (high - low) * share)
        for shift in (low, middle, high)
        for share in np.geomspace(1e-4, 1, 17).tolist()
        # No finer than the data, or a pile of equal values would be torn away from the rest.
        if (high - low) * share >= np.partition(np.abs(distinct - shift), 2)[2]
    ]

    def unevenness(warped: Floats) -> float:
        return 1 - np.corrcoef(warped, _QUANTILES)[0, 1] ** 2

    best = min(warps, key=lambda warp: unevenness(warp.apply(quantiles)), default=None)
    plain = unevenness(quantiles)
    if best and plain > _SKEWED and unevenness(best.apply(quantiles)) < _MUCH_BETTER * plain:
        return best
    return None
