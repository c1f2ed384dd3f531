"""The compiled objectives: every shape and optimiser, and how near they come to the peak."""

import time
from collections.abc import Iterator
from typing import Any

import numba
import numpy as np

from anfis_cli.compiled.lanes import BLOCK, load, total
from anfis_cli.config.recipe import OptimizerSettings
from anfis_cli.model.shapes import GAUSSIAN, SHAPES
from anfis_cli.model.variables import Number
from anfis_cli.optimizers.registry import OPTIMIZERS
from anfis_cli.training.compiled.objective import CompiledObjective
from anfis_cli.training.member import make_member
from anfis_cli.training.partitions.fcm import fuzzy_c_means
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads
from benchmarks.harness import fitted, show
from benchmarks.peers import PAPERS, microseconds

SIZES = [(100, 2, 2), (614, 8, 10), (10_000, 20, 30), (100_000, 50, 10), (1_000_000, 8, 10)]
SIZES += [(10_000, 4, 100)]


def objectives() -> None:
    variants = [("tlbo", shape) for shape in SHAPES] + [(o, "gaussian") for o in [*OPTIMIZERS][1:]]
    show(
        "µs per evaluation in whole fits of the energy data",
        ["optimiser", "sets", "`all`", "`premise`"],
        ([*each, _whole_fit(*each, "all"), _whole_fit(*each, "premise")] for each in variants),
    )
    peak = _peak()
    show(
        f"The objectives alone; the peak is {peak / 1e9:.0f} billion multiply-adds/s",
        ["rows", "inputs", "rules", "`all`, µs", "of the peak", "`premise`, µs", "of the peak"],
        ([*size, *_alone(*size, peak)] for size in SIZES),
    )


def _whole_fit(optimizer: str, shape: str, search: str) -> float:
    overrides = f"optimizer.name={optimizer}", f"model.membership={shape}"
    budget = f"optimizer.evaluations={100_000 if search == 'all' else 10_000}"
    return microseconds(
        fitted(PAPERS, *overrides, budget, f"optimizer.search={search}", threads=1).record.to_json()
    )


@numba.njit
def _multiply_adds(count: int, factor: float, values: np.ndarray) -> float:
    # Twelve registers that do not wait for each other.
    a, b, c = load(values, 0, BLOCK), load(values, 1, BLOCK), load(values, 2, BLOCK)
    for _ in range(count):
        a, b, c = a * factor + 1.0, b * factor + 1.0, c * factor + 1.0
    return total(a + b + c)


def _peak() -> float:
    values, count = np.arange(2 * BLOCK, dtype=np.float32), 10_000_000
    return count * 3 * BLOCK / _best_time(lambda: _multiply_adds(count, 0.5, values))


def _best_time(call: Any) -> float:
    times = []
    for _ in range(4):
        began = time.perf_counter()
        call()
        times.append(time.perf_counter() - began)
    return min(times)


def _alone(rows: int, inputs: int, rules: int, peak: float) -> Iterator[Any]:
    rng = np.random.default_rng(0)
    columns = rng.uniform(-1, 1, (rows, inputs))
    training = EncodedRows([Number("", -1, 1)] * inputs, columns, np.sin(3 * columns[:, 0]))
    start = make_member(
        training, GAUSSIAN, *fuzzy_c_means(training.subset(np.arange(100)), rules, rng)
    )
    # Per row and rule: three for each input, and eight for the exponential and the sums.
    inference = rows * rules * (3 * inputs + 8)
    pairs = rules * (rules + 1) // 2 * (inputs + 1) * (inputs + 2) // 2
    # Cholesky runs in float64, where a multiply-add counts double.
    solving = rows * pairs + (rules * (inputs + 1)) ** 3 / 3
    for search, work in (("all", inference), ("premise", 2 * inference + solving)):
        objective = CompiledObjective(start, training, OptimizerSettings(search=search), Threads())
        count = int(np.clip(2e9 // work, 1, 2000))
        points = rng.uniform(-0.3, 0.3, (count, len(objective.upper))).astype(np.float32)
        cutoffs = np.full(count, np.inf)
        seconds = _best_time(lambda o=objective, p=points, c=cutoffs: o(p, c)) / count
        yield from (1e6 * seconds, f"{work / seconds / peak:.0%}")
