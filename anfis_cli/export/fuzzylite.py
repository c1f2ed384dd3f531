"""The .fis file with its rule weights raised, so that fuzzylite drops no rule as too faint.

A common factor cancels in the weighted average. Octave reads such a file too, but MATLAB documents
weights of at most 1.
"""

from anfis_cli.export import fis
from anfis_cli.export.handover import Handover


def render(handover: Handover) -> bytes:
    return fis.render(handover, weight=1e200)
