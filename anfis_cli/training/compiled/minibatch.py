"""The gradient of Gaussian rules' squared error on a batch of rows, and Adam's steps along it."""

from typing import NamedTuple

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.compiled.cache import inlined, kernel
from anfis_cli.compiled.lanes import BLOCK, REGISTER, aligned, filled, load, store, total
from anfis_cli.training.compiled.inference import FAINTEST, HALF_LOG2_E, exp2

BATCH = 256
INVERSE_WIDTH, CENTRE, SLOPE = range(3)
_FORGET_MEAN, _FORGET_SQUARE = np.float32(0.1), np.float32(0.01)


class AdamState(NamedTuple):
    """The first four are (INVERSE_WIDTH, CENTRE, SLOPE) × (columns + 1) × rules."""

    values: Floats
    gradient: Floats
    mean: Floats
    mean_square: Floats
    batch: Floats
    """(Columns, the target) × BATCH."""
    strengths: Floats
    proposals: Floats
    """Both rules × BATCH."""


def new_state(rules: int, columns: int) -> AdamState:
    shapes = [(3, columns + 1, rules)] * 4 + [(columns + 1, BATCH)] + [(rules, BATCH)] * 2
    return AdamState(*(aligned(*shape) for shape in shapes))


@inlined
def _backpropagate(state: AdamState, kept: Floats) -> float:
    """Leaves the derivatives by proposal in `strengths`, and by log strength in `proposals`."""
    values, batch, strengths, proposals = (
        state.values,
        state.batch,
        state.strengths,
        state.proposals,
    )
    columns, rules = values.shape[1] - 1, values.shape[2]
    squared_error = 0.0
    for first in range(0, BATCH, BLOCK):
        nearest = filled(np.inf, BLOCK)
        for k in range(rules):
            distance, proposal = filled(0.0, BLOCK), filled(values[SLOPE, columns, k], BLOCK)
            for j in range(columns):
                x = load(batch, j * BATCH + first, BLOCK)
                z = (
                    x * values[INVERSE_WIDTH, j, k]
                    - values[INVERSE_WIDTH, j, k] * values[CENTRE, j, k]
                )
                distance += z * z
                proposal += x * values[SLOPE, j, k]
            nearest = min(nearest, distance)
            store(strengths, k * BATCH + first, distance)
            store(proposals, k * BATCH + first, proposal)
        strength_sum = weighted_sum = filled(0.0, BLOCK)
        for k in range(rules):
            at = k * BATCH + first
            exponent = (nearest - load(strengths, at, BLOCK)) * HALF_LOG2_E
            strength = exp2(max(exponent, FAINTEST)) * kept[k]
            store(strengths, at, strength)
            strength_sum += strength
            weighted_sum += strength * load(proposals, at, BLOCK)
        output = weighted_sum / strength_sum
        error = output - load(batch, columns * BATCH + first, BLOCK)
        squared_error += total(error * error)
        share = error / strength_sum
        for k in range(rules):
            at = k * BATCH + first
            by_proposal = load(strengths, at, BLOCK) * share
            store(strengths, at, by_proposal)
            store(proposals, at, by_proposal * (load(proposals, at, BLOCK) - output))
    return squared_error


@inlined
def _sum_gradient(state: AdamState) -> None:
    values, gradient = state.values, state.gradient
    columns, rules = values.shape[1] - 1, values.shape[2]
    for k in range(rules):
        for j in range(columns):
            centre, inverse_width = values[CENTRE, j, k], values[INVERSE_WIDTH, j, k]
            by_centre = by_width = by_slope = filled(0.0, REGISTER)
            for row in range(0, BATCH, REGISTER):
                x = load(state.batch, j * BATCH + row, REGISTER)
                offset = x - centre
                pull = load(state.proposals, k * BATCH + row, REGISTER) * offset
                by_centre += pull
                by_width += pull * offset
                by_slope += load(state.strengths, k * BATCH + row, REGISTER) * x
            gradient[INVERSE_WIDTH, j, k] = -inverse_width * total(by_width)
            gradient[CENTRE, j, k] = inverse_width * inverse_width * total(by_centre)
            gradient[SLOPE, j, k] = total(by_slope)
        by_constant = filled(0.0, REGISTER)
        for row in range(0, BATCH, REGISTER):
            by_constant += load(state.strengths, k * BATCH + row, REGISTER)
        gradient[SLOPE, columns, k] = total(by_constant)


@kernel
def descend(
    state: AdamState,
    table: Floats,
    batches: Indices,
    kept: Floats,
    rates: Floats,
    slope_decay: float,
) -> float:
    """One step for each of the `batches`, which are rows of `table`. Gives their squared error.

    `kept` is steps × rules: 1, or next to 0 for a rule that sits the step out. `rates` is
    steps × the three kinds of parameter. Slopes shrink by `slope_decay` times their rate.
    """
    values, gradient, mean, mean_square = (
        state.values,
        state.gradient,
        state.mean,
        state.mean_square,
    )
    columns, rules = values.shape[1] - 1, values.shape[2]
    squared_error = 0.0
    for step in range(len(batches)):
        for i in range(BATCH):
            for j in range(columns + 1):
                state.batch[j, i] = table[batches[step, i], j]
        squared_error += _backpropagate(state, kept[step])
        _sum_gradient(state)
        for kind in range(3):
            rate = rates[step, kind]
            for j in range(columns + 1):
                own = values[kind, j]
                factor = np.float32(1 - rate * slope_decay * (kind == SLOPE and j < columns))
                for k in range(rules):
                    g = gradient[kind, j, k]
                    mean[kind, j, k] += _FORGET_MEAN * (g - mean[kind, j, k])
                    square = g * g + np.float32(1e-10)
                    mean_square[kind, j, k] += _FORGET_SQUARE * (square - mean_square[kind, j, k])
                    own[k] = factor * own[k] - rate * mean[kind, j, k] / np.sqrt(
                        mean_square[kind, j, k]
                    )
    return squared_error
