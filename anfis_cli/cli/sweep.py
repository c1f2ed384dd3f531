"""`anfis sweep`."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from anfis_cli import steps
from anfis_cli.cli import console, options, preparing, progress, stopping
from anfis_cli.errors import InputError
from anfis_cli.runs.lookup import DEFAULT_OUT, command_line

if TYPE_CHECKING:
    from anfis_cli.runs.jobs import AnyJob
    from anfis_cli.runs.record import Record
    from anfis_cli.sweep.running import Outcome, Pool


def sweep(
    path: options.ConfigPath,
    overrides: options.Overrides = None,
    out: options.Out = DEFAULT_OUT,
    as_json: options.Json = False,
    force: options.Force = False,
    cores: options.Jobs = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List what would be trained, and why.")
    ] = False,
    shard: Annotated[
        str | None, typer.Option(metavar="I/N", help="Train only part I of N, counting from 1.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Train on this Dask cluster.")
    ] = None,
) -> None:
    """Train many models in parallel: settings, targets or folds.

    It trains every combination of the values under the config's `sweep:`, and every fold.
    Finished runs are reused, so the same command resumes a stopped sweep. A run that fails does
    not stop the others; the exit status is then 1.

    \b
    Examples:
      anfis sweep houses.yaml --set split.folds=5
      anfis sweep houses.yaml --set 'sweep.model.rules=[4, 8, 16]' --dry-run
      anfis sweep study.yaml --shard 2/4
      anfis sweep study.yaml --scheduler tcp://head-node:8786
    """
    again = "the command again without --force" if force else "the same command again"
    stopping.advise(f"Finished runs are kept. Run {again} to resume.")
    part = _parse_shard(shard) if shard is not None else None
    config, everything = preparing.read_jobs(path, overrides, out, sweep=True)

    from anfis_cli.runs.jobs import with_baselines
    from anfis_cli.sweep import running

    jobs = with_baselines(everything)
    if part:
        from anfis_cli.sweep.schedule import shard as shard_of

        jobs = shard_of(jobs, *part)
    stored = [] if force else steps.counted("checking the stored runs", jobs)
    reused = {job.folder: (job, record) for job in stored if (record := running.finished(job))}
    pending = []
    if unfinished := [job for job in jobs if job.folder not in reused]:
        # Only now, as a finished sweep is checked without loading the training code.
        from anfis_cli.sweep.schedule import checked

        pending = checked(unfinished, console.warn)
    to_train = [job for job, _ in pending]
    if dry_run:
        _show_plan(to_train, [job for job, _ in reused.values()], force, as_json)
        return
    (running.record_plan if pending else preparing.try_to_record_plan)(config, everything, "sweep")
    tally = progress.SweepProgress([running.reuse(*each) for each in reused.values()], pending)
    if pending:
        with _remote(to_train, cores, scheduler) if scheduler else _local(to_train, cores) as pool:
            console.note(f"{len(pending)} to train, {pool.slots} at a time; {len(reused)} reused")
            tally.follow(running.run_all(to_train, pool, force, console.note))
    order = {job.folder: position for position, job in enumerate(jobs)}
    outcomes = sorted(tally.outcomes, key=lambda outcome: order[outcome.job.folder])
    records = running.records_of(outcomes)
    if as_json:
        _print_json(outcomes, records)
    else:
        _show_summary(
            outcomes, records, lambda name: command_line(name, path, out, overrides or [])
        )
    if failures := [outcome for outcome in outcomes if outcome.state == "failed"]:
        console.note(f"error: {len(failures)} run(s) failed. The next sweep tries them again:")
        for outcome in failures:
            console.note(f"  {progress.name_of(outcome)}: {outcome.cause}")
        raise typer.Exit(1)


def _parse_shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text.strip())
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise InputError(f"--shard {text}: write I/N with I from 1 to N, as in --shard 2/4")
    return int(match[1]), int(match[2])


@contextmanager
def _local(jobs: list["AnyJob"], cores: int | None) -> Iterator["Pool"]:
    from anfis_cli.sweep.running import Pool
    from anfis_cli.sweep.workers import Workers, usable_cores

    cores = cores or usable_cores()
    slots = min(cores, len(jobs))
    with closing(Workers(ready=slots)) as workers:
        from anfis_cli.training.compiling import compile_for

        # Once here, so that the workers find it compiled.
        with steps.step("preparing the compiled code"):
            for job in jobs:
                compile_for(job.settings, len(job.dataset.targets), progress.note_compiling)
        yield Pool(workers.perform, slots, threads=cores // slots)


@contextmanager
def _remote(jobs: list["AnyJob"], cores: int | None, scheduler: str) -> Iterator["Pool"]:
    from anfis_cli.sweep.cluster import Cluster
    from anfis_cli.sweep.running import Pool

    with closing(Cluster(scheduler)) as cluster:
        yield Pool(cluster.perform, min(cores or cluster.slots(), len(jobs)), threads=1)


def _show_plan(jobs: list["AnyJob"], reused: list["AnyJob"], force: bool, as_json: bool) -> None:
    from anfis_cli.sweep.schedule import reasons

    why = ["--force"] * len(jobs) if force else reasons(jobs)
    steps = [("train", job, reason) for job, reason in zip(jobs, why, strict=True)]
    steps += [("reuse", job, "finished") for job in reused]
    if as_json:
        plan = [
            {"action": action, "reason": reason, "path": str(job.folder), **_named(job)}
            for action, job, reason in steps
        ]
        print(json.dumps({"train": len(jobs), "reuse": len(reused), "plan": plan}, indent=2))
        return
    for action, job, reason in steps:
        console.show(f"{action}  {job.id}  {job.label}  ({reason})")
    console.show(f"{len(jobs)} to train, {len(reused)} to reuse")


def _named(job: "AnyJob") -> dict[str, str]:
    return {"id": job.id, "label": job.label}


def _counts(outcomes: list["Outcome"]) -> dict[str, int]:
    states = Counter[str](outcome.state for outcome in outcomes)
    return {state: states[state] for state in ("trained", "reused", "failed")}


def _print_json(outcomes: list["Outcome"], records: list["Record"]) -> None:
    runs = list(map(preparing.as_json, records))
    failures = [_named(each.job) | {"cause": each.cause} for each in outcomes if not each.record]
    results = _results(records)
    print(json.dumps({**_counts(outcomes), "results": results, "runs": runs, "failures": failures}))


def _results(records: list["Record"]) -> list[dict[str, Any]]:
    from anfis_cli.ranking.summary import sweep_results

    return sweep_results(records)


def _show_summary(
    outcomes: list["Outcome"], records: list["Record"], command: Callable[[str], str]
) -> None:
    console.show(", ".join(f"{count} {state}" for state, count in _counts(outcomes).items()))
    results = _results(records)
    for result in results:
        console.show("\n  ".join(result["sentences"]))
    if results:
        has_rivals = sum(result["runs"] for result in results) < len(records)
        console.show(f"Next: {command('rank' if has_rivals else 'report')}")
