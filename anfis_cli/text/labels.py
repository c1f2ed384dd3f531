"""Columns, settings and methods by name: as a config spells them, or as a paper prints them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from anfis_cli.errors import InputError
from anfis_cli.text.wording import Units, titled

_KEYS = {
    "optimizer.name": "Optimiser",
    "data.source": "Data",
    "split.seed": "Split seed",
    "seed": "Training seed",
    "refine": "Refinement",
    "refine_steps": "Refinement steps",
    "name": "Experiment",
}
_VALUES = {
    "optimizer.name": {
        **{name: name.upper() for name in ("tlbo", "hho", "pso", "de")},
        "random": "Random search",
        "none": "No search",
    },
    "refine": {"lm": "Levenberg–Marquardt", "hybrid": "Hybrid rule"},
    "model.partition": {"fcm": "Fuzzy c-means"},
    "baselines": {
        "forest": "Random forest",
        "boosting": "Gradient boosting",
        "svr": "SVR",
        "mlp": "Neural network",
        "gp": "Gaussian process",
    },
}
_SELF_EXPLAINING = ("method", "name", "optimizer.name", "data.source", "data.target", "baselines")
_COLUMN_KEYS = ("data.target", "data.inputs", "data.categorical")
# A symbol such as `x1`, `pH` or `co2` keeps its spelling.
_WORDS = re.compile(r"[a-z]{3,}(?:[_ ][a-z0-9]+)*")


def key_name(key: str) -> str:
    return "population" if key == "optimizer.population" else key


def setting_text(value: Any) -> str:
    """A setting's value as a config has it."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(setting_text, value))}]"
    if value is None:
        return "null"
    return str(value).lower() if isinstance(value, bool) else str(value)


def listed(names: Sequence[str]) -> str:
    """As in a sentence: a, b and c."""
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


class Spellings:
    """For the terminal, where a name is what the user types."""

    def key(self, key: str) -> str:
        return key_name(key)

    def value(self, key: str, value: Any) -> str:
        return setting_text(value)

    def setting(self, key: str, value: Any) -> str:
        return f"{self.key(key)} = {self.value(key, value)}"

    def titled(self, name: str) -> str:
        return name


@dataclass(frozen=True)
class Labels(Spellings):
    """For pages, figures and printed tables."""

    own: Mapping[str, str] = field(default_factory=dict)
    """The user's, by the name of a column, key, value or baseline."""
    units: Units = field(default_factory=dict)

    def column(self, name: str) -> str:
        return self.own.get(name, _in_words(name))

    def titled(self, name: str) -> str:
        """A column with its unit."""
        return titled(self.column(name), self.units.get(name))

    def key(self, key: str) -> str:
        usual = _KEYS.get(key) or _in_words(key.rpartition(".")[2])
        return self.own.get(key) or self.own.get(key_name(key), usual)

    def value(self, key: str, value: Any) -> str:
        if isinstance(value, tuple):
            return ", ".join(self.value(key, each) for each in value) or "none"
        if not isinstance(value, str):
            return setting_text(value)
        if key in _COLUMN_KEYS:
            return self.column(value)
        usual = value.rpartition(":")[2] if key == "optimizer.name" else value
        return self.own.get(value) or _VALUES.get(key, {}).get(value, usual)

    def setting(self, key: str, value: Any) -> str:
        stands_alone = key in _SELF_EXPLAINING and value is not None
        return self.value(key, value) if stands_alone else super().setting(key, value)


def parse_labels(typed: list[str]) -> dict[str, str]:
    pairs = [each.partition("=") for each in typed]
    for name, equals, text in pairs:
        if not (name.strip() and text.strip()):
            raise InputError(
                f"--label {name}{equals}{text}: write NAME=TEXT, as in --label 'forest=RF'"
            )
    return {name.strip(): text.strip() for name, _, text in pairs}


def _in_words(name: str) -> str:
    return name.replace("_", " ").capitalize() if _WORDS.fullmatch(name) else name
