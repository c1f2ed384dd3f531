"""The scikit-learn face of training."""

import tempfile
import warnings
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Self

import joblib
import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from anfis_cli.arrays import Floats
from anfis_cli.config.flat import settings_from_parameters
from anfis_cli.datasets.load import load_dataset, reading_of
from anfis_cli.errors import InputError
from anfis_cli.prediction.frame_inputs import FrameInputs
from anfis_cli.prediction.inputs import InputColumns
from anfis_cli.runs import store
from anfis_cli.runs.fitting import fit
from anfis_cli.runs.folder import FILES, RunFolder
from anfis_cli.runs.jobs import Job, identify
from anfis_cli.runs.own_class import OwnClass
from anfis_cli.tables.frame_table import FrameTable
from anfis_cli.training.threads import Threads, row_blocks

_SHARED_ROWS = 32_768
"""The rows that a thread predicts at a time."""


class AnfisRegressor(RegressorMixin, BaseEstimator):
    """A first-order Sugeno ANFIS, trained as `anfis train` does.

    The parameters are the config's keys, with their defaults. `optimizer` stands for
    `optimizer.name`, and `random_state` for `seed`. `n_jobs` is the number of cores, on which the
    result does not depend. In a DataFrame, text and categorical columns are categories,
    and a column of dates gives the hour, weekday and day of year that its span supports.

    After `fit`, `n_rules_` has the rule count of each member of the ensemble.
    """

    def __init__(
        self,
        *,
        rules: int | str = "auto",
        membership: str = "gaussian",
        partition: str = "auto",
        sets: int | Sequence[int] = 2,
        radius: float = 0.5,
        start: str = "global",
        start_width: float = 1.0,
        warp: bool | str = "auto",
        effort: float = 1.0,
        blend: bool = False,
        target_warp: bool | str = "auto",
        bounds: str | tuple[float | None, float | None] = "auto",
        reach: str | float = "auto",
        gross_errors: str = "exclude",
        optimizer: str = "none",
        population: int = 50,
        iterations: int | None = None,
        evaluations: int | None = None,
        search: str = "premise",
        centre_bound: float = 0.5,
        width_bound: float = 8.0,
        consequent_bound: float = 1.0,
        parameters: dict[str, Any] | None = None,
        refine: str = "auto",
        refine_steps: int | str = "auto",
        ensemble: int = 1,
        intervals: bool | str = "auto",
        categorical: Sequence[str | int] | None = None,
        units: dict[str, str] | None = None,
        missing: str = "fill",
        missing_values: Sequence[str | float] | str | float | None = None,
        below_limit: str = "error",
        date_order: str | None = None,
        outliers: str = "warn",
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        for name, value in list(locals().items()):
            if name != "self":
                setattr(self, name, value)

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """The fit's own cross-validation keeps the rows of each of the `groups` together."""
        table = FrameTable("X", self._checked(X, reset=True))
        if y is None:
            raise InputError("AnfisRegressor requires y to be passed, but the target y is None.")
        check_consistent_length(X, y, groups)
        given = self.get_params()
        inputs, threads = list(table.names), joblib.effective_n_jobs(given.pop("n_jobs") or 1)
        given["categorical"] = [*_as_list(given["categorical"]), *table.categorical]
        given |= {"inputs": inputs, "target": _add(table, y, "y")}
        if groups is not None:
            given["group_by"] = _add(table, groups, "groups")
        seed = given.pop("random_state")
        if seed is None or isinstance(seed, np.random.RandomState):
            seed = check_random_state(seed).randint(2**31 - 1)
        settings = settings_from_parameters(type(self).__name__, given | {"seed": seed}, _warn)
        table.reading = replace(reading_of(settings.data), prefix="")
        dataset, data = load_dataset(
            settings.data, settings.split, Path(), notify=_warn, table=table
        )
        own = OwnClass.optimizer(settings.optimizer, Path())
        split = settings.split
        if dataset.times is None:
            split = split.model_copy(update={"shuffle": False})
        settings = settings.model_copy(update={"data": data, "split": split})
        identity = identify(settings, dataset, own)
        self._run = fit(Job(identity, dataset, own), threads)
        self.n_rules_ = self._run.record.rules
        self._form = _form(X)
        needed = InputColumns(self._run.model, data.units, data.date_order)
        reading = replace(reading_of(data), prefix="")
        categorical = list(map(str, data.categorical or ()))
        self._reader = FrameInputs(needed, inputs, reading, categorical)
        if excluded := self._run.record.gross_errors_sentence(table.line_word):
            _warn(excluded)
        return self

    def predict(self, X: Any) -> Floats:
        """A category that training did not see counts as the average of the known ones."""
        inputs, model = self._inputs(X), self._run.model.compiled
        if len(inputs) <= _SHARED_ROWS:
            return model.predict(inputs)
        with Threads(joblib.effective_n_jobs(self.n_jobs or 1)) as threads:
            blocks = [inputs[block] for block in row_blocks(len(inputs), _SHARED_ROWS)]
            return np.concatenate(threads.map(model.predict, blocks))

    def predict_interval(self, X: Any, level: float = 0.9) -> Any:
        """A DataFrame of `<target>_predicted`, `_low`, `_high` and `_unusual`."""
        import pandas as pd

        inputs, model = self._inputs(X), self._run.model.compiled
        columns = model.intervals(inputs, level).columns(model.target.name)
        if caveat := model.interval_caveat(level):
            _warn(caveat)
        return pd.DataFrame(columns, index=X.index if hasattr(X, "iloc") else None)

    def _inputs(self, X: Any) -> Floats:
        # scikit-learn's checks take longer than a row's prediction, and `fit` made them already.
        if (form := _form(X)) is None or form != getattr(self, "_form", None):
            check_is_fitted(self)
            X = self._checked(X, reset=False)
        return self._reader.read(X, _warn)

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write a run that `predict`, `explain`, `export`, `report` and `anfis_cli.load` open."""
        check_is_fitted(self)
        folder = Path(folder).absolute()
        if folder.is_file() or any((folder / name).exists() for name in FILES):
            try:
                RunFolder(folder)
            except InputError:
                raise InputError(
                    f"{folder} is in the way, and is no run. Save elsewhere."
                ) from None
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder.parent) as work:
            return store.save_run(folder, self._run, Path(work)).folder

    def _checked(self, X: Any, reset: bool) -> Any:
        rows = X
        if not hasattr(X, "iloc") or X.ndim != 2 or 0 in X.shape:
            mixed = isinstance(X, list) and np.asarray(X).dtype.kind == "U"
            rows = check_array(
                X,
                dtype=object if mixed else None,
                ensure_all_finite=False,
                ensure_min_samples=1 + reset,
            )
        validate_data(self, X, reset=reset, skip_check_array=True)
        return rows

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        tags.input_tags.allow_nan = self.get_params()["missing"] == "fill"
        return tags


def _form(X: Any) -> Any:
    """All that scikit-learn checks of a DataFrame or an array of numbers. Otherwise None."""
    if type(X) is np.ndarray and X.dtype.kind in "iuf" and X.ndim == 2 and len(X):
        return X.shape[1]
    return X.columns.tolist() if hasattr(X, "iloc") and X.ndim == 2 and len(X) else None


def _as_list(keys: Any) -> list[Any]:
    return [] if keys is None else np.array(keys, dtype=object).ravel().tolist()


def _add(table: FrameTable, values: Any, default_name: str) -> str:
    """Make `values` a column, under their own name if they have one that is free."""
    own_name = getattr(values, "name", None)
    name = own_name if isinstance(own_name, str) and own_name.strip() else default_name
    while name in table.names:
        name += "_"
    is_series = hasattr(values, "iloc") and values.ndim == 1
    table.append(name, values if is_series else column_or_1d(values, warn=True))
    return name


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=2)
