"""The output of trees' rules, compiled: a sum of products, or the ratio of two."""

import math
from itertools import chain

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.compiled.cache import kernel
from anfis_cli.compiled.lanes import REGISTER, aligned, filled_like, load, store
from anfis_cli.model.compiled.blocks import by_column, exp2, read_block
from anfis_cli.model.compiled.nesting import ADD, OPEN, SCALE, Steps, nested_steps, shared_first
from anfis_cli.model.conditions import RAMP, EdgeShape
from anfis_cli.model.factors import NO_TERM, Factors

ROWS = 64 if REGISTER == 16 else 16
"""A quarter of the registers hold the running value. AVX-512 has twice as many as AVX2."""
_RAMP, _SIGMOID, _PLAIN = range(3)
"""A step's term is a ramp or a sigmoid of slope × source + offset, or just that."""
_ACTION, _KIND, _SOURCE, _SLOT = range(4)
_SLOPE, _OFFSET, _WEIGHT, _CONSTANT = range(4)
# At 2^±60 a sigmoid is exactly 0 or 1, so a rule far away adds nothing, however steep its line.
_SATURATED = 60.0


class CompiledTrees:
    """A block holds the columns in use, then the sum of each set of levels, then the slots."""

    def __init__(self, shape: EdgeShape, factors: Factors, consequents: Floats) -> None:
        # A rule's slope is one more product, whose last factor is the column itself.
        rules, sloped = np.nonzero(consequents[:, :-1])
        sets, summed = factors.level_sets, np.fromiter(chain(*factors.level_sets), int)
        self._used = np.unique(np.concatenate([factors.columns, summed, sloped]))
        self._sum_ends = np.cumsum(list(map(len, sets)), dtype=int)
        self._summed = self._used.searchsorted(summed)
        self._first_slot = len(self._used) + len(sets)

        is_ramp, others = shape.name == RAMP.name, len(sets) + len(self._used)
        slopes = factors.slopes * (1.0 if is_ramp else 4 * math.log2(math.e))
        self._slopes = np.append(slopes, np.ones(others))
        self._offsets = np.append(0.5 * is_ramp - slopes * factors.thresholds, np.zeros(others))
        kinds = [_RAMP if is_ramp else _SIGMOID, _RAMP, _PLAIN]
        self._kinds = np.repeat(kinds, [len(slopes), len(sets), len(self._used)])
        others_at = np.roll(np.arange(others), len(sets))
        self._sources = np.append(self._used.searchsorted(factors.columns), others_at)

        premises = shared_first(factors.products)
        products = np.pad(premises, ((0, 0), (0, 1)), constant_values=NO_TERM)
        lines = products[rules]
        ends = np.arange(len(lines)), (lines != NO_TERM).sum(axis=1)
        lines[ends] = 2 * (len(factors) + self._used.searchsorted(sloped)) + 1
        weights = np.append(consequents[:, -1], consequents[rules, sloped])
        sums = [(np.vstack([products, lines]), weights)]
        sums += [(premises, np.ones(len(premises)))] * shape.normalises
        self._programs = [self._program(nested_steps(*each)) for each in sums]
        self._vectors = self._first_slot + products.shape[1] + 1

    def __call__(self, columns: Floats) -> Floats:
        reading = by_column(columns), self._used, self._sum_ends, self._summed
        block = aligned(self._vectors, ROWS, dtype=np.float64)
        sums = np.empty((len(self._programs), len(columns)))
        for program, outputs in zip(self._programs, sums, strict=True):
            _add_up(*reading, *program, block, outputs)
        return sums[0] if len(sums) == 1 else sums[0] / sums[1]

    def _program(self, steps: Steps) -> tuple[Indices, Floats, float]:
        factors, is_itself = np.divmod(steps.terms, 2)
        kinds, slopes, offsets = self._kinds[factors], self._slopes[factors], self._offsets[factors]
        # 1 minus a ramp or a sigmoid is its mirror image.
        slopes = np.where(is_itself, slopes, -slopes)
        offsets = np.where(is_itself, offsets, (kinds == _RAMP) - offsets)
        places = self._sources[factors], self._first_slot + steps.slots
        return (
            np.column_stack([steps.actions, kinds, *places]).astype(np.uint32),
            np.column_stack([slopes, offsets, steps.weights, steps.constants]),
            steps.start,
        )


@kernel
def _add_up(
    columns: Floats,
    used: Indices,
    sum_ends: Indices,
    summed: Indices,
    steps: Indices,
    numbers: Floats,
    start_value: float,
    block: Floats,
    outputs: Floats,
) -> None:
    for first in range(0, len(outputs), ROWS):
        count = read_block(columns, used, first, block)
        zero, start = filled_like(0.0, load(block, 0, ROWS)), 0
        for s in range(len(sum_ends)):
            value = zero
            for position in range(start, sum_ends[s]):
                value = value + load(block, summed[position] * ROWS, ROWS)
            store(block, (len(used) + s) * ROWS, value)
            start = sum_ends[s]
        value = filled_like(start_value, zero)
        for s in range(len(steps)):
            source = load(block, steps[s, _SOURCE] * ROWS, ROWS)
            grade = source * numbers[s, _SLOPE] + numbers[s, _OFFSET]
            if steps[s, _KIND] == _RAMP:
                grade = min(1.0, max(0.0, grade))
            elif steps[s, _KIND] == _SIGMOID:
                grade = 1.0 - 1.0 / (1.0 + exp2(min(_SATURATED, max(-_SATURATED, grade))))
            if steps[s, _ACTION] == OPEN:
                store(block, steps[s, _SLOT] * ROWS, value)
                value = grade * numbers[s, _WEIGHT] + numbers[s, _CONSTANT]
            elif steps[s, _ACTION] == ADD:
                value = grade * numbers[s, _WEIGHT] + value
            elif steps[s, _ACTION] == SCALE:
                value = grade * value + numbers[s, _CONSTANT]
            else:
                value = grade * value + load(block, steps[s, _SLOT] * ROWS, ROWS)
        store(block, 0, value)
        for i in range(count):
            outputs[first + i] = block[0, i]
