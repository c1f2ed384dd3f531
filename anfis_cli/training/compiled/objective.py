"""EncodedRows RMSE as a bounded function of a batch of vectors."""

from typing import Any

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.compiled.lanes import BLOCK, aligned
from anfis_cli.config.recipe import OptimizerSettings
from anfis_cli.model.rules import RuleBase
from anfis_cli.training.compiled import inference, least_squares
from anfis_cli.training.compiled.least_squares import CHUNK_BLOCKS, COLUMN_TILE, RULE_TILE
from anfis_cli.training.consequents import choose_ridge
from anfis_cli.training.member import Member
from anfis_cli.training.ridge import with_constant
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads

# Handing a batch to other threads costs about as much as this many multiply-adds.
_WORTH_SHARING = 8_000_000
_KERNELS = {"all": inference.evaluate_all, "premise": least_squares.evaluate_premise}


class CompiledObjective:
    """A point is an offset from the start, so the origin is the start itself."""

    def __init__(
        self, start: Member, training: EncodedRows, settings: OptimizerSettings, threads: Threads
    ) -> None:
        search = settings.search
        self._shape, self._kernel, self._threads = start.rules.shape, _KERNELS[search], threads
        self._search_data = _search_data(start, training)
        per_set = settings.centre_bound, np.log2(settings.width_bound)
        reach = [np.repeat(per_set, len(self._search_data.centres))]
        size = start.rules.consequents.size
        self._work = 4 * size * len(training.targets)
        self._arguments: list[tuple[Any, ...]] = [
            (self._search_data, _scratch(self._search_data)) for _ in range(threads.count)
        ]
        if search == "all":
            # No row could tell a slope on a constant column from any other.
            free = np.tile(np.append(training.varies, True), len(start.sets))
            reach.append(settings.consequent_bound * free)
        else:
            self._work += size * size * (len(training.targets) + size) // 3
            regression = _regression(start.rules, training, threads)
            self._arguments = [
                (*each, regression, _solver(self._search_data, regression))
                for each in self._arguments
            ]
        self.upper = np.concatenate(reach).astype(np.float32)

    def __call__(self, points: Floats, cutoffs: Floats) -> Floats:
        """The RMSE of each point on the scaled target. One above its cutoff may be infinite."""
        points = np.ascontiguousarray(points, dtype=np.float32)
        cutoffs = np.ascontiguousarray(cutoffs, dtype=np.float64)
        errors = np.empty(len(points))
        parts = max(1, min(self._threads.count, len(points) * self._work // _WORTH_SHARING))

        def evaluate(part: int) -> None:
            own = slice(len(points) * part // parts, len(points) * (part + 1) // parts)
            self._kernel(*self._arguments[part], points[own], cutoffs[own], errors[own])

        self._threads.map(evaluate, range(parts))
        return errors

    def decode(self, point: Floats) -> RuleBase:
        """The very rules whose error the objective gave for this point."""
        self._kernel(
            *self._arguments[0], point[None].astype(np.float32), np.full(1, np.inf), np.empty(1)
        )
        terms = self._arguments[0][1].terms.astype(float)
        return RuleBase(
            self._shape,
            terms[:, :-1, inference.CENTRE],
            terms[:, :-1, inference.INVERSE_WIDTH],
            terms[:, :, inference.SLOPE],
        )


def _blocks(*columns: Floats) -> Floats:
    rows = len(columns[0])
    blocks = aligned(-(-rows // BLOCK), len(columns), BLOCK)
    for j, column in enumerate(columns):
        blocks[:, j] = np.pad(column, (0, -rows % BLOCK)).reshape(-1, BLOCK)
    return blocks


def _search_data(start: Member, training: EncodedRows) -> inference.SearchData:
    rules = start.rules
    return inference.SearchData(
        _blocks(*training.columns.T, training.targets, np.ones(len(training.targets))),
        len(training.targets),
        inference.SHAPE_CODES[rules.shape],
        rules.shape.fallback / len(rules),
        start.sets.astype(np.uint32, order="C"),
        start.by_set(rules.centres).astype(np.float32),
        start.by_set(rules.inverse_widths).astype(np.float32),
        rules.consequents.astype(np.float32, order="C"),
    )


def _scratch(data: inference.SearchData) -> inference.Scratch:
    rules, width = data.consequents.shape
    return inference.Scratch(
        aligned(len(data.centres) + BLOCK),
        aligned(rules, width, 4),
        aligned(rules, BLOCK),
        aligned(rules, BLOCK),
    )


def _pairs(count: int, tile: int) -> tuple[Indices, int]:
    """All pairs below `count`, then each with `count`; and where the second kind begins."""
    kinds = np.triu_indices(count), (np.arange(count), np.full(count, count))
    tiled = [np.pad(np.transpose(kind), ((0, -len(kind[0]) % tile), (0, 0))) for kind in kinds]
    return np.ascontiguousarray(np.concatenate(tiled), dtype=np.uint32), len(tiled[0])


def _regression(
    rules: RuleBase, training: EncodedRows, threads: Threads
) -> least_squares.Regression:
    design = with_constant(training.columns)
    # A rotation changes no ridge solution, and it shows which directions hold no data at all.
    variances, directions = np.linalg.eigh(design.T @ design)
    directions = np.ascontiguousarray(directions.T[variances > 1e-12 * variances[-1]])
    rule_pairs, matrix_rule_pairs = _pairs(len(rules.centres), RULE_TILE)
    column_pairs, matrix_column_pairs = _pairs(len(directions), COLUMN_TILE)
    pair_at = np.zeros((len(directions), len(directions)), np.uint32)
    i, j = np.triu_indices(len(directions))
    pair_at[i, j] = pair_at[j, i] = np.arange(len(i))
    return least_squares.Regression(
        _blocks(*(directions @ design.T), training.line_residuals),
        directions,
        training.line,
        choose_ridge(rules, training, threads),
        (rules.consequents - training.line) @ directions.T,
        rule_pairs,
        column_pairs,
        matrix_rule_pairs,
        matrix_column_pairs,
        pair_at,
    )


def _solver(
    data: inference.SearchData, regression: least_squares.Regression
) -> least_squares.Solver:
    rules = len(data.sets)
    blocks = min(CHUNK_BLOCKS, len(data.blocks))
    order = rules * len(regression.directions) + 1
    weights = aligned(blocks, rules + 1, BLOCK)
    weights[:, rules] = 1.0
    return least_squares.Solver(
        weights,
        aligned(RULE_TILE * blocks * BLOCK),
        aligned(len(regression.column_pairs) * blocks * BLOCK),
        np.zeros((len(regression.rule_pairs), len(regression.column_pairs))),
        np.zeros((order, order)),
        np.zeros(order),
        np.array([ord("L"), order, 0], np.int32),
    )
