"""Results to standard output and messages to standard error, with users' text kept as text."""

import os
import re
import sys
import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TextIO

if TYPE_CHECKING:
    from rich.console import Console

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_last_message = 0.0


def printable(text: object) -> str:
    """Spell out control characters, so that a cell cannot send escape codes to the terminal."""
    return _CONTROL_CHARACTERS.sub(lambda match: repr(match[0])[1:-1], str(text))


def terminal() -> "Console":
    """Standard error, for progress bars."""
    from rich.console import Console

    class Terminal(Console):
        def on_broken_pipe(self) -> None:
            # Rich would exit by itself, with status 1 and no message.
            raise BrokenPipeError

    return Terminal(stderr=True, markup=False, emoji=False, highlight=False)


def is_interactive() -> bool:
    return bool(sys.stderr) and sys.stderr.isatty() and os.environ.get("TERM") != "dumb"


def discard(stream: TextIO | None) -> None:
    """Send all further output nowhere, so that a stream which failed once does not fail again."""
    if stream:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def last_message() -> float:
    """When standard error was last written to, by the monotonic clock."""
    return _last_message


def write_error_stream(text: str) -> None:
    global _last_message
    _last_message = time.monotonic()
    try:
        if sys.stderr:
            sys.stderr.write(text)
            sys.stderr.flush()
    except OSError:
        # A log that can no longer be written is no reason to stop training.
        discard(sys.stderr)


def show(text: str = "") -> None:
    print(printable(text))


def note(text: str) -> None:
    write_error_stream(printable(text) + "\n")


def warn(text: str) -> None:
    note(f"warning: {text}")


def table(header: Sequence[str], rows: Iterable[Sequence[str]], text_columns: int = 1) -> str:
    """The first `text_columns` are aligned left, and the others right.

    Rich's own tables take about a millisecond a row, and cut numbers short on a narrow terminal.
    """
    from rich.cells import cell_len

    columns = []
    for position, cells in enumerate(zip(header, *rows, strict=True)):
        texts = [printable(" ".join(cell.split())) for cell in cells]
        widths = list(map(cell_len, texts))
        widest, left = max(widths), position < text_columns
        pads = [" " * (widest - width) for width in widths]
        columns.append([t + pad if left else pad + t for t, pad in zip(texts, pads, strict=True)])
    top, *lines = map("  ".join, zip(*columns, strict=True))
    return "\n".join([top, "-" * cell_len(top), *lines])


def show_table(header: list[str], rows: list[list[str]], text_columns: int = 1) -> None:
    show(table(header, rows, text_columns))
