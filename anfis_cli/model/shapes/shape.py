"""What the rest of the model needs to know about a set's outline."""

from collections.abc import Callable
from dataclasses import dataclass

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
    fallback: float | None
    """The strength of an extra rule that always fires and proposes the mean of all rules.

    It decides rows that no rule covers. None marks the Gaussian, whose strengths are normalised
    in the log domain and so cover every row.
    """
