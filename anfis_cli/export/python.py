"""A Python module: the text of `standalone`, with the model's values for its constants."""

import json
import re
from dataclasses import asdict
from importlib.resources import files
from typing import Any

from anfis_cli.export.handover import Handover, loose_spellings
from anfis_cli.export.inference import distinct_conditions
from anfis_cli.model.conditions import Edge, Levels
from anfis_cli.model.model import Model, Rules
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.variables import GAP_LEVEL, Number, Variable
from anfis_cli.prediction.inputs import column_name

_DECLARATION = re.compile(r"^([A-Z_]+): .*$", re.MULTILINE)


def render(handover: Handover) -> bytes:
    model, names = handover.model, list(handover.table_columns)
    constants = {
        "NAME": handover.name,
        "ACCURACY": handover.accuracy,
        "TARGET": _entry(model.target, handover),
        "INPUTS": [_entry(each, handover) for each in handover.table_columns.values()],
        "TAKES_GAPS": model.takes_gaps,
        "_VARIABLES": [
            {"input": names.index(column_name(each))} | _encoding(each) for each in model.inputs
        ],
        "_OUTPUT": _encoding(model.target)
        | {"limits": model.bounds, "low": model.target.low, "high": model.target.high},
        "_PATTERNS": [
            asdict(each) | {"positions": each.positions, "reason": each.reason(model.inputs)}
            for each in (model.familiarity.patterns if model.familiarity else ())
        ],
        "_UNCERTAINTY": _uncertainty(model),
        "_ENSEMBLES": [
            vars(each) | {"members": list(map(_member, each.members))} for each in model.ensembles
        ],
    }
    source = (files(__package__) / "standalone.py").read_text(encoding="utf-8")
    # Users' text enters only through repr(), never in a comment or a docstring.
    return _DECLARATION.sub(
        lambda found: f"{found[1]} = {_literal(constants[found[1]])}", source
    ).encode()


def _entry(variable: Variable, handover: Handover) -> dict[str, Any]:
    entry: dict[str, Any] = {"name": column_name(variable)}
    if variable.origin:
        return entry | {"timestamp": True}
    if variable.levels:
        return entry | {"levels": variable.levels}
    return entry | {"unit": handover.unit(variable), "low": variable.low, "high": variable.high}


def _encoding(variable: Variable) -> dict[str, Any]:
    part: dict[str, Any] = {"part": variable.origin.part} if variable.origin else {}
    if not isinstance(variable, Number):
        fill = variable.high if variable.levels[-1] == GAP_LEVEL else None
        spellings = loose_spellings(variable)
        return part | {"levels": variable.levels, "any_case": spellings, "fill": fill}
    kept = ("unit", "fill", "marks_gaps", "middle", "gain")
    return part | {
        **{name: getattr(variable, name) for name in kept},
        "limits": variable.limits or (None, None),
        "warp": variable.warp and asdict(variable.warp),
    }


def _uncertainty(model: Model) -> dict[str, Any]:
    if not (model.uncertainty and model.familiarity):
        return {}
    log_spread, widening = _member(model.uncertainty.log_spread), model.familiarity.widening
    return vars(model.uncertainty) | {"log_spread": log_spread, "widening": widening}


def _member(rules: Rules) -> dict[str, Any]:
    lines = rules.consequents.tolist()
    if isinstance(rules, RuleBase):
        sets = rules.inverse_widths.tolist(), (rules.centres * rules.inverse_widths).tolist()
        return {
            "shape": rules.shape.name,
            "fallback": rules.shape.fallback,
            "rules": list(zip(*sets, lines, strict=True)),
        }
    edges, levels = distinct_conditions(rules)
    position = {each: place for kind in (edges, levels) for place, each in enumerate(kind)}
    return {
        "shape": rules.shape.name,
        "normalises": rules.shape.normalises,
        "edges": [(each.column, each.threshold, each.slope) for each in edges],
        "levels": [(each.columns, each.among) for each in levels],
        "rules": [
            (
                [position[each] for each in premise if isinstance(each, Edge)],
                [position[each] for each in premise if isinstance(each, Levels)],
                line[-1],
                [(j, slope) for j, slope in enumerate(line[:-1]) if slope],
            )
            for premise, line in zip(rules.premises, lines, strict=True)
        ],
    }


def _literal(value: Any, indent: str = "") -> str:
    """A line for each item of a list, or of a dictionary that holds one. A tuple is one line."""
    inner = indent + "    "
    if isinstance(value, list) and any(isinstance(each, dict | tuple) for each in value):
        items, brackets = [_literal(each, inner) for each in value], "[]"
    elif isinstance(value, dict) and value.keys() & {"members", "rules", "log_spread"}:
        items, brackets = [f"{key!r}: {_literal(each, inner)}" for key, each in value.items()], "{}"
    else:
        # Through JSON, so that NumPy's floats and strings become Python's.
        return repr(json.loads(json.dumps(value, default=lambda scalar: scalar.item())))
    return "\n".join([brackets[0], *(f"{inner}{item}," for item in items), indent + brackets[1]])
