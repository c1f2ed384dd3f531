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
        dives = self._escapes & (np.abs(energy) < 1)
        moved = self._first_moves(energy, dives)

        # A hawk's own value is only ever compared with its next dive. If it will not dive next,
        # all that matters is whether it beats the best, and the objective can stop early.
        self._escapes = self._draw_escapes()
        cutoffs = np.where(dives, values, np.where(self._escapes, np.inf, problem.best_value))
        moved_values = problem.evaluate(moved, cutoffs)

        failed = np.flatnonzero(dives & ~(moved_values < values))
        second = self._levy_pool.take(problem.bits(self.rng, len(failed)))
        second += moved[failed]
        second_values = problem.evaluate(second, values[failed])
        better = (second_values < values[failed])[:, None]
        moved[failed] = np.where(better, second, hawks[failed])
        moved_values[failed] = np.minimum(second_values, values[failed])
        self.population.points, self.population.values = moved, moved_values

    def _draw_escapes(self) -> np.ndarray:
        """r < ½: the prey escapes, so a besieging hawk dives."""
        return self.rng.random(len(self.population.values)) < 0.5

    def _first_moves(self, energy: Floats, dives: np.ndarray) -> Floats:
        problem, hawks = self.problem, self.population.points
        best, mean = problem.best, hawks.mean(axis=0)
        q, r1, r2, r3, r4, r5 = self.rng.random((6, len(hawks), 1)).astype(hawks.dtype)
        e, jump = energy[:, None].astype(hawks.dtype), 2 * (1 - r5)
        explores, soft = np.abs(energy) >= 1, np.abs(energy) >= 0.5
        perches = q[:, 0] < 0.5
        moved = np.empty_like(hawks)

        i = np.flatnonzero(explores & perches)  # Eq. 1, beside another hawk
        others = hawks[self.rng.integers(len(hawks), size=len(i))]
        moved[i] = others - r1[i] * np.abs(others - 2 * r2[i] * hawks[i])
        i = np.flatnonzero(explores & ~perches)  # Eq. 1, on a random tree
        moved[i] = best - mean - r3[i] * (problem.lower + r4[i] * (problem.upper - problem.lower))
        i = np.flatnonzero(~explores & ~dives & soft)  # Eq. 4, soft besiege
        moved[i] = best - hawks[i] - e[i] * np.abs(jump[i] * best - hawks[i])
        i = np.flatnonzero(~dives & ~soft)  # Eq. 6, hard besiege
        moved[i] = best - e[i] * np.abs(best - hawks[i])
        i = np.flatnonzero(dives & soft)  # Eq. 7, soft besiege with dives
        moved[i] = best - e[i] * np.abs(jump[i] * best - hawks[i])
        i = np.flatnonzero(dives & ~soft)  # Eq. 12, hard besiege with dives
        moved[i] = best - e[i] * np.abs(jump[i] * best - mean)
        return moved
