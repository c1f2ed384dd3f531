"""The loop that every optimiser runs in."""

from collections.abc import Callable, Iterator
from typing import Protocol

import numpy as np

from anfis_cli.errors import AnfisError
from anfis_cli.optimizers.problem import Population, Problem

_IDLE_ITERATIONS = 1000


class Optimizer(Protocol):
    """Made as `Name(problem, population, rng, **parameters)`."""

    def step(self) -> None:
        """One iteration."""


MakeOptimizer = Callable[[Problem, Population, np.random.Generator], Optimizer]


def search(
    make: MakeOptimizer,
    problem: Problem,
    size: int,
    rng: np.random.Generator,
) -> Iterator[None]:
    """Yields after the first population and after each iteration. The result is `problem.best`."""
    points = problem.uniform(rng, size)
    points[0] = problem.best
    optimizer = make(problem, Population(points, problem.evaluate(points)), rng)
    yield
    idle = 0
    while problem.progress < 1:
        before = problem.evaluations
        optimizer.step()
        problem.iterations += 1
        idle = idle + 1 if problem.evaluations == before else 0
        if idle == _IDLE_ITERATIONS:
            raise AnfisError(f"the optimiser evaluated nothing in {idle} iterations")
        yield
