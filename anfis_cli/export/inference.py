"""What the formats ask of a rule base, whichever its kind."""

from anfis_cli.model.conditions import Edge, Levels
from anfis_cli.model.model import Rules
from anfis_cli.model.rules import RuleBase
from anfis_cli.model.tree_rules import TreeRules


def is_sum(rules: Rules) -> bool:
    """Whether its output is its rules' weighted sum, and not their weighted average."""
    return isinstance(rules, TreeRules) and not rules.shape.normalises


def fallback_of(rules: Rules) -> float:
    """The strength of the extra rule that always fires, or 0 if there is none."""
    return rules.shape.fallback if isinstance(rules, RuleBase) else 0.0


def distinct_conditions(rules: TreeRules) -> tuple[list[Edge], list[Levels]]:
    distinct = dict.fromkeys(each for premise in rules.premises for each in premise)
    return (
        [each for each in distinct if isinstance(each, Edge)],
        [each for each in distinct if isinstance(each, Levels)],
    )
