"""A paper's methods paragraph, from the settings that the runs recorded."""

from anfis_cli.ranking.basis import basis, repeats_phrase
from anfis_cli.ranking.groups import METHOD
from anfis_cli.ranking.significance import LEVEL, OVERLAP_FACTOR
from anfis_cli.ranking.table import ScoreRow, ScoreTable, column_name
from anfis_cli.report.held_out import MOST_SETTINGS
from anfis_cli.report.recipe_text import recipe_sentences
from anfis_cli.runs.record import BaselineRecord, Record
from anfis_cli.text.labels import Labels, listed, setting_text

_MOST_NAMED_INPUTS = 12
_HELD_OUT = {
    "rows": "",
    "groups": " that kept groups and repeats whole",
    "time": " forward in time",
}


def methods_paragraphs(table: ScoreTable, labels: Labels) -> list[str]:
    """On the data, the models, the baselines and the comparison."""
    paragraphs = [
        [*_data(table.best.runs[0], labels), *basis([table.best]), *_split(table.best)],
        *_models(table, labels),
        _baselines(table),
        _comparison(table),
    ]
    return [" ".join(sentences) for sentences in paragraphs if sentences]


def _data(run: Record, labels: Labels) -> list[str]:
    data = run.config.data
    inputs = [labels.column(str(name)) for name in data.inputs or ()]
    named = f" ({', '.join(inputs)})" * (len(inputs) <= _MOST_NAMED_INPUTS)
    sentences = [
        f"{labels.titled(run.target)} was predicted from {_counted(len(inputs), 'input')}{named}, "
        f"with {run.data.rows:,} rows of {labels.value('data.source', data.source)}."
    ]
    if categories := [labels.column(str(name)) for name in data.categorical or ()]:
        sentences.append(f"{listed(categories)} counted as categorical.")
    return sentences


def _split(row: ScoreRow) -> list[str]:
    sizes = []
    for part, purpose in (("train", "training"), ("validation", "validation"), ("test", "testing")):
        if counts := [run.parts[part].rows for run in row.runs if part in run.parts]:
            least, most = min(counts), max(counts)
            sizes.append(f"{least:,}{f' to {most:,}' * (most > least)} rows for {purpose}")
    sentences = [f"{'Each' if row.runs[1:] else 'The'} fit had {listed(sizes)}."]
    repeats = [
        _counted(count, noun)
        for noun, count in (
            ("different split", len({run.config.split.seed for run in row.runs})),
            ("training seed", len({run.config.seed for run in row.runs})),
        )
        if count > 1
    ]
    if repeats:
        sentences.append(f"The experiment was repeated with {listed(repeats)}.")
    if phrase := repeats_phrase(row, "test"):
        sentences.append(f"The errors are {phrase}.")
    return [*sentences, "Scaling and training used the training rows alone."]


def _models(table: ScoreTable, labels: Labels) -> list[list[str]]:
    if (table.by == METHOD or table.companions) and len(table.rows) <= MOST_SETTINGS:
        return [
            recipe_sentences(labels.setting(table.by, row.value), row.runs, labels)
            for row in table.rows
        ]
    if len(table.rows) == 1:
        subject = labels.value(METHOD, table.best.values[METHOD] or "The model")
        return [recipe_sentences(subject, table.best.runs, labels)]
    values = [table.name_of(row) for row in table.rows]
    values = values if len(values) <= 12 else [*values[:2], "…", values[-1]]
    varied = (
        f"{len(table.rows):,} values of {labels.key(table.by)} were compared: {', '.join(values)}."
    )
    return [[varied, *recipe_sentences("The best model", table.best.runs, labels)]]


def _baselines(table: ScoreTable) -> list[str]:
    records = {
        name: each for row in table.rows for run in row.runs for name, each in run.baselines.items()
    }
    if not table.baselines:
        return []
    shown = [records[row.value] for row in table.baselines]
    sentences = [
        f"The baselines (scikit-learn {shown[0].versions['scikit-learn']}) had the same inputs "
        "and splits."
    ]
    if tuning := next((each.tuning for each in shown if each.tuning), None):
        sentences.append(
            f"Within each fit's training rows, {tuning.folds} folds{_HELD_OUT[tuning.held_out]} "
            "chose among the values in braces by RMSE."
        )
    return sentences + [
        _baseline(table.name_of(row), each)
        for row, each in zip(table.baselines, shown, strict=True)
    ]


def _baseline(title: str, record: BaselineRecord) -> str:
    grid = record.tuning.grid if record.tuning else {}
    class_name = record.estimator.replace(":", ".").rpartition(".")[2]
    subject, words = title if title == class_name else f"{title} ({class_name})", []
    for name, value in record.parameters.items():
        if name in grid:
            words.append(f"{name} in {{{', '.join(map(_value, grid[name]))}}}")
        elif name == "kernel" and isinstance(value, dict):
            words.append(
                "a Matérn 5/2 kernel with a length for each input, plus noise, "
                "fitted by marginal likelihood"
            )
        elif name not in ("random_state", "optimizer"):
            words.append(f"{name} = {_value(value)}")
    words += ["on standardised inputs and target"] * record.standardised
    return f"{subject} had {', '.join(words) or 'its default parameters'}."


def _comparison(table: ScoreTable) -> list[str]:
    sentences = []
    if table.rows[1:]:
        sentences.append(f"The best setting was chosen by {column_name(table.deciding)}.")
    tests = {
        rivals: found
        for rivals, found in (
            ("other setting", table.comparison),
            ("baseline", table.against_baselines),
        )
        if found and found.p_values
    }
    if tests:
        kind = "a paired" if all(each.paired for each in tests.values()) else "Welch's"
        folds = ", on the folds' jackknife pseudo-values" * table.best.is_pooled(
            table.deciding_part
        )
        sentences.append(
            f"{'It' if sentences else 'The model'} was compared with each "
            f"{' and each '.join(tests)} by {kind} two-sided t-test at the {LEVEL:.0%} "
            f"level{folds}, with Holm's correction. The variance was corrected for the splits' "
            "overlap as by Nadeau and Bengio (2003), with their term multiplied by "
            f"{OVERLAP_FACTOR}."
        )
    version = table.best.runs[0].versions.get("anfis-cli", "")
    return [*sentences, f"The ANFIS models were trained with anfis-cli {version}."]


def _value(value: object) -> str:
    return f"{value:.4g}" if isinstance(value, float) else setting_text(value)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
