"""The papers' two optimisers against random search, at equal evaluations."""

from collections.abc import Iterator
from typing import Any

from benchmarks.harness import CONFIGS, mean_rmse, mean_seconds, over_splits, show


def searches() -> None:
    header = ["config", "search", "evaluations", "training RMSE", "test RMSE", "seconds"]
    show("Heating load, mean of five splits", header, _rows())


def _rows() -> Iterator[list[Any]]:
    for name in ("tlbo", "hho"):
        config = CONFIGS / f"{name}.yaml"
        records = over_splits(config)
        budget = max(record.evaluations for record in records)
        control = over_splits(config, "optimizer.name=random", f"optimizer.evaluations={budget}")
        for label, each in ((name.upper(), records), ("random", control)):
            errors = mean_rmse(each, "train"), mean_rmse(each)
            yield [f"`{config.name}`", label, budget, *errors, mean_seconds(each)]
