"""Random search: the control that an optimiser has to beat."""

from dataclasses import dataclass

import numpy as np

from anfis_cli.optimizers.problem import Population, Problem


@dataclass
class RandomSearch:
    problem: Problem
    population: Population
    rng: np.random.Generator

    def step(self) -> None:
        size = len(self.population.values)
        points = self.problem.uniform(self.rng, size)
        self.problem.evaluate(points, np.full(size, self.problem.best_value))
