"""Each shape of set in each format's own notation. Python's are in `standalone`."""

from dataclasses import dataclass

from anfis_cli.model.shapes.trapezoidal import PLATEAU


@dataclass(frozen=True)
class Outline:
    """The membership at z = (input − centre) / width. An edge's centre is its threshold."""

    excel: str
    """Element by element in an array formula, where MIN and MAX would merge the elements.

    The Gaussian's is only −2 times its logarithm, which does not underflow.
    """
    latex: str
    fis: str
    fis_parameters: tuple[tuple[float, float, float], ...] = ()
    """For a set with a centre: each parameter as its multiples of the centre, the width and 1."""


_SLOPE = 1 - PLATEAU

OUTLINES = {
    "gaussian": Outline(
        excel="{z}^2",
        latex=r"\exp(-z^2 / 2)",
        fis="gaussmf",
        fis_parameters=((0, 1, 0), (1, 0, 0)),
    ),
    "bell": Outline(
        excel="1/(1+{z}^4)",
        latex="1 / (1 + z^4)",
        fis="gbellmf",
        fis_parameters=((0, 1, 0), (0, 0, 2), (1, 0, 0)),
    ),
    "triangular": Outline(
        excel="(ABS({z})<1)*(1-ABS({z}))",
        latex=r"\max(0, 1 - |z|)",
        fis="trimf",
        fis_parameters=((1, -1, 0), (1, 0, 0), (1, 1, 0)),
    ),
    "trapezoidal": Outline(
        excel=f"(ABS({{z}})<{PLATEAU})+(ABS({{z}})>={PLATEAU})*(ABS({{z}})<1)*(1-ABS({{z}}))/{_SLOPE}",
        latex=rf"\max(0, \min(1, (1 - |z|) / {_SLOPE}))",
        fis="trapmf",
        fis_parameters=((1, -1, 0), (1, -PLATEAU, 0), (1, PLATEAU, 0), (1, 1, 0)),
    ),
    "sigmoid": Outline(excel="0.5+0.5*TANH(2*{z})", latex=r"1 / (1 + \exp(-4 \, z))", fis="sigmf"),
    "ramp": Outline(
        excel="({z}>=0.5)+(ABS({z})<0.5)*({z}+0.5)",
        latex=r"\max(0, \min(1, z + 0.5))",
        fis="trapmf",
    ),
}
