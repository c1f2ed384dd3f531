"""Which figures a task gets, with their captions. Their number never grows with the runs'."""

from dataclasses import dataclass

from anfis_cli.ranking.scoring import distinguishing_keys, typical_run
from anfis_cli.ranking.sections import TextTable, title
from anfis_cli.ranking.table import PART_NAMES, PARTS, ScoreTable, key_name, rounded, setting_text
from anfis_cli.report import comparison_figures, error_figures
from anfis_cli.report.answer import Answer, config_text
from anfis_cli.report.drawing import Plate
from anfis_cli.report.model_chapter import ModelChapter, model_chapter
from anfis_cli.runs.run import Run
from anfis_cli.runs.store import load_run
from anfis_cli.text.labels import Labels
from anfis_cli.text.wording import Units

MOST_CURVES = 12
MOST_REPEATS = 10
MOST_SERIES = 5


@dataclass(frozen=True)
class Chapter:
    answer: Answer
    run: Run
    """The best setting's typical run."""
    comparisons: list[Plate]
    stages: TextTable
    errors: list[Plate]
    model: ModelChapter
    config: str

    @property
    def plates(self) -> list[Plate]:
        return [*self.comparisons, *self.errors, *self.model.plates]


def chapter(answer: Answer, most_tables: int) -> Chapter:
    tables = [section.table for section in answer.sections]
    keys = distinguishing_keys(tables)
    series = [(title(table, keys), table) for table in tables]
    run = load_run(typical_run(answer.table, answer.table.best).folder)
    units = run.record.units
    searches = [_convergence(label, table) for label, table in series[:most_tables]]
    return Chapter(
        answer=answer,
        run=run,
        comparisons=[plate for plate in (_comparison(series, keys), *searches) if plate],
        stages=_stages(run),
        errors=_errors(run, units),
        model=model_chapter(run, Labels(units=units)),
        config=config_text(answer.table),
    )


def _comparison(series: comparison_figures.Series, keys: list[str]) -> Plate | None:
    shown = series[:MOST_SERIES]
    if len(keys) == 1:
        shown = [(setting_text(table.values.get(keys[0])), table) for _, table in shown]
        if keys != ["optimizer.name"]:
            shown = [(f"{keys[0].rpartition('.')[2]} {label}", table) for label, table in shown]
    rows = [row for _, table in shown for row in table.rows]
    if len(rows) == 1:
        return None
    caption = f"Error against {key_name(shown[0][1].by)}, and against the time of a fit."
    if any(row.sd is not None for row in rows):
        pooled = rows[0].is_pooled(shown[0][1].deciding_part)
        caption += " Small dots are " + (
            "folds, and markers the pooled errors."
            if pooled
            else "repeats, and markers their means."
        )
    if any(row.margin is not None for row in rows):
        caption += " Bars are 95% intervals, corrected for the overlap of the splits."
    if len(shown) < len(series):
        caption += f" The best {len(shown)} of {len(series):,} tables are drawn."
    panels = {
        "error-by-setting": comparison_figures.error_by_setting(shown),
        "error-by-time": comparison_figures.error_by_time(shown),
    }
    return Plate(panels, caption)


def _convergence(label: str, table: ScoreTable) -> Plate | None:
    searched = [row for row in table.rows if row.means["evaluations"]]
    best = sorted(searched, key=lambda row: row.rank)[:MOST_CURVES]
    rows = [row for row in searched if row in best]
    traces = {row: [load_run(run.folder).trace for run in row.runs[:MOST_REPEATS]] for row in rows}
    if not traces:
        return None
    caption = (
        f"Convergence of the search{f' with {label}' if label else ''}, by iteration and by "
        "evaluations. Only equal evaluations are equal effort."
    )
    if (repeats := max(map(len, traces.values()))) > 1:
        caption += f" Each curve is the median of up to {repeats} repeats."
    if len(rows) < len(searched):
        caption += f" The best {len(rows)} of {len(searched):,} settings are drawn."
    panels = {
        f"convergence-by-{name}": comparison_figures.convergence(table, traces, by_evaluations)
        for name, by_evaluations in (("iteration", False), ("evaluations", True))
    }
    return Plate(panels, caption)


def _stages(run: Run) -> TextTable:
    lines = [
        [
            stage.name,
            rounded(stage.train_rmse),
            f"{stage.evaluations:,}",
            f"{stage.seconds:.2f}",
        ]
        for stage in run.record.stages
    ]
    return TextTable(["stage", "training RMSE after it", "evaluations", "seconds"], lines, 1)


def _errors(run: Run, units: Units) -> list[Plate]:
    parts = {PART_NAMES[part]: part for part in PARTS if part in run.predictions}
    return [
        Plate({f"{stem}-{name}": draw(run, part, units) for name, part in parts.items()}, caption)
        for stem, draw, caption in (
            (
                "predicted",
                error_figures.predicted_against_observed,
                "Predicted against observed values. On the diagonal they are equal.",
            ),
            (
                "errors",
                error_figures.error_per_row,
                "The error of each row, with the errors' histogram, mean and standard deviation.",
            ),
        )
    ]
