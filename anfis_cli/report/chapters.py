"""Which figures a task gets, with their captions. Their number never grows with the runs'."""

from dataclasses import dataclass

from anfis_cli.ranking.scoring import distinguishing_keys
from anfis_cli.ranking.sections import TextTable, title
from anfis_cli.ranking.table import PART_NAMES, ScoreTable
from anfis_cli.report import comparison_figures, error_figures, method_figures
from anfis_cli.report.answer import Answer, config_text
from anfis_cli.report.drawing import Plate
from anfis_cli.report.held_out import Method, best_methods
from anfis_cli.report.methods_text import methods_paragraphs
from anfis_cli.report.model_chapter import ModelChapter, model_chapter
from anfis_cli.report.sensitivity import sensitivity_plate
from anfis_cli.report.taylor import taylor_panels
from anfis_cli.runs.run import Run
from anfis_cli.runs.store import load_run
from anfis_cli.text.labels import Labels
from anfis_cli.text.numbers import rounded

MOST_CURVES = 12
MOST_REPEATS = 10
MOST_SERIES = 5


@dataclass(frozen=True)
class Chapter:
    answer: Answer
    run: Run
    """The best setting's typical run."""
    methods: list[Plate]
    comparisons: list[Plate]
    stages: TextTable
    errors: list[Plate]
    model: ModelChapter
    sensitivity: Plate | None
    paragraphs: list[str]
    config: str

    @property
    def plates(self) -> list[Plate]:
        """In the page's order."""
        last = [self.sensitivity] if self.sensitivity else []
        return [*self.methods, *self.comparisons, *self.errors, *self.model.plates, *last]


def chapter(answer: Answer, most_tables: int) -> Chapter:
    tables, labels = [section.table for section in answer.sections], answer.labels
    keys = distinguishing_keys(tables)
    series = [(title(table, keys), table) for table in tables]
    methods = best_methods(tables)
    best = next(method for method in methods if method.row is answer.table.best)
    run = load_run(best.shown.folder)
    searches = [_convergence(label, table) for label, table in series[:most_tables]]
    return Chapter(
        answer=answer,
        run=run,
        methods=_methods(methods, answer) if methods[1:] else [],
        comparisons=[plate for plate in (_comparison(series), *searches) if plate],
        stages=_stages(run),
        errors=_errors(run, best, labels),
        model=model_chapter(run, labels),
        sensitivity=sensitivity_plate(run, labels),
        paragraphs=methods_paragraphs(answer.table, labels),
        config=config_text(answer.table),
    )


def _methods(methods: list[Method], answer: Answer) -> list[Plate]:
    table, labels = answer.table, answer.labels
    target, part = methods[0].shown.target, table.reported_part
    rows = f"the {len(methods[0].predictions.rows):,} {PART_NAMES[part]} rows of "
    rows += "all folds" if table.best.is_pooled(part) else "one split"
    caption = f"Predicted against observed values, on {rows}."
    count = sum(len(section.table.rows) for section in answer.sections) + len(table.baselines)
    if len(methods) < count:
        caption += f" Of {count:,} methods, {len(methods)} are drawn."
    taylor = taylor_panels(methods)
    plates = [
        Plate({"methods-predicted": method_figures.side_by_side(methods, target, labels)}, caption),
        Plate(
            taylor,
            f"Taylor diagram of the same predictions{', whole and enlarged' * (len(taylor) > 1)}. "
            "The dotted arcs give the RMSE after removing the bias, as a share of the observed "
            "standard deviation. Nearer to the open circle is better.",
        ),
        Plate(
            {
                "error-boxes": method_figures.error_boxes(methods, target, labels),
                "error-shares": method_figures.error_shares(methods, target, labels),
            },
            "The errors' distributions on the same rows. A box holds the middle half, "
            "and its whiskers the middle 90%.",
        ),
    ]
    return [plate for plate in plates if plate.panels]


def _comparison(series: comparison_figures.Series) -> Plate | None:
    shown = series[:MOST_SERIES]
    rows = [row for _, table in shown for row in table.rows]
    if len(rows) == 1:
        return None
    caption = "Error by setting, and against the time of a fit."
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


def _errors(run: Run, best: Method, labels: Labels) -> list[Plate]:
    parts, pooled = dict(run.predictions), ""
    if best.row.is_pooled("test"):
        parts["test"] = best.predictions
        pooled = " The test rows are those of all folds, each predicted by its own fold's model."
    return [
        Plate(
            {
                f"{stem}-{PART_NAMES[part]}": draw(parts, part, run.record.target, labels)
                for part in parts
            },
            caption + pooled,
        )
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
