"""The two kinds of sheet that do the sums: steps, with a column per design, and parameters."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from xlsxwriter.utility import xl_col_to_name, xl_range_abs

from anfis_cli.errors import InputError

DESIGNS = 20
DESIGN_COLUMNS = range(1, DESIGNS + 2)
"""B is the design on the sheet Predict, and the others are those on the sheet Designs."""
EXAMPLE_COLUMNS = (1, 2)
_ROUNDING = 1e-13
LINE_HEIGHT, _LINE_LENGTH = 15, 120
_MOST_ROWS, MOST_COLUMNS, _LONGEST_FORMULA = 1_048_576, 16_384, 8192


@dataclass(frozen=True)
class Step:
    """Prints as its cell in a formula. There, @ stands for the design's column."""

    sheet: str
    row: int
    label: str
    value: Any
    """For the example. It is stored with the formula, for viewers that do not calculate."""
    when_empty: Any
    """For a design without inputs."""

    def __str__(self) -> str:
        return f"@{self.row}"

    @property
    def elsewhere(self) -> str:
        return f"'{self.sheet}'!{self}"


def span(steps: Sequence[Step]) -> str:
    return f"{steps[0]}:{steps[-1]}"


def labels_of(steps: Sequence[Step]) -> str:
    return f"$A${steps[0].row}:$A${steps[-1].row}"


def constant(value: float) -> str:
    return f"({value:.17G})" if value < 0 else f"{value:.17G}"


def widened(low: float, high: float) -> tuple[float, float]:
    """By the rounding of a spreadsheet, which keeps 15 digits of a number."""
    return low - _ROUNDING * abs(low), high + _ROUNDING * abs(high)


def write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    # XlsxWriter copies a string of the form <r>…</r> into the file as markup.
    sheet.write_string(row, column, f"{text} " if text.endswith("</r>") else text, style)


def write_paragraph(sheet: Any, row: int, columns: int, text: str, style: Any) -> None:
    """Across the first columns, in a row that is tall enough."""
    sheet.merge_range(row, 0, row, columns - 1, "", style)
    write_text(sheet, row, 0, text, style)
    sheet.set_row(row, LINE_HEIGHT * (1 + len(text) // _LINE_LENGTH))


def write_value(sheet: Any, row: int, column: int, value: float | str, style: Any = None) -> None:
    if isinstance(value, str):
        write_text(sheet, row, column, value, style)
    else:
        sheet.write_number(row, column, value, style)


def for_design(formula: str, column: int) -> str:
    """§ stands for the sheet on which the design is typed."""
    typed_on = "Predict" if column == DESIGN_COLUMNS[0] else "Designs"
    return formula.replace("@", xl_col_to_name(column)).replace("§", typed_on)


def refuse_beyond(most: int, needed: int, what: str) -> None:
    if needed > most:
        raise InputError(
            f"This model needs {needed:,} {what}, and Excel holds {most:,}. "
            "The format python has no such limit."
        )


class Steps:
    """One row for each step from a design's inputs to its prediction."""

    def __init__(self, book: Any, name: str) -> None:
        self._sheet, self._name, self._rows = book.add_worksheet(name), name, 1
        titles = ["Step", "Predict", *(f"Design {each}" for each in range(1, DESIGNS + 1))]
        self._sheet.write_row(0, 0, titles, book.add_format({"bold": True, "bottom": 1}))
        self._sheet.set_column(0, 0, 48)
        self._sheet.set_column(1, DESIGN_COLUMNS[-1], 12)
        self._sheet.freeze_panes(1, 1)
        self.condition: Step | None = None
        """Once it is set, a step is empty for a design where this one is 0."""

    @property
    def next_row(self) -> int:
        return self._rows + 1

    def add(
        self, label: str, formula: str, value: Any, *, array: bool = False, when_empty: Any = ""
    ) -> Step:
        """Users' text belongs in the label, never in the formula."""
        if self.condition:
            formula = f'IF({self.condition},{formula},"")'
            value = value if self.condition.value else ""
        refuse_beyond(_LONGEST_FORMULA, len(for_design(formula, 1)), "characters in a formula")
        row, sheet = self._rows, self._sheet
        self._rows += 1
        write_text(sheet, row, 0, label)
        for column in DESIGN_COLUMNS:
            text = for_design(formula, column)
            stored = value if column in EXAMPLE_COLUMNS else when_empty
            if array:
                sheet.write_array_formula(row, column, row, column, f"{{={text}}}", None, stored)
            else:
                sheet.write_formula(row, column, f"={text}", None, stored)
        return Step(self._name, self._rows, label, value, when_empty)


@dataclass(frozen=True)
class Block:
    """A table of parameters. Prints as its cells in a formula."""

    first_row: int
    rows: int
    columns: int

    def __str__(self) -> str:
        return self.part(0, self.columns)

    def part(self, first: int, count: int = 1) -> str:
        """Some of its columns."""
        last_row = self.first_row + self.rows - 1
        return f"Parameters!{xl_range_abs(self.first_row, first, last_row, first + count - 1)}"

    def row_sums(self, cells: str, count: int | None = None) -> str:
        """Of an array with `count` columns; by default, as many as the table."""
        titles = xl_range_abs(
            self.first_row - 1, 0, self.first_row - 1, (count or self.columns) - 1
        )
        return f"MMULT({cells},TRANSPOSE(COLUMN(Parameters!{titles})^0))"


class Parameters:
    """Tables, one below the other."""

    def __init__(self, book: Any) -> None:
        self._sheet, self._rows = book.add_worksheet("Parameters"), 0
        self._bold = book.add_format({"bold": True})
        self._head = book.add_format({"bottom": 1})

    def add(self, title: str, heads: Sequence[str], rows: Iterable[Sequence[Any]]) -> Block:
        """None is an empty cell, which counts as 0."""
        write_text(self._sheet, self._rows, 0, title, self._bold)
        for column, head in enumerate(heads):
            write_text(self._sheet, self._rows + 1, column, head, self._head)
        first = row = self._rows + 2
        for row, values in enumerate(rows, first):
            for column, value in enumerate(values):
                if value is not None:
                    write_value(self._sheet, row, column, value)
        refuse_beyond(_MOST_ROWS, row + 1, "rows in a sheet")
        self._rows = row + 2
        return Block(first, row + 1 - first, len(heads))
