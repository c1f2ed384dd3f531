"""What cross-validation chooses for tables whose best kind of model is known."""

import json

import numpy as np
import pytest

from anfis_cli.model.model import Model
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.variables import ColumnSpec
from tests.training.fits import error, fit, kind

BLEND = {"recipe": {"intervals": True, "ensemble": 3, "refine_steps": 10}, "blend": True}


def schedule(rows, seed=0):
    rng = np.random.default_rng(seed)
    hour, day, warmth = rng.integers(24, size=rows), rng.integers(7, size=rows), rng.random(rows)
    truth = 10 + 20 * ((hour >= 8) & (hour < 18) & (day < 5)) + 8 * (warmth > 0.7)
    return np.column_stack([hour, day, warmth]), truth + rng.normal(0, 1, rows), truth


def smooth(rows, seed=0):
    rng = np.random.default_rng(seed)
    a, b = (inputs := rng.uniform(-1, 1, (rows, 2))).T
    truth = np.sin(2 * a + 2 * b) + a * b
    return inputs, truth + rng.normal(0, 0.02, rows), truth


def steps_and_curves(rows, seed=0):
    rng = np.random.default_rng(seed)
    a, b, c = (inputs := rng.uniform(-1, 1, (rows, 3))).T
    truth = np.sin(2 * a + 2 * b) + 0.3 * (np.floor(3 * c) % 2)
    return inputs, truth + rng.normal(0, 0.1, rows), truth


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("slopes", [(0, 0, 0), (3, -1, 0.5)], ids=["noise", "straight"])
def test_noise_and_a_straight_table_give_the_straight_line(slopes, seed):
    rng = np.random.default_rng(seed)
    inputs = rng.uniform(-1, 1, (120, 3))
    model = fit(inputs, inputs @ slopes + rng.normal(0, 0.5, 120)).model
    assert kind(model) == "line"
    assert error(model, inputs, inputs @ slopes) < 0.2


@pytest.mark.parametrize("model", [{"rules": 10}, {"partition": "tree", "rules": 8}], ids=str)
def test_a_given_rule_count_does_not_lose_to_the_line_on_a_small_noisy_table(model):
    ratios = []
    for seed in range(4):
        rng = np.random.default_rng(seed)
        inputs = rng.normal(size=(2060, 4))
        targets = inputs @ [1, -1, 0.5, 0] + rng.normal(size=2060)
        trained = fit(inputs[:60], targets[:60], **model)
        own, line = (error(m, inputs[60:], targets[60:]) for m in (trained.model, trained.line))
        ratios.append(own / line)
    assert np.mean(ratios) < 1.03
    assert max(ratios) < 1.1


@pytest.mark.parametrize(
    ("table", "kinds", "most"),
    [(schedule, ("tree", "boosted"), 0.2), (smooth, ("gaussian",), 0.04)],
    ids=["schedule", "smooth"],
)
def test_the_kind_of_model_suits_the_table(table, kinds, most):
    model = fit(*table(400)[:2]).model
    inputs, _, truth = table(1000, 1)
    assert kind(model) in kinds
    assert error(model, inputs, truth) < most * truth.std()


def test_a_large_smooth_table_is_fitted_nearly_to_its_noise():
    model = fit(*smooth(2500)[:2], {"refine_steps": 8}).model
    inputs, _, truth = smooth(1000, 1)
    assert kind(model) == "gaussian"
    assert error(model, inputs, truth) < 0.02


def test_a_large_table_without_noise_is_fitted_almost_exactly():
    inputs, _, truth = smooth(8000)
    model = fit(inputs, truth).model
    inputs, _, truth = smooth(1000, 1)
    assert error(model, inputs, truth) < 0.001


@pytest.mark.parametrize(("rows", "most"), [(600, 0.75), (4000, 0.4)])
def test_a_wide_table_keeps_all_inputs_if_they_matter_together(rows, most):
    rng, width = np.random.default_rng(0), 40
    inputs = rng.uniform(-1, 1, (rows + 1000, width))
    truth = np.tanh(3 * inputs.sum(axis=1) / width**0.5) + np.sin(3 * inputs[:, 0])
    trained = fit(inputs[:rows], truth[:rows] + rng.normal(0, 0.05, rows))
    own, line = (error(m, inputs[rows:], truth[rows:]) for m in (trained.model, trained.line))
    assert kind(trained.model) == "gaussian"
    assert own < most * line


