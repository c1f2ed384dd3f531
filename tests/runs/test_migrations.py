import json
from pathlib import Path

import pytest

from anfis_cli.runs.migrations import migrated
from anfis_cli.runs.record import Record
from anfis_cli.runs.store import read_record

RELEASED = Path(__file__).parent / "released/format-1"


def test_a_released_record_has_the_behaviour_of_its_release():
    config = read_record(RELEASED).config
    assert (config.split.repeats, config.split.shuffle) == ("apart", True)
    assert config.data.missing == "error"


@pytest.mark.parametrize(
    ("split", "phrase"),
    [
        ({}, "random rows"),
        ({"shuffle": False}, "the file's last rows"),
        ({"group_by": "site"}, "unseen groups of 'site'"),
        ({"folds": 5, "fold": 2}, "fold 2 of 5: random rows"),
        ({"test_file": "t.csv"}, "the rows of t.csv"),
    ],
)
def test_a_released_record_says_how_it_was_tested_and_what_was_dropped(split, phrase):
    stored = json.loads((RELEASED / "metrics.json").read_bytes())
    stored["config"]["split"] |= split
    stored["data"]["dropped_rows"] = 2
    record = Record(**migrated(stored))
    assert record.tested_on() == phrase
    assert record.remarks() == ["Left out 2 of 42 rows: 2 with missing cells or outliers."]
