"""The estimator's rows, against a table that looks at every cell."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from anfis_cli.errors import InputError
from anfis_cli.model.calendar import WEEKDAYS, Origin
from anfis_cli.model.model import Model
from anfis_cli.model.variables import UNSEEN, Category, Number
from anfis_cli.prediction.frame_inputs import FrameInputs
from anfis_cli.prediction.inputs import InputColumns
from anfis_cli.tables.frame_table import FrameTable
from anfis_cli.tables.reading import Reading

INPUTS = (
    Number("size", 0, 9),
    Category("wall", ("1", "2.5", "True", "brick")),
    Number("hour of when", 0, 23, origin=Origin("when", "hour")),
    Category("weekday of when", WEEKDAYS[:5], Origin("when", "weekday")),
    Number("share", 0, 1, unit="%"),
)
MONDAY = datetime.datetime(2024, 3, 11, 14, 30)
PLAIN = {"size": [1.5, 2], "wall": ["brick"] * 2, "when": [MONDAY] * 2, "share": [0.5, 0.25]}
ROW_COUNTS = pytest.mark.parametrize("copies", [1, 50], ids=["few rows", "many rows"])


def frame_with(copies, **columns):
    return pd.concat([pd.DataFrame(PLAIN | columns)] * copies, ignore_index=True)


def read(rows, inputs=INPUTS, takes_gaps=True, marks=()):
    """What the reader gives, what a table gives, and the warnings."""
    needed = InputColumns(Model(inputs, Number("y", 0, 1), (), takes_gaps=takes_gaps))
    reading, warnings = Reading(missing_values=marks, prefix=""), []
    found = FrameInputs(needed, needed.names, reading, ["wall"]).read(rows, warnings.append)
    positions = range(len(needed.names))
    columns, _ = FrameTable("X", rows, reading).read(positions, *needed.how_to_read(positions))
    return found, needed.matrix(columns), warnings


@ROW_COUNTS
@pytest.mark.parametrize(
    ("name", "values", "expected"),
    [
        ("size", pd.array([3, None], "Int64"), [3, np.nan]),
        ("size", np.float32([0.5, np.nan]), [0.5, np.nan]),
        ("size", [Decimal("1.5"), None], [1.5, np.nan]),
        ("size", [" 4 ", "n/a"], [4, np.nan]),
        ("size", pd.Categorical([7, 8]), [7, 8]),
        ("wall", ["brick", None], [3, np.nan]),
        ("wall", [" Brick", "1.0"], [3, 0]),
        ("wall", pd.array([1, True], object), [0, 2]),
        ("wall", [1.0, 2.5], [0, 1]),
        ("wall", [1, np.nan], [0, np.nan]),
        ("wall", [True, True], [2, 2]),
        ("wall", pd.Categorical(["brick", None], ["glass", "brick"]), [3, np.nan]),
        ("when", [MONDAY, None], [14.5, np.nan]),
        ("when", pd.DatetimeIndex([MONDAY, None], tz="Asia/Tokyo"), [14.5, np.nan]),
        ("when", np.array([MONDAY, "1931-01-01T06:15"], "M8[ns]"), [14.5, 6.25]),
        ("when", ["2024-03-11 14:30", "13/03/2024 06:15"], [14.5, 6.25]),
        ("share", ["30%", 0.5], [0.3, 0.5]),
    ],
)
def test_each_way_to_hold_a_value(copies, name, values, expected):
    frame = frame_with(copies, **{name: values})
    position = {"size": 0, "wall": 1, "when": 2, "share": 4}[name]
    for rows in (frame, frame.to_numpy()):
        found, by_table, warnings = read(rows)
        np.testing.assert_array_equal(found[:, position], expected * copies)
        np.testing.assert_array_equal(found, by_table)
        assert not warnings


@ROW_COUNTS
@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"size": [1, np.inf]}, "row 1, column 'size': 'inf' is not a number"),
        ({"size": [1, -1e200]}, "row 1, column 'size': -1e.200 is too large"),
        ({"size": [True, False]}, "row 0, column 'size': 'True' is not a number"),
        ({"size": [1, np.nan]}, "missing cells in"),
        ({"wall": ["brick", None]}, "missing cells in"),
        ({"when": [MONDAY, None]}, "missing cells in"),
        ({"when": [1.0, 2.0]}, "row 0, column 'when': '1' is not a date"),
        ({"share": [0.5, 30]}, "row 1, column 'share': '30' has no % sign"),
    ],
)
def test_bad_cells_are_refused(copies, columns, message):
    with pytest.raises(InputError, match=message):
        read(frame_with(copies, **columns), takes_gaps=False)


@ROW_COUNTS
def test_each_unseen_level_gets_a_warning(copies):
    sunday = MONDAY - datetime.timedelta(1)
    found, _, warnings = read(frame_with(copies, wall=["brick", "glass"], when=[sunday, MONDAY]))
    assert found[:2, [1, 3]].tolist() == [[3, UNSEEN], [UNSEEN, 0]]
    assert len(warnings) == 2 and "'glass'" in warnings[0] and "'2024-03-10" in warnings[1]


@ROW_COUNTS
def test_the_tables_own_marks_are_gaps_and_the_callers_array_stays_as_it_is(copies):
    rows = np.tile([[1.0], [-999]], (copies, 1))
    found, _, _ = read(rows, INPUTS[:1], marks=("-999",))
    np.testing.assert_array_equal(found[:2, 0], [1, np.nan])
    assert rows[1, 0] == -999
