"""A MATLAB .fis file, which Octave's fuzzy-logic-toolkit and fuzzylite read too."""

import numpy as np

from anfis_cli.export.fis import steps
from anfis_cli.export.fis.notation import identifiers, number, printable, vector
from anfis_cli.export.fis.sets import input_sets
from anfis_cli.export.handover import Handover
from anfis_cli.export.inference import fallback_of, is_sum
from anfis_cli.export.unscaled import Unscaled
from anfis_cli.model.model import Rules
from anfis_cli.model.rules import RuleBase
from anfis_cli.text.wording import titled

FUZZYLITE_FAINTEST = 1e-6
_LEAST_TREE_SPAN = 0.01
"""fuzzylite takes values within 1e-6 of each other as equal, which would blur a narrow edge."""


def render(handover: Handover, weight: float = 1.0) -> bytes:
    model, member = handover.model, handover.model.members[0]
    if len(model.members) > 1:
        raise handover.refusal("A .fis file holds one rule base")
    unscaled = Unscaled(model, 0.0 if isinstance(member, RuleBase) else _LEAST_TREE_SPAN)
    columns, rules = unscaled.columns, unscaled.members[0]
    labels = [column.label for column in columns] + [model.target.name]
    units = [handover.unit(each.number) if each.number else "" for each in columns]
    names = identifiers(labels)
    sections = [f"Input{j}" for j in range(1, len(columns) + 1)] + ["Output1"]

    consequents, weights = rules.consequents, [1.0 if is_sum(rules) else weight] * len(rules)
    if fallback := fallback_of(rules):
        consequents = np.vstack([consequents, consequents.mean(axis=0)])
        weights.append(weight * fallback)
    sets, premises = input_sets(rules, columns, len(weights))
    kind, used = ("constant", slice(-1, None)) if is_sum(rules) else ("linear", slice(None))
    sets.append(
        [f"'rule{k}':'{kind}',{vector(line[used])}" for k, line in enumerate(consequents, 1)]
    )
    ranges = [*map(steps.input_range, columns), steps.output_range(model)]

    titles = map(titled, labels, [*units, handover.unit(model.target)])
    instructions = [printable(line) for line in steps.instructions(unscaled, names)]
    comments = [f"{section}: {title}" for section, title in zip(sections, titles, strict=True)]
    comments += [*filter(None, [handover.accuracy]), *instructions]
    lines = [f"% {printable(comment)}" for comment in comments]
    lines += ["[System]", f"Name='{identifiers([handover.name])[0]}'", "Type='sugeno'"]
    lines += ["Version=2.0", f"NumInputs={len(columns)}", "NumOutputs=1"]
    lines += [f"NumRules={len(premises)}", "AndMethod='prod'", "OrMethod='probor'"]
    lines += ["ImpMethod='prod'", "AggMethod='sum'"]
    lines.append(f"DefuzzMethod='{'wtsum' if is_sum(rules) else 'wtaver'}'")
    for section, name, ends, own in zip(sections, names, ranges, sets, strict=True):
        lines += ["", f"[{section}]", f"Name='{name}'", f"Range={vector(ends)}"]
        lines += [f"NumMFs={len(own)}", *(f"MF{i}={text}" for i, text in enumerate(own, 1))]
    lines += ["", "[Rules]"]
    for k, (premise, rule_weight) in enumerate(zip(premises.tolist(), weights, strict=True), 1):
        lines.append(f"{' '.join(map(str, premise))}, {k} ({number(rule_weight)}) : 1")

    if instructions:
        handover.notify("\n".join(instructions))
    if weight == 1 and not is_sum(rules):
        _note_faint_rules(handover, unscaled, rules)
    return "\n".join([*lines, ""]).encode()


def _note_faint_rules(handover: Handover, unscaled: Unscaled, rules: Rules) -> None:
    """Work out what fuzzylite will make of the training rows, and say so if it matters."""
    columns = unscaled.values(handover.sample)
    proposals = rules.proposals(columns)
    strengths = np.vstack([rules.firing(columns), np.full(len(columns), fallback_of(rules))])
    proposals = np.vstack([proposals, proposals.mean(axis=0)])
    strengths[strengths < FUZZYLITE_FAINTEST] = 0
    with np.errstate(invalid="ignore"):
        outputs = (strengths * proposals).sum(axis=0) / strengths.sum(axis=0)
    errors = np.abs(outputs - rules.predict(columns))
    wrong = ~(errors <= 1e-4 * 2 / handover.model.target.gain)
    if wrong.any():
        handover.notify(
            "This file is for MATLAB and Octave. fuzzylite ignores rules that fire below "
            f"{FUZZYLITE_FAINTEST:g}, and would be wrong on {wrong.sum()} of {len(wrong)} training "
            "rows. --format fuzzylite gives one file that is exact in both fuzzylite and Octave."
        )
