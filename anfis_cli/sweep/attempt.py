"""One try at a job, whose every fault becomes a message, so that the other jobs can go on."""

import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path

from anfis_cli import training
from anfis_cli.errors import AnfisError
from anfis_cli.runs.jobs import AnyJob, BaselineJob
from anfis_cli.runs.run import BaselineRun, Run
from anfis_cli.training.history import OnProgress


class RunFailed(AnfisError):
    """One run could not be trained."""


def attempt(job: AnyJob, threads: int, on_progress: OnProgress | None = None) -> Run | BaselineRun:
    from anfis_cli.runs.fitting import fit

    if not isinstance(job, BaselineJob) and job.identity.revision != training.REVISION:
        raise RunFailed("the worker has another version of anfis-cli. Install the same one.")
    try:
        # What a user's class prints must not end up among the results.
        with redirect_stdout(sys.stderr):
            if isinstance(job, BaselineJob):
                from anfis_cli.runs import baseline_fitting

                return baseline_fitting.fit(job)
            return fit(job, threads, on_progress)
    except (Exception, SystemExit) as error:
        raise RunFailed(cause_of(error)) from error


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
