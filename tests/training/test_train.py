"""Whole fits: what they may see, what they report, and how well they predict."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from anfis_cli.config.recipe import Recipe
from anfis_cli.config.schema import Settings
from anfis_cli.datasets.dataset import Dataset
from anfis_cli.datasets.load import load_dataset
from anfis_cli.errors import InputError
from anfis_cli.model.shapes import SHAPES
from anfis_cli.optimizers.registry import OPTIMIZERS
from anfis_cli.runs.fitting import fit
from anfis_cli.runs.jobs import Job, identify
from anfis_cli.training.train import train as train_model

SEARCH = {"name": "tlbo", "population": 10, "evaluations": 150}
RECIPES = {
    "default": {},
    "premise": {"model": {"rules": 10}, "optimizer": SEARCH, "refine": "none"},
    "lm": {"model": {"rules": 10}},
    "hybrid": {"model": {"rules": 10}, "refine": "hybrid"},
}
every_recipe = pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)


def settings_of(**sections):
    return Settings(name="test", **{"data": {"source": ""}} | sections)


def dataset_of(inputs, targets, levels=None):
    names = tuple(f"x{j}" for j in range(inputs.shape[1]))
    return Dataset(names, "y", levels or {}, inputs, targets, "")


def curved(rows=200, noise=0.05):
    """Two numbers, one of them skewed, and a category."""
    rng = np.random.default_rng(0)
    a, b, kind = rng.uniform(-2, 2, rows), rng.lognormal(0, 1, rows), rng.integers(3, size=rows)
    targets = 100 + np.sin(2 * a) + np.log(b) * (kind == 1) + rng.normal(0, noise, rows)
    return dataset_of(np.column_stack([a, b, kind]), targets, {"x2": ("p", "q", "r")})


def fit_with(settings, dataset, threads=1):
    return fit(Job(identify(settings, dataset, None), dataset, None), threads)


def fitted(dataset, train=160, threads=1, **sections):
    split = {"shuffle": False, "test_fraction": 1 - train / len(dataset.targets)}
    return fit_with(settings_of(split=split, **sections), dataset, threads)


def from_shared(shared, table, target, change=lambda inputs: inputs, **sections):
    inputs = [*range(1, 9)] if table == "enb" else "all"
    data = {"source": f"{table}.csv", "target": target, "inputs": inputs}
    settings = settings_of(data=data, **sections)
    dataset, _ = load_dataset(settings.data, settings.split, shared / "tables")
    return fit_with(settings, replace(dataset, inputs=change(dataset.inputs))).record


@pytest.mark.parametrize("search", ["premise", "all"])
@pytest.mark.parametrize("partition", ["fcm", "grid", "subtractive"])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_combination_trains_and_its_record_adds_up(shape, partition, search):
    model = {"membership": shape, "partition": partition, "rules": 5, "start": "local"}
    for name, refine in zip(OPTIMIZERS, ["none", "lm", "hybrid", "none", "lm"], strict=True):
        optimizer = SEARCH | {"name": name, "search": search}
        result = fitted(curved(), model=model, optimizer=optimizer, refine=refine, refine_steps=8)
        start, searched, *refined = stages = result.record.stages
        assert [stage.name for stage in refined] == [refine] * (refine != "none")
        assert (searched.name, result.record.evaluations) == (name, 150)
        assert searched.train_rmse <= start.train_rmse * (1 + 1e-5)
        assert (np.diff(result.trace.rmse) <= 0).all()
        assert result.trace.rmse[-1] == pytest.approx(searched.train_rmse, rel=1e-4)
        assert stages[-1].train_rmse == result.record.train.rmse


@pytest.mark.parametrize("steps", [1, 3, 10])
def test_a_short_refinement_keeps_what_the_search_found(steps):
    record = fitted(curved(), **RECIPES["premise"] | {"refine": "lm"}, refine_steps=steps).record
    _, searched, refined = (stage.train_rmse for stage in record.stages)
    assert refined < 1.3 * searched


@every_recipe
def test_held_out_rows_change_nothing_in_the_model(recipe):
    dataset = curved()
    inputs, targets = dataset.inputs.copy(), dataset.targets.copy()
    inputs[160:], targets[160:] = [50.0, 1e4, 3], -7.0
    changed = dataset_of(inputs, targets, {"x2": ("p", "q", "r", "unseen")})
    assert fitted(changed, **recipe).model.to_json() == fitted(dataset, **recipe).model.to_json()


@pytest.mark.parametrize("rows", [200, 2600], ids=["wide", "tall"])
def test_threads_change_nothing(rows):
    recipe = {"optimizer": SEARCH, "model": {"rules": 12}, "refine_steps": 5, "ensemble": 3}
    one, three = (fitted(curved(rows), rows - 40, count, **recipe).model for count in (1, 3))
    assert one.to_json() == three.to_json()
    assert not np.array_equal(one.members[0].centres, one.members[1].centres)


def test_the_default_learns_a_curve_and_stays_tame_between_and_beyond_the_rows():
    result = fitted(curved(1000), 250)
    assert result.record.test.rmse < 0.15
    probes = np.array([*product(np.linspace(-2.4, 2.4, 25), np.geomspace(0.04, 30, 25), range(3))])
    truth = 100 + np.sin(2 * probes[:, 0]) + np.log(probes[:, 1]) * (probes[:, 2] == 1)
    assert np.abs(result.model.predict(probes) - truth).max() < 0.35 * np.ptp(truth)


@pytest.mark.parametrize("skewed", [False, True])
def test_the_default_does_not_overfit_a_noisy_straight_line(skewed):
    rng = np.random.default_rng(3)
    inputs = rng.lognormal(size=(1200, 6)) if skewed else rng.normal(size=(1200, 6))
    targets = inputs @ rng.normal(size=6) + rng.normal(0, 2, 1200)
    design = np.column_stack([inputs, np.ones(1200)])
    errors = design[200:] @ np.linalg.lstsq(design[:200], targets[:200])[0] - targets[200:]
    record = fitted(dataset_of(inputs, targets), 200).record
    assert record.test.rmse < 1.05 * np.sqrt(np.mean(errors**2))


@every_recipe
def test_few_rows_with_tied_and_constant_columns_give_sensible_predictions(recipe):
    dataset = curved()
    inputs = np.column_stack([dataset.inputs[:, :2], dataset.inputs[:, :2].sum(1), np.ones(200)])
    record = fitted(dataset_of(inputs, dataset.targets), 30, **recipe).record
    assert record.test.rmse < 2 * dataset.targets.std()


@every_recipe
@pytest.mark.parametrize(
    "targets", [lambda x: 0 * x + 5, lambda x: 3 * x - 1], ids=["flat", "line"]
)
def test_a_target_without_noise_is_fitted_exactly(recipe, targets):
    inputs = curved().inputs[:, :2]
    assert fitted(dataset_of(inputs, targets(inputs[:, 0])), **recipe).record.test.rmse < 1e-4


@pytest.mark.parametrize("rows", [2, 3, 5, 9, 13])
def test_the_default_copes_with_a_handful_of_rows(rows):
    assert np.isfinite(fitted(curved(), rows).record.test.rmse)


def test_the_default_copes_with_more_columns_than_rows():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(300, 60))
    targets = inputs[:, 0] + rng.normal(size=300)
    assert fitted(dataset_of(inputs, targets), 40).record.test.rmse < 1.2 * targets.std()


def test_oversized_rule_bases_are_refused_with_the_counts_and_a_way_out():
    dataset = dataset_of(np.random.default_rng(0).normal(size=(700, 8)), np.arange(700.0))
    with pytest.raises(InputError, match=r"6,561 rules .* 59,049 .* 614 training rows.*model.sets"):
        fitted(dataset, 614, model={"partition": "grid", "sets": 3})
    with pytest.raises(InputError, match=r"600 rules .* 15,000 parameters .* Lower model.rules"):
        fitted(dataset, 614, model={"rules": 600})
    line = dataset_of(np.arange(2000.0)[:, None], np.arange(2000.0))
    with pytest.raises(InputError, match=r"12,000 consequents and 24,000 parameters"):
        fitted(line, 1600, model={"sets": 6000})
    with pytest.raises(InputError, match=r"2 counts, but there are 8 inputs"):
        fitted(dataset, 614, model={"partition": "grid", "sets": [2, 3]})


def test_the_power_plant_on_an_unequal_grid_beats_a_straight_line(shared):
    model = {"partition": "grid", "sets": [2, 3, 2, 3]}
    record = from_shared(shared, "ccpp", "PE", model=model, refine_steps=5)
    assert record.rules == [36]
    assert record.test.rmse < 0.95 * record.baseline.test.rmse < 4.6


def test_an_inputs_unit_does_not_matter(shared):
    hertz, millihertz = (
        from_shared(shared, "airfoil", "sound_pressure", change, **RECIPES["lm"]).test.rmse
        for change in (lambda inputs: inputs, lambda inputs: inputs * [1000, 1, 1, 1, 1])
    )
    assert millihertz == pytest.approx(hertz, rel=0.1)


@every_recipe
def test_the_energy_datas_tied_columns_do_no_harm(shared, recipe):
    record = from_shared(shared, "enb", "Y1", **recipe)
    assert record.test.rmse < 0.5 * record.baseline.test.rmse


def test_arrays_and_a_recipe_are_all_that_training_needs():
    dataset = curved()
    recipe = Recipe(model={"rules": 2}, optimizer={"population": 4, "search": "all"}, refine="none")
    trained = train_model(dataset.inputs, dataset.targets, recipe)
    assert [(stage.name, stage.evaluations) for stage in trained.stages] == [
        ("start", 0),
        ("tlbo", 8004),
    ]
    assert np.corrcoef(trained.model.predict(dataset.inputs), dataset.targets)[0, 1] > 0.5
