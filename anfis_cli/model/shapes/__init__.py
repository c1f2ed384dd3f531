"""The outlines that a fuzzy set can have."""

from anfis_cli.model.shapes.bell import BELL
from anfis_cli.model.shapes.gaussian import GAUSSIAN
from anfis_cli.model.shapes.shape import Shape
from anfis_cli.model.shapes.trapezoidal import TRAPEZOIDAL
from anfis_cli.model.shapes.triangular import TRIANGULAR

SHAPES: dict[str, Shape] = {
    shape.name: shape for shape in (GAUSSIAN, BELL, TRIANGULAR, TRAPEZOIDAL)
}
