"""From a tree of written values to checked settings, or one message that says where it is wrong."""

from typing import Any

from pydantic import ValidationError

from anfis_cli.config import baselines
from anfis_cli.config.document import Key, Node
from anfis_cli.config.keys import KEYS, OPEN, SECTIONS, dotted, find, unknown_key
from anfis_cli.config.schema import Settings
from anfis_cli.errors import InputError, suggestion

_EXPECTED = {
    "int": "a whole number",
    "float": "a number such as 0.2",
    "finite": "a finite number",
    "bool": "true or false",
    "string": "text",
    "tuple": "a list such as [a, b]",
    "dict": "a mapping such as {a: b}",
    "model": "a section with its keys indented below it",
}
_BOUNDS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}


def validate(tree: Node) -> Settings:
    values = tree.plain()
    # A heading with nothing under it is an empty section.
    for section in SECTIONS:
        if values.get(section, {}) is None:
            values[section] = {}
    for *parents, key in OPEN:
        home = values.get(parents[0]) if parents else values
        if isinstance(home, dict) and home.get(key, {}) is None:
            home[key] = {}
    try:
        settings = Settings.model_validate(values)
    except ValidationError as error:
        raise _first_fault(tree, error.errors()) from None
    _check_split(tree, settings)
    if fault := baselines.fault_in(settings.baselines):
        raise _nearest(tree, ("baselines",)).error(fault)
    return settings


def _check_split(tree: Node, settings: Settings) -> None:
    fold, folds = settings.split.fold, settings.split.folds
    if folds and settings.split.test_file:
        raise _nearest(tree, ("split", "folds")).error(
            "split.folds and split.test_file both choose the test rows. Keep one of them."
        )
    if fold and folds and fold > folds:
        raise _nearest(tree, ("split", "fold")).error(
            f"split.fold is {fold}, but there are only {folds} folds"
        )


def _first_fault(tree: Node, errors: list[Any]) -> InputError:
    # A misspelt key also makes the right one missing; the misspelling is the cause.
    first = next((error for error in errors if error["type"] == "extra_forbidden"), errors[0])
    if first["loc"][0] == "baselines":
        return _nearest(tree, ("baselines",)).error(baselines.FORMS)
    if first["type"] == "extra_forbidden":
        return _nearest(tree, first["loc"]).error(unknown_key(first["loc"]))
    key = _key_of(first)
    node = _nearest(tree, key)
    if first["type"] == "missing":
        return node.error(f"'{dotted(key)}' is required, as in  data: {{source: enb2012}}")
    # A key that takes several kinds of value has one error for each.
    own = [error for error in errors if _key_of(error) == key]
    items = [error for error in own if error["input"] != node.plain() and len(error["loc"]) > 2]
    if items and isinstance(node.value, list | dict):
        own = [error for error in items if error["input"] == items[0]["input"]]
    expected = " or ".join(dict.fromkeys(map(_expected, own)))
    given = own[0]["input"]
    shown = "empty" if given is None else f"{given!r:.80}"
    hint = suggestion(given, expected.split("'")[1::2]) if isinstance(given, str) else ""
    if isinstance(given, dict) and key[0] == "data":
        hint = " Put a name that holds ': ' in quotes."
    elif isinstance(given, list) and not items:
        hint = " To try several values, list them under sweep."
    subject = dotted(key) if given == node.plain() or not items else f"each item of {dotted(key)}"
    return node.error(f"{subject} must be {expected}, but is {shown}.{hint}")


def _expected(error: Any) -> str:
    context = error.get("ctx", {})
    for bound, words in _BOUNDS.items():
        if bound in context:
            return f"{words} {context[bound]:,g}"
    if error["type"].startswith("string_too"):
        return "1 to 200 characters long"
    return context.get("expected") or _EXPECTED.get(error["type"].split("_")[0], error["msg"])


def _key_of(error: Any) -> Key:
    return error["loc"][:2] if error["loc"][:2] in KEYS else error["loc"][:1]


def _nearest(tree: Node, key: Key) -> Node:
    return find(tree, key) or _nearest(tree, key[:-1])
