"""YAML text to plain values that remember where they were written.

Only plain whole numbers and nulls get a type here. Everything else stays text until the schema
says what it is, so that `no` can be a column, `010` is never 8 and `1e-3` is a number.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from anfis_cli.errors import InputError

_NO_EXAMPLES = (
    ". The example configs are in the source repository, and are not installed with the package. "
    "To make a config for a table, run: anfis init TABLE --target COLUMN"
)
MAX_BYTES = 256 * 1024
MAX_DEPTH = 20
MAX_VALUES = 100_000
"""Counted with aliases expanded."""

Key = tuple[str, ...]

_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,39}")
_NULLS = {"", "~", "null", "Null", "NULL"}
_UNSEEN_CAUSES = {
    rb"[ -]*\t+[^\t#]": "a tab, which YAML does not allow for indenting. Use spaces",
    rb"[ -]*([\w.]+:)?\xc2\xa0": "a no-break space, as web pages have. Type a plain space",
    rb"```": "a Markdown fence. Remove the lines with ```",
}
_QUOTE = "Put a value that begins with a sign such as % or , in quotes"
_PATH = "Write a path with / or in single quotes"
_ADVICE = {
    "cannot start": _QUOTE,
    "node content": _QUOTE,
    "escape": _PATH,
    "hexdecimal": _PATH,
    "mapping values": "Check the indentation, and put text that holds ': ' in quotes",
}


@dataclass(frozen=True)
class Node:
    value: "dict[str, Node] | list[Node] | str | int | None"
    place: str
    """The file and line, or the option, that gave the value."""

    def plain(self) -> Any:
        if isinstance(self.value, dict):
            return {key: node.plain() for key, node in self.value.items()}
        if isinstance(self.value, list):
            return [node.plain() for node in self.value]
        return self.value

    def error(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")


def read_document(path: Path) -> Node:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        is_example = path.parent == Path("configs") and not path.parent.exists()
        hint = _NO_EXAMPLES * is_example
        raise InputError(f"cannot read the config {path}: {error.strerror}{hint}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} is too large for a config: the limit is {MAX_BYTES // 1024} KB")
    return _Reader(content, str(path), numbered=True).document()


def read_value(text: str, place: str) -> Node:
    return _Reader(os.fsencode(text), place, numbered=False).document()


class _Reader:
    """Builds values from the parser's events, so that limits hold before anything has grown."""

    def __init__(self, content: bytes, origin: str, numbered: bool) -> None:
        self.events = yaml.parse(content, Loader=yaml.CSafeLoader)
        self.content = content
        self.origin = origin
        self.numbered = numbered
        self.anchors: dict[str, tuple[Node, int, int]] = {}
        self.values = 0
        self.deepest = 0

    def document(self) -> Node:
        root = Node(None, self.origin)
        try:
            for event in self.events:
                if isinstance(event, yaml.NodeEvent):
                    node = self._node(event, depth=1)
                    if root.value is None:
                        root = Node(node.value, self.origin)
                    elif node.value is not None:
                        raise node.error("a config is one YAML document; remove the '---' above")
        except yaml.MarkedYAMLError as error:
            raise InputError(self._syntax_fault(error)) from None
        except yaml.reader.ReaderError as error:
            raise root.error(
                f"this is not UTF-8 text ({error.reason}, at position {error.position}). "
                "A config is a YAML file, saved as UTF-8."
            ) from None
        return root

    def _node(self, event: Any, depth: int) -> Node:
        place = self._place(event.start_mark.line)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise InputError(f"{place}: *{event.anchor} refers to no finished &{event.anchor}")
            node, values, height = self.anchors[event.anchor]
            self._count(values, depth + height, place)
            return node
        if event.tag and event.tag != "tag:yaml.org,2002:str":
            raise InputError(f"{place}: tags such as '!' are not supported; put the text in quotes")
        values_before, deepest_before, self.deepest = self.values, self.deepest, depth
        self._count(1, depth, place)
        if isinstance(event, yaml.MappingStartEvent):
            node = Node(self._mapping(depth), place)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = Node([self._node(item, depth + 1) for item in self._children()], place)
        else:
            node = Node(_scalar(event), place)
        if event.anchor:
            self.anchors[event.anchor] = (node, self.values - values_before, self.deepest - depth)
        self.deepest = max(self.deepest, deepest_before)
        return node

    def _mapping(self, depth: int) -> dict[str, Node]:
        own: dict[str, Node] = {}
        for event in self._children():
            place = self._place(event.start_mark.line)
            if not isinstance(event, yaml.ScalarEvent):
                raise InputError(f"{place}: a key must be plain text")
            key = event.value.strip()
            if key in own:
                first = own[key].place.removeprefix(f"{self.origin}, ")
                raise InputError(f"{place}: the key '{key}' is repeated; it is also at {first}")
            own[key] = Node(self._node(next(self.events), depth + 1).value, place)
        if merge := own.pop("<<", None):
            for source in merge.value if isinstance(merge.value, list) else [merge]:
                if not isinstance(source.value, dict):
                    raise merge.error("'<<' takes a mapping")
                own = source.value | own
        return own

    def _children(self) -> Any:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def _count(self, values: int, depth: int, place: str) -> None:
        self.values += values
        self.deepest = max(self.deepest, depth)
        if depth > MAX_DEPTH:
            raise InputError(f"{place}: nested more than {MAX_DEPTH} levels deep, the limit")
        if self.values > MAX_VALUES:
            raise InputError(
                f"{place}: more than {MAX_VALUES:,} values with aliases expanded, the limit"
            )

    def _place(self, line: int) -> str:
        return f"{self.origin}, line {line + 1}" if self.numbered else self.origin

    def _syntax_fault(self, error: Any) -> str:
        problem, mark = error.problem, error.problem_mark
        # The parser may trip some lines after the cause.
        for number, line in enumerate(self.content.splitlines()[: mark.line + 1]):
            for pattern, cause in _UNSEEN_CAUSES.items():
                if re.match(pattern, line):
                    return f"{self._place(number)}: not valid YAML: {cause}."
        if advice := next((text for sign, text in _ADVICE.items() if sign in problem), None):
            problem += f". {advice}"
        elif error.context_mark and self.numbered:
            problem += f", {error.context} from line {error.context_mark.line + 1}"
        return f"{self._place(mark.line)}: not valid YAML: {problem}."


def _scalar(event: Any) -> str | int | None:
    if event.style or event.tag:
        return event.value
    # A no-break space, as pasted from a web page, is no part of a value.
    text = event.value.strip()
    if text in _NULLS:
        return None
    return int(text) if _WHOLE_NUMBER.fullmatch(text) else text
