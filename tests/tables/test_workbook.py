import numpy as np
import openpyxl
import pytest
import xlsxwriter

from anfis_cli.errors import InputError
from anfis_cli.tables.column import MISSING
from anfis_cli.tables.file_table import FileTable
from anfis_cli.tables.reading import Reading


def test_merged_cells_two_header_rows_and_a_summary(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B1:E1", "A title")
        sheet.merge_range("B2:B3", "mix")
        sheet.merge_range("C2:D2", "Building")
        sheet.merge_range("E2:E3", "price")
        sheet.write_row("C3", ["area", "age"])
        sheet.merge_range("B4:B6", "A")
        sheet.merge_range("B7:B9", "B")
        for row in range(6):
            sheet.write_row(3 + row, 2, [row + 0.5, 7, 2 * row])
        sheet.write_row("B11", ["Mean", "=AVERAGE(C4:C9)", 7, 5])
        sheet.merge_range("B12:E12", "Measured in May")
    table = FileTable(tmp_path / "book.xlsx", Reading())
    assert table.names == ["mix", "area", "age", "price"]
    assert table.headings == {"area": "Building", "age": "Building"}
    (mix, price), lines = table.read([0, 3])
    assert (mix.words, price.numbers.tolist()) == (list("AAABBB"), [0, 2, 4, 6, 8, 10])
    assert lines.tolist() == [4, 5, 6, 7, 8, 9] and "row 11 and below" in table.notes[0]


def test_every_kind_of_error_cell_is_missing(tmp_path):
    errors = ["#DIV/0!", "#SPILL!", "#CALC!", "#FIELD!", "#BUSY!", "#GETTING_DATA", "#FUTURE!"]
    book = openpyxl.Workbook()
    book.active.append(["zone", "x", "y"])
    for error in errors:
        book.active.append(["north", 1.5, 2])
        book.active.append([error, error, 2])
        for cell in book.active[book.active.max_row][:2]:
            cell.data_type = "e"
    book.save(tmp_path / "book.xlsx")
    (zone, x), _ = FileTable(tmp_path / "book.xlsx", Reading()).read([0, 1])
    assert zone.categories[1].tolist() == [0, MISSING] * len(errors)
    assert np.isnan(x.numbers[1::2]).all() and not x.unreadable.any()


def with_formulas(path, results):
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("Notes")
        sheet = book.add_worksheet("Data")
        sheet.write_row("B1", ["a", "b", "twice"])
        for row, result in enumerate(results, start=1):
            sheet.write_row(row, 1, [row - 1, 0.5])
            sheet.write_formula(row, 3, f"=2*B{row + 1}", None, result)
    return path


def test_formulas_without_a_result_are_refused_where_they_are_used(tmp_path):
    zeros = with_formulas(tmp_path / "zeros.xlsx", [0, 0, 0])
    openpyxl.load_workbook(zeros).save(tmp_path / "empty.xlsx")
    for path in (zeros, tmp_path / "empty.xlsx"):
        table = FileTable(path, Reading())
        assert table.read([0])[0][0].numbers.tolist() == [0, 1, 2]
        with pytest.raises(InputError, match=r"cell D2: .*never been calculated.*save it"):
            table.read([0, 2])
    table = FileTable(with_formulas(tmp_path / "stored.xlsx", [0, 2, 4]), Reading())
    assert table.read([2])[0][0].numbers.tolist() == [0, 2, 4]
