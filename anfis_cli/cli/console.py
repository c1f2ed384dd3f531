"""Results to standard output and messages to standard error, with users' text kept as text."""

import os
import re
import sys
from functools import cache
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: object) -> str:
    """Spell out control characters, so that a cell cannot send escape codes to the terminal."""
    return _CONTROL_CHARACTERS.sub(lambda match: repr(match[0])[1:-1], str(text))


@cache
def terminal(stderr: bool = False) -> "Console":
    from rich.console import Console

    class Terminal(Console):
        def on_broken_pipe(self) -> None:
            # Rich would exit by itself, with status 1 and no message.
            raise BrokenPipeError

    return Terminal(stderr=stderr, markup=False, emoji=False, highlight=False)


def is_interactive() -> bool:
    return bool(sys.stderr) and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def discard(stream: TextIO | None) -> None:
    """Send all further output nowhere, so that a stream which failed once does not fail again."""
    if stream:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def write_error_stream(text: str) -> None:
    try:
        if sys.stderr:
            sys.stderr.write(text)
            sys.stderr.flush()
    except OSError:
        # A log that can no longer be written is no reason to stop training.
        discard(sys.stderr)


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    write_error_stream(printable(text) + "\n")


def warn(text: str) -> None:
    note(f"warning: {text}")


def show_table(header: list[str], rows: list[list[str]], text_columns: int = 1) -> None:
    """Print a table whose first `text_columns` are aligned left, and the others right."""
    from rich import box
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    for position, title in enumerate(header):
        table.add_column(printable(title), justify="left" if position < text_columns else "right")
    for row in rows:
        table.add_row(*map(printable, row))
    # Never squeeze to the terminal's width: a number that is cut short is a wrong number.
    console = terminal()
    console.width = 100_000
    console.print(table)
