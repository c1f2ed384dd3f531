"""Training runs and storing them, safely beside other processes that do the same."""

import shlex
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from anfis_cli.config.load import Config
from anfis_cli.errors import AnfisError, InputError
from anfis_cli.experiment import plans, store
from anfis_cli.experiment.jobs import Job
from anfis_cli.experiment.result import Result
from anfis_cli.experiment.task import RunFailed, Task

Perform = Callable[[Task], Result]


@dataclass(frozen=True)
class Pool:
    perform: Perform
    slots: int
    """How many runs train at a time."""
    threads: int
    """How many cores each may use."""


@dataclass(frozen=True)
class Outcome:
    job: Job
    state: Literal["trained", "reused", "failed"]
    record: store.Record
    """Empty if the run failed."""
    cause: str = ""


def finished(job: Job) -> Outcome | None:
    """The job's stored run, if that is whole."""
    try:
        record = store.verified_record(job.folder)
    except InputError:
        return None
    return Outcome(job, "reused", record) if record["id"] == job.id else None


def relabel(outcome: Outcome) -> Outcome:
    """Bring a reused run's paths and units, which are no part of its identity, up to date."""
    job, record = outcome.job, outcome.record | outcome.job.identity
    if record != outcome.record:
        with suppress(OSError), _lock(job).acquire(blocking=False):
            store.save_record(job.folder, store.read_record(job.folder) | job.identity)
    return replace(outcome, record=record)


def run_job(job: Job, perform: Perform, threads: int, force: bool, wait: bool) -> Outcome | None:
    """Train and store one run. None if another process is at it and we are not to wait."""
    lock = _lock(job)
    with _writing(job.folder.parent):
        try:
            lock.acquire(blocking=wait)
        except Timeout:
            return None
    try:
        if not force and (outcome := finished(job)):
            return outcome
        result = perform(Task(job.recipe, job.dataset, threads))
        with _writing(job.folder.parent):
            record = store.save_run(
                job.folder, replace(result, record=job.identity | result.record)
            )
        return Outcome(job, "trained", record)
    except RunFailed as error:
        return Outcome(job, "failed", {}, str(error))
    finally:
        lock.release()


def wait_for(job: Job) -> None:
    with _lock(job):
        pass


def run_all(
    jobs: list[Job], pool: Pool, force: bool, notify: Callable[[str], None]
) -> Iterator[Outcome]:
    """Outcomes as they come. Runs that another sweep is training are left for last."""
    from joblib import Parallel, delayed

    warnings.filterwarnings("ignore", ".*adjusting the input task iterator", module="joblib")
    left = {job.folder: job for job in jobs}
    for wait in (False, True):
        if wait and left:
            notify(f"waiting for {len(left)} run(s) that another process is training")
        # The threads only wait for the workers and write down what they return.
        parallel = Parallel(
            pool.slots, backend="threading", batch_size=1, return_as="generator_unordered"
        )
        attempt = delayed(run_job)
        calls = [attempt(job, pool.perform, pool.threads, force, wait) for job in left.values()]
        with closing(parallel(calls)) as outcomes:
            for outcome in filter(None, outcomes):
                del left[outcome.job.folder]
                yield outcome


def record_plan(config: Config, jobs: list[Job], command: Literal["train", "sweep"]) -> None:
    settings = [word for override in config.overrides for word in ("--set", override)]
    line = shlex.join(["anfis", command, config.path.name, *settings])
    experiments = defaultdict(list)
    for job in jobs:
        experiments[job.folder.parent].append(job)
    for experiment, own in experiments.items():
        expected = {job.id: job.label for job in own} if command == "sweep" else {}
        states = {k: v for job in own for k, v in plans.editions(job.identity).items()}
        # A command replaces its own earlier plan. Single runs on the same data share one.
        key = [config.path.stem, sorted(config.overrides)] if expected else sorted(states)
        with _writing(experiment):
            plans.write_plan(experiment, f"{command}-{plans.digest(key)}", line, expected, states)


def _lock(job: Job) -> FileLock:
    return FileLock(job.folder.parent / store.WORK / f"{job.id}.lock")


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or getattr(error.__cause__, "strerror", None) or error
        raise AnfisError(
            f"cannot write to {folder}: {cause}. "
            "Finished runs are kept. Mend that, or choose another --out, and run this again."
        ) from None
