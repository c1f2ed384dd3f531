"""Objectives and constraints from what the user types. The text is parsed, and never run."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from anfis_cli.design.goals import Constraint, Objective, Sum
from anfis_cli.design.surrogates import Surrogates
from anfis_cli.errors import InputError, suggestion
from anfis_cli.tables.column import level_key, plain_code
from anfis_cli.tables.names import find_column

_NUMBER = re.compile(r"((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*(%)?")
_OPERATOR = re.compile(r"<=|>=|==|!=|[-+*/<>=−×≤≥≠]")
_SPELLINGS = {"==": "=", "−": "-", "×": "*", "≤": "<=", "≥": ">=", "≠": "!="}
_WORDS = re.compile(r"""(["'`])(.+?)\1|\w+(?: +\w+)*""")
_RELATIONS = ("<", "<=", ">", ">=", "=", "!=")
_TARGET_TOLERANCE = 0.002
"""A prediction equals a number if it is within this share of the target's range."""

Token = int | float | str
"""A column's position, a number, or an operator."""


def parse_objective(text: str, maximize: bool, surrogates: Surrogates) -> Objective:
    parser = _Parser("--maximize" if maximize else "--minimize", text, surrogates)
    total = parser.sum([token for token, _ in parser.tokens()])
    if not total.weights:
        raise parser.error("it depends on no target or input")
    return Objective(text.strip(), total, maximize)


def parse_constraints(text: str, surrogates: Surrogates) -> list[Constraint]:
    """More than one for a chain such as `1 <= x <= 2`."""
    parser = _Parser("--where", text, surrogates)
    sides: list[list[Token]] = [[]]
    relations: list[str] = []
    for token, rest in parser.tokens():
        if not (isinstance(token, str) and token in _RELATIONS):
            sides[-1].append(token)
            continue
        match sides, token:
            case [[int(position)]], "=" | "!=" if surrogates.columns[position].levels:
                total = Sum({position: 1.0}, -parser.level(position, rest))
                return [Constraint(text.strip(), total, token, 1.0)]
        relations.append(token)
        sides.append([])
    if not relations:
        raise parser.error("it compares nothing. Write it like 'area >= 80' or 'roof = flat'")
    pairs = pairwise(map(parser.sum, sides))
    return [parser.constraint(*pair, each) for pair, each in zip(pairs, relations, strict=True)]


def parse_freed(text: str, surrogates: Surrogates) -> tuple[int, tuple[float, float]]:
    """An input's position and range, from `NAME` or `NAME=LOW:HIGH`."""
    parser = _Parser("--free", text, surrogates)
    position, rest = next(parser.tokens(), (None, ""))
    if not isinstance(position, int) or position >= len(surrogates.inputs):
        raise parser.error("name an input")
    variable = surrogates.inputs[position]
    if not rest:
        return position, (variable.low, variable.high)
    ends = [_Parser("--free", end, surrogates) for end in rest.removeprefix("=").split(":")]
    if variable.levels or not rest.startswith("=") or len(ends) != 2:
        raise parser.error("write NAME, or for a number NAME=LOW:HIGH")
    low, high = (parser.sum([token for token, _ in end.tokens()]) for end in ends)
    if low.weights or high.weights or low.constant > high.constant:
        raise parser.error("LOW and HIGH are numbers, the lower first")
    return position, (low.constant, high.constant)


class _Parser:
    def __init__(self, option: str, text: str, surrogates: Surrogates) -> None:
        self._text, self._surrogates = text.strip(), surrogates
        self._place = f"{option} '{self._text:.200}'"

    def error(self, cause: str) -> InputError:
        return InputError(f"{self._place}: {cause}{'.' * (cause[-1] not in '.?')}")

    def tokens(self) -> Iterator[tuple[Token, str]]:
        """Each with the text after it. A column's whole name wins, whatever signs it holds."""
        rest, surrogates = self._text, self._surrogates
        while rest:
            number, name = _NUMBER.match(rest), self._longest_name(rest)
            token: Token
            if len(name) > (number.end() if number else 0):
                token, length = surrogates.names.index(name), len(name)
            elif number:
                token, length = float(number[1]) / (100 if number[2] else 1), number.end()
            elif operator := _OPERATOR.match(rest):
                token, length = _SPELLINGS.get(operator[0], operator[0]), operator.end()
            elif words := _WORDS.match(rest):
                where = f"{self._place}: the model"
                token = find_column(
                    surrogates.names, words[2] or words[0], where, surrogates.aliases
                )
                length = words.end()
            else:
                raise self._not_a_sum(f"'{rest[0]}' has no meaning here")
            rest = rest[length:].lstrip()
            yield token, rest

    def sum(self, tokens: list[Token]) -> Sum:
        terms: list[list[Token]] = [[]]
        for token in tokens:
            if token in ("+", "-") and terms[-1] and not isinstance(terms[-1][-1], str):
                terms.append([])
            terms[-1].append(token)
        total = Sum({})
        for term in terms:
            position, factor = self._term(term)
            total = total.minus(Sum({}, -factor) if position is None else Sum({position: -factor}))
        if not all(abs(each) < 1e100 for each in (total.constant, *total.weights.values())):
            raise self.error("a number in it is too large")
        return total

    def constraint(self, left: Sum, right: Sum, relation: str) -> Constraint:
        total = right.minus(left) if ">" in relation else left.minus(right)
        if not total.weights:
            raise self.error("it depends on no target or input")
        columns = self._surrogates.columns
        scale = sum(abs(w) * (columns[j].high - columns[j].low) for j, w in total.weights.items())
        constraint = Constraint(self._text, total, relation.replace(">", "<"), scale or 1.0)
        if relation == "=" and max(total.weights) >= len(self._surrogates.inputs):
            return replace(constraint, tolerance=_TARGET_TOLERANCE)
        return constraint

    def level(self, position: int, typed: str) -> int:
        variable = self._surrogates.columns[position]
        keys = list(map(level_key, variable.levels))
        for spelling in (typed, typed.strip("\"'`")):
            if spelling in variable.levels:
                return variable.levels.index(spelling)
            if (key := level_key(plain_code(spelling))) in keys:
                return keys.index(key)
        raise self.error(
            f"'{typed}' is no level of {variable.name}, which has {variable.range_text:.500}."
            f"{suggestion(typed, variable.levels)}"
        )

    def _longest_name(self, text: str) -> str:
        fits = (
            name
            for name in self._surrogates.names
            if text.startswith(name) and not re.match(r"\s*\w", text[len(name) :])
        )
        return max(fits, key=len, default="")

    def _term(self, tokens: list[Token]) -> tuple[int | None, float]:
        """The column, if there is one, and its factor."""
        position, factor, operator = None, 1.0, "*"
        for token in tokens:
            if token in ("+", "-"):
                factor *= -1 if token == "-" else 1
            elif token in ("*", "/") and not operator:
                operator = str(token)
            elif isinstance(token, str) or (isinstance(token, float) and not operator):
                raise self._not_a_sum(f"'{token}' is out of place")
            elif isinstance(token, float):
                factor *= token if operator == "*" else 1 / token if token else math.inf
                operator = ""
            elif position is not None or operator == "/":
                raise self._not_a_sum("a column can only be multiplied by a number")
            elif (variable := self._surrogates.columns[token]).levels:
                raise self.error(
                    f"{variable.name} is a category. To choose a level, write "
                    f"--where '{variable.name} = {variable.levels[0]}'"
                )
            else:
                position, operator = token, ""
        if operator:
            raise self._not_a_sum("a name or number is missing")
        return position, factor

    def _not_a_sum(self, cause: str) -> InputError:
        target = self._surrogates.targets[0].name
        return self.error(f"{cause}. Write a weighted sum of columns, such as '2*{target} - 1'")
