"""Prediction intervals, judged on fresh rows whose noise is known."""

import numpy as np
import pytest
from scipy.signal import lfilter

from anfis_cli.errors import InputError
from anfis_cli.model.variables import Number
from anfis_cli.training.calibration import calibrate
from anfis_cli.training.rows import EncodedRows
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
    inputs, targets = uneven(4000, 1)
    # One table's coverage has a standard deviation of about 0.02.
    recipe = {"intervals": "auto", "refine_steps": 15}
    models = [fit(*uneven(700, seed), recipe, **model).model for seed in (0, 2, 4)]
    halves = [covered(each.intervals(inputs, 0.5), targets) for each in models]
    assert np.mean(halves) == pytest.approx(0.5, abs=0.05)
    intervals = [each.intervals(inputs, 0.9) for each in models]
    inside = np.mean([covered(each, targets) for each in intervals], axis=0)
    widths = np.mean([each.high - each.low for each in intervals], axis=0)
    quiet, noisy = inputs[:, 1] < 0.25, inputs[:, 1] > 0.75
    assert inside.mean() == pytest.approx(0.9, abs=0.03)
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


def test_a_prediction_beyond_the_training_targets_has_an_interval_that_reaches_back_to_them():
    rng = np.random.default_rng(0)
    inputs = rng.random((300, 12))
    targets = rng.normal(inputs.sum(axis=1), 0.01)
    model = fit(inputs, targets, {"intervals": True}, rules=1).model
    found = model.intervals(np.outer([0.05, 0.5, 0.95], np.ones(12)), 0.9)
    assert not found.unusual.any()
    assert found.high[0] == pytest.approx(targets.min(), abs=0.6)
    assert found.high[1] - found.low[1] < 0.05
    assert found.low[2] == pytest.approx(targets.max(), abs=0.6)


def share_covered(columns, errors, new_errors, cases=None, residuals=None, times=None):
    """Of new errors at the same places, for a model that predicts 0 everywhere."""
    rows = EncodedRows([Number("x", -1, 1)] * columns.shape[1], columns, errors)
    cases = np.arange(len(errors)) if cases is None else cases
    residuals = errors / 2 if residuals is None else residuals
    found = calibrate(rows, errors, cases, 0, residuals=residuals, times=times)
    scores = new_errors / found.spread(columns, np.zeros(len(columns)))
    low, high = found.factors(0.9)
    return np.mean((low <= scores) & (scores <= high))


def test_nine_groups_whose_rows_err_together_cover_nine_in_ten_new_groups():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(9), 20)

    def errors():
        return rng.normal(rng.normal(size=9)[groups], 0.02)

    shares = [
        share_covered(rng.uniform(-1, 1, (9, 3))[groups], errors(), errors(), groups)
        for _ in range(200)
    ]
    assert np.mean(shares) == pytest.approx(0.9, abs=0.035)


def test_intervals_cover_a_final_model_that_errs_in_other_places_than_the_folds_models():
    rng = np.random.default_rng(0)
    x = (columns := rng.uniform(-1, 1, (2000, 1)))[:, 0]
    errors, residuals, new = rng.normal(0, np.where([x > 0, x < 0, x < 0], 1, 0.1))
    share = share_covered(columns, errors, new, residuals=residuals)
    assert share == pytest.approx(0.9, abs=0.03)


@pytest.mark.parametrize("memory", [0, 0.98])
def test_intervals_cover_the_next_period_however_long_errors_last(memory):
    rng, shares = np.random.default_rng(0), []
    for _ in range(40):
        times, series = rng.permutation(400), lfilter([1], [1, -memory], rng.normal(size=1000))
        columns = np.column_stack([times / 200 - 1, rng.uniform(-1, 1, 400)])
        shares.append(share_covered(columns, series[200 + times], series[600:], times=times))
    assert np.mean(shares) == pytest.approx(0.92, abs=0.04)


def test_errors_of_zero_give_intervals_of_no_width():
    rows = EncodedRows([Number("x", -1, 1)], np.linspace(-1, 1, 50)[:, None], zeros := np.zeros(50))
    found = calibrate(rows, zeros, np.arange(50), 0, residuals=zeros, times=np.arange(50.0))
    assert found.factors(0.9) == (0, 0)


def test_a_fit_counts_periods_as_its_cases_only_if_the_target_drifts():
    rng = np.random.default_rng(0)
    inputs, noise = rng.random((400, 2)), rng.normal(size=400)
    steady, drifting = (
        fit(inputs, inputs[:, 0] + each, {"intervals": True}, {"times": np.arange(400.0)}, rules=1)
        for each in (noise, noise.cumsum())
    )
    assert steady.model.uncertainty.cases > 200
    assert drifting.model.uncertainty.cases < 10
