import codecs
import datetime
import math

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from anfis_cli.errors import InputError
from anfis_cli.tables import limits
from anfis_cli.tables.cells import plain_numbers, to_number
from anfis_cli.tables.file_table import FileTable
from anfis_cli.tables.reading import Reading
from tests.tables.made import opened, values

VALUES = [[1.5, 1200.0, -3.0], [2.25, 30.0, 4.0], [0.5, 7.0, 5.5]]
BODY = "1.5,1200,-3\n2.25,30,4\n0.5,7,5.5\n"
CLEAN = "a,b,c\n" + BODY


FORMS = {
    "clean": CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned by spaces": "# a    b  c\n 1.5 1200\t-3 \n2.25   30  4\n 0.5    7  5.5\n",
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas between spaces": CLEAN.replace(",", " ").replace(".", ","),
    "quoted decimal commas": 'a,b,c\n"1,5",1200,-3\n"2,25",30,4\n"0,5",7,"5,5"\n',
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "thousands points": "a;b;c\n1,5;1.200;-3\n2,25;30;4\n0,5;7;5,5\n",
    "thousands spaces": CLEAN.replace("1200", "1\u00a0200"),
    "typographic minus": CLEAN.replace("-", "−"),
    "accountant's minus": CLEAN.replace("-3", "(3)"),
    "title": "Results of 2024, second try\n\n" + CLEAN,
    "padded title": "Exported,2024,\n,,\n" + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "group names": "inputs,,output\n" + CLEAN,
    "units row": "a,b,c\nm,kg,-\n" + BODY,
    "units in cells": "a,b,c\n1.5 kg,$1200,-300%\n2.25 kg,$30,400%\n0.5 kg,$7,550%\n",
    "totals": CLEAN + "Total,1237,6.5\nSource: my notebook\n",
    "empty rows and columns": CLEAN.replace("\n", ",,\n\n,,,,\n"),
    "stray spaces": ' a, "b", c \n' + BODY.replace(",", " , "),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_table(tmp_path, form):
    table = opened(tmp_path, FORMS[form])
    assert table.names[:3] == ["a", "b", "c"]
    assert values(table) == VALUES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("name", ["Höhe (m²)", "é", "°C ± µ", "€ – año"])
def test_names_survive_their_encoding(tmp_path, encoding, name):
    table = opened(tmp_path, f"{name},b,c\n{BODY}".encode(encoding))
    assert (table.names[0], values(table)) == (name, VALUES)


@given(st.text(st.characters(min_codepoint=0xA1, categories=["L", "N", "S", "P"]), min_size=1))
def test_utf_8_is_never_taken_for_another_encoding(tmp_path_factory, name):
    table = opened(tmp_path_factory.getbasetemp(), f"{name},b,c\n{BODY}")
    assert table.header[0] == name


def test_other_encodings_are_settled_by_the_key(tmp_path):
    assert opened(tmp_path, codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be")).names[0] == "a"
    polish = f"długość,b,c\n{BODY}".encode("cp1250")
    assert opened(tmp_path, polish, encoding="cp1250").names[0] == "długość"
    with pytest.raises(InputError, match=r"data\.encoding"):
        opened(tmp_path, polish).find("długość", "data.target")


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("", ["column_1", "column_2", "column_3"]),
        ("A title\n", ["column_1", "column_2", "column_3"]),
        ("x,2020,2021\n", ["x", "2020", "2021"]),
        ("2019,2020,2021\n", ["2019", "2020", "2021"]),
        ("0,1,2\n", ["0", "1", "2"]),
        (",NA,b\n", ["column_1", "NA", "b"]),
        ("a,a,b\n", ["a (column_1)", "a (column_2)", "b"]),
    ],
)
def test_unusual_headers(tmp_path, header, names):
    table = opened(tmp_path, header + BODY)
    assert (table.names, values(table)) == (names, VALUES)


def test_a_bad_first_row_is_neither_header_nor_title(tmp_path):
    assert len(values(opened(tmp_path, "1.5,oops,2.5\n" + BODY))) == 4
    assert len(values(opened(tmp_path, "1.5,,\n" + BODY))) == 4
    assert len(values(opened(tmp_path, "a,b,c\n1,oops,\n" + BODY))) == 4


