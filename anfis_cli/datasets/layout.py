"""Reading a table's first rows as a person would: the header, the decimal mark and the units."""

import re
from collections import Counter
from itertools import zip_longest

from anfis_cli.datasets.cells import Cell, is_ambiguous, means_no_number, readings, tidy, unit_in

_YEAR = re.compile(r"(19|20)\d\d")
_SUMMARY = re.compile(
    r"((grand )?totals?|sum|summe|gesamt|mean|average|avg|median|min(imum)?|max(imum)?|count"
    r"|std|sd|stdev|standard deviation)[.:]?",
    re.IGNORECASE,
)


def columns_of(rows: list[list[Cell]]) -> list[tuple[Cell, ...]]:
    return list(zip_longest(*rows, fillvalue=""))


def _is_number(cell: Cell) -> bool:
    return bool(readings(cell) or unit_in(cell))


def _is_word(cell: Cell) -> bool:
    return not _is_number(cell) and not means_no_number(tidy(cell))


def find_header(rows: list[list[Cell]]) -> tuple[int | None, int]:
    """The position of the header, if there is one, and of the first row after any title."""
    body = columns_of(rows[len(rows) // 2 :][:50])
    numeric = [
        position
        for position, cells in enumerate(body)
        if sum(map(_is_number, cells)) > sum(map(_is_word, cells))
    ]
    if not numeric:
        return 0, 1

    def is_data(row: list[Cell]) -> bool:
        present = [position for position in numeric if position < len(row)]
        numbers = [tidy(row[position]) for position in present if _is_number(row[position])]
        if any(_is_word(row[position]) for position in present):
            # Names may be whole numbers, but a row of measurements with a typo is still data.
            return 2 * len(numbers) > len(numeric) and not all(map(str.isdecimal, numbers))
        years_as_names = all(map(_YEAR.fullmatch, numbers)) and not any(
            _YEAR.fullmatch(tidy(cell)) for position in present for cell in body[position]
        )
        counted_as_names = len(numbers) > 2 and numbers == list(map(str, range(len(numbers))))
        if counted_as_names and not all(tidy(cell).isdecimal() for cell in rows[-1]):
            return False
        return 2 * len(numbers) >= len(numeric) and not years_as_names

    first_data = next((index for index, row in enumerate(rows) if is_data(row)), len(rows) - 1)
    width = sum(any(map(tidy, cells)) for cells in body)

    def merit(index: int) -> tuple[int, bool, bool]:
        names = set(map(tidy, rows[index])) - {""}
        is_comment = tidy(rows[index][0]).startswith("#")
        fits = len(rows[index]) == len(body)
        return min(len(names), width if fits else width - 1), fits, not is_comment

    header = max(range(first_data), key=merit, default=None)
    if header is None or (2 * sum(bool(tidy(cell)) for cell in rows[header]) < width):
        return None, first_data
    return header, header + 1


def is_units_row(row: list[Cell], below: list[list[Cell]]) -> bool:
    """A row under the header that has no number, and words above columns of numbers."""
    if not below or any(readings(cell) for cell in row):
        return False
    above_numbers = [
        cell
        for cell, cells in zip(row, columns_of(below[:20]), strict=False)
        if 2 * sum(bool(readings(each)) for each in cells) > len(cells)
    ]
    return any(_is_word(cell) or tidy(cell) == "-" for cell in above_numbers)


def count_footer_rows(rows: list[list[Cell]]) -> int:
    """How many of the last rows are totals or notes, and no observations."""
    for count, row in enumerate(reversed(rows[1:])):
        filled = [position for position, cell in enumerate(row) if tidy(cell)]
        label = tidy(row[filled[0]])
        above = [each[filled[0]] for each in rows[: -count - 1] if filled[0] < len(each)]
        is_summary = _SUMMARY.fullmatch(label) and label not in map(tidy, above)
        is_note = filled == [0] and len(rows[0]) > 1 and _is_word(label)
        if count == 20 or not (is_summary or (is_note and (len(row) == 1 or _is_number(above[0])))):
            return count
    return len(rows) - 1


def find_decimal(rows: list[list[Cell]], point_is_usual: bool) -> str | None:
    """The mark that most unmistakable numbers use. None leaves 1,234 unread, not guessed."""
    texts = {cell for row in rows for cell in row if isinstance(cell, str)}
    texts = {text.replace(unit_in(text) or "", "") for text in texts if "." in text or "," in text}
    votes = Counter(next(iter(found)) for found in map(readings, texts) if len(found) == 1)
    if votes:
        return "," if votes[","] > votes["."] else "."
    in_doubt = any("," in text and is_ambiguous(text) for text in texts)
    return "." if point_is_usual and not in_doubt else None


def find_unit(cells: tuple[Cell, ...]) -> str:
    """The unit that is typed beside every number of a column, if there is one."""
    units = {unit_in(cell) for cell in cells if not means_no_number(tidy(cell))}
    return (units.pop() or "") if len(units) == 1 else ""
