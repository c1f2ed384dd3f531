"""`anfis init`"""

import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from anfis_cli.cli import console, reading
from anfis_cli.errors import InputError
from anfis_cli.files import is_stream, replacing


def init(
    path: reading.TablePath,
    target: Annotated[
        str, typer.Option(metavar="COLUMN", help="The column to predict: a name or a position.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="A new file for the config."),
    ] = None,
    sheet: reading.Sheet = None,
    encoding: reading.Encoding = None,
    separator: reading.Separator = None,
    decimal: reading.Decimal = None,
    header: reading.Header = None,
) -> None:
    """Print a commented config for your own table.

    It leaves out, and says why, the columns that should not be inputs.

    \b
    Examples:
      anfis init houses.csv --target price > houses.yaml
      anfis init tests.xlsx --sheet Results --target 9 --output configs/tests.yaml
    """
    from anfis_cli.datasets.starter import starter_config

    if output and output.is_file() and not is_stream(output):
        raise InputError(f"{output} exists already. Choose another name, or remove it first.")
    table = reading.open_table(path, sheet, encoding, separator, decimal, header)
    config = starter_config(table, _source(path, output), target, console.warn).encode()
    if output:
        with replacing(output) as temporary:
            temporary.write_bytes(config)
        console.note(f"Wrote {output}. Next: anfis train {shlex.quote(str(output))}")
    else:
        sys.stdout.buffer.write(config)


def _source(path: Path, output: Path | None) -> str:
    """The table's path as seen from the config. In full if the config's place is unknown."""
    from anfis_cli.datasets.catalogue import BUILT_IN

    if not path.is_absolute():
        path = path.parent.resolve() / path.name
        if folder := _config_folder(output, [Path.cwd(), path.parent]):
            path = Path(os.path.relpath(path, folder))
    source = os.fsencode(path.as_posix()).decode(errors="replace")  # a config is UTF-8
    return f"./{source}" if source.lower() in BUILT_IN else source


def _config_folder(output: Path | None, likely: list[Path]) -> Path | None:
    """No system-independent call says where the shell sends the output, so look for that file."""
    if output:
        return None if is_stream(output) else output.resolve().parent
    with suppress(OSError):
        redirected = os.fstat(sys.stdout.fileno())
        for folder in likely:
            if any(os.path.samestat(redirected, each.lstat()) for each in folder.iterdir()):
                return folder
    return None
