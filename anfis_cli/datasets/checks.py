"""Typos, missing cells and wild values: naming the cells, and choosing the rows to keep."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Indices
from anfis_cli.datasets.screening import wild_values
from anfis_cli.errors import InputError
from anfis_cli.tables.column import MISSING, Column, Mask
from anfis_cli.tables.table import Table

_NAMED_CELLS = 5
_LARGEST = 1e100


def require_numeric_target(table: Table, target: Column) -> None:
    if target.is_text:
        example = target.text(int(target.unreadable.argmax()))
        raise InputError(
            f"{table.label}: the target '{target.name}' holds text, such as '{example}'. "
            "The model predicts numbers."
        )
    known = target.numbers[~np.isnan(target.numbers)]
    if not target.unreadable.any() and len(known) != 1 and len(np.unique(known)) < 2:
        content = f"{known[0]:g} in every row" if len(known) else "empty"
        raise InputError(f"{table.label}: the target '{target.name}' is {content}.")


@dataclass(frozen=True)
class Finding:
    rows: Mask
    cells: list[str]
    """The first few, each by line and column."""

    def __str__(self) -> str:
        return "".join(f"\n  {cell}" for cell in self.cells)


@dataclass(frozen=True)
class Inspection:
    """The columns in use from one file."""

    table: Table
    lines: Indices
    columns: Sequence[Column]
    categorical: Collection[str]

    def refuse_typos(self) -> None:
        def explain(column: Column, row: int) -> str:
            word = column.text(row)
            is_word = column.unreadable[row]
            return self.table.why_no_number(word) if is_word else f"{word} is too large to use"

        if found := self._find(
            lambda column: column.unreadable | (np.abs(column.numbers) > _LARGEST), explain
        ):
            raise InputError(
                f"{self.table.label} has cells that cannot be read as numbers:{found}\n"
                "Correct or empty them. An input that holds codes belongs in data.categorical."
            )

    def missing(self) -> Finding | None:
        return self._find(
            lambda column: np.isnan(column.numbers),
            lambda column, row: f"'{column.text(row)}'" if column.text(row) else "empty",
            lambda column: column.categories[1] == MISSING,
        )

    def wild(self) -> Finding | None:
        def explain(column: Column, row: int) -> str:
            others = column.numbers[~wild_values(column.numbers)]
            low, high = np.nanmin(others), np.nanmax(others)
            return f"{column.text(row)}, where the others lie from {low:g} to {high:g}"

        return self._find(lambda column: wild_values(column.numbers), explain)

    def rows_to_keep(self, missing: str, outliers: str, notify: Callable[[str], None]) -> Mask:
        self.refuse_typos()
        label = self.table.label
        keep = np.ones(len(self.lines), dtype=bool)
        if found := self.missing():
            count = f"{found.rows.sum():,} of {len(keep):,} rows"
            if missing == "error":
                raise InputError(
                    f"{label} has missing cells in {count}:{found}\n"
                    "Fill them in, or set data.missing: drop to leave those rows out."
                )
            notify(f"{label}: left out {count} for missing cells.")
            keep &= ~found.rows
        if outliers != "keep" and (found := self.wild()) and found.rows[keep].any():
            if outliers == "error":
                raise InputError(
                    f"{label} has values far from the rest of their column:{found}\n"
                    "Correct them, or set data.outliers: drop to leave those rows out, "
                    "or data.outliers: keep if they are right."
                )
            notify(f"{label}: left out {found.rows[keep].sum():,} row(s) for wild values:{found}")
            keep &= ~found.rows
        if not keep.any():
            raise InputError(f"{label} has no complete row. Leave out the emptiest inputs.")
        return keep

    def _find(
        self,
        in_numbers: Callable[[Column], Mask],
        explain: Callable[[Column, int], str],
        in_categories: Callable[[Column], Mask] | None = None,
    ) -> Finding | None:
        rows = np.zeros(len(self.lines), dtype=bool)
        first: list[tuple[int, Column]] = []
        count = 0
        for column in self.columns:
            test = in_categories if column.name in self.categorical else in_numbers
            if test:
                found = np.flatnonzero(test(column))
                rows[found] = True
                count += len(found)
                first += [(int(row), column) for row in found[:_NAMED_CELLS]]
        if not count:
            return None
        cells = [
            f"{self.table.line_word} {self.lines[row]}, column '{column.name}': "
            + explain(column, row)
            for row, column in sorted(first, key=lambda pair: pair[0])[:_NAMED_CELLS]
        ]
        more = [f"and {count - len(cells):,} more"] if count > len(cells) else []
        return Finding(rows, cells + more)
