"""Readers of the readable rules that know only the manual: one of the JSON, one of the text."""

import operator
import re

_NUMBER = r"−?\d[\d,]*(?:\.\d+)?(?:e−?\d+)?"


def json_value(rules, row):
    """`row` is complete, and has each input by name."""

    def holds(condition):
        value = row[condition["input"]]
        if "levels" in condition:
            return value in condition["levels"]
        above, at_most = condition["above"], condition["at_most"]
        return (above is None or value > above) and (at_most is None or value <= at_most)

    (line,) = [rule["then"] for rule in rules if all(map(holds, rule["if"]))]
    slopes = sum(slope * row[name] for name, slope in line["slopes"].items())
    amounts = sum(each.get(row[name], 0) for name, each in line["levels"].items())
    return line["constant"] + slopes + amounts


def text_value(screen, row):
    """Names are single words, and a missing input is None."""
    text = " ".join(screen.partition("\nAdd --at")[0].split())
    fills = dict(re.findall(rf"A missing (\w+) counts as ({_NUMBER})", text))

    def value(name):
        return _number(fills[name]) if row[name] is None else row[name]

    def has(name, levels):
        if levels in ("missing", "known"):
            return (row[name] is None) == (levels == "missing")
        listed = re.split(", | or ", levels.removeprefix("not "))
        return (level(name) in listed) != levels.startswith("not ")

    def level(name):
        return "(missing)" if row[name] is None else row[name]

    def holds(condition):
        if found := re.fullmatch(r"(\w+) is (.+)", condition):
            return has(*found.groups())
        start, name, sign, end = re.match(
            rf"(?:({_NUMBER}) < )?(\w+) ([≤>]) ({_NUMBER})", condition
        ).groups()
        compare = operator.le if sign == "≤" else operator.gt
        return compare(value(name), _number(end)) and (not start or value(name) > _number(start))

    rules = [
        re.fullmatch(r"(?:if (.+) then )?\w+ = (.+)", rule.strip()).groups()
        for rule in re.split(r"Rule \d+ \(.*?\)", text)[1:]
    ]
    (line,) = [line for when, line in rules if not when or all(map(holds, when.split(" and ")))]
    constant, *terms = re.split(r" (?=[+−] )", line)
    total = _number(constant)
    for term in terms:
        if found := re.fullmatch(r"\+ by (\w+) \((.+); any other: 0\)", term):
            amounts = dict(pair.split(": ") for pair in found[2].split("; "))
            total += _number(amounts.get(level(found[1]), "0"))
        elif found := re.fullmatch(r"(. \S+) \(if (\w+) is (.+)\)", term):
            total += _number(found[1]) * has(found[2], found[3])
        else:
            slope, name = term.split(" × ")
            total += _number(slope) * value(name)
    return total


def _number(text):
    return float(re.sub("[ ,]", "", text).replace("−", "-"))
