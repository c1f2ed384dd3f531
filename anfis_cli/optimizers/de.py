"""Differential evolution, DE/rand/1/bin (Storn and Price 1997)."""

from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Indices
from anfis_cli.optimizers.problem import Population, Problem


@dataclass
class DifferentialEvolution:
    problem: Problem
    population: Population
    rng: np.random.Generator
    weight: float = 0.5
    crossover: float = 0.9

    def __post_init__(self) -> None:
        if not (0 < self.weight <= 2 and 0 <= self.crossover <= 1):
            raise ValueError("weight must be in (0, 2] and crossover in [0, 1]")

    def step(self) -> None:
        points = self.population.points
        size, dimensions = points.shape
        a, b, c = self._three_others(size)
        trials = points[a] + self.weight * (points[b] - points[c])
        inherited = self.problem.fractions(self.rng, size) >= self.crossover
        inherited[np.arange(size), self.rng.integers(dimensions, size=size)] = False
        np.putmask(trials, inherited, points)
        self.population.keep_better(trials, self.problem.evaluate(trials, self.population.values))

    def _three_others(self, size: int) -> Indices:
        """For each member three more, all different: its successors in a shuffled ring."""
        ring = self.rng.permutation(size)
        return ring[(ring.argsort() + np.arange(1, 4)[:, None]) % size]
