"""Sweeps as processes that a test can watch and signal."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

from anfis_cli.runs import store
from anfis_cli.runs.folder import RECORD

# Random search. With `gate`, it first leaves its process id in a file and waits for that path.
OPTIMIZER = """
import os, pathlib, time

class Probe:
    def __init__(self, problem, population, rng, gate=None, fault=None):
        self.problem, self.rng = problem, rng
        print("chatter from the optimiser")
        if fault == "raise":
            raise ValueError("a bad setting")
        if fault == "kill":
            os.kill(os.getpid(), 9)
        if gate:
            pathlib.Path(f"{gate}.{os.getpid()}").touch()
            while not os.path.exists(gate):
                time.sleep(0.02)

    def step(self):
        self.problem.evaluate(self.problem.uniform(self.rng, 4))
"""


def probe(folder):
    """Write the optimiser above, and return the config section that names it."""
    (folder / "probe.py").write_text(OPTIMIZER)
    return {"name": "probe.py:Probe", "population": 4, "iterations": 3}


def at_gate(gate):
    return [int(path.suffix[1:]) for path in gate.parent.glob(f"{gate.name}.*")]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
    return value


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextmanager
def started(folder, *arguments, module="anfis_cli", **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, "-m", module, *map(str, arguments)]
    with subprocess.Popen(
        command, cwd=folder, start_new_session=True, **pipes | options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def children(process):
    with suppress(psutil.NoSuchProcess):
        return [child.pid for child in psutil.Process(process.pid).children()]
    return []


def finish(process, status=0):
    output, log = process.communicate(timeout=120)
    assert process.returncode == status and "Traceback" not in log, log
    return json.loads(output) if output.startswith("{") else output, log


def results(out):
    """Every visible run's record and files, less the times."""
    found = {}
    for path in out.glob(f"*/*/{RECORD}"):
        record = store.verified_record(path.parent).to_json()
        for timed in (record, *record["stages"]):
            del timed["seconds"]
        found[os.path.relpath(path.parent, out)] = record
    return found
