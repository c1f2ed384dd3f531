import shutil

import pytest

from anfis_cli import training
from anfis_cli.errors import InputError
from anfis_cli.runs.collection import collect
from tests.processes import OPTIMIZER, probe
from tests.support import sweep_runs, train_run, write_config, write_table

SWEEP = {"sweep": {"seed": [0, 1, 2]}}


@pytest.fixture(params=["runs", "config.yaml"])
def found(request, tmp_path):
    return lambda: collect([tmp_path / request.param], tmp_path / "runs", [])


def folders(collection):
    return {run.folder for run in collection.runs}


def test_each_run_comes_once(tmp_path):
    runs = sweep_runs(tmp_path, SWEEP)
    shutil.copytree(tmp_path / "runs", tmp_path / "copy")
    (tmp_path / "runs" / "loop").symlink_to(tmp_path / "runs")
    sources = [tmp_path / "runs", tmp_path / "copy", tmp_path / "config.yaml", runs[0]]
    found = collect(sources, tmp_path / "runs", [])
    assert sorted(run.folder for run in found.runs) == sorted(runs)
    assert (found.missing, found.damaged, found.superseded) == ([], [], 0)


def test_missing_and_damaged_runs_are_named(tmp_path, found):
    whole, gone, broken = sweep_runs(tmp_path, SWEEP)
    shutil.move(gone, whole.parent / ".work" / gone.name)
    (broken / "metrics.json").write_text("{")
    collection = found()
    assert folders(collection) == {whole}
    assert [text.split()[0] for text in collection.missing] == ["seed=1"]
    assert len(collection.damaged) == 1 and str(broken) in collection.damaged[0]


def test_only_the_current_data_counts_also_after_an_edit_is_undone(tmp_path, found):
    old = sweep_runs(tmp_path, SWEEP)
    write_table(tmp_path / "table.csv", seed=1)
    new = sweep_runs(tmp_path, SWEEP)
    assert folders(found()) == set(new) and not set(new) & set(old)
    write_table(tmp_path / "table.csv", seed=0)
    sweep_runs(tmp_path, SWEEP)
    assert folders(found()) == set(old)
    assert found().missing == []


def test_one_run_on_edited_data_leaves_the_sweep_incomplete(tmp_path, found):
    sweep_runs(tmp_path, SWEEP)
    write_table(tmp_path / "table.csv", seed=1)
    new = train_run(tmp_path, SWEEP)
    collection = found()
    assert folders(collection) == {new}
    assert {"seed=1", "seed=2"} <= {text.split()[0] for text in collection.missing}


def test_a_deleted_sweep_is_not_missed_once_work_goes_on(tmp_path):
    for run in sweep_runs(tmp_path, SWEEP):
        shutil.rmtree(run)
    train_run(tmp_path, {"seed": 9})
    assert collect([tmp_path / "runs"], tmp_path, []).missing == []


def test_an_edited_optimiser_supersedes_only_its_own_runs(tmp_path, found):
    config = {"optimizer": probe(tmp_path), "sweep": {"optimizer.name": ["hho", "probe.py:Probe"]}}
    kept, stale = sweep_runs(tmp_path, config)
    (tmp_path / "probe.py").write_text(OPTIMIZER + "# edited")
    again = sweep_runs(tmp_path, config)
    assert again[0] == kept and again[1] != stale
    assert folders(found()) == set(again)


def test_a_new_revision_supersedes(tmp_path, monkeypatch):
    sweep_runs(tmp_path, SWEEP)
    monkeypatch.setattr(training, "REVISION", training.REVISION + 1)
    new = sweep_runs(tmp_path, SWEEP)
    collection = collect([tmp_path / "runs"], tmp_path, [])
    assert (folders(collection), collection.superseded, collection.missing) == (set(new), 3, [])


def test_other_data_and_settings_do_not_supersede(tmp_path):
    write_table(tmp_path / "second.csv", seed=1)
    changes = ([], ["data.source=second.csv"], ["data.inputs=[a, c]"], ["model.rules=2"])
    runs = {train_run(tmp_path, None, change) for change in changes}
    assert folders(collect([tmp_path / "runs"], tmp_path, [])) == runs
    assert len(runs) == 4


def test_a_config_is_collected_without_running_its_optimiser(tmp_path):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = write_config(tmp_path, {"optimizer": {"name": "mine.py:Mine"}})
    assert len(collect([config], tmp_path / "runs", []).missing) == 1
    assert not (tmp_path / "ran").exists()


def test_a_source_that_does_not_exist(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        collect([tmp_path / "nothing"], tmp_path, [])
