"""A run's folder: written whole or not at all, and checked when it is read."""

import io
import json
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anfis_cli.errors import InputError
from anfis_cli.experiment.record_shape import broken_key

if TYPE_CHECKING:
    from anfis_cli.experiment.result import Result
    from anfis_cli.model.model import Model

FORMAT = 1
RECORD = "metrics.json"
WORK = ".work"
"""The folder, beside the runs, of their locks and of runs that are being written."""

Record = dict[str, Any]

_MODEL, _START, _ROWS = "model.json", "start.json", "rows.npz"


class DamagedRun(InputError):
    def __init__(self, folder: Path, cause: object) -> None:
        super().__init__(f"the run in {folder} is damaged: {cause}. Train it again.")


def save_run(folder: Path, result: "Result") -> Record:
    """Store a result and return its record. One writer at a time may work on a folder."""
    contents = {
        _MODEL: _json(result.model.to_json()),
        _START: _json(result.start.to_json()),
        _ROWS: _pack_rows(result),
    }
    files = {name: _fingerprint(content) for name, content in contents.items()}
    text = _json({"format": FORMAT, **result.record, "files": files}, indent=2)
    _publish(folder, contents | {RECORD: text})
    return json.loads(text)


def save_record(folder: Path, record: Record) -> None:
    _publish(folder, {RECORD: _json(record, indent=2)})


def read_record(folder: Path, *, with_model: bool = False) -> Record:
    try:
        record = _DECODER.decode((folder / RECORD).read_text(encoding="utf-8-sig"))
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(_not_a_run(folder)) from None
    except OSError as error:
        raise DamagedRun(folder, f"{RECORD} cannot be read ({error.strerror})") from None
    except (ValueError, RecursionError):
        raise DamagedRun(folder, f"{RECORD} is not valid JSON") from None
    if not isinstance(record, dict) or not isinstance(record.get("format"), int):
        raise DamagedRun(folder, f"{RECORD} is not a run's record")
    if record["format"] > FORMAT:
        raise InputError(
            f"the run in {folder} has format {record['format']}, and this version reads format "
            f"{FORMAT}. Upgrade anfis-cli to use it."
        )
    if key := broken_key(record, with_model=with_model):
        raise DamagedRun(folder, f"{RECORD} has no valid '{key}'")
    return record


def verified_record(folder: Path) -> Record:
    """The record of a run whose other files are all intact."""
    record = read_record(folder, with_model=True)
    for name in (_MODEL, _START, _ROWS):
        _read_file(folder, name, record)
    return record


def load_model(folder: Path) -> "Model":
    return _load_model(folder, _MODEL, read_record(folder, with_model=True))


def load_run(folder: Path) -> "Result":
    import numpy as np

    from anfis_cli.experiment.result import Outcomes, Result, Trace

    record = read_record(folder, with_model=True)
    rows = np.load(io.BytesIO(_read_file(folder, _ROWS, record)), allow_pickle=False)

    def unpack(kind: Any, prefix: str) -> Any:
        return kind(*(rows[f"{prefix}.{field.name}"] for field in fields(kind)))

    parts = [name.removesuffix(".observed") for name in rows if name.endswith(".observed")]
    return Result(
        record=record,
        model=_load_model(folder, _MODEL, record),
        start=_load_model(folder, _START, record),
        trace=unpack(Trace, "trace"),
        outcomes={part: unpack(Outcomes, part) for part in parts},
        sample=rows["sample"],
    )


def _load_model(folder: Path, name: str, record: Record) -> "Model":
    from anfis_cli.model.model import Model

    return Model.from_json(json.loads(_read_file(folder, name, record)))


def _pack_rows(result: "Result") -> bytes:
    import numpy as np

    arrays: dict[str, Any] = {"sample": result.sample}
    for prefix, group in {"trace": result.trace, **result.outcomes}.items():
        arrays |= {f"{prefix}.{name}": array for name, array in vars(group).items()}
    packed = io.BytesIO()
    np.savez(packed, **arrays)
    return packed.getvalue()


def _publish(folder: Path, contents: dict[str, bytes]) -> None:
    """Write the files aside, then move them into place in their order."""
    with _staging(folder) as staging:
        for name, content in contents.items():
            with (staging / "partial").open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            (staging / "partial").replace(staging / name)
        if folder.is_dir():
            # File by file, so that the run is never absent and a user's own files in it stay.
            for name in contents:
                (staging / name).replace(folder / name)
        else:
            staging.rename(folder)


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    staging = folder.parent / WORK / folder.name
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _read_file(folder: Path, name: str, record: Record) -> bytes:
    try:
        content = (folder / name).read_bytes()
    except OSError as error:
        raise DamagedRun(folder, f"{name} cannot be read ({error.strerror})") from None
    if record["files"].get(name) != _fingerprint(content):
        raise DamagedRun(folder, f"{name} is not as it was written")
    return content


def _not_a_run(folder: Path) -> str:
    if not folder.exists():
        return f"there is no run at {folder}: no such folder"
    if not folder.is_dir():
        return f"{folder} is a file. A run is the folder that holds {RECORD}."
    inner = next(folder.glob(f"*/{RECORD}"), None) or next(folder.glob(f"*/*/{RECORD}"), None)
    hint = f" Name one of the runs in it, such as {inner.parent}" if inner else ""
    return f"{folder} is not a run: it has no {RECORD}.{hint}"


def _fingerprint(content: bytes) -> str:
    return f"crc32:{zlib.crc32(content):08x}"


def _json(value: object, indent: int | None = None) -> bytes:
    # No final line end without an indent, so that Git cannot change a fingerprinted file.
    text = json.dumps(value, indent=indent, allow_nan=False)
    return (text + "\n" * bool(indent)).encode()


def _refuse_constant(name: str) -> None:
    raise ValueError(name)


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)
