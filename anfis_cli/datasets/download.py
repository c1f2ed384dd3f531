"""The publishers' files: verified, cached, and downloaded where they are missing."""

import hashlib
import io
import os
import time
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath

import numpy as np

from anfis_cli.datasets.catalogue import ARCHIVES, BUILT_IN, Published
from anfis_cli.errors import AnfisError, InputError
from anfis_cli.files import replacing

OnDownload = Callable[[str, int, int | None], None]
"""Called with the file's name, the bytes so far, and the bytes in all if the server says."""

MAX_BYTES = 50_000_000
CONNECT_SECONDS = 3
READ_SECONDS = 6
DOWNLOAD_SECONDS = 600
PAUSES = (0, 0.5, 1)
"""Seconds before each attempt."""


def data_folder() -> Path:
    return Path(os.environ.get("ANFIS_DATA_DIR") or "data").expanduser()


def cached(published: Published) -> Path | None:
    path = data_folder() / published.file
    return path if path.is_file() and _is_genuine(published, _read(path)) else None


def obtain(name: str, published: Published, on_download: OnDownload | None = None) -> Path:
    """The verified file, from the cache if it is there."""
    if path := cached(published):
        return path
    addresses = _addresses(published)
    faults: dict[str, str] = {}
    worth_trying = list(addresses)
    for pause in PAUSES:
        time.sleep(pause if worth_trying else 0)
        for address in list(worth_trying):
            try:
                content = _unpack(published, _download(address, published.file, on_download))
            except _DownloadError as error:
                faults[address] = str(error)
                if not error.may_pass:
                    worth_trying.remove(address)
                continue
            if content:
                return _store(published, content)
            faults[address] = "not the published file: its checksum differs"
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


def _download(address: str, label: str, on_download: OnDownload | None) -> bytes:
    import requests

    deadline = time.monotonic() + DOWNLOAD_SECONDS
    content = bytearray()
    try:
        with requests.get(address, stream=True, timeout=(CONNECT_SECONDS, READ_SECONDS)) as reply:
            if not reply.ok:
                passing = reply.status_code >= 500 or reply.status_code == 429
                raise _DownloadError(f"HTTP {reply.status_code}", may_pass=passing)
            length = reply.headers.get("Content-Length", "")
            for piece in reply.iter_content(16_384):
                content += piece
                if len(content) > MAX_BYTES or time.monotonic() > deadline:
                    raise _DownloadError("the reply does not end")
                if on_download:
                    on_download(label, len(content), int(length) if length.isdecimal() else None)
    except requests.Timeout as error:
        raise _DownloadError("no answer in time") from error
    except requests.exceptions.SSLError as error:
        raise _DownloadError("the site's certificate is not valid") from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise _DownloadError("the reply was cut off", may_pass=True) from error
    except requests.ConnectionError as error:
        # Only a quick failure is tried again, so that a dead site is reported within seconds.
        quick = time.monotonic() < deadline - DOWNLOAD_SECONDS + 1
        raise _DownloadError("no connection", may_pass=quick or bool(content)) from error
    except (requests.RequestException, ValueError) as error:
        raise _DownloadError(str(error)) from error
    return bytes(content)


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
