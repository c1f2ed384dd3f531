"""What training needs to know about one family of models."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.config.recipe import Recipe
from anfis_cli.model.model import Rules
from anfis_cli.optimizers.loop import MakeOptimizer
from anfis_cli.training.dimensions import Dimensions
from anfis_cli.training.history import OnStep, Trace
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.threads import Threads


class Candidate(NamedTuple):
    """One way to train a rule base."""

    partition: str
    encoding: int
    """A position among the encodings on offer, of which the first is the plainest."""
    rules: int
    trainers: tuple[str, ...] = ()
    inputs: tuple[int, ...] | None = None
    """The positions of the only inputs to use."""
    is_brief: bool = False
    """Whether its trials are cut short: a tree gets fewer rows, and other rules fewer steps."""
    line_share: float = 0.0
    """How much of the straight line is mixed into its rules once they are trained."""

    @property
    def unmixed(self) -> "Candidate":
        return self._replace(line_share=0.0)


def straight_line(encoding: int = 0) -> Candidate:
    return Candidate("fcm", encoding, 1, ("lm",))


@dataclass(frozen=True)
class Learner(ABC):
    """A member is whatever a learner keeps while it trains one rule base. It has `rules`."""

    recipe: Recipe
    threads: Threads
    optimizer: MakeOptimizer | None = None

    reach = 0.1
    """How far beyond an input's range its rules can be followed, as a share of that range."""

    @abstractmethod
    def given(self, size: Dimensions) -> Candidate:
        """What the recipe asks for, at its largest."""

    @abstractmethod
    def check(self, size: Dimensions) -> None:
        """Refuse a recipe that cannot be trained."""

    def cost(self, size: Dimensions) -> float:
        """Roughly a member's multiply-adds, to start long runs first and to balance shards."""
        return 1e4 * size.rows * size.columns

    @abstractmethod
    def start(self, candidate: Candidate, rows: EncodedRows, rng: np.random.Generator) -> Any:
        """A new member."""

    def search(
        self, rows: EncodedRows, member: Any, rng: np.random.Generator, on_step: OnStep
    ) -> tuple[Any, Trace]:
        raise NotImplementedError

    def refine(
        self,
        candidate: Candidate,
        trainer: str,
        rows: EncodedRows,
        member: Any,
        rng: np.random.Generator,
        on_step: OnStep,
    ) -> Any:
        return member

    def mixed(self, rules: Any, rows: EncodedRows, share: float) -> Rules:
        """These rules, with the rows' straight line in place of a share of their output."""
        return replace(rules, consequents=(1 - share) * rules.consequents + share * rows.line)

    @abstractmethod
    def trial(
        self,
        candidate: Candidate,
        rows: EncodedRows,
        held_out: EncodedRows,
        rng: np.random.Generator,
    ) -> "Trial":
        """Train on one fold."""


class Trial(NamedTuple):
    outputs: dict[int, Floats]
    """For the held-out rows, by rule count. Trees give the smaller counts on their way too."""
    outlook: float = 1.0
    """The error that the whole training can be expected to reach, as a share of this one's."""
    input_gains: Floats | None = None
    finish: Callable[[], "Trial"] | None = None
    """Gives a brief trial's whole form, without taking its first steps again."""
