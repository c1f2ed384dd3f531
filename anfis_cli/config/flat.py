"""Settings from flat keyword arguments, checked as a config's are."""

from collections.abc import Callable
from typing import Any

from anfis_cli.config import implied
from anfis_cli.config.document import Node
from anfis_cli.config.keys import KEYS, assign
from anfis_cli.config.schema import Settings
from anfis_cli.config.validation import validate

# Where two keys end alike, the shorter has the name.
_KEYS = {key[-1]: key for key in sorted(KEYS, key=len, reverse=True)}
_KEYS["optimizer"] = ("optimizer", "name")
_ALL_ROWS_TRAIN = {"source": "(Python)", "test_fraction": 0}


def settings_from_parameters(
    name: str, parameters: dict[str, Any], warn: Callable[[str], None]
) -> Settings:
    tree = Node({}, name)
    for parameter, value in ({"name": name} | _ALL_ROWS_TRAIN | parameters).items():
        tree = assign(tree, _KEYS[parameter], _node(value, name))
    settings = validate(tree)
    for warning in implied.idle_keys(tree, [settings], []):
        warn(warning)
    return implied.normalised(settings)


def _node(value: Any, place: str) -> Node:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, dict):
        return Node({key: _node(each, place) for key, each in value.items()}, place)
    if isinstance(value, list | tuple):
        return Node([_node(each, place) for each in value], place)
    return Node(value, place)
