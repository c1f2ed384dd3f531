"""Dotted keys: which exist, and how a value is put at one."""

from pydantic import BaseModel

from anfis_cli.config.document import Key, Node
from anfis_cli.config.schema import Settings
from anfis_cli.errors import suggestion

Assignments = dict[Key, Node]

SECTIONS: dict[str, type[BaseModel]] = {
    name: field.annotation
    for name, field in Settings.model_fields.items()
    if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel)
}
KEYS: list[Key] = [(name,) for name in Settings.model_fields] + [
    (name, key) for name, section in SECTIONS.items() for key in section.model_fields
]
OPEN: list[Key] = [("data", "units"), ("optimizer", "parameters"), ("labels",)]
"""Mappings whose keys the user chooses."""


def dotted(key: Key) -> str:
    return ".".join(key)


def parse_key(text: str, node: Node) -> Key:
    # A column's name, as in data.units.NAME, may itself hold dots.
    for mapping in OPEN:
        if text.startswith(prefix := f"{dotted(mapping)}."):
            return *mapping, text.removeprefix(prefix)
    key = tuple(text.split(".", 2))
    if key not in KEYS:
        raise node.error(unknown_key(key))
    return key


def unknown_key(key: Key) -> str:
    parent, last = key[:-1], key[-1]
    word = last.lower().replace("-", "_").replace(" ", "_")
    homes = [known for known in KEYS if word in (known[-1], dotted(known)) and known != key]
    siblings = [known[-1] for known in KEYS if known[:-1] == parent] + ["sweep"] * (not parent)
    if "." in last and homes:
        hint = f" Write '{homes[0][1]}:' indented under '{homes[0][0]}:'."
    elif homes and word not in siblings:
        hint = f" Did you mean '{dotted(homes[0])}'?"
    elif siblings:
        hint = suggestion(word, siblings) or f" The keys here are {', '.join(siblings)}."
    else:
        hint = suggestion(dotted(key).lower(), map(dotted, KEYS))
    return f"unknown key '{dotted(key)}'.{hint}"


def find(tree: Node, key: Key) -> Node | None:
    for part in key:
        if not isinstance(tree.value, dict) or part not in tree.value:
            return None
        tree = tree.value[part]
    return tree


def assign(tree: Node, key: Key, value: Node) -> Node:
    """A copy of `tree` with `value` at `key`, in place of all that was there."""
    if not key:
        return value
    if not isinstance(tree.value, dict | None):
        raise tree.error(f"'{key[0]}' cannot be set inside the value '{tree.plain()}'")
    children = tree.value or {}
    child = assign(children.get(key[0], Node(None, value.place)), key[1:], value)
    return Node(children | {key[0]: child}, tree.place)


def covers(outer: Key, inner: Key) -> bool:
    return inner[: len(outer)] == outer
