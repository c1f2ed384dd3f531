"""`anfis init`"""

import os
import shlex
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from anfis_cli.cli import console
from anfis_cli.cli.reading import TablePath, with_reading_options
from anfis_cli.files import Output, is_stream
from anfis_cli.tables.reading import Reading


@with_reading_options
def init(
    path: TablePath,
    targets: Annotated[
        list[str],
        typer.Option(
            "--target",
            metavar="COLUMN",
            help="The column to predict: a name or a position. Repeat it to sweep over several.",
        ),
    ],
    excluded: Annotated[
        list[str] | None,
        typer.Option("--exclude", metavar="COLUMN", help="Leave this column out. Repeatable."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="A .yaml file. Default: standard output."
        ),
    ] = None,
    *,
    reading: Reading,
) -> None:
    """Write a config for your own spreadsheet or CSV file.

    Columns that should not be inputs, such as row numbers or copies of the target, are left out,
    each with the reason. The config runs as it is, and its comments show what you can change.

    \b
    Examples:
      anfis init houses.csv --target price > houses.yaml
      anfis init tests.xlsx --sheet Results --target 9 --output tests.yaml
    """
    from anfis_cli.datasets.starter import starter_config
    from anfis_cli.tables.file_table import FileTable

    file = Output(output, "init", [".yaml", ".yml"]) if output else None
    table, source = FileTable(path, reading), _source(path, output)
    starter = starter_config(table, source, targets, console.warn, excluded or ())
    if file:
        file.write(starter.text.encode())
        console.note(f"Wrote {output}. Next: anfis {starter.command} {shlex.quote(str(output))}")
    else:
        sys.stdout.buffer.write(starter.text.encode())
        sys.stdout.flush()
    console.note(f"Inputs: {', '.join(starter.inputs)}")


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
