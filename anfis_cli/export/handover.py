"""A model with what its user must know of it, which is what every format writes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

from anfis_cli.arrays import Floats
from anfis_cli.errors import InputError
from anfis_cli.model.model import Model
from anfis_cli.model.variables import Variable
from anfis_cli.prediction.inputs import column_name
from anfis_cli.runs.record import Record
from anfis_cli.runs.run import Run
from anfis_cli.tables.column import PERCENT, level_key
from anfis_cli.text.numbers import rounded
from anfis_cli.text.wording import Units, with_unit
from anfis_cli.training.familiarity import with_familiarity

if TYPE_CHECKING:
    from anfis_cli.explain.readable import Readable


@dataclass(frozen=True)
class Handover:
    name: str
    model: Model
    sample: Floats
    units: Units
    notify: Callable[[str], None]
    """Tells the user what they must know to use the file."""
    accuracy: str = ""
    """The model's error and the kind of test, in sentences."""
    run: Run | None = None

    @classmethod
    def of_run(cls, run: Run, notify: Callable[[str], None]) -> Self:
        record, model = run.record, with_familiarity(run.model, run.sample)
        name = record.config.name
        return cls(name, model, run.sample, record.units, notify, _accuracy(record), run)

    def readable(self, most: int) -> "Readable":
        """A tree's own rules if it has at most this many, else a summary."""
        # It loads SciPy, which the formats without rules in words do not need.
        from anfis_cli.explain.readable import readable_rules, sample_targets

        observed = sample_targets(self.run) if self.run else None
        return readable_rules(self.model, self.sample, observed, most)

    @cached_property
    def table_columns(self) -> dict[str, Variable]:
        """What the user gives, by name. A timestamp is one column, and one of its parts is here."""
        return {column_name(variable): variable for variable in self.model.inputs}

    def unit(self, variable: Variable) -> str:
        if variable.unit == PERCENT:
            return "fraction: 30% is 0.3"
        return self.units.get(variable.name) or variable.unit or ""

    def refusal(self, holder: str) -> InputError:
        """For a format that cannot hold this many rule bases."""
        options = ["--set model.blend=false"] * (len(self.model.ensembles) > 1)
        return InputError(
            f"{holder}, and this model is {self.model.description}. The formats python and excel "
            "hold it exactly. Every format holds the default recipe and configs/readable.yaml, "
            f"and this config trained with {' '.join([*options, '--set ensemble=1'])}."
        )


def loose_spellings(variable: Variable) -> list[str | None]:
    """Each level in lower case, or None where its case has a meaning, as in the code `Aa`."""
    return [
        level.lower() if level_key(level.upper()) == level_key(level.lower()) else None
        for level in variable.levels
    ]


def _accuracy(record: Record) -> str:
    scores = record.test or record.train
    error = f"RMSE {with_unit(rounded(scores.rmse), record.target, record.units)}"
    error += f" and R² {rounded(scores.r2)}" * (scores.r2 is not None)
    if record.test:
        error += f" on {scores.rows:,} held-out rows. Tested on {record.tested_on()}."
    else:
        error += f" on its {scores.rows:,} training rows. It was not tested on other rows."
    return f"{error} {record.data.omissions()}".strip()
