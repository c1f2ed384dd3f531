"""The output of rules with Gaussian sets, compiled."""

import math

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.compiled.cache import kernel
from anfis_cli.compiled.lanes import BLOCK, aligned, filled_like, load, store
from anfis_cli.model.compiled.blocks import by_column, exp2, read_block

ROWS = BLOCK // 2
"""As many registers as in training, which works in float32."""
_INVERSE_WIDTH, _SHIFT, _SLOPE = range(3)
# Fainter rules are raised to 2⁻⁵⁰⁰ of the strongest, which keeps clear of slow denormals.
_FAINTEST = -500.0


class CompiledGaussians:
    def __init__(self, centres: Floats, inverse_widths: Floats, consequents: Floats) -> None:
        slopes, self._constants = consequents[:, :-1], consequents[:, -1].astype(float)
        self._used = np.flatnonzero(inverse_widths.any(axis=0) | slopes.any(axis=0))
        # With this factor, a strength is 2 to the power of minus the squared distance.
        factors = inverse_widths * math.sqrt(0.5 * math.log2(math.e))
        terms = np.stack([factors, -centres * factors, slopes], axis=2, dtype=float)
        self._terms = np.ascontiguousarray(terms[:, self._used])

    def __call__(self, columns: Floats) -> Floats:
        outputs = np.empty(len(columns))
        block = aligned(len(self._used) + 2 * len(self._constants), ROWS, dtype=np.float64)
        _average(self._terms, self._constants, self._used, by_column(columns), block, outputs)
        return outputs


@kernel
def _average(
    terms: Floats, constants: Floats, used: Indices, columns: Floats, block: Floats, outputs: Floats
) -> None:
    """After the columns, the block holds each rule's squared distance and its proposal."""
    width = len(used)
    for first in range(0, len(outputs), ROWS):
        count = read_block(columns, used, first, block)
        nearest = filled_like(np.inf, load(block, 0, ROWS))
        for k in range(len(constants)):
            distance, proposal = filled_like(0.0, nearest), filled_like(constants[k], nearest)
            for j in range(width):
                x = load(block, j * ROWS, ROWS)
                z = x * terms[k, j, _INVERSE_WIDTH] + terms[k, j, _SHIFT]
                distance = distance + z * z
                proposal = proposal + x * terms[k, j, _SLOPE]
            nearest = min(nearest, distance)
            store(block, (width + 2 * k) * ROWS, distance)
            store(block, (width + 2 * k + 1) * ROWS, proposal)
        strengths = weighted = filled_like(0.0, nearest)
        for k in range(len(constants)):
            strength = exp2(max(_FAINTEST, nearest - load(block, (width + 2 * k) * ROWS, ROWS)))
            strengths = strengths + strength
            weighted = weighted + strength * load(block, (width + 2 * k + 1) * ROWS, ROWS)
        store(block, 0, weighted / strengths)
        for i in range(count):
            outputs[first + i] = block[0, i]
