"""What the compiled forms of rules share. They work on a block of rows at a time, in float64."""

import math
from typing import Any

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.compiled.cache import inlined
from anfis_cli.compiled.lanes import times_power_of_two

_ROUNDER = 1.5 * 2**52
_SERIES = tuple(math.log(2) ** n / math.factorial(n) for n in range(12, -1, -1))


def by_column(columns: Floats) -> Floats:
    """Rows × columns to columns × rows, as the kernels take them."""
    transposed = np.ascontiguousarray(columns.T, dtype=float)
    return transposed if transposed.flags.writeable else transposed.copy()


@inlined
def read_block(columns: Floats, used: Indices, first: int, block: Floats) -> int:
    """Copy the `used` columns, from this row on, to the block's start. Gives the rows copied."""
    left = columns.shape[1] - first
    count = left if left < block.shape[1] else block.shape[1]
    for j in range(len(used)):
        source, target = columns[used[j], first:], block[j]
        for i in range(count):
            target[i] = source[i]
    return count


@inlined
def exp2(x: Any) -> Any:
    """2ˣ for |x| < 1022, from Taylor's series, with a relative error of 4e-16."""
    rounded = x + _ROUNDER
    fraction = x - (rounded - _ROUNDER)
    series = fraction * _SERIES[0] + _SERIES[1]
    for n in range(2, len(_SERIES)):
        series = series * fraction + _SERIES[n]
    return times_power_of_two(series, rounded)
