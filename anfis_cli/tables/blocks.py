"""Consecutive rows of a file, as Python lists or, for a large file, as Arrow columns."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, Self

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.errors import InputError
from anfis_cli.tables.cells import Cell
from anfis_cli.tables.column import Column
from anfis_cli.tables.meaning import typed_column

Row = tuple[int, list[Cell]]
"""The line on which a row starts, from 1, and its cells."""

_PLAIN_NUMBER = {
    None: r"^-?[0-9]+$",
    ".": r"^-?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?$",
    ",": r"^-?[0-9]+(,[0-9]*)?([eE][-+]?[0-9]+)?$",
}


@dataclass(frozen=True)
class RowBlock:
    lines: Sequence[int]
    """Of the observations. Any further rows are totals or notes below the data."""
    rows: list[list[Cell]]
    """All of the table's width."""
    typed_lines = None

    @cached_property
    def _columns(self) -> list[tuple[Cell, ...]]:
        return list(zip(*self.rows, strict=True))

    def column(self, position: int, name: str, decimal: str | None, as_words: bool) -> Column:
        return typed_column(name, self._columns[position][: len(self.lines)], decimal, as_words)

    @staticmethod
    def spell(numbers: Floats) -> list[str]:
        """The shortest text that reads back as each number."""
        return list(map(repr, numbers.tolist()))


@dataclass(frozen=True)
class ArrowBlock:
    lines: range
    table: Any
    typed_lines: list[str] | None = None
    """Each row as it stands in a text file."""

    def __getitem__(self, part: slice) -> Self:
        typed = self.typed_lines and self.typed_lines[part]
        return type(self)(self.lines[part], self.table[part], typed)

    @property
    def rows(self) -> list[list[Cell]]:
        return list(map(list, zip(*map(_cells, self.table.columns), strict=True)))

    def column(self, position: int, name: str, decimal: str | None, as_words: bool) -> Column:
        import pyarrow as pa

        given = self.table.column(position).combine_chunks()
        if pa.types.is_floating(given.type) or pa.types.is_integer(given.type):
            numbers = np.array(given.to_numpy(zero_copy_only=False), dtype=float)
        elif pa.types.is_string(given.type) and not as_words:
            numbers = _plain_numbers(given, decimal)
        else:
            return typed_column(name, _cells(given), decimal, as_words)
        if not (others := ~np.isfinite(numbers)).any():
            return Column(name, numbers, [])
        numbers[others] = np.nan
        return Column(name, numbers, list(map(str, _cells(given.filter(others)))))

    @staticmethod
    def spell(numbers: Floats) -> list[str]:
        import pyarrow as pa

        buffer = pa.py_buffer(np.ascontiguousarray(numbers, dtype=float))
        array = pa.Array.from_buffers(pa.float64(), len(numbers), [None, buffer])
        return array.cast("string").to_pylist()


Block = RowBlock | ArrowBlock


def _cells(column: Any) -> list[Cell]:
    import pyarrow as pa

    if column.type == pa.string() and not column.null_count:
        return column.to_pylist()
    if pa.types.is_dictionary(column.type):
        column = column.combine_chunks() if isinstance(column, pa.ChunkedArray) else column
        levels = dict(enumerate(_cells(column.dictionary)))
        return [levels.get(code, "") for code in column.indices.to_pylist()]
    try:
        return list(map(plain_cell, column.to_pylist()))
    except (ValueError, OverflowError, LookupError) as error:
        raise InputError(f"A column of the type {column.type} cannot be read: {error}.") from error


def plain_cell(value: Any) -> Cell:
    """A value from a binary file, as a workbook would hold it."""
    if value is None or value != value:
        return ""
    if isinstance(value, list | dict | bytes) or value in (np.inf, -np.inf):
        return str(value)
    return float(value) if isinstance(value, Decimal) else value


def _plain_numbers(texts: Any, decimal: str | None) -> Floats:
    """NaN for the cells that take judgement."""
    import pyarrow as pa
    import pyarrow.compute as pc

    # Arrow's own to_numpy would import pandas.
    if decimal == "." and not texts.null_count:
        with suppress(pa.ArrowInvalid):
            return np.array(np.from_dlpack(texts.cast("float64")), dtype=float)
    texts = pc.ascii_trim_whitespace(texts.fill_null("") if texts.null_count else texts)
    is_plain = pc.match_substring_regex(texts, _PLAIN_NUMBER[decimal])
    plain = pc.replace_substring(texts.filter(is_plain), ",", ".").cast("float64")
    numbers = np.full(len(texts), np.nan)
    numbers[np.from_dlpack(is_plain.cast("uint8")).astype(bool)] = np.from_dlpack(plain)
    return numbers
