"""Worker processes with a pipe each, so that one that dies takes only its own run with it.

In joblib's and the standard library's pools, one killed worker breaks the whole pool.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import joblib

from anfis_cli import blas, steps
from anfis_cli.runs.jobs import AnyJob
from anfis_cli.runs.run import BaselineRun, Run
from anfis_cli.sweep.attempt import RunFailed


def usable_cores() -> int:
    """joblib knows of affinity and container limits. Slurm does not always enforce its own."""
    granted = os.environ.get("SLURM_CPUS_PER_TASK") or os.environ.get("SLURM_CPUS_ON_NODE") or ""
    cores = joblib.cpu_count()
    return max(1, min(cores, int(granted))) if granted.isdecimal() else cores


class Workers:
    """Any number of threads may call `perform`. Each call gets a process to itself."""

    def __init__(self, ready: int = 0) -> None:
        self._lock = threading.Lock()
        self._closed = False
        self._all: set[subprocess.Popen] = set()
        self._idle = [self._start() for _ in range(ready)]

    def perform(self, job: AnyJob, threads: int) -> Run | BaselineRun:
        process = self._take()
        assert process.stdin and process.stdout
        try:
            # Wrapped in bytes, so that the worker can receive it without importing anything.
            pickle.dump(pickle.dumps((job, threads)), process.stdin)
            process.stdin.flush()
            with steps.step(name := job.label or job.id) as step:
                while isinstance(reply := pickle.load(process.stdout), tuple):
                    step.name, step.share = f"{name}: {reply[0]}", reply[1]
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                process.wait(5)
            raise RunFailed(_cause_of_death(self._end(process))) from None
        with self._lock:
            self._idle.append(process)
        if isinstance(reply, str):
            raise RunFailed(reply)
        return reply

    def release_idle(self) -> None:
        with self._lock:
            idle, self._idle = self._idle, []
        for process in idle:
            self._end(process)

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for process in list(self._all):
            process.kill()
        for process in list(self._all):
            self._end(process)

    def _take(self) -> subprocess.Popen:
        with self._lock:
            if self._closed:
                raise RunFailed("the sweep was stopped")
            while self._idle:
                if (process := self._idle.pop()).poll() is None:
                    return process
                self._end(process)
            return self._start()

    def _start(self) -> subprocess.Popen:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "anfis_cli.sweep.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | blas.ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
            # Ctrl-C and a hang-up reach only the parent, which decides what they mean.
            start_new_session=True,
        )
        self._all.add(process)
        return process

    def _end(self, process: subprocess.Popen) -> int:
        process.kill()
        status = process.wait()
        for pipe in (process.stdin, process.stdout):
            with suppress(OSError):
                pipe.close()  # type: ignore[union-attr]
        self._all.discard(process)
        return status


def _cause_of_death(status: int) -> str:
    if status >= 0:
        return f"its worker ended with status {status}"
    hint = ". If memory ran out, lower --jobs." if status == -9 else ""
    return f"its worker was killed by signal {-status} ({signal.strsignal(-status)}){hint}"
