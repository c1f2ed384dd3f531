import csv
import json
import shutil

import numpy as np
import pytest
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

from anfis_cli.ranking.pooling import Folds, cross_validations
from anfis_cli.runs.run import Predictions
from anfis_cli.runs.store import load_run
from tests.support import QUICK, sweep_runs, write_table

FOLDS = {"split": {"folds": 4}, "sweep": {"split.fold": [1, 2, 3, 4]}}


def out_of_fold(folders):
    tests = [load_run(folder).predictions["test"] for folder in folders]
    return np.hstack([[test.observed, test.predicted] for test in tests])


def only_row(anfis, status=0):
    (table,) = json.loads(anfis("rank", "runs", "--format", "json", status=status).stdout)["tables"]
    return table["rows"][0]


def test_sweep_rank_and_report_end_with_the_figures_of_all_rows_together(anfis, tmp_path):
    write_table(tmp_path / "table.csv", rows=61)
    both = out_of_fold(sweep_runs(tmp_path, FOLDS))
    rmse, r2 = root_mean_squared_error(*both), r2_score(*both)
    row = only_row(anfis)
    assert [row["test_rmse"], row["test_r2"], row["test_mae"], row["test_r"]] == pytest.approx(
        [rmse, r2, mean_absolute_error(*both), np.corrcoef(both)[0, 1]]
    )
    assert row["pooled"]
    summary = anfis("sweep", "config.yaml").stdout
    assert f"test RMSE {rmse:#.4g}, R² {r2:#.4g}, pooled over 4 folds" in summary
    anfis("report", "runs")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert f"test RMSE of {rmse:#.3g} and an R² of {r2:#.4g}, pooled over 4 folds." in page
    assert '<td class="text">test</td><td>61</td>' in page


def test_the_straight_line_is_pooled_too(tmp_path):
    table = np.random.default_rng(0).normal(size=(400, 2)).cumsum(axis=1)
    np.savetxt(tmp_path / "table.csv", table, delimiter=",", header="a,y", comments="")
    runs = [load_run(folder) for folder in sweep_runs(tmp_path, FOLDS)]
    inputs, observed = np.c_[np.ones(len(table)), table[:, :-1]], table[:, -1]
    predicted = np.empty(len(table))
    for run in runs:
        train, test = (run.predictions[part].rows for part in ("train", "test"))
        predicted[test] = inputs[test] @ np.linalg.lstsq(inputs[train], observed[train])[0]
    (pool,) = cross_validations([run.record for run in runs])
    expected = root_mean_squared_error(observed, predicted), r2_score(observed, predicted)
    assert tuple(pool.line_scores().values()) == pytest.approx(expected, abs=1e-3)


def test_repeated_cross_validations_are_pooled_and_then_averaged(anfis, tmp_path):
    folders = sweep_runs(tmp_path, FOLDS | {"sweep": {"split.seed": [0, 1]} | FOLDS["sweep"]})
    errors = [root_mean_squared_error(*out_of_fold(each)) for each in (folders[:4], folders[4:])]
    assert only_row(anfis)["test_rmse"] == pytest.approx(np.mean(errors))


def test_a_fold_whose_predictions_are_damaged_is_named_and_left_out(anfis, tmp_path):
    damaged, *intact = sweep_runs(tmp_path, FOLDS)
    (damaged / "rows.npz").write_text("")
    done = anfis("rank", "runs", status=1)
    assert "pooled over only 3 of 4 folds" in done.stdout and damaged.name in done.stderr
    shutil.rmtree(damaged)
    expected = root_mean_squared_error(*out_of_fold(intact))
    assert only_row(anfis, status=1)["test_rmse"] == pytest.approx(expected)


def test_folds_of_one_row_contribute_their_own_absolute_errors_and_have_an_r2():
    observed, predicted = np.array([[1.0, 2, 4, 8], [2, 2, 1, 6]])
    folds = Folds([Predictions(np.array([i]), observed[[i]], predicted[[i]]) for i in range(4)], 1)
    assert folds.contributions("mae") == pytest.approx([1, 0, 3, 2])
    assert folds.scores().r2 == pytest.approx(1 - 14 / 28.75)
    assert None not in folds.contributions("r2")


def test_every_output_names_the_test_and_counts_what_was_dropped(anfis, tmp_path):
    lines = write_table(tmp_path / "table.csv").read_text().splitlines()
    lines[5:8] = [line.rpartition(",")[0] + "," for line in lines[5:8]]
    (tmp_path / "table.csv").write_text("\n".join(lines))
    sweep_runs(
        tmp_path, {"data": QUICK["data"] | {"missing": "drop"}, "sweep": {"model.rules": [1, 2]}}
    )
    anfis("report", "runs")
    outputs = [
        (tmp_path / "report.html").read_text("utf-8"),
        *(anfis("sweep", "config.yaml", *more).stdout for more in ([], ["--json"])),
        *(
            anfis("rank", "runs", "--format", name).stdout
            for name in ("table", "markdown", "latex", "json")
        ),
    ]
    for output in outputs:
        assert "Tested on random rows." in output and "3 of 80 rows" in output
    rows = csv.DictReader(anfis("rank", "runs", "--format", "csv").stdout.splitlines())
    assert {(row["tested_on"], row["dropped_rows"]) for row in rows} == {("random rows", "3")}
