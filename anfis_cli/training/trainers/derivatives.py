"""How a rule base's output depends on its sets."""

from anfis_cli.arrays import Floats
from anfis_cli.model.rules import RuleBase


def premise_derivatives(
    rules: RuleBase, columns: Floats, weights: Floats, proposals: Floats, outputs: Floats
) -> tuple[Floats, Floats]:
    """By each inverse width and by each centre, both as rules × columns × rows."""
    inverse_widths = rules.inverse_widths[:, :, None]
    offsets = rules.offsets(columns)
    z = offsets * inverse_widths
    weights = rules.shape.movable(weights, z)
    by_z = rules.shape.log_slope(z)
    by_z *= (weights * (proposals - outputs))[:, None, :]
    offsets *= by_z
    by_z *= -inverse_widths
    return offsets, by_z
