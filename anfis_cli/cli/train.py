"""`anfis train`."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from anfis_cli import steps
from anfis_cli.cli import console, options, preparing, progress, stopping
from anfis_cli.cli.run_summary import show_run
from anfis_cli.errors import AnfisError, InputError
from anfis_cli.runs.lookup import DEFAULT_OUT, command_line

if TYPE_CHECKING:
    from anfis_cli.runs.jobs import AnyJob
    from anfis_cli.runs.run import BaselineRun, Run
    from anfis_cli.sweep.running import Outcome


def train(
    path: options.ConfigPath,
    overrides: options.Overrides = None,
    out: options.Out = DEFAULT_OUT,
    as_json: options.Json = False,
    force: options.Force = False,
    cores: options.Jobs = None,
) -> None:
    """Train one model, and show its error on held-out rows.

    The model and its results are saved as a run, under --out. A finished run with the same
    settings and data is reused. To train everything under `sweep:`, use `anfis sweep`.

    \b
    Examples:
      anfis train houses.yaml
      anfis train houses.yaml --set model.partition=tree    a few readable rules
      anfis train houses.yaml --set model.rules=8 --set seed=1 --json
    """
    stopping.advise("Run the same command again to restart this fit.")
    config, (job,) = preparing.read_jobs(path, overrides, out, sweep=False)

    from anfis_cli.runs.jobs import with_baselines
    from anfis_cli.sweep import running

    jobs = with_baselines([job])
    stored = [] if force else [(each, running.finished(each)) for each in jobs]
    outcomes = [running.reuse(each, record) for each, record in stored if record]
    reused = {outcome.job.id for outcome in outcomes}
    if job.id in reused:
        console.note("reusing the finished run with these settings; --force trains it again")
    if pending := [each for each in jobs if each.id not in reused]:
        outcomes += _train(pending, cores, force)
    (record,) = running.records_of(outcomes)
    preparing.try_to_record_plan(config, [job], "train")
    if as_json:
        print(json.dumps(preparing.as_json(record), indent=2))
    else:
        show_run(record)
        console.show(f"Next: {command_line('explain', path, out, overrides or [])}")
    if failures := [f"{each.job.label}: {each.cause}" for each in outcomes if not each.record]:
        raise AnfisError(f"the run is saved, but a baseline failed. {' '.join(failures)}")


def _train(jobs: list["AnyJob"], cores: int | None, force: bool) -> Iterator["Outcome"]:
    from anfis_cli.runs.jobs import Job
    from anfis_cli.sweep import running, schedule
    from anfis_cli.sweep.workers import usable_cores

    schedule.checked(jobs, console.warn)
    pool = running.Pool(_perform, slots=1, threads=cores or usable_cores())
    for outcome in running.run_all(jobs, pool, force, console.note):
        if isinstance(outcome.job, Job) and not outcome.record:
            raise AnfisError(f"training failed: {outcome.cause}")
        yield outcome


def _perform(job: "AnyJob", threads: int) -> "Run | BaselineRun":
    from anfis_cli.runs.jobs import BaselineJob
    from anfis_cli.sweep.attempt import attempt
    from anfis_cli.training.compiling import compile_for

    if isinstance(job, BaselineJob):
        console.note(f"fitting the baseline {job.baseline.shown_name}")
        with steps.step(f"fitting {job.baseline.shown_name}"):
            return attempt(job, threads)
    with steps.step("preparing the compiled code"):
        compile_for(job.settings, len(job.dataset.targets), progress.note_compiling)
    with progress.bar("preparing the rows") as step:
        try:
            return attempt(job, threads, progress.FitProgress(step))
        except AnfisError as error:
            # Subtractive clustering learns only now that its rule base is too large.
            raise error.__cause__ if isinstance(error.__cause__, InputError) else error from None
