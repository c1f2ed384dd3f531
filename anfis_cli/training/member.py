"""One rule base while it is trained: the whole model, or one member of an ensemble."""

from dataclasses import dataclass, replace

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import GAUSSIAN, Shape
from anfis_cli.training.consequents import local_lines
from anfis_cli.training.rows import EncodedRows


@dataclass(frozen=True)
class Member:
    rules: RuleBase
    sets: Indices
    """Rules × columns: the number of each set. A grid's rules share sets throughout."""

    def by_set(self, values: np.ndarray) -> np.ndarray:
        """Rules × columns, to one value for each set."""
        return values.ravel()[np.unique(self.sets, return_index=True)[1]]


def make_member(
    training: EncodedRows,
    shape: Shape,
    centres: Floats,
    deviations: Floats,
    local: bool = False,
    sets: Indices | None = None,
) -> Member:
    """Sets as wide at half height as Gaussians of these deviations, and their first lines."""
    half_widths = GAUSSIAN.half_width * np.where(training.varies, deviations, np.inf)
    lines = np.tile(training.line, (len(centres), 1))
    rules = RuleBase(shape, centres, shape.half_width / half_widths, lines)
    if local:
        rules = replace(rules, consequents=local_lines(rules, training))
    return Member(rules, np.arange(centres.size).reshape(centres.shape) if sets is None else sets)
