"""The numeric matrices in a MATLAB .mat file."""

import io
import json
import math
import subprocess
import sys
import warnings
from collections.abc import Iterator

import numpy as np

from anfis_cli.errors import InputError
from anfis_cli.tables.blocks import Row, plain_cell
from anfis_cli.tables.names import unnamed
from anfis_cli.tables.reading import Reading
from anfis_cli.tables.sources import OpenBytes, Source, check_size, choose_part, read_whole

_NUMERIC = ("double", "single", "int", "uint", "logical")
_LOAD = """
import io, json, sys, numpy, scipy.io
names, arrays = json.loads(sys.argv[1]), io.BytesIO()
loaded = scipy.io.loadmat(io.BytesIO(sys.stdin.buffer.read()), variable_names=names)
for name in names:
    numpy.save(arrays, loaded[name], allow_pickle=False)
sys.stdout.buffer.write(arrays.getbuffer())
"""


class MatlabFile(Source):
    """One matrix, or several of one length side by side, such as X and y."""

    def __init__(self, label: str, open_bytes: OpenBytes, reading: Reading) -> None:
        super().__init__(label, open_bytes, reading)
        shapes = {
            name: shape
            for name, shape, kind in self._list_variables()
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
        self._matrices = [each.T if transposed else each for each in self._load(list(shapes))]
        if any(each.dtype.kind not in "iuf" for each in self._matrices):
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

    def _list_variables(self) -> list[tuple[str, tuple[int, int], str]]:
        from scipy.io import whosmat

        try:
            with (
                self._open_bytes() as file,
                warnings.catch_warnings(action="error", category=UserWarning),
            ):
                return whosmat(file)
        except Exception as error:  # SciPy has no one error for a damaged file
            raise InputError(f"{self.label} is a damaged .mat file: {error}.") from error

    def _load(self, names: list[str]) -> list[np.ndarray]:
        """In a process of its own, since one damaged byte can crash SciPy's reader."""
        with self._open_bytes() as file:
            content = read_whole(self.label, file)
        command = [sys.executable, "-P", "-c", _LOAD, json.dumps(names)]
        done = subprocess.run(command, input=content, capture_output=True)
        if done.returncode:
            raise InputError(f"{self.label} is a damaged .mat file, or too large for the memory.")
        arrays = io.BytesIO(done.stdout)
        return [np.load(arrays) for _ in names]
