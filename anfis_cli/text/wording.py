"""Numbers and users' names as they appear in sentences."""

from collections.abc import Iterable, Mapping

Units = Mapping[str, str]
"""By the name of an input or the target."""


def one_line(text: str) -> str:
    return " ".join(text.split())


def figure(value: float, digits: int = 3) -> str:
    """Rounded to `digits` significant figures, with an exponent only where it would be long."""
    return f"{float(f'{value:.{digits}g}') + 0.0:.15g}"


def titled(name: str, unit: str | None) -> str:
    return one_line(f"{name} ({unit})" if unit and not name.endswith(f"({unit})") else name)


def with_unit(text: str, name: str, units: Units) -> str:
    return one_line(f"{text} {units.get(name, '')}")


def signed_sum(terms: Iterable[tuple[float, str]]) -> str:
    """Join each term's text with the sign of its number."""
    text = " ".join(f"{'−' if sign < 0 else '+'} {term}" for sign, term in terms)
    return text.removeprefix("+ ")
