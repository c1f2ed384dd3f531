"""CSV and other text with a separator between the cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import IO, Any

from anfis_cli.errors import InputError
from anfis_cli.tables import limits
from anfis_cli.tables.blocks import ArrowBlock, Row
from anfis_cli.tables.cells import is_quantity
from anfis_cli.tables.reading import Reading
from anfis_cli.tables.sources import OpenBytes, Source

_SEPARATORS = "\t;,| "
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "whitespace": " "}
# Offered every code page, the detector mistakes short Western names for other scripts.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_ENCODING_SAMPLE_BYTES = 8_000_000
CHUNK_CHARACTERS = 2_000_000
"""Python splits less than this in the time that it takes to import Arrow."""


class DelimitedText(Source):
    separator: str

    def __init__(self, label: str, open_bytes: OpenBytes, reading: Reading) -> None:
        super().__init__(label, open_bytes, reading)
        self._misquoted: set[int] = set()
        self._advice = (
            f"Set {self._key('encoding')} to the file's encoding, such as cp1250 or utf-16-le."
        )
        self.encoding = reading.encoding or _encoding(open_bytes)
        if self.encoding is None:
            raise InputError(
                f"{label} is neither a workbook nor text that can be read. {self._advice}"
            )
        with self._open() as file:
            top = [line[:20_000] for line in islice(self._lines(file), 60)]
        if 5 * "".join(top).count("\0") > len("".join(top)):
            raise InputError(
                f"{label} is not text in {self.encoding}: it is full of NULs. {self._advice}"
            )
        given = reading.separator or max(_SEPARATORS, key=lambda each: _fitness(top, each))
        self.separator = _SEPARATOR_NAMES.get(given.lower(), given)
        if len(self.separator) != 1 or self.separator in '"\r\n':
            raise InputError(f"{self._key('separator')} must be one character, `tab` or `space`.")
        padded = self.separator == " " or any(f'{self.separator} "' in line for line in top)
        self._dialect: dict[str, Any] = {"skipinitialspace": True} if padded else {}

    def rows(self) -> Iterator[Row]:
        with self._open() as file:
            yield from (row for row in self._split(self._lines(file), 1) if _is_filled(row))

    def count_lines(self) -> int:
        with self._open_bytes() as file:
            return sum(piece.count(b"\n") for piece in iter(lambda: file.read(1 << 20), b""))

    def batches(self, first_line: int, width: int) -> Iterator[list[Row] | ArrowBlock]:
        line, is_large = first_line, False
        with self._open() as file:
            for _ in islice(self._lines(file), first_line - 1):
                pass
            while text := file.read(CHUNK_CHARACTERS) + next(self._lines(file), ""):
                is_large = is_large or len(text) >= CHUNK_CHARACTERS
                if is_large and (block := self._split_by_arrow(text, line, width)):
                    line = block.lines.stop
                    yield block
                    continue
                own = list(self._lines(io.StringIO(text, newline="")))
                end, rows = line + len(own), []
                # A quoted cell may run on past the chunk's end.
                for row in self._split(chain(own, self._lines(file)), line):
                    rows.append(row)
                    if (line := self._next_line) >= end:
                        break
                yield list(filter(_is_filled, rows))

    def check(self, lines: Sequence[int], positions: Sequence[int]) -> None:
        if self._misquoted and (found := self._misquoted.intersection(lines)):
            raise self._misquote(min(found))

    @contextmanager
    def _open(self) -> Iterator[IO[str]]:
        try:
            with (
                self._open_bytes() as raw,
                io.TextIOWrapper(raw, self.encoding, newline="") as file,
            ):
                yield file
        except (UnicodeError, LookupError) as error:
            raise InputError(
                f"{self.label} cannot be read as {self.encoding}. {self._advice}"
            ) from error

    def _lines(self, file: IO[str]) -> Iterator[str]:
        while line := file.readline(limits.MAX_LINE_CHARACTERS + 1):
            if len(line) > limits.MAX_LINE_CHARACTERS:
                raise InputError(
                    f"{self.label} has a line of more than {limits.MAX_LINE_CHARACTERS:,} "
                    "characters, which is the limit."
                )
            yield line.lstrip("\ufeff")

    def _split(self, lines: Iterable[str], first_line: int) -> Iterator[Row]:
        """Blank rows too. `_next_line` is the line after the row that was given last."""
        latest = ""
        lines = _spaced(lines) if self.separator == " " else lines
        dialect = {"delimiter": self.separator, **self._dialect}
        reader = csv.reader(((latest := line) for line in lines), strict=True, **dialect)
        while True:
            start = first_line + reader.line_num
            try:
                cells = next(reader, None)
            except csv.Error as error:
                if first_line + reader.line_num > start + 1:
                    raise self._misquote(start) from error
                self._misquoted.add(start)
                cells = latest.split(self.separator)
            if cells is None:
                return
            self._next_line = first_line + reader.line_num
            yield start, cells

    def _misquote(self, line: int) -> InputError:
        return InputError(
            f'{self.label}, line {line}: a quotation mark (") is out of place or never closed, '
            f"or a cell has more than {csv.field_size_limit():,} characters."
        )

    def _split_by_arrow(self, text: str, first_line: int, width: int) -> ArrowBlock | None:
        """None unless each line is one full row, which any parser would split alike."""
        mark = re.escape(self.separator)
        if self._dialect or not self.separator.isascii() or "\ufeff" in text:
            return None
        if "\r" in text and "\r" in (text := text.replace("\r\n", "\n")):
            return None
        quoted_cell = rf'"(?<![^{mark}\n]")(?:[^"\n]|"")*+"(?![^{mark}\n])'
        if '"' in text and '"' in re.sub(quoted_cell, "", text):
            return None
        if re.search(rf'\n[\s"{mark}]*?\n', f"\n{text.removesuffix(chr(10))}\n"):
            return None
        import pyarrow as pa
        from pyarrow import csv as arrow_csv

        names = list(map(str, range(width)))
        try:
            table = arrow_csv.read_csv(
                pa.py_buffer(text.encode()),
                arrow_csv.ReadOptions(use_threads=False, block_size=1 << 24, column_names=names),
                arrow_csv.ParseOptions(delimiter=self.separator),
                arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
            )
        except pa.ArrowInvalid:
            return None
        lines = text.removesuffix("\n").split("\n")
        return ArrowBlock(range(first_line, first_line + len(lines)), table, lines)


def _is_filled(row: Row) -> bool:
    cells = row[1]
    return bool(cells and (cells[0].strip() or "".join(cells).strip()))


def _encoding(open_bytes: OpenBytes) -> str | None:
    from charset_normalizer import from_bytes

    with open_bytes() as file:
        sample = bytearray(file.read(_ENCODING_SAMPLE_BYTES))
        # Do not end the sample inside a character.
        while not sample[-2:].isascii() and (more := file.read(2)):
            sample += more
    # Tables are not prose, and judged as prose UTF-8's minus sign loses to cp1252. With next to
    # nothing to judge, the first encoding that decodes the whole sample wins.
    match = from_bytes(
        bytes(sample), steps=1, chunk_size=1, threshold=100, cp_isolation=_ENCODINGS
    ).best()
    return match.encoding if match else None


def _spaced(lines: Iterable[str]) -> Iterator[str]:
    return (line.replace("\t", " ").strip().removeprefix("# ") for line in lines)


def _fitness(lines: list[str], separator: str) -> float:
    """The right separator gives rows of one width, and leaves their numbers whole."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        source = _spaced(lines) if separator == " " else lines
        rows.extend(filter(None, csv.reader(source, delimiter=separator, skipinitialspace=True)))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if 2 * widths.total() <= len(rows) and len(rows[-1] if rows else []) < 2:
        # One column: any separator that the cells do not hold will do.
        return 0.5 if separator == "," and not widths else 0.1 * (not widths)
    digits = sum(len(cell) for row in rows if len(row) > 1 for cell in row if is_quantity(cell))
    return max(widths.values()) / len(rows) * (digits + 1)
