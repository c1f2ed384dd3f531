"""The rules of one fuzzy tree, or of boosted trees, and their inference."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.conditions import EDGE_SHAPES, Condition, Edge, EdgeShape, Levels
from anfis_cli.model.factors import Factors

_BLOCK_CELLS = 1 << 19


@dataclass(frozen=True)
class TreeRules:
    """A rule is a leaf, and its strength is the product of its conditions' grades.

    A rule has at most one edge on each side of a number, and one `Levels` for a category. Where a
    rule has two ramps on a number, they do not overlap, so together they are a trapezoid. Read as
    sharp conditions, exactly one rule of a single tree fits any row.
    """

    shape: EdgeShape
    premises: tuple[tuple[Condition, ...], ...]
    consequents: Floats
    """Rules × (columns + 1): the slopes, most of them 0, then the constant."""
    is_compiled: bool = field(default=False, kw_only=True)
    """Whether `predict` runs a compiled loop, which is far quicker but has to be loaded."""

    def __len__(self) -> int:
        return len(self.premises)

    @property
    def description(self) -> str:
        kind = "in a fuzzy tree" if self.shape.normalises else "of boosted trees"
        return f"{len(self):,} rules {kind}"

    def firing(self, columns: Floats) -> Floats:
        """The product of each rule's grades, as rules × rows."""
        return self._factors.firing(columns, self.shape)

    def weights(self, columns: Floats) -> Floats:
        """What each rule's proposal is multiplied by, as rules × rows."""
        firing = self.firing(columns)
        return firing / firing.sum(axis=0) if self.shape.normalises else firing

    def proposals(self, columns: Floats) -> Floats:
        """Each rule's own line, as rules × rows."""
        return self.consequents[:, :-1] @ columns.T + self.consequents[:, -1:]

    def predict(self, columns: Floats) -> Floats:
        if self.is_compiled:
            return self._compiled(columns)
        step = max(64, _BLOCK_CELLS // (16 + len(self)))
        outputs = np.empty(len(columns))
        for first in range(0, len(columns), step):
            block = columns[first : first + step]
            lines = self.weights(block).T @ self._used_consequents
            outputs[first : first + step] = lines[:, -1] + np.einsum(
                "nj,nj->n", lines[:, :-1], block[:, self._sloped]
            )
        return outputs

    def compiled(self) -> Self:
        return self if self.is_compiled or len(self) == 1 else replace(self, is_compiled=True)

    def applying(self, columns: Floats) -> Indices:
        """For a single tree: each row's rule, with the conditions read as sharp."""
        fits = [
            [each.holds(columns) for each in premise] or [np.ones(len(columns), bool)]
            for premise in self.premises
        ]
        return np.argmax([np.all(each, axis=0) for each in fits], axis=0)

    def shifted(self, amount: float) -> Self:
        """With this much added to every output. Boosted trees' first rule always fires."""
        consequents = self.consequents.copy()
        consequents[: None if self.shape.normalises else 1, -1] += amount
        return replace(self, consequents=consequents)

    def to_json(self) -> dict[str, Any]:
        return {
            "edges": self.shape.name,
            "columns": self.consequents.shape[1] - 1,
            "rules": [
                {
                    "if": [list(vars(each).values()) for each in premise],
                    "slopes": [[j, slope] for j, slope in enumerate(line[:-1]) if slope],
                    "constant": line[-1],
                }
                for premise, line in zip(self.premises, self.consequents.tolist(), strict=True)
            ],
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        consequents = np.zeros((len(stored["rules"]), stored["columns"] + 1))
        for line, rule in zip(consequents, stored["rules"], strict=True):
            for j, slope in [*rule["slopes"], (-1, rule["constant"])]:
                line[j] = slope
        premises = tuple(
            tuple(
                Edge(*each) if len(each) == 4 else Levels(tuple(each[0]), each[1])
                for each in rule["if"]
            )
            for rule in stored["rules"]
        )
        return cls(EDGE_SHAPES[stored["edges"]], premises, consequents)

    @cached_property
    def _factors(self) -> Factors:
        return Factors.of(self.premises)

    @cached_property
    def _compiled(self) -> Callable[[Floats], Floats]:
        from anfis_cli.model.compiled.trees import CompiledTrees

        return CompiledTrees(self.shape, self._factors, self.consequents)

    @cached_property
    def _sloped(self) -> Indices:
        return np.flatnonzero(self.consequents[:, :-1].any(axis=0))

    @cached_property
    def _used_consequents(self) -> Floats:
        return self.consequents[:, [*self._sloped, -1]]
