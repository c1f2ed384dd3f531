"""Reading a table's first rows as a person would: the header, the decimal mark and the units."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from anfis_cli.tables.cells import (
    Cell,
    is_ambiguous,
    is_quantity,
    means_no_number,
    readings,
    split_limit,
    tidy,
    unit_in,
)

_YEAR = re.compile(r"(19|20)\d\d")
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt):?", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(mean|average|avg|median|min(imum)?|max(imum)?|count|sd|std|stdev|standard deviation)[.:]?",
    re.IGNORECASE,
)
_MOST_FOOTER_ROWS = 20


def columns_of(rows: list[list[Cell]]) -> list[tuple[Cell, ...]]:
    return list(zip_longest(*rows, fillvalue=""))


def _is_word(cell: Cell) -> bool:
    text = tidy(cell)
    return not (is_quantity(cell) or means_no_number(text) or split_limit(text)[0])


def find_header(rows: list[list[Cell]]) -> tuple[int | None, int]:
    """The position of the header, if there is one, and of the first row after any title."""
    body = columns_of(rows[len(rows) // 2 :][:50])
    numeric = [
        position
        for position, cells in enumerate(body)
        if sum(map(is_quantity, cells)) > sum(map(_is_word, cells))
    ]
    if not numeric:
        return 0, 1

    def is_data(row: list[Cell]) -> bool:
        present = [position for position in numeric if position < len(row)]
        numbers = [tidy(row[position]) for position in present if is_quantity(row[position])]
        if any(_is_word(row[position]) for position in present):
            # Names may be whole numbers, but a row of measurements with a typo is still data.
            return 2 * len(numbers) > len(numeric) and not all(map(str.isdecimal, numbers))
        years_as_names = all(map(_YEAR.fullmatch, numbers)) and not any(
            _YEAR.fullmatch(tidy(cell)) for position in present for cell in body[position]
        )
        counted_as_names = len(numbers) > 2 and numbers == list(map(str, range(len(numbers))))
        if counted_as_names and not all(tidy(cell).isdecimal() for cell in rows[-1]):
            return False
        has_title = 2 * len(numbers) < len(numeric) and any(map(_is_word, row))
        return not (years_as_names or has_title)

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
    most = min(len(rows) - 1, _MOST_FOOTER_ROWS)
    return next(
        (count for count in range(most) if not _is_footer(rows[-count - 1], rows[: -count - 1])),
        most,
    )


def _is_footer(row: list[Cell], above: list[list[Cell]]) -> bool:
    filled = [position for position, cell in enumerate(row) if tidy(cell)]
    if not filled:
        return True
    label = tidy(row[filled[0]])
    column = [tidy(each[filled[0]]) for each in above if filled[0] < len(each)] or [""]
    among_numbers = is_quantity(column[0])
    if label in column or not _is_word(label):
        return False
    if len(filled) == 1 and len(above[0]) > 1:
        return len(row) == 1 or (among_numbers and filled == [0])
    # In a complete row, `average` or `Max` may well be a category.
    has_gaps = len(filled) < sum(bool(tidy(cell)) for cell in above[0])
    return bool(
        _TOTAL.fullmatch(label) or (_STATISTIC.fullmatch(label) and (among_numbers or has_gaps))
    )


def find_decimal(cells: Iterable[Cell]) -> str | None:
    """The mark that most unmistakable numbers use. None leaves 1,234 unread, not guessed."""
    texts = {cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell)}
    numbers = (split_limit(text)[1].replace(unit_in(text) or "", "") for text in texts)
    votes = Counter(next(iter(found)) for found in map(readings, numbers) if len(found) == 1)
    return None if not votes else "," if votes[","] > votes["."] else "."


def has_fixed_decimals(rows: list[list[Cell]]) -> bool:
    """Several columns like 1.234 and none like 1,234, as a program prints with three decimals."""
    doubtful = [[cell for cell in cells if is_ambiguous(cell)] for cells in columns_of(rows[:50])]
    return sum(map(bool, doubtful)) > 1 and not any("," in "".join(cells) for cells in doubtful)


def find_headings(above: list[Cell], header: list[Cell]) -> list[str]:
    """Each column's heading, from the row above the header. A title heads no column."""
    texts = [tidy(cell) for cell in above[: len(header)]]
    texts += [""] * (len(header) - len(texts))
    filled = [text for text in texts if text]
    if len(set(filled)) < 2 and texts[0] and (len(filled) == 1 or all(texts)):
        return [""] * len(header)
    if len(set(filled)) == len(filled):
        # Saved as text, a merged range has its value in its first cell only.
        for position in range(1, len(texts)):
            texts[position] = texts[position] or texts[position - 1]
    return ["" if text == tidy(name) else text for text, name in zip(texts, header, strict=True)]


def is_mostly_words(cells: Sequence[Cell]) -> bool:
    words = [cell for cell in cells if not means_no_number(tidy(cell))]
    return 2 * sum(not readings(cell) for cell in words) > len(words)
