"""What a file and a data frame have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from anfis_cli.arrays import Indices
from anfis_cli.errors import InputError
from anfis_cli.tables import cells, layout, meaning, times
from anfis_cli.tables.column import PERCENT, Column
from anfis_cli.tables.meaning import Expected
from anfis_cli.tables.names import find_column
from anfis_cli.tables.reading import Reading

DatesIn = Callable[[Column], times.DateEvidence]
"""What the whole of a column shows of its dates, of which the argument may be a part."""


class Table(ABC):
    line_word = "row"
    has_header = True

    def __init__(self, label: str, reading: Reading) -> None:
        self.label = label
        self.reading = reading
        self.decimal = reading.decimal
        """None while no number has shown the mark."""
        self.names: list[str] = []
        self.units: dict[str, str] = {}
        """From a row of units, and from the cells of the columns that have been read."""
        self.stated_units: dict[str, str] = {}
        """Those from a row of units alone."""
        self.categorical: list[str] = []
        """The columns that the format has as categories, even if they hold numbers."""
        self.headings: dict[str, str] = {}
        """By a column's name, the heading that stands over it and its neighbours."""
        self.notes: list[str] = []
        """What was skipped or assumed, for the user to hear."""

    def read(
        self,
        positions: Sequence[int],
        as_codes: Collection[int] = (),
        expected: Mapping[int, Expected] | None = None,
    ) -> tuple[list[Column], Indices]:
        """Whole columns, and each row's line.

        In those `as_codes`, `36 months` is a name. In those that are `expected` to be like training
        columns, a cell in another unit stays unreadable.
        """
        typed, lines = self._typed_columns(positions, as_codes)
        columns = self._interpret(
            typed, positions, as_codes, expected, lambda column: times.date_evidence(column.words)
        )
        return columns, lines

    def find(self, key: str | int, role: str, aliases: Mapping[str, str] | None = None) -> int:
        return find_column(self.names, key, f"{role}: {self.label}", aliases, self.advice())

    def timestamp_positions(self) -> list[int]:
        """The columns of dates, judged by the first rows alone."""
        typed = (meaning.typed_column("", each, None, True) for each in self._first_cells())
        marks = self.reading.missing_values
        return [
            position
            for position, column in enumerate(typed)
            if meaning.holds_dates(meaning.without_marks(column, marks, self.decimal))
        ]

    def note(self, text: str) -> None:
        if text not in self.notes:
            self.notes.append(text)

    def advice(self) -> str:
        """For a user who does not find a column."""
        return ""

    def why_no_number(self, word: str, column: Column | None = None) -> str:
        key = self.reading.key
        limit, rest = cells.split_limit(word)
        number, unit = cells.split_unit(rest)
        if column and column.is_timestamp:
            order = f" in the order {column.date_order}" if column.date_order else ""
            return f"'{word}' is not a date{order}"
        if limit and self.reading.below_limit in (None, "error"):
            keys = self.reading.both_keys("below_limit")
            return f"'{word}' is only a limit: set {keys} to limit, half or missing"
        if self.decimal is None and cells.is_ambiguous(number):
            return (
                f"'{word}' may have a decimal mark or a thousands mark: "
                f"set {key('decimal')} to '.' or ','"
            )
        if (found := cells.readings(number)) and self.decimal and self.decimal not in found:
            return (
                f"'{word}' does not have the table's decimal mark, '{self.decimal}' "
                f"(see {key('decimal')})"
            )
        if found and not unit and (column is None or column.unit == PERCENT):
            return f"'{word}' has no % sign, in a column of percentages"
        if (found and unit) or times.hours(word) is not None:
            own = f"'{word}' is in {unit or 'hours'}"
            if column is None:
                return f"{own}, which is not the column's unit"
            return f"{own}, but the column " + (
                f"is in {column.unit}" if column.unit else "has plain numbers"
            )
        keys = self.reading.both_keys("missing_values")
        return f"'{word}' is not a number: if it means a missing one, give it as {keys}"

    @abstractmethod
    def _first_cells(self) -> Sequence[Sequence[cells.Cell]]:
        """By column."""

    @abstractmethod
    def _typed_columns(
        self, positions: Sequence[int], as_codes: Collection[int]
    ) -> tuple[list[Column], Indices]:
        """As `meaning.typed_column` gives them."""

    def _interpret(
        self,
        typed: list[Column],
        positions: Sequence[int],
        as_codes: Collection[int],
        expected: Mapping[int, Expected] | None,
        dates_in: DatesIn,
    ) -> list[Column]:
        self.decimal = self.decimal or layout.find_decimal(
            chain.from_iterable(column.words for column in typed)
        )
        columns = []
        for position in positions:
            column = meaning.without_marks(typed.pop(0), self.reading.missing_values, self.decimal)
            like, found = (expected or {}).get(position), None
            if position not in as_codes:
                if like.is_timestamp if like else meaning.holds_dates(column):
                    found = self._timestamps(column, like, dates_in)
                else:
                    found = self._quantities(column, like)
            columns.append(found or meaning.as_codes(column, self.decimal))
        # Percentages have become fractions, which a label of % would misstate.
        for column in columns:
            if column.unit == PERCENT:
                self.units.pop(column.name, None)
            elif column.unit:
                self.units[column.name] = column.unit
        return columns

    def _quantities(self, column: Column, like: Expected | None) -> Column | None:
        found = meaning.as_quantities(column, self.decimal, self.reading, like)
        stated = self.stated_units.get(column.name)
        if not found or not stated or stated == PERCENT:
            return found
        if (
            like
            and like.unit
            and cells.unit_key(stated) != like.unit
            and len(column.words) < len(column.numbers)
        ):
            raise InputError(
                f"{self.label}: the row of units has '{column.name}' in {stated}, but the "
                f"training rows have it in {like.unit}. Convert the column."
            )
        return (
            found
            if like or found.unit or found.is_text
            else replace(found, unit=cells.unit_key(stated))
        )

    def _timestamps(self, column: Column, like: Expected | None, dates_in: DatesIn) -> Column:
        if not any(map(times.needs_style, set(column.words))):
            return meaning.as_timestamps(column, times.DateStyle())
        shown, where = dates_in(column), f"{self.label}, column '{column.name}'"
        order = self.reading.date_order
        if not order and len(shown.proofs) > 1:
            raise InputError(
                f"{where} has the day first in '{shown.proofs['dmy']}', and the month first in "
                f"'{shown.proofs['mdy']}'. Correct the dates; {self.reading.key('date_order')} "
                "(dmy or mdy) lists those that differ."
            )
        order = order or next(iter(shown.proofs), None) or shown.customary
        order = order or (like.date_order if like else None)
        if not order and shown.doubtful:
            raise InputError(
                f"{where}: '{shown.doubtful}' may have the day or the month first. "
                f"Set {self.reading.key('date_order')} to dmy or mdy."
            )
        style = times.DateStyle(order or "dmy")
        if shown.year:
            style = replace(style, year=shown.year)
            self.note(f"{where} has no year: taking {shown.year}, which begins on a Sunday.")
        return replace(meaning.as_timestamps(column, style), date_order=order)
