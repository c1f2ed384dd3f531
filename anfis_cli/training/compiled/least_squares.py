"""The error of a premise once ridge regression has solved its consequents.

The normal equations hold Σ w_r w_s x_i x_j over the rows, which is symmetric in the rules (r, s)
and in the columns (i, j). So only the products of rule pairs with column pairs are summed: about
a quarter of the matrix. The right-hand side Σ w_r x_i y is a few more pairs of the same kind.
"""

from typing import NamedTuple

import llvmlite.binding
import numpy as np
from numba import types
from numba.extending import get_cython_function_address

from anfis_cli.arrays import Floats, Indices
from anfis_cli.compiled.cache import inlined, kernel
from anfis_cli.compiled.lanes import BLOCK, REGISTER, filled, load, store, total
from anfis_cli.training.compiled.inference import (
    SLOPE,
    Scratch,
    SearchData,
    decode_premise,
    fire,
    rmse_below,
)

# A tile of 4 × 3 sums, its 3 column pairs and one rule pair fill 16 registers.
RULE_TILE, COLUMN_TILE = 4, 3
CHUNK_BLOCKS = 1024 // BLOCK
"""Sums run in float32 over this many blocks, and in float64 from there."""

# LAPACK is called by a symbol's name, as Numba does not cache code that holds an address.
llvmlite.binding.add_symbol(
    "anfis_dpotrf", get_cython_function_address("scipy.linalg.cython_lapack", "dpotrf")
)
_dpotrf = types.ExternalFunction("anfis_dpotrf", types.void(*[types.uintp] * 5))


class Regression(NamedTuple):
    """What every candidate shares."""

    blocks: Floats
    """Blocks × (the basis, the straight line's residual) × BLOCK. Padding rows are 0."""
    directions: Floats
    """Basis × (columns + 1): from the basis back to slopes and a constant."""
    line: Floats
    ridge: float
    anchors: Floats
    """Rules × basis: the start's lines less the straight line. The ridge draws towards them, so
    the start's own premise can never come out worse than the start."""
    rule_pairs: Indices
    """Pairs × 2, in whole tiles: the matrix's pairs, then each rule with a row of ones."""
    column_pairs: Indices
    """Likewise: the matrix's pairs, then each basis column with the residual."""
    matrix_rule_pairs: int
    matrix_column_pairs: int
    column_pair_at: Indices
    """Basis × basis: the position of a pair."""


class Solver(NamedTuple):
    """One thread's working memory."""

    weights: Floats
    rule_products: Floats
    column_products: Floats
    sums: Floats
    matrix: Floats
    solution: Floats
    lapack: Indices
    """The int32 arguments of dpotrf: 'L', the order, and its status."""


@inlined
def _multiply_pairs(
    blocks: Floats, first: int, count: int, pairs: Indices, products: Floats, at: int
) -> None:
    """Interleave a tile's pair products a register at a time, in the order they are read."""
    tile, height = len(pairs), blocks.shape[1]
    for t in range(tile):
        left, right = np.intp(pairs[t, 0]), np.intp(pairs[t, 1])
        for block in range(count):
            source = (first + block) * height * BLOCK
            for lane in range(0, BLOCK, REGISTER):
                a = load(blocks, source + left * BLOCK + lane, REGISTER)
                b = load(blocks, source + right * BLOCK + lane, REGISTER)
                store(products, at + (block * BLOCK + lane) * tile + t * REGISTER, a * b)


