"""What an error was measured on: the kind of test, its repeats, and what was dropped."""

from collections.abc import Hashable

from anfis_cli.ranking.table import ScoreRow
from anfis_cli.runs.record import Record

_UNTESTED = "No rows were held out for a test."


def scored_rows(run: Record, part: str) -> Hashable:
    """Equal for two runs of one setting if their `part` is mostly the same rows."""
    split = run.config.split
    if part == "train" or (part == "test" and split.test_file):
        return None
    # Unless they go forward in time, folds take their validation rows from one end of the order.
    fold = split.fold if part == "test" or run.split.kind == "latest" else None
    return (split.seed if is_shuffled(run) else None, fold)


def is_shuffled(run: Record) -> bool:
    return bool(run.config.split.shuffle) and run.split.kind != "latest"


def tested_on(row: ScoreRow) -> str:
    return row.runs[0].tested_on(pooled=row.is_pooled("test"))


def basis(rows: list[ScoreRow]) -> list[str]:
    """The kind of test and what was dropped, each once unless the rows differ in it."""
    rows = [row for row in rows if row.runs]
    if not rows:
        return []
    runs = [run for row in rows for run in row.runs]
    gross_errors = {error.row: error for run in runs for error in run.gross_errors}
    all_gross_errors = runs[0].model_copy(
        update={"gross_errors": [gross_errors[row] for row in sorted(gross_errors)]}
    )
    sentences = [
        *(f"Tested on {tested_on(row)}." if row.runs[0].test else _UNTESTED for row in rows),
        *(row.runs[0].data.omissions() or "No rows were left out." for row in rows),
        *(row.runs[0].data.gaps_sentence() for row in rows),
        all_gross_errors.gross_errors_sentence(),
    ]
    return list(filter(None, dict.fromkeys(sentences)))


def repeats_phrase(row: ScoreRow, part: str) -> str:
    """How the row's runs make one figure. Empty for a single run."""
    if not row.is_pooled(part):
        return f"averaged over {len(row.runs):,} repeats" if len(row.runs) > 1 else ""
    folds, rounds = row.runs[0].config.split.folds or 0, len(row.pools)
    if len(row.runs) < folds * rounds:
        return f"pooled over only {len(row.runs):,} of {folds * rounds:,} folds"
    pooled = f"pooled over {folds:,} folds"
    return pooled if rounds == 1 else f"{pooled} and averaged over {rounds:,} cross-validations"
