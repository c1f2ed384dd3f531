"""From a config to its runs: their data, their identities and their folders."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from anfis_cli.config.load import Config
from anfis_cli.config.schema import DataSettings, Settings
from anfis_cli.datasets.dataset import Dataset
from anfis_cli.datasets.download import OnDownload, unwatched
from anfis_cli.datasets.load import load_dataset
from anfis_cli.experiment import preflight
from anfis_cli.experiment.plans import digest
from anfis_cli.experiment.task import Recipe, optimizer_file, with_optimizer_file
from anfis_cli.files import expand_home

_UNSAFE_IN_A_FOLDER_NAME = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*]|^[.\s]|[.\s]$')


@dataclass(frozen=True)
class Job:
    label: str
    folder: Path
    identity: dict[str, Any]
    """The part of the run's record that is known before it is trained."""
    recipe: Recipe
    dataset: Dataset

    @property
    def id(self) -> str:
        return self.identity["id"]

    @property
    def settings(self) -> Settings:
        return self.recipe.settings


def make_jobs(
    config: Config,
    out: Path,
    notify: Callable[[str], None] = lambda note: None,
    on_download: OnDownload = unwatched,
) -> list[Job]:
    """Each distinct run once, in the config's order. No code of the user's is run."""
    home = config.path.parent
    datasets: dict[str, tuple[Dataset, DataSettings]] = {}
    optimizers: dict[str, tuple[str | None, bytes | None]] = {}
    jobs: dict[Path, Job] = {}
    for variant in config.variants:
        written = variant.settings
        rows = repr((written.data, written.split.group_by, written.split.test_file))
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
        resolved = settings = written.model_copy(update={"data": data})
        if file := optimizer_file(resolved):
            file = (home / expand_home(file)).absolute()
            settings = with_optimizer_file(resolved, file)
        if settings.optimizer.name not in optimizers:
            checksum = preflight.optimizer_checksum(settings)
            optimizers[settings.optimizer.name] = checksum, file.read_bytes() if file else None
        recipe = Recipe(settings, preflight.REVISION, *optimizers[settings.optimizer.name])
        identity = _identity(resolved, dataset, recipe)
        folder = out / folder_name(settings.name) / identity["id"]
        jobs.setdefault(folder, Job(variant.label, folder, identity, recipe, dataset))
    return list(jobs.values())


def folder_name(name: str) -> str:
    """An experiment's name may be any text, but its folder must lie directly in OUT."""
    shortened = name.encode(errors="replace")[:200].decode(errors="ignore")
    # The same bytes on disk under any locale.
    return os.fsdecode(_UNSAFE_IN_A_FOLDER_NAME.sub("_", shortened).encode())


def _other_targets(data: DataSettings, swept: list[DataSettings]) -> list[str | int]:
    targets = (each.target for each in swept if each.source == data.source)
    return [each for each in dict.fromkeys(targets) if each is not None and each != data.target]


def _identity(resolved: Settings, dataset: Dataset, recipe: Recipe) -> dict[str, Any]:
    config = resolved.model_dump(mode="json")
    # The checksum stands for every key that says where the rows are or how to read them.
    essence = config | {
        "name": None,
        "data": dataset.checksum,
        "split": config["split"] | {"group_by": None, "test_file": None},
        "optimizer": config["optimizer"] | {"name": resolved.optimizer.name.rpartition(":")[2]},
    }
    return {
        "id": digest([essence, recipe.revision, recipe.optimizer_checksum]),
        "config": config,
        "data": {
            "checksum": dataset.checksum,
            "rows": len(dataset.targets),
            "dropped_rows": dataset.dropped_rows,
        },
        "revision": recipe.revision,
        "optimizer_checksum": recipe.optimizer_checksum,
    }
