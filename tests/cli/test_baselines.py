import json
import pkgutil
import shutil

import numpy as np
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.gaussian_process.kernels import Matern, WhiteKernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from anfis_cli.config.load import load_config
from anfis_cli.errors import InputError
from anfis_cli.runs import baseline_fitting
from anfis_cli.runs.jobs import make_jobs, with_baselines
from anfis_cli.sweep.schedule import checked
from tests.support import QUICK, write_config, write_table

OWN = """
from pathlib import Path
from sklearn.linear_model import Ridge

def log(word):
    with Path(__file__).with_name("log.txt").open("a") as file:
        print(word, file=file)

log("imported")

class Logged(Ridge):
    def fit(self, X, y):
        log("fitted")
        return super().fit(X, y)

class Broken(Ridge):
    def predict(self, X):
        return [float("nan")] * len(X)
"""
FEWER = {"forest": {"n_estimators": 10}, "boosting": {"max_iter": 10}, "mlp": {"max_iter": 20}}


def jobs_of(folder, config, sweep=False):
    return with_baselines(make_jobs(load_config(write_config(folder, config), sweep=sweep), folder))


def by_hand(result, inputs, targets):
    """As docs/comparing.md describes it."""
    parameters = dict(result["parameters"])
    if isinstance(kernel := parameters.get("kernel"), dict):
        signal = kernel["constant"] * Matern(kernel["length_scale"], nu=2.5)
        parameters["kernel"] = signal + WhiteKernel(kernel["noise_level"])
    model = pkgutil.resolve_name(result["estimator"])(**parameters)
    if result["standardised"]:
        pipeline = make_pipeline(StandardScaler(), model)
        model = TransformedTargetRegressor(pipeline, transformer=StandardScaler())
    return model.fit(inputs, targets)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_each_baseline_equals_scikit_learn_called_directly(anfis, tmp_path):
    baselines = [{"estimator": name, "parameters": fewer} for name, fewer in FEWER.items()]
    tuned = {"estimator": "sklearn.linear_model.Ridge", "tune": {"alpha": [1e6, "1e-3"]}}
    write_config(tmp_path, {"baselines": [*baselines, "SVR", "gp", tuned]})
    run = json.loads(anfis("train", "config.yaml", "--json").stdout)
    table = np.loadtxt(tmp_path / "table.csv", delimiter=",", skiprows=1)
    rows = np.load(tmp_path / run["path"] / "rows.npz")
    train, test = table[rows["train.rows"]], table[rows["test.rows"]]
    assert list(run["baselines"]) == [*FEWER, "svr", "gp", "Ridge"]
    for result in run["baselines"].values():
        errors = by_hand(result, train[:, :-1], train[:, -1]).predict(test[:, :-1]) - test[:, -1]
        assert result["test"]["rmse"] == pytest.approx(np.sqrt(np.mean(errors**2)), rel=1e-8)
        assert result["test"].keys() == run["test"].keys()
        files = {path.name for path in (tmp_path / result["path"]).iterdir()}
        assert files == {"baseline.json", "rows.npz"}
    assert run["baselines"]["gp"]["test"]["r2"] > 0.95
    shown = anfis("train", "config.yaml")
    assert "\nboosting " in shown.stdout and "fitting" not in shown.stderr


