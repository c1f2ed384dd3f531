"""Records of earlier formats, read as what they really were."""

from typing import Any

# Keys that format 1 lacks, where its behaviour was not today's default.
_SETTINGS_OF_FORMAT_1: dict[str, dict[str, Any]] = {
    "split": {"repeats": "apart"},
    "model": {"target_warp": False, "bounds": "none", "reach": "none", "gross_errors": "keep"},
}


def migrated(record: dict[str, Any]) -> dict[str, Any]:
    """A damaged record comes back as it is, for the schema to say what is wrong with it."""
    try:
        return _from_format_1(record) if record["format"] == 1 else record
    except (KeyError, TypeError, ValueError):
        return record


def _from_format_1(record: dict[str, Any]) -> dict[str, Any]:
    config = record["config"] | {
        section: values | record["config"][section]
        for section, values in _SETTINGS_OF_FORMAT_1.items()
    }
    split, dropped = config["split"], record["data"]["dropped_rows"]
    kind = "groups" if split["group_by"] is not None else "random" if split["shuffle"] else "last"
    reasons = {"with missing cells or outliers": dropped} if dropped else {}
    return record | {
        "config": {"intervals": False} | config,
        "split": {"kind": kind},
        "model_description": _description(record["rules"]),
        "data": record["data"] | {"dropped": reasons},
    }


def _description(counts: list[int]) -> str:
    rules = f"{min(counts)}" + (f" to {max(counts)}" if max(counts) > min(counts) else "")
    return f"{len(counts)} × " * (len(counts) > 1) + f"{rules} rule{'s' * (rules != '1')}"
