"""A first-order Sugeno rule base with a set for each rule and column, and its inference."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.shapes import GAUSSIAN, SHAPES, Shape

_ARRAYS = ("centres", "inverse_widths", "consequents")
_BLOCK_CELLS = 1 << 16


@dataclass(frozen=True)
class RuleBase:
    """Works on encoded columns and the scaled target. Rules that share a set hold equal values."""

    shape: Shape
    centres: Floats
    """Rules × columns."""
    inverse_widths: Floats
    """Rules × columns. 0 leaves the column out of the rule's premise."""
    consequents: Floats
    """Rules × (columns + 1): the slopes, then the constant."""
    is_compiled: bool = field(default=False, kw_only=True)
    """Whether `predict` runs a compiled loop, which is far quicker but has to be loaded."""

    def __len__(self) -> int:
        return len(self.consequents)

    @property
    def description(self) -> str:
        return f"{len(self):,} rules with {self.shape.name.replace('gaussian', 'Gaussian')} sets"

    def offsets(self, columns: Floats) -> Floats:
        """Each row's distance from each set's centre, as rules × columns × rows."""
        return np.ascontiguousarray(columns.T) - self.centres[:, :, None]

    def grades(self, columns: Floats, span: slice) -> Floats:
        """Each rule's membership in one variable, whose `columns` lie at `span`: rules × rows."""
        return self.shape.firing(self.centres[:, span], self.inverse_widths[:, span], columns)

    def firing(self, columns: Floats) -> Floats:
        """The product of each rule's memberships, as rules × rows."""
        return self.grades(columns, slice(None))

    def strengths(self, columns: Floats) -> Floats:
        """In proportion to `firing`, but never 0 for all rules."""
        return self.shape.strengths(self.centres, self.inverse_widths, columns)

    def weights(self, columns: Floats) -> Floats:
        """Normalised strengths, as rules × rows."""
        strengths = self.strengths(columns)
        strengths /= strengths.sum(axis=0)
        return strengths

    def proposals(self, columns: Floats) -> Floats:
        """Each rule's own line, as rules × rows."""
        return self.consequents[:, :-1] @ columns.T + self.consequents[:, -1:]

    def predict(self, columns: Floats) -> Floats:
        if len(self) == 1:
            return self.proposals(columns)[0]
        if self.is_compiled:
            return self._compiled(columns)
        step = max(64, _BLOCK_CELLS // len(self))
        # With a column of ones, the same product gives the strengths' sum.
        lines = np.column_stack([self.consequents, np.ones(len(self))])
        outputs = np.empty(len(columns))
        for first in range(0, len(columns), step):
            block = columns[first : first + step]
            sums = self.strengths(block).T @ lines
            weighted = np.einsum("nj,nj->n", sums[:, :-2], block) + sums[:, -2]
            outputs[first : first + step] = weighted / sums[:, -1]
        return outputs

    def compiled(self) -> Self:
        """Only Gaussian sets have a compiled loop."""
        return replace(self, is_compiled=self.shape.name == GAUSSIAN.name)

    def to_json(self) -> dict[str, Any]:
        arrays = {name: getattr(self, name).tolist() for name in _ARRAYS}
        return {"membership": self.shape.name, **arrays}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        arrays = (np.array(stored[name], dtype=float) for name in _ARRAYS)
        return cls(SHAPES[stored["membership"]], *arrays)

    def shifted(self, amount: float) -> Self:
        """With this much added to every output."""
        consequents = self.consequents.copy()
        consequents[:, -1] += amount
        return replace(self, consequents=consequents)

    @cached_property
    def _compiled(self) -> Callable[[Floats], Floats]:
        from anfis_cli.model.compiled.gaussians import CompiledGaussians

        return CompiledGaussians(self.centres, self.inverse_widths, self.consequents)
