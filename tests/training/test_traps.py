"""Tables that mislead a naive fit: slips, wild inputs, holes, bounds, long tails and gaps."""

import numpy as np
import pytest

from anfis_cli.model.variables import ColumnSpec
from tests.training.fits import error, fit

MODELS = {
    "default": {},
    "gaussian": {"rules": 5},
    "tree": {"partition": "tree", "rules": 6},
    "boosted": {"partition": "boosted", "rules": 600},
}
every_model = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)


def plant(rows=200, seed=0):
    """The inputs, the targets, and those without their noise of 0.3."""
    rng = np.random.default_rng(seed)
    inputs = rng.uniform(0, 10, (rows, 2))
    truth = 30 + 4 * np.sin(inputs[:, 0] / 2) + inputs[:, 1]
    return inputs, truth + rng.normal(0, 0.3, rows), truth


NEW, _, TRUTH = plant(500, 99)


@every_model
def test_a_few_gross_slips_are_named_and_resisted(model):
    inputs, targets, _ = plant()
    targets[[17, 80, 151]] *= [10, 100, -10]
    trained = fit(inputs, targets, **model)
    assert trained.gross_errors.tolist() == [17, 80, 151]
    assert error(trained.model, NEW, TRUTH) < 0.5


@pytest.mark.parametrize("factors", [(10, 10), (10, 1000), (0.01, 0.1), (-1, 10)], ids=str)
def test_slips_of_any_size_are_named_and_do_not_set_the_targets_scale(factors):
    inputs, targets, _ = plant()
    targets += 100
    targets[[5, 120]] *= factors
    trained = fit(inputs, targets, rules=1)
    assert trained.gross_errors.tolist() == [5, 120]
    assert 120 < trained.model.target.low < trained.model.target.high < 150


def test_slips_can_be_kept():
    inputs, targets, _ = plant()
    targets[17] *= 100
    trained = fit(inputs, targets, rules=1, gross_errors="keep")
    assert not len(trained.gross_errors)
    assert trained.model.target.high == targets[17]


@pytest.mark.parametrize("noise", ["normal", "laplace", "lognormal"])
def test_ordinary_noise_is_hardly_ever_called_slips(noise):
    accused = 0
    for seed in range(20):
        inputs, _, truth = plant(seed=seed)
        targets = truth + getattr(np.random.default_rng(seed), noise)(0, 0.8, 200)
        accused += len(fit(inputs, targets, {"refine": "none"}, rules=1).gross_errors) > 0
    assert accused <= 1


@pytest.mark.parametrize("cause", ["number", "level"])
def test_a_rare_real_regime_is_learnt_and_not_called_slips(cause):
    inputs, targets, _ = plant(400)
    rare = inputs[:, 0] > np.quantile(inputs[:, 0], 0.975)
    specs, probes = [ColumnSpec("a"), ColumnSpec("b")], np.array([[9.9, 5.0], [5.0, 5.0]])
    if cause == "level":
        rare, specs = np.arange(400) % 40 == 0, [*specs, ColumnSpec("state", ("usual", "rare"))]
        inputs, probes = np.column_stack([inputs, rare]), np.column_stack([probes, [1, 0]])
    trained = fit(inputs, targets + 100 * rare, None, {"input_specs": specs})
    assert not len(trained.gross_errors)
    in_regime, outside = trained.model.predict(probes)
    assert in_regime == pytest.approx(131.1, abs=15)
    assert outside == pytest.approx(37.4, abs=1.5)


@every_model
def test_a_wild_input_does_not_set_its_columns_scale(model):
    inputs, targets, _ = plant()
    inputs[[3, 40], [0, 1]] = 99_999, -9999
    found = fit(inputs, targets, **model).model
    assert all(0 <= each.low < each.high <= 10 for each in found.inputs)
    assert error(found, NEW, TRUTH) < 0.8
    assert found.predict(inputs[[3, 40]]) == pytest.approx(35, abs=15)


def test_a_far_input_that_the_target_follows_is_not_wild():
    inputs, targets, _ = plant()
    inputs[3, 1] += 500
    targets[3] += 500
    trained = fit(inputs, targets, rules=1)
    assert trained.model.inputs[1].high == inputs[3, 1]
    assert trained.model.predict(inputs[3:4]) == pytest.approx(targets[3], rel=0.1)


@pytest.mark.parametrize("model", [{}, {"rules": 12}, MODELS["tree"]], ids=str)
def test_nothing_goes_wild_between_clusters_or_just_beyond_the_range(model):
    rng = np.random.default_rng(0)
    a, b = rng.uniform(0, 2, 200) + 8 * (np.arange(200) % 2), rng.uniform(0, 1, 200)
    targets = 20 + a + np.sin(4 * a) + 2 * b**2 + rng.normal(0, 0.05, 200)
    found = fit(np.column_stack([a, b]), targets, **model).model
    a, b = (each.ravel() for each in np.mgrid[-1:11:61j, -0.1:1.1:7j])
    predicted, margin = found.predict(np.column_stack([a, b])), 0.3 * np.ptp(targets)
    assert targets.min() - margin < predicted.min() < predicted.max() < targets.max() + margin


