import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from anfis_cli.config.recipe import OptimizerSettings
from anfis_cli.model.shapes import SHAPES
from anfis_cli.training.compiled.objective import CompiledObjective
from anfis_cli.training.consequents import choose_ridge
from anfis_cli.training.threads import Threads
from tests import reference
from tests.reference import made_start, made_training

SIZES = {
    "shape": st.sampled_from(list(SHAPES)),
    "rows": st.sampled_from([31, 32, 33, 200, 1025, 2100]),
    "inputs": st.integers(1, 7),
    "rules": st.integers(1, 9),
}


def points_of(objective, count=3, reach=0.4):
    return reach * np.random.default_rng(1).uniform(-1, 1, (count, len(objective.upper)))


def moved(start, point):
    """The encoding, written out: centre offsets, log₂ width factors, consequent offsets."""
    count, rules = start.sets.max() + 1, start.rules
    offsets = point[2 * count :]
    return replace(
        rules,
        centres=rules.centres + point[:count][start.sets],
        inverse_widths=rules.inverse_widths * 2 ** point[count : 2 * count][start.sets],
        consequents=rules.consequents
        + (offsets.reshape(len(start.sets), -1) if len(offsets) else 0),
    )


def values_of(objective, points):
    return objective(points, np.full(len(points), np.inf))


@given(**SIZES)
def test_search_all_agrees_with_the_reference(shape, rows, inputs, rules):
    training = made_training(rows, inputs)
    start = made_start(training, shape, rules)
    objective = CompiledObjective(start, training, OptimizerSettings(search="all"), Threads())
    points = points_of(objective)
    expected = [reference.rmse(moved(start, point), training) for point in points]
    assert values_of(objective, points) == pytest.approx(expected, rel=1e-4)


def check_premise(training, start, tolerance=2e-3):
    objective = CompiledObjective(start, training, OptimizerSettings(), Threads())
    points, ridge = points_of(objective), choose_ridge(start.rules, training, Threads())
    values = values_of(objective, points)
    expected = [reference.least_squares_rmse(moved(start, p), training, ridge) for p in points]
    assert values == pytest.approx(expected, rel=tolerance)
    assert reference.rmse(objective.decode(points[1]), training) == pytest.approx(values[1], 1e-4)


@given(**SIZES)
def test_search_premise_agrees_with_the_reference(shape, rows, inputs, rules):
    training = made_training(rows, inputs)
    # With a few dozen rows and wide sets, float32 sums move a nearly singular solution a little.
    check_premise(training, made_start(training, shape, rules), 5e-3 if rows < 100 else 2e-3)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_grid_keeps_its_sets_shared(shape):
    training = made_training(300)
    start = made_start(training, shape, sets=[2, 3, 1])
    assert len(CompiledObjective(start, training, OptimizerSettings(), Threads()).upper) == 2 * (
        2 + 3 + 1
    )
    check_premise(training, start)


def test_premise_is_as_stable_as_float64_on_a_large_table_with_tied_columns():
    training = made_training(100_000, 5, noise=0.001)
    training.columns[:, 2] = (training.columns[:, 0] + 2 * training.columns[:, 1]) / 3
    training.columns[:, 3] = 0.0
    check_premise(training, made_start(training, rules=8))


@pytest.mark.parametrize("search", ["all", "premise"])
def test_cutoffs_and_threads_change_no_value_that_matters(search):
    training = made_training(1500, 4)
    start = made_start(training, rules=6)
    objective = CompiledObjective(start, training, OptimizerSettings(search=search), Threads())
    points = points_of(objective, 200)
    exact = values_of(objective, points)
    cutoff = np.median(exact)
    cut = objective(points, np.full(200, cutoff))
    assert np.array_equal(cut, np.where(exact < cutoff, exact, np.inf))
    with Threads(3) as threads:
        assert np.array_equal(
            values_of(
                CompiledObjective(start, training, OptimizerSettings(search=search), threads),
                points,
            ),
            exact,
        )


def test_it_compiles_where_no_cache_can_be_written_and_for_a_plain_processor(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "file"))
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    program = (
        "from tests.training.test_objective import *; training = made_training();"
        "check_premise(training, made_start(training))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
