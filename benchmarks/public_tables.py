"""The public tables of docs/results.md: a folder of CSV files, each with its target last."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks import harness
from benchmarks.harness import ROOT

FOLDER = Path(os.environ.get("ANFIS_SHARED_DIR", ROOT.parent / "shared")).resolve() / "suite"


def public_tables() -> Iterator[tuple[str, dict[str, Any]]]:
    """Each name, with the `data` section that reads it. The quick form takes every fourth."""
    paths = sorted(FOLDER.glob("*.csv"))
    if not paths:
        raise harness.Unavailable(f"no tables in {FOLDER}: see docs/results.md")
    for path in paths[:: 4 if harness.is_quick else 1]:
        *inputs, target = pd.read_csv(path, nrows=0).columns
        yield path.stem, {"source": str(path), "target": target, "inputs": inputs}


def split_seeds() -> range:
    return harness.seeds()[:3]
