"""The cells of a DataFrame or an array as they stand, without a look at each one."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import numpy as np

from anfis_cli.arrays import Floats, Indices

DOUBTFUL = np.inf
"""Stands for a cell whose meaning only a `FrameTable` can tell."""
_FEW_ROWS = 64
"""So many rows take pandas less time to convert as a whole than column by column."""
_NUMBER_TYPES = {int, float}
_FIRST_DAY, _LAST_DAY = np.array(["0001-01-01", "9999-12-31"], "datetime64[D]").astype(float)


class FrameCells:
    """NaN is a gap. The results may be views of the caller's data."""

    def __init__(self, rows: Any) -> None:
        self._frame = rows if hasattr(rows, "iloc") else None
        self._array: Any = None
        if self._frame is None:
            self._array = rows
        elif len(rows) <= _FEW_ROWS or all(map(_is_number_type, rows.dtypes)):
            self._array = rows.to_numpy()
        self._shape = rows.shape

    def numbers(self, positions: list[int]) -> Floats:
        """Rows × these columns."""
        if (array := self._array) is not None:
            array = array if positions == list(range(self._shape[1])) else array[:, positions]
            if _holds_numbers(array):
                return np.asarray(array, float)
        numbers = np.full((len(positions), self._shape[0]), DOUBTFUL)
        for own, position in zip(numbers, positions, strict=True):
            if _holds_numbers(values := self._column(position)):
                own[:] = np.asarray(values, float)
        return numbers.T

    def days(self, position: int) -> Floats:
        """A column of the datetime type, as days since 1970-01-01 by the wall clock."""
        if (values := self._column(position)).dtype.kind != "M":
            return np.full(len(values), DOUBTFUL)
        if getattr(values.dtype, "tz", None):
            values = values.array.tz_localize(None)
        elif not isinstance(values.dtype, np.dtype):
            return np.full(len(values), DOUBTFUL)
        days = (np.asarray(values).astype("M8[us]") - np.datetime64(0, "D")) / np.timedelta64(
            1, "D"
        )
        return np.where((days < _FIRST_DAY) | (days > _LAST_DAY), DOUBTFUL, days)

    def looked_up(self, position: int, known: Mapping[Any, float]) -> Floats:
        """The value in `known` of each of a column's `plain_cells`."""
        values = self._column(position) if self._array is None else self._array[:, position]
        cells, codes = distinct_cells(values)
        return np.array([known.get(cell, DOUBTFUL) for cell in cells])[codes]

    def _column(self, position: int) -> Any:
        return self._array[:, position] if self._frame is None else self._frame.iloc[:, position]


def distinct_cells(values: Any) -> tuple[list[Any], Indices]:
    """Some `plain_cells`, and each row's position among them. A long column repeats few."""
    import pandas as pd

    # Of other objects, some cannot be hashed, and some are equal but mean different things.
    if len(values) > _FEW_ROWS and (
        values.dtype != object or pd.api.types.infer_dtype(values) == "string"
    ):
        codes, distinct = pd.factorize(values)
        return [*plain_cells(distinct), ""], codes
    return plain_cells(values), np.arange(len(values))


def plain_cells(values: Any) -> list[Any]:
    """Numbers and text. A missing cell is empty."""
    import pandas as pd

    cells = np.array(pd.Series(values) if values.dtype.kind in "mM" else values, dtype=object)
    cells[pd.isna(cells)] = ""
    return list(map(_plain, cells.tolist()))


def _plain(cell: Any) -> Any:
    if isinstance(cell, Decimal):
        return float(cell)
    cell = cell.item() if isinstance(cell, np.number | np.bool_) else cell
    # True would be taken for 1 among the cells that are equal to it.
    return cell if type(cell) in (str, int, float) else str(cell)


def _is_number_type(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "iuf"


def _holds_numbers(values: Any) -> bool:
    if values.dtype == object:
        return set(map(type, np.ravel(values).tolist())) <= _NUMBER_TYPES
    return values.dtype.kind in "iuf"
