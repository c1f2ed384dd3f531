"""What a table shows and what it cannot show, in sentences."""

from anfis_cli.ranking.groups import POPULATION
from anfis_cli.ranking.significance import LEVEL, Comparison
from anfis_cli.ranking.table import (
    ScoreRow,
    ScoreTable,
    column_name,
    key_name,
    rounded,
    setting_text,
)

_MOST_NAMED = 6
# Within this many repeats of the least possible, only near-unanimous wins pass.
_FEW_ROWS = 10
_LITTLE_ROOM = 2
_EQUAL_EFFORT = 1.1


def row_name(table: ScoreTable, row: ScoreRow) -> str:
    joint = " " if table.by == POPULATION else " = "
    return key_name(table.by) + joint + setting_text(row.value)


def verdict(table: ScoreTable) -> str | None:
    """Whether the leader differs from the others by more than chance. None with no rivals."""
    found = table.comparison
    if found is None:
        return None
    mean = "mean " if len(table.leader.runs) > 1 else ""
    lead = (
        f"{row_name(table, table.leader)} has the best {mean}{column_name(table.deciding)} "
        f"({rounded(table.leader.means[table.deciding])})"
    )
    if found.repeats < found.needed:
        return _too_few(table, found, lead)
    tests = _tests(found)
    if not found.behind:
        return f"No clear winner: {lead}, but its lead could be chance ({tests})."
    if len(found.behind) == len(table.rows) - 1:
        return f"Clear winner: {lead} and beats every other by more than chance ({tests})."
    behind = [table.rows[position] for position in found.behind]
    level = [table.rows[position] for position in found.p_values if position not in found.behind]
    return (
        f"No single winner: {lead} and is ahead of {_listed(behind)}, "
        f"but cannot be told from {_listed(level)} ({tests})."
    )


def caveats(table: ScoreTable) -> list[str]:
    """What a reader must know before quoting the table."""
    if not table.rows[0].runs:
        return []
    notes = [_choice(table), *_limits_of_tests(table), _unequal_repeats(table), _effort(table)]
    notes.append(_tiny_parts(table))
    return [note for note in notes if note]


def _tiny_parts(table: ScoreTable) -> str | None:
    rows = table.rows[0].runs[0].parts[table.deciding_part].rows
    if rows >= _FEW_ROWS or len(table.rows[0].runs) == 1:
        return None
    return (
        f"Each repeat is scored on only {rows} row(s), so the mean of their RMSEs lies below the "
        "RMSE of all those rows together. Use fewer folds, or --metrics mae."
    )


def _too_few(table: ScoreTable, found: Comparison, lead: str) -> str:
    sentence = (
        f"Too few repeats to tell a winner from chance: {lead}, but {len(table.rows)} settings "
        f"need at least {found.needed} distinct repeats each, and these have {found.repeats}. "
        "Sweep split.seed for more."
    )
    if found.overall_p is not None and found.overall_p <= LEVEL:
        sentence += f" The settings are not all alike ({_tests(found)})."
    return sentence


def _tests(found: Comparison) -> str:
    overall, pairwise = (
        ("Friedman", "Wilcoxon") if found.paired else ("Kruskal–Wallis", "Mann–Whitney")
    )
    parts = [f"{found.repeats} {'paired' if found.paired else 'unpaired'} repeats"]
    if found.overall_p is not None:
        parts.append(f"{overall} p = {found.overall_p:.2g}")
    if len(found.p_values) == 1:
        parts.append(f"{pairwise} p = {max(found.p_values.values()):.2g}")
    elif found.p_values:
        parts.append(f"{pairwise} with Holm's correction, at the {LEVEL:.0%} level")
    return "; ".join(parts)


def _listed(rows: list[ScoreRow]) -> str:
    names = [setting_text(row.value) for row in rows]
    if len(names) > _MOST_NAMED:
        return f"{len(names)} others"
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _choice(table: ScoreTable) -> str | None:
    if table.deciding_part == "train":
        return "No rows were held out, so only training errors are scored. They reward overfitting."
    if len(table.rows) == 1:
        return None
    leader = table.leader
    if table.deciding_part == "validation":
        chosen = f"Chosen on the validation rows alone: {row_name(table, leader)}."
        if "test" not in table.parts:
            return chosen
        column = f"test_{table.metrics[0]}"
        return (
            f"{chosen} Its {column_name(column)}, {rounded(leader.means[column])}, "
            "took no part in the choice."
        )
    note = (
        "The best setting is picked after seeing the test rows, so its test error is optimistic. "
        "Set split.validation_fraction to choose without them."
    )
    if leader.rank > 1:
        note += f" The points count more than {column_name(table.deciding)}, so rank 1 differs."
    return note


def _limits_of_tests(table: ScoreTable) -> list[str]:
    found = table.comparison
    if found is None or found.repeats < found.needed:
        return []
    notes = []
    if found.splits > 1:
        notes.append(
            "The splits overlap, so the repeats are not independent: for data beyond this table, "
            "the intervals are too narrow and the p-values too small."
        )
    if not found.over_splits:
        splits = "one split" if found.splits == 1 else f"{found.splits} splits"
        notes.append(
            f"The repeats are training seeds on {splits}, so the verdict holds for those rows "
            "only. Sweep split.seed to go beyond them."
        )
    if not found.paired:
        notes.append("The settings do not share their repeats, so the tests are unpaired.")
    undecided = len(found.behind) < len(table.rows) - 1
    if undecided and found.repeats <= found.needed + _LITTLE_ROOM:
        notes.append(
            f"With {len(table.rows)} settings and {found.repeats} repeats, only a lead in nearly "
            "every repeat can pass. A smaller real difference would be missed."
        )
    if any(p <= LEVEL and at not in found.behind for at, p in found.p_values.items()):
        notes.append(
            "A small Holm p was not counted where the setting does not also stand out from the "
            "leader's equals, since the leader was picked from these same results."
        )
    return notes


def _unequal_repeats(table: ScoreTable) -> str | None:
    counts = [len(row.runs) for row in table.rows]
    if min(counts) == max(counts):
        return None
    return (
        f"The rows average {min(counts)} to {max(counts)} repeats, "
        "so their means are not like for like."
    )


def _effort(table: ScoreTable) -> str | None:
    spent = [count for row in table.rows if (count := row.means["evaluations"])]
    if not table.by.startswith("optimizer.") or table.by.endswith(("evaluations", "iterations")):
        return None
    if not spent or max(spent) <= _EQUAL_EFFORT * min(spent):
        return None
    return (
        f"The searches spent {min(spent):,.0f} to {max(spent):,.0f} evaluations. "
        "Set optimizer.evaluations to compare them at equal effort."
    )
