"""The `anfis` command, and how faults become messages and exit statuses."""

import gc
import io
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from anfis_cli import __version__, blas
from anfis_cli.cli import console, heartbeat, stopping
from anfis_cli.cli.explain import explain
from anfis_cli.cli.export import export
from anfis_cli.cli.fetch import fetch
from anfis_cli.cli.init import init
from anfis_cli.cli.optimize import optimize
from anfis_cli.cli.predict import predict
from anfis_cli.cli.rank import rank
from anfis_cli.cli.report import report
from anfis_cli.cli.sweep import sweep
from anfis_cli.cli.train import train
from anfis_cli.errors import AnfisError, InputError

CLOSED_PIPE_STATUS = 141
"""128 + SIGPIPE, as other programs give."""


class _ClosedPipe(Exception):
    pass


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            # Typer would turn this into a silent status 1.
            raise _ClosedPipe from None


app = typer.Typer(
    cls=_Commands, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
)
for command in (fetch, init, train, sweep, rank, report, predict, optimize, explain, export):
    app.command()(command)


def _show_version(asked: bool) -> None:
    if asked:
        console.show(f"anfis {__version__}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def _anfis(
    context: typer.Context,
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Turn a table into an ANFIS (neuro-fuzzy) regression model, with rules that you can read.

    \b
    Start with your own table:
      anfis init houses.csv --target price > houses.yaml
      anfis train houses.yaml
      anfis explain houses.yaml
    """
    context.with_resource(heartbeat.beating(context.invoked_subcommand or "anfis"))


def main() -> None:
    os.environ.update(blas.ONE_THREAD)
    # Imports make many objects that last. Looking through them for garbage, again and again and
    # once more at exit, would take a fifth of a short command's time.
    gc.set_threshold(1_000_000)
    try:
        stopping.catch_signals()
        _set_up_streams()
        sys.exit(_run())
    finally:
        # Whatever the signal's exception has turned into on its way here.
        stopping.leave_if_stopped()
        gc.freeze()


def _run() -> int:
    try:
        try:
            app(prog_name="anfis")
        finally:
            # Now, and not at exit, where a full disk could no longer be reported.
            if not isinstance(sys.exception(), stopping.Stopped):
                sys.stdout.flush()
    except (_ClosedPipe, BrokenPipeError):
        console.discard(sys.stdout)
        return _fail("the pipe was closed before all output was written", CLOSED_PIPE_STATUS)
    except AnfisError as error:
        return _fail(str(error), 2 if isinstance(error, InputError) else 1)
    except UnicodeEncodeError as error:
        return _fail(f"this locale cannot encode {error.object!r:.200}. Set PYTHONUTF8=1.", 2)
    except MemoryError:
        return _fail("out of memory. Use fewer rows, rules or --jobs.", 1)
    except RuntimeError as error:
        # pathlib has no error of its own for this.
        if "home directory" not in str(error):
            raise
        return _fail("this needs a home folder, and the user has none. Set HOME.", 2)
    except OSError as error:
        console.discard(sys.stdout)
        place = f"{error.filename}: " if error.filename else ""
        return _fail(f"{place}{error.strerror or error}", 1)
    return 0


def _fail(message: str, status: int) -> int:
    # Half-written files and half-open connections would complain again as they are collected.
    sys.unraisablehook = lambda unraisable: None
    console.note(f"error: {message}")
    return status


def _set_up_streams() -> None:
    """Files and pipes get UTF-8. A terminal keeps its own, and gets escapes for what it lacks."""
    if sys.stdout is None:
        sys.stdout = Path(os.devnull).open("w")  # noqa: SIM115  # the shell has closed it
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if stream.isatty():
                stream.reconfigure(errors="backslashreplace")
            else:
                stream.reconfigure(encoding="utf-8", errors="surrogateescape")
