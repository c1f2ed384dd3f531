"""The best setting among all tables that predict the same rows."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from anfis_cli.ranking.basis import basis, repeats_phrase
from anfis_cli.ranking.groups import METHOD, merge_repeats
from anfis_cli.ranking.scoring import distinguishing_keys, rank_settings
from anfis_cli.ranking.sections import title
from anfis_cli.ranking.selection import expected_rmse
from anfis_cli.ranking.table import (
    PAPERS_METRICS,
    PART_NAMES,
    ScoreRow,
    ScoreTable,
    column_name,
    loss,
)
from anfis_cli.ranking.verdict import best_baseline, selection_sentence
from anfis_cli.runs.record import Record
from anfis_cli.text.numbers import rounded


@dataclass(frozen=True)
class Contest:
    tables: list[ScoreTable]
    """The one with the best setting first."""

    @property
    def rows(self) -> list[ScoreRow]:
        return [row for table in self.tables for row in table.rows]

    @property
    def best(self) -> ScoreRow:
        return self.tables[0].best

    @property
    def picked_on_test_rows(self) -> bool:
        return self.tables[0].deciding_part == "test" and len(self.rows) > 1

    @cached_property
    def expected_rmse(self) -> float | None:
        if len(self.tables) == 1:
            return self.tables[0].expected_rmse
        return expected_rmse(self.rows, self.best) if self.picked_on_test_rows else None


def contests(tables: list[ScoreTable]) -> list[Contest]:
    by_task = defaultdict(list)
    for table in tables:
        by_task[table.task].append(table)
    return [Contest(sorted(rivals, key=_best_loss)) for rivals in by_task.values()]


def sweep_results(runs: list[Record]) -> list[dict[str, Any]]:
    """For each data set, target and kind of split: the best setting, with its repeats combined."""
    # A sweep has one revision, so each setting gets its own table, and no time goes on tests.
    tables = rank_settings(merge_repeats(runs, "revision"), "revision", PAPERS_METRICS)
    keys = distinguishing_keys(tables)
    return [_result(contest, keys) for contest in contests(tables)]


def _result(contest: Contest, keys: list[str]) -> dict[str, Any]:
    table, best = contest.tables[0], contest.best
    part = table.parts[-1]
    rmse, r2 = best.means[f"{part}_rmse"], best.means[f"{part}_r2"]
    # A method's name stands for its settings.
    named = [key for key in keys if key == METHOD or key.startswith(("data.", "split."))]
    is_unique = METHOD in named and len({row.values[METHOD] for row in contest.rows}) == len(
        contest.rows
    )
    subject = title(table, named if is_unique else keys) or "Result"
    if len(contest.rows) > 1:
        subject = f"Best of {len(contest.rows):,} by {column_name(table.deciding)} is {subject}"
    repeats = repeats_phrase(best, part)
    figures = f"{PART_NAMES[part]} RMSE {rounded(rmse)}, R² {rounded(r2)}"
    sentences = [
        f"{subject}: {figures}, {repeats or f'in {best.runs[0].folder}'}",
        *basis([best]),
    ]
    if contest.picked_on_test_rows:
        sentences.append(selection_sentence(len(contest.rows), contest.expected_rmse))
    sentences += filter(None, [best_baseline(table)])
    return {
        "settings": {key: table.values[key] for key in keys if key in table.values},
        "runs": len(best.runs),
        "part": part,
        "pooled": best.is_pooled(part),
        "rmse": rmse,
        "r2": r2,
        "expected_rmse": contest.expected_rmse,
        "sentences": sentences,
    }


def _best_loss(table: ScoreTable) -> float:
    return loss(table.deciding, table.best.means[table.deciding])
