"""A Cholesky factor that lets other threads run meanwhile, as SciPy's own wrappers do not."""

import ctypes
from functools import cache
from typing import Any

import numpy as np

from anfis_cli.arrays import Floats


class Cholesky:
    """L, with LLᵀ = gram + ridge × I, in the precision of `gram`."""

    def __init__(self, gram: Floats, ridge: float) -> None:
        matrix = gram.copy()
        matrix.flat[:: len(matrix) + 1] += ridge
        self._lower = matrix.T
        self.failed = _in_place("potrf", self._lower, b"L")
        """Whether rounding has left the matrix without a factor."""

    def solve(self, vector: Floats) -> Floats:
        """(LLᵀ)⁻¹ × vector."""
        from scipy.linalg import get_blas_funcs

        solve = get_blas_funcs("trsv", [self._lower])
        return solve(self._lower, solve(self._lower, vector, lower=True), lower=True, trans=1)

    def correlated(self, noise: Floats) -> Floats:
        """Columns of white noise, to columns whose covariance is (LLᵀ)⁻¹."""
        from scipy.linalg import solve_triangular

        noise = noise.astype(self._lower.dtype)
        return solve_triangular(self._lower, noise, trans="T", lower=True, check_finite=False)

    def inverse_diagonal(self) -> Floats:
        """Of (LLᵀ)⁻¹."""
        inverse = np.triu(self._lower.T)
        _in_place("trtri", inverse.T, b"L", b"N")
        return np.einsum("ij,ij->i", inverse, inverse)


def _in_place(name: str, matrix: Floats, *flags: bytes) -> bool:
    """Call LAPACK on a square matrix in Fortran's order. True if it failed."""
    order, status = ctypes.byref(ctypes.c_int(len(matrix))), ctypes.c_int()
    routine = _routine(("s" if matrix.dtype == np.float32 else "d") + name, len(flags) + 4)
    routine(*flags, order, matrix.ctypes.data, order, ctypes.byref(status))
    return bool(status.value)


@cache
def _routine(name: str, arguments: int) -> Any:
    from numba.extending import get_cython_function_address

    address = get_cython_function_address("scipy.linalg.cython_lapack", name)
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * arguments)(address)
