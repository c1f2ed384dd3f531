"""Keeps a search out of the corners that correlated inputs leave empty, where a model guesses.

Only the directions in which the training rows vary little count. Independent inputs have none, so
their corners stay open.
"""

from collections.abc import Sequence

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.design.surrogates import Surrogate
from anfis_cli.model.variables import encode

_MINOR_VARIANCE, _LEAST_VARIANCE = 0.5, 0.01
"""Of a principal component of the standardised inputs. The equations see to those with less."""
_LEAST_ROWS_PER_INPUT = 5


class Envelope:
    """The Mahalanobis distance in the minor components, against the farthest training row's."""

    def __init__(self, surrogate: Surrogate, positions: Sequence[int]) -> None:
        """`positions` are those, in a design, of the numbers that it applies to."""
        own = [j for j, position in enumerate(surrogate.positions) if position in positions]
        sample = surrogate.run.sample
        own = own if len(sample) >= _LEAST_ROWS_PER_INPUT * len(own) else []
        self._variables = [surrogate.model.inputs[j] for j in own]
        self._positions = [surrogate.positions[j] for j in own]
        self._axes = np.zeros((len(own), 0))
        if len(own) < 2:
            return
        columns = self._columns(sample[:, own])
        columns = columns[~np.isnan(columns).any(axis=1)]
        self._centre, scales = columns.mean(axis=0), columns.std(axis=0).clip(1e-9)
        standard = (columns - self._centre) / scales
        variances, axes = np.linalg.eigh(standard.T @ standard / len(standard))
        # Chance alone spreads the variances of independent inputs down to this (Marchenko–Pastur).
        by_chance = (1 - np.sqrt(len(own) / len(standard))) ** 2
        minor = variances < min(_MINOR_VARIANCE, 0.8 * by_chance)
        axes = axes[:, minor] / np.sqrt(variances[minor].clip(_LEAST_VARIANCE))
        self._axes = axes / scales[:, None] / max(1, np.linalg.norm(standard @ axes, axis=1).max())

    def excess(self, designs: Floats) -> Floats:
        """0 within the envelope."""
        if not self._axes.size:
            return np.zeros(len(designs))
        offsets = self._columns(designs[:, self._positions]) - self._centre
        return np.maximum(np.linalg.norm(offsets @ self._axes, axis=1) - 1 - 1e-9, 0)

    def _columns(self, values: Floats) -> Floats:
        return encode(self._variables, values)[:, : len(self._variables)]