def test_finding_columns(tmp_path):
    table = opened(tmp_path, "Wall  Area,x,x,2020,1\n" + "1.5,2,3,4,5\n" * 3)
    assert [table.find(key, "k") for key in ("wall_area", 2, 2020, "1")] == [0, 1, 3, 4]
    for key, message in [("x", "several"), (1, "in quotes"), ("wal area", "Wall Area"), (9, "no ")]:
        with pytest.raises(InputError, match=message):
            table.find(key, "k")


def test_lines_count_blank_lines_and_breaks_inside_cells(tmp_path):
    table = opened(tmp_path, 'a,b\n\n1,"two\nlines"\n2,x\n')
    assert table.read([0])[1].tolist() == [3, 5]


@pytest.mark.parametrize(
    ("content", "reading", "message"),
    [
        ("", {}, "is empty"),
        ("a,b\n", {}, "no rows"),
        (CLEAN + "1,5,2,3\n", {}, "line 5 has 4 cells"),
        ("a b c\n1 2 3\n4 5\n6 7 8\n", {}, "line 3 has 2 cells"),
        (CLEAN + '1,"2,3\n4,5,6\n', {}, "line 5: a quotation mark"),
        (CLEAN.encode("utf-16-le"), {}, r"data\.encoding"),
        (CLEAN, {"encoding": "nonsense"}, r"data\.encoding"),
        (CLEAN, {"separator": "ab"}, "one character"),
        (CLEAN, {"header": 40}, "line 40 is empty"),
        (b"PK\x03\x04 cut off", {}, "not a workbook"),
        ("x" * 1_100_000, {}, "1,000,000 characters"),
        ("1," * 2500, {}, "2,000 columns"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_refusals_name_their_cause(tmp_path, content, reading, message):
    with pytest.raises(InputError, match=message):
        values(opened(tmp_path, content, **reading))


def test_too_many_rows_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 10)
    with pytest.raises(InputError, match="more than 10 rows"):
        values(opened(tmp_path, CLEAN + BODY * 3))


def test_blocks_lose_no_row(tmp_path):
    table = opened(tmp_path, "a,b\n" + "".join(f"{row},0.5\n" for row in range(60_000)))
    assert np.array_equal(table.read([0])[0][0].numbers, np.arange(60_000))


def test_workbook_sheets_and_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet("Notes").write(0, 0, "About this file")
        book.add_worksheet("Empty")
        for name, first in (("Data", 1.5), ("More", 9)):
            sheet = book.add_worksheet(name)
            for row, cells in enumerate([["a", "b", "c"], [first, "1200", -3], *VALUES[1:]]):
                sheet.write_row(row + 2, 1, cells)
    table = FileTable(tmp_path / "book.xlsx", Reading())
    assert values(table) == VALUES
    assert table.read([0])[1].tolist() == [4, 5, 6]
    for sheet in ("more", 4):
        assert values(FileTable(tmp_path / "book.xlsx", Reading(sheet=sheet)))[0][0] == 9
    with pytest.raises(InputError, match="Notes, Empty, Data, More"):
        FileTable(tmp_path / "book.xlsx", Reading(sheet="Other"))


def test_a_stray_cell_far_out_on_a_sheet_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "a")
        sheet.write(1_000_000, 16_000, 1)
    with pytest.raises(InputError, match="limit"):
        FileTable(tmp_path / "book.xlsx", Reading())


@pytest.mark.parametrize(
    "cell",
    ["1_000", "inf", "1e999", "10²", "½", "1.2.3", "12,34.5", "1-2", True, datetime.date.min],
)
def test_near_numbers_are_not_numbers(cell):
    assert math.isnan(to_number(cell, "."))
    assert np.isnan(plain_numbers([cell], ".")).all()


@given(st.floats(allow_nan=False, allow_infinity=False), st.sampled_from(".,"))
def test_quick_and_careful_parsing_are_both_exact(number, decimal):
    text = repr(number).replace(".", decimal)
    assert plain_numbers([text], decimal)[0] == to_number(text, decimal) == number


def test_a_last_row_that_only_sounds_like_a_summary_is_data(tmp_path):
    assert len(values(opened(tmp_path, "grade,x\ngood,1\npoor,2\naverage,3\n"), 2)) == 3
    assert len(values(opened(tmp_path, CLEAN + "Average,412,2\n\0\0\n"))) == 3
