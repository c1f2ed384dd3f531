"""Results to standard output and messages to standard error, with users' text kept as text."""

import re
import sys
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: object) -> str:
    """Spell out control characters, so that a cell cannot send escape codes to the terminal."""
    return _CONTROL_CHARACTERS.sub(lambda match: repr(match[0])[1:-1], str(text))


@cache
def terminal(stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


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
