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
        if self.shape.fallback is None:
            strengths = self._gaussian_strengths(columns)
        else:
            strengths = self._products(columns) + self.shape.fallback / len(self.centres)
        strengths /= strengths.sum(axis=0)
        return strengths

    def proposals(self, columns: Floats) -> Floats:
        """Each rule's own line, as rules × rows."""
        return self.consequents[:, :-1] @ columns.T + self.consequents[:, -1:]

    def predict(self, columns: Floats) -> Floats:
        step = max(64, _BLOCK_CELLS // len(self.centres))
        outputs = np.empty(len(columns))
        for first in range(0, len(columns), step):
            block = columns[first : first + step]
            outputs[first : first + step] = np.einsum(
                "kn,kn->n", self.weights(block), self.proposals(block)
            )
        return outputs

    def _gaussian_strengths(self, columns: Floats) -> Floats:
        """Relative to each row's strongest rule. −z²/2 is multiplied out to two matrix products."""
        precisions = self.inverse_widths**2
        logs = (precisions * self.centres) @ columns.T
        logs -= (0.5 * precisions) @ (columns**2).T
        logs -= 0.5 * (precisions * self.centres**2).sum(axis=1, keepdims=True)
        logs -= logs.max(axis=0)
        return np.exp(logs, out=logs)

    def _products(self, columns: Floats) -> Floats:
        products = np.ones((len(self.centres), len(columns)))
        for j, column in enumerate(np.ascontiguousarray(columns.T)):
            z = (column - self.centres[:, j, None]) * self.inverse_widths[:, j, None]
            products *= self.shape.grade(z)
        return products
