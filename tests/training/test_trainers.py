import numpy as np
import pytest

from anfis_cli.model.shapes import SHAPES
from anfis_cli.training.threads import Threads
from anfis_cli.training.trainers.cholesky import Cholesky
from anfis_cli.training.trainers.hybrid import refine_hybrid
from anfis_cli.training.trainers.linearised import linearise
from anfis_cli.training.trainers.lm import refine_lm
from anfis_cli.training.trainers.parameters import Parameters
from tests import reference
from tests.reference import made_start, made_training


@pytest.mark.parametrize("sets", [None, [2, 3, 2]], ids=["scatter", "grid"])
@pytest.mark.parametrize("shape", SHAPES)
def test_derivatives_agree_with_finite_differences(shape, sets):
    training = made_training(40)
    start = made_start(training, shape, sets=sets)
    parameters = Parameters(start, training)
    assert parameters.rules(parameters.start).consequents == pytest.approx(start.rules.consequents)
    vector = parameters.start + np.random.default_rng(0).normal(0, 0.1, len(parameters.start))
    jacobian = np.empty((len(vector), 40))
    parameters.jacobian(parameters.rules(vector), training.columns, jacobian)

    def outputs(at):
        return reference.predict(parameters.rules(at), training.columns)

    steps = 1e-7 * np.eye(len(vector))
    differences = [(outputs(vector + step) - outputs(vector - step)) / 2e-7 for step in steps]
    assert jacobian == pytest.approx(np.array(differences), abs=1e-5, rel=1e-4)


@pytest.mark.parametrize(("parameters", "rows"), [(30, 3000), (300, 40)], ids=["tall", "wide"])
def test_both_forms_solve_the_same_system(parameters, rows):
    rng = np.random.default_rng(0)
    jacobian, residuals = rng.normal(0, 0.25, (parameters, rows)), rng.normal(size=rows)
    prior = rng.normal(size=parameters)

    def fill(block, out):
        out[:] = jacobian[:, block]

    linearised, steps = linearise(fill, residuals, parameters, np.float64, Threads()), []
    gram, identity = jacobian @ jacobian.T, np.eye(parameters)
    expected = np.linalg.solve(gram + 3 * identity, jacobian @ residuals - prior)
    for step in linearised.steps(prior, 2.0, lambda: residuals - steps[-1] @ jacobian):
        steps.append(step)
    assert steps[-1] == pytest.approx(expected, abs=2e-3)
    determined = np.trace(np.linalg.solve(gram + identity, gram))
    assert linearised.determined(rng).sum() == pytest.approx(determined, rel=0.05)


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_the_cholesky_factor_agrees_with_numpys_inverse(precision):
    rng = np.random.default_rng(0)
    half, vector = rng.normal(size=(20, 9)), rng.normal(size=20)
    inverse = np.linalg.inv(half @ half.T + 2 * np.eye(20))
    factor = Cholesky((half @ half.T).astype(precision), 2.0)
    assert factor.solve(vector) == pytest.approx(inverse @ vector, abs=1e-5)
    assert factor.inverse_diagonal() == pytest.approx(inverse.diagonal(), abs=1e-5)
    roots = factor.correlated(np.eye(20))
    assert roots @ roots.T == pytest.approx(inverse, abs=1e-5)
    assert not factor.failed
    assert Cholesky((half @ half.T).astype(precision), -1.0).failed


@pytest.mark.parametrize("shape", SHAPES)
def test_lm_comes_close_to_the_noise_on_new_rows(shape):
    training = made_training(400, noise=0.02)
    start = made_start(training, shape, rules=16, local=False)
    rules = refine_lm(start, training, 40, np.random.default_rng(0), Threads())
    assert reference.rmse(rules, made_training(1000, seed=1, noise=0.02)) < 0.035
    assert rules.inverse_widths.min() >= 0


def test_lm_reaches_every_row_of_a_large_table():
    training = made_training(20_000)
    errors = []
    rng = np.random.default_rng(0)
    rules = refine_lm(made_start(training), training, 6, rng, Threads(), errors.append)
    assert errors[-1] == pytest.approx(reference.rmse(rules, training))


def test_hybrid_improves_on_its_first_least_squares_pass():
    training, errors = made_training(300, noise=0.002), []
    rules = refine_hybrid(
        made_start(training, sets=[2, 1, 2]), training, 60, None, Threads(), errors.append
    )
    assert errors[-1] == pytest.approx(reference.rmse(rules, training))
    assert errors[-1] < 0.8 * errors[0]
    assert len(np.unique(rules.centres[:, 0])) == 2
