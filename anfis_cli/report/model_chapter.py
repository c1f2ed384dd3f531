"""The page's sections on one model: its readable rules, its own sets and rules, and its inputs."""

from dataclasses import dataclass, replace

import numpy as np

from anfis_cli.explain.branches import branches, named_sets
from anfis_cli.explain.explanation import Explanation
from anfis_cli.explain.links import Link
from anfis_cli.explain.member_rules import Rule, how_to_read
from anfis_cli.explain.readable import sample_targets
from anfis_cli.explain.surface import surface
from anfis_cli.model.model import Model
from anfis_cli.model.rules import RuleBase
from anfis_cli.report import model_figures, surface_figures, tree_figures
from anfis_cli.report.drawing import Plate
from anfis_cli.runs.run import Run
from anfis_cli.text.labels import Labels
from anfis_cli.text.numbers import rounded

MOST_INPUTS = 8
MOST_BARS = 20


@dataclass(frozen=True)
class RuleRow:
    number: int
    conditions: list[str]
    terms: list[str]
    figures: tuple[str, str, str]
    """The share of the rows, the typical prediction and the error."""


@dataclass(frozen=True)
class ModelChapter:
    """What templates/model.html shows."""

    description: str
    target: str
    introduction: str
    readable: list[RuleRow]
    notes: list[str]
    tree: list[Plate]
    members: int
    own_sets: list[Plate]
    own_rules: list[Rule]
    """Empty where the readable rules are the model's own."""
    how_to_read: str
    effects: list[Plate]
    rare_effects: list[str]
    links: list[str]

    @property
    def plates(self) -> list[Plate]:
        """In the page's order."""
        return [*self.tree, *self.own_sets, *self.effects]


def model_chapter(run: Run, labels: Labels) -> ModelChapter:
    run, labels = _labelled(run, labels)
    model, units = run.model, labels.units
    explanation = Explanation(model, run.sample, units, sample_targets(run))
    readable, first = explanation.readable, model.members[0]
    positions = sorted(list(explanation.importance)[:MOST_INPUTS])
    has_sets = len(first) > 1 and all(
        isinstance(x, RuleBase) for x in (first, run.start.members[0])
    )
    return ModelChapter(
        description=model.description,
        target=labels.titled(model.target.name),
        introduction=readable.introduction(),
        readable=[
            RuleRow(
                rule.number,
                rule.conditions(units),
                rule.printed.terms(),
                (f"{rule.share:.1%}", rounded(rule.typical, 3), rounded(rule.error, 2)),
            )
            for rule in readable.rules
        ],
        notes=readable.notes(run.sample, units),
        tree=_tree(explanation, labels),
        members=len(model.members),
        own_sets=[_sets(run, positions, explanation.member_rules, labels)] if has_sets else [],
        own_rules=[] if readable.is_model else explanation.member_rules,
        how_to_read=how_to_read(first),
        effects=[
            _importance(run, explanation, labels),
            _effects(run, positions, explanation.links, labels),
            *_surface(run, explanation, labels),
        ],
        rare_effects=[each.text(model, units) for each in explanation.rare_effects],
        links=[link.sentence(model) for link in explanation.links],
    )


def _labelled(run: Run, labels: Labels) -> tuple[Run, Labels]:
    """The run with its columns renamed as the page prints them, and labels for those names."""
    names = {each.name: labels.column(each.name) for each in (*run.model.inputs, run.model.target)}

    def renamed(model: Model) -> Model:
        inputs = tuple(replace(each, name=names[each.name]) for each in model.inputs)
        target = replace(model.target, name=names[model.target.name])
        return replace(model, inputs=inputs, target=target)

    units = {names[name]: unit for name, unit in labels.units.items() if name in names}
    return (
        replace(run, model=renamed(run.model), start=renamed(run.start)),
        Labels({label: label for label in names.values()}, units),
    )


def _tree(explanation: Explanation, labels: Labels) -> list[Plate]:
    readable, plates = explanation.readable, []
    which = "The model's tree" if readable.is_model else "The small tree that imitates the model"
    if (root := branches(readable.rules)).children:
        figure = tree_figures.tree(root, explanation.model.target.name, labels)
        caption = f"{which}, read from left to right, with each rule's median prediction."
        plates.append(Plate({"tree": figure}, caption))
    if sets := named_sets(readable.rules, explanation.sample):
        caption = (
            "That tree's fuzzy sets. A set's membership is 0.5 at its thresholds, and its name "
            "shows where it lies among the training rows."
        )
        plates.append(Plate({"tree-sets": tree_figures.tree_sets(sets, labels)}, caption))
    return plates


def _sets(run: Run, positions: list[int], rules: list[Rule], labels: Labels) -> Plate:
    figure = model_figures.sets(run, positions, [rule.number - 1 for rule in rules], labels)
    caption = (
        "Each input's fuzzy sets before and after training. The rules that cover most rows are "
        "in colour. A flat line is a rule that ignores the input."
    )
    if any(run.model.inputs[j].levels for j in positions):
        caption += " For a category, membership is relative to the rule's strongest level."
    if len(rules) > model_figures.MOST_SETS:
        caption += f" A panel has at most {model_figures.MOST_SETS} different sets."
    return Plate({"sets": figure}, caption + _inputs_left_out(run, positions))


def _importance(run: Run, explanation: Explanation, labels: Labels) -> Plate:
    caption = (
        "Importance: how far the prediction moves when an input takes another training row's value."
    )
    bars, groups = [], [each for each in explanation.influences if len(each.positions) > 1]
    for each in explanation.influences:
        name = ", ".join(explanation.names(each.positions))
        if each in groups:
            number = f" {groups.index(each) + 1}" * (len(groups) > 1)
            caption += f" Linked inputs{number} move together, and count as one: {name}."
            name = f"Linked inputs{number}"
        bars.append((name, each.change))
    if len(bars) > MOST_BARS:
        caption += f" The largest {MOST_BARS} of {len(bars)} are drawn."
    return Plate({"importance": model_figures.importances(run, bars[:MOST_BARS], labels)}, caption)


def _surface(run: Run, explanation: Explanation, labels: Labels) -> list[Plate]:
    importance = np.array([explanation.importance[j] for j in range(len(run.model.inputs))])
    found = surface(run.model, run.sample, explanation.case.row, explanation.influences, importance)
    if not found:
        return []
    panels = {"surface-map": surface_figures.surface_map(run, found, labels)}
    caption = (
        "The prediction over the two inputs that matter most, with the others at typical values."
    )
    if found.followers:
        names = ", ".join(explanation.names(found.followers))
        caption += f" Linked inputs follow, as in the training rows: {names}."
    if surface_figures.has_relief(run, found):
        panels = {"surface": surface_figures.surface_relief(run, found, labels), **panels}
        caption += " Dots are training rows; away from them the surface is a guess."
    return [Plate(panels, caption)]


def _effects(run: Run, positions: list[int], links: list[Link], labels: Labels) -> Plate:
    caption = (
        "Each input's effect: the prediction as that input varies, with the others at typical "
        "training values."
    )
    figure = model_figures.effects(run, positions, links, labels)
    return Plate({"effects": figure}, caption + _inputs_left_out(run, positions))


def _inputs_left_out(run: Run, positions: list[int]) -> str:
    count = len(run.model.inputs)
    if len(positions) == count:
        return ""
    return f" The {len(positions)} most important of {count} inputs are drawn."
