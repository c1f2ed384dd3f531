import numpy as np
import pandas as pd
import pytest

from anfis_cli.errors import InputError
from anfis_cli.tables.column import MISSING
from anfis_cli.tables.frame_table import FrameTable
from anfis_cli.tables.meaning import Expected
from anfis_cli.tables.reading import Reading
from tests.tables.made import column_of, opened, values

NAN = np.nan


def assert_numbers(column, numbers):
    np.testing.assert_array_equal(column.numbers, numbers)


@pytest.mark.parametrize("place", [0, 70, 20_000])
def test_a_cell_in_another_unit_is_named_wherever_it_stands(tmp_path, place):
    cells = [f"{row % 50}.5 m" for row in range(20_001)]
    cells[place] = "8 mm"
    table = opened(tmp_path, "x,y\n" + "".join(f"{cell},1\n" for cell in cells))
    (column,), _ = table.read([0])
    assert (column.unit, table.units, column.is_text) == ("m", {"x": "m"}, False)
    assert np.flatnonzero(column.unreadable).tolist() == [place]
    assert table.why_no_number("8 mm", column) == "'8 mm' is in mm, but the column is in m"


def test_names_that_look_like_quantities_stay_categories(tmp_path):
    for names in (["1 room", "2 rooms", "3 rooms"], ["<18", "18-65", ">65"], ["<5", ">5"]):
        assert column_of(tmp_path, names * 5).is_text
    assert column_of(tmp_path, ["36 months"] * 2, as_codes=True).categories[0] == ("36 months",)


def test_percentages_are_fractions_in_a_file_and_in_a_frame(tmp_path):
    cells = ["30%", "7.1 %", "0.25", "25"]
    frame = FrameTable("X", pd.DataFrame({"x": cells}))
    for column in (column_of(tmp_path, [*cells, "1%"]), frame.read([0])[0][0]):
        assert column.unit == "%"
        np.testing.assert_array_equal(column.numbers[:4], [0.3, 0.071, 0.25, NAN])


@pytest.mark.parametrize(
    ("like", "numbers"),
    [
        (Expected("m", 1, 9), [5, NAN, NAN, 0.3, 30, NAN]),
        (Expected("%", 0.1, 0.5), [NAN, NAN, NAN, 0.3, NAN, 0.3]),
        (Expected("", 0.1, 0.5), [NAN, NAN, NAN, 0.3, 30, 0.3]),
        (Expected("", 10, 50), [NAN, NAN, NAN, 0.3, 30, NAN]),
        (Expected("", 10, 50, named_unit="%"), [NAN, NAN, NAN, 0.3, 30, 30]),
        (Expected("", 10, 50, named_unit="m"), [5, NAN, NAN, 0.3, 30, NAN]),
    ],
)
def test_new_cells_are_read_only_in_the_training_unit(tmp_path, like, numbers):
    assert_numbers(column_of(tmp_path, ["5 m", "5 mm", "6 mm", "0.3", "30", "30%"], like), numbers)


def test_a_row_of_units_counts_as_the_cells_unit(tmp_path):
    (trained,), _ = opened(tmp_path, "x,y\nm,kg\n1.5,2\n3,4\n").read([0])
    with pytest.raises(InputError, match=r"'x' in mm, but the training rows have it in m\."):
        opened(tmp_path, "x,y\nmm,kg\n1.5,2\n3,4\n").read([0], (), {0: Expected.like(trained)})


def test_the_tables_own_marks_are_missing(tmp_path):
    cells, marks = ["ND", "1.5", "-200", "nd ", "-200.0", "2"], ("ND", "-200")
    frame = FrameTable("X", pd.DataFrame({"x": cells}), Reading(missing_values=marks))
    for column in (column_of(tmp_path, cells, missing_values=marks), frame.read([0])[0][0]):
        assert_numbers(column, [NAN, 1.5, NAN, NAN, NAN, 2])
        assert not column.unreadable.any()
    column = column_of(tmp_path, ["brick", "ND", "wood"], missing_values=marks)
    assert column.categories[1].tolist() == [0, MISSING, 1]
    table = opened(tmp_path, "a,b\nND,ND\n1,2\n3,4\nND,\n", missing_values=marks)
    assert len(values(table, 2)) == 4 and not table.notes


@pytest.mark.parametrize(
    ("key", "numbers"),
    [("limit", [0.5, 100]), ("half", [0.25, 100]), ("missing", [NAN, NAN]), (None, [NAN, NAN])],
)
def test_cells_beyond_a_limit_follow_the_key(tmp_path, key, numbers):
    column = column_of(tmp_path, ["<0.5", "> 100", *["<0.5"] * 9, "3.5"], below_limit=key)
    np.testing.assert_array_equal(column.numbers[:2], numbers)
    assert not column.is_text and column.unreadable.any() == (key is None)


def test_codes_keep_what_tells_them_apart(tmp_path):
    def levels(*cells, **options):
        return column_of(tmp_path, cells, **options).categories[0]

    assert levels("1.1", "1.10", "1.20", "2", "2.0", as_codes=True) == ("1.1", "1.10", "1.2", "2")
    assert levels("1.1", "1.10", "A", "B", "C") == ("1.1", "1.10", "A", "B", "C")
    assert levels("No", "no", "No", "NO", "Yes", "yes", "Yes") == ("No", "Yes")
    assert levels("Aa", "AA", "aa") == ("AA", "Aa", "aa")


@pytest.mark.parametrize("separator", ",;\t| ")
def test_a_point_before_three_digits_is_doubtful_with_every_separator(tmp_path, separator):
    text = "area,price\n193,343.100\n84,155.870\n".replace(",", separator)
    table = opened(tmp_path, text)
    assert table.read([1])[0][0].unreadable.all()
    assert "data.decimal" in table.why_no_number("343.100")
    assert values(opened(tmp_path, text, decimal=","), 2)[0] == [193, 343_100]
    settled_late = text + f"1{separator}2\n" * 6000 + f"1{separator}0.5\n"
    assert values(opened(tmp_path, settled_late), 2)[0] == [193, 343.1]


def test_three_decimals_throughout_or_like_the_training_rows_are_decimals(tmp_path):
    assert values(opened(tmp_path, "a,b\n1.250,3.125\n"), 2) == [[1.25, 3.125]]
    for like, number in ((Expected("", 1, 9), 1.25), (Expected("", 500, 5000), NAN)):
        assert_numbers(
            opened(tmp_path, "a\tb\n1.250\t3\n").read([0], (), {0: like})[0][0], [number]
        )
