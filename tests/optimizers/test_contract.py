"""What every optimiser must do, the shipped example included."""

from pathlib import Path

import numpy as np
import pytest

from anfis_cli.config.recipe import OptimizerSettings
from anfis_cli.errors import AnfisError, InputError
from anfis_cli.optimizers import hho
from anfis_cli.optimizers.loop import search
from anfis_cli.optimizers.problem import Population, Problem
from anfis_cli.optimizers.registry import OPTIMIZERS, bound_optimizer
from anfis_cli.optimizers.tlbo import TLBO
from anfis_cli.runs.own_class import OwnClass
from tests.conftest import ROOT

NAMES = [*OPTIMIZERS, f"{ROOT}/examples/jaya.py:Jaya"]
every = pytest.mark.parametrize("name", NAMES, ids=[*OPTIMIZERS, "example"])
LOWER, UPPER = np.linspace(-5, -3, 8), np.linspace(4, 6, 8)

FUNCTIONS = {
    "sphere": lambda x: (x**2).sum(axis=1),
    "rosenbrock": lambda x: (
        (100 * (x[:, 1:] - 2 * x[:, :-1] - x[:, :-1] ** 2) ** 2).sum(axis=1)
        + (x[:, :-1] ** 2).sum(axis=1)
    ),
    "rastrigin": lambda x: (x**2 + 10 - 10 * np.cos(2 * np.pi * x)).sum(axis=1),
}


def own_optimizer(name):
    return OwnClass.optimizer(OptimizerSettings(name=name), Path())


def find_optimizer(name, parameters):
    own = own_optimizer(name)
    return bound_optimizer(OptimizerSettings(name=name, parameters=parameters), own and own.load())


def run(name, function=FUNCTIONS["sphere"], seed=0, cut=False, **budget):
    """The optimum is shifted at random, since TLBO and HHO are both drawn to the origin."""
    optimum, seen = np.random.default_rng([seed, 1]).uniform(-2.5, 2.5, 8), []

    def objective(points, cutoffs):
        seen.append(points.copy())
        values = function(points - optimum)
        return np.where(values > cutoffs, np.inf, values) if cut else values

    problem = Problem(objective, LOWER, UPPER, np.zeros(8), **(budget or {"iterations": 40}))
    steps = search(find_optimizer(name, {}), problem, 20, np.random.default_rng(seed))
    trace = np.array([problem.best_value for _ in steps])
    return problem, trace, np.vstack(seen), function(np.vstack(seen) - optimum)


@every
def test_bounds_start_and_trace(name):
    problem, trace, seen, values = run(name)
    assert ((seen >= LOWER) & (seen <= UPPER)).all()
    assert not seen[0].any()
    assert len(trace) == 41
    assert (np.diff(trace) <= 0).all()
    assert trace[-1] == values.min()
    assert np.array_equal(problem.best, seen[values.argmin()])


@every
@pytest.mark.parametrize("budget", [1, 19, 20, 21, 333, 1000])
def test_the_budget_is_spent_exactly(name, budget):
    problem, _, seen, _ = run(name, evaluations=budget)
    assert len(seen) == problem.evaluations == budget


@every
def test_a_seed_repeats_and_another_differs(name):
    assert np.array_equal(run(name)[2], run(name)[2])
    assert not np.array_equal(run(name)[2][1], run(name, seed=1)[2][1])


@every
def test_stopping_at_the_cutoffs_changes_no_move(name):
    assert np.array_equal(run(name)[2], run(name, cut=True)[2])


@every
def test_nan_is_never_the_best(name):
    problem, trace, _, values = run(name, lambda x: np.where(x[:, 0] > 0, np.nan, x[:, 1] ** 2))
    assert np.isnan(values).any()
    assert trace[-1] == np.nanmin(values)
    assert np.isfinite(problem.best).all()
    problem, _, seen, _ = run(name, lambda x: np.full(len(x), np.nan))
    assert problem.best_value == np.inf
    assert np.isfinite(seen).all()


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
@pytest.mark.parametrize("name", [n for n in NAMES if n != "random"], ids=lambda name: name[-4:])
def test_it_beats_random_search_at_equal_evaluations(name, function):
    def typical(optimizer):
        return np.median([run(optimizer, function, s, evaluations=6000)[1][-1] for s in range(7)])

    assert typical(name) < 0.8 * typical("random")


def test_tlbo_teaches_along_the_articles_line_and_costs_two_passes():
    problem, _, seen, values = run("tlbo", iterations=1)
    assert problem.evaluations == 20 + 2 * 20
    learners, moved = seen[:20], seen[20:40]
    teacher, mean = learners[values[:20].argmin()], learners.mean(axis=0)
    for before, after in zip(learners, moved, strict=True):
        shares = [(after - before) / (teacher - factor * mean) for factor in (1, 2)]
        assert any(((share >= 0) & (share < 1)).all() for share in shares)


def test_a_learner_only_moves_to_a_strictly_better_point():
    problem = Problem(lambda points, _: np.ones(len(points)), LOWER, UPPER, np.zeros(8), 5)
    points = problem.uniform(np.random.default_rng(0), 6)
    population = Population(points.copy(), np.ones(6))
    TLBO(problem, population, np.random.default_rng(0)).step()
    assert np.array_equal(population.points, points)


def test_hho_has_the_articles_sigma_and_ends_on_the_prey():
    assert pytest.approx(0.6966, abs=1e-4) == hho.SIGMA
    problem, _, seen, _ = run("hho", iterations=400)
    # With no energy left, all moves but the second dives land on the best point.
    assert (np.abs(seen[-25:] - problem.best).max(axis=1) < 0.1).sum() >= 10


def test_an_optimiser_that_evaluates_nothing_is_stopped(tmp_path):
    (tmp_path / "idle.py").write_text(
        "class Idle:\n    def __init__(self, *_): pass\n    def step(self): pass\n"
    )
    with pytest.raises(AnfisError, match="evaluated nothing"):
        run(f"{tmp_path}/idle.py:Idle", evaluations=100)


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("tlob", {}, "Did you mean 'tlbo'"),
        ("pso", {"intertia": 1}, "Did you mean 'inertia'"),
        ("pso", {"inertia": "high"}, "expected a number"),
        ("de", {"crossover": 2}, r"crossover in \[0, 1\]"),
        ("absent.py:X", {}, "no file .*absent.py"),
        ("json.absent:X", {}, "no module named 'json.absent'"),
        (f"{ROOT}/examples/jaya.py:Jay", {}, "Did you mean 'Jaya'"),
    ],
)
def test_a_bad_name_or_parameter_is_refused(name, parameters, message):
    with pytest.raises(InputError, match=message):
        find_optimizer(name, parameters)


def test_a_checksum_follows_edits_and_runs_no_code(tmp_path, monkeypatch):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/__init__.py").write_text("raise SystemExit")
    (tmp_path / "mine/swarm.py").write_text("raise SystemExit")
    monkeypatch.syspath_prepend(tmp_path)
    before = own_optimizer("mine.swarm:Swarm").checksum
    (tmp_path / "mine/swarm.py").write_text("raise SystemExit  # edited")
    assert own_optimizer("mine.swarm:Swarm").checksum != before
