"""The model near one parameter vector, as a regularised linear least-squares problem.

A step d lowers ‖residuals − Jᵀd‖² + ‖prior residuals + d‖² + damping × ‖d‖², for a Jacobian J of
parameters × rows. J is scaled so that the noise and every prior have a variance of 1.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import reduce

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.training.threads import ROWS_WORTH_THREADS, Threads, row_blocks
from anfis_cli.training.trainers.cholesky import Cholesky

_BLOCK_ROWS = 1024
_KEPT_CELLS = 30_000_000
"""A larger Jacobian is not kept, so its steps go uncorrected."""
_CORRECTIONS = 3
_PROBES = 32
_NEGLIGIBLE = 0.3
"""Of the noise's variance: what the least telling parameters may add up to, and be left out."""

FillJacobian = Callable[[slice, Floats], None]
"""Writes the derivatives of these rows' outputs, as parameters × rows."""


class Linearised(ABC):
    _gram: Floats

    @property
    def needs_float64(self) -> bool:
        """Whether float32's rounding of the sums would come near the prior's weight of 1."""
        return bool(np.trace(self._gram) / len(self._gram) ** 0.5 > 1e6)

    @abstractmethod
    def steps(
        self, prior_residuals: Floats, damping: float, latest: Callable[[], Floats]
    ) -> Iterator[Floats]:
        """The step, and then corrections of it for the model's curvature, from the same factor.

        `latest` gives the true residuals after the step that came last. There is no step where
        rounding leaves the system without a solution at this damping.
        """

    @abstractmethod
    def determined(self, rng: np.random.Generator) -> Floats | None:
        """MacKay's γ: how far the rows, and not the prior, settle each parameter, from 0 to 1."""


def linearise(
    fill: FillJacobian, residuals: Floats, parameters: int, precision: type, threads: Threads
) -> Linearised:
    form = _ByRows if len(residuals) < parameters else _ByParameters
    return form(fill, residuals.astype(precision), parameters, threads)


def _blocks(rows: int) -> list[slice]:
    return row_blocks(rows, _BLOCK_ROWS, least_blocks=2 if rows >= ROWS_WORTH_THREADS else 1)


class _ByParameters(Linearised):
    """Solves with JJᵀ."""

    def __init__(
        self, fill: FillJacobian, residuals: Floats, parameters: int, threads: Threads
    ) -> None:
        shape, dtype = (parameters, len(residuals)), residuals.dtype
        self._jacobian = whole = np.empty(shape, dtype) if np.prod(shape) <= _KEPT_CELLS else None

        def sums(rows: slice) -> tuple[Floats, Floats]:
            own = residuals[rows]
            block = np.empty((parameters, len(own)), dtype) if whole is None else whole[:, rows]
            fill(rows, block)
            return block @ block.T, block @ own

        gram, self._pull = threads.totals(sums, _blocks(shape[1]))
        self._gram = gram.astype(dtype)

    def steps(
        self, prior_residuals: Floats, damping: float, latest: Callable[[], Floats]
    ) -> Iterator[Floats]:
        if (factor := Cholesky(self._gram, 1 + damping)).failed:
            return
        yield (step := factor.solve(self._pull - prior_residuals))
        if (jacobian := self._jacobian) is not None:
            for _ in range(_CORRECTIONS):
                pull = jacobian @ latest().astype(jacobian.dtype)
                yield (step := step + factor.solve(pull - prior_residuals - (1 + damping) * step))

    def determined(self, rng: np.random.Generator) -> Floats | None:
        factor = Cholesky(self._gram, 1.0)
        return None if factor.failed else (1 - factor.inverse_diagonal()).clip(0)


class _ByRows(Linearised):
    """With fewer rows than parameters, a step is a weighted sum of the rows' derivatives, and the
    weights are solved for with the smaller JᵀJ.
    """

    def __init__(
        self, fill: FillJacobian, residuals: Floats, parameters: int, threads: Threads
    ) -> None:
        self._residuals, rows = residuals, len(residuals)
        self._jacobian = jacobian = np.empty((parameters, rows), residuals.dtype)
        blocks = _blocks(rows)
        threads.map(lambda block: fill(block, jacobian[:, block]), blocks)
        # The corrections make up for what is left out.
        order = np.argsort(sizes := np.vecdot(jacobian, jacobian), kind="stable")
        telling = np.sort(order[np.cumsum(sizes[order]) > _NEGLIGIBLE * rows])

        def gram(positions: Indices) -> Floats:
            part = jacobian[positions]
            return part.T @ part

        self._gram = reduce(np.add, threads.map(gram, np.array_split(telling, len(blocks[:2]))))

    def steps(
        self, prior_residuals: Floats, damping: float, latest: Callable[[], Floats]
    ) -> Iterator[Floats]:
        if (factor := Cholesky(self._gram, 1 + damping)).failed:
            return
        jacobian = self._jacobian
        to_prior = (-prior_residuals / (1 + damping)).astype(jacobian.dtype)
        weights = factor.solve(self._residuals - to_prior @ jacobian)
        yield to_prior + jacobian @ weights
        for _ in range(_CORRECTIONS):
            weights += factor.solve(latest() - (1 + damping) * weights)
            yield to_prior + jacobian @ weights

    def determined(self, rng: np.random.Generator) -> Floats | None:
        if (factor := Cholesky(self._gram, 1.0)).failed:
            return None
        # Only sums over groups are used, and a few random probes give those closely.
        probes = factor.correlated(rng.choice([-1.0, 1.0], (len(self._gram), _PROBES)))
        return np.square(self._jacobian @ probes, dtype=float).mean(axis=1)
