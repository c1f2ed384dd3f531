"""Keys that depend on each other: what one implies, and when another has no effect."""

from collections.abc import Callable
from dataclasses import dataclass

from anfis_cli.config.document import Key, Node
from anfis_cli.config.keys import assign, covers, dotted, find
from anfis_cli.config.recipe import IMPLIED, SEARCH_KEYS
from anfis_cli.config.schema import Settings

_NAME, _PARTITION = ("optimizer", "name"), ("model", "partition")
_ITERATIONS, _EVALUATIONS = ("optimizer", "iterations"), ("optimizer", "evaluations")
_SEARCH_KEYS: list[Key] = [("optimizer", key) for key in SEARCH_KEYS]


@dataclass(frozen=True)
class _Dependency:
    keys: list[Key]
    switches: list[Key]
    applies: Callable[[Settings], bool]
    condition: str


_DEPENDENCIES = [
    _Dependency(
        [*_SEARCH_KEYS, ("optimizer", "parameters")],
        [_NAME],
        lambda settings: settings.optimizer.searches,
        "with optimizer.name: none",
    ),
    _Dependency(
        [("optimizer", "consequent_bound")],
        [_NAME, ("optimizer", "search")],
        lambda settings: settings.optimizer.searches and settings.optimizer.search == "all",
        "without optimizer.search: all",
    ),
    _Dependency(
        [("model", "rules")],
        [_PARTITION],
        lambda settings: settings.model.partition != "grid",
        "with model.partition: grid",
    ),
    _Dependency(
        [("model", "effort")],
        [("model", "rules"), _PARTITION, _NAME, ("refine",)],
        lambda settings: (
            settings.chooses_size
            or (settings.model.rules, settings.model.partition)
            in (("auto", "subtractive"), ("auto", "boosted"))
        ),
        "with a given rule count, a search, or a refinement other than lm",
    ),
    _Dependency(
        [("model", "blend")],
        [("model", "rules"), ("model", "membership"), _PARTITION, _NAME, ("refine",)],
        lambda settings: settings.chooses_partition,
        "unless the fit chooses the partition and the rule count",
    ),
    _Dependency(
        [("model", "membership"), ("model", "start"), ("model", "start_width")],
        [_PARTITION],
        lambda settings: settings.model.partition not in ("tree", "boosted"),
        "with model.partition: tree or boosted",
    ),
    _Dependency(
        [("model", "sets")],
        [_PARTITION],
        lambda settings: settings.model.partition == "grid",
        "without model.partition: grid",
    ),
    _Dependency(
        [("model", "radius")],
        [_PARTITION],
        lambda settings: settings.model.partition == "subtractive",
        "without model.partition: subtractive",
    ),
    _Dependency(
        [("refine_steps",)],
        [("refine",), _PARTITION],
        lambda settings: settings.refine != "none" and settings.model.partition != "boosted",
        "with refine: none or model.partition: boosted",
    ),
    _Dependency(
        [("split", "fold")],
        [("split", "folds")],
        lambda settings: settings.split.folds is not None,
        "without split.folds",
    ),
    _Dependency(
        [("split", "test_fraction")],
        [("split", "folds"), ("split", "test_file")],
        lambda settings: not (settings.split.folds or settings.split.test_file),
        "with split.folds or split.test_file",
    ),
    _Dependency(
        [("split", "seed")],
        [("split", "shuffle")],
        lambda settings: settings.split.shuffle is not False,
        "with split.shuffle: false",
    ),
    _Dependency(
        [("split", "time")],
        [("split", "shuffle"), ("split", "group_by")],
        lambda settings: settings.split.follows_time,
        "with split.shuffle or split.group_by",
    ),
]


def displaced_budget(given: dict[Key, Node]) -> list[Key]:
    """The kind of budget that gives way when only the other kind is set or swept."""
    return [
        other
        for key, other in ((_ITERATIONS, _EVALUATIONS), (_EVALUATIONS, _ITERATIONS))
        if key in given and given[key].value is not None and other not in given
    ]


def with_implied(tree: Node, swept: set[Key]) -> Node:
    """A key that is swept counts as given, also where the sweep is not expanded."""
    for section, causes, key, value in IMPLIED:
        if find(tree, (section, key)) is None and any((section, each) in swept for each in causes):
            tree = assign(tree, (section, key), Node(value, tree.place))
    return tree


def normalised(settings: Settings) -> Settings:
    """Reset the keys that have no effect, so that settings which train alike are equal."""
    for dependency in _DEPENDENCIES:
        if not dependency.applies(settings):
            for key in dependency.keys:
                settings = _reset(settings, key)
    return settings


def idle_keys(tree: Node, runs: list[Settings], changed: list[Key]) -> list[str]:
    """A warning for each value that no run uses, unless an override has just switched it off."""
    warnings = []
    for dependency in _DEPENDENCIES:
        if any(map(dependency.applies, runs)):
            continue
        switched = any(covers(key, switch) for key in changed for switch in dependency.switches)
        for key in dependency.keys:
            if (key in changed or not switched) and any(
                _reset(run, key) is not run for run in runs
            ):
                place = (find(tree, key) or tree).place
                warnings.append(f"{place}: {dotted(key)} has no effect {dependency.condition}")
    return warnings


def _reset(section: Settings, key: Key) -> Settings:
    """The same object if the key is at its default already."""
    name = key[0]
    current = getattr(section, name)
    value = _reset(current, key[1:]) if key[1:] else type(section).model_fields[name].default
    return section if value == current else section.model_copy(update={name: value})
