"""The folder of someone who follows the manual: small budgets, and the files that it imagines."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

ROOT = Path(__file__).parents[2]
MOST = {
    "folds": 3,
    "population": 8,
    "iterations": 2,
    "evaluations": 40,
    "refine_steps": 20,
    "ensemble": 2,
}

PUBLISHED = """\
population,train_rmse,train_r2,test_rmse,test_r2
50,0.11,0.97,0.12,0.96
100,0.09,0.98,0.10,0.97
"""
FILES = {
    "houses.xlsx": lambda path: houses(60).to_excel(path, index=False),
    "new.xlsx": lambda path: houses(5).drop(columns="price").to_excel(path, index=False),
    "published.csv": lambda path: path.write_text(PUBLISHED),
    "rows.fld": lambda path: path.write_text("0.79 637 343 147 7 3 0.25 2\n"),
}


def furnish(folder):
    for name in ("configs", "examples"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "Makefile", folder)
    (folder / "data").mkdir()
    for path in folder.glob("configs/*.yaml"):
        config = cut(yaml.safe_load(path.read_text(encoding="utf-8")))
        path.write_text(yaml.safe_dump(config, sort_keys=False))
    for name, write in FILES.items():
        write(folder / name)


def save(file, text, folder):
    (folder / file).write_text(text, encoding="utf-8")


def edit(file, diff, folder):
    """Replace the diff's `-` lines with its `+` lines."""
    old, new = (
        "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] in (sign, " "))
        for sign in "-+"
    )
    text = (folder / file).read_text(encoding="utf-8")
    assert old in text, f"{file} does not have these lines:\n{old}"
    save(file, text.replace(old, new), folder)


def houses(rows):
    rng = np.random.default_rng(rows)
    area, age = rng.uniform(40, 200, rows).round(1), rng.integers(0, 80, rows)
    price = (3 * area - age + rng.normal(100, 5, rows)).round(1)
    return pd.DataFrame({"area": area, "age": age, "price": price})


def cut(value, key=""):
    """A config with its budgets capped, and two values for each swept number."""
    match value:
        case {"from": first, "to": _}:
            return value | {"to": first + value.get("step", 1)}
        case dict():
            return {name: cut(each, name) for name, each in value.items()}
        case [int(), *_] if "." in key:
            return value[:2]
        case [first, *_] if key == "baselines":
            return [first]
        case [dict(), *_]:
            return [cut(each) for each in value[:2]]
        case int() if most := MOST.get(key.rpartition(".")[2]):
            return min(value, most)
    return value
