"""The ways in which people write a value, brought to the one that the schema checks."""

from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any


def lower_case(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


def decimal(value: Any) -> Decimal | None:
    """The exact number that a value spells, if it is one of a sensible size."""
    with suppress(InvalidOperation):
        number = Decimal(str(value))
        if number.is_finite() and abs(number.adjusted()) < 40:
            return number
    return None


def whole_number(value: Any) -> Any:
    """`1e3`, `1_000` and `1000.0` are all 1000."""
    if isinstance(value, str) and (number := decimal(value)) is not None and number == int(number):
        return int(number)
    return value


def column_list(value: Any) -> Any:
    """One column needs no brackets."""
    if lower_case(value) == "all":
        return "all"
    single = isinstance(value, int) or (isinstance(value, str) and "," not in value)
    return [value] if single else value


def one_or_more(value: Any) -> Any:
    if value is None:
        return []
    return [value] if isinstance(value, str | int | float) else value


def free_value(value: Any) -> Any:
    """Give a type to a value that no schema describes: an optimiser's own parameter."""
    if isinstance(value, dict):
        return {key: free_value(item) for key, item in value.items()}
    if isinstance(value, list):
        return [free_value(item) for item in value]
    if isinstance(value, str):
        if (number := decimal(value)) is not None:
            return float(number)
        return {"true": True, "false": False, "yes": True, "no": False}.get(value.lower(), value)
    return value
