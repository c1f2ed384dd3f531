"""Values that cannot be taken as they stand: outliers, codes for "missing", and rounding noise."""

import re

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.tables.column import Mask

LARGEST = 1e100

_OUTLIER_FACTOR = 15
_OUTLIER_SHARE = 0.05
_GRADED_ROWS = 40
_CODE = re.compile(
    r"-9+(\.9+)?|9{2,}(\.9+)?|-?9{2,}[78]|-(200|1000|777+|888+|3276[78])|32767|65535"
)
_FREQUENT = 3


def known(numbers: Floats) -> Floats:
    return numbers[~np.isnan(numbers)]


def is_usable(numbers: Floats) -> bool:
    """Whether they are small enough to compute with."""
    return not (np.abs(numbers) > LARGEST).any()


def outlying_values(numbers: Floats) -> Mask:
    """The few values that lie much farther out than the rest of the column gives a hint of."""
    values = known(numbers)
    if len(values) < 8:
        return np.zeros(len(numbers), dtype=bool)
    middle = float(np.median(values))
    distances = np.sort(np.abs(values - middle))[::-1]
    with np.errstate(all="ignore"):
        nearest_outlier = min(_beyond_a_gap(distances, middle), _beyond_the_tail(distances, middle))
    return np.abs(numbers - middle) >= nearest_outlier


def _beyond_a_gap(distances: Floats, middle: float) -> float:
    most = max(int(_OUTLIER_SHARE * len(distances)), min(3, len(distances) // 8))
    depth = min(10, len(distances) // 4)
    far, near = distances[:most], distances[1 : most + 1]
    # A skewed column's largest values are far apart anyway, so its gap must be wider still.
    usual_growth = near / distances[1 + depth : most + 1 + depth]
    gaps = (far / near > np.maximum(_OUTLIER_FACTOR, usual_growth**2)) & (far > abs(middle) / 2)
    gaps |= (near == 0) & (middle != 0) & (far > 50 * abs(middle))
    return float(far[gaps].min(initial=np.inf))


def _beyond_the_tail(distances: Floats, middle: float) -> float:
    """For values that grow by steps, with no wide gap, out of a column that is otherwise narrow."""
    if len(distances) < _GRADED_ROWS:
        return np.inf
    inner, outer = np.quantile(distances, [0.5, 0.9])
    is_narrow = outer < 3 * inner
    if is_narrow and distances[0] > max(100 * outer * (outer / inner) ** 2, abs(middle)):
        return float(3 * outer)
    return np.inf


def likely_codes(numbers: Floats) -> list[float]:
    """Values such as −999 that stand apart from the rest, as marks for a missing value do."""
    values, counts = np.unique(known(numbers), return_counts=True)
    ends = {*range(len(values))[:3], *range(len(values))[-3:]}
    suspects = [each for each in sorted(ends) if _CODE.fullmatch(f"{values[each]:.10g}")]
    others = np.delete(values, suspects)
    if len(others) < 2:
        return []
    low, high = others[[0, -1]]

    def is_code(value: float, count: int) -> bool:
        gap = max(low - value, value - high)
        if count < _FREQUENT:
            return value <= -999 and (low >= 0 or gap > _OUTLIER_FACTOR * (high - low))
        # The few levels of an experiment may be far apart.
        spans = 1 if len(others) >= 5 else 10
        return gap > spans * (high - low) or (value <= -99 and low >= 0)

    return [float(values[each]) for each in suspects if is_code(values[each], counts[each])]


def is_constant(numbers: Floats) -> bool:
    """Also where the values differ only by rounding, as 0.3 and 0.1 + 0.2 do."""
    values = known(numbers)
    if not len(values):
        return False
    spread, size = np.ptp(values), np.abs(values).max()
    if spread <= 1e-12 * size:
        return True
    # What is left of a difference that should be zero; and values that went through 32 bits.
    are_residues = size < 1e-13 and bool((values == 0).any())
    lost_digits = spread <= 1.2e-7 * size and bool((values % 1).any())
    return (are_residues or lost_digits) and len(np.unique(values)) <= (8 if are_residues else 3)
