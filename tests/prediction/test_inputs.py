"""Gaps, units, marks and timestamps, on a model whose answers can be worked out by hand."""

import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from anfis_cli.errors import InputError
from anfis_cli.model.calendar import Origin
from anfis_cli.model.model import Ensemble, Model
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import SHAPES
from anfis_cli.model.variables import Category, Number
from anfis_cli.prediction.file_prediction import FilePrediction
from anfis_cli.prediction.predictor import Predictor
from anfis_cli.tables.file_table import FileTable
from anfis_cli.tables.reading import Reading
from anfis_cli.tables.writing import csv_pieces, write_workbook

NAN = np.nan
HOUR, WEEKDAY = Origin("time", "hour"), Origin("time", "weekday")
CALENDAR = [
    Number(HOUR.name, 0, 24, origin=HOUR, fill=12),
    Category(WEEKDAY.name, ("Friday", "Monday"), origin=WEEKDAY),
]


def summing(inputs, takes_gaps=True, **data):
    """It adds up the numbers, and 100 times each category's position."""
    slopes = [100 * np.arange(each.width) if each.levels else [1 / each.gain] for each in inputs]
    line = np.concatenate([*slopes, [sum(each.middle for each in inputs)]])[None]
    flat = np.zeros((1, line.size - 1))
    rules = RuleBase(SHAPES["gaussian"], flat, flat, line)
    model = Model(tuple(inputs), Number("y", -1, 1), (Ensemble((rules,)),), takes_gaps=takes_gaps)
    return Predictor(model, data)


@pytest.fixture
def predicted(tmp_path):
    def call(predictor, text, **reading):
        (tmp_path / "new.csv").write_text(text, encoding="utf-8")
        table = FileTable(tmp_path / "new.csv", predictor.reading(Reading(**reading, prefix="--")))
        prediction = FilePrediction(predictor, table)
        values = np.concatenate([prediction.columns(block)[0] for block in table.blocks()])
        return pytest.approx(values.tolist(), nan_ok=True), "\n".join(
            prediction.concerns.messages()
        )

    return call


def test_gaps_are_predicted_and_counted_but_typos_are_not(predicted):
    inputs = [Number("a", 0, 9, fill=4), Number("b", 0, 9, fill=5)]
    text = "a,b\n1,2\n,2\nn/a,?\n1o,2\n"
    values, messages = predicted(summing(inputs), text)
    assert values == [3, 6, 9, NAN]
    assert "2 rows predicted with missing inputs: 2 in 'a', 1 in 'b'." in messages
    assert "line 5, column 'a': '1o' is not a number" in messages
    assert predicted(summing(inputs, takes_gaps=False), text)[0] == [3, NAN, NAN, NAN]


def test_the_runs_marks_and_limits_apply_unless_overridden(predicted):
    inputs = [Number("a", 0, 9, fill=4), Number("b", 0, 9)]
    predictor = summing(inputs, missing_values=["ND", "-200"], below_limit="half")
    text = "a,b\nND,0\n-200,0\n<0.5,0\nlost,0\n"
    assert predicted(predictor, text)[0] == [4, 4, 0.25, NAN]
    given = {"below_limit": "limit", "missing_values": ("lost",)}
    assert predicted(predictor, text, **given)[0] == [4, 4, 0.5, 4]
    with pytest.warns(UserWarning, match="missing inputs: 1 in 'a'"):
        assert predictor.predict(np.array([[-200, 1], [2, 1]])) == pytest.approx([5, 3])


def test_another_unit_is_named_and_gets_no_number(predicted):
    predictor = summing([Number("a", 1, 9, unit="m"), Number("b", 0.1, 0.5, unit="%")])
    values, messages = predicted(predictor, "a,b\n5 mm,30%\n5 m,30%\n5,0.3\n5,30\n5,60%\n")
    assert values == [NAN, 5.3, 5.3, NAN, 5.6]
    assert "line 2, column 'a': '5 mm' is in mm, but the column is in m" in messages
    assert "line 5, column 'b': '30' has no % sign" in messages
    assert "60%, trained on 10% to 50%" in messages


def test_codes_match_as_typed_before_they_match_as_numbers(predicted):
    predictor = summing([Category("a", ("1.1", "1.10", "2.5", "No")), Number("b", 0, 1)])
    assert predicted(predictor, "a,b\n1.1,0\n1.10,0\n2.50,0\nno,0\n")[0] == [0, 100, 200, 300]


def test_calendar_inputs_come_from_the_timestamp(predicted):
    predictor = summing(CALENDAR)
    assert predictor.inputs == ["time"]
    times = ["2024-03-01 07:30", "2024-03-03 24:00", "2024-03-02 01:00", "?", "soon"]
    values, messages = predicted(predictor, "time,x\n" + "".join(f"{each},1\n" for each in times))
    assert values == [7.5, 100, NAN, 62, NAN]
    assert "line 4, column 'time': 'Saturday' is not among" in messages
    assert messages.count("'soon' is not a date") == 1 and "1 in 'time'" in messages
    frame = pd.DataFrame({"time": pd.to_datetime(["2024-03-04 06:00"])})
    assert list(predictor.predict(frame)) == pytest.approx([106])


def test_the_whole_new_table_decides_the_order_of_day_and_month_before_the_run(predicted):
    doubtful = "time,x\n" + "01/03/2024 06:00,1\n"
    with pytest.raises(InputError, match="--date-order"):
        predicted(summing(CALENDAR), doubtful)
    assert predicted(summing(CALENDAR, date_order="dmy"), doubtful)[0] == [6]
    long = doubtful + "01/03/2024 06:00,1\n" * 999 + "18/03/2024 06:00,1\n"
    assert predicted(summing(CALENDAR, date_order="mdy"), long)[0] == [6] * 1000 + [106]


def test_the_writers_take_several_new_columns(tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n1,2\n3,4\nTotal,6\n")
    table = FileTable(tmp_path / "t.csv", Reading())
    new = [np.array([0.5, NAN]), np.array([True, False]), np.ma.array([True, True], mask=[1, 0])]
    blocks = [(block, new) for block in table.blocks()]
    rows = csv.reader(io.StringIO("".join(csv_pieces(table, list("xyz"), blocks))))
    assert [row[2:] for row in rows] == [
        list("xyz"),
        ["0.5", "true", ""],
        ["", "false", "true"],
        [""] * 3,
    ]
    write_workbook(tmp_path / "t.xlsx", table, list("xyz"), blocks)
    rows = list(openpyxl.load_workbook(tmp_path / "t.xlsx").active.values)
    assert rows[1:3] == [(1, 2, 0.5, True, None), (3, 4, None, False, True)]
