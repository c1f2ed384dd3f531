"""From a column as it was typed to its meaning: codes, dates, or quantities in one unit."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple, Self

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.tables import cells, times
from anfis_cli.tables.column import PERCENT, Column, Mask, plain_code
from anfis_cli.tables.reading import Reading

_SAMPLED_WORDS = 200
_MOST_UNITS = 4
_MOST_CODES = 12


@dataclass(frozen=True)
class Expected:
    """What the training rows were like. A new cell that is unlike them gets no number."""

    unit: str | None = ""
    """None takes any one unit off, and reads 30% as 30, as runs in format 1 did."""
    low: float = -math.inf
    high: float = math.inf
    is_timestamp: bool = False
    date_order: str | None = None
    """For dates that do not show their own."""
    named_unit: str = ""
    """The unit of plain numbers, if a header or the config names it."""

    @classmethod
    def like(cls, column: Column, named_unit: str = "") -> Self:
        known = column.numbers[~np.isnan(column.numbers)]
        low, high = (known.min(), known.max()) if len(known) else (-math.inf, math.inf)
        return cls(column.unit, low, high, column.is_timestamp, column.date_order, named_unit)


class _Quantity(NamedTuple):
    value: float
    unit: str
    limit: str
    """The sign of a cell such as `<0.5`."""


def typed_column(
    name: str, given: Sequence[cells.Cell], decimal: str | None, as_words: bool
) -> Column:
    """The plain numbers, and the other cells as they stand. `as_words` keeps every spelling."""
    if as_words:
        numbers = np.array(
            [cell if type(cell) in (int, float) else np.nan for cell in given], float
        )
        numbers[np.isinf(numbers)] = np.nan
    else:
        numbers = cells.plain_numbers(given, decimal)
    others = np.flatnonzero(np.isnan(numbers)).tolist()
    return Column(name, numbers, [cells.text_of(given[row]) for row in others])


def without_marks(typed: Column, marks: Sequence[str], decimal: str | None) -> Column:
    """With tidy words, and an empty cell for each of the table's own marks for a missing one."""
    words = {cells.fold(cells.tidy(mark)) for mark in marks}
    codes = {code for mark in marks if not math.isnan(code := _mark_value(mark))}

    def tidied(cell: str) -> str:
        word = cells.tidy(cell)
        is_mark = bool(marks) and cells.fold(word) in words
        if codes and not is_mark:
            is_mark = cells.to_number(word.replace(cells.unit_in(word) or "", ""), decimal) in codes
        return "" if is_mark else word

    spelt = {cell: tidied(cell) for cell in set(typed.words)}
    column = replace(typed, words=[spelt[cell] for cell in typed.words])
    return (
        _to_words(column, np.isin(column.numbers, list(codes)), lambda _: "") if codes else column
    )


def as_codes(column: Column, decimal: str | None) -> Column:
    """`36 months` stays a name. `2.0` is 2, but 1.10 keeps its zero, to be told from 1.1."""
    values, padded = {}, {}
    for word in set(column.words):
        pointed = word.replace(",", ".") if decimal == "," else word
        if not math.isnan(value := cells.to_number(word, decimal)):
            if plain_code(pointed) == cells.number_text(value) != pointed:
                padded[word] = pointed
            else:
                values[word] = value
    if padded:
        column = replace(column, words=[padded.get(word, word) for word in column.words])
    return _to_numbers(column, values)


def holds_dates(column: Column) -> bool:
    """Whether most of the filled cells are dates."""
    step = len(column.words) // _SAMPLED_WORDS + 1
    filled = [word for word in column.words[::step] if not cells.means_no_number(word)]
    numbers = (len(column.numbers) - len(column.words)) / step
    return 2 * sum(map(times.is_date, filled)) > len(filled) + numbers


def as_timestamps(column: Column, style: times.DateStyle) -> Column:
    column = _to_words(column, ~np.isnan(column.numbers), cells.number_text)
    found = {word: times.days(word, style) for word in set(column.words)}
    values = {word: value for word, value in found.items() if value is not None}
    return replace(_to_numbers(column, values), is_timestamp=True)


