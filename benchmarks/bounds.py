"""How the comparison of TLBO with HHO depends on what the papers leave unsaid."""

from collections.abc import Iterator
from typing import Any

from benchmarks.harness import CONFIGS, mean_rmse, over_splits, show

PAPERS = CONFIGS / "papers.yaml"
STARTS = {"global": 1, "local": 0.3}
"""With their `start_width`."""


def bounds() -> None:
    header = ["start", "`consequent_bound`", "the start alone", "TLBO", "HHO"]
    show("papers.yaml at a population of 100: mean test RMSE of five splits", header, _rows())


def _rows() -> Iterator[list[Any]]:
    for start, width in STARTS.items():
        for bound in (0.003, 0.05, 1):
            overrides = f"model.start={start}", f"model.start_width={width}"
            overrides += (f"optimizer.consequent_bound={bound}",)
            errors = [
                mean_rmse(over_splits(PAPERS, *overrides, f"optimizer.name={name}"))
                for name in ("none", "tlbo", "hho")
            ]
            yield [f"`{start}`, width {width}", str(bound), *errors]
