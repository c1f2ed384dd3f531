"""What each command meant to put in an experiment's folder.

Plans let a reader of the folder alone tell which runs are missing, and which are stale.
"""

import hashlib
import json
import time
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from anfis_cli import files
from anfis_cli.errors import InputError
from anfis_cli.runs.record import Identity

PLANS = ".plans"


@dataclass(frozen=True)
class Plan:
    command: str
    expected: dict[str, str]
    """The label of each run of a sweep, by id. Empty for a single run."""
    editions: dict[str, Any]
    """The state of each thing that runs were made from, as `editions` gives it."""
    written: int


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def editions(run: Identity) -> dict[str, Any]:
    """The things that can change under an unchanged config, each with its state for this run."""
    reading = run.config.data.model_dump(mode="json", exclude={"units"})
    return {
        f"data {_key(repr((reading, run.config.split.reading)))}": run.data.checksum,
        f"optimiser {run.config.optimizer.name}": run.optimizer_checksum,
        "revision": run.revision,
    }


def current_editions(plans: Iterable[Plan]) -> dict[str, Any]:
    """The last plan to mention a thing says what its state is now."""
    ordered = sorted(plans, key=lambda plan: plan.written)
    return {thing: state for plan in ordered for thing, state in plan.editions.items()}


def changes(run: Identity, current: dict[str, Any]) -> list[str]:
    """Which of data, optimiser and revision have changed since a run was made."""
    return [
        thing.split()[0]
        for thing, state in editions(run).items()
        if current.get(thing, state) != state
    ]


def write_plan(
    experiment: Path, name: str, command: str, expected: dict[str, str], states: dict[str, Any]
) -> None:
    folder = experiment / PLANS
    folder.mkdir(parents=True, exist_ok=True)
    # After the plans that are there, even if another machine's clock was ahead.
    written = max(
        [time.time_ns(), *(plan.written + 1 for plan in read_plans(experiment)[0].values())]
    )
    with files.replacing(folder / f"{name}.json") as temporary:
        plan = Plan(command, expected, states, written)
        temporary.write_text(json.dumps(vars(plan), indent=1), encoding="utf-8")


def read_plans(experiment: Path) -> tuple[dict[Path, Plan], list[str]]:
    """The plans by their files, and a message for each that is damaged."""
    plans, damaged = {}, []
    for path in sorted((experiment / PLANS).glob("[!.]*.json")):
        try:
            plans[path] = _read_plan(path)
        except InputError as error:
            damaged.append(str(error))
    return plans, damaged


def _read_plan(path: Path) -> Plan:
    try:
        stored = json.loads(path.read_bytes())
        return Plan(
            str(stored["command"]),
            dict(stored["expected"]),
            dict(stored["editions"]),
            int(stored["written"]),
        )
    except (OSError, ValueError, KeyError, TypeError):
        raise InputError(f"the plan {path} is damaged. Run its sweep again.") from None


_key = lru_cache(maxsize=256)(digest)
