"""The sum of boosted rules, compiled. NumPy would take minutes for many rows and rules."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.compiled.cache import kernel
from anfis_cli.model.conditions import Condition, Edge

_BLOCK = 128


class Ramps(NamedTuple):
    """Each condition is a ramp in a block's column: slope × column + offset, within 0 and 1."""

    ends: Indices
    """Where each rule's conditions end."""
    columns: Indices
    slopes: Floats
    offsets: Floats
    constants: Floats
    summed_ends: Indices
    summed: Indices
    """After the real columns, a block has one for each set of levels: the sum of these."""


def pack(premises: Sequence[Sequence[Condition]], constants: Floats, columns: int) -> Ramps:
    sets: dict[tuple[int, ...], int] = {}

    def ramp(each: Condition) -> tuple[int, float, float]:
        if isinstance(each, Edge):
            return each.column, each.slope, 0.5 - each.slope * each.threshold
        column = columns + sets.setdefault(each.columns, len(sets))
        return (column, 1.0, 0.0) if each.among else (column, -1.0, 1.0)

    ramps = (
        np.array([ramp(each) for premise in premises for each in premise]).reshape(-1, 3).T.copy()
    )
    return Ramps(
        np.cumsum([len(premise) for premise in premises], dtype=np.int64),
        ramps[0].astype(np.uint32),
        ramps[1],
        ramps[2],
        constants.copy(),
        np.cumsum([len(each) for each in sets], dtype=np.int64),
        np.array([column for each in sets for column in each], np.uint32),
    )


def add_up(ramps: Ramps, columns: Floats) -> Floats:
    outputs = np.empty(len(columns))
    block = np.empty((columns.shape[1] + len(ramps.summed_ends) + 2, min(_BLOCK, len(columns))))
    _add_up(ramps, np.require(columns, float, ["C", "W"]), block, outputs)
    return outputs


@kernel
def _add_up(ramps: Ramps, columns: Floats, block: Floats, outputs: Floats) -> None:
    width, strengths, sums = columns.shape[1], block[-2], block[-1]
    for first in range(0, len(columns), _BLOCK):
        count = min(_BLOCK, len(columns) - first)
        for i in range(count):
            sums[i] = 0.0
            for j in range(width):
                block[j, i] = columns[first + i, j]
        start = 0
        for s, end in enumerate(ramps.summed_ends):
            total = block[width + s]
            for i in range(count):
                total[i] = 0.0
            for c in range(start, end):
                x = block[ramps.summed[c]]
                for i in range(count):
                    total[i] += x[i]
            start = end
        start = 0
        for k, end in enumerate(ramps.ends):
            for i in range(count):
                strengths[i] = ramps.constants[k]
            for c in range(start, end):
                x, slope, offset = block[ramps.columns[c]], ramps.slopes[c], ramps.offsets[c]
                for i in range(count):
                    strengths[i] *= min(max(x[i] * slope + offset, 0.0), 1.0)
            for i in range(count):
                sums[i] += strengths[i]
            start = end
        for i in range(count):
            outputs[first + i] = sums[i]
