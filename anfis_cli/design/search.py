"""Trying designs: every one of a small space, or those that an optimiser proposes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.design.goals import Constraint, Objective
from anfis_cli.design.space import Choice, Freedom, Space
from anfis_cli.design.surrogates import Surrogates
from anfis_cli.errors import InputError, suggestion
from anfis_cli.optimizers.loop import search
from anfis_cli.optimizers.problem import Problem
from anfis_cli.optimizers.registry import OPTIMIZERS

MOST_ENUMERATED = 50_000
_POPULATION, _WEIGHTINGS, _SWEEPS, _STEPS = 50, 10, 3, 11
_INFEASIBLE = 1e12
"""Above every scaled cost, so that any feasible design beats any other (Deb 2000)."""
_BEST_ROWS, _PULL = 10, 1e-8
"""Of designs with equal costs, as at a target's bound, the nearest to so many best rows wins."""

Score = Callable[[Floats], Floats]
"""From designs × scaled costs to one number for each design."""


@dataclass(frozen=True)
class Question:
    objectives: Sequence[Objective]
    constraints: Sequence[Constraint] = ()
    freedom: Freedom = field(default_factory=Freedom)
    optimizer: str = "tlbo"
    evaluations: int = 10_000
    """For each objective."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.optimizer not in OPTIMIZERS:
            raise InputError(
                f"--optimizer: '{self.optimizer}' is none of {', '.join(OPTIMIZERS)}."
                f"{suggestion(self.optimizer, OPTIMIZERS)}"
            )

    def costs(self, outcomes: Floats) -> Floats:
        return np.column_stack([each.cost(outcomes) for each in self.objectives])

    def violations(self, outcomes: Floats) -> Floats:
        return sum((each.violation(outcomes) for each in self.constraints), np.zeros(len(outcomes)))


class Search:
    """Keeps the outcome of every feasible design that it tries."""

    def __init__(self, surrogates: Surrogates, question: Question) -> None:
        self.space = Space(surrogates, question.constraints, question.freedom)
        self.is_exhaustive = self.space.size <= MOST_ENUMERATED
        self.tried = 0
        self._surrogates, self._question = surrogates, question
        self._rng = np.random.default_rng(question.seed)
        self._points = [np.zeros((0, len(self.space.dimensions)))]
        self._outcomes = [np.zeros((0, len(surrogates.columns)))]
        self._centre = np.full(len(self.space.dimensions), 0.5)

    @property
    def feasible(self) -> Floats:
        """The nearest to the best rows first."""
        order = np.argsort(self._distances(np.concatenate(self._points)), kind="stable")
        return np.concatenate(self._outcomes)[order]

    def run(self, known_designs: Floats) -> None:
        """The known designs, the best first, are tried too, so that the result is no worse."""
        if not self.space.size:
            return
        if len(known_designs):
            self._centre = self.space.points(known_designs[:_BEST_ROWS]).mean(axis=0)
        if self.is_exhaustive:
            self._try(self.space.every_point())
            return
        scattered = self._rng.random((10 * _POPULATION, len(self.space.dimensions)))
        first = np.vstack([self.space.points(known_designs), scattered])
        costs, violations = self._try(first)
        self._nearest_miss = first[violations.argmin()]
        self._best_costs, self._scales = costs.min(axis=0), np.ptp(costs, axis=0).clip(1e-300)
        count, budget = costs.shape[1], self._question.evaluations
        if count == 1:
            self._minimise(partial(np.max, axis=1), budget)
            return
        for weights in np.eye(count):
            self._minimise(partial(_chebyshev, weights), budget // 2)
        if len(costs := self._question.costs(self.feasible)):
            # The ends of the front give the scale on which its middle is searched.
            ends = costs[costs.argmin(axis=0)]
            self._best_costs = ends.min(axis=0)
            self._scales = np.maximum(np.ptp(ends, axis=0), 1e-6 * self._scales)
            for weights in self._weightings(count):
                self._minimise(partial(_chebyshev, weights), budget * count // (2 * _WEIGHTINGS))

    def _weightings(self, count: int) -> Floats:
        if count > 2:
            return self._rng.dirichlet(np.ones(count), _WEIGHTINGS)
        shares = np.linspace(0, 1, _WEIGHTINGS + 2)[1:-1]
        return np.column_stack([shares, 1 - shares])

    def _try(self, points: Floats) -> tuple[Floats, Floats]:
        """Each point's costs and violation."""
        designs = self.space.designs(points)
        with np.errstate(all="ignore"):
            outcomes = self._surrogates.outcomes(designs)
        overflowed = ~np.isfinite(outcomes).all(axis=1)
        outcomes[overflowed] = 0
        violations = self._question.violations(outcomes) + self.space.violations(designs)
        violations += overflowed
        self.tried += len(points)
        self._points.append(points[violations == 0])
        self._outcomes.append(outcomes[violations == 0])
        return self._question.costs(outcomes), violations

    def _distances(self, points: Floats) -> Floats:
        return np.sum((points - self._centre) ** 2, axis=1)

    def _minimise(self, score: Score, budget: int) -> None:
        def scores(points: Floats, costs: Floats) -> Floats:
            scaled = (costs - self._best_costs) / self._scales
            return score(scaled) + _PULL * self._distances(points)

        def objective(points: Floats, cutoffs: Floats) -> Floats:
            costs, violations = self._try(points)
            return np.where(violations > 0, _INFEASIBLE * (1 + violations), scores(points, costs))

        start = self._nearest_miss
        if len(tried := np.concatenate(self._points)):
            costs = self._question.costs(np.concatenate(self._outcomes))
            start = tried[scores(tried, costs).argmin()]
        cube = np.zeros(len(start)), np.ones(len(start))
        problem = Problem(objective, *cube, start, evaluations=max(budget, _POPULATION))
        for _ in search(OPTIMIZERS[self._question.optimizer], problem, _POPULATION, self._rng):
            pass
        self._polish(Problem(objective, *cube, problem.best))

    def _polish(self, problem: Problem) -> None:
        """One dimension at a time, as an optimiser's steps mean little between categories."""
        problem.evaluate(problem.best[None].copy())
        for sweep in range(_SWEEPS):
            for position, dimension in enumerate(self.space.dimensions):
                if isinstance(dimension, Choice):
                    shares = np.linspace(0, 1, len(dimension.rows))
                else:
                    shares = problem.best[position] + np.linspace(-1, 1, 2 * _STEPS - 1) / 10**sweep
                points = np.tile(problem.best, (len(shares), 1))
                points[:, position] = shares
                problem.evaluate(points)


def _chebyshev(weights: Floats, costs: Floats) -> Floats:
    """Augmented. Unlike a weighted sum, it also reaches the hollows of a front."""
    return (costs * weights).max(axis=1) + 1e-3 * costs.sum(axis=1)
