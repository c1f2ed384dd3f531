"""The `anfis` command, and how faults become messages and exit statuses."""

import sys

import typer

from anfis_cli.cli import console
from anfis_cli.cli.explain import explain
from anfis_cli.cli.export import export
from anfis_cli.cli.fetch import fetch
from anfis_cli.cli.init import init
from anfis_cli.cli.predict import predict
from anfis_cli.cli.rank import rank
from anfis_cli.cli.report import report
from anfis_cli.cli.sweep import sweep
from anfis_cli.cli.train import train
from anfis_cli.errors import AnfisError, InputError

app = typer.Typer(
    help="Train, sweep and rank ANFIS neuro-fuzzy regression models.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (fetch, init, train, sweep, rank, report, predict, explain, export):
    app.command()(command)


def main() -> None:
    try:
        app(prog_name="anfis")
    except (AnfisError, OSError) as error:
        console.note(f"error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
