"""Names and numbers as every reader of .fis files takes them."""

import re
import unicodedata
from collections.abc import Iterable

_RULE_WORDS = "if is then and or with not any very extremely somewhat seldom"
_FUNCTIONS = (
    "abs acos acosh asin asinh atan atan2 atanh ceil cos cosh eq exp fabs floor fmod ge gt le log "
    "log10 log1p lt max min neq pow round sin sinh sqrt tan tanh"
)
_RESERVED = {*_RULE_WORDS.split(), *_FUNCTIONS.split()}
"""fuzzylite parses a rule as a formula, and would take an input with such a name for a part."""


def identifiers(labels: list[str]) -> list[str]:
    """Distinct plain names. The comments at the top of the file keep the real ones."""
    names: dict[str, None] = {}
    for place, label in enumerate(labels, 1):
        unsigned = re.sub(r"= -(?=\d)", "minus ", label)
        plain = unicodedata.normalize("NFKD", unsigned).encode("ascii", "ignore").decode()
        name = re.sub(r"\W+", "_", plain).strip("_")
        if not name[:1].isalpha() or name.lower() in _RESERVED:
            name = f"x{place}_{name}".rstrip("_")
        while name in names:
            name += f"_{place}"
        names[name] = None
    return list(names)


def printable(text: str) -> str:
    return "".join(each if each.isprintable() else "?" for each in text)


def number(value: float) -> str:
    return repr(float(value) + 0.0).removesuffix(".0")


def vector(values: Iterable[float]) -> str:
    return f"[{' '.join(map(number, values))}]"
