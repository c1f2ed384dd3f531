"""The steps that `train` and `sweep` share."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from anfis_cli.cli import console, progress
from anfis_cli.errors import AnfisError

if TYPE_CHECKING:
    from anfis_cli.config.load import Config
    from anfis_cli.runs.jobs import Job
    from anfis_cli.runs.record import Record


def read_jobs(
    path: Path, overrides: list[str] | None, out: Path, *, sweep: bool
) -> tuple["Config", list["Job"]]:
    from anfis_cli.config.load import load_config

    config = load_config(path, overrides or [], sweep=sweep)
    for warning in config.warnings:
        console.warn(warning)

    from anfis_cli.runs.jobs import make_jobs

    # Cached, so that a remark on a table is made once however often the table is read.
    return config, make_jobs(config, out, cache(console.warn), progress.download)


def try_to_record_plan(
    config: "Config", jobs: list["Job"], command: Literal["train", "sweep"]
) -> None:
    """For when the runs are there already: a read-only folder is then no reason to fail."""
    from anfis_cli.sweep.running import record_plan

    try:
        record_plan(config, jobs, command)
    except AnfisError as error:
        console.warn(str(error))


def as_json(record: "Record") -> dict[str, Any]:
    baselines = {
        name: each.model_dump(mode="json") | {"path": str(each.folder)}
        for name, each in record.baselines.items()
    }
    beside = {"baselines": baselines} if record.baseline_ids else {}
    return record.to_json() | beside | {"path": str(record.folder)}
