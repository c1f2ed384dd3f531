"""Reading a table's first rows as a person would: the header, the decimal mark and the units."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest

from anfis_cli.tables.cells import (
    Cell,
    is_ambiguous,
    is_quantity,
    means_no_number,
    readings,
    split_limit,
    split_unit,
    tidy,
)

_MOST_VOTES = 500
_YEAR = re.compile(r"(19|20)\d\d")


def columns_of(rows: list[list[Cell]]) -> list[tuple[Cell, ...]]:
    return list(zip_longest(*rows, fillvalue=""))


def is_word(cell: Cell) -> bool:
    text = tidy(cell)
    return not (is_quantity(cell) or means_no_number(text) or split_limit(text)[0])


def numeric_positions(columns: Sequence[Sequence[Cell]]) -> list[int]:
    return [
        position
        for position, cells in enumerate(columns)
        if sum(map(is_quantity, cells)) > sum(map(is_word, cells))
    ]


def _typical_rows(rows: list[list[Cell]]) -> list[list[Cell]]:
    """From the middle, away from notes at either end, and none that is longer than most."""
    middle = rows[len(rows) // 2 :][:50]
    with_numbers = [row for row in middle if any(map(is_quantity, row))] or middle
    ((usual, count),) = Counter(map(len, with_numbers)).most_common(1)
    return [row for row in with_numbers if len(row) <= usual or 2 * count <= len(with_numbers)]


def width_of(rows: list[list[Cell]]) -> int:
    """Of a table without a header. A note may be wider."""
    numeric = numeric_positions(columns_of(_typical_rows(rows)))
    return max((len(row) for row in rows if not _has_word(row, numeric)), default=len(rows[0]))


def _has_word(row: list[Cell], positions: list[int]) -> bool:
    return any(is_word(row[position]) for position in positions if position < len(row))


def count_notes_above(rows: list[list[Cell]]) -> int:
    """The first rows that have words in place of numbers, and are not of the table's width."""
    body = columns_of(_typical_rows(rows))
    numeric = numeric_positions(body)
    fitting = (
        index
        for index, row in enumerate(rows)
        if len(row) == len(body) or not _has_word(row, numeric)
    )
    return next(fitting, 0)


def find_header(rows: list[list[Cell]]) -> tuple[int | None, int]:
    """The position of the header, if there is one, and of the first row after any title."""
    body = columns_of(_typical_rows(rows))
    if not (numeric := numeric_positions(body)):
        return 0, 1

    def is_data(row: list[Cell]) -> bool:
        present = [position for position in numeric if position < len(row)]
        numbers = [tidy(row[position]) for position in present if is_quantity(row[position])]
        if _has_word(row, numeric):
            if len(row) != len(body) and is_word(row[0]):
                return False
            # Names may be whole numbers, but a row of measurements with a typo is still data.
            return 2 * len(numbers) > len(numeric) and not all(map(str.isdecimal, numbers))
        years_as_names = all(map(_YEAR.fullmatch, numbers)) and not any(
            _YEAR.fullmatch(tidy(cell)) for position in present for cell in body[position]
        )
        counted_as_names = len(numbers) > 2 and numbers == list(map(str, range(len(numbers))))
        if counted_as_names and not all(tidy(cell).isdecimal() for cell in rows[-1]):
            return False
        has_title = 2 * len(numbers) < len(numeric) and any(map(is_word, row))
        return not (years_as_names or has_title)

    first_data = next((index for index, row in enumerate(rows) if is_data(row)), len(rows) - 1)
    width = sum(any(map(tidy, cells)) for cells in body)

    def merit(index: int) -> tuple[int, bool, bool]:
        names = set(map(tidy, rows[index])) - {""}
        is_comment = tidy(rows[index][0]).startswith("#")
        fits = len(rows[index]) == len(body)
        return min(len(names), width if fits else width - 1), fits, not is_comment

    # A row of another width that holds numbers is a note, such as a weather station's place.
    candidates = [
        index
        for index, row in enumerate(rows[:first_data])
        if (len(row) >= width and not any(map(tidy, row[len(body) :])))
        or not any(map(readings, row))
    ]
    header = max(candidates, key=merit, default=None)
    if header is None or (2 * sum(bool(tidy(cell)) for cell in rows[header]) < width):
        return None, first_data
    return header, header + 1


def is_second_header(rows: list[list[Cell]]) -> bool:
    """Whether the second row names columns that the first only groups, with a gap or a repeat."""
    if len(rows) < 3 or not is_units_row(rows[1], rows[2:]):
        return False
    upper, lower = (list(map(tidy, row)) for row in rows[:2])
    return any(
        name and any(upper[:position]) and upper[position] in ("", upper[position - 1])
        for position, name in enumerate(lower[: len(upper)])
    )


def join_headers(upper: list[Cell], lower: list[Cell]) -> list[Cell]:
    pairs = zip_longest(upper, lower, fillvalue="")
    return [name if tidy(name) else heading for heading, name in pairs]


def has_split_decimals(header: list[Cell], rows: list[list[Cell]]) -> bool:
    """Whether most rows have digits beyond the last name, as when 2,5 has become two cells."""
    named = max((position + 1 for position, cell in enumerate(header) if tidy(cell)), default=0)
    beyond = ["".join(row[named:]).replace("-", "").strip() for row in rows]
    return 2 * sum(map(str.isdecimal, beyond)) > len(rows)


def is_units_row(row: list[Cell], below: list[list[Cell]]) -> bool:
    """A row under the header that has no number, and words above columns of numbers."""
    if not below or any(readings(cell) for cell in row):
        return False
    above_numbers = [
        cell
        for cell, cells in zip(row, columns_of(below[:20]), strict=False)
        if 2 * sum(bool(readings(each)) for each in cells) > len(cells)
    ]
    return any(is_word(cell) or tidy(cell) == "-" for cell in above_numbers)


def find_decimal(cells: Iterable[Cell]) -> str | None:
    """The mark that most unmistakable numbers use. None leaves 1,234 unread, not guessed."""
    texts = (cell for cell in cells if isinstance(cell, str) and ("." in cell or "," in cell))
    numbers = (split_unit(split_limit(tidy(text))[1])[0] for text in dict.fromkeys(texts))
    marks = (next(iter(found)) for found in map(readings, numbers) if len(found) == 1)
    votes = Counter(islice(marks, _MOST_VOTES))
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
