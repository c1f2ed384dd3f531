"""Whole fits of one fuzzy tree, on functions whose rules are known."""

import numpy as np
import pytest

from anfis_cli.model.conditions import Levels
from anfis_cli.model.variables import ColumnSpec, encode
from tests.training.fits import error, fit, kind


def two_regimes(rows, seed=0):
    rng = np.random.default_rng(seed)
    inputs = rng.uniform(0, 10, (rows, 5))
    truth = np.where(inputs[:, 0] > 6.3, 60 - 3 * inputs[:, 2], 10 + 2 * inputs[:, 1])
    return inputs, truth + rng.normal(0, 0.3, rows), truth


def curved(rows, seed=0):
    rng = np.random.default_rng(seed)
    a, b, c = (inputs := rng.uniform(-1, 1, (rows, 3))).T
    return inputs, np.sin(3 * a) + 2 * np.abs(b) + a * c + rng.normal(0, 0.1, rows)


@pytest.mark.parametrize("seed", range(3))
def test_a_tree_finds_the_threshold_the_count_and_the_terms_of_two_regimes(seed):
    inputs, targets, _ = two_regimes(500, seed)
    model = fit(inputs, targets, partition="tree", rules=6).model
    (rules,) = model.members
    assert len(rules) == 2
    ((below,), (above,)) = rules.premises
    assert (below.column, below.above, above.column, above.above) == (0, False, 0, True)
    assert model.inputs[0].decode(below.threshold) == pytest.approx(6.3, abs=0.05)
    slopes = rules.consequents[:, :-1] * [each.gain for each in model.inputs] / model.target.gain
    assert slopes == pytest.approx(np.array([[0, 2, 0, 0, 0], [0, 0, -3, 0, 0]]), abs=0.1)
    assert np.count_nonzero(slopes) <= 4


def test_a_tree_finds_a_set_of_levels():
    rng = np.random.default_rng(0)
    level, x = rng.integers(6, size=400), rng.uniform(0, 1, 400)
    targets = np.where(np.isin(level, [1, 4]), 9 - 2 * x, 3 * x) + rng.normal(0, 0.1, 400)
    specs = {"input_specs": [ColumnSpec("kind", tuple("abcdef")), ColumnSpec("x")]}
    model = fit(np.column_stack([level, x]), targets, None, specs, partition="tree", rules=6).model
    assert set(model.members[0].premises) == {(Levels((1, 4), among),) for among in (True, False)}
    probes = np.array([[0, 0.2], [1, 0.2], [4, 0.8], [5, 0.8]])
    assert model.predict(probes) == pytest.approx([0.6, 8.6, 7.4, 2.4], abs=0.1)


def test_short_rules_read_as_sharp_conditions_reproduce_the_tree():
    model = fit(*curved(600), partition="tree", rules=8).model
    (rules,), (inputs, targets) = model.members, curved(1000, 1)
    columns = encode(model.inputs, inputs)
    literal = model.target.decode(rules.proposals(columns)[rules.applying(columns), range(1000)])
    assert 3 < len(rules) <= 8
    assert np.count_nonzero(rules.consequents[:, :-1]) <= 4 * len(rules)
    assert error(model, inputs, literal) ** 2 < (1 - 0.925) * literal.var()  # see docs/methods.md
    assert error(model, inputs, targets) < 0.35 * targets.std()


@pytest.mark.parametrize("rules", [1, 4])
@pytest.mark.parametrize("name", ["tlbo", "hho"])
def test_a_search_of_the_edges_ends_no_worse_than_its_start(name, rules):
    recipe = {"optimizer": {"name": name, "population": 6, "evaluations": 60}, "refine": "none"}
    trained = fit(*curved(200), recipe, partition="tree", rules=rules)
    start, searched = trained.stages
    assert (searched.name, searched.evaluations) == (name, 60)
    assert kind(trained.model) == ("tree" if rules > 1 else "line")
    assert searched.train_rmse <= start.train_rmse * (1 + 1e-6)
    assert (np.diff(trained.trace.rmse) <= 0).all()
    assert trained.trace.rmse[-1] == pytest.approx(searched.train_rmse, rel=1e-4)


@pytest.mark.parametrize("partition", ["tree", "boosted"])
@pytest.mark.parametrize("rows", [2, 4, 7, 30])
def test_trees_cope_with_a_handful_of_rows_and_with_constant_inputs(partition, rows):
    inputs, targets = curved(rows)
    for given in (inputs, np.ones_like(inputs)):
        model = fit(given, targets, {"intervals": True}, partition=partition, rules=8).model
        assert error(model, given, targets) <= 1.01 * targets.std()
