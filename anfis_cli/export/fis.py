"""A MATLAB .fis file, which Octave's fuzzy-logic-toolkit and fuzzylite read too."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from anfis_cli.arrays import Floats
from anfis_cli.errors import InputError
from anfis_cli.export.handover import Handover
from anfis_cli.export.outlines import OUTLINES
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.variables import Variable
from anfis_cli.text.wording import titled

FUZZYLITE_FAINTEST = 1e-6
_RULE_WORDS = {"if", "is", "then", "and", "or", "with", "not", "any"}
_HEDGES = {"very", "extremely", "somewhat", "seldom"}
_EVERYWHERE = "'any':'trapmf',[-2e+100 -1e+100 1e+100 2e+100]"


def render(handover: Handover, weight: float = 1.0) -> bytes:
    _refuse_what_does_not_fit(handover)
    target, columns, base = handover.model.target, handover.columns, handover.members[0]
    labels = [column.label for column in columns] + [target.name]
    variables = [column.variable for column in columns] + [target]
    names = _identifiers(labels)
    sections = [f"Input{j}" for j in range(1, len(columns) + 1)] + ["Output1"]

    sets, premises = _sets(base)
    consequents, weights = base.consequents, [weight] * len(premises)
    if base.shape.fallback:
        premises = np.vstack([premises, np.zeros_like(premises[0])])
        consequents = np.vstack([consequents, consequents.mean(axis=0)])
        weights.append(weight * base.shape.fallback)
    # Readers refuse a rule without a condition, and an input without a set.
    unconditional = ~premises.any(axis=1)
    for j, own in enumerate(sets):
        if not own or (j == 0 and unconditional.any()):
            own.append(_EVERYWHERE)
    premises[unconditional, 0] = len(sets[0])
    sets.append([f"'rule{k}':'linear',{_vector(line)}" for k, line in enumerate(consequents, 1)])

    lines = [
        f"% {section}: {_printable(titled(label, handover.units.get(variable.name)))}"
        for section, label, variable in zip(sections, labels, variables, strict=True)
    ]
    lines += ["[System]", f"Name='{_identifiers([handover.name])[0]}'", "Type='sugeno'"]
    lines += ["Version=2.0", f"NumInputs={len(columns)}", "NumOutputs=1"]
    lines += [f"NumRules={len(premises)}", "AndMethod='prod'", "OrMethod='probor'"]
    lines += ["ImpMethod='prod'", "AggMethod='sum'", "DefuzzMethod='wtaver'"]
    for section, name, variable, own in zip(sections, names, variables, sets, strict=True):
        lines += ["", f"[{section}]", f"Name='{name}'", f"Range={_vector(_range(variable))}"]
        lines += [f"NumMFs={len(own)}", *(f"MF{i}={text}" for i, text in enumerate(own, 1))]
    lines += ["", "[Rules]"]
    for k, (premise, rule_weight) in enumerate(zip(premises, weights, strict=True), 1):
        lines.append(f"{' '.join(map(str, premise))}, {k} ({_number(rule_weight)}) : 1")

    if len(columns) > len(handover.model.inputs):
        handover.notify(
            "A .fis file takes only numbers, so each level of a category is an input of its own: "
            f"1 for the row's level, else 0. The inputs are, in order: {', '.join(names[:-1])}."
        )
    if weight == 1:
        _note_faint_rules(handover)
    return "\n".join([*lines, ""]).encode()


def _refuse_what_does_not_fit(handover: Handover) -> None:
    model = handover.model
    variables = [*model.inputs, model.target]
    reasons = {}
    if len(model.members) > 1:
        reasons["--set ensemble=1"] = (
            f"holds one rule base, and this model combines an ensemble of {len(model.members)}"
        )
    if warped := [each.name for each in variables if each.warp]:
        reasons["--set model.warp=false"] = (
            f"has only straight-line consequents, and this model warps {', '.join(warped)}"
        )
    if reasons:
        raise InputError(
            f"A .fis file {'; it '.join(reasons.values())}. The formats python, excel and latex "
            f"hold this model exactly. For a .fis file, train with {' '.join(reasons)}."
        )


def _sets(base: RuleBase) -> tuple[list[list[str]], np.ndarray]:
    """Each column's distinct sets, and which of them each rule uses: from 1, or 0 for none."""
    outline = OUTLINES[base.shape.name]
    premises = np.zeros(base.centres.shape, dtype=int)
    sets = []
    for j in range(len(premises[0])):
        used = base.inverse_widths[:, j] > 0
        pairs = np.column_stack([base.centres[used, j], 1 / base.inverse_widths[used, j]])
        distinct, which = np.unique(pairs, axis=0, return_inverse=True)
        premises[used, j] = which.ravel() + 1
        sets.append(
            [
                f"'set{i}':'{outline.fis}',{_vector(np.dot(outline.fis_parameters, [*pair, 1]))}"
                for i, pair in enumerate(distinct, 1)
            ]
        )
    return sets, premises


def _note_faint_rules(handover: Handover) -> None:
    """Work out what fuzzylite will make of the training rows, and say so if it matters."""
    base, target = handover.members[0], handover.model.target
    columns = handover.column_values(handover.sample)
    strengths = base.firing(columns)
    proposals = base.proposals(columns)
    strengths = np.vstack([strengths, np.full(len(columns), base.shape.fallback)])
    proposals = np.vstack([proposals, proposals.mean(axis=0)])
    strengths[strengths < FUZZYLITE_FAINTEST] = 0
    with np.errstate(invalid="ignore"):
        outputs = (strengths * proposals).sum(axis=0) / strengths.sum(axis=0)
    errors = np.abs(outputs - base.predict(columns))
    wrong = ~(errors <= 1e-4 * (target.high - target.low))
    if wrong.any():
        handover.notify(
            "This file is for MATLAB and Octave. fuzzylite ignores rules that fire below "
            f"{FUZZYLITE_FAINTEST:g}, and would be wrong on {wrong.sum()} of {len(wrong)} training "
            "rows. For that program, use --format fuzzylite."
        )


def _identifiers(labels: list[str]) -> list[str]:
    """Distinct names that every reader takes. The comments at the top keep the real ones."""
    names: list[str] = []
    for number, label in enumerate(labels, 1):
        unsigned = re.sub(r"= -(?=\d)", "minus ", label)
        plain = unicodedata.normalize("NFKD", unsigned).encode("ascii", "ignore").decode()
        name = re.sub(r"\W+", "_", plain).strip("_")
        if not name[:1].isalpha() or name.lower() in _RULE_WORDS | _HEDGES:
            name = f"x{number}_{name}".rstrip("_")
        while name in names:
            name += f"_{number}"
        names.append(name)
    return names


def _printable(text: str) -> str:
    return "".join(each if each.isprintable() else "?" for each in text)


def _range(variable: Variable) -> tuple[float, float]:
    if variable.levels:
        return 0, 1
    margin = 0 if variable.high > variable.low else 1
    return variable.low - margin, variable.high + margin


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _vector(values: Iterable[float] | Floats) -> str:
    return f"[{' '.join(map(_number, values))}]"
