"""The squared error of a rule base, a block of rows at a time."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.compiled.cache import inlined, kernel
from anfis_cli.compiled.lanes import (
    BLOCK,
    filled,
    load,
    store,
    times_power_of_two,
    total,
)
from anfis_cli.model.shapes import GAUSSIAN, SHAPES

PRODUCT_SHAPES = [shape for shape in SHAPES.values() if shape is not GAUSSIAN]
SHAPE_CODES = {GAUSSIAN: -1} | {shape: code for code, shape in enumerate(PRODUCT_SHAPES)}
LOG_DOMAIN = SHAPE_CODES[GAUSSIAN]
CENTRE, INVERSE_WIDTH, SHIFT, SLOPE = range(4)

HALF_LOG2_E = 0.5 * math.log2(math.e)
_ROUNDER = 1.5 * 2**23
# Fainter rules are raised to 2⁻⁴⁰ of the strongest, as their squares would be slow denormals.
FAINTEST = -40.0


class SearchData(NamedTuple):
    """What every candidate shares."""

    blocks: Floats
    """Blocks × (columns, the target, 1 for a real row and 0 for padding) × BLOCK."""
    rows: int
    shape: int
    """From SHAPE_CODES."""
    fallback: float
    sets: Indices
    """Rules × columns: which set each rule uses."""
    centres: Floats
    inverse_widths: Floats
    consequents: Floats


class Scratch(NamedTuple):
    """One thread's working memory."""

    factors: Floats
    terms: Floats
    """Rules × (columns + 1) × (CENTRE, INVERSE_WIDTH, SHIFT, SLOPE): the decoded candidate."""
    strengths: Floats
    proposals: Floats


@inlined
def exp2(x: Any) -> Any:
    """2ˣ for |x| < 126, from a minimax polynomial with a relative error of 1e-7."""
    rounded = x + _ROUNDER
    f = x - (rounded - _ROUNDER)
    series = 0.0555073374 + f * (0.00967151281 + f * 0.00132647272)
    series = 0.693146978 + f * (0.240222421 + f * series)
    return times_power_of_two(1.0 + f * series, rounded)


def _chosen_by_position(grades: Sequence[Callable[..., Any]]) -> Callable[..., Any]:
    first = inlined(grades[0])
    if len(grades) == 1:
        return inlined(lambda position, z: first(z))
    others = _chosen_by_position(grades[1:])
    return inlined(lambda position, z: first(z) if position == 0 else others(position - 1, z))


_grade = _chosen_by_position([shape.grade for shape in PRODUCT_SHAPES])


@inlined
def decode_premise(data: SearchData, point: Floats, scratch: Scratch) -> None:
    """A point begins with each set's centre offset, then the log₂ of its inverse width's factor."""
    count, factors, terms = len(data.centres), scratch.factors, scratch.terms
    for s in range(count):
        factors[s] = point[count + s]
    for s in range(0, count, BLOCK):
        store(factors, s, exp2(load(factors, s, BLOCK)))
    for k in range(data.sets.shape[0]):
        for j in range(data.sets.shape[1]):
            s = data.sets[k, j]
            centre = data.centres[s] + point[s]
            inverse_width = data.inverse_widths[s] * factors[s]
            terms[k, j, CENTRE] = centre
            terms[k, j, INVERSE_WIDTH] = inverse_width
            terms[k, j, SHIFT] = -centre * inverse_width


@inlined
def fire(data: SearchData, block: int, scratch: Scratch) -> tuple[Any, Any]:
    """Leave a block's strengths in the scratch. Gives their sum, and that of their proposals."""
    rules, columns = data.sets.shape
    terms, strengths = scratch.terms, scratch.strengths
    first = block * (columns + 2) * BLOCK
    strength_sum = weighted_sum = filled(0.0, BLOCK)
    if data.shape == LOG_DOMAIN:
        nearest = filled(np.inf, BLOCK)
        for k in range(rules):
            distance = filled(0.0, BLOCK)
            proposal = filled(terms[k, columns, SLOPE], BLOCK)
            for j in range(columns):
                x = load(data.blocks, first + j * BLOCK, BLOCK)
                proposal += x * terms[k, j, SLOPE]
                z = x * terms[k, j, INVERSE_WIDTH] + terms[k, j, SHIFT]
                distance += z * z
            nearest = min(nearest, distance)
            store(strengths, k * BLOCK, distance)
            store(scratch.proposals, k * BLOCK, proposal)
        for k in range(rules):
            exponent = (nearest - load(strengths, k * BLOCK, BLOCK)) * HALF_LOG2_E
            strength = exp2(max(exponent, FAINTEST))
            store(strengths, k * BLOCK, strength)
            strength_sum += strength
            weighted_sum += strength * load(scratch.proposals, k * BLOCK, BLOCK)
    else:
        for k in range(rules):
            strength = filled(1.0, BLOCK)
            proposal = filled(terms[k, columns, SLOPE], BLOCK)
            for j in range(columns):
                x = load(data.blocks, first + j * BLOCK, BLOCK)
                proposal += x * terms[k, j, SLOPE]
                strength *= _grade(data.shape, x * terms[k, j, INVERSE_WIDTH] + terms[k, j, SHIFT])
            strength += data.fallback
            store(strengths, k * BLOCK, strength)
            strength_sum += strength
            weighted_sum += strength * proposal
    return strength_sum, weighted_sum


@inlined
def rmse_below(data: SearchData, cutoff: float, scratch: Scratch) -> float:
    """The decoded candidate's RMSE, or infinity as soon as it is certain to pass the cutoff."""
    columns = data.sets.shape[1]
    limit = cutoff * cutoff * data.rows
    squared_error = 0.0
    for block in range(len(data.blocks)):
        strength_sum, weighted_sum = fire(data, block, scratch)
        targets = (block * (columns + 2) + columns) * BLOCK
        error = weighted_sum / strength_sum - load(data.blocks, targets, BLOCK)
        squared_error += total(error * error * load(data.blocks, targets + BLOCK, BLOCK))
        if not squared_error <= limit:
            return np.inf
    return math.sqrt(squared_error / data.rows)


@kernel
def evaluate_all(
    data: SearchData, scratch: Scratch, points: Floats, cutoffs: Floats, errors: Floats
) -> None:
    """After its premise, each point holds an offset for every consequent."""
    rules, width = data.consequents.shape
    for p in range(len(points)):
        decode_premise(data, points[p], scratch)
        offsets = points[p, 2 * len(data.centres) :]
        for k in range(rules):
            for j in range(width):
                scratch.terms[k, j, SLOPE] = data.consequents[k, j] + offsets[k * width + j]
        errors[p] = rmse_below(data, cutoffs[p], scratch)
