"""Typos, missing cells and outliers: naming the cells, and choosing the rows to keep."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from anfis_cli.arrays import Indices
from anfis_cli.datasets.screening import gaps_in
from anfis_cli.datasets.values import LARGEST, is_constant, known, likely_codes, outlying_values
from anfis_cli.errors import InputError
from anfis_cli.tables.column import MISSING, Column, Mask
from anfis_cli.tables.table import Table
from anfis_cli.text.counts import by_column, left_out

_NAMED_CELLS = 5


def require_numeric_target(table: Table, target: Column) -> None:
    if target.is_text or target.is_timestamp:
        kind = "dates" if target.is_timestamp else "text"
        examples = ~np.isnan(target.numbers) if target.is_timestamp else target.unreadable
        example = target.text(int(examples.argmax()))
        raise InputError(
            f"{table.label}: the target '{target.name}' holds {kind}, such as '{example}'. "
            "The model predicts numbers."
        )
    values = known(target.numbers)
    if target.unreadable.any() or len(values) == 1:
        return
    if not len(values) or is_constant(values):
        content = f"{values[0]:g} in every row" if len(values) else "empty"
        raise InputError(f"{table.label}: the target '{target.name}' is {content}.")


def _refuse(message: str) -> None:
    raise InputError(message)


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
    inputs: Sequence[Column]
    target: Column | None
    categorical: Collection[str]
    group: Column | None = None

    @property
    def _columns(self) -> list[Column]:
        in_use = filter(None, (*self.inputs, self.target, self.group))
        return list({column.name: column for column in in_use}.values())

    def refuse_typos(self) -> None:
        def explain(column: Column, row: int) -> str:
            word = column.text(row)
            if column.unreadable[row]:
                return self.table.why_no_number(word, column)
            return f"{word} is too large to use"

        if found := self._find(
            lambda column: column.unreadable | (np.abs(column.numbers) > LARGEST), explain
        ):
            raise InputError(
                f"{self.table.label} has cells that cannot be read as numbers:{found}\n"
                "Correct or empty them. An input that holds codes belongs in data.categorical."
            )

    def refuse_gaps(self) -> None:
        if found := self._find(
            lambda column: np.isnan(column.numbers),
            lambda column, row: f"'{column.text(row)}'" if column.text(row) else "empty",
            lambda column: column.categories[1] == MISSING,
        ):
            raise InputError(
                f"{self.table.label} has missing cells in {found.rows.sum():,} of "
                f"{len(self.lines):,} rows ({by_column(self._gap_counts(found.rows))}):{found}\n"
                "Fill them in, or set data.missing to fill, or to drop to leave those rows out."
            )

    def rows_to_keep(
        self,
        missing: str,
        outliers: str,
        notify: Callable[[str], None],
        stop_at_codes: bool = True,
    ) -> tuple[Mask, dict[str, int]]:
        """Also how many rows are left out for each reason."""
        self.refuse_typos()
        if missing == "error":
            self.refuse_gaps()
        label = self.table.label
        unusable = {
            reason: self._gaps(column)
            for reason, column in (
                ("without a target", self.target),
                ("without a group", self.group),
            )
            if column
        }
        if missing == "drop":
            unusable["with missing inputs"] = np.any(list(map(self._gaps, self.inputs)), axis=0)
        if outliers != "keep":
            self._name_codes(_refuse if stop_at_codes and outliers != "drop" else notify)
            if (outlying := self._outliers(outliers, notify)) is not None:
                unusable["with outliers"] = outlying
        keep, dropped = np.ones(len(self.lines), dtype=bool), {}
        for reason, rows in unusable.items():
            if count := int(np.sum(rows & keep)):
                dropped[reason] = count
            keep &= ~rows
        if dropped:
            notify(f"{label}: {left_out(dropped, len(keep))}")
        if gaps := self._gap_counts(keep if missing == "fill" else np.ones_like(keep)):
            fate = "Their rows are used." if missing == "fill" else "Their rows are left out."
            notify(f"{label} has missing cells: {by_column(gaps)}. {fate}")
        if not keep.any():
            raise InputError(f"{label} has no row left to use.")
        return keep, dropped

    def _gaps(self, column: Column) -> Mask:
        return gaps_in(column, column.name in self.categorical)

    def _gap_counts(self, rows: Mask) -> dict[str, int]:
        counts = {each.name: int(self._gaps(each)[rows].sum()) for each in self._columns}
        return {name: count for name, count in counts.items() if count}

    def _name_codes(self, report: Callable[[str], None]) -> None:
        codes = {
            column.name: likely_codes(column.numbers)
            for column in self._columns
            if column.name not in self.categorical and not column.is_timestamp
        }
        if found := self._find(
            lambda column: np.isin(column.numbers, codes.get(column.name, [])), Column.text
        ):
            listed = ", ".join(f"{code:.10g}" for code in sorted({*chain(*codes.values())}))
            report(
                f"{self.table.label} has {listed} in {found.rows.sum():,} row(s), which looks like "
                f"a code for a missing value:{found}\nIf it is one, set data.missing_values: "
                f"[{listed}]. If the values are real, set data.outliers: keep."
            )

    def _outliers(self, outliers: str, notify: Callable[[str], None]) -> Mask | None:
        """Name the outliers. Gives their rows if those are to be dropped."""

        def are_outliers(column: Column) -> Mask:
            if column.is_timestamp:
                return np.zeros(len(self.lines), dtype=bool)
            codes = likely_codes(column.numbers) if outliers == "drop" else []
            return outlying_values(column.numbers) | np.isin(column.numbers, codes)

        def explain(column: Column, row: int) -> str:
            others = column.numbers[~are_outliers(column)]
            low, high = np.nanmin(others), np.nanmax(others)
            return f"{column.text(row)}, where the others lie from {low:g} to {high:g}"

        if not (found := self._find(are_outliers, explain)):
            return None
        message = f"{self.table.label} has values far from the rest of their column:{found}\n"
        if outliers == "error":
            _refuse(
                f"{message}Correct them, or set data.outliers: drop to leave those rows out, "
                "or data.outliers: keep if they are right."
            )
        if outliers == "drop":
            notify(f"{message}Their rows are left out.")
            return found.rows
        notify(f"{message}Their rows are kept. If they are right, set data.outliers: keep.")
        return None

    def _find(
        self,
        in_numbers: Callable[[Column], Mask],
        explain: Callable[[Column, int], str],
        in_categories: Callable[[Column], Mask] | None = None,
    ) -> Finding | None:
        rows = np.zeros(len(self.lines), dtype=bool)
        first: list[tuple[int, Column]] = []
        count = 0
        for column in self._columns:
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
