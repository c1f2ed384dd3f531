"""The options that settle how a table is read, for the commands that take no config."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from anfis_cli.errors import InputError

if TYPE_CHECKING:
    from anfis_cli.tables.file_table import FileTable

TablePath = Annotated[
    Path, typer.Argument(metavar="TABLE", help="A CSV, TSV, text, xlsx or xls file.")
]
Sheet = Annotated[
    str | None, typer.Option(metavar="NAME", help="A workbook's sheet, by name or position.")
]
Encoding = Annotated[
    str | None, typer.Option(metavar="NAME", help="A text file's encoding, such as cp1250.")
]
Separator = Annotated[
    str | None, typer.Option(metavar="CHAR", help="What parts the cells; also `tab` or `space`.")
]
Decimal = Annotated[str | None, typer.Option(metavar="MARK", help="The decimal mark: . or ,")]
Header = Annotated[
    str | None, typer.Option(metavar="LINE", help="The header's line, or true or false.")
]


def open_table(
    path: Path,
    sheet: str | None,
    encoding: str | None,
    separator: str | None,
    decimal: str | None,
    header: str | None,
) -> "FileTable":
    from anfis_cli.tables.file_table import FileTable
    from anfis_cli.tables.sources import Reading

    if decimal not in (None, ".", ","):
        raise InputError("--decimal must be . or ,")
    line: bool | int | None = None
    if header is not None:
        line = {"true": True, "false": False, "0": False}.get(header.lower())
        if line is None and not header.isdecimal():
            raise InputError("--header must be a line's number, true or false.")
        line = int(header) if line is None else line
    return FileTable(path, Reading(sheet, encoding, separator, decimal, line, prefix="--"))
