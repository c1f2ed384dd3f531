"""What readers of a record may rely on, so that a damaged one is named and not stumbled over."""

from typing import Any

_NONE = type(None)
_NUMBER = (int, float)
_ABSENT = object()

_ERRORS = {
    **dict.fromkeys(("rows", "rmse", "mae", "rmse_scaled"), _NUMBER),
    **dict.fromkeys(("r2", "r"), (*_NUMBER, _NONE)),
}
_SHAPE = {
    "id": str,
    "config": {
        "name": str,
        "data": {"source": str, "target": str, "inputs": [str], "units": dict},
        "split": {
            "seed": int,
            "shuffle": bool,
            "group_by": (str, int, _NONE),
            "test_file": (str, _NONE),
        },
        "model": dict,
        "optimizer": {"name": str, "population": int, "evaluations": (int, _NONE)},
    },
    "data": {"checksum": str, "rows": int},
    "train": _ERRORS,
    "test": (dict, _NONE),
    "stages": [{"name": str, "train_rmse": _NUMBER, "evaluations": int, "seconds": _NUMBER}],
    "evaluations": int,
    "seconds": _NUMBER,
}


def broken_key(record: dict[str, Any], *, with_model: bool) -> str | None:
    """The first key that is absent or of the wrong kind. A table needs less than a model does."""
    parts = {
        part: _ERRORS for part in ("train", "validation", "test") if record.get(part) is not None
    }
    extra = {"baseline": parts, "rules": [int], "files": dict} if with_model else {}
    path = _fault(record, _SHAPE | parts | extra)
    return None if path is None else ".".join(path)


def _fault(value: Any, shape: Any) -> list[str] | None:
    if type(shape) is dict:
        if not isinstance(value, dict):
            return []
        for key, inner in shape.items():
            if (path := _fault(value.get(key, _ABSENT), inner)) is not None:
                return [key, *path]
        return None
    if type(shape) is list:
        fits = isinstance(value, list) and all(_fault(item, shape[0]) is None for item in value)
        return None if fits else []
    return None if isinstance(value, shape) else []
