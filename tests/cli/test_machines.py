"""Machines unlike a developer's: no home, a full disk, a shared folder, another processor."""

import json
import resource
import signal
import subprocess
import sys

import pytest
import yaml

from tests.processes import at_gate, finish, probe, started, wait_until
from tests.support import train_run, write_config, write_table

SEARCH = {"optimizer": {"population": 4, "iterations": 2, "search": "all"}}


def customise(monkeypatch, folder, code):
    """Run `code` first in every Python that the test starts from here on."""
    (folder / "site").mkdir(exist_ok=True)
    (folder / "site/sitecustomize.py").write_text(code)
    monkeypatch.setenv("PYTHONPATH", str(folder / "site"))


def test_a_user_without_a_home_folder(anfis, tmp_path, monkeypatch):
    customise(monkeypatch, tmp_path, "import pwd\npwd.getpwuid = {}.__getitem__")
    for name in ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"):
        monkeypatch.delenv(name, raising=False)
    write_config(tmp_path, SEARCH)
    assert "Saved in" in anfis("train", "config.yaml").stdout
    assert not (tmp_path / "~").exists()
    for key in ("data.source", "split.test_file"):
        log = anfis("train", "config.yaml", "--set", f"{key}=~/t.csv", status=2).stderr
        assert "~/t.csv: that user has no home folder" in log
    assert (
        "no home folder" in anfis("fetch", "--list", status=2, env={"ANFIS_DATA_DIR": "~"}).stderr
    )


@pytest.mark.parametrize("room", [1000, 5500, 20_000])
@pytest.mark.parametrize("name", ["out.xlsx", "out.csv"])
def test_a_disk_that_fills_keeps_the_old_output(tmp_path, monkeypatch, name, room):
    run = train_run(tmp_path)
    write_table(tmp_path / "new.csv", rows=1000)
    with started(tmp_path, "predict", run, "table.csv", "-o", name) as process:
        finish(process)
    before = (tmp_path / name).read_bytes()
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    with started(
        tmp_path,
        *("predict", run, "new.csv", "-o", name),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    ) as process:
        assert finish(process, status=1)[1].splitlines()[-1] == f"error: {name}: File too large"
    assert (tmp_path / name).read_bytes() == before


def test_each_kind_of_processor_has_its_own_compiled_code(anfis, tmp_path):
    write_config(tmp_path, SEARCH)
    errors = []
    for processor in ({}, {"NUMBA_CPU_NAME": "generic"}):
        env = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | processor
        done = anfis("train", "config.yaml", "--json", "--force", env=env)
        assert "compiling" in done.stderr
        errors.append(json.loads(done.stdout)["train"]["rmse"])
    assert len(list((tmp_path / "cache").iterdir())) == 2
    assert errors[0] == pytest.approx(errors[1], rel=1e-4)


NODE = """
import errno, fcntl, socket
def flock(*_):
    raise OSError(errno.ENOSYS, "Function not implemented")
fcntl.flock, socket.gethostname = flock, lambda: {name!r}
import anfis_cli.runs.locks as locks
locks.LEASE_SECONDS = 1.5
"""


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
@pytest.mark.parametrize("command", ["train", "sweep"])
def test_a_lost_nodes_run_is_taken_over_without_flock(tmp_path, monkeypatch, command, fate):
    gate = tmp_path / "gate"
    write_config(tmp_path, {"optimizer": probe(tmp_path) | {"parameters": {"gate": str(gate)}}})
    customise(monkeypatch, tmp_path, NODE.format(name="node-1"))
    with started(tmp_path, "train", "config.yaml", "--json") as first:
        wait_until(lambda: at_gate(gate))
        first.send_signal(fate)
        gate.touch()
        customise(monkeypatch, tmp_path, NODE.format(name="node-2"))
        with started(tmp_path, command, "config.yaml") as second:
            log = finish(second)[1]
        (record,) = tmp_path.glob("runs/config/*/metrics.json")
        assert f"{record.parent.name}, which process {first.pid} on node-1 is training" in log
        if fate == signal.SIGSTOP:
            first.send_signal(signal.SIGCONT)
            assert finish(first)[0]["seconds"] == json.loads(record.read_text())["seconds"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({}, "needs Dask's TLS settings"), ({"DASK_DISTRIBUTED__COMM__TLS__CA_FILE": "no"}, "TLS")],
)
def test_a_tls_scheduler_without_its_settings(anfis, tmp_path, settings, cause):
    pytest.importorskip("distributed")
    write_config(tmp_path)
    arguments = "sweep", "config.yaml", "--scheduler", "tls://127.0.0.1:9"
    assert cause in anfis(*arguments, status=2, env=settings).stderr


@pytest.mark.parametrize("command", ["train", "sweep"])
def test_blas_is_told_to_use_one_thread_before_it_loads(anfis, tmp_path, command):
    optimizer = probe(tmp_path)
    with (tmp_path / "probe.py").open("a") as file:
        file.write(
            "print('threads', *map(os.getenv, ['VECLIB_MAXIMUM_THREADS', 'MKL_NUM_THREADS']))"
        )
    write_config(tmp_path, {"optimizer": optimizer})
    log = anfis(command, "config.yaml", env={"MKL_NUM_THREADS": "8"}).stderr
    assert {line for line in log.splitlines() if line.startswith("threads")} == {"threads 1 1"}


@pytest.mark.parametrize(
    ("redirection", "config", "source"),
    [
        ("> c.yaml", "c.yaml", "in/t.csv"),
        ("> in/c.yaml", "in/c.yaml", "t.csv"),
        ("> other/c.yaml", "other/c.yaml", "{folder}/in/t.csv"),
        ("| cat > other/c.yaml", "other/c.yaml", "{folder}/in/t.csv"),
        ("-o /dev/stdout > other/c.yaml", "other/c.yaml", "{folder}/in/t.csv"),
        ("-o other/c.yaml", "other/c.yaml", "../in/t.csv"),
    ],
)
def test_init_gives_a_path_that_works_from_the_config(tmp_path, redirection, config, source):
    for name in ("in", "other"):
        (tmp_path / name).mkdir()
    write_table(tmp_path / "in/t.csv")
    line = f'"$0" -m anfis_cli init in/t.csv --target y {redirection}'
    subprocess.run(["sh", "-c", line, sys.executable], cwd=tmp_path, check=True)
    written = yaml.safe_load((tmp_path / config).read_text())["data"]["source"]
    assert written == source.format(folder=tmp_path.resolve())


@pytest.mark.parametrize(
    "command",
    ["init table.csv --target y", "predict config.yaml table.csv", "rank config.yaml"],
)
def test_a_closed_standard_output(tmp_path, command):
    train_run(tmp_path)
    line = f'"$0" -m anfis_cli {command} >&-'
    done = subprocess.run(["sh", "-c", line, sys.executable], cwd=tmp_path, capture_output=True)
    assert (done.returncode, b"Traceback" in done.stderr) == (0, False)


def test_a_tables_name_that_the_locale_cannot_spell(anfis, tmp_path):
    write_table(tmp_path / "Höhe.csv")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    log = anfis("init", "Höhe.csv", "--target", "y", "-o", "my c.yaml", env=ascii_only).stderr
    assert "anfis train 'my c.yaml'" in log
    assert "PYTHONUTF8=1" in anfis("train", "my c.yaml", env=ascii_only, status=2).stderr
    assert "Höhe.csv" in anfis("train", "my c.yaml", "--set", "model.rules=1").stdout
