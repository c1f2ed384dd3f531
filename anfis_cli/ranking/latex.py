"""Tables as LaTeX floats that fit an article's page, in one column or two, with no package."""

import re
from collections.abc import Iterator, Sequence

from anfis_cli.ranking.sections import Section, TextTable
from anfis_cli.runs.record import PARTS
from anfis_cli.text.latex import PREAMBLE, escape

# In points, for 8-point type. A one-column article is 345 wide, and a float spans both of two.
_TEXT_WIDTH = 342
_WIDEST_TEXT_COLUMN = 120
_PADDING = 7
_WIDTHS = [
    (re.compile(r"[.,:;’il]"), 2.4),
    (re.compile(r"[ jf]"), 2.9),
    (re.compile(r"[()Irst]"), 3.4),
    (re.compile(r"[\d²–acego]"), 4.3),
    (re.compile(r"[MW]"), 8.8),
    (re.compile(r"[m%#]"), 7.1),
    (re.compile(r"[A-Zw&@+=±-]"), 6.7),
    (re.compile(r"[ -~]"), 4.8),
]
_WIDE_CHARACTER, _CODE_POINT = 7.5, 44
_MOST_LINES = 32
# LaTeX holds only so many floats that it has not yet placed.
_FLOATS_BEFORE_A_NEW_PAGE = 16
_LONG_WORD = re.compile(r"(\S{12})(?=\S{4})")


def as_latex(sections: list[Section], gaps: str | None, wide: Sequence[TextTable] = ()) -> str:
    """`wide` tables come first."""
    floats = [each for grid in wide for each in _floats(grid, "", [])]
    for section in sections:
        grids = [*section.grids, *filter(None, [None if wide else section.spreads])]
        for grid in grids:
            floats += _floats(grid, section.title, section.remarks if grid is grids[-1] else [])
    blocks = [rf"\textbf{{{escape(gaps)}}}"] if gaps else []
    for number, each in enumerate(floats):
        blocks += [r"\clearpage"] * (number > 0 and number % _FLOATS_BEFORE_A_NEW_PAGE == 0)
        blocks.append(each)
    latex = "\n\n".join(blocks)
    return f"{PREAMBLE}\n\n{latex}" if r"\unicodecharacter" in latex else latex


def _floats(grid: TextTable, title: str, notes: list[str]) -> Iterator[str]:
    """A wide table is cut into parts, one below the other, and a long one into several floats."""
    widths = [
        max(map(_width, [*_heading_lines(heading), *cells]))
        for heading, *cells in zip(grid.header, *grid.rows, strict=True)
    ]
    wrapped = [
        at < grid.text_columns and each > _WIDEST_TEXT_COLUMN for at, each in enumerate(widths)
    ]
    height = max(1 + int(each / _WIDEST_TEXT_COLUMN) for each in widths[: grid.text_columns])
    parts = _column_parts(
        [_WIDEST_TEXT_COLUMN if w else each for w, each in zip(wrapped, widths, strict=True)]
    )
    step = max(1, (_MOST_LINES // len(parts) - 3) // height)
    for first in range(0, len(grid.rows), step):
        caption = " ".join(
            filter(None, [title and f"{title}.", grid.caption, "Continued." * bool(first)])
        )
        rows = grid.rows[first : first + step]
        body = [_tabular(grid, rows, columns, wrapped) for columns in parts]
        if notes and first + step >= len(grid.rows):
            body.append(rf"\parbox{{\linewidth}}{{\raggedright {_breakable(' '.join(notes))}}}")
        yield "\n".join(
            [
                r"\begin{table*}",
                rf"\caption{{{_breakable(caption)}}}",
                r"\smallskip\centering\fontsize{8}{9.5}\selectfont",
                rf"\setlength{{\tabcolsep}}{{{_PADDING / 2}pt}}",
                r"\renewcommand{\arraystretch}{1.15}",
                "\n\\par\\medskip\n".join(body),
                r"\end{table*}",
            ]
        )


def _column_parts(widths: list[float]) -> list[list[int]]:
    """As few as fit, of about equal length. Each begins with the first column."""

    def fits(columns: list[int]) -> bool:
        return sum(widths[at] + _PADDING for at in columns) - _PADDING <= _TEXT_WIDTH

    others = list(range(1, len(widths)))
    for size in range(len(others), 0, -1):
        even = -(-len(others) // -(-len(others) // size))
        parts = [[0, *others[at : at + even]] for at in range(0, len(others), even)]
        if all(map(fits, parts)):
            break
    return parts


def _tabular(
    grid: TextTable, rows: list[list[str]], columns: list[int], wrapped: list[bool]
) -> str:
    def cell(text: str, at: int) -> str:
        if wrapped[at]:
            return (
                rf"\parbox[t]{{{_WIDEST_TEXT_COLUMN}pt}}{{\raggedright {_breakable(text)}\strut}}"
            )
        return escape(text if at < grid.text_columns else re.sub(r"-(?=\d)", "−", text))

    alignment = "".join("l" if at < grid.text_columns else "r" for at in columns)
    headings = [_heading_lines(grid.header[at]) for at in columns]
    by_column = [dict(zip(columns, line, strict=True)) for line in zip(*headings, strict=True)]
    header, lines = (
        [" & ".join(cell(row[at], at) for at in columns) + r" \\" for row in part]
        for part in ([line for line in by_column if any(line.values())], rows)
    )
    opening = rf"\begin{{tabular}}{{@{{}}{alignment}@{{}}}}"
    return "\n".join([opening, r"\hline", *header, r"\hline", *lines, r"\hline", r"\end{tabular}"])


def _heading_lines(heading: str) -> tuple[str, str]:
    """`test` above `RMSE`, which makes for narrower columns."""
    first, _, rest = heading.partition(" ")
    return (first, rest) if first in PARTS else ("", heading)


def _breakable(text: str) -> str:
    """A long name has no spaces at which a line could end."""
    words = re.sub(r"(?<=\w)'(?=s\b)", "’", text).split()
    pieces = [_LONG_WORD.split(word) if len(word) > 24 else [word] for word in words]
    return " ".join(r"\allowbreak{}".join(map(escape, filter(None, word))) for word in pieces)


def _width(text: str) -> float:
    """An estimate that errs on the wide side."""
    return sum(map(_character_width, text))


def _character_width(character: str) -> float:
    for pattern, width in _WIDTHS:
        if pattern.match(character):
            return width
    return _CODE_POINT if r"\unicodecharacter" in escape(character) else _WIDE_CHARACTER
