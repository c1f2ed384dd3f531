"""What a table shows and what it cannot show, in sentences."""

from anfis_cli.ranking.basis import is_shuffled
from anfis_cli.ranking.groups import POPULATION
from anfis_cli.ranking.significance import LEAST_REPEATS, LEVEL, Comparison
from anfis_cli.ranking.table import (
    ScoreRow,
    ScoreTable,
    column_name,
    loss,
)
from anfis_cli.text.labels import listed
from anfis_cli.text.numbers import rounded

_MOST_NAMED = 6
_EQUAL_EFFORT = 1.1


def row_name(table: ScoreTable, row: ScoreRow) -> str:
    if table.by == POPULATION:
        return f"population {row.value}"
    return table.labels.setting(table.by, row.value)


def verdict(table: ScoreTable) -> str | None:
    """Whether the best setting differs from the others by more than chance. None with no rivals."""
    found = table.comparison
    if found is None:
        return None
    mean = "mean " if len(table.best.runs) > 1 else ""
    if table.best.is_pooled(table.deciding_part):
        mean = "pooled "
    lead = (
        f"{row_name(table, table.best)} has the best {mean}{column_name(table.deciding)} "
        f"({rounded(table.best.means[table.deciding])})"
    )
    if found.repeats < LEAST_REPEATS:
        return _too_few(table, found, lead)
    tests = _tests(found)
    if not found.behind:
        return f"No clear winner: {lead}, but its lead could be chance ({tests})."
    if len(found.behind) == len(table.rows) - 1:
        return f"Clear winner: {lead} and beats every other by more than chance ({tests})."
    behind = [table.rows[position] for position in found.behind]
    level = [table.rows[position] for position in found.p_values if position not in found.behind]
    return (
        f"No single winner: {lead} and is ahead of {_listed(table, behind)}, "
        f"but does not differ significantly from {_listed(table, level)} ({tests})."
    )


def best_baseline(table: ScoreTable) -> str | None:
    if not table.baselines:
        return None
    column = table.reported
    best = min(table.baselines, key=lambda row: loss(column, row.means[column]))
    return (
        f"Of the baselines, {table.name_of(best)} has the best {column_name(column)} "
        f"({rounded(best.means[column])})."
    )


def baselines_verdict(table: ScoreTable) -> str | None:
    """How the best setting stands against the baselines. None without any."""
    sentence, found = best_baseline(table), table.against_baselines
    if sentence is None:
        return None
    name = row_name(table, table.best) if table.rows[1:] else "ANFIS"
    sentence += f" With {rounded(table.best.means[table.reported])}, {name}"
    if found is None or not found.p_values:
        return f"{sentence} has too few repeats to be tested against them."
    level = [each for each in found.p_values if each not in (*found.ahead, *found.behind)]
    standings = [
        f"{words} {_listed(table, [table.baselines[each] for each in positions])}"
        for words, positions in (
            ("is behind", found.ahead),
            ("is ahead of", found.behind),
            ("does not differ significantly from", level),
        )
        if positions
    ]
    return f"{sentence} {', and '.join(standings)} ({_tests(found)})."


def caveats(table: ScoreTable) -> list[str]:
    """What a reader must know before quoting the table."""
    if not table.rows[0].runs:
        return []
    notes = [_choice(table), _unequal_repeats(table), _effort(table)]
    return [note for note in notes if note]


def selection_sentence(settings: int, expected: float | None) -> str:
    picked = f"The best of {settings:,} settings was picked on the test rows"
    if expected is None:
        return f"{picked}. Their stored predictions cannot show how much of its lead is luck."
    return f"{picked}. Corrected for that selection, expect an RMSE of {rounded(expected)}."


def _too_few(table: ScoreTable, found: Comparison, lead: str) -> str:
    sentence = (
        f"Too few repeats to tell a winner from chance: {lead}, but a test needs at least "
        f"{LEAST_REPEATS} different sets of held-out rows, and these runs have "
        f"{0 if table.deciding_part == 'train' else found.repeats}. {_advice(table)}"
    )
    if behind := [table.rows[position] for position in table.behind_on_one_split]:
        sentence += (
            f" On these rows alone it is ahead of {_listed(table, behind)} by more than the "
            "variation between training seeds."
        )
    return sentence


def _advice(table: ScoreTable) -> str:
    run = table.best.runs[0]
    if table.deciding_part == "train":
        return "Set split.test_fraction, and sweep split.seed."
    if table.deciding_part == "test" and run.config.split.test_file:
        return "Set split.validation_fraction, and sweep split.seed."
    if is_shuffled(run):
        return "Sweep split.seed for more."
    return "Set split.folds, with no validation rows, for more."


def _tests(found: Comparison) -> str:
    splits = f"{found.repeats} {'paired' if found.paired else 'unpaired'} splits"
    test = f"{splits}; t-test corrected for their overlap"
    if len(found.p_values) == 1:
        return f"{test}, p = {max(found.p_values.values()):.2g}"
    return f"{test}, with Holm's correction, at the {LEVEL:.0%} level"


def _listed(table: ScoreTable, rows: list[ScoreRow]) -> str:
    names = [table.name_of(row) for row in rows]
    return f"{len(names)} others" if len(names) > _MOST_NAMED else listed(names)


def _choice(table: ScoreTable) -> str | None:
    if table.deciding_part == "train":
        return "Only training errors are scored. They reward overfitting."
    if len(table.rows) == 1:
        return None
    best = table.best
    if table.deciding_part == "validation":
        chosen = f"Chosen on the validation rows alone: {row_name(table, best)}."
        if "test" not in table.parts:
            return chosen
        column = f"test_{table.metrics[0]}"
        return (
            f"{chosen} Its {column_name(column)}, {rounded(best.means[column])}, "
            "took no part in the choice."
        )
    note = selection_sentence(len(table.rows), table.expected_rmse)
    if best.rank > 1:
        note += f" Rank 1 differs, as the points cover more than {column_name(table.deciding)}."
    return note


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
