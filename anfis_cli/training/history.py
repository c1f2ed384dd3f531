"""What training tells while it works, and what it notes of its stages."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anfis_cli.arrays import Floats, Indices

OnProgress = Callable[[str, float, float | None], None]
"""Takes the stage's name, the share of it that is done, and the training RMSE so far."""
OnStep = Callable[[float, float], None]
"""Takes the share of one member's stage that is done, and the RMSE on the scaled target."""


@dataclass(frozen=True)
class Stage:
    name: str
    train_rmse: float
    evaluations: int
    seconds: float


@dataclass(frozen=True)
class Trace:
    """The search's best training RMSE after the first population and after each iteration.

    Empty without a search. An ensemble keeps its first member's.
    """

    evaluations: "Indices"
    rmse: "Floats"
