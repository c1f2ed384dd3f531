"""A set's outline, and how sets of that outline make a rule's strength."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from anfis_cli.arrays import Floats


@dataclass(frozen=True)
class Shape:
    """An outline as a function of z = inverse width × (input − centre)."""

    name: str
    grade: Callable[[Floats], Floats]
    """Membership at z. Plain arithmetic and `abs`, as the objectives compile this same code."""
    log_slope: Callable[[Floats], Floats]
    """The derivative of the membership's logarithm; 0 where the membership is 0."""
    half_width: float
    """The z at which the membership is one half."""
    fallback: float = 0.0
    """The strength of an extra rule that always fires and proposes the mean of all rules.

    It decides the rows that no rule covers.
    """

    def firing(self, centres: Floats, inverse_widths: Floats, columns: Floats) -> Floats:
        """The product of each rule's memberships, as rules × rows."""
        products = np.ones((len(centres), len(columns)))
        for j, column in enumerate(np.ascontiguousarray(columns.T)):
            products *= self.grade((column - centres[:, j, None]) * inverse_widths[:, j, None])
        return products

    def strengths(self, centres: Floats, inverse_widths: Floats, columns: Floats) -> Floats:
        """In proportion to `firing`, but never 0 for all rules."""
        return self.firing(centres, inverse_widths, columns) + self.fallback / len(centres)

    def movable(self, weights: Floats, z: Floats) -> Floats:
        """The part of the normalised strengths that moves with the sets: all but the fallback's."""
        firing = self.grade(z).prod(axis=1)
        return weights * firing / (firing + self.fallback / len(z))
