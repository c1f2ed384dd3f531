"""The model near one parameter vector, as a regularised linear least-squares problem."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack, solve_triangular

from anfis_cli.arrays import Floats
from anfis_cli.training.threads import Threads, row_blocks

_BLOCK_ROWS = 1024
_PROBES = 32


class Linearised:
    """Solves (JJᵀ + (1 + damping)·I)·step = gradient, for a Jacobian J of parameters × rows.

    J is scaled so that the noise and every prior have a variance of 1. With fewer rows than
    parameters the same system is solved through the smaller JᵀJ.
    """

    def __init__(
        self,
        jacobian_of: Callable[[slice], Floats],
        residuals: Floats,
        parameters: int,
        threads: Threads,
    ) -> None:
        rows = len(residuals)
        blocks = row_blocks(rows, _BLOCK_ROWS, least_blocks=2)
        self._wide: Floats | None = None
        if rows < parameters:
            self._wide = wide = np.hstack(threads.map(jacobian_of, blocks))
            first, second = threads.map(lambda half: half.T @ half, np.array_split(wide, 2))
            self._gram = np.add(first, second, dtype=float)
            self.pull = (wide @ residuals.astype(wide.dtype)).astype(float)
            return

        def sums(block: slice) -> tuple[Floats, Floats]:
            jacobian = jacobian_of(block)
            return jacobian @ jacobian.T, jacobian @ residuals[block].astype(jacobian.dtype)

        self._gram, self.pull = threads.totals(sums, blocks)

    @property
    def needs_float64(self) -> bool:
        """Whether float32's rounding of the sums would come near the prior's weight of 1."""
        return bool(np.trace(self._gram) / len(self._gram) ** 0.5 > 1e6)

    def step(self, gradient: Floats, damping: float) -> Floats | None:
        """None where rounding leaves the system without a solution at this damping."""
        if (factor := self._factor(1 + damping)) is None:
            return None
        if (wide := self._wide) is None:
            return lapack.dpotrs(factor, gradient, lower=True)[0]
        inner = lapack.dpotrs(factor, gradient.astype(wide.dtype) @ wide, lower=True)[0]
        return (gradient - wide @ inner.astype(wide.dtype)) / (1 + damping)

    def determined(self, rng: np.random.Generator) -> Floats | None:
        """MacKay's γ: how far the rows, and not the prior, settle each parameter, from 0 to 1."""
        if (factor := self._factor(1.0)) is None:
            return None
        if (wide := self._wide) is None:
            inverse = lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
            return (1 - np.einsum("ij,ij->j", inverse, inverse)).clip(0)
        # Only sums over groups are used, and a few random probes give those closely.
        signs = rng.choice([-1.0, 1.0], (len(factor), _PROBES))
        probes = solve_triangular(factor, signs, trans="T", lower=True, check_finite=False)
        return np.square(wide @ probes.astype(wide.dtype), dtype=float).mean(axis=1)

    def _factor(self, ridge: float) -> Floats | None:
        matrix = self._gram.copy()
        matrix.flat[:: len(matrix) + 1] += ridge
        factor, failed = lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)
        return None if failed else factor
