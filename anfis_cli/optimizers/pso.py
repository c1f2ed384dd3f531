"""Particle swarm (Kennedy and Eberhart 1995), with Clerc and Kennedy's (2002) constants."""

from dataclasses import dataclass

import numpy as np

from anfis_cli.optimizers.problem import Population, Problem


@dataclass
class ParticleSwarm:
    """The population holds each particle's own best point."""

    problem: Problem
    population: Population
    rng: np.random.Generator
    inertia: float = 0.7298
    cognitive: float = 1.49618
    social: float = 1.49618
    max_speed: float = 0.1
    """A share of each dimension's range."""

    def __post_init__(self) -> None:
        if self.max_speed <= 0:
            raise ValueError("max_speed must be above 0")
        self._positions = self.population.points.copy()
        self._velocities = np.zeros_like(self._positions)

    def step(self) -> None:
        problem, positions, velocities = self.problem, self._positions, self._velocities
        velocities *= self.inertia
        for pull, goal in ((self.cognitive, self.population.points), (self.social, problem.best)):
            velocities += pull * problem.fractions(self.rng, len(positions)) * (goal - positions)
        limit = self.max_speed * (problem.upper - problem.lower)
        np.clip(velocities, -limit, limit, out=velocities)
        positions += velocities
        self.population.keep_better(positions, problem.evaluate(positions, self.population.values))
