"""The tables of docs/designs.md: intervals for new shapes, and how good `optimize`'s designs are.

`python -m benchmarks.designs 100` uses the seeds from 100 up, which are for tuning.
"""

import json
import sys
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from anfis_cli import AnfisRegressor
from benchmarks import harness
from benchmarks.design_functions import FUNCTIONS, Function
from benchmarks.harness import CONFIGS, DEFAULTS, SCRATCH, show

LOADS = ["heating_load", "cooling_load"]
TOTAL = " + ".join(LOADS)
SHAPE_FOLDS = 4
WITHHELD = [(0.1, 10), (0.25, 10), (0.25, 20), (0.25, 40), (0.4, 10)]
"""The least glazing area, and how many of the best such rows the models do not see."""
ROWS, NOISE = 300, 0.1

_run_numbers = count()


def designs(first_seed: int = 0) -> None:
    seeds = [first_seed + each for each in harness.seeds()[:2]]
    show(
        f"90% intervals for unseen shapes, from {SHAPE_FOLDS} folds grouped by shape",
        ["target", "coverage, %", "in the worst fold, %", "mean width", "test RMSE"],
        (_unseen_shapes(load, seeds) for load in LOADS),
    )
    energy = _energy_table()
    show(
        "The lowest total load, without the best rows: % above the true best",
        ["least glazing area", "rows withheld", "the design", "the best row left"],
        (
            _withheld_best(energy, *trial, first_seed)
            for trial in WITHHELD[:: 3 if harness.is_quick else 1]
        ),
    )
    show(
        f"Functions known from {ROWS} noisy rows: % of the gap to the optimum that is closed",
        ["function", "inputs", *(f"seed {seed}" for seed in seeds), "in its interval"],
        _function_rows(seeds),
    )
    show("`optimize` on the default energy models", ["objectives", "seconds"], _optimize_times())
    show(
        "Processor time of a default fit",
        ["table", "without intervals, s", "with them, s", "added, %"],
        map(_interval_cost, ["enb2012", "concrete", "ccpp"][: 1 if harness.is_quick else None]),
    )


def _unseen_shapes(load: str, seeds: list[int]) -> list[Any]:
    figures = []
    for seed in seeds:
        for fold in range(1, SHAPE_FOLDS + 1):
            split = f"group_by: relative_compactness, folds: {SHAPE_FOLDS}, fold: {fold}"
            overrides = _data("enb2012", load), f"split={{{split}, seed: {seed}}}"
            record = harness.fitted(DEFAULTS, *overrides).record
            assert record.intervals
            squared_error = record.parts["test"].rmse ** 2
            figures.append([record.intervals.coverage, record.intervals.mean_width, squared_error])
    coverages, widths, squared_errors = np.transpose(figures)
    rmse = squared_errors.mean() ** 0.5
    return [load, 100 * coverages.mean(), 100 * coverages.min(), widths.mean(), rmse]


def _data(source: str, target: str | None = None) -> str:
    return f"data={json.dumps({'source': source, 'target': target})}"


def _energy_table() -> pd.DataFrame:
    datasets = [harness.job(DEFAULTS, _data("enb2012", load))[0].dataset for load in LOADS]
    table = pd.DataFrame(datasets[0].inputs, columns=datasets[0].input_names)
    for name, levels in datasets[0].levels.items():
        table[name] = pd.Categorical.from_codes(table[name].astype(int), levels)
    return table.assign(**{each.target_name: each.targets for each in datasets})


def _withheld_best(energy: pd.DataFrame, glazing: float, rows: int, seed: int) -> list[Any]:
    allowed = energy[energy.glazing_area >= glazing]
    totals, inputs = allowed.eval(TOTAL), energy.drop(columns=LOADS)
    withheld = totals.nsmallest(rows).index
    runs = [_run(inputs.drop(withheld), energy[load].drop(withheld), seed) for load in LOADS]
    chosen = _best_design(runs, TOTAL, "--where", f"glazing_area >= {glazing}")["inputs"]
    is_chosen = (allowed[list(chosen)] == pd.Series(chosen)).all(axis=1)
    above = 100 * (totals / totals.min() - 1)
    found = f"{above[is_chosen].item():.1f}" if is_chosen.any() else "no such building"
    return [f"{glazing:g}", rows, found, f"{above.drop(withheld).min():.1f}"]


def _function_rows(seeds: list[int]) -> Iterator[list[Any]]:
    trials = []
    for name, function in list(FUNCTIONS.items())[:: 3 if harness.is_quick else 1]:
        minimum = function.minimum()
        trials.append([_closed_gap(function, minimum, seed) for seed in seeds])
        closed, covered = np.transpose(trials[-1])
        yield [name, function.inputs, *map(round, closed), f"{covered.sum():.0f} of {len(seeds)}"]
    closed, covered = np.transpose(trials)
    for name, summary in {"mean": np.mean, "median": np.median}.items():
        yield [f"**{name}**", "", *map(round, summary(closed, axis=1)), ""]
    good = (f"{np.sum(each >= 80)} of {len(each)}" for each in closed)
    yield ["**at least 80%**", "", *good, ""]


def _closed_gap(function: Function, minimum: float, seed: int) -> tuple[float, bool]:
    """On the true function, from the row that looks best. Also whether the interval holds it."""
    rng = np.random.default_rng(seed)
    exact = function.of(inputs := rng.random((ROWS, function.inputs)))
    targets = pd.Series(rng.normal(exact, NOISE * exact.std()), name="y")
    design = _best_design([_run(pd.DataFrame(inputs).add_prefix("x"), targets, seed)], "y")
    reached = function.of(np.array([list(design["inputs"].values())])).item()
    best_row, interval = exact[targets.argmin()], design["targets"]["y"]
    is_covered = interval["low"] <= reached <= interval["high"]
    return 100 * (best_row - reached) / (best_row - minimum), is_covered


def _run(inputs: pd.DataFrame, targets: pd.Series, seed: int) -> Path:
    model = AnfisRegressor(random_state=seed, n_jobs=harness.CORES).fit(inputs, targets)
    return model.save(SCRATCH / f"design-{next(_run_numbers)}")


def _best_design(runs: list[Path], objective: str, *options: str) -> dict[str, Any]:
    done = harness.anfis("optimize", *runs, "--minimize", objective, *options, "--format", "json")
    return json.loads(done.output)["designs"][0]


def _optimize_times() -> Iterator[list[Any]]:
    energy = CONFIGS / "energy.yaml", "--out", SCRATCH / "energy"
    harness.anfis("sweep", *energy)
    questions = {
        "the lowest total load": ["--where", "glazing_area >= 0.25"],
        "that, and the most glazing": ["--maximize", "glazing_area"],
        "the lowest total load, with `--free glazing_area`": ["--free", "glazing_area"],
    }
    for name, options in questions.items():
        timing = harness.anfis("optimize", *energy, "--minimize", TOTAL, *options, repeats=3)
        yield [name, timing.seconds]


def _interval_cost(source: str) -> list[Any]:
    """The least of three fits each, taken in turns."""
    data = _data(source, LOADS[0] if source == "enb2012" else None)
    jobs = [harness.job(DEFAULTS, data, f"intervals={each}")[0] for each in ("false", "true")]
    seconds = [[harness.processor_timed(job)[1] for job in jobs] for _ in range(3)]
    without, with_them = np.min(seconds, axis=0)
    return [source, without, with_them, round(100 * (with_them / without - 1))]


if __name__ == "__main__":
    harness.warm_up()
    designs(int(sys.argv[1]))
