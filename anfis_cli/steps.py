"""What this process is working on. Slow code names its steps here, and the command shows them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")


@dataclass(eq=False)
class Step:
    name: str
    detail: str = ""
    share: float | None = None
    """How much of it is done, from 0 to 1, if that is known."""

    def __str__(self) -> str:
        share = "" if self.share is None else f" ({self.share:.0%})"
        return ", ".join(filter(None, [f"{self.name}{share}", self.detail]))


_open: list[Step] = []


def current() -> list[Step]:
    """The open steps of all threads, the oldest first."""
    return list(_open)


@contextmanager
def step(name: str) -> Iterator[Step]:
    """Also a decorator, for a function that is one step."""
    _open.append(opened := Step(name))
    try:
        yield opened
    finally:
        _open.remove(opened)


def counted(name: str, items: Sequence[Item]) -> Iterator[Item]:
    """The items, as a step whose share is that of the items done."""
    with step(name) as counting:
        for done, item in enumerate(items):
            counting.share = done / len(items)
            yield item
