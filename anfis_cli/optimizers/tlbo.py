"""Teaching–learning-based optimisation (Rao, Savsani and Vakharia 2011)."""

from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.optimizers.problem import Population, Problem


@dataclass
class TLBO:
    """Each pass is built from the class as it stood at the pass's start, and is one batch."""

    problem: Problem
    population: Population
    rng: np.random.Generator

    def step(self) -> None:
        self._try(self._teacher_directions())
        self._try(self._learner_directions())

    def _teacher_directions(self) -> Floats:
        """T − F·M, with the teaching factor F drawn from {1, 2} for each learner."""
        learners, values = self.population.points, self.population.values
        teacher, mean = learners[values.argmin()], learners.mean(axis=0)
        directions = np.array([teacher - mean, teacher - 2 * mean])
        return directions[self.rng.integers(2, size=len(values))]

    def _learner_directions(self) -> Floats:
        """Away from another learner who is worse, or else towards that learner."""
        learners, values = self.population.points, self.population.values
        size = len(values)
        others = (np.arange(size) + self.rng.integers(1, size, size)) % size
        directions = learners[others]
        directions -= learners
        directions *= np.where(values < values[others], -1, 1).astype(learners.dtype)[:, None]
        return directions

    def _try(self, directions: Floats) -> None:
        """X + r∘direction, kept only if it is better."""
        moved = self.problem.fractions(self.rng, len(directions))
        moved *= directions
        moved += self.population.points
        self.population.keep_better(moved, self.problem.evaluate(moved, self.population.values))
