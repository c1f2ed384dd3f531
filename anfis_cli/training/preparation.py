"""From rows in the user's units to the encodings that training chooses between."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from anfis_cli.arrays import Floats, Indices
from anfis_cli.config.recipe import Recipe
from anfis_cli.model.variables import ColumnSpec, Number, Variable, encode, recode
from anfis_cli.training.encoding import fit_number, fit_variables
from anfis_cli.training.outliers import find_gross_errors, outlying_inputs
from anfis_cli.training.rows import EncodedRows

LINE_REACH = 10.0
_OUTLIER_REACH = 0.1


@dataclass(frozen=True)
class Prepared:
    inputs: Floats
    """All rows, as `Model.predict` takes them."""
    kept: Indices
    """The rows that are no gross errors, which are those in the encodings."""
    plain: EncodedRows
    encodings: list[EncodedRows]
    open_reach: np.ndarray
    """For each input, whether its reach is left to the model."""

    def variables(self, rows: EncodedRows, reach: float) -> tuple[Variable, ...]:
        """A warp's own logarithm is extrapolation enough, and its inverse could overflow."""
        return tuple(
            replace(each, reach=min(reach, 0.5) if each.warp else reach)
            if is_open and isinstance(each, Number)
            else each
            for each, is_open in zip(rows.variables, self.open_reach, strict=True)
        )


def prepare(
    inputs: Floats, targets: Floats, specs: Sequence[ColumnSpec], target: ColumnSpec, recipe: Recipe
) -> Prepared:
    model = recipe.model
    outlying = outlying_inputs(inputs, specs, targets) & (model.reach != "none")
    reach = (
        {"auto": _OUTLIER_REACH, "none": None}[model.reach]
        if isinstance(model.reach, str)
        else model.reach
    )
    plain = fit_variables(specs, inputs, outlying, False, reach)
    coded = recode(plain, specs, inputs)
    columns = {plain: encode(plain, coded)}
    excludes = model.gross_errors == "exclude"
    gross_errors = find_gross_errors(columns[plain], targets) if excludes else np.zeros(0, int)
    kept = np.delete(np.arange(len(targets)), gross_errors)

    def encoded(variables: tuple[Variable, ...], warp_target: bool) -> EncodedRows:
        if variables not in columns:
            columns[variables] = encode(variables, coded)
        number = fit_number(target, targets[kept], warp_target)
        own = columns[variables][kept] if len(gross_errors) else columns[variables]
        return EncodedRows(variables, own, number.encode(targets[kept]), number)

    encodings: dict[object, EncodedRows] = {}
    choices = _warps(recipe)
    warped = fit_variables(specs, inputs, outlying, True, reach) if choices[-1][0] else plain
    for warp, warp_target in choices:
        rows = encoded(warped if warp else plain, warp_target)
        encodings.setdefault((rows.variables, rows.target), rows)
    open_reach = ~outlying.any(axis=0) & (model.reach == "auto")
    return Prepared(coded, kept, encoded(plain, False), list(encodings.values()), open_reach)


def _warps(recipe: Recipe) -> list[tuple[bool, bool]]:
    """Of the inputs and of the target. Whoever designs the model gets none, unless they ask."""
    choices = [
        ([False, True] if recipe.chooses_size else [False]) if setting == "auto" else [setting]
        for setting in (recipe.model.warp, recipe.model.target_warp)
    ]
    inputs, target = choices
    return [(inputs[0], target[0]), (inputs[-1], target[0]), (inputs[-1], target[-1])]
