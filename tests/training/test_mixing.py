import numpy as np
import pytest
from scipy.optimize import minimize

from anfis_cli.config.recipe import Recipe
from anfis_cli.model.variables import Category, Number, encode
from anfis_cli.training.learners.boosted import BoostedLearner
from anfis_cli.training.learners.learner import Candidate
from anfis_cli.training.mixing import mixing_weights
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads


@pytest.mark.parametrize("seed", range(5))
def test_the_weights_are_those_that_a_constrained_solver_finds(seed):
    rng = np.random.default_rng(seed)
    errors = rng.normal(size=(20_000, 1)) * rng.uniform(0.5, 2, 4) + rng.normal(size=(20_000, 4))
    expected = minimize(
        lambda weights: np.mean((errors @ weights) ** 2),
        np.full(4, 0.25),
        bounds=[(0, 1)] * 4,
        constraints={"type": "eq", "fun": lambda weights: weights.sum() - 1},
    ).x
    assert mixing_weights(errors) == pytest.approx(expected, abs=0.061)


def test_equal_and_exact_candidates_have_weights_too():
    errors = np.random.default_rng(0).normal(size=(50, 1)) * [1, 1, 0]
    assert mixing_weights(errors).tolist() == [0, 0, 1]
    assert mixing_weights(errors[:, :2]) == pytest.approx([0.5, 0.5])
    assert mixing_weights(0 * errors).sum() == pytest.approx(1)


def test_boosted_rules_take_in_the_straight_line_as_far_as_inputs_reach():
    rng = np.random.default_rng(0)
    variables = [Number("x", 0, 1, reach=BoostedLearner.reach), Category("kind", tuple("abc"))]
    inputs = np.column_stack([rng.random(200), rng.integers(3, size=200)])
    targets = np.sin(3 * inputs[:, 0]) + inputs[:, 1] / 3
    rows = EncodedRows(variables, encode(variables, inputs), targets)
    learner = BoostedLearner(Recipe(), Threads())
    rules = learner.start(Candidate("boosted", 0, 60), rows, rng).rules
    far = encode(variables, inputs * [8, 1] - [4, 0])
    expected = 0.7 * rules.predict(far) + 0.3 * (far @ rows.line[:-1] + rows.line[-1])
    assert learner.mixed(rules, rows, 0.3).predict(far) == pytest.approx(expected)
