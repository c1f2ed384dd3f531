"""The formats that a model can be written in."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anfis_cli.export.handover import Handover


@dataclass(frozen=True)
class Format:
    module: str
    """In this package, with `render(handover) -> bytes`. Named, so that --help need not load it."""
    suffix: str
    is_text: bool = True
    holds_several: bool = False
    """Whether `render` takes a handover for each of several targets."""

    def render(self, *handovers: "Handover") -> bytes:
        return import_module(f"{__package__}.{self.module}").render(*handovers)


FORMATS = {
    "fis": Format("fis", ".fis"),
    "python": Format("python", ".py"),
    "latex": Format("latex", ".tex"),
    "excel": Format("excel", ".xlsx", is_text=False, holds_several=True),
    "fuzzylite": Format("fuzzylite", ".fis"),
}
