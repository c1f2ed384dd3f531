"""`optimize`, and `predict` with intervals and several targets."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import anfis_cli
from tests.support import sweep_runs, train_run

CONFIG = {
    "data": {"source": "table.csv", "target": "cost", "inputs": ["a", "b", "total", "kind"]},
    "model": {"rules": 1},
    "intervals": True,
    "sweep": {"data.target": ["cost", "load"]},
}
ENDINGS = ("predicted", "low", "high", "unusual")
NEW_COLUMNS = [f"{target}_{each}" for target in ("cost", "load") for each in ENDINGS]


def table(rows, seed=0):
    rng = np.random.default_rng(seed)
    a, b = rng.uniform(0, 1, (2, rows)).round(3)
    kind = rng.choice(["plain", "=1+1"], rows)
    cost = 5 + a + b - (kind == "=1+1") + rng.normal(0, 0.05, rows)
    load = 9 - 3 * a + b + rng.normal(0, 0.05, rows)
    return pd.DataFrame({"a": a, "b": b, "total": a + b, "kind": kind, "cost": cost, "load": load})


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("designs")
    table(500).to_csv(folder / "table.csv", index=False)
    sweep_runs(folder, CONFIG)
    return folder


def test_csv_has_every_input_and_then_the_columns_that_predict_gives(anfis, home):
    asked = ["--minimize", "cost + load", "--where", "kind = plain", "--top", 3, "--format", "csv"]
    designs = pd.read_csv(io.StringIO(anfis("optimize", "config.yaml", *asked, cwd=home).stdout))
    assert list(designs) == ["a", "b", "total", "kind", *NEW_COLUMNS] and len(designs) == 3
    assert designs.total.tolist() == pytest.approx((designs.a + designs.b).tolist())
    assert (designs.a[0], designs.b[0]) == pytest.approx((1, 0), abs=0.02)
    designs.iloc[:, :4].to_csv(home / "designs.csv", index=False)
    again = anfis("predict", "runs", "designs.csv", "--interval", 0.9, cwd=home).stdout
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(again)), designs)


def test_the_best_row_is_that_of_the_whole_table(anfis, home):
    asked = ["optimize", home / "runs", "--maximize", "load", "--where", "cost <= 5"]
    answer = json.loads(anfis(*asked, "--format", "json").stdout)
    best = table(500).query("cost <= 5").load
    assert answer["best_rows"][0]["row"] == best.idxmax() + 1
    assert answer["best_rows"][0]["observed"]["load"] == pytest.approx(best.max())
    assert all(each["targets"]["cost"]["predicted"] <= 5 + 1e-6 for each in answer["designs"])
    shown = anfis(*asked).stdout
    assert f"Row {best.idxmax() + 1} is the best in the data" in shown and "90% interval" in shown


def test_a_front_with_its_figure_and_text_that_stays_text(anfis, home, tmp_path):
    asked = ["--minimize", "cost", "--minimize", "load", "--figure", "front.svg", "--format", "csv"]
    front = pd.read_csv(io.StringIO(anfis("optimize", home / "runs", *asked).stdout))
    assert front.cost_predicted.is_monotonic_increasing
    assert front.load_predicted.is_monotonic_decreasing
    assert front.kind[0] == "'=1+1"
    assert "Pareto front" in (tmp_path / "front.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "--minimize or --maximize"),
        (["--minimize", "cost", "--where", "total > 3"], "meets 'total > 3'"),
        (["--minimize", "cost", "--figure", "front.png"], "two objectives"),
        (["--minimize", "cost", "--optimizer", "tlb"], "Did you mean 'tlbo'?"),
        (["--minimize", "cost", "--interval", "90"], "such as 0.9"),
    ],
)
def test_refusals(anfis, home, options, cause):
    assert cause in anfis("optimize", home / "runs", *options, status=2).stderr


def test_more_freedom_is_suggested_only_where_it_can_help(anfis, home):
    question = "optimize", home / "runs", "--minimize", "cost", "--where", "a >= 2"
    assert "--free NAME=LOW:HIGH" in anfis(*question, status=2).stderr
    freed = *question, "--free", "a=0:3", "--free", "total=0:4", "--allow-unusual"
    anfis(*freed)
    assert "--free" not in anfis(*freed, "--where", "a <= 1", status=2).stderr


def test_intervals_cover_new_rows_and_python_gives_the_same(anfis, home, tmp_path):
    new = table(2000, seed=1)
    new.to_csv(tmp_path / "new.csv", index=False)
    done = anfis("predict", home / "runs", "new.csv", "--interval", 0.8)
    found = pd.read_csv(io.StringIO(done.stdout))
    covered = found.load.between(found.load_low, found.load_high).mean()
    assert 0.75 < covered < 0.85 and f"80% intervals cover {covered:.0%}" in done.stderr
    assert found.load_unusual.mean() < 0.015
    usual = new.query("0.3 < a < 0.7 and 0.3 < b < 0.7")
    same = anfis_cli.load(home / "runs", target="load").predict_interval(usual, 0.8)
    pd.testing.assert_frame_equal(same, found.loc[usual.index, NEW_COLUMNS[4:]])


def test_an_unusual_row_is_named_and_gets_a_wider_interval(anfis, home, tmp_path):
    rows = "a,b,total,kind\n.5,.5,1,plain\n.5,.5,1.1,plain\n.5,.5,1,odd\n"
    (tmp_path / "new.csv").write_text(rows)
    done = anfis("predict", home / "runs", "new.csv", "--interval", 0.9)
    assert [line.split(",")[-1] for line in done.stdout.splitlines()[1:]] == ["false", "true", ""]
    usual, unusual, _ = pd.read_csv(io.StringIO(done.stdout)).eval("load_high - load_low")
    assert unusual > 2 * usual
    warning = "line 3: it breaks total = a + b"
    assert done.stderr.count(warning) == 1
    assert warning in anfis("predict", home / "runs", "new.csv").stderr
    assert "level of" in anfis("predict", home / "runs", "new.csv", "--interval", 0.9999).stderr


def test_two_runs_for_one_target_are_refused(anfis, tmp_path):
    sweep_runs(tmp_path, {"sweep": {"model.rules": [1, 2]}})
    assert "more than one run for 'y'" in anfis("predict", "runs", "table.csv", status=2).stderr


def test_a_model_without_intervals_is_searched_but_gives_none(anfis, tmp_path):
    run = train_run(tmp_path, {"intervals": False})
    refusal = anfis("predict", run, "table.csv", "--interval", 0.9, status=2)
    assert "intervals: true" in refusal.stderr and not refusal.stdout
    done = anfis("optimize", run, "--minimize", "y", "--format", "csv")
    assert "intervals: true" in done.stderr and done.stdout.splitlines()[1].endswith(",,,false")


def test_a_design_beyond_the_data_is_said_to_be_so(anfis, home):
    freed = ["--free", "a=0:3", "--free", "total=0:4", "--allow-unusual"]
    warnings = anfis("optimize", home / "runs", "--minimize", "load", *freed).stderr
    assert "Design 1 is unusual: a is outside the training range" in warnings
    assert "A predicted load of" in warnings


def test_a_released_run_is_searched(anfis):
    run = min((Path(__file__).parents[1] / "runs" / "released").glob("**/metrics.json")).parent
    target = anfis_cli.load(run).target
    answer = json.loads(anfis("optimize", run, "--maximize", target, "--format", "json").stdout)
    assert answer["designs"][0]["targets"][target]["low"] is None and answer["best_rows"]


def test_the_estimator_gives_intervals():
    train, new = table(400), table(1000, seed=1)
    model = anfis_cli.AnfisRegressor(rules=1, intervals=True).fit(train[["a", "b"]], train.load)
    found = model.predict_interval(new[["a", "b"]])
    assert found.load_predicted.tolist() == model.predict(new[["a", "b"]]).tolist()
    assert 0.85 < new.load.between(found.load_low, found.load_high).mean() < 0.95
