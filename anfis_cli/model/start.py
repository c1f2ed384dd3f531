"""The rule base that training begins with."""

from dataclasses import dataclass, replace

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.model.consequents import local_lines, straight_line
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes import GAUSSIAN, Shape


@dataclass(frozen=True)
class Start:
    rules: RuleBase
    sets: Indices
    """Rules × columns: the number of each set. Rules of a grid share sets, and keep sharing them."""

    def by_set(self, values: Floats) -> Floats:
        """Rules × columns, to one value for each set."""
        return values.ravel()[np.unique(self.sets, return_index=True)[1]]


def make_start(
    shape: Shape,
    centres: Floats,
    deviations: Floats,
    columns: Floats,
    targets: Floats,
    local: bool,
    sets: Indices | None = None,
) -> Start:
    """Sets as wide at half height as Gaussians of these deviations, and their first lines."""
    varies = np.ptp(columns, axis=0) > 0
    half_widths = GAUSSIAN.half_width * np.where(varies, deviations, np.inf).clip(1e-3)
    lines = np.tile(straight_line(columns, targets), (len(centres), 1))
    rules = RuleBase(shape, centres, shape.half_width / half_widths, lines)
    if local:
        rules = replace(rules, consequents=local_lines(rules, columns, targets))
    return Start(rules, np.arange(centres.size).reshape(centres.shape) if sets is None else sets)
