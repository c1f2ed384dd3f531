"""Each set shape in each format's own notation."""

from collections.abc import Callable
from dataclasses import dataclass

from anfis_cli.arrays import Floats
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.shapes.trapezoidal import PLATEAU


@dataclass(frozen=True)
class Strength:
    """How memberships make a rule's strength."""

    python: str
    """Sets `strengths` from `offsets`, which holds each rule's list of z."""
    excel_title: str
    excel_match: str
    """One number per rule, from the array {z}."""
    excel: str
    """From that {match}, and {matches}, the range of them all."""
    latex: str
    match: Callable[[RuleBase, Floats], Floats]
    """The value of `excel_match`, for a workbook's example row."""


_RELATIVE = Strength(
    python="""\
    # Gaussian sets, relative to the nearest rule, so that a far row does not give 0 / 0.
    distances = [sum(z * z for z in rule) for rule in offsets]
    nearest = min(distances)
    strengths = [math.exp((nearest - distance) / 2) for distance in distances]""",
    excel_title="Squared distance",
    excel_match="SUM({z}^2)",
    excel="EXP(MAX(-700,(MIN({matches})-{match})/2))",
    latex="w_k",
    match=lambda rules, row: (((row - rules.centres) * rules.inverse_widths) ** 2).sum(axis=1),
)
_WITH_FALLBACK = Strength(
    python="""\
    # Every rule keeps a faint strength, which decides the rows that no rule covers.
    faint = {fallback!r} / len(rules)
    strengths = [faint + math.prod({grade} for z in rule) for rule in offsets]""",
    excel_title="Membership",
    excel_match="PRODUCT({grade})",
    excel="{match}+{fallback:G}/{rules}",
    latex="(w_k + {fallback} / K)",
    match=lambda rules, row: rules.firing(row)[:, 0],
)


@dataclass(frozen=True)
class Outline:
    """The membership at z = inverse width × (input − centre)."""

    python: str
    excel: str
    """Element by element in an array formula, where MIN and MAX would merge the elements."""
    latex: str
    fis: str
    fis_parameters: tuple[tuple[float, float, float], ...]
    """Each parameter as its multiples of the centre, the width and 1."""
    strength: Strength = _WITH_FALLBACK


_SLOPE = 1 - PLATEAU

OUTLINES = {
    "gaussian": Outline(
        python="math.exp(-z * z / 2)",
        excel="EXP(-0.5*{z}^2)",
        latex=r"\exp(-z^2 / 2)",
        fis="gaussmf",
        fis_parameters=((0, 1, 0), (1, 0, 0)),
        strength=_RELATIVE,
    ),
    "bell": Outline(
        python="1 / (1 + z * z * z * z)",
        excel="1/(1+{z}^4)",
        latex="1 / (1 + z^4)",
        fis="gbellmf",
        fis_parameters=((0, 1, 0), (0, 0, 2), (1, 0, 0)),
    ),
    "triangular": Outline(
        python="max(0.0, 1 - abs(z))",
        excel="(ABS({z})<1)*(1-ABS({z}))",
        latex=r"\max(0, 1 - |z|)",
        fis="trimf",
        fis_parameters=((1, -1, 0), (1, 0, 0), (1, 1, 0)),
    ),
    "trapezoidal": Outline(
        python=f"max(0.0, min(1.0, (1 - abs(z)) / {_SLOPE}))",
        excel=f"IF(ABS({{z}})<{PLATEAU},1,(ABS({{z}})<1)*(1-ABS({{z}}))/{_SLOPE})",
        latex=rf"\max(0, \min(1, (1 - |z|) / {_SLOPE}))",
        fis="trapmf",
        fis_parameters=((1, -1, 0), (1, -PLATEAU, 0), (1, PLATEAU, 0), (1, 1, 0)),
    ),
}
