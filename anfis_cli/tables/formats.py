"""Telling a file's format by its first bytes."""

import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from anfis_cli.errors import InputError
from anfis_cli.tables import limits
from anfis_cli.tables.arff import ARFF_START, Arff
from anfis_cli.tables.delimited import DelimitedText
from anfis_cli.tables.matlab import MatlabFile
from anfis_cli.tables.parquet import ParquetFile
from anfis_cli.tables.reading import Reading
from anfis_cli.tables.sources import OpenBytes, Source, check_size, read_whole
from anfis_cli.tables.workbook import Sheet

_GZIP = b"\x1f\x8b"
_START_BYTES = 1 << 16
_BINARY: dict[bytes, Callable[[str, OpenBytes, Reading], Source]] = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": Sheet,
    rb"MATLAB 5": MatlabFile,
    rb"PAR1[^,;\t ]": ParquetFile,
}
_NOT_READ = {
    rb"MATLAB 7\.3": "a MATLAB 7.3 file (save -v7 writes one that is read)",
    rb"\x89HDF": "an HDF5 or netCDF file",
    rb"CDF[\x01\x02\x05]": "a netCDF file",
    rb"SQLite format": "an SQLite database",
    rb"....Standard (Jet|ACE) DB": "an Access database",
    rb"ARROW1\0|FEA1\0": "an Arrow or Feather file",
    rb"\x93NUMPY": "a NumPy file",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"RD[XA][23]\n|X\n\0\0\0": "an R data file",
    rb"\$FL[23]@": "an SPSS file",
    rb"<stata_dta>|[q-s][\x01\x02]\x01\0": "a Stata file",
    rb"\0{12}\xc2\xea|HEADER RECORD\*": "a SAS file",
    rb"%PDF": "a PDF document",
    rb"\{\\rtf": "an RTF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"BZh\d1AY": "a bzip2 archive",
    rb"\xfd7zXZ": "an xz archive",
    rb"\x28\xb5\x2f\xfd": "a Zstandard archive",
    rb"7z\xbc\xaf": "a 7-Zip archive",
    rb"Rar!": "a RAR archive",
    rb".{257}ustar(\0|  \0)": "a tar archive",
    _GZIP: "a gzip file within a gzip file",
    rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[': "a JSON file",
    rb"(?i)\s*<(!doctype html|html|table)": "an HTML page",
    rb"\s*<\?xml": "an XML file",
}


def open_source(path: Path, reading: Reading) -> Source:
    label = str(path)
    try:
        open_bytes = _opener(path)
        if is_packed := _start(open_bytes).startswith(_GZIP):
            open_bytes = _unpacking(label, open_bytes)
        start = _start(open_bytes).removeprefix(b"\xef\xbb\xbf")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    for pattern, name in _NOT_READ.items():
        if re.match(pattern, start, re.DOTALL):
            raise InputError(f"{label} is {name}, which cannot be read. Save the table as CSV.")
    for pattern, source in _BINARY.items():
        if re.match(pattern, start):
            # These readers jump about in a file, which gzip cannot.
            return source(
                label, _in_memory(label, open_bytes) if is_packed else open_bytes, reading
            )
    # MATLAB's format 4 has no signature.
    if path.suffix.lower() == ".mat" and b"\0" in start[:4]:
        return MatlabFile(label, open_bytes, reading)
    return (Arff if ARFF_START.match(start) else DelimitedText)(label, open_bytes, reading)


def _start(open_bytes: OpenBytes) -> bytes:
    with open_bytes() as file:
        return file.read(_START_BYTES)


def _opener(path: Path) -> OpenBytes:
    def open_file() -> IO[bytes]:
        return path.open("rb")

    return _in_memory(str(path), open_file) if path.is_fifo() else open_file


def _in_memory(label: str, open_bytes: OpenBytes) -> OpenBytes:
    with open_bytes() as file:
        content = read_whole(label, file)
    return lambda: io.BytesIO(content)


def _unpacking(label: str, open_bytes: OpenBytes) -> OpenBytes:
    @contextmanager
    def open_unpacked() -> Iterator[Any]:
        with open_bytes() as packed, gzip.open(packed) as file:
            yield file

    # Measured a piece at a time: the size that a gzip file states wraps round at 4 GB.
    try:
        with open_unpacked() as file:
            check_size(label, file.seek(limits.MAX_UNPACKED_BYTES + 1))
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{label} is a damaged gzip file: {error}.") from error
    return open_unpacked
