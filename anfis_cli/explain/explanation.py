"""Everything that `explain` can say about a model. Each part is worked out when it is asked for."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from anfis_cli import steps
from anfis_cli.arrays import Floats
from anfis_cli.errors import InputError
from anfis_cli.explain import effects
from anfis_cli.explain.case import Case
from anfis_cli.explain.given import find_input, given_values
from anfis_cli.explain.influence import Influence, RareEffect, influences, rare_effects
from anfis_cli.explain.links import Link, find_links, linked_groups
from anfis_cli.explain.member_rules import Rule, describe_rules
from anfis_cli.explain.readable import Readable, ReadableRule, readable_rules
from anfis_cli.explain.sets import set_spans
from anfis_cli.model.model import Model
from anfis_cli.text.wording import Units

_POINTS, _CLOSER_POINTS = 7, 21


@dataclass(frozen=True)
class InputEffect:
    position: int
    alone: effects.Effect
    with_links: effects.Effect | None


@dataclass(frozen=True)
class Explanation:
    model: Model
    sample: Floats
    units: Units
    observed: Floats | None = None
    """The sample's targets."""
    at: Sequence[str] = ()
    """NAME=VALUE pairs."""
    vary: Sequence[str] = ()
    member: int = 1
    """From 1."""
    date_order: str | None = None

    def check(self) -> None:
        """Refuse bad options before anything is printed."""
        if not 1 <= self.member <= (count := len(self.model.members)):
            raise InputError(f"--member {self.member}: this model has {count} member(s).")
        _ = self.varied, self.case.predicted

    @cached_property
    @steps.step("putting the rules into words")
    def readable(self) -> Readable:
        return readable_rules(self.model, self.sample, self.observed)

    @cached_property
    @steps.step("describing the model's own rules")
    def member_rules(self) -> list[Rule]:
        return describe_rules(self.model, self.sample, self.units, self.member - 1)

    @cached_property
    @steps.step("finding linked inputs")
    def links(self) -> list[Link]:
        return find_links(self.model, self.sample)

    @cached_property
    @steps.step("measuring each input's importance")
    def influences(self) -> list[Influence]:
        return influences(self.model, self.sample, self.links)

    @cached_property
    @steps.step("looking for rare effects")
    def rare_effects(self) -> list[RareEffect]:
        return rare_effects(self.model, self.sample, self.influences)

    @cached_property
    @steps.step("measuring each input's importance")
    def importance(self) -> dict[int, float]:
        """Of each input alone, by position, the largest first."""
        changes = effects.importance(self.model, self.sample).tolist()
        return dict(sorted(enumerate(changes), key=lambda pair: -pair[1]))

    @cached_property
    def case(self) -> Case:
        given = given_values(self.model, self.at, self.units, self.date_order)
        return Case(self.model, self.sample, self.links, given)

    @property
    def rule_of_case(self) -> ReadableRule | None:
        position = int(self.readable.applying(self.case.row[None])[0])
        return self.readable.rules[position] if position >= 0 else None

    @cached_property
    def varied(self) -> list[int]:
        return list(dict.fromkeys(find_input(self.model, name, "--vary") for name in self.vary))

    @cached_property
    @steps.step("measuring each input's effect")
    def input_effects(self) -> list[InputEffect]:
        """Around the case."""
        model, sample, row = self.model, self.sample, self.case.row
        groups = {j: group for group in linked_groups(self.links) for j in group}
        points, found = _CLOSER_POINTS if self.varied else _POINTS, []
        for j in self.varied or self.importance:
            group = groups.get(j)
            linked = effects.linked_effect(model, sample, row, j, group, points) if group else None
            values = linked.values if linked else model.inputs[j].steps(points, sample[:, j])
            found.append(InputEffect(j, effects.effect(model, row, j, values), linked))
        return found

    def to_json(self) -> dict[str, Any]:
        self.check()
        model, case, rule = self.model, self.case, self.rule_of_case
        sets, (average, added) = set_spans(model, self.member - 1), case.contributions
        return {
            "target": model.target.name,
            "units": dict(self.units),
            "model": model.description,
            "readable": self.readable.to_json(self.units),
            "influences": [self._change(each.positions, each.change) for each in self.influences],
            "rare_effects": [
                {
                    "input": model.inputs[each.position].name,
                    "value": self._plain(each.position, each.value),
                    "share": each.share,
                    "change": each.change,
                }
                for each in self.rare_effects
            ],
            "membership": model.members[self.member - 1].shape.name,
            "members": len(model.members),
            "member": self.member,
            "rules": [
                asdict(each) | {"sentence": each.sentence, "sets": sets[each.number - 1]}
                for each in self.member_rules
            ],
            "importance": [
                {"input": model.inputs[j].name, "change": change}
                for j, change in self.importance.items()
            ],
            "ties": [
                {
                    "inputs": self.names([link.subject, *link.partners]),
                    "exact": link.equation is not None,
                    "sentence": link.sentence(model),
                }
                for link in self.links
            ],
            "tied_importance": [
                self._change(each.positions, each.change)
                for each in self.influences
                if len(each.positions) > 1
            ],
            "at": {each.name: self._plain(j, case.row[j]) for j, each in enumerate(model.inputs)},
            "given": self.names(list(case.given)),
            "predicted": case.predicted,
            "interval": case.interval,
            "unusual": case.unusual,
            "rule": rule.number if rule else None,
            "average": average,
            "contributions": [self._change(group, amount) for group, amount in added],
            "warnings": list(case.warnings()),
            "effects": [
                {
                    "input": model.inputs[each.position].name,
                    "values": [self._plain(each.position, value) for value in each.alone.values],
                    "predicted": each.alone.predicted.tolist(),
                    "predicted_with_ties": each.with_links and each.with_links.predicted.tolist(),
                }
                for each in self.input_effects
            ],
        }

    def names(self, positions: Sequence[int]) -> list[str]:
        return [self.model.inputs[j].name for j in positions]

    def _change(self, positions: Sequence[int], change: float) -> dict[str, Any]:
        return {"inputs": self.names(positions), "change": change}

    def _plain(self, position: int, value: float) -> float | str | None:
        return None if np.isnan(value) else self.model.inputs[position].plain(value)
