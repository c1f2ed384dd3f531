"""Which figures a task gets, with their captions. Their number never grows with the runs'."""

from dataclasses import dataclass

from matplotlib.figure import Figure

from anfis_cli.arrays import Floats
from anfis_cli.explain.effects import importance
from anfis_cli.explain.sentences import Rule, describe_rules
from anfis_cli.explain.ties import Tie, find_ties, tied_groups
from anfis_cli.ranking.scoring import distinguishing_keys, typical_run
from anfis_cli.ranking.sections import TextTable, title
from anfis_cli.ranking.table import PART_NAMES, PARTS, ScoreTable, key_name, rounded, setting_text
from anfis_cli.report import comparison_figures, error_figures, model_figures
from anfis_cli.report.answer import Answer, config_text
from anfis_cli.runs.run import Run
from anfis_cli.runs.store import load_run
from anfis_cli.text.wording import Units

MOST_CURVES = 12
MOST_REPEATS = 10
MOST_SERIES = 5
MOST_INPUTS = 8
MOST_BARS = 20


@dataclass(frozen=True)
class Plate:
    """A numbered figure of the page: panels that sit side by side where there is room."""

    panels: dict[str, Figure]
    """By the name of their files."""
    caption: str


@dataclass(frozen=True)
class Chapter:
    answer: Answer
    run: Run
    """The best setting's typical run."""
    comparisons: list[Plate]
    stages: TextTable
    errors: list[Plate]
    sets: Plate
    rules: list[Rule]
    effects: list[Plate]
    ties: list[str]
    config: str

    @property
    def plates(self) -> list[Plate]:
        return [*self.comparisons, *self.errors, self.sets, *self.effects]


def chapter(answer: Answer, most_tables: int) -> Chapter:
    tables = [section.table for section in answer.sections]
    keys = distinguishing_keys(tables)
    series = [(title(table, keys), table) for table in tables]
    run = load_run(typical_run(answer.table, answer.table.best).folder)
    model, sample = run.model, run.sample
    units = run.record.units
    rules = describe_rules(model, sample, units)
    ties = find_ties(model, sample)
    sizes = importance(model, sample)
    positions = sorted((-sizes).argsort(kind="stable")[:MOST_INPUTS].tolist())
    searches = [_convergence(label, table) for label, table in series[:most_tables]]
    return Chapter(
        answer=answer,
        run=run,
        comparisons=[plate for plate in (_comparison(series, keys), *searches) if plate],
        stages=_stages(run),
        errors=_errors(run, units),
        sets=_sets(run, positions, rules, units),
        rules=rules,
        effects=[_importance(run, sizes, ties, units), _effects(run, positions, ties, units)],
        ties=[tie.sentence(model) for tie in ties],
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


def _sets(run: Run, positions: list[int], rules: list[Rule], units: Units) -> Plate:
    figure = model_figures.sets(run, positions, [rule.number - 1 for rule in rules], units)
    caption = (
        "Each input's fuzzy sets before and after training. The rules that cover most rows are "
        "in colour. A flat line is a rule that ignores the input."
    )
    if any(run.model.inputs[j].levels for j in positions):
        caption += " For a category, membership is relative to the rule's strongest level."
    if len(rules) > model_figures.MOST_SETS:
        caption += f" A panel has at most {model_figures.MOST_SETS} different sets."
    return Plate({"sets": figure}, caption + _inputs_left_out(run, positions))


def _importance(run: Run, sizes: Floats, ties: list[Tie], units: Units) -> Plate:
    inputs, groups = run.model.inputs, tied_groups(ties)
    bars = [
        (variable.name, float(sizes[j]), any(j in group for group in groups))
        for j, variable in enumerate(inputs)
    ]
    caption = (
        "Importance: how far the prediction moves when an input takes another training row's value."
    )
    if groups:
        caption += " An open bar moves a tied input alone, which no real case does."
    together = importance(run.model, run.sample, groups).tolist()
    for number, (group, size) in enumerate(zip(groups, together, strict=True), 1):
        name = f"tied group {number}" if len(groups) > 1 else "tied group"
        bars.append((name, size, False))
        caption += f" The {name} moves as one: {', '.join(inputs[j].name for j in group)}."
    if len(bars) > MOST_BARS:
        caption += f" The largest {MOST_BARS} of {len(bars)} are drawn."
    bars = sorted(bars, key=lambda bar: -bar[1])[:MOST_BARS]
    return Plate({"importance": model_figures.importances(run, bars, units)}, caption)


def _effects(run: Run, positions: list[int], ties: list[Tie], units: Units) -> Plate:
    caption = (
        "Each input's effect: the prediction as that input varies, with the others at typical "
        "training values."
    )
    figure = model_figures.effects(run, positions, ties, units)
    return Plate({"effects": figure}, caption + _inputs_left_out(run, positions))


def _inputs_left_out(run: Run, positions: list[int]) -> str:
    count = len(run.model.inputs)
    if len(positions) == count:
        return ""
    return f" The {len(positions)} most important of {count} inputs are drawn."
