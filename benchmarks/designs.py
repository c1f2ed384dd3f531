"""The tables of docs/designs.md: intervals for new shapes, and how good `optimize`'s designs are.

`python -m benchmarks.designs 100` uses the seeds from 100 up, which are for tuning.
"""

import json
import sys
from collections.abc import Iterator
from itertools import count, product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from anfis_cli import AnfisRegressor
from anfis_cli.runs.record import Coverage
from anfis_cli.runs.run import Run
from benchmarks import harness
from benchmarks.design_functions import FUNCTIONS, Function
from benchmarks.harness import CONFIGS, DEFAULTS, SCRATCH, show
from benchmarks.public_tables import public_tables

LOADS = ["heating_load", "cooling_load"]
TOTAL = " + ".join(LOADS)
SHAPE_FOLDS = 4
WITHHELD = [(0.1, 10), (0.25, 10), (0.25, 20), (0.25, 40), (0.4, 10)]
"""The least glazing area, and how many of the best such rows the models do not see."""
ROWS, NOISE = 300, 0.1
SERIES = {"steady": (False, 0), "the target drifts": (False, 0.1), "the inputs too": (True, 0.3)}
"""Whether the inputs are random walks, and the step of a walk that is added to the target."""

_numbers = count()


def designs(first_seed: int = 0) -> None:
    seeds = [first_seed + each for each in harness.seeds()[:2]]
    show(
        f"90% intervals for unseen shapes, from {SHAPE_FOLDS} folds grouped by shape",
        ["target", "coverage, %", "in the worst fold, %", "mean width", "test RMSE"],
        (_unseen_shapes(load, seeds) for load in LOADS),
    )
    show(
        "90% intervals for the latest fifth of generated series",
        ["series", "coverage, %", "in the worst, %", "with a warning"],
        (_latest_rows(name, seeds) for name in SERIES),
    )
    energy = _energy_table()
    show(
        "90% intervals for unseen shapes, from models that were not told of the shapes",
        ["target", "unusual rows, %", "coverage, %", "mean width"],
        (_ungrouped_shapes(energy, load, first_seed) for load in LOADS),
    )
    show(
        "The lowest total load, without the best rows: % above the true best",
        ["least glazing", "rows withheld", "first design", "best of the five", "best row left"],
        (
            _withheld_best(energy, *each, seeds)
            for each in WITHHELD[:: 3 if harness.is_quick else 1]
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
    shares = {name: _unusual_share(data, first_seed) for name, data in public_tables()}
    most = max(shares, key=shares.__getitem__)
    show(
        "Unusual rows among the public tables' random test rows, %",
        ["tables", "median", "largest", "on"],
        [[len(shares), np.median(list(shares.values())), shares[most], most]],
    )


def _unseen_shapes(load: str, seeds: list[int]) -> list[Any]:
    figures = []
    for seed in seeds:
        for fold in range(1, SHAPE_FOLDS + 1):
            split = f"group_by: relative_compactness, folds: {SHAPE_FOLDS}, fold: {fold}"
            overrides = _data("enb2012", load), f"split={{{split}, seed: {seed}}}"
            found = _coverage(run := harness.fitted(DEFAULTS, *overrides))
            figures.append([found.coverage, found.mean_width, run.record.parts["test"].rmse ** 2])
    coverages, widths, squared_errors = np.transpose(figures)
    rmse = squared_errors.mean() ** 0.5
    return [load, 100 * coverages.mean(), 100 * coverages.min(), widths.mean(), rmse]


def _latest_rows(name: str, seeds: list[int]) -> list[Any]:
    (inputs_walk, step), found = SERIES[name], []
    for seed, number in product(seeds, range(3)):
        rng = np.random.default_rng([seed, number])
        inputs = rng.normal(size=(600, 4))
        inputs = inputs.cumsum(axis=0) / 5 if inputs_walk else inputs
        drift = rng.normal(0, step, len(inputs)).cumsum()
        targets = rng.normal(2 * np.sin(inputs[:, 0]) + inputs[:, 1] + drift, 0.3)
        data = harness.write_table(
            f"series-{next(_numbers)}", np.column_stack([inputs, np.arange(len(inputs))]), targets
        )
        time = data["inputs"].pop()
        found.append(_coverage(harness.fitted(DEFAULTS, f"data={data}", f"split.time={time}")))
    coverages, warned = [100 * each.coverage for each in found], [e for e in found if e.caveat]
    return [name, np.mean(coverages), min(coverages), f"{len(warned)} of {len(found)}"]


def _unusual_share(data: dict[str, Any], seed: int) -> float:
    """The check depends on the inputs alone, so one rule will do."""
    job, _ = harness.shuffled_job(None, data, seed, "model.rules=1")
    return 100 * _coverage(harness.processor_timed(job)[0]).unusual


def _coverage(run: Run) -> Coverage:
    assert run.record.intervals
    return run.record.intervals


def _data(source: str, target: str | None = None) -> str:
    return f"data={json.dumps({'source': source, 'target': target})}"


def _energy_table() -> pd.DataFrame:
    datasets = [harness.job(DEFAULTS, _data("enb2012", load))[0].dataset for load in LOADS]
    table = pd.DataFrame(datasets[0].inputs, columns=datasets[0].input_names)
    for name, levels in datasets[0].levels.items():
        table[name] = pd.Categorical.from_codes(table[name].astype(int), levels)
    return table.assign(**{each.target_name: each.targets for each in datasets})


def _ungrouped_shapes(energy: pd.DataFrame, load: str, seed: int) -> list[Any]:
    """Only the widening of unusual rows can keep these intervals honest."""
    inputs, shapes = energy.drop(columns=LOADS), pd.factorize(energy.relative_compactness)[0]
    folds = np.random.default_rng(seed).permutation(shapes.max() + 1)[shapes] % SHAPE_FOLDS
    figures = []
    for is_new in (folds == fold for fold in range(SHAPE_FOLDS)):
        model = _fitted(inputs[~is_new], energy[load][~is_new], seed)
        _, low, high, unusual = model.predict_interval(inputs[is_new]).to_numpy(float).T
        covered = energy[load][is_new].between(low, high)
        figures.append([100 * unusual.mean(), 100 * covered.mean(), np.mean(high - low)])
    return [load, *np.mean(figures, axis=0)]


def _withheld_best(energy: pd.DataFrame, glazing: float, rows: int, seeds: list[int]) -> list[Any]:
    """A figure for each seed. A design that is no building of the table gives `nan`."""
    inputs, totals = energy.drop(columns=LOADS), energy[energy.glazing_area >= glazing].eval(TOTAL)
    withheld, above = totals.nsmallest(rows).index, 100 * (totals / totals.min() - 1)
    buildings, found = inputs.assign(above=above), []
    for seed in seeds:
        runs = [_run(inputs.drop(withheld), energy[load].drop(withheld), seed) for load in LOADS]
        designs = _best_designs(runs, TOTAL, "--where", f"glazing_area >= {glazing}")
        chosen = pd.DataFrame(each["inputs"] for each in designs)
        found.append(chosen.merge(buildings, how="left").above.to_numpy())
    first, best = (", ".join(f"{each[:shown].min():.1f}" for each in found) for shown in (1, None))
    return [f"{glazing:g}", rows, first, best, f"{above.drop(withheld).min():.1f}"]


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
    design = _best_designs([_run(pd.DataFrame(inputs).add_prefix("x"), targets, seed)], "y")[0]
    reached = function.of(np.array([list(design["inputs"].values())])).item()
    best_row, interval = exact[targets.argmin()], design["targets"]["y"]
    is_covered = interval["low"] <= reached <= interval["high"]
    return 100 * (best_row - reached) / (best_row - minimum), is_covered


def _fitted(inputs: pd.DataFrame, targets: pd.Series, seed: int) -> AnfisRegressor:
    return AnfisRegressor(random_state=seed, n_jobs=harness.CORES).fit(inputs, targets)


def _run(inputs: pd.DataFrame, targets: pd.Series, seed: int) -> Path:
    return _fitted(inputs, targets, seed).save(SCRATCH / f"design-{next(_numbers)}")


def _best_designs(runs: list[Path], objective: str, *options: str) -> list[dict[str, Any]]:
    done = harness.anfis("optimize", *runs, "--minimize", objective, *options, "--format", "json")
    return json.loads(done.output)["designs"]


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
