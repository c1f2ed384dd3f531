"""A text file or a workbook's sheet as numbered rows of cells."""

import csv
import io
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

from anfis_cli.errors import InputError
from anfis_cli.tables import limits
from anfis_cli.tables.cells import Cell, fold, is_quantity, readings
from anfis_cli.tables.reading import Reading

Row = tuple[int, list[Cell]]
"""The line on which a row starts, from 1, and its cells."""

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SEPARATORS = "\t;,| "
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "whitespace": " "}
# Offered every code page, the detector mistakes short Western names for other scripts.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_ENCODING_SAMPLE_BYTES = 8_000_000


@dataclass(frozen=True)
class Source:
    label: str
    rows: Callable[[], Iterator[Row]]
    """Every row that is not blank, from the top."""
    count_lines: Callable[[], int]
    separator: str | None = None
    """None for a workbook."""
    encoding: str | None = None


def open_source(path: Path, reading: Reading) -> Source:
    try:
        open_bytes = _opener(path)
        with open_bytes() as file:
            is_workbook = file.read(4) in _WORKBOOK_MARKS
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    return (_sheet if is_workbook else _text)(str(path), open_bytes, reading)


def _opener(path: Path) -> Callable[[], IO[bytes]]:
    if not path.is_fifo():
        return lambda: path.open("rb")
    with path.open("rb") as pipe:
        content = pipe.read(limits.MAX_BYTES_IN_MEMORY + 1)
    _check_size(str(path), len(content))
    return lambda: io.BytesIO(content)


def _check_size(label: str, size: int) -> None:
    if size > limits.MAX_BYTES_IN_MEMORY:
        raise InputError(
            f"{label} holds more than {limits.MAX_BYTES_IN_MEMORY:,} bytes, the limit for a "
            "workbook or a pipe. Save the table as a CSV file."
        )


def _text(label: str, open_bytes: Callable[[], IO[bytes]], reading: Reading) -> Source:
    encoding = reading.encoding or _encoding(open_bytes)
    unreadable = (
        f"Set {reading.prefix}encoding to the file's encoding, such as cp1250 or utf-16-le."
    )
    if encoding is None:
        raise InputError(f"{label} is neither a workbook nor text that can be read. {unreadable}")

    def lines() -> Iterator[str]:
        try:
            with open_bytes() as raw, io.TextIOWrapper(raw, encoding, newline="") as file:
                while line := file.readline(limits.MAX_LINE_CHARACTERS + 1):
                    if len(line) > limits.MAX_LINE_CHARACTERS:
                        raise InputError(
                            f"{label} has a line of more than {limits.MAX_LINE_CHARACTERS:,} "
                            "characters, which is the limit."
                        )
                    yield line.lstrip("\ufeff")
        except (UnicodeError, LookupError) as error:
            raise InputError(f"{label} cannot be read as {encoding}. {unreadable}") from error

    def count_lines() -> int:
        with open_bytes() as file:
            return sum(piece.count(b"\n") for piece in iter(lambda: file.read(1 << 20), b""))

    top = [line[:20_000] for line in islice(lines(), 60)]
    if 5 * "".join(top).count("\0") > len("".join(top)):
        raise InputError(f"{label} is not text in {encoding}: it is full of NULs. {unreadable}")
    given = reading.separator or max(_SEPARATORS, key=lambda each: _fitness(top, each))
    separator = _SEPARATOR_NAMES.get(given.lower(), given)
    if len(separator) != 1 or separator in '"\r\n':
        raise InputError(f"{reading.prefix}separator must be one character, `tab` or `space`.")
    padded = any(f'{separator} "' in line for line in top)

    def rows() -> Iterator[Row]:
        reader = csv.reader(
            _spaced(lines()) if separator == " " else lines(),
            delimiter=separator,
            skipinitialspace=padded or separator == " ",
            strict=True,
        )
        start = 1
        try:
            for cells in reader:
                if cells and (cells[0].strip() or "".join(cells).strip()):
                    yield start, cells
                start = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f'{label}, line {start}: a quotation mark (") is out of place or never closed, '
                f"or a cell is too long ({error})."
            ) from error

    return Source(label, rows, count_lines, separator, encoding)


def _encoding(open_bytes: Callable[[], IO[bytes]]) -> str | None:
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


def _sheet(label: str, open_bytes: Callable[[], IO[bytes]], reading: Reading) -> Source:
    from python_calamine import (
        CalamineError,
        CalamineWorkbook,
        CellError,
        SheetTypeEnum,
        SheetVisibleEnum,
    )

    try:
        with open_bytes() as file:
            if zipfile.is_zipfile(file):
                with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
                    _check_size(label, sum(member.file_size for member in archive.infolist()))
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
        if reading.sheet is None:
            names = [
                each.name
                for each in book.sheets_metadata
                if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
            ]
        else:
            names = [_sheet_name(label, book.sheet_names, reading.sheet)]
        # Notes and covers often come first: take the first sheet that has rows of numbers.
        for name in [*names, *(names or book.sheet_names)[:1]]:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            if len(names) == 1 or (sheet.height and _has_numbers(sheet.iter_rows())):
                break
    except CalamineError as error:
        raise InputError(f"{label} is not a workbook that can be read: {error}.") from error

    def rows() -> Iterator[Row]:
        found: Iterable[list[Cell]] = sheet.iter_rows(preserve_errors=True) if sheet.height else []
        for line, cells in enumerate(found, start=1):
            if any(str(cell).strip() for cell in cells):
                yield line, [cell.value if isinstance(cell, CellError) else cell for cell in cells]

    if len(book.sheet_names) > 1:
        label = f"{label}, sheet '{sheet.name}'"
    return Source(label, rows, lambda: sheet.height)


def _has_numbers(rows: Iterator[list[Cell]]) -> bool:
    return any(sum(bool(readings(cell)) for cell in row) > 1 for row in islice(rows, 100))


def _sheet_name(label: str, names: list[str], wanted: str | int) -> str:
    for name in names:
        if fold(name).strip() == fold(str(wanted)).strip():
            return name
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(f"{label} has no sheet '{wanted}'. Its sheets are: {', '.join(names)}.")
