"""What one cell means: a number, a word or nothing."""

import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from anfis_cli.arrays import Floats

Cell = Any
"""Text from a text file. A workbook or a data frame also gives numbers, dates and booleans."""

_SPREADSHEET_ERRORS = (
    "#n/a #div/0! #value! #ref! #num! #name? #null! #getting_data #spill! #calc! #blocked! "
    "#unknown! #field! #connect! #busy! #python! #external! #timeout! #error!"
)
_NO_CATEGORY = frozenset({"", "n/a", "n.a.", "nan", "null", "?", *_SPREADSHEET_ERRORS.split()})
_NO_NUMBER = _NO_CATEGORY | {"na", "nat", "none", "-", "--", "–", "—", "."}


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+"
    return re.compile(
        rf"([+-]?)({grouped}|\d+|(?=[{decimal}]\d))(?:[{decimal}](\d*))?([eE][+-]?\d+)?"
    )


_NUMBERS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,20}(\.[0-9]*)?")
_ACCOUNTING_MINUS = re.compile(r"\(([\d., ]+)\)|([\d., ]+)-")
_WITH_UNIT = re.compile(
    r"-?([$€£¥]) ?[-\d., ]+"
    r"|[-−+]?\d[\d.,]*(?:\s\d{3}[\d.,]*)*"
    r"(?:\s*([%°$€£¥]\D*|[mck]?m[²³]?|k?g|k?Wh?)|\s+([^\W\d_]\S*))"
)
_LIMIT = re.compile(r"([<≤>≥])=? ?(.+)")


def text_of(cell: Cell) -> str:
    """The cell as a person would type it."""
    if isinstance(cell, bool):
        return str(cell).upper()
    return number_text(cell) if isinstance(cell, float) else str(cell)


def number_text(number: float) -> str:
    return repr(float(number) + 0.0).removesuffix(".0")


def tidy(cell: Cell) -> str:
    """Without stray spaces, and with accents composed."""
    return " ".join(unicodedata.normalize("NFC", text_of(cell)).replace("\0", "").split())


def fold(text: str) -> str:
    """Equal for spellings that differ only in letter case or in the form of a character."""
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'").replace("–", "-")


def means_no_number(word: str) -> bool:
    return word.lower() in _NO_NUMBER


def means_no_category(word: str) -> bool:
    """Narrower than for numbers: `None` and `NA` can name a category."""
    return word.lower() in _NO_CATEGORY


def unit_in(cell: Cell) -> str | None:
    """The unit of a cell such as `12.5 kg` or `$40`."""
    match = _WITH_UNIT.fullmatch(tidy(cell))
    return match[match.lastindex or 0] if match else None


def split_unit(word: str) -> tuple[str, str]:
    """The number and the unit, if there is one, of a tidy cell."""
    if not (match := _WITH_UNIT.fullmatch(word)):
        return word, ""
    start, end = match.span(match.lastindex or 0)
    return (word[:start] + word[end:].lstrip()).strip(), word[start:end]


def unit_key(unit: str) -> str:
    """One spelling for µm and μm, but m² is shown as it was typed."""
    return "".join(each if each in "²³" else unicodedata.normalize("NFKC", each) for each in unit)


def split_limit(word: str) -> tuple[str, str]:
    """The sign and the rest of a cell such as `<0.5`. Other cells have no sign."""
    match = _LIMIT.fullmatch(word)
    return (match[1], match[2]) if match and is_quantity(match[2]) else ("", word)


def readings(cell: Cell) -> dict[str, float]:
    """The cell's finite value under each decimal mark with which it is a number."""
    if not isinstance(cell, str):
        is_number = isinstance(cell, int | float) and not isinstance(cell, bool)
        return dict.fromkeys(_NUMBERS, float(cell)) if is_number and math.isfinite(cell) else {}
    text = fold(cell).strip().replace("−", "-")
    if negative := _ACCOUNTING_MINUS.fullmatch(text):
        text = "-" + (negative[1] or negative[2])
    found = {}
    for mark, pattern in _NUMBERS.items():
        if "²" not in cell and "³" not in cell and (match := pattern.fullmatch(text)):
            sign, whole, fraction, exponent = match.groups("")
            value = float(f"{sign}0{''.join(filter(str.isdecimal, whole))}.{fraction}{exponent}")
            if math.isfinite(value):
                found[mark] = value
    return found


def is_quantity(cell: Cell) -> bool:
    """A number under either decimal mark, with or without a unit."""
    return bool(readings(cell) or unit_in(cell))


def is_ambiguous(cell: Cell) -> bool:
    """Like 1,234, whose value depends on the decimal mark."""
    return len(set(readings(cell).values())) > 1


def to_number(cell: Cell, decimal: str | None) -> float:
    """NaN for anything else. Without a decimal mark, only a cell with one reading is a number."""
    if decimal == "." and isinstance(cell, str) and _PLAIN_NUMBER.fullmatch(cell):
        return float(cell)
    found = readings(cell)
    if decimal:
        return found.get(decimal, math.nan)
    values = set(found.values())
    return values.pop() if len(values) == 1 else math.nan


def plain_numbers(cells: Sequence[Cell], decimal: str | None) -> Floats:
    """The cells as numbers if that takes no judgement, and otherwise NaN for all text."""
    with suppress(ValueError, TypeError):
        numbers = np.fromiter(map(float, _plain(cells, decimal)), float, len(cells))
        numbers[np.isinf(numbers)] = np.nan
        return numbers
    return np.array([math.nan if isinstance(cell, str) else to_number(cell, ".") for cell in cells])


def _plain(cells: Sequence[Cell], decimal: str | None) -> Sequence[Cell]:
    """The cells in a form that float() either reads rightly or refuses."""
    if cells and type(cells[0]) is float and set(map(type, cells)) == {float}:
        return cells
    joined = "\0".join(cells)
    if "_" in joined or ("." in joined and decimal != "."):
        raise ValueError
    if decimal == ",":
        cells = [cell.replace(",", ".") for cell in cells]
    return [cell or "nan" for cell in cells] if not all(cells) else cells
