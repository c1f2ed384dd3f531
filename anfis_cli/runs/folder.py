"""The files in a run's folder, checked as they are read.

`predict` needs no more than this, and so starts without loading the record's schema.
"""

import json
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

from anfis_cli.errors import InputError

if TYPE_CHECKING:
    from anfis_cli.model.model import Model

FORMAT = 2
RECORD, MODEL, START, ROWS = FILES = "metrics.json", "model.json", "start.json", "rows.npz"
WORK = ".work"
"""The folder, beside the runs, of their locks and of runs that are being written."""
BASELINES, BASELINE_RECORD = ".baselines", "baseline.json"
"""The folder, beside the runs, of the baselines' results, and the record in each of those."""


class DamagedRun(InputError):
    def __init__(self, folder: Path, cause: object) -> None:
        super().__init__(f"the run in {folder} is damaged: {cause}. Train it again.")


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.record_name = record = BASELINE_RECORD if path.parent.name == BASELINES else RECORD
        try:
            self.stored_record = _DECODER.decode((path / record).read_text(encoding="utf-8-sig"))
        except (FileNotFoundError, NotADirectoryError):
            raise InputError(_not_a_run(path, record)) from None
        except OSError as error:
            raise DamagedRun(path, f"{record} cannot be read ({error.strerror})") from None
        except (ValueError, RecursionError):
            raise DamagedRun(path, f"{record} is not valid JSON") from None
        self.format: int = self._field(int, "format")
        if self.format > FORMAT:
            raise InputError(
                f"the run in {path} has format {self.format}, and this version reads format "
                f"{FORMAT}. Upgrade anfis-cli to use it."
            )

    @property
    def source(self) -> str:
        return self._field(str, "config", "data", "source")

    def read(self, name: str) -> bytes:
        try:
            content = (self.path / name).read_bytes()
        except OSError as error:
            raise DamagedRun(self.path, f"{name} cannot be read ({error.strerror})") from None
        if self._field(dict, "files").get(name) != fingerprint(content):
            raise DamagedRun(self.path, f"{name} is not as it was written")
        return content

    def model(self, name: str = MODEL) -> "Model":
        from anfis_cli.model.model import Model

        return Model.from_json(json.loads(self.read(name)))

    def _field(self, kind: type, *keys: str) -> Any:
        value = self.stored_record
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        if not isinstance(value, kind):
            raise DamagedRun(self.path, f"{self.record_name} has no valid '{'.'.join(keys)}'")
        return value


def fingerprint(content: bytes) -> str:
    return f"crc32:{zlib.crc32(content):08x}"


def _not_a_run(folder: Path, record: str) -> str:
    if not folder.exists():
        return f"there is no run at {folder}: no such folder or config"
    inner = next(folder.glob(f"*/{RECORD}"), None) or next(folder.glob(f"*/*/{RECORD}"), None)
    hint = f" Name one of the runs in it, such as {inner.parent}" if inner else ""
    return f"{folder} is not a run: it has no {record}.{hint}"


def _refuse_constant(name: str) -> None:
    raise ValueError(name)


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)
