"""A pandas DataFrame or a NumPy array as a table."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from anfis_cli.arrays import Indices
from anfis_cli.errors import InputError
from anfis_cli.tables.cells import Cell
from anfis_cli.tables.column import Column
from anfis_cli.tables.frame_cells import distinct_cells
from anfis_cli.tables.meaning import typed_column
from anfis_cli.tables.names import unique_names
from anfis_cli.tables.reading import Reading
from anfis_cli.tables.table import Table


class FrameTable(Table):
    """An array's columns have no names, and are called as in a file without a header."""

    def __init__(self, label: str, rows: Any, reading: Reading | None = None) -> None:
        super().__init__(label, reading or Reading(prefix=""))
        self.decimal = self.reading.decimal or "."
        self.has_header = hasattr(rows, "iloc") and rows.ndim == 2
        if self.has_header:
            self._values = [values for _, values in rows.items()]
            self.index = rows.index
            self.names = unique_names(list(rows.columns))
            pairs = zip(self.names, self._values, strict=True)
            self.categorical = [name for name, each in pairs if each.dtype.name == "category"]
            return
        # A list of rows that mix numbers with text must not become all text.
        rows = np.asarray(rows, dtype=None if hasattr(rows, "shape") else object)
        if rows.ndim != 2:
            raise InputError(
                f"{label} must be rows × inputs, but has {rows.ndim} dimension(s). "
                "Reshape your data: a single row is [[1, 2, 3]]."
            )
        self._values, self.index = list(rows.T), range(len(rows))
        self.names = unique_names([""] * rows.shape[1])

    def append(self, name: str, values: Any) -> None:
        self.names.append(name)
        self._values.append(values)

    def _first_cells(self) -> Sequence[Sequence[Cell]]:
        first = (_column("", values.take(range(min(len(values), 50)))) for values in self._values)
        return [[column.text(row) for row in range(len(column.numbers))] for column in first]

    def _typed_columns(
        self, positions: Sequence[int], as_codes: Collection[int]
    ) -> tuple[list[Column], Indices]:
        columns = [_column(self.names[each], self._values[each]) for each in positions]
        return columns, np.asarray(self.index)


def _column(name: str, values: Any) -> Column:
    if values.dtype.kind in "iuf":
        numbers = np.array(values, dtype=float)
        others = ~np.isfinite(numbers)
        words = ["NaN" if np.isnan(each) else str(each) for each in numbers[others].tolist()]
        numbers[others] = np.nan
        return Column(name, numbers, words)
    cells, codes = distinct_cells(values)
    distinct = typed_column(name, cells, None, as_words=True)
    texts = np.empty(len(cells), object)
    texts[distinct.word_rows] = distinct.words
    numbers = distinct.numbers[codes]
    return Column(name, numbers, texts[codes[np.isnan(numbers)]].tolist())
