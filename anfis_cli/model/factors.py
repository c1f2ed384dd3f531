"""The premises of trees' rules as arrays, with each condition once for itself and its opposite."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.conditions import Condition, Edge, EdgeShape

NO_TERM = -1


@dataclass(frozen=True)
class Factors:
    """A factor is the grade of being above an edge or among a set of levels. Edges come first."""

    columns: Indices
    thresholds: Floats
    slopes: Floats
    level_sets: list[tuple[int, ...]]
    products: Indices
    """Each rule's terms, padded with NO_TERM. Term 2f + 1 is factor f, and 2f is 1 minus that."""

    @classmethod
    def of(cls, premises: Sequence[Sequence[Condition]]) -> Self:
        edges: dict[tuple[int, float, float], int] = {}
        sets: dict[tuple[int, ...], int] = {}
        # Until the edges are counted, sets are numbered from −1 downwards.
        terms = np.array(
            [
                2 * edges.setdefault((each.column, each.threshold, each.width), len(edges))
                + each.above
                if isinstance(each, Edge)
                else ~(2 * sets.setdefault(each.columns, len(sets)) + each.among)
                for each in chain.from_iterable(premises)
            ],
            int,
        )
        lengths = np.array(list(map(len, premises)))
        products = np.full((len(premises), lengths.max()), NO_TERM)
        is_term = np.arange(lengths.max()) < lengths[:, None]
        products[is_term] = np.where(terms < 0, 2 * len(edges) + ~terms, terms)
        columns, thresholds, widths = np.fromiter(chain(*edges), float).reshape(-1, 3).T
        return cls(columns.astype(int), thresholds, 1 / widths, list(sets), products)

    def __len__(self) -> int:
        return len(self.columns) + len(self.level_sets)

    def firing(self, columns: Floats, shape: EdgeShape) -> Floats:
        """The product of each rule's grades, as rules × rows."""
        by_column, edges = np.ascontiguousarray(columns.T), len(self.columns)
        # A row for each term, and a last one for NO_TERM.
        grades = np.empty((2 * len(self) + 1, len(columns)))
        z = by_column[self.columns] - self.thresholds[:, None]
        z *= self.slopes[:, None]
        grades[1 : 2 * edges : 2] = shape.grade(z)
        for factor, levels in enumerate(self.level_sets, edges):
            grades[2 * factor + 1] = by_column[list(levels)].sum(axis=0)
        np.subtract(1.0, grades[1::2], out=grades[:-1:2])
        grades[-1] = 1.0
        firing = np.ones((len(self.products), len(columns)))
        for terms in self.products.T:
            firing *= grades[terms]
        return firing
