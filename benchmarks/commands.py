"""Each command as a user calls it, from start to exit."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import (
    CONFIGS,
    SCRATCH,
    Timing,
    anfis,
    show,
    smooth_table,
    timed,
    write_config,
)

OUT = SCRATCH / "commands"


def commands() -> None:
    parts = _start_up(), _many_runs(), _one_model()
    rows = ([name, took.seconds, took.megabytes] for part in parts for name, took in part)
    show("Commands", ["command", "seconds", "MB"], rows)


def _train(config: Path, *options: str, env: dict[str, str] | None = None) -> tuple[Timing, str]:
    timing = anfis("train", config, "--out", OUT, "--json", "--force", *options, env=env)
    return timing, json.loads(timing.output)["path"]


def _start_up() -> Iterator[tuple[str, Timing]]:
    yield "`--help`", anfis("--help", repeats=5)
    config, empty = CONFIGS / "mackey-glass.yaml", {"NUMBA_CACHE_DIR": str(SCRATCH / "compiled")}
    yield "`train` Mackey–Glass, compiling", _train(config, env=empty)[0]
    yield "the same again", _train(config, env=empty)[0]
    other = "--set", "model.membership=triangular", "--set", "model.sets=[2, 2, 2, 3]"
    yield "the same with another shape and size", _train(config, *other, env=empty)[0]
    yield "`train` heating load with only `data`", _train(_energy())[0]


def _energy() -> Path:
    return write_config("energy", data={"source": "enb2012"})


def _sweep(name: str, populations: int, seeds: int) -> Path:
    return write_config(
        name,
        data={"source": "enb2012", "categorical": []},
        model={"rules": 10},
        optimizer={"name": "tlbo", "iterations": 1000 if seeds == 1 else 3, "search": "all"},
        refine="none",
        sweep={
            "optimizer.population": {"from": 10, "to": 9 + populations},
            "split.seed": {"from": 0, "to": seeds - 1},
        },
    )


def _many_runs() -> Iterator[tuple[str, Timing]]:
    page = "--output", SCRATCH / "report.html"
    for count, populations in ((10, 10), (20, 20), (1000, 10)):
        config = _sweep(f"runs-{count}", populations, count // populations)
        first = anfis("sweep", config, "--out", OUT)
        folder = OUT / config.stem
        if count == 10:
            yield "`rank`, 10 runs", anfis("rank", folder, repeats=5)
            continue
        report = anfis("report", folder, *page)
        yield f"`report`, {count:,} runs: a page of {_megabytes(page[1])}", report
    yield "`sweep`, 1,000 short runs", first
    yield "the same, all finished", anfis("sweep", config, "--out", OUT, repeats=3)
    yield "`rank`, 10,000 runs", anfis("rank", _tenfold(folder), repeats=3)


def _tenfold(folder: Path) -> Path:
    """Copies of real runs that pass for repeats with other seeds."""
    copies = SCRATCH / "tenfold"
    for path in folder.glob("*/metrics.json"):
        record = json.loads(path.read_bytes())
        for seed in range(10):
            record["config"]["seed"], record["id"] = seed, f"{seed}{path.parent.name[1:]}"
            (copies / record["id"]).mkdir(parents=True)
            (copies / record["id"] / path.name).write_text(json.dumps(record, indent=2))
    return copies


def _megabytes(path: Any) -> str:
    return f"{Path(path).stat().st_size / 1e6:.1f} MB"


def _one_model() -> Iterator[tuple[str, Timing]]:
    run = _train(write_config("large", data=smooth_table(100_000, 8)))[1]
    page, output = SCRATCH / "large.html", SCRATCH / "predicted.csv"
    report = anfis("report", run, "--output", page)
    yield f"`report`, 100,000 rows: a page of {_megabytes(page)}", report
    yield "`explain`", anfis("explain", run)
    for kind, suffix in (("fis", "fis"), ("python", "py"), ("latex", "tex"), ("excel", "xlsx")):
        file = SCRATCH / f"model.{suffix}"
        yield f"`export --format {kind}`", anfis("export", run, "--format", kind, "--output", file)
    for rows, repeats in ((1, 5), (100_000, 1), (1_000_000, 1)):
        table = smooth_table(rows, 8)["source"]
        predict = anfis("predict", run, table, "--output", output, repeats=repeats)
        yield f"`predict`, {rows:,} × 8", predict
    program = "import sys, pandas; pandas.read_csv(sys.argv[1]).to_csv(sys.argv[2], index=False)"
    copy = SCRATCH / "copy.csv"
    yield "pandas reads and writes that file", timed(sys.executable, "-c", program, table, copy)
    yield "`init` on that file", anfis("init", table, "--target", "y")
