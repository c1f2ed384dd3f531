"""The page's opening: for each task the best setting, beside a straight line and the papers."""

from dataclasses import dataclass
from math import prod
from typing import Any

import yaml

from anfis_cli.model.scores import MAIN_METRICS, RELATIVE_METRICS
from anfis_cli.ranking.basis import basis, repeats_phrase
from anfis_cli.ranking.groups import METHOD, REPEAT_KEYS, dotted_settings
from anfis_cli.ranking.papers import papers_figure
from anfis_cli.ranking.scoring import distinguishing_keys, typical_run
from anfis_cli.ranking.sections import Section, TextTable, spreads, title
from anfis_cli.ranking.summary import Contest, contests
from anfis_cli.ranking.table import PART_NAMES, ScoreRow, ScoreTable, column_name
from anfis_cli.ranking.verdict import row_name, selection_sentence
from anfis_cli.runs.record import coverage_sentences
from anfis_cli.text.labels import Labels
from anfis_cli.text.numbers import rounded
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

    @property
    def labels(self) -> Labels:
        assert isinstance(self.table.labels, Labels)
        return self.table.labels

    @property
    def all_metrics(self) -> list[TextTable]:
        return [spreads(self.table, metrics) for metrics in (MAIN_METRICS, RELATIVE_METRICS)]


def answers(sections: list[Section]) -> list[Answer]:
    by_table = {id(section.table): section for section in sections}
    found = contests([section.table for section in sections])
    keys = distinguishing_keys([contest.tables[0] for contest in found])
    task_keys = [key for key in keys if key.startswith("split.")]
    return [
        _answer(contest, [by_table[id(table)] for table in contest.tables], task_keys)
        for contest in sorted(found, key=lambda contest: -len(contest.rows))
    ]


def config_text(table: ScoreTable) -> str:
    """The config of the best setting's typical run, with the sweep that gives the whole table."""
    config = typical_run(table, table.best).config.model_dump(mode="json")
    runs = [dotted_settings(run) for row in table.rows for run in row.runs]
    tried = {
        key: list(dict.fromkeys(run.get(key) for run in runs)) for key in (table.by, *REPEAT_KEYS)
    }
    sweep = {key: values for key, values in tried.items() if len(values) > 1}
    is_grid = prod(map(len, sweep.values())) == len(runs) and not table.companions
    # A run without a search does not record the budget that its rivals had.
    lacks_budget = table.by == "optimizer.name" and table.best.value == "none"
    if sweep and is_grid and not lacks_budget and table.by not in ("name", METHOD):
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
        if section not in (None, [], {})
    }


def _answer(contest: Contest, sections: list[Section], task_keys: list[str]) -> Answer:
    table = sections[0].table
    row = table.best
    record = row.runs[0]
    part = table.parts[-1]
    target = table.labels.value("data.target", record.target)
    source = table.labels.value("data.source", record.config.data.source)
    heading = ", ".join(filter(None, [f"{target} in {source}", title(table, task_keys)]))

    def amount(value: float | None) -> str:
        return with_unit(rounded(value, 3), record.target, record.units)

    error, line = row.means[f"{part}_rmse"] or 0.0, row.line[f"{part}_rmse"]
    r2 = rounded(row.means[f"{part}_r2"])
    result = f"{PART_NAMES[part]} RMSE of {amount(error)} and an R² of {r2}"
    figures = ", ".join(filter(None, [result, repeats_phrase(row, part)]))
    sentences = [f"{_subject(contest)} has a {figures}.", *basis([row])]
    if contest.picked_on_test_rows:
        sentences.append(selection_sentence(len(contest.rows), contest.expected_rmse))
    if line and any(max(run.rules) > 1 for run in row.runs):
        change = f"{abs(1 - error / line):.0%} {'lower' if error < line else 'higher'}"
        sentences.append(f"A straight line gets {amount(line)}, so the model's error is {change}.")
    sentences += coverage_sentences(row.runs)
    papers = [papers_figure(each.runs[0]) for s in sections for each in s.table.rows]
    sentences += dict.fromkeys(paper.sentence() for paper in papers if paper)
    if part == "train":
        sentences.append("Its error on new rows is unknown.")
    return Answer(sections, heading, sentences, _errors(table, row))


def _subject(contest: Contest) -> str:
    tables, count = contest.tables, len(contest.rows)
    if count == 1:
        return "The model"
    first = tables[0]
    names = [title(first, distinguishing_keys(tables))]
    if len({row.value for row in contest.rows}) > 1:
        names.append(row_name(first, contest.best))
    return (
        f"Of {count:,} settings, the best by {column_name(first.deciding)} is "
        f"{', '.join(filter(None, names))}. It"
    )


def _rows(row: ScoreRow, part: str) -> float:
    """How many are behind each of the figures that are averaged."""
    figures = len(row.pools) if row.is_pooled(part) else len(row.runs)
    return sum(run.parts[part].rows for run in row.runs) / figures


def _errors(table: ScoreTable, row: ScoreRow) -> TextTable:
    lines = [
        [
            PART_NAMES[part],
            f"{_rows(row, part):,.0f}",
            *(rounded(row.means[f"{part}_{metric}"]) for metric in ("rmse", "mae", "r2")),
            *(rounded(row.line[f"{part}_{metric}"]) for metric in ("rmse", "r2")),
        ]
        for part in table.parts
    ]
    return TextTable(["part", "rows", "RMSE", "MAE", "R²", "line's RMSE", "line's R²"], lines, 1)
