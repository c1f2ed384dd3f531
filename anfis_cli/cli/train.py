"""`anfis train`."""

import json
import shlex
from typing import TYPE_CHECKING

from anfis_cli.cli import console, options, preparing, progress, stopping
from anfis_cli.errors import AnfisError, InputError

if TYPE_CHECKING:
    from anfis_cli.experiment.jobs import Job
    from anfis_cli.experiment.result import Result
    from anfis_cli.experiment.running import Outcome
    from anfis_cli.experiment.task import Task


def train(
    path: options.ConfigPath,
    overrides: options.Overrides = None,
    out: options.Out = options.DEFAULT_OUT,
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

    from anfis_cli.experiment import running

    if not force and (outcome := running.finished(job)):
        console.note("reusing the finished run with these settings; --force trains it again")
        outcome = running.relabel(outcome)
    else:
        outcome = _train(job, cores, force)
    preparing.try_to_record_plan(config, [job], "train")
    if as_json:
        print(json.dumps(preparing.as_json(outcome), indent=2))
    else:
        _show(outcome)


def _train(job: "Job", cores: int | None, force: bool) -> "Outcome":
    from anfis_cli.experiment import running, schedule
    from anfis_cli.experiment.workers import usable_cores

    schedule.checked([job], console.warn)
    pool = running.Pool(_perform, slots=1, threads=cores or usable_cores())
    (outcome,) = running.run_all([job], pool, force, console.note)
    if outcome.state == "failed":
        raise AnfisError(f"training failed: {outcome.cause}")
    return outcome


def _perform(task: "Task") -> "Result":
    from anfis_cli.experiment.fit import compile_for

    compile_for(task.recipe.settings, progress.note_compiling)
    with progress.bar() as show:
        try:
            return task.perform(progress.FitProgress(show))
        except AnfisError as error:
            # Subtractive clustering learns only now that its rule base is too large.
            raise error.__cause__ if isinstance(error.__cause__, InputError) else error from None


def _show(outcome: "Outcome") -> None:
    from anfis_cli.analysis.papers import papers_figure

    record, data = outcome.record, outcome.job.settings.data
    unit = data.units.get(str(data.target))
    counts = record["rules"]
    rules = f"{min(counts)}" + (f" to {max(counts)}" if max(counts) > min(counts) else "")
    size = f"{len(counts)} models of " * (len(counts) > 1) + f"{rules} rule{'s' * (rules != '1')}"
    console.say(f"{data.target}{f' ({unit})' if unit else ''} from {data.source}: {size}\n")
    console.show_table(
        ["", "rows", "RMSE", "MAE", "R²", "r", "straight line's RMSE"],
        [
            [
                part,
                f"{block['rows']:,}",
                *(f"{block[name]:.4g}" for name in ("rmse", "mae")),
                *("-" if block[name] is None else f"{block[name]:.4f}" for name in ("r2", "r")),
                f"{record['baseline'][part]['rmse']:.4g}",
            ]
            for part in ("train", "validation", "test")
            if (block := record.get(part))
        ],
    )
    console.say()
    console.show_table(
        ["stage", "training RMSE", "evaluations", "seconds"],
        [
            [s["name"], f"{s['train_rmse']:.4g}", f"{s['evaluations']:,}", f"{s['seconds']:.2f}"]
            for s in record["stages"]
        ],
    )
    console.say()
    if figure := papers_figure(record):
        console.say(figure.sentence())
    console.say(f"Saved in {outcome.job.folder}")
    console.say(f"Next: anfis explain {shlex.quote(str(outcome.job.folder))}")