def test_a_wide_table_is_screened_for_the_inputs_that_matter():
    inputs, targets, truth = smooth(1300)
    wide = np.random.default_rng(5).uniform(-1, 1, (1300, 40))
    wide[:, [7, 33]] = inputs
    wide[::9, 2] = np.nan
    model = fit(wide[:300], targets[:300]).model
    (rules,) = model.members
    assert isinstance(rules, RuleBase)
    used = rules.consequents[:, :40].any(axis=0) | rules.inverse_widths[:, :40].any(axis=0)
    assert used[[7, 33]].all()
    assert used.sum() <= 24
    assert error(model, wide[300:], truth[300:]) < 0.1 * truth.std()


def test_idle_inputs_of_a_narrower_table_do_not_cost_the_smooth_fit():
    rng = np.random.default_rng(0)
    inputs = rng.uniform(-1, 1, (3500, 28))
    truth = np.sin(3 * inputs[:, 0]) + np.tanh(inputs[:, :6].sum(axis=1))
    model = fit(inputs[:2500], truth[:2500] + rng.normal(0, 0.05, 2500)).model
    assert model.members[0].inverse_widths.any(axis=0).sum() <= 14
    assert error(model, inputs[2500:], truth[2500:]) < 0.05


@pytest.mark.parametrize("seed", range(3))
def test_a_product_of_powers_is_found_as_a_line_in_logarithms(seed):
    rng = np.random.default_rng(seed)
    inputs = rng.lognormal(0, 1, (1200, 2))
    truth = 5 * inputs[:, 0] ** 0.8 * inputs[:, 1] ** 0.5
    model = fit(inputs[:200], truth[:200] * rng.lognormal(0, 0.1, 200)).model
    assert np.median(np.abs(np.log(model.predict(inputs[200:]) / truth[200:]))) < 0.03


def test_steps_on_top_of_a_trend_beat_both_the_line_and_boosting_alone():
    errors = []
    for seed in range(4):
        rng = np.random.default_rng(seed)
        inputs = rng.uniform(-1, 1, (1200, 16))
        truth = inputs.sum(axis=1) + 1.2 * np.sign(np.sin(9 * inputs[:, 0]))
        rows = inputs[:200], truth[:200] + rng.normal(0, 0.5, 200)
        default, boosted = fit(*rows), fit(*rows, partition="boosted")
        models = default.model, default.line, boosted.model
        errors.append([error(each, inputs[200:], truth[200:]) for each in models])
    own, *others = np.mean(errors, axis=0)
    assert own < 0.97 * min(others)


@pytest.fixture(scope="module")
def blend():
    return fit(*steps_and_curves(250)[:2], **BLEND).model


def test_a_blends_weights_sum_to_one_and_it_is_as_good_as_the_default(blend):
    weights = [each.weight for each in blend.ensembles]
    assert len(weights) > 1
    assert min(weights) > 0
    assert sum(weights) == pytest.approx(1)
    inputs, _, truth = steps_and_curves(1000, 1)
    single = fit(*steps_and_curves(250)[:2], {"refine_steps": 10}).model
    assert error(blend, inputs, truth) < 1.02 * error(single, inputs, truth)


def test_a_blend_saves_and_loads_to_the_same_predictions_and_intervals(blend):
    loaded = Model.from_json(json.loads(json.dumps(blend.to_json(), allow_nan=False)))
    inputs = 1.2 * steps_and_curves(200, 1)[0]
    inputs[::7, 1] = np.nan
    for name, values in vars(blend.intervals(inputs, 0.9)).items():
        assert getattr(loaded.intervals(inputs, 0.9), name) == pytest.approx(values, abs=1e-12)


def test_neither_threads_nor_the_order_of_rows_change_a_blend(blend):
    inputs, targets, _ = steps_and_curves(250)
    again = fit(inputs[::-1], targets[::-1], arguments={"threads": 3}, **BLEND).model
    assert again.to_json() == blend.to_json()


@pytest.mark.parametrize("model", [{}, {"partition": "tree"}, {"rules": 3}], ids=str)
def test_the_order_of_rows_with_levels_gaps_and_groups_changes_nothing(model):
    inputs, targets, _ = schedule(120)
    inputs[::10, 2], groups = np.nan, np.arange(120) // 4
    specs = [ColumnSpec("hour"), ColumnSpec("day", tuple("1234567")), ColumnSpec("warmth")]
    first, second = (
        fit(
            inputs[order],
            targets[order],
            {"intervals": True, "refine_steps": 5},
            {"input_specs": specs, "groups": groups[order], "threads": threads},
            **model,
        ).model.to_json()
        for threads, order in enumerate([np.arange(120), np.argsort(targets)], 1)
    )
    assert first == second
