import json
import os
import resource
from pathlib import Path

import pytest
from typer.testing import CliRunner

from anfis_cli import __version__
from anfis_cli.cli import app, stopping
from anfis_cli.runs import store
from tests.processes import finish, started
from tests.support import QUICK, sweep_runs, train_run, write_config, write_table


def test_version_and_completion(anfis):
    assert anfis("--version").stdout == f"anfis {__version__}\n"
    asking = {"_ANFIS_COMPLETE": "complete_bash", "COMP_WORDS": "anfis sw", "COMP_CWORD": "1"}
    assert anfis(env=asking).stdout.split() == ["sweep"]


def test_a_bad_config_is_one_line_and_status_2(anfis, tmp_path):
    write_config(tmp_path, {"sed": 1})
    done = anfis("train", "config.yaml", status=2)
    assert done.stdout == ""
    assert done.stderr == "error: config.yaml, line 8: unknown key 'sed'. Did you mean 'seed'?\n"


def test_help_and_a_finished_sweep_import_nothing_that_they_do_not_need(anfis, tmp_path):
    def imported(*arguments):
        log = anfis(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
        return {line.rpartition("|")[2].strip() for line in log.splitlines()}

    sweep_runs(tmp_path, {"optimizer": {"iterations": 1}})
    assert not imported("--help") & {"numpy", "pydantic", "rich"}
    assert not imported("sweep", "config.yaml") & {"numba", "scipy", "joblib"}


def test_train_shows_the_errors_and_keeps_names_as_text(anfis, tmp_path):
    write_table(tmp_path / "table.csv", names=("a", "b", "[bold]Höhe"))
    run = train_run(tmp_path, {"data": QUICK["data"] | {"target": "[bold]Höhe"}})
    record = store.read_record(run).to_json()
    shown = anfis("train", "config.yaml", env={"PYTHONIOENCODING": "ascii"}).stdout
    for text in ("[bold]Höhe", "start", run.name):
        assert text in shown
    row = next(line.split() for line in shown.splitlines() if line.startswith("test"))
    assert float(row[2]) == pytest.approx(record["test"]["rmse"], rel=1e-3)
    assert float(row[-1]) == pytest.approx(record["baseline"]["test"]["rmse"], rel=1e-3)


def test_names_outside_an_ascii_locale(anfis, tmp_path):
    write_config(tmp_path, name="Höhe.yaml")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    shown = anfis("train", "Höhe.yaml", env=ascii_only).stdout
    run = tmp_path / shown.partition("Saved in ")[2].splitlines()[0]
    assert run.parent.name == store.read_record(run).config.name == "Höhe"


def test_train_reuses_a_run_unless_forced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_config(tmp_path)
    first, again, forced = (
        json.loads(CliRunner().invoke(app.app, ["train", "config.yaml", "--json", *more]).stdout)
        for more in ([], [], ["--force"])
    )
    assert first == again
    assert forced["seconds"] != first["seconds"] and forced["test"] == first["test"]
    assert forced == store.read_record(Path(forced["path"])).to_json() | {"path": first["path"]}


def test_a_closed_pipe(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    with started(tmp_path, "fetch", "--list", stdout=writing) as process:
        os.close(writing)
        log = process.communicate()[1]
    assert process.returncode == 141
    assert log == "error: the pipe was closed before all output was written\n"


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")
def test_output_to_a_full_disk(tmp_path):
    with (
        Path("/dev/full").open("w") as full,
        started(tmp_path, "--version", stdout=full) as process,
    ):
        log = process.communicate()[1]
    assert (process.returncode, log) == (1, "error: No space left on device\n")


def test_a_sweep_that_cannot_store_a_run_stops_with_the_cause(tmp_path, monkeypatch):
    def small_files_only():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    # Under this limit Python would cache bytecode that is cut short.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    write_config(tmp_path, {"sweep": {"seed": [0, 1, 2]}})
    with started(tmp_path, "sweep", "config.yaml", "-j", 2, preexec_fn=small_files_only) as process:
        log = finish(process, status=1)[1]
    assert log.splitlines()[-1].startswith("error: cannot write to runs/config: File too large")
    assert list((tmp_path / "runs").glob("config/[!.]*")) == []


def test_running_out_of_memory(monkeypatch, capsys):
    def exhausted(prog_name):
        raise MemoryError

    monkeypatch.setattr(app, "app", exhausted)
    monkeypatch.setattr(stopping, "catch_signals", lambda: None)
    with pytest.raises(SystemExit, match="1"):
        app.main()
    assert "out of memory" in capsys.readouterr().err
