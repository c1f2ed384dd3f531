"""Progress in a log. The clock is simulated, or the command waits for its own line."""

import json
import os
import re
import subprocess
import sys

import pytest

from anfis_cli import steps
from anfis_cli.cli import heartbeat
from anfis_cli.cli.heartbeat import Heartbeat
from anfis_cli.steps import Step
from anfis_cli.tables.file_table import FileTable
from anfis_cli.tables.reading import Reading
from tests.support import write_config, write_table

WAITS_FOR_ITS_LINE = """
import pathlib, re, time

class Mine:
    def __init__(self, *_): pass
    def step(self):
        while not re.search(r"(?m)^\\[\\d+:.*Mine \\(0%", pathlib.Path("log").read_text()):
            time.sleep(0.05)
"""


def lines(steps_at, seconds, messages=()):
    """By the second at which each is written."""
    beat, last, found = Heartbeat("train", began=0), 0, {}
    for now in range(seconds):
        if now in messages:
            last = now
        if line := beat.line(now, last, steps_at(now)):
            found[now], last = line, now
    return found


def test_a_long_step_gets_lines_at_a_spacing_that_doubles_up_to_a_minute():
    found = lines(lambda now: [Step("search", "RMSE 0.5", now / 200)], 200)
    assert list(found) == [2, 6, 14, 30, 62, 122, 182]
    assert found[62] == "[0:01:02] train: search (31%), RMSE 0.5"


def test_a_late_step_is_not_hidden_by_the_long_one_before_it():
    found = lines(lambda now: [Step("search" if now < 70 else "saving")], 73)
    assert found[70] == "[0:01:10] train: saving"


def test_a_command_that_keeps_writing_gets_no_line():
    assert not lines(lambda now: [], 30, messages=range(0, 30, 2))


def test_a_line_names_a_few_steps_or_none():
    assert lines(lambda now: [], 3) == {2: "[0:00:02] train: working"}
    assert lines(lambda now: list(map(Step, "abcdef")), 3)[2].endswith(": a; b; c; d; 2 more")


def test_steps_count_their_items_and_close_on_an_error():
    with pytest.raises(KeyError), steps.step("outer"):
        seen = [heartbeat.describe(steps.current()) for _ in steps.counted("inner", "ab")]
        raise KeyError
    assert seen == ["outer; inner (0%)", "outer; inner (50%)"] and not steps.current()


def test_reading_a_table_counts_its_rows(tmp_path):
    table, rows = FileTable(write_table(tmp_path / "t.csv", 5000), Reading()), 0
    for block in table.blocks():
        (step,) = steps.current()
        assert step.detail == (f"{rows:,} rows so far" if rows else "")
        rows += len(block.lines)
    assert step.detail == "5,000 rows so far"


def test_a_pager_that_has_stopped_reading_is_left_alone(monkeypatch):
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with os.fdopen(reader, "rb"), os.fdopen(writer, "wb", buffering=0) as pipe:
        monkeypatch.setattr(sys, "__stdout__", pipe)
        assert not heartbeat._waits_for_reader()
        while pipe.write(bytes(4096)):
            pass
        assert heartbeat._waits_for_reader()


@pytest.mark.parametrize("command", ["train", "sweep"])
def test_a_fit_in_progress_shows_in_the_log_and_not_in_the_results(tmp_path, command):
    (tmp_path / "mine.py").write_text(WAITS_FOR_ITS_LINE)
    write_config(tmp_path, {"optimizer": {"name": "mine.py:Mine", "iterations": 1}})
    with (tmp_path / "log").open("w") as log:
        results = subprocess.check_output(
            [sys.executable, "-m", "anfis_cli", command, "config.yaml", "--json"],
            cwd=tmp_path,
            env=os.environ | {"ANFIS_PROGRESS": ""},
            stderr=log,
            timeout=300,
        )
    assert json.loads(results)
    assert re.search(rf"(?m)^\[0:\d\d:\d\d\] {command}: ", (tmp_path / "log").read_text())
