"""Runs to and from their folders. A run is written whole or not at all."""

import io
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import ValidationError

from anfis_cli.runs.folder import (
    BASELINE_RECORD,
    FORMAT,
    MODEL,
    RECORD,
    ROWS,
    START,
    WORK,
    DamagedRun,
    RunFolder,
    fingerprint,
)
from anfis_cli.runs.migrations import migrated
from anfis_cli.runs.record import PARTS, BaselineRecord, Record
from anfis_cli.training.history import Trace

if TYPE_CHECKING:
    from anfis_cli.runs.run import BaselineRun, Predictions, Run

Stored = TypeVar("Stored", Record, BaselineRecord)


def save_run(folder: Path, run: "Run", work: Path | None = None) -> Record:
    """One writer at a time may work on a folder. The files are first written below `work`."""
    contents = {
        MODEL: _json(run.model.to_json()),
        START: _json(run.start.to_json()),
        ROWS: _pack(
            {"trace": run.trace, "extremes": run.extremes, **run.predictions}, sample=run.sample
        ),
    }
    record = _stored_as(run.record, folder, contents)
    _publish(folder, contents | {RECORD: _json(record.to_json(), indent=2)}, work)
    return record


def save_baseline(folder: Path, run: "BaselineRun") -> BaselineRecord:
    contents = {ROWS: _pack(run.predictions)}
    record = _stored_as(run.record, folder, contents)
    text = _json(record.model_dump(mode="json"), indent=2)
    _publish(folder, contents | {BASELINE_RECORD: text}, None)
    return record


def save_record(record: Record) -> None:
    _publish(record.folder, {RECORD: _json(record.to_json(), indent=2)}, None)


def read_record(folder: Path) -> Record:
    return _record(RunFolder(folder))


def verified_record(folder: Path) -> Record:
    """The record of a run whose other files are all intact."""
    files = RunFolder(folder)
    for name in (MODEL, START, ROWS):
        files.read(name)
    return _record(files)


def verified_baseline(folder: Path) -> BaselineRecord:
    files = RunFolder(folder)
    files.read(ROWS)
    return _validated(BaselineRecord, files, files.stored_record)


def with_all_metrics(record: Record) -> Record:
    """Format 1 did not store the relative metrics, which its predictions can give."""
    if record.format != 1:
        return record
    from anfis_cli.model.metrics import relative_metrics

    update = {}
    for part, each in load_predictions(record.folder).items():
        relative: dict[str, Any] = relative_metrics(each.observed, each.predicted)
        update[part] = replace(record.parts[part], **relative)
    return record.model_copy(update=update)


def load_run(folder: Path) -> "Run":
    from anfis_cli.runs.run import Extremes, Run

    files = RunFolder(folder)
    record, arrays = _record(files), _arrays(files)
    return Run(
        record=with_all_metrics(record),
        model=files.model(MODEL),
        start=files.model(START),
        trace=_unpack(arrays, Trace, "trace"),
        predictions=_predictions(arrays),
        sample=arrays["sample"],
        extremes=_unpack(arrays, Extremes, "extremes") if "extremes.rows" in arrays else None,
    )


def load_predictions(folder: Path) -> dict[str, "Predictions"]:
    return _predictions(_arrays(RunFolder(folder)))


def _arrays(files: RunFolder) -> Any:
    import numpy as np

    return np.load(io.BytesIO(files.read(ROWS)), allow_pickle=False)


def _predictions(arrays: Any) -> dict[str, "Predictions"]:
    from anfis_cli.runs.run import Predictions

    return {part: _unpack(arrays, Predictions, part) for part in PARTS if f"{part}.rows" in arrays}


def _unpack(arrays: Any, kind: Any, prefix: str) -> Any:
    return kind(*(arrays[f"{prefix}.{field.name}"] for field in fields(kind)))


def _record(files: RunFolder) -> Record:
    return _validated(Record, files, migrated(files.stored_record))


def _validated(kind: type[Stored], files: RunFolder, stored: dict[str, Any]) -> Stored:
    try:
        return kind.model_validate(stored | {"folder": files.path})
    except ValidationError as error:
        key = ".".join(map(str, error.errors()[0]["loc"]))
        raise DamagedRun(files.path, f"{files.record_name} has no valid '{key}'") from None


def _stored_as(record: Stored, folder: Path, contents: dict[str, bytes]) -> Stored:
    files = {name: fingerprint(content) for name, content in contents.items()}
    return record.model_copy(update={"format": FORMAT, "files": files, "folder": folder})


def _pack(groups: dict[str, Any], **arrays: Any) -> bytes:
    import numpy as np

    for prefix, group in groups.items():
        arrays |= {
            f"{prefix}.{name}": array for name, array in (vars(group) if group else {}).items()
        }
    packed = io.BytesIO()
    np.savez(packed, **arrays)
    return packed.getvalue()


def _publish(folder: Path, contents: dict[str, bytes], work: Path | None) -> None:
    """Write the files aside, then move them into place in their order."""
    with _staging((work or folder.parent / WORK) / folder.name) as staging:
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
def _staging(staging: Path) -> Iterator[Path]:
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _json(value: object, indent: int | None = None) -> bytes:
    # No final line end without an indent, so that Git cannot change a fingerprinted file.
    text = json.dumps(value, indent=indent, allow_nan=False)
    return (text + "\n" * bool(indent)).encode()
