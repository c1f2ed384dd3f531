"""Made-up records, for testing tables without training."""

import copy
import json

from anfis_cli.config.schema import Settings
from anfis_cli.ranking.groups import POPULATION, merge_repeats
from anfis_cli.ranking.scoring import rank_settings
from anfis_cli.runs.plans import digest
from anfis_cli.runs.record import Record

CONFIG = Settings(
    name="study",
    data={"source": "table.csv", "target": "y", "inputs": ["a", "b"], "categorical": []},
    optimizer={"name": "tlbo", "iterations": 10},
).model_dump(mode="json")


def errors(rmse, rows=20):
    if rmse is None:
        return None
    r2 = 1 - rmse**2 / 100
    return {"rows": rows, "rmse": rmse, "mae": rmse / 2, "r2": r2, "r": r2, "rmse_scaled": rmse / 9}


def run(settings=None, test=1.0, train=1.0, validation=None, checksum="c0", evaluations=1000):
    config = copy.deepcopy(CONFIG)
    for key, value in (settings or {}).items():
        *sections, last = key.split(".")
        place = config
        for section in sections:
            place = place[section]
        place[last] = value
    record = {
        "format": 1,
        "id": digest([config, checksum]),
        "config": config,
        "data": {"checksum": checksum, "rows": 100, "dropped_rows": 0},
        "train": errors(train, 80),
        "test": errors(test),
        **({"validation": errors(validation)} if validation else {}),
        "revision": 1,
        "optimizer_checksum": None,
        "baseline": {"train": errors(2 * train, 80), "test": errors(test and 2 * test)},
        "rules": [3],
        "versions": {},
        "platform": "",
        "stages": [],
        "evaluations": evaluations,
        "seconds": 0.5,
    }
    return Record(**record, folder=record["id"])


def repeated(results, key="split.seed", settings=None):
    """A run for each cell of settings × repeats. The populations are 10, 20, …"""
    return [
        run({POPULATION: 10 * (setting + 1), key: repeat + 1} | (settings or {}), test=float(error))
        for setting, row in enumerate(results)
        for repeat, error in enumerate(row)
    ]


def tables(runs, by=POPULATION, metrics=("rmse", "r2")):
    return rank_settings(merge_repeats(runs, by), by, metrics)


def store(runs, root):
    for each in runs:
        (root / each.folder).mkdir(parents=True)
        (root / each.folder / "metrics.json").write_text(json.dumps(each.to_json()))
    return root
