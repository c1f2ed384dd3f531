"""From a config to its runs: their data, their identities and their folders."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from anfis_cli import baselines, training
from anfis_cli.config.baselines import BaselineSettings
from anfis_cli.config.load import Config
from anfis_cli.config.schema import PRESENTATION, DataSettings, Settings
from anfis_cli.datasets.dataset import Dataset
from anfis_cli.datasets.download import OnDownload, unwatched
from anfis_cli.datasets.load import load_dataset
from anfis_cli.datasets.splits import settled
from anfis_cli.runs.baseline_store import baseline_folder
from anfis_cli.runs.own_class import OwnClass
from anfis_cli.runs.plans import digest
from anfis_cli.runs.record import DataSummary, GrossError, Identity, Record

_UNSAFE_IN_A_FOLDER_NAME = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*]|^[.\s]|[.\s]$')


@dataclass(frozen=True)
class BaselineJob:
    """A baseline on one table and split, however many runs share those."""

    id: str
    baseline: BaselineSettings
    own_class: OwnClass | None
    settings: Settings
    """Of the first of those runs."""
    dataset: Dataset
    folder: Path

    @property
    def label(self) -> str:
        split = self.settings.split
        words = [f"baseline={self.baseline.shown_name}", f"data.target={self.dataset.target_name}"]
        words += [
            f"split.{key}={value}" for key in ("seed", "fold") if (value := getattr(split, key))
        ]
        return " ".join(words)


@dataclass(frozen=True)
class Job:
    """A run that is yet to be trained, with all that any process on any machine needs for it."""

    identity: Identity
    dataset: Dataset
    own_optimizer: OwnClass | None
    out: Path = Path()
    label: str = ""
    """The swept values, such as `optimizer.population=50 seed=1`."""
    baselines: tuple[BaselineJob, ...] = ()

    @property
    def id(self) -> str:
        return self.identity.id

    @property
    def settings(self) -> Settings:
        return self.identity.config

    @cached_property
    def folder(self) -> Path:
        return self.out / folder_name(self.settings.name) / self.id

    def relabel(self, record: Record) -> Record:
        """With today's paths, units and lines, which are no part of the id."""
        gross_errors = self.gross_errors_in([error.row for error in record.gross_errors])
        return record.model_copy(update=dict(self.identity) | {"gross_errors": gross_errors})

    def gross_errors_in(self, rows: list[int]) -> list[GrossError]:
        """The targets in these rows of the file, with their lines."""
        dataset, places = self.dataset, self.dataset.places
        return [
            GrossError(row=places.rows[each], line=places.lines[each], value=dataset.targets[each])
            for each in places.rows[: dataset.own_rows].searchsorted(sorted(rows))
        ]


AnyJob = Job | BaselineJob


def with_baselines(jobs: list[Job]) -> list[AnyJob]:
    """The jobs, and then each of their baselines once."""
    return [*jobs, *{each.id: each for job in jobs for each in job.baselines}.values()]


def make_jobs(
    config: Config,
    out: Path,
    notify: Callable[[str], None] = lambda note: None,
    on_download: OnDownload = unwatched,
) -> list[Job]:
    """Each distinct run once, in the config's order. No code of the user's is run."""
    home = config.path.parent
    datasets: dict[str, tuple[Dataset, DataSettings]] = {}
    optimizers: dict[str, OwnClass | None] = {}
    jobs: dict[Path, Job] = {}
    baseline_jobs = _BaselineJobs(home, out)
    for label, written in config.runs:
        rows = repr((written.data, written.split.reading))
        if rows not in datasets:
            others = _other_targets(written.data, config.targets)
            datasets[rows] = load_dataset(
                written.data,
                written.split,
                home,
                excluded=others,
                notify=notify,
                on_download=on_download,
            )
        dataset, data = datasets[rows]
        if (name := written.optimizer.name) not in optimizers:
            optimizers[name] = OwnClass.optimizer(written.optimizer, home)
        split = settled(written.split, dataset)
        if split.seed != written.split.seed:
            notify(
                "split.seed has no effect, as the table is in time order and its latest rows are "
                "the test. For several tests use split.folds; for random rows, split.shuffle: true."
            )
        settings = written.model_copy(update={"data": data, "split": split})
        beside = {
            each.shown_name: baseline_jobs.of(each, settings, dataset)
            for each in settings.baselines
        }
        identity = identify(settings, dataset, optimizers[name]).model_copy(
            update={"baseline_ids": {name: each.id for name, each in beside.items()}}
        )
        job = Job(identity, dataset, optimizers[name], out, label, tuple(beside.values()))
        jobs.setdefault(job.folder, job)
    return list(jobs.values())


class _BaselineJobs:
    def __init__(self, home: Path, out: Path) -> None:
        self._home, self._out = home, out
        self._classes: dict[str, OwnClass | None] = {}
        self._jobs: dict[str, BaselineJob] = {}

    def of(self, baseline: BaselineSettings, settings: Settings, dataset: Dataset) -> BaselineJob:
        if baseline.estimator not in self._classes:
            self._classes[baseline.estimator] = OwnClass.estimator(baseline, self._home)
        own = self._classes[baseline.estimator]
        method = [baseline.class_name, own and own.checksum, baseline.parameters, baseline.tune]
        id = digest([_rows(settings, dataset), method, baselines.REVISION])
        if id not in self._jobs:
            folder = baseline_folder(self._out / folder_name(settings.name), id)
            self._jobs[id] = BaselineJob(id, baseline, own, settings, dataset, folder)
        return self._jobs[id]


def folder_name(name: str) -> str:
    """An experiment's name may be any text, but its folder must lie directly in OUT."""
    shortened = name.encode(errors="replace")[:200].decode(errors="ignore")
    # The same bytes on disk under any locale.
    return os.fsdecode(_UNSAFE_IN_A_FOLDER_NAME.sub("_", shortened).encode())


def _other_targets(data: DataSettings, swept: list[DataSettings]) -> list[str | int]:
    targets = (each.target for each in swept if each.source == data.source)
    return [each for each in dict.fromkeys(targets) if each is not None and each != data.target]


def _rows(settings: Settings, dataset: Dataset) -> dict[str, Any]:
    """The checksum stands for every key that says where the rows are or how to read them."""
    split = settings.split.model_dump(mode="json")
    return {
        "data": dataset.checksum,
        "split": split | dict.fromkeys(("group_by", "test_file", "time")),
    }


def identify(settings: Settings, dataset: Dataset, own: OwnClass | None) -> Identity:
    """`settings` have their columns resolved to names."""
    config = settings.model_dump(mode="json", exclude=PRESENTATION)
    checksum = own.checksum if own else None
    essence = config | {
        "name": None,
        **_rows(settings, dataset),
        "optimizer": config["optimizer"] | {"name": settings.optimizer.short_name},
    }
    return Identity(
        id=digest([essence, training.REVISION, checksum]),
        config=settings,
        data=DataSummary(
            checksum=dataset.checksum,
            rows=len(dataset.targets),
            dropped_rows=sum(dataset.dropped.values()),
            dropped=dataset.dropped,
            gaps=dataset.gaps,
        ),
        revision=training.REVISION,
        optimizer_checksum=checksum,
    )
