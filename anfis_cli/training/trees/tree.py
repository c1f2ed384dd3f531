"""One fuzzy tree while it is trained (Jang 1994): its splits, and a sparse line in each leaf."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.conditions import SIGMOID, Condition, Edge, Levels
from anfis_cli.model.tree_rules import TreeRules

Side = tuple[int, bool]
"""An edge's position, and whether a rule lies above it."""


@dataclass(frozen=True)
class Leaf:
    sides: tuple[Side, ...] = ()
    """Only the innermost edge on each side of a number."""
    levels: tuple[Levels, ...] = ()


@dataclass(frozen=True)
class Tree:
    leaves: tuple[Leaf, ...]
    edge_columns: Indices
    thresholds: Floats
    log_slopes: Floats
    """An edge is the logistic function of exp(log slope) × (column − threshold)."""
    lines: Floats
    """Leaves × (columns + 1): the slopes, then the constant."""
    terms: np.ndarray
    """Which entries of `lines` are in use."""

    @cached_property
    def sides(self) -> Floats:
        """(below, above) × leaves × edges: 1 where a leaf has that condition."""
        sides = np.zeros((2, len(self.leaves), len(self.thresholds)))
        for k, leaf in enumerate(self.leaves):
            for edge, above in leaf.sides:
                sides[int(above), k, edge] = 1.0
        return sides

    def logits(self, design: Floats) -> Floats:
        """`design` is (columns + 1) × rows, with a last row of ones. Gives edges × rows."""
        offsets = design[self.edge_columns] - self.thresholds[:, None]
        return offsets * np.exp(self.log_slopes)[:, None]

    def weights(self, design: Floats) -> Floats:
        """Normalised strengths, as leaves × rows."""
        odds = np.exp(self.logits(design).clip(-40, 40))
        below = 1 / (1 + odds)
        grades, strengths = (below, odds * below), np.ones((len(self.leaves), design.shape[1]))
        for strength, leaf in zip(strengths, self.leaves, strict=True):
            for edge, above in leaf.sides:
                strength *= grades[above][edge]
            for each in leaf.levels:
                strength *= each.grade(design.T, SIGMOID)
        strengths /= strengths.sum(axis=0)
        return strengths

    def predict(self, design: Floats) -> Floats:
        return np.einsum("kn,kn->n", self.weights(design), self.lines @ design)

    def fidelity(self, design: Floats) -> float:
        """The R² of the rules, read as sharp conditions, against the tree's own outputs."""
        outputs = self.predict(design)
        literal = (self.lines @ design)[self.rules.applying(design[:-1].T), np.arange(len(outputs))]
        return float(1 - np.mean((literal - outputs) ** 2) / (outputs.var() + 1e-12))

    def has_rows_for_every_leaf(self, design: Floats) -> bool:
        """Read as sharp conditions. That also keeps an edge from passing another."""
        above = design[self.edge_columns] > self.thresholds[:, None]
        for leaf in self.leaves:
            holds = np.ones(design.shape[1], bool)
            for edge, is_above in leaf.sides:
                holds &= above[edge] == is_above
            for each in leaf.levels:
                holds &= each.holds(design.T) & bool(each.columns)
            if not holds.any():
                return False
        return True

    def split_number(self, k: int, column: int, threshold: float, slope: float) -> Self:
        leaf, edge = self.leaves[k], len(self.thresholds)

        def child(above: bool) -> Leaf:
            kept = [s for s in leaf.sides if (self.edge_columns[s[0]], s[1]) != (column, above)]
            return Leaf((*kept, (edge, above)), leaf.levels)

        return replace(
            self._with_children(k, child(False), child(True)),
            edge_columns=np.append(self.edge_columns, column),
            thresholds=np.append(self.thresholds, threshold),
            log_slopes=np.append(self.log_slopes, np.log(slope)),
        )

    def split_levels(self, k: int, columns: tuple[int, ...], chosen: tuple[int, ...]) -> Self:
        """`chosen` are those of a category's `columns` that go to the second child."""
        leaf = self.leaves[k]
        others = tuple(each for each in leaf.levels if each.columns[0] not in columns)
        old = next((each for each in leaf.levels if each not in others), Levels((), False))
        chosen = tuple(j for j in chosen if (j in old.columns) == old.among)
        rest = Levels(tuple(sorted(set(old.columns) ^ set(chosen))), old.among)
        children = (Leaf(leaf.sides, (*others, each)) for each in (rest, Levels(chosen, True)))
        return self._with_children(k, *children)

    @cached_property
    def rules(self) -> TreeRules:
        def premise(leaf: Leaf) -> tuple[Condition, ...]:
            edges = (
                Edge(
                    int(self.edge_columns[e]),
                    above,
                    float(self.thresholds[e]),
                    float(4 * np.exp(-self.log_slopes[e])),
                )
                for e, above in leaf.sides
            )
            return *edges, *leaf.levels

        return TreeRules(SIGMOID, tuple(map(premise, self.leaves)), self.lines)

    def _with_children(self, k: int, first: Leaf, second: Leaf) -> Self:
        twice = np.insert(np.arange(len(self.leaves)), k, k)
        leaves = (*self.leaves[:k], first, second, *self.leaves[k + 1 :])
        return replace(self, leaves=leaves, lines=self.lines[twice], terms=self.terms[twice])


def stump(columns: int) -> Tree:
    none, line = np.zeros(0), np.zeros((1, columns + 1))
    return Tree(
        (Leaf(),), none.astype(int), none, none, line, np.arange(columns + 1)[None] == columns
    )
