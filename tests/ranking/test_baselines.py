import json
import shutil

import numpy as np
import pytest
from scipy import stats

from anfis_cli.cli.rank import rank
from anfis_cli.ranking.groups import POPULATION
from anfis_cli.ranking.verdict import baselines_verdict
from anfis_cli.runs.record import BaselineRecord
from tests.conftest import ROOT
from tests.ranking.records import errors, repeated, run, tables


def beside(record, **results):
    about = {"id": "", "estimator": "", "parameters": {}, "standardised": False, "tuning": None}
    baselines = {
        name: BaselineRecord(
            train=errors(1, 80), test=errors(rmse), seconds=1, versions={}, **about
        )
        for name, rmse in results.items()
    }
    return record.model_copy(update={"baselines": baselines})


def test_baselines_get_the_paired_test_and_no_points():
    own, forest, svr = [4, 9, 7, 6], [1, 6.1, 3.9, 3], [5, 8, 7.5, 6.5]
    runs = repeated([own, [9, 9, 9, 9]])
    (plain,) = tables(runs)
    (table,) = tables([beside(r, forest=forest[i % 4], svr=svr[i % 4]) for i, r in enumerate(runs)])
    assert [row.scores for row in table.rows] == [row.scores for row in plain.rows]
    assert table.comparison == plain.comparison
    leads = np.subtract(own, forest)
    t = leads.mean() / np.sqrt(leads.var(ddof=1) * (1 / 4 + 2 * 20 / 80))
    assert table.against_baselines.p_values[0] == pytest.approx(2 * 2 * 2 * stats.t.sf(t, 3))
    assert "is behind forest, and does not differ significantly from svr" in baselines_verdict(
        table
    )


def test_a_baseline_that_lacks_a_split_is_not_compared():
    first, *others = repeated([[4, 9, 7]])
    (table,) = tables([beside(first, svr=1), *(beside(each, svr=1, gp=1) for each in others)])
    assert [row.value for row in table.baselines] == ["svr"]


def test_the_smallest_bias_wins_whatever_its_sign():
    def biased(size, nmbe):
        record = run({POPULATION: size})
        scores = type(record.test)(**errors(1), nmbe=nmbe)
        return record.model_copy(update={"test": scores, "train": scores})

    (table,) = tables([biased(10, -5), biased(20, -1), biased(30, 2)], metrics=("nmbe",))
    assert [row.rank for row in table.rows] == [3, 1, 2]


def test_a_format_1_run_gets_the_newer_metrics_only_when_they_are_asked_for(tmp_path, capsys):
    folder = shutil.copytree(ROOT / "tests/runs/released/format-1", tmp_path / "run")
    rows = np.load(folder / "rows.npz")
    observed, predicted = rows["test.observed"], rows["test.predicted"]
    rank([folder], output_format="json", metrics=["mape"])
    (row,) = json.loads(capsys.readouterr().out)["tables"][0]["rows"]
    assert row["test_mape"] == pytest.approx(100 * np.mean(np.abs(1 - predicted / observed)))
    (folder / "rows.npz").unlink()
    rank([folder])
    assert "test RMSE" in capsys.readouterr().out
