"""The publishers' files: verified, cached, and downloaded where they are missing."""

import hashlib
import io
import os
import time
import zipfile
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path, PurePosixPath

import numpy as np

from anfis_cli.datasets.catalogue import ARCHIVES, BUILT_IN, Published
from anfis_cli.errors import AnfisError, InputError
from anfis_cli.files import expand_home, replacing

OnDownload = Callable[[str], AbstractContextManager[Callable[[float], None]]]
"""Takes the file's name, and lasts as long as its download. Gives a function of the share done."""

MAX_BYTES = 50_000_000
SILENCE_SECONDS = 30
"""How long a server may take to connect, to answer, or to send more."""
DOWNLOAD_SECONDS = 600
PAUSES = (0, 0.5, 1)
"""Seconds before each attempt."""


def data_folder() -> Path:
    return expand_home(os.environ.get("ANFIS_DATA_DIR") or "data")


def cached(published: Published) -> Path | None:
    path = data_folder() / published.file
    return path if path.is_file() and _is_genuine(published, _read(path)) else None


def unwatched(file: str) -> AbstractContextManager[Callable[[float], None]]:
    return nullcontext(lambda share: None)


def obtain(name: str, published: Published, on_download: OnDownload = unwatched) -> Path:
    """The verified file, from the cache if it is there."""
    if path := cached(published):
        return path
    faults: dict[str, str] = {}
    worth_trying = _addresses(published)
    with on_download(published.file) as report:
        for pause in PAUSES:
            time.sleep(pause if worth_trying else 0)
            for address in list(worth_trying):
                try:
                    if content := _unpack(published, _download(address, report)):
                        return _store(published, content)
                    raise _DownloadError("not the published file: its checksum differs")
                except _DownloadError as error:
                    faults[address] = str(error)
                    if not error.may_pass:
                        worth_trying.remove(address)
    present = data_folder() / published.file
    raise AnfisError(
        (f"{present} is not the published file. " if present.exists() else "")
        + f"Cannot download {name}:\n"
        + "".join(f"  {address}: {fault}\n" for address, fault in faults.items())
        + f"Get the file another way and run `anfis fetch {name} --from FILE`, or set "
        "ANFIS_MIRROR. configs/mackey-glass.yaml (source: mackey-glass) needs no network."
    )


def adopt(path: Path, names: list[str]) -> tuple[str, Path]:
    """Cache a file or archive obtained by hand, as whichever of the named sets it is."""
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    given = _read(path)
    for name in names:
        published = BUILT_IN[name].published
        if published and (content := _unpack(published, given)):
            return name, cached(published) or _store(published, content)
    raise InputError(
        f"{path} is not the published file of {' or '.join(names)}: its checksum differs. "
        "To train on it as it is, give its path as data.source."
    )


class _DownloadError(Exception):
    def __init__(self, cause: str, may_pass: bool = False) -> None:
        super().__init__(cause)
        self.may_pass = may_pass


def _addresses(published: Published) -> list[str]:
    if mirror := os.environ.get("ANFIS_MIRROR", "").rstrip("/"):
        return [f"{mirror}/{published.archive}", f"{mirror}/{published.file}"]
    return [f"{ARCHIVES}/{published.archive}", *filter(None, [published.older_address])]


def _download(address: str, report: Callable[[float], None]) -> bytes:
    import requests

    deadline = time.monotonic() + DOWNLOAD_SECONDS
    content = bytearray()
    try:
        with requests.get(address, stream=True, timeout=SILENCE_SECONDS) as reply:
            if not reply.ok:
                passing = reply.status_code >= 500 or reply.status_code == 429
                raise _DownloadError(f"HTTP {reply.status_code}", may_pass=passing)
            length = reply.headers.get("Content-Length", "")
            expected = max(1, int(length)) if length.isdecimal() else MAX_BYTES
            for piece in reply.iter_content(16_384):
                content += piece
                if len(content) > MAX_BYTES or time.monotonic() > deadline:
                    raise _DownloadError("the reply does not end")
                report(len(content) / expected)
    except requests.exceptions.ChunkedEncodingError as error:
        raise _DownloadError("the reply was cut off", may_pass=True) from error
    except (requests.ConnectionError, requests.Timeout) as error:
        raise _connection_fault(error) from error
    except (OSError, ValueError) as error:
        raise _DownloadError(str(error)) from error
    return bytes(content)


def _connection_fault(error: BaseException) -> _DownloadError:
    """By its first cause: requests has one SSLError for certificates and for dropped handshakes."""
    import ssl

    while cause := error.__cause__ or error.__context__:
        error = cause
    if isinstance(error, ssl.SSLCertVerificationError):
        return _DownloadError(f"the site's certificate is not valid ({error.verify_message})")
    if isinstance(error, TimeoutError):
        return _DownloadError(f"no answer in {SILENCE_SECONDS:g} s")
    reason = getattr(error, "reason", None) or getattr(error, "strerror", None) or error
    return _DownloadError(f"the connection failed ({reason})", may_pass=True)


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_BYTES)


def _unpack(published: Published, content: bytes) -> bytes | None:
    """The genuine file, whether `content` is that file or an archive that holds it."""
    if _is_genuine(published, content):
        return content
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                if PurePosixPath(member).name == published.file:
                    with archive.open(member) as file:
                        unpacked = file.read(MAX_BYTES)
                    if _is_genuine(published, unpacked):
                        return unpacked
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        pass
    return None


def _is_genuine(published: Published, content: bytes) -> bool:
    if not published.file.endswith((".xls", ".xlsx")):
        try:
            content = np.array([float(word) for word in content.split()], dtype="<f8").tobytes()
        except ValueError:
            return False
    return hashlib.sha256(content).hexdigest() == published.sha256


def _store(published: Published, content: bytes) -> Path:
    path = data_folder() / published.file
    with replacing(path) as temporary:
        temporary.write_bytes(content)
        if path.exists() and not cached(published):
            # It may be the user's edited copy.
            mark = hashlib.sha256(_read(path)).hexdigest()[:8]
            path.replace(path.with_stem(f"{path.stem}.unverified-{mark}"))
    return path
