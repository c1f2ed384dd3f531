"""Telling the totals and notes below a table from its last observations."""

import re
from collections.abc import Sequence

from anfis_cli.tables.blocks import Row
from anfis_cli.tables.cells import Cell, is_quantity, tidy
from anfis_cli.tables.layout import is_word, numeric_positions

_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt):?", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(mean|average|avg|median|min(imum)?|max(imum)?|count|s\.?d|st(an)?d?(ard)?\.? ?dev(iation)?"
    r"|std|variance|skewness|kurtosis|mittelwert)[.:]?",
    re.IGNORECASE,
)
_MOST_ROWS = 100


def count_rows(last: list[Row], top: Sequence[Sequence[Cell]]) -> int:
    """How many of the `last` rows are no observations. `top` has the first cells of each column."""
    numeric = numeric_positions(top)
    lines, rows = [line for line, _ in last], [cells for _, cells in last]
    start = len(rows)
    first = max(1, len(rows) - _MOST_ROWS)
    for index in reversed(range(first, len(rows))):
        after_blank = lines[index] > lines[index - 1] + 1
        # In a file with a blank line after every row, one more sets nothing apart.
        is_apart = after_blank and (index < 2 or lines[index - 1] == lines[index - 2] + 1)
        if (
            (index == start - 1 and _is_footer_row(rows[index], rows[:index], numeric))
            or any(_is_summary(rows[index:end], rows[:index], is_apart) for end in (start, None))
            or (is_apart and all(_is_note(row, numeric, len(top)) for row in rows[index:start]))
        ):
            start = index
    return len(rows) - start


def _label(row: list[Cell]) -> tuple[int, str]:
    """A row's first cell that is not empty."""
    return next(
        ((position, text) for position, cell in enumerate(row) if (text := tidy(cell))), (0, "")
    )


def _is_new_word(row: list[Cell], above: list[list[Cell]]) -> bool:
    position, label = _label(row)
    return is_word(label) and all(
        label != tidy(each[position]) for each in above if position < len(each)
    )


def _is_footer_row(row: list[Cell], above: list[list[Cell]], numeric: list[int]) -> bool:
    position, label = _label(row)
    if not label or not _is_new_word(row, above):
        return not label
    # A merged note has its text in every cell.
    texts = set(map(tidy, row)) - {""}
    if len(texts) == 1 and len(above[0]) > 1:
        return len(row) == 1 or (position == 0 and (0 in numeric or tidy(row[1]) == label))
    is_sentence = " " in label and (position in numeric or len(row) != len(above[0]))
    if is_sentence and numeric and not any(map(is_quantity, row)):
        return True
    # In a complete row, `average` or `Max` may well be a category.
    has_gaps = sum(bool(tidy(cell)) for cell in row) < sum(bool(tidy(cell)) for cell in above[0])
    return bool(
        _TOTAL.fullmatch(label)
        or (_STATISTIC.fullmatch(label) and (position in numeric or has_gaps))
    )


def _is_summary(rows: list[list[Cell]], above: list[list[Cell]], is_apart: bool) -> bool:
    """Labelled rows that start with a statistic. They are set apart, or are three statistics."""
    if not _STATISTIC.fullmatch(_label(rows[0])[1]) and not (
        is_apart and _TOTAL.fullmatch(_label(rows[0])[1])
    ):
        return False
    named = [
        bool(_STATISTIC.fullmatch(label) or _TOTAL.fullmatch(label))
        for _, label in map(_label, rows)
    ]
    is_likely = (
        2 * sum(named) >= len(rows) if is_apart else all(named) and 3 <= len(rows) < len(above)
    )
    return is_likely and all(_is_new_word(row, above) for row in rows)


def _is_note(row: list[Cell], numeric: list[int], width: int) -> bool:
    cells = [row[position] for position in numeric if position < len(row)]
    numbers = sum(map(is_quantity, cells))
    if any(map(is_word, cells)):
        return 2 * numbers < len(numeric) or (len(row) != width and is_word(row[0]))
    return bool(numeric) and not numbers and is_word(row[0]) and not any(map(tidy, row[1:]))
