"""What a tree's training lowers.

The cost adds to the tree's squared error that of each rule's own line, where the rule fires (local
learning: Yen, Wang and Gillespie 1998). Without that, edges go soft and the lines cancel each
other, so that no rule means what it says.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.training.ridge import with_constant
from anfis_cli.training.rows import EncodedRows
from anfis_cli.training.trees.tree import Tree

LEAST_SLOPE, MOST_SLOPE = 4.0, 200.0
"""Of an edge's logit, per standard deviation of its input."""
_RIDGE = 5.0
"""Rows' worth of pull of a slope towards 0, where all of the target's variance is noise."""


@dataclass(frozen=True)
class TreeCost:
    design: Floats
    """(Columns + 1) × rows, with a last row of ones."""
    targets: Floats
    spreads: Floats
    noise: float
    """The variance by which priors are weighed against errors."""
    local_weight: float = 0.1
    usual_slope: float = 8.0
    """An edge begins this steep, and a prior draws it back there."""
    _last_weights: dict[object, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, rows: EncodedRows) -> Self:
        design = np.ascontiguousarray(with_constant(rows.columns).T)
        return cls(design, rows.targets, rows.spreads, rows.targets.var() / 4 + 1e-12)

    def weights(self, tree: Tree) -> Floats:
        """The last are kept, as a step begins where the one before ended."""
        edges = tree.edge_columns, tree.thresholds, tree.log_slopes
        if (splits := (tree.leaves, *map(np.ndarray.tobytes, edges))) not in self._last_weights:
            self._last_weights.clear()
            self._last_weights[splits] = tree.weights(self.design)
        return self._last_weights[splits]

    def with_noise_of(self, tree: Tree) -> Self:
        errors = self.targets - tree.predict(self.design)
        free = max(len(errors) - tree.terms.sum() - 2 * len(tree.thresholds), len(errors) / 4)
        return replace(self, noise=float(errors @ errors / free) + 1e-12)

    @cached_property
    def ridges(self) -> Floats:
        """For each slope, and the constant."""
        unexplained = self.noise / max(self.targets.var(), 1e-12)
        return np.append(_RIDGE * unexplained * self.spreads**2, 0) + 1e-9

    def __call__(self, tree: Tree) -> float:
        errors = self.targets - tree.lines @ self.design
        weighted = self.weights(tree) * errors
        residuals = weighted.sum(axis=0)
        priors = (tree.lines**2 @ self.ridges).sum() + self.noise * np.sum(
            self._steepening(tree) ** 2
        )
        return float(residuals @ residuals + self.local_weight * np.vdot(weighted, errors) + priors)

    def normal_equations(self, tree: Tree, with_edges: bool = True) -> tuple[Floats, Floats]:
        """For a step in the lines' terms, then the thresholds, then the log slopes."""
        weights, errors = self.weights(tree), self.targets - tree.lines @ self.design
        weighted = weights * errors
        residuals = weighted.sum(axis=0)
        leaves, columns = tree.terms.nonzero()
        terms, edges = len(leaves), len(tree.thresholds) * with_edges
        regressors = self.design[columns]
        jacobian = np.empty((terms + 2 * edges, len(residuals)))
        np.multiply(weights[leaves], regressors, out=jacobian[:terms])
        diagonal = np.append(self.ridges[columns], np.zeros(2 * edges))
        pull = np.zeros(len(diagonal))
        pull[:terms] = self.local_weight * (self.design @ weighted.T)[columns, leaves]
        pull[:terms] -= diagonal[:terms] * tree.lines[leaves, columns]
        if edges:
            logits, either_side = tree.logits(self.design), tree.sides.sum(axis=0).T
            above = 1 / (1 + np.exp(-logits.clip(-40, 40)))
            by_threshold = np.broadcast_to(-np.exp(tree.log_slopes)[:, None], logits.shape)
            by_parameter = np.array([by_threshold, logits])

            def derivatives(shares: Floats) -> Floats:
                """Of a weighted mean over the leaves, from weight × (value − that mean)."""
                by_logit = tree.sides[1].T @ shares - above * (either_side @ shares)
                return (by_logit * by_parameter).reshape(2 * edges, -1)

            jacobian[terms:] = derivatives(weights * residuals - weighted)
            squares = weighted * errors
            local = derivatives(squares - weights * squares.sum(axis=0))
            pull[terms:] = -self.local_weight / 2 * local.sum(axis=1)
            # A rough curvature of the local errors. The damping makes up for the rest.
            bend = above * (1 - above) * (either_side @ squares) * by_parameter**2
            diagonal[terms:] = 0.075 * self.local_weight * bend.sum(axis=2).ravel() + 1e-9
            diagonal[-edges:] += self.noise
            pull[-edges:] -= self.noise * self._steepening(tree)
        matrix = jacobian @ jacobian.T + np.diag(diagonal)
        own = (jacobian[:terms] @ regressors.T) * (leaves[:, None] == leaves)
        matrix[:terms, :terms] += self.local_weight * own
        return matrix, pull + jacobian @ residuals

    def slope_limits(self, tree: Tree) -> Floats:
        """The least and the greatest log slope of each edge."""
        return np.log(np.array([[LEAST_SLOPE], [MOST_SLOPE]]) / self.spreads[tree.edge_columns])

    def _steepening(self, tree: Tree) -> Floats:
        return tree.log_slopes + np.log(self.spreads[tree.edge_columns] / self.usual_slope)
