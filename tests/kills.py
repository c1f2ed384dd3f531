"""Kill sweeps at random moments, run them again, and compare them with an unbroken one.

`python -m tests.kills 50` does so fifty times. The test suite does it twice.
"""

import os
import random
import signal
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from anfis_cli.runs.collection import collect
from tests.processes import children, finish, has_ended, results, started, wait_until
from tests.support import sweep_runs

RUNS = 12
CONFIG = {"refine": "lm", "refine_steps": 10, "sweep": {"seed": list(range(RUNS))}}


def kill_sweeps(folder, count, seed=0):
    """Yield the victim of each kill, and how many runs were finished by then."""
    sweep_runs(folder, CONFIG)
    unbroken = results(folder / "runs")
    rng = random.Random(seed)
    for trial in range(count):
        out, victim = folder / f"out{trial}", ("parent", "worker")[trial % 2]
        command = ("sweep", "config.yaml", "--out", out, "--jobs", 2, "--json")
        with started(folder, *command) as process:
            _wait_for_a_moment(process, out, rng)
            workers = children(process)
            with suppress(ProcessLookupError, IndexError):
                os.kill(process.pid if victim == "parent" else rng.choice(workers), signal.SIGKILL)
            log = process.communicate(timeout=120)[1]
        assert "Traceback" not in log, log
        wait_until(lambda workers=workers: all(map(has_ended, workers)), seconds=10)
        kept = results(out)
        assert kept.items() <= unbroken.items()
        assert len(collect([out], out, []).missing) == RUNS - len(kept)
        if victim == "worker":
            assert process.returncode == RUNS - len(kept) <= 1, log
        with started(folder, *command) as process:
            summary = finish(process)[0]
        assert (summary["reused"], summary["trained"]) == (len(kept), RUNS - len(kept))
        assert results(out) == unbroken
        yield victim, len(kept)


def _wait_for_a_moment(process, out, rng):
    """Drawn by progress, since a moment drawn by the clock would mostly fall in start-up."""
    finished = rng.randrange(RUNS - 2)
    wait_until(lambda: children(process) or process.poll() is not None)
    wait_until(lambda: len(list(out.glob("*/*/metrics.json"))) >= finished)
    time.sleep(rng.uniform(0, 0.02 if finished else 0.5))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        kills = Counter(kill_sweeps(Path(scratch), int(sys.argv[1])))
    for (victim, finished), times in sorted(kills.items()):
        print(f"{times} × {victim} killed, with {finished} of {RUNS} runs kept")
    print(f"All {kills.total()} ended with the results of an unbroken sweep.")