def hinge():
    rng = np.random.default_rng(0)
    inputs = rng.uniform(-1, 1, (150, 2))
    return inputs, np.maximum(0, inputs.sum(axis=1) + rng.normal(0, 0.1, 150))


AROUND = np.random.default_rng(1).uniform(-3, 3, (500, 2))


@every_model
def test_a_target_that_is_never_negative_is_never_predicted_negative(model):
    found = fit(*hinge(), {"intervals": True}, **model).model
    intervals = found.intervals(AROUND, 0.9)
    assert 0 <= intervals.low.min() <= intervals.predicted.min() < 0.05


def test_bounds_follow_the_targets_sign_unless_they_are_set_or_lifted():
    inputs, targets = hinge()

    def ends(targets, **model):
        predicted = fit(inputs, targets, rules=1, **model).model.predict(AROUND)
        return predicted.min(), predicted.max()

    assert ends(targets)[0] == ends(-targets)[1] == 0
    assert ends(targets, bounds="none")[0] < -1
    assert ends(targets - 0.2)[0] < -1
    assert ends(targets, bounds=[0.25, 1]) == (0.25, 1)
    low, high = ends(targets, bounds=[None, 1])
    assert (low < -1, high) == (True, 1)


def test_a_negative_slip_does_not_lift_the_bound():
    inputs, targets = hinge()
    targets[9] = -500
    trained = fit(inputs, targets, rules=1)
    assert trained.gross_errors.tolist() == [9]
    assert trained.model.predict(AROUND).min() >= 0


def test_a_heavy_tailed_target_gains_from_the_warp():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(1200, 4))
    truth = np.exp(3 + inputs @ [0.8, 0.6, -0.5, 0.4])
    targets = truth[:200] * rng.lognormal(-0.045, 0.3, 200)
    warped, plain = (fit(inputs[:200], targets, target_warp=each) for each in ("auto", False))
    assert warped.model.target.warp
    assert not plain.model.target.warp
    assert not len(warped.gross_errors)
    gained, other = (error(each.model, inputs[200:], truth[200:]) for each in (warped, plain))
    assert gained < 0.8 * other
    assert warped.model.predict(inputs[200:]).mean() == pytest.approx(truth[200:].mean(), rel=0.1)


@pytest.mark.parametrize("model", [{"rules": 1}, MODELS["gaussian"], MODELS["tree"]], ids=str)
@pytest.mark.parametrize(
    "values", [(0.3, 0.1 + 0.2), (-0.3, -0.1 - 0.2), (1e9, 1e9 + 1e-6)], ids=str
)
def test_a_column_that_is_constant_but_for_rounding_is_constant(values, model):
    inputs, targets, _ = plant(80)
    inputs = np.column_stack([inputs, np.resize(values, 80)])
    found = fit(inputs, targets, {"refine_steps": 3}, **model).model
    assert found.inputs[2].low == found.inputs[2].high
    assert np.array_equal(found.predict(inputs), found.predict(inputs * [1, 1, 1.001]))


@every_model
def test_gaps_are_predicted_and_an_informative_one_is_used(model):
    inputs, targets, _ = plant(250)
    gaps = np.arange(250) % 5 == 0
    inputs[gaps, 1], targets[gaps] = np.nan, targets[gaps] - inputs[gaps, 1] + 20
    found = fit(inputs, targets, **model).model
    assert error(found, NEW, TRUTH) < 0.7
    assert error(found, NEW * [1, np.nan], TRUTH - NEW[:, 1] + 20) < 1.2
    # Training saw no gap in the first input.
    assert error(found, NEW * [np.nan, 1], TRUTH) < TRUTH.std()


def test_a_gap_in_a_category_is_a_level_of_its_own():
    rng = np.random.default_rng(0)
    level = rng.integers(3, size=90)
    inputs, specs = np.array([0, 1, np.nan])[level, None], [ColumnSpec("kind", ("p", "q"))]
    targets = np.array([1, 2, 9])[level] + rng.normal(0, 0.1, 90)
    found = fit(inputs, targets, None, {"input_specs": specs}).model
    assert found.predict(np.array([[0], [1], [np.nan]])) == pytest.approx([1, 2, 9], abs=0.1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("value", [0.0, 5.0])
def test_a_constant_target_is_predicted_without_a_warning(value):
    found = fit(plant(60)[0], np.full(60, value), {"intervals": True}).model
    assert found.predict(NEW) == pytest.approx(value, abs=1e-6)
