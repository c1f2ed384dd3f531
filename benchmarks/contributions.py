"""What each stage adds on heating load, and what becomes of it on unseen building shapes."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.harness import fitted, mean_rmse, mean_seconds, over_splits, show, write_config


def contributions() -> None:
    show(
        "Heating load, mean of five splits",
        ["stages", "training RMSE", "test RMSE", "seconds"],
        _stages(),
    )
    show(
        "Heating load with only `data`, mean of six folds",
        ["folds", "test RMSE", "a straight line's", "rules"],
        _folds(),
    )


def _stages() -> Iterator[list[Any]]:
    recipes = {"start, 16 rules": ["refine=none"]}
    for name in ("random", "tlbo", "hho"):
        recipes[f"+ {name}, `premise`"] = [*_search(name, "premise"), "refine=none"]
    recipes |= {"+ hybrid": ["refine=hybrid"], "+ LM": []}
    for name in ("random", "tlbo", "hho"):
        recipes[f"+ {name}, `premise` + LM"] = _search(name, "premise")
    many = "model.rules=128"
    recipes |= {"+ LM + ensemble of 12": ["ensemble=12"], "start, 128 rules + LM": [many]}
    for name in ("random", "tlbo", "hho"):
        recipes[f"start, 128 rules + {name}, `all` + LM"] = [many, *_search(name, "all")]
    config = write_config("stages", data={"source": "enb2012"}, model={"rules": 16})
    for label, overrides in recipes.items():
        records = over_splits(config, *overrides)
        yield [label, mean_rmse(records, "train"), mean_rmse(records), mean_seconds(records)]


def _search(name: str, kind: str) -> list[str]:
    return [f"optimizer={{name: {name}, search: {kind}, evaluations: 5000}}"]


def _folds() -> Iterator[list[Any]]:
    config = write_config("folds", data={"source": "enb2012"}, split={"folds": 6})
    for label, group in (("random rows", "null"), ("whole shapes", "relative_compactness")):
        overrides = (f"split.group_by={group}",)
        records = [fitted(config, *overrides, f"split.fold={k}").record for k in range(1, 7)]
        line = mean_rmse([record.baseline for record in records])
        rules = np.unique([record.rules for record in records])
        yield [label, mean_rmse(records), line, ", ".join(map(str, rules))]