@inlined
def _add_tile(solver: Solver, rows: int, rule_pair: int, column_pair: int) -> None:
    left, right = solver.rule_products, solver.column_products
    a0 = a1 = a2 = b0 = b1 = b2 = c0 = c1 = c2 = d0 = d1 = d2 = filled(0.0, REGISTER)
    for step in range(rows // REGISTER):
        at = column_pair * rows + step * COLUMN_TILE * REGISTER
        x0 = load(right, at, REGISTER)
        x1 = load(right, at + REGISTER, REGISTER)
        x2 = load(right, at + 2 * REGISTER, REGISTER)
        at = step * RULE_TILE * REGISTER
        w = load(left, at, REGISTER)
        a0, a1, a2 = a0 + w * x0, a1 + w * x1, a2 + w * x2
        w = load(left, at + REGISTER, REGISTER)
        b0, b1, b2 = b0 + w * x0, b1 + w * x1, b2 + w * x2
        w = load(left, at + 2 * REGISTER, REGISTER)
        c0, c1, c2 = c0 + w * x0, c1 + w * x1, c2 + w * x2
        w = load(left, at + 3 * REGISTER, REGISTER)
        d0, d1, d2 = d0 + w * x0, d1 + w * x1, d2 + w * x2
    tile = (a0, a1, a2), (b0, b1, b2), (c0, c1, c2), (d0, d1, d2)
    for r in range(RULE_TILE):
        for c in range(COLUMN_TILE):
            solver.sums[np.uintp(rule_pair + r), np.uintp(column_pair + c)] += total(tile[r][c])


@inlined
def _add_chunk(regression: Regression, solver: Solver, count: int) -> None:
    for r in range(0, len(regression.rule_pairs), RULE_TILE):
        pairs = regression.rule_pairs[r : r + RULE_TILE]
        _multiply_pairs(solver.weights, 0, count, pairs, solver.rule_products, 0)
        first, last = 0, regression.matrix_column_pairs
        if r >= regression.matrix_rule_pairs:
            first, last = last, len(regression.column_pairs)
        for c in range(first, last, COLUMN_TILE):
            _add_tile(solver, count * BLOCK, r, c)


@inlined
def _sum_products(
    data: SearchData, regression: Regression, scratch: Scratch, solver: Solver, warm: bool
) -> None:
    rules = len(data.sets)
    for r in range(solver.sums.shape[0]):
        for c in range(solver.sums.shape[1]):
            solver.sums[r, c] = 0.0
    for first in range(0, len(data.blocks), CHUNK_BLOCKS):
        count = min(CHUNK_BLOCKS, len(data.blocks) - first)
        for block in range(count):
            share = 1.0 / fire(data, first + block, scratch)[0]
            for k in range(rules):
                weights = load(scratch.strengths, k * BLOCK, BLOCK) * share
                store(solver.weights, (block * (rules + 1) + k) * BLOCK, weights)
        # A table of one chunk still has its column products from the last candidate.
        if not warm or count < len(data.blocks):
            for c in range(0, len(regression.column_pairs), COLUMN_TILE):
                pairs = regression.column_pairs[c : c + COLUMN_TILE]
                at = c * count * BLOCK
                _multiply_pairs(regression.blocks, first, count, pairs, solver.column_products, at)
        _add_chunk(regression, solver, count)


@inlined
def _solve(regression: Regression, solver: Solver, rules: int) -> bool:
    """Cholesky. With the right-hand side as one more row, it substitutes forwards as well."""
    matrix, sums, solution = solver.matrix, solver.sums, solver.solution
    basis = len(regression.directions)
    size = rules * basis
    pair = 0
    for r in range(rules):
        for s in range(r, rules):
            products = sums[pair]
            for i in range(basis):
                row = matrix[r * basis + i, s * basis :]
                for j in range(basis):
                    row[j] = products[regression.column_pair_at[i, j]]
            pair += 1
        for i in range(basis):
            at = r * basis + i
            matrix[at, at] += regression.ridge
            moment = sums[regression.matrix_rule_pairs + r, regression.matrix_column_pairs + i]
            matrix[at, size] = moment + regression.ridge * regression.anchors[r, i]
    matrix[size, size] = 1e300
    arguments = np.uintp(solver.lapack.ctypes.data)
    order, status = arguments + np.uintp(4), arguments + np.uintp(8)
    _dpotrf(arguments, order, matrix.ctypes.data, order, status)
    for i in range(size):
        solution[i] = matrix[i, size]
    for i in range(size - 1, -1, -1):
        value = solution[i] = solution[i] / matrix[i, i]
        for j in range(i):
            solution[j] -= matrix[j, i] * value
    return solver.lapack[2] == 0


@kernel
def evaluate_premise(
    data: SearchData,
    scratch: Scratch,
    regression: Regression,
    solver: Solver,
    points: Floats,
    cutoffs: Floats,
    errors: Floats,
) -> None:
    rules = len(data.sets)
    basis, width = regression.directions.shape
    for p in range(len(points)):
        decode_premise(data, points[p], scratch)
        _sum_products(data, regression, scratch, solver, p > 0)
        solved = _solve(regression, solver, rules)
        for k in range(rules):
            for j in range(width):
                slope = regression.line[j]
                for i in range(basis):
                    slope += solver.solution[k * basis + i] * regression.directions[i, j]
                scratch.terms[k, j, SLOPE] = slope
        # The factorisation implies an error too, but a search would learn to exploit its rounding.
        errors[p] = rmse_below(data, cutoffs[p], scratch) if solved else np.inf
