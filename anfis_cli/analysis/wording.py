"""Numbers and users' names as they appear in sentences."""

import math
from collections.abc import Iterable, Mapping

from anfis_cli.model.variables import Category, Number, Variable

Units = Mapping[str, str]
"""By the name of an input or the target."""


def one_line(text: str) -> str:
    return " ".join(text.split())


def figure(value: float, digits: int = 3) -> str:
    """Rounded to `digits` significant figures, with an exponent only where it would be long."""
    return f"{float(f'{value:.{digits}g}') + 0.0:.15g}"


def value_text(variable: Variable, value: float) -> str:
    """A category's name, or a number fine enough to tell 1/500 of the training range apart."""
    if isinstance(variable, Category):
        return one_line(variable.levels[int(value)])
    if float(figure(value, 5)) == value:
        return figure(value, 5)
    span = variable.high - variable.low
    ratio = abs(value) / span if span > 0 else 1.0
    return figure(value, 4 + math.floor(math.log10(min(max(ratio, 1.0), 1e11))))


def decimals(variable: Number) -> int:
    """Decimal places that tell 1/1000 of the training range apart, for a column of figures."""
    return max(0, 3 - math.floor(math.log10(variable.high - variable.low or 1)))


def titled(name: str, unit: str | None) -> str:
    return one_line(f"{name} ({unit})" if unit and not name.endswith(f"({unit})") else name)


def with_unit(text: str, name: str, units: Units) -> str:
    return one_line(f"{text} {units.get(name, '')}")


def signed_sum(terms: Iterable[tuple[float, str]]) -> str:
    """Join each term's text with the sign of its number."""
    text = " ".join(f"{'−' if sign < 0 else '+'} {term}" for sign, term in terms)
    return text.removeprefix("+ ")
