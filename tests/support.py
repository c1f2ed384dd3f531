"""Generated tables, and runs trained on them in this process."""

from pathlib import Path

import numpy as np
import yaml

from anfis_cli.config.load import load_config
from anfis_cli.runs.jobs import make_jobs, with_baselines
from anfis_cli.sweep import running
from anfis_cli.sweep.attempt import attempt

QUICK = {
    "data": {"source": "table.csv", "target": "y", "inputs": "all"},
    "model": {"rules": 3},
    "refine": "none",
}


def write_table(path, rows=80, seed=0, names=("a", "b", "c", "y")):
    """A smooth, slightly noisy function of all columns but the last, which holds it."""
    rng = np.random.default_rng(seed)
    inputs = rng.uniform(-2, 2, (rows, len(names) - 1))
    target = np.sin(2 * inputs[:, 0]) + inputs[:, -1] ** 2 + rng.normal(0, 0.05, rows)
    lines = [",".join(f"{value:.5f}" for value in row) for row in np.column_stack([inputs, target])]
    header = ",".join('"' + name.replace('"', '""') + '"' for name in names)
    Path(path).write_text("\n".join([header, *lines, ""]), encoding="utf-8")
    return path


def write_config(folder, config=None, name="config.yaml"):
    """QUICK with its top-level keys replaced by `config`'s, and table.csv if there is none yet."""
    if not (folder / "table.csv").exists():
        write_table(folder / "table.csv")
    text = yaml.safe_dump(QUICK | (config or {}), sort_keys=False, allow_unicode=True)
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def train_run(folder, config=None, overrides=()):
    """Train and store one run under folder/runs, and return the run's folder."""
    return _run(folder, config, overrides, "train")[0]


def sweep_runs(folder, config=None, overrides=()):
    """Train and store a whole sweep under folder/runs, and return the runs' folders."""
    return _run(folder, config, overrides, "sweep")


def _run(folder, config, overrides, command):
    loaded = load_config(write_config(folder, config), overrides, sweep=command == "sweep")
    jobs = make_jobs(loaded, folder / "runs")
    running.record_plan(loaded, jobs, command)
    pool = running.Pool(attempt, slots=1, threads=1)
    for outcome in running.run_all(with_baselines(jobs), pool, False, print):
        assert outcome.state != "failed", outcome.cause
    return [job.folder for job in jobs]
