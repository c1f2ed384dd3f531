"""`anfis train`."""

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from anfis_cli.cli import console, options, preparing, progress, stopping
from anfis_cli.errors import AnfisError, InputError
from anfis_cli.runs.lookup import DEFAULT_OUT, command_line

if TYPE_CHECKING:
    from anfis_cli.runs.jobs import Job
    from anfis_cli.runs.record import Record
    from anfis_cli.runs.run import Run
    from anfis_cli.sweep.running import Outcome

_AS_GOOD = 0.99


def train(
    path: options.ConfigPath,
    overrides: options.Overrides = None,
    out: options.Out = DEFAULT_OUT,
    as_json: options.Json = False,
    force: options.Force = False,
    cores: options.Jobs = None,
) -> None:
    """Train one model from a config's own values.

    The config's sweep is not expanded. A finished run with the same settings and data is reused.

    \b
    Examples:
      anfis train configs/tlbo.yaml
      anfis train houses.yaml --set model.rules=8 --set seed=1
      anfis train configs/best.yaml --set 'data={source: concrete}' --json
    """
    stopping.advise("Run the same command again to start this fit anew.")
    config, (job,) = preparing.read_jobs(path, overrides, out, sweep=False)

    from anfis_cli.sweep import running

    if not force and (stored := running.finished(job)):
        console.note("reusing the finished run with these settings; --force trains it again")
        outcome = running.reuse(job, stored)
    else:
        outcome = _train(job, cores, force)
    if outcome.record is None:
        raise AnfisError(f"training failed: {outcome.cause}")
    preparing.try_to_record_plan(config, [job], "train")
    if as_json:
        print(json.dumps(preparing.as_json(outcome.record), indent=2))
    else:
        _show(outcome.record)
        console.say(f"Next: {command_line('explain', path, out, overrides or [])}")


def _train(job: "Job", cores: int | None, force: bool) -> "Outcome":
    from anfis_cli.sweep import running, schedule
    from anfis_cli.sweep.workers import usable_cores

    schedule.checked([job], console.warn)
    pool = running.Pool(_perform, slots=1, threads=cores or usable_cores())
    (outcome,) = running.run_all([job], pool, force, console.note)
    return outcome


def _perform(job: "Job", threads: int) -> "Run":
    from anfis_cli.sweep.attempt import attempt
    from anfis_cli.training.compiling import compile_for

    compile_for(job.settings, progress.note_compiling)
    with progress.bar() as show:
        try:
            return attempt(job, threads, progress.FitProgress(show))
        except AnfisError as error:
            # Subtractive clustering learns only now that its rule base is too large.
            raise error.__cause__ if isinstance(error.__cause__, InputError) else error from None


def _show(record: "Record") -> None:
    from anfis_cli.ranking.papers import papers_figure
    from anfis_cli.text.wording import titled

    counts = record.rules
    rules = f"{min(counts)}" + (f" to {max(counts)}" if max(counts) > min(counts) else "")
    size = f"{len(counts)} models of " * (len(counts) > 1) + f"{rules} rule{'s' * (rules != '1')}"
    target = titled(record.target, record.units.get(record.target))
    console.say(f"{target} from {record.config.data.source}: {size}")
    console.say(f"Tested on {record.tested_on()}.\n" if record.test else "No rows were tested.\n")
    console.show_table(
        ["", "rows", "RMSE", "MAE", "R²", "r", "straight line's RMSE"],
        [
            [
                part,
                f"{scores.rows:,}",
                *(f"{error:.4g}" for error in (scores.rmse, scores.mae)),
                *("-" if share is None else f"{share:.4f}" for share in (scores.r2, scores.r)),
                f"{record.baseline.parts[part].rmse:.4g}",
            ]
            for part, scores in record.parts.items()
        ],
    )
    console.say()
    if remarks := [*record.remarks(), *_against_the_line(record)]:
        console.say("\n".join(remarks) + "\n")
    console.show_table(
        ["stage", "training RMSE", "evaluations", "seconds"],
        [
            [each.name, f"{each.train_rmse:.4g}", f"{each.evaluations:,}", f"{each.seconds:.2f}"]
            for each in record.stages
        ],
    )
    console.say()
    if figure := papers_figure(record):
        console.say(figure.sentence())
    console.say(f"Saved in {record.folder}")


def _against_the_line(record: "Record") -> Iterator[str]:
    test, line = record.test, record.baseline.test
    if not (test and line):
        return
    if test.rmse > _AS_GOOD * line.rmse:
        yield "On the test rows, the model is no better than a straight line."
    if test.r2 is not None and test.r2 <= 0:
        yield "It predicts the test rows no better than their mean would."
