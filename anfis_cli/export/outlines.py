"""Each set shape in each format's own notation."""

from dataclasses import dataclass

from anfis_cli.model.shapes.trapezoidal import PLATEAU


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


_SLOPE = 1 - PLATEAU

OUTLINES = {
    "gaussian": Outline(
        python="math.exp(-z * z / 2)",
        excel="EXP(-0.5*{z}^2)",
        latex=r"\exp(-z^2 / 2)",
        fis="gaussmf",
        fis_parameters=((0, 1, 0), (1, 0, 0)),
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
