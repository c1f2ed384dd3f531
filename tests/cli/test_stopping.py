"""Sweeps that are signalled, killed or run side by side."""

import os
import signal

import pytest

from tests.kills import kill_sweeps
from tests.processes import at_gate, finish, has_ended, probe, results, started, wait_until
from tests.support import write_config

SWEEP = ("sweep", "config.yaml", "--jobs", 1, "--json")


@pytest.fixture
def gate(tmp_path):
    """Two runs, which both wait until this file exists."""
    optimizer = probe(tmp_path) | {"parameters": {"gate": str(tmp_path / "gate")}}
    write_config(tmp_path, {"optimizer": optimizer, "sweep": {"seed": [0, 1]}})
    yield tmp_path / "gate"
    (tmp_path / "gate").touch()


@pytest.mark.parametrize(
    ("command", "number"),
    [("sweep", signal.SIGINT), ("train", signal.SIGTERM)],
)
def test_a_signal_stops_everything_and_says_how_to_go_on(tmp_path, gate, command, number):
    def heed():
        signal.signal(number, signal.SIG_DFL)

    with started(tmp_path, command, *SWEEP[1:], preexec_fn=heed) as process:
        (worker,) = wait_until(lambda: at_gate(gate))
        os.killpg(process.pid, number)
        output, log = finish(process, 128 + number)
    assert has_ended(worker)
    assert output == "" and "again" in log.splitlines()[-1]
    assert results(tmp_path / "runs") == {}


def test_a_terminal_that_hangs_up(tmp_path, gate, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, line = os.openpty()

    def heed():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    with started(tmp_path, *SWEEP, stderr=line, preexec_fn=heed) as process:
        os.close(line)
        shown = b""
        while b"0/2 runs" not in shown or not at_gate(gate):
            shown += os.read(screen, 4096)
        os.close(screen)
        process.send_signal(signal.SIGHUP)
        assert process.wait(60) == 129
    assert has_ended(*at_gate(gate))


def test_two_sweeps_share_the_work_and_one_under_nohup_ignores_a_hang_up(tmp_path, gate):
    def nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    with started(tmp_path, *SWEEP, preexec_fn=nohup) as first, started(tmp_path, *SWEEP) as second:
        wait_until(lambda: len(at_gate(gate)) == 2)
        os.killpg(first.pid, signal.SIGHUP)
        gate.touch()
        for process in (first, second):
            summary, log = finish(process)
            assert (summary["trained"], summary["reused"]) == (1, 1)
            assert "[2/2]" in log and "\x1b" not in log


def test_killed_sweeps_end_with_the_results_of_an_unbroken_one(tmp_path):
    assert [victim for victim, _ in kill_sweeps(tmp_path, 2)] == ["parent", "worker"]
