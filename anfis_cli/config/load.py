"""A config file and its overrides, to the settings of each run that they ask for."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from anfis_cli.config import implied
from anfis_cli.config.document import Key, Node, read_document, read_value
from anfis_cli.config.keys import Assignments, assign, covers, dotted, find, parse_key
from anfis_cli.config.schema import DataSettings, Settings
from anfis_cli.config.sweep import ACROSS, Sweep, check_size, read_sweep
from anfis_cli.config.validation import validate
from anfis_cli.errors import InputError

_METHOD = ("method",)

Labelled = tuple[str, Settings]
"""A run's swept values, such as `optimizer.population=50 seed=1`, and its settings."""


@dataclass(frozen=True)
class Config:
    path: Path
    overrides: tuple[str, ...]
    runs: list[Labelled]
    targets: list[DataSettings]
    """The data of each swept target, including those that the command at hand does not train."""
    warnings: list[str]


def load_config(path: Path, overrides: Sequence[str] = (), *, sweep: bool) -> Config:
    """With `sweep`, every combination and every fold; without, the config's own values."""
    tree, section, fixed = _read(path, overrides)
    written = read_sweep(section)
    plan = written.without([*fixed, *implied.displaced_budget(fixed)])
    check_size(plan.size(), section or tree)
    swept = set(plan.axes) | set(plan.across)

    points = list(plan.points()) if sweep else [{}]
    as_written = [validate(_merged(tree, point, fixed, swept)) for point in points]
    runs = [implied.normalised(settings) for settings in as_written]
    shown = _merged(tree, points[0], fixed, swept)
    warnings = implied.idle_keys(shown, as_written, [*fixed, *(() if sweep else plan.swept())])
    if sweep:
        check_size(sum(map(_fold_count, runs)), section or tree)
    elif (folds := _fold_count(runs[0])) > 1:
        warnings.append(f"training only fold 1 of {folds}. Set split.fold, or use `anfis sweep`.")
    labelled = [
        each
        for point, settings in zip(points, runs, strict=True)
        for each in _folds(settings, _label(_named(point, swept), fixed), every=sweep)
    ]
    # Overrides do not hide a swept target: it stays out of the inputs when it is not trained.
    elsewhere = {key: node for key, node in fixed.items() if key != ("data", "target")}
    targets = [validate(_merged(tree, each, elsewhere, swept)).data for each in _targets(written)]
    return Config(path, tuple(overrides), labelled, targets, warnings)


def _read(path: Path, overrides: Sequence[str]) -> tuple[Node, Node | None, Assignments]:
    """The file's settings, its sweep, and the overrides of settings."""
    document = read_document(path)
    if not isinstance(document.value, dict):
        raise document.error(
            "this is not a config, which holds keys such as  data: {source: enb2012}. "
            "To make one for a table, run: anfis init TABLE --target COLUMN"
        )
    entries = dict(document.value)
    section = entries.pop("sweep", None)
    if entries.get("name", Node(None, "")).value is None:
        entries["name"] = Node(os.fsencode(path.stem).decode(errors="replace"), document.place)
    fixed: Assignments = {}
    for override in overrides:
        name, equals, text = override.partition("=")
        if not equals:
            raise InputError(f"--set {override}: write KEY=VALUE, as in --set model.rules=8")
        name, node = name.strip(), read_value(text, f"--set {override:.80}")
        if name == "sweep":
            section = node
        elif name.startswith("sweep."):
            section = _with_swept(section or Node(None, node.place), name, node)
        else:
            key = parse_key(name, node)
            fixed = {old: value for old, value in fixed.items() if old != key} | {key: node}
    return Node(entries, document.place), section, fixed


def _with_swept(section: Node, name: str, values: Node) -> Node:
    """New values for a key replace its old ones, whether in the grid or under `across`."""
    key = name.removeprefix("sweep.")
    inner = key.removeprefix(f"{ACROSS}.")
    is_across = inner != key or find(section, (ACROSS, key))
    return assign(section, (ACROSS, inner) if is_across else (key,), values)


def _merged(tree: Node, point: Assignments, fixed: Assignments, swept: set[Key]) -> Node:
    # A whole section goes in before the single keys within it.
    for key in sorted(point, key=len):
        if not any(covers(outer, key) for outer in fixed):
            tree = assign(tree, key, point[key])
    for key in implied.displaced_budget(point | fixed):
        if node := find(tree, key):
            tree = assign(tree, key, Node(None, node.place))
    for key, node in fixed.items():
        tree = assign(tree, key, node)
    return tree if point else implied.with_implied(tree, swept)


def _targets(plan: Sweep) -> list[Assignments]:
    """Each distinct way in which the sweep sets the data's source and target."""
    keys = [("data",), ("data", "source"), ("data", "target")]
    if not plan.swept() & {("data",), ("data", "target")}:
        return []
    narrowed = plan.without([key for key in plan.swept() if key not in keys])
    return [point for point in narrowed.points() if point]


def _fold_count(settings: Settings) -> int:
    return settings.split.folds if settings.split.folds and not settings.split.fold else 1


def _folds(settings: Settings, words: list[str], every: bool) -> list[Labelled]:
    if (count := _fold_count(settings)) == 1:
        return [(" ".join(words), settings)]
    return [
        (
            " ".join([*words, f"split.fold={fold}"]),
            settings.model_copy(update={"split": settings.split.model_copy(update={"fold": fold})}),
        )
        for fold in range(1, (count if every else 1) + 1)
    ]


def _named(point: Assignments, swept: set[Key]) -> Assignments:
    """A method's name stands for the other keys of its case."""
    if _METHOD not in point:
        return point
    return {key: node for key, node in point.items() if key == _METHOD or key in swept}


def _label(point: Assignments, fixed: Assignments) -> list[str]:
    """A swept section is spelt out key by key, without those that an override has replaced."""
    words = []
    for key, node in point.items():
        if key in fixed:
            continue
        if isinstance(node.value, dict) and node.value:
            words += _label({(*key, name): each for name, each in node.value.items()}, fixed)
        else:
            words.append(f"{dotted(key)}={_shown(node)}")
    return words


def _shown(node: Node) -> str:
    value = node.plain()
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
