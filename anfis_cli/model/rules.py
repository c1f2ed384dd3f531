"""A first-order Sugeno rule base, and its inference in float64."""

from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.model.shapes import Shape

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

    def offsets(self, columns: Floats) -> Floats:
        """Each row's distance from each set's centre, as rules × columns × rows."""
        return np.ascontiguousarray(columns.T) - self.centres[:, :, None]

    def weights(self, columns: Floats) -> Floats:
        """Normalised strengths, as rules × rows."""
        step = max(64, _BLOCK_CELLS // self.centres.size)
        strengths = np.empty((len(self.centres), len(columns)))
        for first in range(0, len(columns), step):
            strengths[:, first : first + step] = self._strengths(columns[first : first + step])
        return strengths / strengths.sum(axis=0)

    def proposals(self, columns: Floats) -> Floats:
        """Each rule's own line, as rules × rows."""
        return self.consequents[:, :-1] @ columns.T + self.consequents[:, -1:]

    def predict(self, columns: Floats) -> Floats:
        step = max(64, 4 * _BLOCK_CELLS // len(self.centres))
        outputs = np.empty(len(columns))
        for first in range(0, len(columns), step):
            block = columns[first : first + step]
            outputs[first : first + step] = np.einsum(
                "kn,kn->n", self.weights(block), self.proposals(block)
            )
        return outputs

    def _strengths(self, columns: Floats) -> Floats:
        z = self.offsets(columns)
        z *= self.inverse_widths[:, :, None]
        if self.shape.fallback is None:
            distances = np.einsum("kjn,kjn->kn", z, z)
            return np.exp(0.5 * (distances.min(axis=0) - distances))
        return self.shape.grade(z).prod(axis=1) + self.shape.fallback / len(z)
