"""What every format gives: numbered rows of cells."""

import io
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import dropwhile, islice
from typing import IO

from anfis_cli.errors import InputError
from anfis_cli.tables import limits
from anfis_cli.tables.blocks import ArrowBlock, Row
from anfis_cli.tables.cells import fold
from anfis_cli.tables.reading import Reading

OpenBytes = Callable[[], AbstractContextManager[IO[bytes]]]
_BATCH_CELLS = 50_000


class Source(ABC):
    separator: str | None = None
    """None for a format that is not text."""
    encoding: str | None = None
    names: Sequence[str] | None = None
    """If the format holds them apart from the rows, all of which are then data."""
    categorical: Sequence[str] = ()
    """The columns that the format declares to be categories."""

    def __init__(self, label: str, open_bytes: OpenBytes, reading: Reading) -> None:
        self.label, self._open_bytes, self._key = label, open_bytes, reading.key
        self.headings: dict[str, str] = {}

    @abstractmethod
    def rows(self) -> Iterator[Row]:
        """Every row that is not blank, from the top."""

    @abstractmethod
    def count_lines(self) -> int: ...

    def batches(self, first_line: int, width: int) -> Iterator[list[Row] | ArrowBlock]:
        """The rows from a line on, in whichever form is quicker."""
        rows = dropwhile(lambda row: row[0] < first_line, self.rows())
        while batch := list(islice(rows, _BATCH_CELLS // width)):
            yield batch

    def check(self, lines: Sequence[int], positions: Sequence[int]) -> None:  # noqa: B027
        """Refuse faults in these rows and columns, which would not matter in a note."""


def check_size(label: str, size: int) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise InputError(
            f"{label} unpacks to more than {limits.MAX_UNPACKED_BYTES:,} bytes, the limit for "
            "all but a plain text file. Save the table as a CSV file."
        )


def read_whole(label: str, file: IO[bytes]) -> bytes:
    content = io.BytesIO()
    while piece := file.read(1 << 20):
        check_size(label, content.tell() + content.write(piece))
    return content.getvalue()


def check_cells(label: str, count: int) -> None:
    if count > limits.MAX_CELLS:
        raise InputError(f"{label} has more than {limits.MAX_CELLS:,} cells, the limit.")


def choose_part(label: str, kind: str, names: list[str], wanted: str | int) -> str:
    """A sheet or a variable, by name or by position from 1."""
    if wanted in names:
        return str(wanted)
    for name in names:
        if fold(name).strip() == fold(str(wanted)).strip():
            return name
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(f"{label} has no {kind} '{wanted}'. Its {kind}s are: {', '.join(names)}.")
