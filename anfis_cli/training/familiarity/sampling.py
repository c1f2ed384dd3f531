"""A few of the rows, for the searches whose cost grows with the square of the inputs."""

from anfis_cli.arrays import Floats

_SAMPLE_ROWS = 2000


def sampled(inputs: Floats) -> Floats:
    return inputs[:: -(-len(inputs) // _SAMPLE_ROWS) or 1]
