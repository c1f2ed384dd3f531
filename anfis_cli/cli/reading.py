"""The options that settle how a table is read, for the commands that take no config."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from anfis_cli.errors import InputError
from anfis_cli.tables.reading import Reading

TablePath = Annotated[
    Path,
    typer.Argument(metavar="TABLE", help="CSV or other text, a workbook, Parquet, .mat or ARFF."),
]


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Offer the options in place of the command's last parameter, `*, reading: Reading`."""
    options = inspect.signature(_reading).parameters
    own = inspect.signature(command).parameters
    parameters = [*(each for each in own.values() if each.name != "reading"), *options.values()]

    @wraps(command)
    def with_options(*arguments: Any, **named: Any) -> None:
        given = {name: named.pop(name) for name in options if name in named}
        command(*arguments, **named, reading=_reading(**given))

    with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_options


def _option(metavar: str, text: str, **more: Any) -> Any:
    return typer.Option(metavar=metavar, help=text, **more)


def _reading(
    *,
    sheet: Annotated[
        str | None, _option("NAME", "A workbook's sheet or a .mat file's variable.")
    ] = None,
    encoding: Annotated[
        str | None, _option("NAME", "A text file's encoding, such as cp1250.")
    ] = None,
    separator: Annotated[
        str | None, _option("CHAR", "The cell separator; also `tab` or `space`.")
    ] = None,
    decimal: Annotated[str | None, _option("MARK", "The decimal mark: . or ,")] = None,
    header: Annotated[
        str | None, _option("LINE", "The header's line number, or true or false.")
    ] = None,
    footer: Annotated[int | None, _option("N", "Lines to skip at the end.", min=0)] = None,
    date_order: Annotated[
        str | None, _option("dmy|mdy", "Whether 01/02/2024 has the day or the month first.")
    ] = None,
    missing_value: Annotated[
        list[str] | None, _option("MARK", "A word or code for a missing value. Repeatable.")
    ] = None,
    below_limit: Annotated[
        str | None, _option("HOW", "What <0.5 counts as: error, limit, half or missing.")
    ] = None,
) -> Reading:
    return Reading(
        sheet,
        encoding,
        separator,
        _one_of("--decimal", decimal, ".", ","),
        _header(header),
        footer,
        _one_of("--date-order", date_order, "dmy", "mdy"),
        tuple(missing_value or ()),
        _one_of("--below-limit", below_limit, "error", "limit", "half", "missing"),
        prefix="--",
    )


def _one_of(option: str, given: str | None, *choices: str) -> str | None:
    if given is not None and given.lower() not in choices:
        raise InputError(f"{option} must be {' or '.join(choices)}")
    return given and given.lower()


def _header(given: str | None) -> bool | int | None:
    if given is None:
        return None
    word = {"true": True, "false": False, "0": False}.get(given.lower())
    if word is None and not given.isdecimal():
        raise InputError("--header must be a line's number, true or false.")
    return int(given) if word is None else word