def as_quantities(
    column: Column, decimal: str | None, reading: Reading, expected: Expected | None
) -> Column | None:
    """Numbers in the column's one unit; a cell in another stays a word. None for a text column."""
    counts = Counter(column.words)
    found = {word: each for word in counts if (each := _quantity(word, decimal, expected))}
    units = Counter({"": len(column.numbers) - len(column.words)})
    for word, each in found.items():
        units[each.unit] += counts[word]
    unit = max(units, key=lambda each: (units[each], each))
    if expected is None and _is_text(counts, found, units, unit):
        return None
    if expected and expected.unit is not None:
        unit = expected.unit
    allowed = {"", unit}
    if expected and expected.unit == "":
        # A workbook gives 30% as a plain 0.3, so plain fractions may have been percentages.
        are_fractions = max(-expected.low, expected.high) <= 1
        allowed |= {PERCENT} if are_fractions else {cells.unit_key(expected.named_unit)}
    in_fractions = not expected or (
        expected.unit is not None and (expected.unit != "" or are_fractions)
    )

    values, percentages = {}, {}
    for word, (value, own_unit, limit) in found.items():
        if own_unit not in allowed or (limit and reading.below_limit not in ("limit", "half")):
            continue
        if reading.below_limit == "half" and limit in ("<", "≤"):
            value /= 2
        if own_unit == PERCENT and in_fractions:
            value = percentages[word] = float(Decimal(repr(value)).scaleb(-2))
        values[word] = value
    if unit == PERCENT and in_fractions:
        # Among percentages, a plain 30 may mean 30% or 3000%.
        usual = [expected.low, expected.high] if expected else percentages.values()
        most = max([1.0, *(2 * abs(value) for value in usual)])
        values = {
            word: each for word, each in values.items() if word in percentages or abs(each) <= most
        }
        column = _to_words(column, np.abs(column.numbers) > most, cells.number_text)
    if reading.below_limit == "missing":
        censored = {word for word, each in found.items() if each.limit}
        column = replace(column, words=["" if word in censored else word for word in column.words])
    is_time_of_day = unit == times.HOURS and all(
        ":" in word and 0 <= value <= 24 for word, value in values.items()
    )
    unit = unit if in_fractions or unit != PERCENT else ""
    return replace(_to_numbers(column, values), unit=unit, is_time_of_day=is_time_of_day)


def _quantity(word: str, decimal: str | None, expected: Expected | None) -> _Quantity | None:
    if not math.isnan(value := cells.to_number(word, decimal)):
        return _Quantity(value, "", "")
    if (duration := times.hours(word)) is not None:
        return _Quantity(duration, times.HOURS, "")
    limit, word = cells.split_limit(word)
    number, unit = cells.split_unit(word)
    value = cells.to_number(number, decimal)
    if math.isnan(value) and decimal is None and expected and "," not in number:
        # 1.234 is a decimal, unless only 1234 is like the training values.
        value = cells.to_number(number, ".")
        if abs(value) < expected.low and 100 * abs(value) <= expected.high:
            return None
    return None if math.isnan(value) else _Quantity(value, cells.unit_key(unit), limit)


def _is_text(
    counts: Mapping[str, int], found: Mapping[str, _Quantity], units: Counter[str], unit: str
) -> bool:
    """Mostly words, or names that only look like quantities: `1 room`, `2 rooms`; `<5`, `>5`."""
    words = {word for word in counts if word not in found and not cells.means_no_number(word)}
    misread = sum(counts[word] for word in words if cells.is_quantity(word))
    limits = sum(counts[word] for word, each in found.items() if each.limit)
    if (
        sum(counts[word] for word in words) > units.total() + 2 * misread
        or limits == units.total() > 0
    ):
        return True
    if len(+units) > _MOST_UNITS and 2 * units[unit] < units.total():
        return True
    odd = words | {word for word, each in found.items() if each.unit not in ("", unit)}
    return (
        bool(unit and odd) and len(counts) <= _MOST_CODES and min(map(counts.__getitem__, odd)) >= 3
    )


def _mark_value(mark: str) -> float:
    found = cells.readings(mark)
    return found.get(".", found.get(",", math.nan))


def _to_numbers(column: Column, values: Mapping[str, float]) -> Column:
    if not values:
        return column
    numbers: Floats = column.numbers.copy()
    numbers[column.word_rows] = [values.get(word, math.nan) for word in column.words]
    words = [word for word in column.words if word not in values]
    return replace(column, numbers=numbers, words=words)


def _to_words(column: Column, rows: Mask, spell: Callable[[float], str]) -> Column:
    if not rows.any():
        return column
    words = np.empty(len(rows), dtype=object)
    words[column.word_rows] = column.words
    words[rows] = list(map(spell, column.numbers[rows].tolist()))
    numbers = np.where(rows, np.nan, column.numbers)
    return replace(column, numbers=numbers, words=words[np.isnan(numbers)].tolist())
