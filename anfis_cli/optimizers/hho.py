"""Harris hawks optimisation (Heidari et al. 2019), as the authors' program has it."""

import math
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.optimizers.problem import Population, Problem

BETA = 1.5
SIGMA = (
    math.gamma(1 + BETA)
    * math.sin(math.pi * BETA / 2)
    / (math.gamma((1 + BETA) / 2) * BETA * 2 ** ((BETA - 1) / 2))
) ** (1 / BETA)


def levy_steps(rng: np.random.Generator, count: int) -> Floats:
    """S∘Lévy, without the article's factor 0.01, which the authors' program leaves out."""
    u, v = rng.standard_normal((2, count))
    return rng.random(count) * u * SIGMA / np.abs(v) ** (1 / BETA)


@dataclass
class HHO:
    """An iteration is two batches: every hawk's first move, then the second dives."""

    problem: Problem
    population: Population
    rng: np.random.Generator

    def __post_init__(self) -> None:
        # Fresh Lévy steps would cost more than evaluating them, so dives draw from a large pool.
        self._levy_pool = levy_steps(self.rng, 1 << 16).astype(self.population.points.dtype)
        self._escapes = self._draw_escapes()

    def step(self) -> None:
        problem, hawks, values = self.problem, self.population.points, self.population.values
        energy = 2 * (1 - problem.progress) * self.rng.uniform(-1, 1, len(hawks))
        explores = np.abs(energy) >= 1
        dives = self._escapes & ~explores
        moved = self._first_moves(energy, explores, dives)

        # A hawk's own value is only ever compared with its next dive. If it will not dive next,
        # all that matters is whether it beats the best, and the objective can stop early.
        self._escapes = self._draw_escapes()
        cutoffs = np.where(dives, values, np.where(self._escapes, np.inf, problem.best_value))
        moved_values = problem.evaluate(moved, cutoffs)

        (failed,) = (dives & ~(moved_values < values)).nonzero()
        second = self._levy_pool.take(problem.bits(self.rng, len(failed)), mode="wrap")
        second += moved.take(failed, 0)
        divers = Population(hawks.take(failed, 0), values[failed])
        divers.keep_better(second, problem.evaluate(second, divers.values))
        moved[failed], moved_values[failed] = divers.points, divers.values
        self.population.points, self.population.values = moved, moved_values

    def _draw_escapes(self) -> np.ndarray:
        """r < ½: the prey escapes, so a besieging hawk dives."""
        return self.rng.random(len(self.population.values)) < 0.5

    def _first_moves(self, energy: Floats, explores: np.ndarray, dives: np.ndarray) -> Floats:
        hawks = self.population.points
        mean = np.add.reduce(hawks) / len(hawks)
        moved = self._besiege(energy.astype(hawks.dtype), dives, mean)
        if len(explorers := explores.nonzero()[0]):
            moved[explorers] = self._explore(hawks.take(explorers, 0), mean)
        return moved

    def _besiege(self, energy: Floats, dives: np.ndarray, mean: Floats) -> Floats:
        """All four sieges are B − E·|J·B − X|, but for one term each."""
        hawks, soft = self.population.points, np.abs(energy) >= 0.5
        best = self.problem.best[None].repeat(len(hawks), 0)
        jump = 2 * (1 - self.rng.random(len(hawks)))
        jump[~(soft | dives)] = 1.0  # Eq. 6, hard besiege
        chasers = hawks.copy()  # Eq. 7, soft besiege with dives
        chasers[~soft & dives] = mean  # Eq. 12, hard besiege with dives
        moved = best * jump.astype(hawks.dtype)[:, None]
        moved -= chasers
        np.abs(moved, out=moved)
        moved *= energy[:, None]
        np.subtract(best, moved, out=moved)
        (own,) = (soft & ~dives).nonzero()  # Eq. 4, soft besiege
        moved[own] = moved.take(own, 0) - hawks.take(own, 0)
        return moved

    def _explore(self, hawks: Floats, mean: Floats) -> Floats:
        """Eq. 1: perch beside another hawk, or on a random tree."""
        problem, flock = self.problem, self.population.points
        q, r1, r2, r3, r4 = self.rng.random((5, len(hawks), 1)).astype(hawks.dtype)
        others = flock.take(self.rng.integers(len(flock), size=len(hawks)), 0)
        return np.where(
            q < 0.5,
            others - r1 * np.abs(others - 2 * r2 * hawks),
            problem.best - mean - r3 * (problem.lower + r4 * (problem.upper - problem.lower)),
        )