def test_an_own_estimator_is_fitted_once_per_split_and_imported_only_to_fit(anfis, tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    sweep = {"name": ["a", "b"], "model.rules": [1, 2]}
    write_config(tmp_path, {"baselines": "own.py:Logged", "split": {"folds": 3}, "sweep": sweep})
    log = tmp_path / "log.txt"
    assert json.loads(anfis("sweep", "config.yaml", "--json").stdout)["trained"] == 12 + 3
    assert log.read_text().count("fitted") == 3
    log.unlink()
    for source in ("config.yaml", "runs/b"):
        ranked = anfis("rank", source, "--by", "rules", "--format", "json")
        (table,) = json.loads(ranked.stdout)["tables"]
        (baseline,) = table["baselines"]
        assert (baseline["name"], baseline["repeats"]) == ("Logged", 3)
        assert 0 < baseline["p_holm"] <= 1 and max(row["total"] for row in table["rows"]) <= 8
    assert not log.exists()

    first, second, _ = sorted(tmp_path.glob("runs/*/.baselines/*/rows.npz"))
    shutil.rmtree(first.parent)
    second.write_text("cut short")
    lacking = anfis("rank", "runs", status=1).stderr
    assert "missing: the baseline Logged" in lacking and "rows.npz is not as it was" in lacking
    assert json.loads(anfis("sweep", "config.yaml", "--json").stdout)["trained"] == 2
    assert log.read_text().count("fitted") == 2


def test_a_failing_baseline_costs_no_run(anfis, tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    write_config(tmp_path, {"baselines": ["own.py:Broken"]})
    done = anfis("train", "config.yaml", status=1)
    assert "Saved in" in done.stdout and "one finite number for each row" in done.stderr


def test_baselines_and_names_are_no_part_of_a_runs_id(tmp_path):
    (plain,) = jobs_of(tmp_path, {})
    named, _ = jobs_of(tmp_path, {"baselines": ["svr"], "method": "M", "labels": {"y": "Load"}})
    assert plain.id == named.id


def test_the_test_rows_targets_do_not_change_the_fit(tmp_path):
    config = {"baselines": ["svr", "gp"], "split": {"shuffle": False}}
    before = [baseline_fitting.fit(job) for job in jobs_of(tmp_path, config)[1:]]
    lines = (tmp_path / "table.csv").read_text().splitlines()
    lines[-16:] = [f"{line.rpartition(',')[0]},{at / 9}" for at, line in enumerate(lines[-16:])]
    (tmp_path / "table.csv").write_text("\n".join(lines))
    for old, job in zip(before, jobs_of(tmp_path, config)[1:], strict=True):
        new = baseline_fitting.fit(job)
        assert (new.predictions["test"].predicted == old.predictions["test"].predicted).all()
        assert new.record.test.rmse != old.record.test.rmse


@pytest.mark.parametrize(
    ("split", "held_out"),
    [({}, "rows"), ({"group_by": "site"}, "groups"), ({"time": "day"}, "time")],
)
def test_tuning_follows_the_kind_of_split_with_gaps_and_categories(tmp_path, split, held_out):
    rows = [f"{i},{i % 9},{i * 7 % 23 if i % 11 else ''},{'ns'[i % 2]},{i % 13}" for i in range(90)]
    (tmp_path / "table.csv").write_text("\n".join(["day,site,a,side,y", *rows]))
    data = QUICK["data"] | {"inputs": ["a", "side"]}
    split = split | {"repeats": "apart"}
    _, job = jobs_of(tmp_path, {"baselines": ["svr"], "data": data, "split": split})
    assert baseline_fitting.fit(job).record.tuning.held_out == held_out


@pytest.mark.parametrize(
    ("baselines", "message"),
    [
        (["forrest"], "Did you mean 'forest'"),
        (["svr", "SVR"], "two baselines are called 'svr'"),
        ([{"estimator": "svr", "grid": {}}], "each item of baselines is"),
        ([{"estimator": "svr", "tune": {"C": []}}], "each item of baselines is"),
        ([{"estimator": "svr", "parameters": {"c": 1}}], "unexpected keyword argument 'c'"),
        (["no_such_package:Model"], "baselines: no module named 'no_such_package'"),
        (["sklearn.linear_model:Rigde"], "Did you mean 'Ridge'"),
        (["gp"], "gp can take 5,000 training rows, and this table has 5,200"),
    ],
)
def test_what_cannot_be_fitted_is_refused_before_any_training(tmp_path, baselines, message):
    write_table(tmp_path / "table.csv", rows=6500 if baselines == ["gp"] else 30)
    with pytest.raises(InputError, match=message):
        checked(jobs_of(tmp_path, {"baselines": baselines}), print)
