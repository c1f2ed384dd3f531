"""Prediction intervals, judged on fresh rows whose noise is known."""

import numpy as np
import pytest

from anfis_cli.errors import InputError
from tests.training.fits import fit


def uneven(rows, seed=0):
    """The noise grows tenfold along the second input."""
    rng = np.random.default_rng(seed)
    a, b = (inputs := rng.uniform(0, 1, (rows, 2))).T
    return inputs, 5 * np.sin(5 * a) + (0.1 + 0.9 * b) * rng.normal(size=rows)


def covered(intervals, targets):
    return (intervals.low <= targets) & (targets <= intervals.high)


@pytest.mark.parametrize(
    "model",
    [{}, {"rules": 4}, {"partition": "tree"}, {"partition": "boosted", "rules": 600}],
    ids=str,
)
def test_intervals_cover_their_level_and_are_wider_where_the_noise_is_larger(model):
    found = fit(*uneven(700), {"intervals": "auto", "refine_steps": 15}, **model).model
    inputs, targets = uneven(4000, 1)
    assert covered(found.intervals(inputs, 0.5), targets).mean() == pytest.approx(0.5, abs=0.07)
    intervals = found.intervals(inputs, 0.9)
    inside, widths = covered(intervals, targets), intervals.high - intervals.low
    quiet, noisy = inputs[:, 1] < 0.25, inputs[:, 1] > 0.75
    assert inside.mean() == pytest.approx(0.9, abs=0.04)
    assert min(inside[quiet].mean(), inside[noisy].mean()) > 0.8
    assert widths[noisy].mean() > 2 * widths[quiet].mean()


def test_intervals_cover_the_rows_of_unseen_groups():
    def table(count, seed):
        rng, groups = np.random.default_rng(seed), np.repeat(np.arange(count), 4)
        inputs = np.column_stack([rng.random((count, 2))[groups], rng.random(4 * count)])
        noise = rng.normal(size=count)[groups] + rng.normal(0, 0.1, 4 * count)
        return inputs, 3 * inputs.sum(axis=1) + noise, groups

    (inputs, targets, groups), (new, observed, _) = table(100, 0), table(1000, 1)
    model = fit(inputs, targets, {"intervals": True}, {"groups": groups}, partition="boosted").model
    assert model.uncertainty.cases == 100
    assert covered(model.intervals(new, 0.9), observed).mean() == pytest.approx(0.9, abs=0.07)


def test_a_search_has_intervals_only_on_request_and_they_leave_its_model_alone():
    inputs, targets = uneven(150)
    search = {"optimizer": {"population": 4, "evaluations": 20}, "refine": "none"}
    without, asked = (
        fit(inputs, targets, search | {"intervals": each}, rules=3).model for each in ("auto", True)
    )
    with pytest.raises(InputError, match="intervals: true"):
        without.intervals(inputs, 0.9)
    intervals = asked.intervals(inputs, 0.9)
    assert covered(intervals, targets).mean() > 0.8
    assert np.array_equal(intervals.predicted, without.predict(inputs))
