"""Paths as users type them, and writing a file so that it appears whole or not at all."""

import errno
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from anfis_cli.errors import InputError

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2}


def expand_home(path: str | Path) -> Path:
    os.fsencode(path)  # A locale that cannot spell the name is named, and not a missing file.
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise InputError(f"{path}: that user has no home folder. Give the full path.") from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path with the same name, whose content becomes `path`'s on success."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give a file's name.")
    descriptor = _descriptor(path)
    streamed = is_stream(path)
    destination = path.resolve()
    try:
        if not streamed:
            destination.parent.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(
            prefix=".writing-", dir=None if streamed else destination.parent
        )
    except OSError as error:
        raise OSError(f"Cannot write {path}: {error.strerror}.") from error
    with scratch:
        temporary = Path(scratch.name, path.name)
        try:
            yield temporary
        except OSError as error:
            if error.errno in _NO_ROOM:
                error.filename = str(path)
            raise
        if streamed:
            # Opening /dev/stdout anew would empty a file that the shell is appending to.
            sink = path.open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb")
            with sink, temporary.open("rb") as source:
                shutil.copyfileobj(source, sink)
        else:
            if destination.exists():
                shutil.copymode(destination, temporary)
            temporary.replace(destination)


def is_stream(path: Path) -> bool:
    return _descriptor(path) is not None or (path.exists() and not path.is_file())


def _descriptor(path: Path) -> int | None:
    if path.parent == Path("/dev/fd") and path.name.isdecimal():
        return int(path.name)
    return _STREAMS.get(str(path))
