"""Speed beside the Python peers, on the energy data and one core."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from anfis_cli.model.variables import encode
from benchmarks import harness
from benchmarks.harness import CONFIGS, ROOT, SCRATCH, anfis, fitted, show

PAPERS = CONFIGS / "papers.yaml"
PEER_PYTHON = os.environ.get("ANFIS_PEER_PYTHON", ROOT / ".venv-peers/bin/python")
QUICK = ["model.rules=12", "refine_steps=28"]
"""The most accurate of a few small recipes on the tuning splits."""


def peers() -> None:
    rows = _rows(0)
    show(
        "Per evaluation, on one core",
        ["search", "peer", "peer, µs", "anfis, µs", "times faster"],
        _per_evaluation(rows),
    )
    if harness.is_quick:
        return
    show("Time to an RMSE of 0.5", ["", "mean test RMSE", "seconds"], _time_to_accuracy())
    show(
        "configs/papers.yaml",
        ["", "seconds", "largest worker, MB"],
        _papers_sweep(rows),
    )


def _rows(seed: int) -> Path:
    """A split's scaled rows and our start, for the peers to read."""
    overrides = f"split.seed={seed}", "optimizer.name=none"
    (job, split), model = harness.job(PAPERS, *overrides), fitted(PAPERS, *overrides).model
    x, y = encode(model.inputs, job.dataset.inputs), model.target.encode(job.dataset.targets)
    (rules,) = model.members
    parts = rules.centres, np.log2(rules.inverse_widths), rules.consequents
    search = harness.job(PAPERS)[0].settings.optimizer
    path = SCRATCH / f"rows-{seed}.npz"
    np.savez(
        path,
        x=x[split.train],
        y=y[split.train],
        test_x=x[split.test],
        test_y=y[split.test],
        gain=model.target.gain,
        start=np.concatenate([part.ravel() for part in parts]),
        reach=np.repeat(
            [search.centre_bound, np.log2(search.width_bound), search.consequent_bound],
            [part.size for part in parts],
        ),
    )
    return path


def _peer(rows: Path, *arguments: Any) -> dict[str, float]:
    one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
    script = ROOT / "benchmarks/peer_side.py"
    return json.loads(harness.timed(PEER_PYTHON, script, rows, *arguments, env=one_thread).output)


def microseconds(record: dict[str, Any]) -> float:
    return 1e6 * record["seconds"] / record["evaluations"]


def _per_evaluation(rows: Path) -> Iterator[list[Any]]:
    """Whole fits at a population of 100, with the optimiser's own work. The best of three."""
    for name, search, peer in (
        ("tlbo", "all", ["mealpy", "tlbo", 100, 200]),
        ("hho", "all", ["mealpy", "hho", 100, 200]),
        ("tlbo", "premise", ["xanfis", 100, 15]),
    ):
        overrides = f"optimizer.name={name}", f"optimizer.search={search}"
        overrides += ("optimizer.iterations=200",) * (search == "premise")
        theirs = min(microseconds(_peer(rows, *peer)) for _ in range(3))
        ours = min(
            microseconds(fitted(PAPERS, *overrides, threads=1).record.to_json()) for _ in range(3)
        )
        yield [f"{name.upper()}, `{search}`", peer[0], theirs, ours, theirs / ours]


def _time_to_accuracy() -> Iterator[list[Any]]:
    theirs = [_peer(_rows(seed), "toolbox") for seed in harness.seeds()]
    yield ["anfis-toolbox", *(np.mean([run[key] for run in theirs]) for key in ("rmse", "seconds"))]
    config = harness.write_config("quick", data={"source": "enb2012", "categorical": []})
    ours = harness.over_splits(config, *QUICK, threads=1)
    yield [f"anfis, `{' '.join(QUICK)}`", harness.mean_rmse(ours), harness.mean_seconds(ours)]


def _papers_sweep(rows: Path) -> Iterator[list[Any]]:
    for jobs in (1, 2):
        sweep = anfis("sweep", PAPERS, "--jobs", jobs, "--out", SCRATCH, "--force", "--json")
        yield [f"`anfis sweep --jobs {jobs}`", sweep.seconds, sweep.worker_megabytes]
    # The whole would take mealpy many minutes, so each of the twenty fits runs 10 iterations.
    seconds, runs = 0.0, json.loads(sweep.output)["runs"]
    for run in runs:
        optimizer = run["config"]["optimizer"]
        short = _peer(rows, "mealpy", optimizer["name"], optimizer["population"], 10)
        seconds += microseconds(short) / 1e6 * run["evaluations"]
    total = sum(run["evaluations"] for run in runs)
    yield [f"mealpy, projected to these {total:,} evaluations on two cores", seconds / 2, ""]
