"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ConfigPath = Annotated[Path, typer.Argument(metavar="CONFIG", help="A YAML config.")]
RunPath = Annotated[
    Path,
    typer.Argument(metavar="RUN", help="A run's folder, or the config that `train` made it from."),
]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a dotted config key. Repeatable."),
]
Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="The root folder for runs.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Force = Annotated[bool, typer.Option("--force", help="Train again what is finished already.")]
Jobs = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", metavar="N", min=1, max=1024, help="Cores to use. Default: all usable."
    ),
]
