"""The page's opening: for each task the best setting, beside a straight line and the papers."""

from dataclasses import dataclass
from math import prod
from statistics import fmean
from typing import Any

import yaml

from anfis_cli.analysis.groups import REPEAT_KEYS, flatten
from anfis_cli.analysis.papers import papers_figure
from anfis_cli.analysis.ranking import distinguishing_keys, typical_run
from anfis_cli.analysis.table import PART_NAMES, Row, Table, column_name, loss, number_text
from anfis_cli.analysis.verdict import row_name
from anfis_cli.analysis.wording import with_unit
from anfis_cli.report.sections import Grid, Section, title


@dataclass(frozen=True)
class Answer:
    sections: list[Section]
    """The tables on one task, the one with the best setting first."""
    heading: str
    sentences: list[str]
    errors: Grid

    @property
    def table(self) -> Table:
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


def config_text(table: Table) -> str:
    """The config of the best setting's typical run, with the sweep that gives the whole table."""
    config = typical_run(table, table.leader).record["config"]
    runs = [dict(flatten(run.record["config"])) for row in table.rows for run in row.runs]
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
    record = row.runs[0].record
    data = record["config"]["data"]
    part = table.parts[-1]
    heading = ", ".join(
        filter(None, [f"{data['target']} in {data['source']}", title(table, task_keys)])
    )

    def amount(value: float | None) -> str:
        return with_unit(number_text(value, 3), data["target"], data["units"])

    error, line = row.means[f"{part}_rmse"] or 0.0, _baseline(row, part, "rmse")
    repeats = f", averaged over {len(row.runs)} repeats" if len(row.runs) > 1 else ""
    sentences = [
        f"{_subject(sections)} has a {PART_NAMES[part]} RMSE of {amount(error)}{repeats}.",
    ]
    if line:
        change = f"{abs(1 - error / line):.0%} {'lower' if error < line else 'higher'}"
        sentences.append(f"A straight line gets {amount(line)}, so the model's error is {change}.")
    papers = [papers_figure(each.runs[0].record) for s in sections for each in s.table.rows]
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


def _baseline(row: Row, part: str, metric: str) -> float | None:
    blocks = [run.record.get("baseline", {}).get(part) or {} for run in row.runs]
    defined = [block[metric] for block in blocks if block.get(metric) is not None]
    return fmean(defined) if defined else None


def _errors(table: Table, row: Row) -> Grid:
    lines = [
        [
            PART_NAMES[part],
            f"{fmean(run.record[part]['rows'] for run in row.runs):,.0f}",
            *(number_text(row.means[f"{part}_{metric}"]) for metric in ("rmse", "mae", "r2")),
            *(number_text(_baseline(row, part, metric)) for metric in ("rmse", "r2")),
        ]
        for part in table.parts
    ]
    return Grid(["part", "rows", "RMSE", "MAE", "R²", "line's RMSE", "line's R²"], lines, 1)
