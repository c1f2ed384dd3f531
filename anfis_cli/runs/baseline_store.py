"""Baselines' results, each stored once beside the runs that share its data and split."""

import os
from pathlib import Path

from anfis_cli.errors import InputError
from anfis_cli.runs import store
from anfis_cli.runs.folder import BASELINES
from anfis_cli.runs.record import BaselineRecord, Record


def baseline_folder(experiment: Path, id: str) -> Path:
    """In the experiment's own folder, unless an experiment beside it has the result already."""
    own = experiment / BASELINES / id
    return own if own.exists() else min(_above(experiment).glob(f"*/{BASELINES}/{id}"), default=own)


class StoredBaselines:
    """Reads each result once, however many runs name it."""

    def __init__(self) -> None:
        self._found: dict[Path, BaselineRecord | None] = {}
        self.damaged: dict[Path, str] = {}

    def added_to(self, run: Record) -> Record:
        """With those of its baselines that are stored and whole."""
        if not run.baseline_ids:
            return run
        found = {name: self._read(_above(run.folder), id) for name, id in run.baseline_ids.items()}
        whole = {name: record for name, record in found.items() if record}
        return run.model_copy(update={"baselines": whole})

    def _read(self, experiment: Path, id: str) -> BaselineRecord | None:
        if (key := experiment / id) not in self._found:
            folder, self._found[key] = baseline_folder(experiment, id), None
            try:
                self._found[key] = store.verified_baseline(folder) if folder.exists() else None
            except InputError as error:
                self.damaged[folder] = str(error)
        return self._found[key]


def _above(folder: Path) -> Path:
    """Also for `.`, whose `parent` is itself."""
    return Path(os.path.normpath(folder / os.pardir))
