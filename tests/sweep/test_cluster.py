import json
import subprocess
from contextlib import ExitStack

import psutil
import pytest

from anfis_cli.errors import InputError
from anfis_cli.sweep.cluster import Cluster
from tests.processes import at_gate, finish, has_ended, probe, results, started, wait_until
from tests.support import sweep_runs, write_config

pytest.importorskip("distributed")

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback, in a folder of their own."""
    home = tmp_path / "cluster"
    home.mkdir()
    local = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard")
    local += ("--scheduler-file", "address.json")
    with ExitStack() as stack:

        def start(*words):
            return stack.enter_context(started(home, *words, *local, module="dask", **QUIET))

        start("scheduler", "--port", 0)
        for _ in range(2):
            start("worker", "--nthreads", 1, "--no-nanny", "--local-directory", home)
        file = home / "address.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        yield json.loads(file.read_text())["address"]


@pytest.mark.parametrize("address", ["foo://127.0.0.1:9", "127.0.0.1", "tcp://127.0.0.1:x"])
def test_a_malformed_address(address):
    with pytest.raises(InputError, match="tcp://HOST:PORT"):
        Cluster(address)


def test_a_sweep_survives_a_killed_worker_and_shares_no_files(tmp_path, cluster):
    client, gate = tmp_path / "client", tmp_path / "gate"
    client.mkdir()
    optimizer = probe(client) | {"parameters": {"gate": str(gate)}}
    config = {"optimizer": optimizer, "sweep": {"seed": [0, 1, 2, 3]}}
    write_config(client, config)
    command = ("sweep", "config.yaml", "--scheduler", cluster, "--jobs", 2, "--json")
    with started(client, *command, "--out", "dask") as process:
        wait_until(lambda: len(at_gate(gate)) == 2)
        # From here on, the data and the optimiser can reach a worker only over the network.
        (client / "table.csv").unlink()
        (client / "probe.py").unlink()
        psutil.Process(at_gate(gate)[0]).parent().kill()
        gate.touch()
        summary = finish(process)[0]
    assert (summary["trained"], summary["failed"]) == (4, 0)
    wait_until(lambda: all(map(has_ended, at_gate(gate))), seconds=10)
    probe(client)
    sweep_runs(client, config)
    assert results(client / "dask") == results(client / "runs")
