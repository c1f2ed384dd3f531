"""One fit as a parcel that any process on any machine can carry out."""

import platform
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from anfis_cli import __version__
from anfis_cli.config.schema import Settings
from anfis_cli.datasets.dataset import Dataset
from anfis_cli.datasets.splits import split_rows
from anfis_cli.errors import AnfisError
from anfis_cli.experiment import preflight
from anfis_cli.experiment.result import OnProgress, Result


class RunFailed(AnfisError):
    """One run could not be trained. The others can go on."""


@dataclass(frozen=True)
class Recipe:
    """Settings ready to fit, with the state of the code that a run's identity was made from."""

    settings: Settings
    revision: int
    optimizer_checksum: str | None
    optimizer_source: bytes | None


@dataclass(frozen=True)
class Task:
    recipe: Recipe
    dataset: Dataset
    threads: int

    def perform(self, on_progress: OnProgress | None) -> Result:
        try:
            return self._fit(on_progress)
        except (Exception, SystemExit) as error:
            raise RunFailed(cause_of(error)) from error

    def _fit(self, on_progress: OnProgress | None) -> Result:
        from anfis_cli.experiment.fit import fit

        if self.recipe.revision != preflight.REVISION:
            raise AnfisError("the worker has another version of anfis-cli. Install the same one.")
        # What a user's optimiser prints must not end up among the results.
        with _settings_here(self.recipe) as settings, redirect_stdout(sys.stderr):
            if preflight.optimizer_checksum(settings) != self.recipe.optimizer_checksum:
                raise AnfisError(f"{settings.optimizer.name} differs from when the sweep began")
            split = split_rows(self.dataset, settings.split)
            result = fit(settings, self.dataset, split, self.threads, on_progress)
        return replace(result, record=result.record | _environment())


def optimizer_file(settings: Settings) -> Path | None:
    place = settings.optimizer.name.rpartition(":")[0]
    return Path(place) if place.endswith(".py") else None


def with_optimizer_file(settings: Settings, path: Path) -> Settings:
    name = f"{path}:{settings.optimizer.name.rpartition(':')[2]}"
    optimizer = settings.optimizer.model_copy(update={"name": name})
    return settings.model_copy(update={"optimizer": optimizer})


def cause_of(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "out of memory. Use fewer rules, rows or --jobs."
    if isinstance(error, AnfisError):
        return str(error)
    # With no traceback, the author of an optimiser needs at least the line.
    places = [
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_name in ("step", "__init__")
    ]
    return f"{type(error).__name__}: {error}{''.join(places[:1])}"


@contextmanager
def _settings_here(recipe: Recipe) -> Iterator[Settings]:
    """Use the parcel's copy of an optimiser's file if this machine lacks it or it was edited."""
    path, source = optimizer_file(recipe.settings), recipe.optimizer_source
    if path is None or source is None or (path.is_file() and path.read_bytes() == source):
        yield recipe.settings
        return
    with tempfile.TemporaryDirectory(prefix="anfis-") as folder:
        copy = Path(folder, path.name)
        copy.write_bytes(source)
        yield with_optimizer_file(recipe.settings, copy)


@cache
def _environment() -> dict[str, Any]:
    return {
        "versions": {
            "anfis-cli": __version__,
            "python": platform.python_version(),
            **{name: version(name) for name in ("numpy", "scipy", "numba")},
        },
        "platform": platform.platform(),
    }
