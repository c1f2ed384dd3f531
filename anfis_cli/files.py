"""Paths as users type them, and writing a file whole, and never over the user's own."""

import errno
import hashlib
import os
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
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


class Output:
    """A file that a command is told to write, checked before the work begins.

    It may replace only what the same command wrote there, unchanged since, and none of `inputs`.
    """

    def __init__(
        self, path: Path, command: str, suffixes: Sequence[str], inputs: Iterable[Path] = ()
    ) -> None:
        self.path, self._command = path, command
        self._destination = Path(os.path.realpath(path))
        if self._destination.is_dir():
            raise InputError(f"{path} is a folder. Give a file's name.")
        if is_stream(path):
            return
        exists = self._destination.exists()
        if exists and any(each.exists() and self._destination.samefile(each) for each in inputs):
            raise InputError(f"Writing {path} would overwrite an input. Choose another name.")
        if path.suffix.lower() not in suffixes:
            raise InputError(f"{path}: the name must end in {' or '.join(suffixes)}.")
        if exists and self._destination.stat().st_size and not self._is_own():
            raise InputError(
                f"{path} exists already, and is not an unchanged output of `anfis {command}`. "
                "Choose another name, or remove it first."
            )

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """As `replacing`."""
        streamed = is_stream(self.path)
        with replacing(self.path) as temporary:
            yield temporary
        # Without a receipt, the worst that happens is a refusal next time.
        with suppress(OSError, RuntimeError):
            if not streamed:
                self._receipt().parent.mkdir(parents=True, exist_ok=True)
                self._receipt().write_bytes(self._fingerprint())

    def write(self, content: bytes) -> None:
        with self.writing() as temporary:
            temporary.write_bytes(content)

    def _is_own(self) -> bool:
        with suppress(OSError, RuntimeError):
            return self._receipt().read_bytes() == self._fingerprint()
        return False

    def _receipt(self) -> Path:
        """Kept in the user's cache, so that no stray file lies beside the output."""
        import platformdirs

        name = hashlib.sha256(os.fsencode(self._destination)).hexdigest()
        return platformdirs.user_cache_path("anfis") / "written" / name

    def _fingerprint(self) -> bytes:
        checksum = 0
        with self._destination.open("rb") as file:
            while piece := file.read(1 << 20):
                checksum = zlib.crc32(piece, checksum)
            return f"{self._command} {file.tell()} {checksum:08x}".encode()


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
