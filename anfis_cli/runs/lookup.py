"""From what a user gives as RUN to the run's folder."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from anfis_cli.errors import InputError
from anfis_cli.runs.folder import RECORD

DEFAULT_OUT = Path("runs")


def find_run(given: Path, out: Path = DEFAULT_OUT, overrides: Sequence[str] = ()) -> Path:
    """A config stands for the run that `train` makes from it, with the same `out` and overrides."""
    if not given.is_file() or given.name == RECORD:
        if overrides or out != DEFAULT_OUT:
            raise InputError(
                f"--out and --set say which run a config stands for, and {given} is no config. "
                "To name a file to write, use --output."
            )
        return given.parent if given.name == RECORD else given
    from anfis_cli.config.load import load_config
    from anfis_cli.runs.jobs import make_jobs

    (job,) = make_jobs(load_config(given, overrides, sweep=False), out)
    if not job.folder.exists():
        raise InputError(
            f"{given} has no run in {out} for its present settings and data. "
            f"First run: {command_line('train', given, out, overrides)}"
        )
    return job.folder


def command_line(command: str, config: Path, out: Path, overrides: Sequence[str]) -> str:
    """As it would be typed, so that it means the same runs."""
    words = ["anfis", command, str(config)]
    words += [word for override in overrides for word in ("--set", override)]
    return shlex.join(words if out == DEFAULT_OUT else [*words, "--out", str(out)])
