import errno
import json
import os
import shutil
from dataclasses import replace

import numpy as np
import pytest

from anfis_cli.errors import InputError
from anfis_cli.runs import store
from anfis_cli.runs.folder import RECORD
from tests.support import train_run


@pytest.fixture
def run(tmp_path):
    return train_run(tmp_path, {"split": {"validation_fraction": 0.1}})


def test_a_moved_run_predicts_its_own_rows(run, tmp_path):
    table = np.loadtxt(tmp_path / "table.csv", delimiter=",", skiprows=1)
    (tmp_path / "table.csv").unlink()
    result = store.load_run(shutil.move(run, tmp_path / "elsewhere"))
    assert list(result.predictions) == ["train", "validation", "test"]
    for part, predictions in result.predictions.items():
        errors = result.model.predict(table[predictions.rows, :3]) - table[predictions.rows, 3]
        assert np.sqrt(np.mean(errors**2)) == pytest.approx(
            result.record.parts[part].rmse, rel=1e-12
        )


def test_a_record_can_be_repeated_and_names_no_folder(run, tmp_path):
    record = store.read_record(run).to_json()
    assert record["config"]["data"]["inputs"] == ["a", "b", "c"]
    assert record["versions"]["numpy"] == np.__version__
    assert record["data"]["rows"] == 80
    assert str(tmp_path) not in json.dumps(record)
    assert train_run(tmp_path, record["config"]) == run


@pytest.mark.parametrize("name", ["metrics.json", "model.json", "start.json", "rows.npz"])
@pytest.mark.parametrize("share", [0, 0.5])
def test_a_cut_file_is_named(run, name, share):
    content = (run / name).read_bytes()
    (run / name).write_bytes(content[: int(len(content) * share)])
    for read in (store.load_run, store.verified_record):
        with pytest.raises(InputError, match=f"damaged: {name}"):
            read(run)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "format 99.*Upgrade"),
        ({"test": {"rows": 3}}, "no valid 'test.rmse'"),
        ({"config": {}}, "no valid 'config.name'"),
        ({"stages": [3]}, "no valid 'stages.0'"),
        ({"seconds": float("nan")}, "not valid JSON"),
    ],
)
def test_an_unusable_record_is_named(run, change, message):
    (run / RECORD).write_text(json.dumps(store.read_record(run).to_json() | change))
    with pytest.raises(InputError, match=message):
        store.read_record(run)


def test_the_folder_above_a_run_points_to_it(run):
    with pytest.raises(InputError, match=f"such as .*{run.name}"):
        store.load_run(run.parent)


@pytest.mark.parametrize("files_written", range(4))
def test_a_full_disk_spoils_no_run(run, monkeypatch, files_written):
    result = store.load_run(run)
    before = {path.name: path.read_bytes() for path in run.iterdir()}
    result = replace(result, record=result.record.model_copy(update={"seconds": 99}))
    for folder in (run, run.parent / "new"):
        room = iter(range(files_written))

        def fsync(descriptor, room=room):
            if next(room, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")

        monkeypatch.setattr(os, "fsync", fsync)
        with pytest.raises(OSError, match="No space"):
            store.save_run(folder, result)
    assert {path.name: path.read_bytes() for path in run.iterdir()} == before
    assert list(run.parent.rglob("*.npz")) == [run / "rows.npz"]


def test_saving_again_keeps_the_users_files(run):
    (run / "notes.txt").write_text("mine")
    store.save_run(run, store.load_run(run))
    assert (run / "notes.txt").read_text() == "mine"
