"""From a config to its runs: their data, their identities and their folders."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from anfis_cli import training
from anfis_cli.config.load import Config
from anfis_cli.config.schema import DataSettings, Settings
from anfis_cli.datasets.dataset import Dataset
from anfis_cli.datasets.download import OnDownload, unwatched
from anfis_cli.datasets.load import load_dataset
from anfis_cli.datasets.splits import settled
from anfis_cli.runs.own_optimizer import OwnOptimizer
from anfis_cli.runs.plans import digest
from anfis_cli.runs.record import DataSummary, Identity, Record, Slip

_UNSAFE_IN_A_FOLDER_NAME = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*]|^[.\s]|[.\s]$')


@dataclass(frozen=True)
class Job:
    """A run that is yet to be trained, with all that any process on any machine needs for it."""

    identity: Identity
    dataset: Dataset
    own_optimizer: OwnOptimizer | None
    out: Path = Path()
    label: str = ""
    """The swept values, such as `optimizer.population=50 seed=1`."""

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
        slips = self.slips_in([slip.row for slip in record.slips])
        return record.model_copy(update=dict(self.identity) | {"slips": slips})

    def slips_in(self, rows: list[int]) -> list[Slip]:
        """The targets in these rows of the file, with their lines."""
        dataset, places = self.dataset, self.dataset.places
        return [
            Slip(row=places.rows[each], line=places.lines[each], value=dataset.targets[each])
            for each in places.rows[: dataset.own_rows].searchsorted(sorted(rows))
        ]


def make_jobs(
    config: Config,
    out: Path,
    notify: Callable[[str], None] = lambda note: None,
    on_download: OnDownload = unwatched,
) -> list[Job]:
    """Each distinct run once, in the config's order. No code of the user's is run."""
    home = config.path.parent
    datasets: dict[str, tuple[Dataset, DataSettings]] = {}
    optimizers: dict[str, OwnOptimizer | None] = {}
    jobs: dict[Path, Job] = {}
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
            optimizers[name] = OwnOptimizer.find(written.optimizer, home)
        split = settled(written.split, dataset)
        if split.seed != written.split.seed:
            notify(
                "split.seed has no effect, as the table is in time order and its latest rows are "
                "the test. For several tests use split.folds; for random rows, split.shuffle: true."
            )
        settings = written.model_copy(update={"data": data, "split": split})
        identity = identify(settings, dataset, optimizers[name])
        job = Job(identity, dataset, optimizers[name], out, label)
        jobs.setdefault(job.folder, job)
    return list(jobs.values())


def folder_name(name: str) -> str:
    """An experiment's name may be any text, but its folder must lie directly in OUT."""
    shortened = name.encode(errors="replace")[:200].decode(errors="ignore")
    # The same bytes on disk under any locale.
    return os.fsdecode(_UNSAFE_IN_A_FOLDER_NAME.sub("_", shortened).encode())


def _other_targets(data: DataSettings, swept: list[DataSettings]) -> list[str | int]:
    targets = (each.target for each in swept if each.source == data.source)
    return [each for each in dict.fromkeys(targets) if each is not None and each != data.target]


def identify(settings: Settings, dataset: Dataset, own: OwnOptimizer | None) -> Identity:
    """`settings` have their columns resolved to names."""
    config, checksum = settings.model_dump(mode="json"), own.checksum if own else None
    # The checksum stands for every key that says where the rows are or how to read them.
    essence = config | {
        "name": None,
        "data": dataset.checksum,
        "split": config["split"] | {"group_by": None, "test_file": None, "time": None},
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
