"""Adam's compiled gradient, against finite differences of the textbook's model."""

import numpy as np
import pytest

from anfis_cli.training.compiled import minibatch
from anfis_cli.training.compiled.minibatch import BATCH, CENTRE, INVERSE_WIDTH, SLOPE
from anfis_cli.training.threads import Threads
from anfis_cli.training.trainers.adam import refine_adam
from tests import reference
from tests.reference import made_start, made_training


def squared_error(values, table, kept):
    x = table[:, :-1, None]
    z = (x - values[CENTRE, :-1]) * values[INVERSE_WIDTH, :-1]
    strengths = np.exp(-(z**2).sum(axis=1) / 2) * kept
    proposals = (x * values[SLOPE, :-1]).sum(axis=1) + values[SLOPE, -1]
    outputs = (strengths * proposals).sum(axis=1) / strengths.sum(axis=1)
    return ((outputs - table[:, -1]) ** 2).sum()


@pytest.mark.parametrize(
    ("columns", "kept"), [(1, [1, 1]), (3, [1] * 5), (4, [1, 1e-6, 1])], ids=str
)
def test_the_gradient_agrees_with_finite_differences_and_a_step_goes_against_it(columns, kept):
    rng, kept = np.random.default_rng(columns), np.array([kept], np.float32)
    table = rng.normal(size=(400, columns + 1)).astype(np.float32)
    batches = rng.integers(400, size=(1, BATCH), dtype=np.uint32)
    state = minibatch.new_state(kept.size, columns)
    state.values[:] = rng.normal(0, 0.6, state.values.shape)
    before, rates = state.values.astype(float), np.full((1, 3), 0.01, np.float32)
    reported = minibatch.descend(state, table, batches, kept, rates, 0.0)

    def loss(values):
        return squared_error(values, table[batches[0]].astype(float), kept) / 2

    steps = 1e-6 * np.eye(before.size).reshape(-1, *before.shape)
    slopes = np.reshape([loss(before + s) - loss(before - s) for s in steps], before.shape) / 2e-6
    assert reported == pytest.approx(2 * loss(before), rel=1e-4)
    assert state.gradient == pytest.approx(slopes, rel=2e-3, abs=5e-3)
    clear = np.abs(slopes) > 0.1
    assert np.array_equal(np.sign(before - state.values)[clear], np.sign(slopes)[clear])


def test_adam_comes_close_to_the_noise_and_reports_the_error_of_its_rules():
    training, errors = made_training(3000), []
    start, rng = made_start(training, rules=16), np.random.default_rng(0)
    rules = refine_adam(start, training, 15, rng, Threads(), errors.append)
    assert reference.rmse(rules, made_training(1000, seed=1)) < 0.04
    assert errors[-1] == pytest.approx(reference.rmse(rules, training), rel=0.3)
    assert rules.inverse_widths.min() >= 0
