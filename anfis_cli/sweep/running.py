"""Training runs and storing them, safely beside other processes that do the same."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from anfis_cli.config.load import Config
from anfis_cli.errors import AnfisError, InputError
from anfis_cli.runs import plans, store
from anfis_cli.runs.baseline_store import StoredBaselines
from anfis_cli.runs.jobs import AnyJob, BaselineJob, Job
from anfis_cli.runs.locks import RunLock
from anfis_cli.runs.lookup import DEFAULT_OUT, command_line
from anfis_cli.runs.record import BaselineRecord, Record
from anfis_cli.runs.run import BaselineRun, Run
from anfis_cli.sweep.attempt import RunFailed


@dataclass(frozen=True)
class Pool:
    perform: Callable[[AnyJob, int], Run | BaselineRun]
    """Takes a job and its threads."""
    slots: int
    """How many runs train at a time."""
    threads: int
    """How many cores each may use."""


@dataclass(frozen=True)
class Outcome:
    job: AnyJob
    state: Literal["trained", "reused", "failed"]
    record: Record | BaselineRecord | None
    """None if the run failed."""
    cause: str = ""


def finished(job: AnyJob) -> Record | BaselineRecord | None:
    """The record of the job's stored run, if that is whole."""
    read = store.verified_baseline if isinstance(job, BaselineJob) else store.verified_record
    try:
        record = read(job.folder)
    except InputError:
        return None
    return record if record.id == job.id else None


def reuse(job: AnyJob, stored: Record | BaselineRecord) -> Outcome:
    """Brings the stored run's paths, units and lines up to date."""
    if isinstance(job, BaselineJob) or isinstance(stored, BaselineRecord):
        return Outcome(job, "reused", stored)
    record = job.relabel(stored)
    if record != stored:
        lock = RunLock(job.folder)
        with suppress(OSError):
            if lock.acquire():
                try:
                    store.save_record(job.relabel(store.read_record(job.folder)))
                finally:
                    lock.release()
    return Outcome(job, "reused", record)


def run_job(
    job: AnyJob, pool: Pool, force: bool, lock: RunLock, on_wait: Callable[[str], None] | None
) -> Outcome | None:
    """Train and store one run. None if another process is at it and there is no `on_wait`."""
    with _writing(job.folder.parent):
        if not lock.acquire(on_wait):
            return None
    try:
        if not force and (record := finished(job)):
            return Outcome(job, "reused", record)
        run = pool.perform(job, pool.threads)
        if not lock.is_lost:
            with _writing(job.folder.parent):
                return Outcome(job, "trained", _save(job.folder, run))
    except RunFailed as error:
        return Outcome(job, "failed", None, str(error))
    finally:
        lock.release()
    return run_job(job, pool, force, lock, on_wait)


def run_all(
    jobs: list[AnyJob], pool: Pool, force: bool, notify: Callable[[str], None]
) -> Iterator[Outcome]:
    """Outcomes as they come. Runs that another sweep is training are left for last."""
    from joblib import Parallel, delayed

    warnings.filterwarnings("ignore", ".*adjusting the input task iterator", module="joblib")
    # Kept between the passes, so that all of a dead node's locks expire together.
    left = {job.folder: (job, RunLock(job.folder)) for job in jobs}
    for on_wait in (None, notify):
        # The threads only wait for the workers and write down what they return.
        parallel = Parallel(
            pool.slots, backend="threading", batch_size=1, return_as="generator_unordered"
        )
        calls = [delayed(run_job)(job, pool, force, lock, on_wait) for job, lock in left.values()]
        with closing(parallel(calls)) as outcomes:
            for outcome in filter(None, outcomes):
                del left[outcome.job.folder]
                yield outcome


def records_of(outcomes: list[Outcome]) -> list[Record]:
    """The finished runs, each with its stored baselines."""
    baselines = StoredBaselines()
    return [baselines.added_to(each.record) for each in outcomes if isinstance(each.record, Record)]


def record_plan(config: Config, jobs: list[Job], command: Literal["train", "sweep"]) -> None:
    line = command_line(command, Path(config.path.name), DEFAULT_OUT, config.overrides)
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


def _save(folder: Path, run: Run | BaselineRun) -> Record | BaselineRecord:
    return store.save_run(folder, run) if isinstance(run, Run) else store.save_baseline(folder, run)


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or getattr(error.__cause__, "strerror", None) or error
        raise AnfisError(
            f"cannot write to {folder}: {cause}. "
            "Finished runs are kept. Fix that, or choose another --out, and run this again."
        ) from None
