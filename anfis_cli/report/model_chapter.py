"""The page's sections on one model: its sets and rules, and its inputs."""

from dataclasses import dataclass

from anfis_cli.arrays import Floats
from anfis_cli.explain.effects import importance
from anfis_cli.explain.sentences import SIMPLIFICATIONS, Rule, describe_rules
from anfis_cli.explain.ties import Tie, find_ties, tied_groups
from anfis_cli.report import model_figures
from anfis_cli.report.drawing import Plate
from anfis_cli.runs.run import Run
from anfis_cli.text.labels import Labels

MOST_INPUTS = 8
MOST_BARS = 20


@dataclass(frozen=True)
class ModelChapter:
    """What templates/model.html shows."""

    members: int
    sets: Plate
    rules: list[Rule]
    effects: list[Plate]
    ties: list[str]
    simplifications: str = SIMPLIFICATIONS

    @property
    def plates(self) -> list[Plate]:
        """In the page's order."""
        return [self.sets, *self.effects]


def model_chapter(run: Run, labels: Labels) -> ModelChapter:
    model, sample = run.model, run.sample
    rules = describe_rules(model, sample, labels.units)
    ties = find_ties(model, sample)
    sizes = importance(model, sample)
    positions = sorted((-sizes).argsort(kind="stable")[:MOST_INPUTS].tolist())
    return ModelChapter(
        members=len(model.members),
        sets=_sets(run, positions, rules, labels),
        rules=rules,
        effects=[_importance(run, sizes, ties, labels), _effects(run, positions, ties, labels)],
        ties=[tie.sentence(model) for tie in ties],
    )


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


def _importance(run: Run, sizes: Floats, ties: list[Tie], labels: Labels) -> Plate:
    inputs, groups = run.model.inputs, tied_groups(ties)
    bars = [
        (labels.column(variable.name), float(sizes[j]), any(j in group for group in groups))
        for j, variable in enumerate(inputs)
    ]
    caption = (
        "Importance: how far the prediction moves when an input takes another training row's value."
    )
    if groups:
        caption += " An open bar moves a tied input alone, which no real case does."
    together = importance(run.model, run.sample, groups).tolist()
    for number, (group, size) in enumerate(zip(groups, together, strict=True), 1):
        name = f"tied group {number}" if len(groups) > 1 else "tied group"
        bars.append((name, size, False))
        members = ", ".join(labels.column(inputs[j].name) for j in group)
        caption += f" The {name} moves as one: {members}."
    if len(bars) > MOST_BARS:
        caption += f" The largest {MOST_BARS} of {len(bars)} are drawn."
    bars = sorted(bars, key=lambda bar: -bar[1])[:MOST_BARS]
    return Plate({"importance": model_figures.importances(run, bars, labels)}, caption)


def _effects(run: Run, positions: list[int], ties: list[Tie], labels: Labels) -> Plate:
    caption = (
        "Each input's effect: the prediction as that input varies, with the others at typical "
        "training values."
    )
    figure = model_figures.effects(run, positions, ties, labels)
    return Plate({"effects": figure}, caption + _inputs_left_out(run, positions))


def _inputs_left_out(run: Run, positions: list[int]) -> str:
    count = len(run.model.inputs)
    if len(positions) == count:
        return ""
    return f" The {len(positions)} most important of {count} inputs are drawn."
