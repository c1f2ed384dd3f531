import datetime

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from anfis_cli.errors import InputError
from anfis_cli.tables.file_table import FileTable
from anfis_cli.tables.frame_table import FrameTable
from anfis_cli.tables.meaning import Expected
from anfis_cli.tables.reading import Reading
from tests.tables.made import column_of


def days(*moments):
    return [np.datetime64(each, "s").astype(int) / 86_400 for each in moments]


SPELLINGS = [
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%dT%H:%M:%S+02:00",
    "%Y-%m-%dT%H:%M:%S.000Z",
    "%Y-%m-%d %H:%M UTC",
    "%Y%m%dT%H%M%S",
    "%Y/%m/%d %H:%M",
    "%d.%m.%Y %H:%M",
    "%d/%m/%Y %H:%M",
    "%d-%m-%Y %H:%M",
    "%m/%d/%y %I:%M %p",
    "%d-%b-%Y %H:%M:%S",
    "%A, %B %d, %Y %I:%M:%S %p",
    "%a, %d %b %Y %H:%M:%S +0100",
]


@pytest.mark.parametrize("spelling", SPELLINGS)
@given(st.datetimes(datetime.datetime(1970, 1, 1), datetime.datetime(2060, 1, 1)))
def test_every_spelling_gives_the_wall_clock(tmp_path_factory, spelling, moment):
    moments = [moment.replace(second=0, microsecond=0), datetime.datetime(2024, 1, 31, 0, 5)]
    column = column_of(tmp_path_factory.getbasetemp(), [f"{each:{spelling}}" for each in moments])
    assert column.is_timestamp and not column.is_text
    assert column.numbers == pytest.approx(days(*moments), abs=1e-9, rel=0)


def test_energyplus_has_no_year_and_ends_its_days_at_24(tmp_path):
    column = column_of(tmp_path, [" 01/02  23:00:00", " 01/02  24:00:00", " 01/03  01:00:00"])
    assert column.numbers == pytest.approx(days("2017-01-02T23", "2017-01-03", "2017-01-03T01"))
    leap = column_of(tmp_path, [" 02/28  24:00:00", " 02/29  24:00:00", " 03/01  24:00:00"])
    assert np.diff(leap.numbers).tolist() == [1, 1]


def test_the_order_of_day_and_month_is_never_guessed(tmp_path):
    doubtful = ["01/02/2024", "02/02/2024"]
    with pytest.raises(InputError, match=r"'01/02/2024'.*data\.date_order"):
        column_of(tmp_path, doubtful)
    with pytest.raises(InputError, match=r"day first in '13/02/2024'.*month first in '02/14/2024'"):
        column_of(tmp_path, [*doubtful, "13/02/2024", "02/14/2024"])
    assert column_of(tmp_path, doubtful, date_order="mdy").text(0) == "2024-01-02"
    late = column_of(tmp_path, [*doubtful * 9000, "13/02/2024"])
    assert (late.text(0), late.date_order) == ("2024-02-01", "dmy")


def test_the_training_order_settles_only_what_is_doubtful(tmp_path):
    like = Expected(is_timestamp=True, date_order="mdy")
    assert column_of(tmp_path, ["01/02/2024"], like).text(0) == "2024-01-02"
    assert column_of(tmp_path, ["01/02/2024", "13/02/2024"], like).text(0) == "2024-02-01"
    assert column_of(tmp_path, ["45000"], like).unreadable.all()


def test_a_bad_date_is_unreadable_and_codes_are_no_dates(tmp_path):
    column = column_of(tmp_path, ["2024-02-28", "2024-02-30", "", "2024-03-01"])
    assert column.unreadable.tolist() == [False, True, False, False]
    for codes in (["1.2.10", "1.3.11"], ["1/2", "3/4"], ["May", "June"], ["10-20", "20-30"]):
        assert column_of(tmp_path, codes).is_text


def test_times_and_durations_are_hours(tmp_path):
    texts = ["7:30", "07:30:36", "12:15 AM", "1:30 pm", "36:00", "-0:30", "1 day, 2:00:00"]
    column = column_of(tmp_path, texts)
    assert column.unit == "h"
    assert column.numbers == pytest.approx([7.5, 7.51, 0.25, 13.5, 36, -0.5, 26])


def test_workbooks_and_frames_give_the_same(tmp_path):
    moment, clock = datetime.datetime(2024, 3, 31, 2, 30), datetime.time(6, 45)
    row = [moment, clock, datetime.timedelta(hours=30)]
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["when", "clock", "took"])
        for position, code in enumerate(["yyyy-mm-dd hh:mm", "hh:mm", "[h]:mm"]):
            sheet.write(1, position, row[position], book.add_format({"num_format": code}))
    frame = pd.DataFrame([row], columns=["when", "clock", "took"])
    zoned = frame.assign(when=frame.when.dt.tz_localize("Asia/Tokyo"))
    tables = [FrameTable("X", frame), FrameTable("X", zoned)]
    for table in [FileTable(tmp_path / "book.xlsx", Reading()), *tables]:
        found = [column.numbers[0] for column in table.read(range(3))[0]]
        assert found == pytest.approx([*days(moment), 6.75, 30], abs=1e-6, rel=0)
    array = FrameTable("X", np.array([[moment], ["NaT"]], dtype="datetime64[ns]"))
    np.testing.assert_allclose(array.read([0])[0][0].numbers, [*days(moment), np.nan])


@pytest.mark.parametrize("spelling", ["%d %B %Y", "%b. %d, %Y", "%d%b%Y"])
def test_every_months_name(tmp_path, spelling):
    dates = [datetime.date(2024, month, 3) for month in range(1, 13)]
    column = column_of(tmp_path, [f"{each:{spelling}}" for each in dates])
    assert column.numbers.tolist() == days(*dates)
