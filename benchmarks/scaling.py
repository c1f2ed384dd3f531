"""`anfis train` on generated tables of growing size."""

import json
from functools import cache
from typing import Any

from benchmarks import harness
from benchmarks.harness import SCRATCH, anfis, show, write_config

_table = cache(harness.smooth_table)
_SEARCH = {"model": {"rules": 10}, "refine": "none"}
RECIPES = {
    "defaults": {},
    "hybrid, 10 rules": {"model": {"rules": 10}, "refine": "hybrid", "refine_steps": 20},
    "TLBO `all`, 10 rules": _SEARCH | {"optimizer": {"evaluations": 4000, "search": "all"}},
    "TLBO `premise`, 10 rules": _SEARCH | {"optimizer": {"evaluations": 300}},
    "LM, 100 rules": {"model": {"rules": 100}},
}


def scaling() -> None:
    cases = [("defaults", rows, 8) for rows in (100, 1000, 10_000, 100_000, 1_000_000)]
    cases += [("defaults", 10_000, 2), ("defaults", 10_000, 50), ("LM, 100 rules", 10_000, 2)]
    cases += [(name, rows, 8) for name in [*RECIPES][1:4] for rows in (100_000, 1_000_000)]
    show(
        "`anfis train`, start to finish; the noise is 0.05",
        ["recipe", "rows", "inputs", "rules", "test RMSE", "seconds", "MB"],
        (_train(*case) for case in cases),
    )
    show(
        "One `train` of 10,000 rows on one core and on two",
        ["recipe", "one core, s", "two cores, s", "same model"],
        (_cores(name) for name in [*RECIPES][:4]),
    )


def _run(recipe: str, rows: int, inputs: int, *options: Any) -> tuple[harness.Timing, Any]:
    config = write_config("scaling", data=_table(rows, inputs), **RECIPES[recipe])
    timing = anfis("train", config, "--out", SCRATCH, "--json", "--force", *options)
    return timing, json.loads(timing.output)


def _train(recipe: str, rows: int, inputs: int) -> list[Any]:
    timing, record = _run(recipe, rows, inputs)
    outcome = record["rules"][0], record["test"]["rmse"], timing.seconds, timing.megabytes
    return [recipe, rows, inputs, *outcome]


def _cores(recipe: str) -> list[Any]:
    one, two = (_run(recipe, 10_000, 8, "--jobs", jobs)[1] for jobs in (1, 2))
    return [recipe, one["seconds"], two["seconds"], "yes" if one["files"] == two["files"] else "NO"]
