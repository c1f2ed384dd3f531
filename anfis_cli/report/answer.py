"""The page's opening: for each task the best setting, beside a straight line and the papers."""

from dataclasses import dataclass
from math import prod
from statistics import fmean
from typing import Any

import yaml

from anfis_cli.ranking.groups import REPEAT_KEYS, dotted_settings
from anfis_cli.ranking.papers import papers_figure
from anfis_cli.ranking.scoring import distinguishing_keys, mean_of, typical_run
from anfis_cli.ranking.sections import Section, TextTable, title
from anfis_cli.ranking.table import PART_NAMES, ScoreRow, ScoreTable, column_name, loss, rounded
from anfis_cli.ranking.verdict import row_name
from anfis_cli.text.wording import with_unit


@dataclass(frozen=True)
class Answer:
    sections: list[Section]
    """The tables on one task, the one with the best setting first."""
    heading: str
    sentences: list[str]
    errors: TextTable

    @property
    def table(self) -> ScoreTable:
        return self.sections[0].table


def answers(sections: list[Section]) -> list[Answer]:
    tasks: dict[Any, list[Section]] = {}
    for section in sections:
        tasks.setdefault(section.table.task, []).append(section)
    ordered = [sorted(each, key=_best_loss) for each in tasks.values()]
    keys = distinguishing_keys([each[0].table for each in ordered])
    task_keys = [key for key in keys if key.startswith("split.")]
    ordered.sort(key=lambda each: -sum(len(section.table.rows) for section in each))
    return [_answer(each, task_keys) for each in ordered]


def config_text(table: ScoreTable) -> str:
    """The config of the best setting's typical run, with the sweep that gives the whole table."""
    config = typical_run(table, table.leader).config.model_dump(mode="json")
    runs = [dotted_settings(run) for row in table.rows for run in row.runs]
    tried = {
        key: list(dict.fromkeys(run.get(key) for run in runs)) for key in (table.by, *REPEAT_KEYS)
    }
    sweep = {key: values for key, values in tried.items() if len(values) > 1}
    is_grid = prod(map(len, sweep.values())) == len(runs) and not table.companions
    # A run without a search does not record the budget that its rivals had.
    lacks_budget = table.by == "optimizer.name" and table.leader.value == "none"
    if sweep and is_grid and not lacks_budget and table.by != "name":
        config = config | {"sweep": sweep}
    return yaml.safe_dump(
        _without_nulls(config), sort_keys=False, allow_unicode=True, default_flow_style=None
    )


def _without_nulls(config: dict[str, Any]) -> dict[str, Any]:
    """A null is the default of every key that may have it."""
    return {
        name: {key: value for key, value in section.items() if value is not None}
        if isinstance(section, dict)
        else section
        for name, section in config.items()
    }


def _best_loss(section: Section) -> float:
    table = section.table
    return loss(table.deciding, table.leader.means[table.deciding])


def _answer(sections: list[Section], task_keys: list[str]) -> Answer:
    table = sections[0].table
    row = table.leader
    record = row.runs[0]
    part = table.parts[-1]
    heading = ", ".join(
        filter(None, [f"{record.target} in {record.config.data.source}", title(table, task_keys)])
    )

    def amount(value: float | None) -> str:
        return with_unit(rounded(value, 3), record.target, record.units)

    error, line = row.means[f"{part}_rmse"] or 0.0, _baseline(row, part, "rmse")
    repeats = f", averaged over {len(row.runs)} repeats" if len(row.runs) > 1 else ""
    sentences = [
        f"{_subject(sections)} has a {PART_NAMES[part]} RMSE of {amount(error)}{repeats}.",
    ]
    if line:
        change = f"{abs(1 - error / line):.0%} {'lower' if error < line else 'higher'}"
        sentences.append(f"A straight line gets {amount(line)}, so the model's error is {change}.")
    papers = [papers_figure(each.runs[0]) for s in sections for each in s.table.rows]
    sentences += dict.fromkeys(paper.sentence() for paper in papers if paper)
    if part == "train":
        sentences.append("No rows were held out, so the error on new rows is unknown.")
    elif table.deciding_part == "test" and (sections[1:] or table.rows[1:]):
        sentences.append("As the setting was picked on the test rows, its error is optimistic.")
    return Answer(sections, heading, sentences, _errors(table, row))


def _subject(sections: list[Section]) -> str:
    tables = [section.table for section in sections]
    count = sum(len(table.rows) for table in tables)
    if count == 1:
        return "The model"
    best = tables[0]
    names = [title(best, distinguishing_keys(tables))]
    if len({row.value for table in tables for row in table.rows}) > 1:
        names.append(row_name(best, best.leader))
    return (
        f"Of {count:,} settings, the best by {column_name(best.deciding)} is "
        f"{', '.join(filter(None, names))}. It"
    )


def _baseline(row: ScoreRow, part: str, metric: str) -> float | None:
    return mean_of([run.baseline.measure(part, metric) for run in row.runs])


def _errors(table: ScoreTable, row: ScoreRow) -> TextTable:
    lines = [
        [
            PART_NAMES[part],
            f"{fmean(run.parts[part].rows for run in row.runs):,.0f}",
            *(rounded(row.means[f"{part}_{metric}"]) for metric in ("rmse", "mae", "r2")),
            *(rounded(_baseline(row, part, metric)) for metric in ("rmse", "r2")),
        ]
        for part in table.parts
    ]
    return TextTable(["part", "rows", "RMSE", "MAE", "R²", "line's RMSE", "line's R²"], lines, 1)
