"""The numeric matrices in a MATLAB .mat file."""

import math
import warnings
from collections.abc import Callable, Iterator
from typing import Any

from anfis_cli.errors import InputError
from anfis_cli.tables.blocks import Row, plain_cell
from anfis_cli.tables.names import unnamed
from anfis_cli.tables.reading import Reading
from anfis_cli.tables.sources import OpenBytes, Source, check_size, choose_part

_NUMERIC = ("double", "single", "int", "uint", "logical")


class MatlabFile(Source):
    """One matrix, or several of one length side by side, such as X and y."""

    def __init__(self, label: str, open_bytes: OpenBytes, reading: Reading) -> None:
        from scipy.io import loadmat, whosmat

        super().__init__(label, open_bytes, reading)
        shapes = {
            name: shape
            for name, shape, kind in self._call(whosmat)
            if kind.startswith(_NUMERIC)
            and len(shape) == 2
            and math.prod(shape) > 1
            and not name.startswith("__")
        }
        if not shapes:
            raise InputError(
                f"{label} has no numeric matrix. A MATLAB table, struct or cell array cannot be "
                "read: save it with writetable."
            )
        if reading.sheet is not None:
            name = choose_part(label, "variable", list(shapes), reading.sheet)
            shapes = {name: shapes[name]}
        transposed = self._has_rows_as_columns(shapes)
        check_size(label, 8 * sum(map(math.prod, shapes.values())))
        loaded = self._call(loadmat, variable_names=list(shapes))
        self._matrices = [loaded[name].T if transposed else loaded[name] for name in shapes]
        if any(
            getattr(each, "dtype", None) is None or each.dtype.kind not in "iuf"
            for each in self._matrices
        ):
            raise InputError(f"{label} holds complex numbers, which cannot be read.")
        widths = {name: each.shape[1] for name, each in zip(shapes, self._matrices, strict=True)}
        self.names = [
            unnamed(position)
            if len(widths) == 1
            else f"{name}_{position + 1}"
            if width > 1
            else name
            for name, width in widths.items()
            for position in range(width)
        ]

    def rows(self) -> Iterator[Row]:
        for line, parts in enumerate(zip(*self._matrices, strict=True), start=1):
            yield line, [plain_cell(value) for part in parts for value in part.tolist()]

    def count_lines(self) -> int:
        return len(self._matrices[0])

    def _has_rows_as_columns(self, shapes: dict[str, tuple[int, int]]) -> bool:
        """As the neural-network toolbox keeps them: inputs of 8 × 500, and targets of 1 × 500."""
        if len(shapes) == 1:
            return False
        heights, widths = zip(*shapes.values(), strict=True)
        for transposed, lengths, others in ((False, heights, widths), (True, widths, heights)):
            wide = [each for each in others if each > 1]
            # Matrices of one width are more likely training and test rows than parts of a row.
            if len(set(lengths)) == 1 and lengths[0] > max(others) and len(set(wide)) == len(wide):
                return transposed
        listed = ", ".join(
            f"{name} ({rows} × {columns})" for name, (rows, columns) in shapes.items()
        )
        raise InputError(
            f"{self.label} has several matrices: {listed}. Name one as {self._key('sheet')}."
        )

    def _call(self, read: Callable[..., Any], **options: Any) -> Any:
        try:
            with (
                self._open_bytes() as file,
                warnings.catch_warnings(action="error", category=UserWarning),
            ):
                return read(file, **options)
        except Exception as error:  # SciPy has no one error for a damaged file
            raise InputError(
                f"{self.label} is not a .mat file that can be read: {error}."
            ) from error
