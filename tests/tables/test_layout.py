"""Where the table is: notes above and below it, and headers of two rows."""

import pytest

from anfis_cli.errors import InputError
from tests.tables.made import opened, values

ROWS = [[row + 0.5, 2.0 * row, 30.0 - row] for row in range(24)]
BODY = "".join(f"{a},{b},{c}\n" for a, b, c in ROWS)
NAMED = "name,a,b\n" + "".join(f"S{row},{row}.5,3\n" for row in range(9))
STATION = 'PLACE,Town,1,10.5,20.5\nDESIGN,1,2.5,3.5,4.5,5.5,6.5\n"Raw" data\nPERIODS,1\n'


@pytest.mark.parametrize("header", ["a,b,c\n", ""])
@pytest.mark.parametrize("above", ["", STATION])
@pytest.mark.parametrize(
    "below",
    [
        "\na: reading (m)\nb: bearing (0 = up, 90 = right)\n\nAn office, 2030-2031\n",
        "Measured in May, by hand, at noon, in shade, twice\n",
        "\nCopyright,2024\n",
        '"Raw" values\n',
        "\nMean,1,2\nCV,3,4\n",
    ],
)
def test_notes_with_separators_are_skipped(tmp_path, above, header, below):
    table = opened(tmp_path, above + header + BODY + below)
    assert (values(table), len(table.names), table.has_header) == (ROWS, 3, bool(header))
    assert "read as totals or notes" in table.notes[-1]


def test_the_keys_skip_what_the_reader_would_not(tmp_path):
    text = f"1,2,3\n\na,b,c\n{BODY}1,2,3\n\n4,5,6,7\n\n"
    assert values(opened(tmp_path, text, header=3, footer=3)) == ROWS
    with pytest.raises(InputError, match=r"line 30 has 4 cells.*data\.footer"):
        values(opened(tmp_path, text, header=3))
    assert values(opened(tmp_path, STATION + BODY, header=False)) == ROWS
    assert len(values(opened(tmp_path, NAMED + "Total,1,2\n", footer=0))) == 10
    with pytest.raises(InputError, match="leaves no row"):
        opened(tmp_path, NAMED, footer=99)


@pytest.mark.parametrize(
    ("below", "rows"),
    [
        ("\nMean,1,2\n", 9),
        ("Mean,1,2\nSD,1,2\nMin,1,2\nMax,1,2\n", 9),
        ("Max,1,2\n", 10),
        ("\nS9,1,2\nMax,1,2\n", 11),
        ("\nS9,1o,2\n", 10),
        ("\nS9,,2\n", 10),
        ("New wing,,\n", 10),
    ],
)
def test_summaries_are_told_from_observations(tmp_path, below, rows):
    assert len(values(opened(tmp_path, NAMED + below))) == rows


@pytest.mark.parametrize(
    ("header", "headings"),
    [
        ("Inputs,,Output\na,b,c\n", {"a": "Inputs", "b": "Inputs", "c": "Output"}),
        (",Outputs,\na,b,c\n", {"b": "Outputs", "c": "Outputs"}),
        ("Size,,c\na,b,\n", {"a": "Size", "b": "Size"}),
        ("A title,,\na,b,c\n", {}),
    ],
)
def test_two_header_rows_give_names_and_headings(tmp_path, header, headings):
    table = opened(tmp_path, header + BODY)
    assert (table.names, table.headings, values(table)) == (["a", "b", "c"], headings, ROWS)


@pytest.mark.parametrize("header", ["a,b\n", "a,b,,\n"])
def test_cells_that_decimal_commas_have_split_are_refused(tmp_path, header):
    with pytest.raises(InputError, match="decimal commas seem to have split"):
        opened(tmp_path, header + "2,3,26,3\n4,9,10,\n4,5,13,4\n")
