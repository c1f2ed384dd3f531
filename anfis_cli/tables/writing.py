"""A table's own cells with new columns, as CSV or as a workbook."""

import csv
import datetime
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from anfis_cli.errors import InputError
from anfis_cli.tables.blocks import Block, plain_cell
from anfis_cli.tables.cells import Cell, text_of, to_number
from anfis_cli.tables.file_table import FileTable

Extended = Iterable[tuple[Block, Sequence[np.ndarray]]]
"""Blocks, each with its observations' part of every new column.

A column holds numbers or booleans. NaN, or a masked boolean, is an empty cell.
"""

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


def csv_pieces(
    table: FileTable, names: Sequence[str], blocks: Extended, tabs: bool = False
) -> Iterator[str]:
    """CSV text. A table with semicolons or decimal commas gets them back, to open as it did."""
    own = table.source.separator
    decimal = "," if table.decimal == "," and own else "."
    separator = "\t" if tabs else ";" if decimal == "," or own == ";" else ","

    def lines_of(rows: list[list[Cell]]) -> list[str]:
        lines: list[str] = []
        # With both ends of line as the terminator, a cell that holds either one is quoted.
        writer = csv.writer(SimpleNamespace(write=lines.append), delimiter=separator)
        writer.writerows(rows if own else (map(inert_text, row) for row in rows))
        return [line[:-2] for line in lines]

    header = lines_of([[*(table.header or table.names), *names]])
    for block, columns in blocks:
        lines = _retyped(block.typed_lines, own, separator) or lines_of(block.rows)
        texts = [_texts(block, column, decimal) for column in columns]
        rows = map(separator.join, zip_longest(lines, *texts, fillvalue=""))
        yield "\n".join([*header, *rows, ""])
        header = []


def _retyped(lines: list[str] | None, own: str | None, separator: str) -> list[str] | None:
    """A text file's own lines, if they need no new quotation marks."""
    if not lines or not own or own == separator:
        return lines
    text = "\n".join(lines)
    return None if separator in text or '"' in text else text.replace(own, separator).split("\n")


def _texts(block: Block, column: np.ndarray, decimal: str) -> list[str]:
    if column.dtype == bool:
        return [{True: "true", False: "false", None: ""}[each] for each in column.tolist()]
    texts = block.spell(column)
    for row in np.flatnonzero(np.isnan(column)).tolist():
        texts[row] = ""
    return texts if decimal == "." else [text.replace(".", decimal) for text in texts]


def inert_text(cell: Cell) -> str:
    """What was text in a workbook must not turn into a formula when the CSV is opened."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else text_of(cell)


def write_workbook(path: Path, table: FileTable, names: Sequence[str], blocks: Extended) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    too_long = InputError(f"A workbook holds {SHEET_ROWS:,} rows. Write a .csv file instead.")
    if table.source.count_lines() > SHEET_ROWS:
        raise too_long
    try:
        options = {"constant_memory": True, "tmpdir": path.parent, "remove_timezone": True}
        with xlsxwriter.Workbook(path, options) as book:
            sheet = book.add_worksheet("Predictions")
            sheet.freeze_panes(1, 0)
            header = [*(table.header or table.names), *names]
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

    for block, columns in blocks:
        for row, *values in zip_longest(block.rows, *(column.tolist() for column in columns)):
            cells = map(typed, row) if table.source.separator else row
            yield [*cells, *map(plain_cell, values)]


def _write_row(sheet: Any, index: int, row: list[Cell], formats: dict[type, Any]) -> None:
    for position, cell in enumerate(row):
        if not isinstance(cell, str):
            kind = next((kind for kind in formats if isinstance(cell, kind)), None)
            if kind or isinstance(cell, int | float):
                sheet.write(index, position, cell, kind and formats[kind])
            else:
                sheet.write_string(index, position, str(cell))
        elif cell.startswith("<r>") and cell.endswith("</r>"):
            # write_string would pass this through as the file's own XML.
            sheet.write_rich_string(index, position, cell[0], cell[1], cell[2:])
        elif cell and sheet.write_string(index, position, cell):
            raise InputError(f"Row {index + 1} has a cell too long for a workbook. Write .csv.")
