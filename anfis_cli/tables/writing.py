"""A table's own cells with one more column, as CSV or as a workbook."""

import csv
import datetime
import io
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from anfis_cli.arrays import Floats
from anfis_cli.errors import InputError
from anfis_cli.tables.cells import Cell, text_of, to_number
from anfis_cli.tables.file_table import Block, FileTable

Extended = Iterable[tuple[Block, Floats]]
"""Blocks, each with its part of the new column. NaN is an empty cell."""

SHEET_ROWS = 1_048_576
_FORMULA = re.compile(r"\s*(=|[-+@].*[(|!])", re.DOTALL)
# A spreadsheet would drop the zeros of 007, the plus of a telephone number and a 16th digit.
_CODE = re.compile(r"\s*(0\d+|\+\d+|\d{16,}|\d+[eE]\d+|\(.*\)|.*-|.*\d\s\d.*)\s*")
_TIME_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def csv_pieces(table: FileTable, name: str, blocks: Extended, tabs: bool = False) -> Iterator[str]:
    """CSV text. A table with semicolons or decimal commas gets them back, to open as it did."""
    from_workbook = table.source.separator is None
    decimal = "," if table.decimal == "," and not from_workbook else "."
    separator = "\t" if tabs else ";" if decimal == "," or table.source.separator == ";" else ","
    header = [[*(table.header or table.names), name]]
    for block, values in blocks:
        texts = [repr(value).replace(".", decimal) for value in values.tolist()]
        for row, text in zip(block.rows, texts, strict=True):
            row.append("" if text == "nan" else text)
        rows, header = header + block.rows, []
        if from_workbook:
            rows = [[_inert(cell) for cell in row] for row in rows]
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=separator, lineterminator="\n").writerows(rows)
        yield buffer.getvalue()


def _inert(cell: Cell) -> str:
    """What was text in a workbook must not turn into a formula when the CSV is opened."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else text_of(cell)


def write_workbook(path: Path, table: FileTable, name: str, blocks: Extended) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    too_long = InputError(f"A workbook holds {SHEET_ROWS:,} rows. Write a .csv file instead.")
    if table.source.count_lines() > SHEET_ROWS:
        raise too_long
    try:
        with xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": path.parent}) as book:
            sheet = book.add_worksheet("Predictions")
            sheet.freeze_panes(1, 0)
            header = [*(table.header or table.names), name]
            for position, title in enumerate(header):
                sheet.set_column(position, position, min(max(len(str(title)) + 2, 11), 40))
            formats = {
                kind: book.add_format({"num_format": code}) for kind, code in _TIME_FORMATS.items()
            }
            _write_row(sheet, 0, header, formats)
            for index, row in enumerate(_typed_rows(table, blocks), start=1):
                if index == SHEET_ROWS:
                    raise too_long
                _write_row(sheet, index, row, formats)
    except FileCreateError as error:
        raise error.args[0] from None  # the OSError that it wraps


def _typed_rows(table: FileTable, blocks: Extended) -> Iterator[list[Cell]]:
    def typed(text: str) -> Cell:
        number = math.nan if _CODE.fullmatch(text) else to_number(text, table.decimal)
        return text if math.isnan(number) else number

    for block, values in blocks:
        for row, value in zip(block.rows, values.tolist(), strict=True):
            cells = map(typed, row) if table.source.separator else row
            yield [*cells, "" if math.isnan(value) else value]


def _write_row(sheet: Any, index: int, row: list[Cell], formats: dict[type, Any]) -> None:
    for position, cell in enumerate(row):
        if not isinstance(cell, str):
            sheet.write(index, position, cell, formats.get(type(cell)))
        elif cell.startswith("<r>") and cell.endswith("</r>"):
            # write_string would pass this through as the file's own XML.
            sheet.write_rich_string(index, position, cell[0], cell[1], cell[2:])
        elif cell and sheet.write_string(index, position, cell):
            raise InputError(f"Row {index + 1} has a cell too long for a workbook. Write .csv.")
