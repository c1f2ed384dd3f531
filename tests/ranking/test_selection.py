import json

import numpy as np
import pytest

from anfis_cli.ranking.selection import selection_factor
from anfis_cli.runs.store import read_record
from tests.support import sweep_runs, write_config


def picked_errors(errors):
    """The RMSE of the setting that looks best, as measured and as corrected."""
    squares = errors**2
    best = int(squares.sum(axis=1).argmin())
    measured = squares[best].mean() ** 0.5
    return measured, measured * selection_factor(squares, np.ones_like(squares), best)


def test_the_luckiest_of_equal_settings_gets_the_error_that_it_has_on_fresh_rows():
    tests = np.random.default_rng(0).normal(size=(150, 20, 40))  # every true RMSE is 1
    measured, corrected = np.mean([picked_errors(errors) for errors in tests], axis=0)
    assert measured < 0.82
    assert corrected == pytest.approx(1, abs=0.03)


def test_a_setting_that_is_far_ahead_keeps_its_error():
    errors = np.random.default_rng(0).normal(size=(3, 200)) * np.c_[[1, 3, 3]]
    measured, corrected = picked_errors(errors)
    assert corrected == measured


def test_a_sweep_of_repeats_never_shows_its_luckiest_run_as_the_best(anfis, tmp_path):
    write_config(tmp_path, {"sweep": {"split.seed": [0, 1]}})
    done = anfis("sweep", "config.yaml", "--jobs", 1)
    errors = [read_record(path.parent).test.rmse for path in tmp_path.glob("runs/*/*/metrics.json")]
    assert f"test RMSE {np.mean(errors):#.4g}, " in done.stdout
    assert "best test" not in done.stderr


def test_rank_and_sweep_give_the_same_expected_error(anfis, tmp_path):
    sweep_runs(tmp_path, {"sweep": {"model.rules": [2, 3, 4], "split.seed": [0, 1]}})
    ranked = anfis("rank", "runs", "--by", "rules", "--format", "json").stdout
    (table,) = json.loads(ranked)["tables"]
    (best,) = [row for row in table["rows"] if row["expected_rmse"]]
    (result,) = json.loads(anfis("sweep", "config.yaml", "--json").stdout)["results"]
    assert result["settings"] == {"model.rules": table["best"]}
    assert (result["rmse"], result["runs"]) == (best["test_rmse"], 2)
    assert result["expected_rmse"] == pytest.approx(best["expected_rmse"])
    assert best["expected_rmse"] >= best["test_rmse"]
