"""An optimiser of your own: Rao's (2016) Jaya.

A config in configs/ names it as `optimizer.name: ../examples/jaya.py:Jaya`.
The article moves from |X|; this moves from X, as bounds here lie on both sides of 0.
"""

import numpy as np

from anfis_cli.optimizers.problem import Population, Problem


class Jaya:
    def __init__(
        self, problem: Problem, population: Population, rng: np.random.Generator, pace: float = 1.0
    ) -> None:
        # `population` is already evaluated. `pace` can be set under `optimizer.parameters`.
        self.problem, self.population, self.rng, self.pace = problem, population, rng, pace

    def step(self) -> None:
        """One iteration: everyone moves towards the best member and away from the worst."""
        points, values = self.population.points, self.population.values
        best, worst = points[values.argmin()], points[values.argmax()]
        towards, away = self.rng.random((2, *points.shape))
        moved = points + self.pace * (towards * (best - points) - away * (worst - points))
        # `evaluate` clips to the bounds, keeps to the budget and remembers the best point.
        # With the values to beat as cutoffs, it gives up early on a move that is worse.
        self.population.keep_better(moved, self.problem.evaluate(moved, cutoffs=values))
