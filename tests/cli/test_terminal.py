"""What differs on a terminal, and with no stream at all."""

import os
import sys

import pytest

from tests.mirror import published_archives
from tests.support import write_config
from tests.terminal import COLUMNS, run

HIDE_CURSOR, SHOW_CURSOR = "\x1b[?25l", "\x1b[?25h"
STOPS_TWICE = """
import signal

class Mine:
    def __init__(self, *_): pass
    def step(self):
        try:
            signal.raise_signal(signal.SIGTERM)
        finally:
            signal.raise_signal(signal.SIGHUP)
"""


def after_the_bar(shown):
    assert HIDE_CURSOR in shown
    rest = shown.rpartition(HIDE_CURSOR)[2]
    assert SHOW_CURSOR in rest
    return rest.rpartition(SHOW_CURSOR)[2]


def test_train_shows_a_bar_in_place_of_log_lines(anfis, tmp_path):
    write_config(tmp_path, {"refine": "lm", "refine_steps": 2})
    shown = anfis("train", "config.yaml", terminal=True).stdout
    assert "training: " not in shown and "Saved in runs/config/" in after_the_bar(shown)


def test_a_sweep_shows_a_bar_in_place_of_log_lines(anfis, tmp_path):
    write_config(tmp_path, {"sweep": {"model.rules": [1, 2]}})
    shown = anfis("sweep", "config.yaml", "--jobs", 1, terminal=True).stdout
    assert "2/2 runs (100%), best test RMSE" in shown and "[1/2]" not in shown
    assert "2 trained, 0 reused, 0 failed" in after_the_bar(shown)


def test_a_download_shows_a_bar(anfis, mirror, shared):
    mirror.files = published_archives(shared)
    shown = anfis("fetch", "yacht", env=mirror.env, terminal=True).stdout
    assert shown.startswith("Downloading yacht") and "yacht: " in after_the_bar(shown)


def test_the_first_of_two_signals_counts_and_the_cursor_comes_back(anfis, tmp_path):
    (tmp_path / "mine.py").write_text(STOPS_TWICE)
    write_config(tmp_path, {"optimizer": {"name": "mine.py:Mine"}})
    shown = anfis("train", "config.yaml", "--jobs", 1, status=143, terminal=True).stdout
    assert after_the_bar(shown).startswith("\nstopped by SIGTERM. Run the same command again")


def test_neither_a_workbook_nor_a_cells_escape_codes_reach_the_screen(anfis, trained, tmp_path):
    folder = trained()
    shown = anfis("export", folder, "--format", "excel", status=2, terminal=True).stdout
    assert shown == "error: The format excel is not text. Give --output FILE.xlsx.\n"
    (tmp_path / "new.csv").write_text("a,b,c,note\n0,1,0,x\x1b[31my\n")
    shown = anfis("predict", folder, "new.csv", terminal=True).stdout
    assert "x\\x1b[31my" in shown and "\x1b" not in shown
    assert "x\x1b[31my" in anfis("predict", folder, "new.csv").stdout


def test_rank_wraps_its_sentences_only_on_a_terminal(anfis, swept):
    swept({"model.rules": [2, 3]})
    piped = anfis("rank", "runs").stdout
    shown = anfis("rank", "runs", terminal=True).stdout
    long = [line for line in piped.splitlines() if len(line) > COLUMNS and line.endswith(".")]
    assert long
    for sentence in long:
        assert sentence not in shown and "".join(sentence.split()) in "".join(shown.split())


def test_a_terminal_gets_escapes_for_what_it_cannot_spell(anfis, tmp_path):
    write_config(tmp_path)
    shown = anfis("train", "config.yaml", env={"PYTHONIOENCODING": "ascii"}, terminal=True).stdout
    assert shown.isascii() and "R\\xb2" in shown


def in_a_shell(folder, words):
    command = ["sh", "-c", f'"$0" -m anfis_cli {words}', sys.executable]
    return run(command, cwd=folder, env=os.environ, terminal=False)


@pytest.mark.parametrize("closing", [">&-", "2>&-"])
def test_training_needs_neither_stream(tmp_path, closing):
    write_config(tmp_path)
    done = in_a_shell(tmp_path, f"train config.yaml {closing}")
    assert done.returncode == 0, done.stderr
    assert len(list(tmp_path.glob("runs/config/*/model.json"))) == 1


def test_a_message_that_has_nowhere_to_go_stays_out_of_the_results(tmp_path):
    done = in_a_shell(tmp_path, "train absent.yaml 2>&-")
    assert (done.returncode, done.stdout) == (2, "")


def test_a_systems_error_is_reported_without_standard_output(tmp_path):
    done = in_a_shell(tmp_path, f"rank {'x' * 300} >&-")
    assert done.returncode == 1 and done.stderr.endswith("x: File name too long\n")
