"""What an optimiser sees: a bounded function of a batch of points, under a budget."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats

Objective = Callable[[Floats, Floats], Floats]
"""Points and their cutoffs, to values. A value above its cutoff may be given as infinity."""


@dataclass
class Population:
    points: Floats
    """Members × dimensions."""
    values: Floats

    def keep_better(self, points: Floats, values: Floats) -> None:
        """Move each member to its new point if that is strictly better."""
        (better,) = (values < self.values).nonzero()
        self.points[better] = points.take(better, 0)
        self.values[better] = values[better]


class Problem:
    """Keeps the bounds, the budget and the best point, so that no optimiser has to."""

    def __init__(
        self,
        objective: Objective,
        lower: Floats,
        upper: Floats,
        start: Floats,
        iterations: int | None = None,
        evaluations: int | None = None,
    ) -> None:
        self._objective = objective
        self._iteration_budget = iterations or np.inf
        self._evaluation_budget = evaluations or np.inf
        self.lower, self.upper = lower, upper
        self.best, self.best_value = start, np.inf
        self.iterations = self.evaluations = 0

    @property
    def progress(self) -> float:
        """The share of the budget that is spent, from 0 to 1."""
        return max(
            self.iterations / self._iteration_budget, self.evaluations / self._evaluation_budget
        )

    def uniform(self, rng: np.random.Generator, count: int) -> Floats:
        """Points drawn uniformly within the bounds."""
        points = self.fractions(rng, count)
        points *= self.upper - self.lower
        points += self.lower
        return points

    def fractions(self, rng: np.random.Generator, count: int) -> Floats:
        """Uniform draws on [0, 1), count × dimensions.

        Each takes 16 random bits, because `rng.random` would cost a fifth of an evaluation.
        """
        return self.bits(rng, count) * self.lower.dtype.type(2.0**-16)

    def bits(self, rng: np.random.Generator, count: int) -> np.ndarray:
        size = count * len(self.lower)
        words = rng.bit_generator.random_raw(-(-size // 4))
        return words.view(np.uint16)[:size].reshape(count, len(self.lower))

    def evaluate(self, points: Floats, cutoffs: Floats | None = None) -> Floats:
        """Clip the points to the bounds, in place, and give their values.

        NaN, and points beyond the budget, get infinity. So may a point that is worse than its
        cutoff: pass the value to beat, and the objective stops as soon as it cannot be beaten.
        """
        if cutoffs is None:
            cutoffs = np.full(len(points), np.inf)
        if points.shape != (len(cutoffs), len(self.lower)):
            raise ValueError(
                f"expected points of shape {len(cutoffs), len(self.lower)}, not {points.shape}"
            )
        np.fmax(points, self.lower, out=points)
        np.fmin(points, self.upper, out=points)
        values = np.full(len(points), np.inf)
        count = int(min(len(points), self._evaluation_budget - self.evaluations))
        if count:
            np.fmin(self._objective(points[:count], cutoffs[:count]), np.inf, out=values[:count])
            self.evaluations += count
            leader = values.argmin()
            if values[leader] < self.best_value:
                self.best, self.best_value = points[leader].copy(), float(values[leader])
        return values
