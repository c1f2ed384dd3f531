"""What the benchmarks share: generated tables, fits in this process, and timed commands."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil
import yaml
from scipy.stats import gmean

from anfis_cli.config.load import load_config
from anfis_cli.config.recipe import Recipe
from anfis_cli.datasets.dataset import Split
from anfis_cli.datasets.splits import split_rows
from anfis_cli.runs.fitting import fit
from anfis_cli.runs.jobs import Job, make_jobs
from anfis_cli.runs.record import PartScores, Record
from anfis_cli.runs.run import Run
from anfis_cli.training.compiling import compile_for

ROOT = Path(__file__).parent.parent
CONFIGS = ROOT / "configs"
CORES = 2
is_quick = False

_scratch = tempfile.TemporaryDirectory(prefix="anfis-bench-")
SCRATCH = Path(_scratch.name)
DEFAULTS = SCRATCH / "defaults.yaml"
DEFAULTS.write_text("data: {source: mackey-glass}", encoding="utf-8")


class Unavailable(Exception):
    """A benchmark's tables are not on this machine."""


def seeds() -> range:
    """The reported splits. Tuning uses seeds from 100 up."""
    return range(1 if is_quick else 5)


def warm_up() -> None:
    """So that no timing includes compiling. pip has done the peers' Python files already."""
    compileall.compile_dir(ROOT / "anfis_cli", quiet=1)
    for rows in (100, 100_000):
        compile_for(Recipe(), rows)


def show(title: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """A Markdown table, printed row by row as it is measured."""
    print(f"\n### {title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(_cell, row))} |", flush=True)


def summaries(rows: Iterable[Sequence[Any]], first: int = 1) -> Iterator[Sequence[Any]]:
    """The rows, and then what sums up their columns from `first` on."""
    seen = []
    for row in rows:
        seen.append(row[first:])
        yield row
    ways = {"geometric mean": gmean, "median": np.median, "smallest": np.min, "largest": np.max}
    for name, summary in ways.items() if seen else ():
        yield [f"**{name}**", *[""] * (first - 1), *summary(seen, axis=0)]


def _cell(value: Any) -> str:
    if isinstance(value, float) and value < 100:
        return f"{value:#.3g}"
    return f"{value:,.0f}" if isinstance(value, int | float) else str(value)


def write_config(name: str, **sections: Any) -> Path:
    path = SCRATCH / f"{name}.yaml"
    path.write_text(yaml.safe_dump(sections), encoding="utf-8")
    return path


def write_table(name: str, inputs: np.ndarray, targets: np.ndarray) -> dict[str, Any]:
    """Gives the `data` section that reads it."""
    path, names = SCRATCH / f"{name}.csv", [f"x{j + 1}" for j in range(inputs.shape[1])]
    pd.DataFrame(inputs, columns=names).assign(y=targets).to_csv(
        path, index=False, float_format="%.6g"
    )
    return {"source": str(path), "target": "y", "inputs": names, "outliers": "keep"}


def smooth_table(rows: int, inputs: int) -> dict[str, Any]:
    """Waves, a product and a ridge over all the inputs, with noise of deviation 0.05."""
    rng = np.random.default_rng(7)
    x = rng.uniform(-1, 1, (rows, inputs))
    y = np.sin(3 * x[:, 0]) + x[:, 1] * x[:, -1] + np.tanh(2 * x.sum(axis=1) / inputs**0.5)
    return write_table(f"smooth-{rows}-{inputs}", x, y + rng.normal(0, 0.05, rows))


def job(config: Path, *overrides: str) -> tuple[Job, Split]:
    (only,) = make_jobs(load_config(config, overrides, sweep=False), SCRATCH)
    return only, split_rows(only.dataset, only.settings.split)


def fitted(config: Path, *overrides: str, threads: int = CORES) -> Run:
    return fit(job(config, *overrides)[0], threads)


def shuffled_job(
    config: Path | None, data: dict[str, Any], seed: int, *overrides: str
) -> tuple[Job, Split]:
    """A config's recipe, or the defaults, on a random split of other data."""
    split = f"split={{seed: {seed}, shuffle: true}}"
    return job(config or DEFAULTS, f"data={data}", split, *overrides)


def processor_timed(one: Job) -> tuple[Run, float]:
    began = time.process_time()
    return fit(one, CORES), time.process_time() - began


def over_splits(config: Path, *overrides: str, threads: int = CORES) -> list[Record]:
    return [fitted(config, *overrides, f"split.seed={s}", threads=threads).record for s in seeds()]


def mean_rmse(records: Sequence[PartScores], part: str = "test") -> float:
    return float(np.mean([record.parts[part].rmse for record in records]))


def mean_seconds(records: Sequence[Record]) -> float:
    return float(np.mean([record.seconds for record in records]))


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float
    """The peak of the process itself."""
    worker_megabytes: float
    output: str


def timed(*command: Any, env: dict[str, str] | None = None) -> Timing:
    """Peak memory is read from /proc, as `getrusage` would count this large parent's too."""
    peaks: dict[int, float] = {}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=errors, env=os.environ | (env or {})
        )
        family, looked = [psutil.Process(process.pid)], began
        while process.poll() is None:
            time.sleep(0.01)
            try:
                if time.perf_counter() > looked + 1:
                    family[1:], looked = family[0].children(), time.perf_counter()
                for pid in (each.pid for each in family):
                    status = Path(f"/proc/{pid}/status").read_text()
                    peaks[pid] = int(status.split("VmHWM:")[1].split()[0]) / 1000
            except (psutil.Error, OSError, IndexError):
                pass  # it has just ended
        seconds = time.perf_counter() - began
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed: {errors.read()}")
        own = peaks.pop(process.pid, 0.0)
        return Timing(seconds, own, max(peaks.values(), default=0.0), output.read())


def anfis(*arguments: Any, env: dict[str, str] | None = None, repeats: int = 1) -> Timing:
    """The real command. Of several repeats, the median one."""
    command = Path(sys.executable).with_name("anfis")
    timings = [timed(command, *arguments, env=env) for _ in range(repeats)]
    return sorted(timings, key=lambda timing: timing.seconds)[repeats // 2]
