"""From what a user gives as RUN to the run's folder, or to one run for each target."""

import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from anfis_cli.errors import InputError
from anfis_cli.runs.folder import RECORD, RunFolder

DEFAULT_OUT = Path("runs")
Notify = Callable[[str], None]


def find_run(given: Path, out: Path = DEFAULT_OUT, overrides: Sequence[str] = ()) -> Path:
    """A config stands for the run that `train` makes from it, with the same `out` and overrides."""
    if not _is_config(given):
        _refuse_config_options(given, out, overrides)
        return given.parent if given.name == RECORD else given
    from anfis_cli.config.load import load_config
    from anfis_cli.runs.jobs import make_jobs

    (job,) = make_jobs(load_config(given, overrides, sweep=False), out)
    if not job.folder.exists():
        raise _not_trained("train", given, out, overrides)
    return job.folder


def find_runs(
    given: Sequence[Path],
    out: Path = DEFAULT_OUT,
    overrides: Sequence[str] = (),
    notify: Notify = lambda note: None,
) -> list[Path]:
    """One run for each target, from runs, folders of runs, and configs.

    A config that sweeps over nothing but its targets stands for all those runs.
    """
    if not any(map(_is_config, given)):
        _refuse_config_options(given[0], out, overrides)
    folders: list[Path] = []
    for path in given:
        folders += _of_config(path, out, overrides, notify) if _is_config(path) else _within(path)
    by_target: dict[str, Path] = {}
    for folder in folders:
        target = RunFolder(folder).stored_record["config"]["data"]["target"]
        if not (first := by_target.setdefault(target, folder)).samefile(folder):
            raise InputError(
                f"there is more than one run for '{target}'. Name one of the runs for each "
                f"target, such as {first} or {folder}"
            )
    return list(by_target.values())


def command_line(command: str, config: Path, out: Path, overrides: Sequence[str]) -> str:
    """As it would be typed, so that it means the same runs."""
    words = ["anfis", command, str(config)]
    words += [word for override in overrides for word in ("--set", override)]
    return shlex.join(words if out == DEFAULT_OUT else [*words, "--out", str(out)])


def _is_config(given: Path) -> bool:
    return given.is_file() and given.name != RECORD


def _refuse_config_options(given: Path, out: Path, overrides: Sequence[str]) -> None:
    if overrides or out != DEFAULT_OUT:
        raise InputError(
            f"--out and --set say which run a config stands for, and {given} is no config. "
            "To name a file to write, use --output."
        )


def _not_trained(command: str, config: Path, out: Path, overrides: Sequence[str]) -> InputError:
    return InputError(
        f"{config} has no run in {out} for its present settings and data. "
        f"First run: {command_line(command, config, out, overrides)}"
    )


def _of_config(path: Path, out: Path, overrides: Sequence[str], notify: Notify) -> list[Path]:
    from anfis_cli.config.load import load_config
    from anfis_cli.runs.jobs import make_jobs

    if len(load_config(path, overrides, sweep=False).targets) > 1:
        config = load_config(path, overrides, sweep=True)
        data = [settings.data for _, settings in config.runs]
        if len({each.target for each in data}) == len(data) > 1 == len({d.source for d in data}):
            jobs = make_jobs(config, out)
            if absent := [str(job.settings.data.target) for job in jobs if not job.folder.exists()]:
                if len(absent) == len(jobs):
                    raise _not_trained("sweep", path, out, overrides)
                notify(
                    f"Left out {', '.join(absent)}, for which there is no run yet. "
                    f"To train it: {command_line('sweep', path, out, overrides)}"
                )
            return [job.folder for job in jobs if job.folder.exists()]
    return [find_run(path, out, overrides)]


def _within(path: Path) -> list[Path]:
    """Without the runs that newer ones have replaced, and in the order of their targets' names."""
    if not path.is_dir() or (path / RECORD).exists():
        return [find_run(path)]
    from anfis_cli.runs.collection import collect

    found = collect([path], DEFAULT_OUT, [])
    if found.damaged:
        raise InputError(found.damaged[0])
    return [run.folder for run in sorted(found.runs, key=lambda run: run.target)] or [path]
