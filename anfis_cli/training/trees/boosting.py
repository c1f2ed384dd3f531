"""Gradient boosting of small fuzzy trees, whose rules have a constant each and add up."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.conditions import RAMP, Condition, Edge, Levels
from anfis_cli.model.tree_rules import TreeRules
from anfis_cli.training.compiled import boosting as loops
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads, row_blocks
from anfis_cli.training.trees.binning import bin_codes, make_axes

_BINS, _DEPTH = 250, 10
_ROW_SHARE, _MOST_SAMPLED = 0.8, 30_000
"""Each tree's splits are sought on a sample of the rows."""
_LUCK = 0.75
"""A split's gain is lowered by up to this share at random, so that the trees differ."""
_SHRINKAGE, _RIDGE = 10.0, 0.7
"""Rows' worth of pull towards 0, in the search for splits and in the rules' constants."""
_SOFTNESS = 0.8
"""What a wider ramp may lose, in variances of the residuals."""
_BLOCK_ROWS = 12_288


@dataclass(frozen=True)
class Pace:
    rate: float
    leaves: int
    leaf_rows: int = 2


def sum_of_rules(constants: dict[tuple[Condition, ...], float], columns: int) -> TreeRules:
    consequents = np.zeros((len(constants), columns + 1))
    consequents[:, -1] = list(constants.values())
    return TreeRules(RAMP, tuple(constants), consequents, is_compiled=True)


class Booster:
    """Adds one tree at a time. It follows `held_out` rows too, which tell when to stop."""

    def __init__(
        self,
        rows: EncodedRows,
        held_out: Floats,
        pace: Pace,
        rng: np.random.Generator,
        threads: Threads,
        residuals: Callable[[Floats, Floats], Floats] = np.subtract,
    ) -> None:
        """`residuals` takes the targets and the outputs, and gives the loss's negative gradient."""
        self._pace, self._rng, self._threads, self._residuals = pace, rng, threads, residuals
        self._axes = axes = make_axes(rows, _BINS)
        self._targets, self._columns = rows.targets.astype(np.float32), rows.columns.shape[1]
        self._mean = float(rows.targets.mean())
        columns = np.vstack([rows.columns, held_out])
        self._outputs = np.full(len(columns), self._mean, np.float32)
        self._trees: list[tuple[loops.Premises, Floats]] = []
        self._rule_count = 1
        self._gains = np.zeros(len(axes))
        """How much the splits on each axis have gained."""
        codes = bin_codes(axes, columns)
        self._values = np.array(codes.T, np.float32, order="C")
        for values, axis in zip(self._values, axes, strict=True):
            if axis.is_number:
                values[:] = columns[:, axis.columns[0]]
        self._binned = loops.Binned(
            codes,
            np.cumsum([0] + [axis.bins for axis in axes]).astype(np.uint32),
            np.array([axis.is_number for axis in axes], bool),
            np.concatenate([[], *(np.resize(axis.lows, axis.bins) for axis in axes)]),
            np.concatenate([[], *(np.resize(axis.highs, axis.bins) for axis in axes)]),
        )
        self._growth = loops.new_growth(pace.leaves, len(self._binned.lows), len(rows.targets))
        self._level_bins = max([1] + [axis.bins for axis in axes if not axis.is_number])
        self._blocks = row_blocks(len(columns), _BLOCK_ROWS)
        self._scratch = {
            block.start: np.zeros((pace.leaves // 4 * 4 + 4, block.stop - block.start), np.float32)
            for block in self._blocks
        }
        """The leaves' strengths, and last the residuals. BLAS is quickest on rows in fours."""

    @property
    def held_out_outputs(self) -> Floats:
        return self._outputs[len(self._targets) :].astype(float)

    def grow_to(self, rules: int) -> None:
        while self._rule_count + self._pace.leaves <= rules and self._add_tree():
            pass

    def _add_tree(self) -> bool:
        """False if no split is left to make."""
        residuals = self._residuals(self._targets, self._outputs[: len(self._targets)])
        if not self._axes or (leaves := len((premises := self._grow(residuals)).axes)) == 1:
            return False

        def sums(block: slice) -> tuple[Floats]:
            own, values = residuals[block], self._scratch[block.start]
            loops.fire(self._binned.is_number, self._values, block.start, premises, values[:leaves])
            training = values[:, : len(own)]
            training[-1] = own
            return (training @ training.T,)

        (products,) = self._threads.totals(sums, self._blocks)
        gram = products[:leaves, :leaves] + _RIDGE * np.eye(leaves)
        solution = np.linalg.solve(gram, products[-1, :leaves])
        constants = (self._pace.rate * solution).astype(np.float32)
        for block in self._blocks:
            self._outputs[block] += constants @ self._scratch[block.start][:leaves]
        self._trees.append((premises, constants))
        self._rule_count += leaves
        return True

    def rules(self) -> TreeRules:
        """Leaves with the same conditions, as inputs with few values give, are one rule."""
        constants: dict[tuple[Condition, ...], float] = {(): self._mean}
        for premises, values in self._trees:
            leaves = zip(*(each.tolist() for each in premises[:3]), premises.allowed, strict=True)
            for leaf, value in zip(leaves, values.tolist(), strict=True):
                conditions = (
                    self._condition(*each) for each in zip(*leaf, strict=True) if each[0] >= 0
                )
                premise = tuple(sorted(conditions, key=lambda each: each.columns))
                constants[premise] = constants.get(premise, 0.0) + value
        return sum_of_rules(constants, self._columns)

    def input_gains(self, rows: EncodedRows) -> Floats:
        owners = rows.owners[[axis.columns[0] for axis in self._axes]]
        return np.bincount(owners, self._gains, len(rows.variables)).astype(float)

    def _grow(self, residuals: Floats) -> loops.Premises:
        pace, rng, rows = self._pace, self._rng, len(residuals)
        share = min(_ROW_SHARE, _MOST_SAMPLED / rows) if rows > 30 else 1
        sample = np.flatnonzero(rng.random(rows, np.float32) < share).astype(np.uint32)
        tree = self._growth._replace(rows=sample)
        luck = 1 - _LUCK * rng.random((2 * pace.leaves, len(self._axes)))
        softness = _SOFTNESS * float(residuals @ residuals) / rows
        limits = loops.Limits(pace.leaves, _DEPTH, float(pace.leaf_rows), _SHRINKAGE, softness)
        size = loops.grow(self._binned, residuals, luck, tree, limits, self._gains)
        shape = (size + 1) // 2, _DEPTH
        premises = loops.Premises(
            np.empty(shape, np.int64),
            np.zeros(shape),
            np.zeros(shape),
            np.zeros((*shape, self._level_bins), np.uint8),
        )
        loops.collect_premises(self._binned, tree, size, premises)
        return premises

    def _condition(self, position: int, zero: float, one: float, allowed: np.ndarray) -> Condition:
        axis = self._axes[position]
        if axis.is_number:
            return Edge(axis.columns[0], one > zero, (zero + one) / 2, abs(one - zero))
        among = not allowed[len(axis.columns)]
        pairs = zip(axis.columns, allowed.tolist(), strict=False)
        return Levels(tuple(column for column, flag in pairs if flag == among), among)
