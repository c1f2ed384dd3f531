import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from typer.testing import CliRunner

from anfis_cli.cli.app import app
from anfis_cli.errors import InputError
from anfis_cli.runs.collection import collect
from anfis_cli.sweep import workers
from anfis_cli.sweep.attempt import attempt
from tests.processes import probe, results
from tests.support import QUICK, write_config

SEEDS = {"sweep": {"seed": {"from": 0, "to": 4}}, "refine": "lm", "refine_steps": 3}
SEARCH = {"optimizer": {"name": "tlbo", "population": 6, "iterations": 4}}


class InThisProcess:
    """In place of the worker processes, for tests that are not about them."""

    def __init__(self, ready):
        self._thread = ThreadPoolExecutor(1)

    def perform(self, job, threads):
        return self._thread.submit(attempt, job, threads).result()

    def close(self):
        self._thread.shutdown()


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, command="sweep", status=0, real=False):
        with monkeypatch.context() as patch:
            if not real:
                patch.setattr(workers, "Workers", InThisProcess)
            words = [command, "config.yaml", "--json", *map(str, arguments)]
            done = CliRunner().invoke(app, words, catch_exceptions=False)
        assert done.exit_code == status, done.stderr
        return json.loads(done.stdout)

    return invoke


def counts(summary):
    return summary["trained"], summary["reused"], summary["failed"]


def test_seeds_differ_and_repeat_on_one_worker_on_two_in_shards_and_under_train(run, tmp_path):
    write_config(tmp_path, SEEDS | SEARCH)
    serial = run("--jobs", 1, "--out", "serial", real=True)
    assert [each["config"]["seed"] for each in serial["runs"]] == [0, 1, 2, 3, 4]
    assert len({each["test"]["rmse"] for each in serial["runs"]}) == 5
    run("--jobs", 2, "--out", "parallel", real=True)
    for seed in range(5):
        run("--set", f"seed={seed}", "--out", "alone", "--jobs", 2, command="train")
    for part in (1, 2):
        trained = run("--shard", f"{part}/2", "--out", f"shard{part}")["trained"]
        assert len(collect([tmp_path / f"shard{part}"], tmp_path, []).missing) == 5 - trained > 0
        shutil.copytree(f"shard{part}", "merged", dirs_exist_ok=True)
    assert collect([tmp_path / "merged"], tmp_path, []).missing == []
    for out in ("parallel", "alone", "merged"):
        assert results(tmp_path / out) == results(tmp_path / "serial")


@pytest.mark.parametrize("name", ["tlbo", "hho"])
def test_a_budget_in_evaluations_is_a_hard_cap(run, tmp_path, name):
    write_config(tmp_path, {"optimizer": {"name": name, "population": 30, "iterations": 2}})
    (record,) = run("--set", "optimizer.evaluations=1000")["runs"]
    assert 900 < record["evaluations"] <= 1000


def test_a_sweep_stopped_after_four_of_ten_trains_six(run, tmp_path, monkeypatch):
    write_config(tmp_path, {"sweep": {"seed": list(range(10))}})
    run("--out", "unbroken")
    perform, allowed = InThisProcess.perform, [1, 2, 3, 4]
    with monkeypatch.context() as patch:
        patch.setattr(InThisProcess, "perform", lambda *task: allowed.pop() and perform(*task))
        with pytest.raises(IndexError):
            run("--jobs", 1)
    assert counts(run()) == (6, 4, 0)
    assert results(tmp_path / "runs") == results(tmp_path / "unbroken")


def test_reuse_force_damage_and_edits_with_their_reasons(run, tmp_path):
    def reasons(*arguments):
        return sorted(step["reason"] for step in run("--dry-run", *arguments)["plan"])

    write_config(tmp_path, {"sweep": {"seed": [0, 1]}})
    assert reasons() == ["not trained yet"] * 2
    assert not (tmp_path / "runs").exists()
    first = run()
    assert run() == first | {"trained": 0, "reused": 2}
    assert reasons("--force") == ["--force"] * 2
    assert counts(run("--force")) == (2, 0, 0)
    (tmp_path / first["runs"][0]["path"] / "model.json").write_text("{}")
    assert reasons() == ["finished", "the stored run is damaged"]
    assert counts(run()) == (1, 1, 0)
    lines = (tmp_path / "table.csv").read_text().splitlines()
    lines[5] = "0.5," + lines[5].partition(",")[2]
    (tmp_path / "table.csv").write_text("\n".join(lines))
    assert reasons() == ["the data changed"] * 2
    edited = run()
    assert counts(edited) == (2, 0, 0)
    ranked = collect([tmp_path / "runs"], tmp_path, []).runs
    assert {each.id for each in ranked} == {each["id"] for each in edited["runs"]}


def test_a_reused_run_takes_the_new_units(run, tmp_path):
    write_config(tmp_path)
    run()
    assert counts(run("--set", "data.units.y=kW")) == (0, 1, 0)
    (record,) = results(tmp_path / "runs").values()
    assert record["config"]["data"]["units"] == {"y": "kW"}


def test_a_run_that_raises_or_dies_fails_alone_and_is_tried_again(run, tmp_path):
    sweep = {"optimizer.parameters.fault": ["raise", "kill", "nothing"]}
    write_config(tmp_path, {"optimizer": probe(tmp_path), "sweep": sweep})
    summary = run("--jobs", 1, status=1, real=True)
    assert counts(summary) == (1, 0, 2)
    raised, killed = (failure["cause"] for failure in summary["failures"])
    assert "a bad setting" in raised and "killed by signal 9" in killed
    assert run("--dry-run")["train"] == 2


@pytest.mark.parametrize(
    ("config", "arguments", "message"),
    [
        ({"data": QUICK["data"] | {"target": "z"}}, [], "a.*b.*c.*y"),
        ({"sweep": {"model.rules": [2, 900]}}, [], "model.rules=900: "),
        ({"sweep": {"optimizer.name": ["hho", "tblo"]}}, [], "Did you mean 'tlbo'"),
        ({}, ["--shard", "0/2"], "from 1 to N"),
        ({}, ["--shard", "3/2"], "from 1 to N"),
    ],
)
def test_mistakes_are_refused_before_any_training(run, tmp_path, config, arguments, message):
    write_config(tmp_path, config)
    with pytest.raises(InputError, match=message):
        run(*arguments)
    assert not (tmp_path / "runs").exists()


def test_a_closed_pool_starts_no_more_workers():
    with closing(workers.Workers()) as pool:
        pass
    with pytest.raises(workers.RunFailed, match="stopped"):
        pool.perform(None, 1)
