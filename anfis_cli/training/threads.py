"""Threads that share out work in pieces whose results do not depend on how many there are."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any, Self, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from anfis_cli.arrays import Floats

Item = TypeVar("Item")
Value = TypeVar("Value")

ROWS_WORTH_THREADS = 300
"""On fewer, threads spend more time waiting for each other than they save."""

_loaded_libraries = cache(ThreadpoolController)


def row_blocks(rows: int, most: int, least_blocks: int = 1) -> list[slice]:
    """Blocks of even size, with at most `most` rows each."""
    count = max(least_blocks, -(-rows // most))
    return [slice(rows * i // count, rows * (i + 1) // count) for i in range(count)]


class Threads:
    """As a context, it also holds BLAS to one thread in each of its own."""

    def __init__(self, count: int = 1) -> None:
        self.count = count
        # MKL's and OpenMP's limits hold only for the thread that sets them.
        self._pool = ThreadPoolExecutor(count - 1, initializer=_limit_blas) if count > 1 else None

    def map(self, function: Callable[[Item], Value], items: Iterable[Item]) -> list[Value]:
        """The caller works too, on whatever no thread has begun, so calls may nest."""
        items = list(items)
        if self._pool is None or len(items) < 2:
            return [function(item) for item in items]
        futures = [self._pool.submit(function, item) for item in items[1:]]
        own = {0: function(items[0])}
        for position, future in enumerate(futures, 1):
            if future.cancel():
                own[position] = function(items[position])
        return [own[i] if i in own else futures[i - 1].result() for i in range(len(items))]

    def totals(
        self, function: Callable[[slice], Sequence[Floats]], blocks: Sequence[slice]
    ) -> list[Floats]:
        """Each of the function's arrays summed over the blocks, in their order and in float64."""
        totals: list[Floats] = []
        for wave in range(0, len(blocks), self.count):
            for arrays in self.map(function, blocks[wave : wave + self.count]):
                totals = totals or [np.zeros(np.shape(array)) for array in arrays]
                for total, array in zip(totals, arrays, strict=True):
                    total += array
        return totals

    def __enter__(self) -> Self:
        self._limit = _limit_blas()
        # Once a block this large is freed, glibc keeps smaller ones for reuse. Otherwise every
        # step would have the system clear fresh pages for its arrays.
        np.empty(30_000_000, np.uint8)
        return self

    def __exit__(self, *_: object) -> None:
        # After an interrupt, a thread that is still at work fails at its next `map`, and so ends.
        if self._pool:
            self._pool.shutdown(wait=False, cancel_futures=True)
        self._limit.restore_original_limits()


def _limit_blas() -> Any:
    return _loaded_libraries().limit(limits=1)
