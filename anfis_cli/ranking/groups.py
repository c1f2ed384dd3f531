"""Which runs are repeats of each other, and which may be compared in one table."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from anfis_cli.errors import InputError, suggestion
from anfis_cli.runs.record import Record

POPULATION = "optimizer.population"
METHOD = "method"
REPEAT_KEYS = ("split.seed", "split.fold", "seed")
# These are no settings, but runs that differ in them are not repeats of each other.
FINGERPRINTS = ("data.checksum", "optimizer.checksum", "revision")
# The rest of `data` says where the values came from and how to read them. The checksum covers that.
_COLUMN_KEYS = ("data.target", "data.inputs", "data.categorical")

Values = dict[str, Any]
"""Settings by dotted key."""
Item = TypeVar("Item")


@dataclass(frozen=True)
class Repeats:
    """A row of a table: one value of the compared key, and its repeats."""

    values: Values
    repeats: dict[tuple[Any, ...], Record]
    """By their values of REPEAT_KEYS, where the compared key counts as None."""


@dataclass(frozen=True)
class Group:
    """The settings of one table."""

    task: Hashable
    """Equal for groups that predict the same rows, so that their errors can be compared."""
    values: Values
    """What its runs have in common."""
    companions: list[str]
    """Keys that change along with the compared one."""
    settings: list[Repeats]


def flatten(config: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in config.items():
        if isinstance(value, dict):
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield prefix + key, _hashable(value)


def dotted_settings(run: Record) -> Values:
    return dict(flatten(run.config.model_dump(exclude={"baselines", "labels"})))


def find_key(typed: str, runs: list[Record]) -> str:
    """The dotted key that `typed` names in full, or by an ending that no other key has."""
    if typed in dotted_settings(runs[0]):
        return typed
    known = sorted({key for run in runs for key in dotted_settings(run)})
    matches = [typed] if typed in known else [key for key in known if key.endswith(f".{typed}")]
    if len(matches) != 1:
        raise InputError(f"--by: the runs have no setting '{typed}'.{suggestion(typed, known)}")
    return matches[0]


def merge_repeats(runs: list[Record], by: str) -> list[Repeats]:
    settings: dict[Hashable, Repeats] = {}
    for run in runs:
        values = dotted_settings(run)
        repeat = tuple(None if key == by else values.pop(key, None) for key in REPEAT_KEYS)
        values["data.checksum"] = run.data.checksum
        values["optimizer.checksum"] = run.optimizer_checksum
        values["revision"] = run.revision
        identity = (tuple(sorted(values.items())), run.data.rows)
        settings.setdefault(identity, Repeats(values, {})).repeats[repeat] = run
    return list(settings.values())


def group_settings(settings: list[Repeats], by: str) -> list[Group]:
    """Settings share a group if they differ only in `by` and in what comes with it."""
    groups = []
    for task, rivals in _partition(settings, lambda each: _task(each, by)).items():
        tables: dict[Hashable, list[Repeats]] = defaultdict(list)
        own = _following(rivals, by, _own_keys(rivals, by))
        separating = _method_keys(rivals) - own - {by}
        for name, experiment in _partition(rivals, lambda each: each.values["name"]).items():
            cases = _following(experiment, by, _case_keys(experiment, by)) - own
            fixed = sorted(separating - cases)
            for setting in experiment:
                identity = (name if cases else None, *map(setting.values.get, fixed))
                tables[identity].append(setting)
        groups += [_group(task, members, by) for members in tables.values()]
    keys = differing([group.values for group in groups])
    return sorted(groups, key=lambda group: [order(group.values.get(key)) for key in keys])


def only_varied_key(settings: list[Repeats]) -> str | None:
    """The key that orders each task's settings in one table, if the population is not varied.

    Named methods may each have a population of their own.
    """
    varied = differing([setting.values for setting in settings])
    if METHOD in varied and _gives_one_table_each(settings, METHOD):
        return METHOD
    if len({setting.values[POPULATION] for setting in _searching(settings)}) > 1:
        return None
    candidates = [key for key in varied if not key.startswith("data.") or key in _COLUMN_KEYS[1:]]
    for key in sorted(candidates, key=lambda key: (key != "optimizer.name", key == "name")):
        if key not in FINGERPRINTS and _gives_one_table_each(settings, key):
            return key
    return None


def _gives_one_table_each(settings: list[Repeats], by: str) -> bool:
    groups = group_settings(settings, by)
    one_table_each = len(groups) == len({group.task for group in groups})
    return one_table_each and any(len(group.settings) > 1 for group in groups)


def differing(many: list[Values]) -> list[str]:
    """The keys whose values are not all the same, in the config's order."""
    keys = dict.fromkeys(key for values in many for key in values)
    return [key for key in keys if len({values.get(key) for values in many}) > 1]


def order(value: Any) -> tuple[int, float, str]:
    """Sorts numbers by size, and anything else after them as text."""
    return (0, value, "") if isinstance(value, int | float) else (1, 0, str(value))


def _hashable(value: Any) -> Hashable:
    if isinstance(value, dict):
        return tuple(flatten(value))
    return tuple(map(_hashable, value)) if isinstance(value, list) else value


def _partition(items: Iterable[Item], key: Callable[[Item], Any]) -> dict[Any, list[Item]]:
    parts = defaultdict(list)
    for item in items:
        parts[key(item)].append(item)
    return parts


def _searching(settings: list[Repeats]) -> list[Repeats]:
    return [setting for setting in settings if setting.values["optimizer.name"] != "none"]


def _task(setting: Repeats, by: str) -> Hashable:
    values = setting.values
    record = next(iter(setting.repeats.values()))
    data = [values["data.checksum"]]
    if by in _COLUMN_KEYS[1:]:
        # Another choice of inputs changes the checksum, though the same rows are predicted.
        data = [values["name"], values["data.source"], record.data.rows]
    split = sorted(key for key in values if key.startswith("split.") and key != by)
    held_out = tuple(record.parts)
    return (*data, values["data.target"], held_out, *map(values.get, split))


def _method_keys(settings: list[Repeats]) -> set[str]:
    keys = {key for setting in settings for key in setting.values}
    return {
        key
        for key in keys
        if key in (*_COLUMN_KEYS, "data.checksum")
        or not (key == "name" or key.startswith(("data.", "split.")))
    }


def _own_keys(settings: list[Repeats], by: str) -> set[str]:
    """Keys that belong to a value of `by`, whichever experiment set them."""
    keys = _method_keys(settings)
    if by in ("name", METHOD):
        return keys
    if by in _COLUMN_KEYS:
        return {"data.categorical", "data.checksum"}
    if by != "optimizer.name":
        return set()
    own = {key for key in keys if key.startswith("optimizer.parameters.")} | {"optimizer.checksum"}
    if all(setting.values["optimizer.evaluations"] for setting in _searching(settings)):
        own |= {POPULATION, "optimizer.iterations"}
    return own


def _case_keys(experiment: list[Repeats], by: str) -> set[str]:
    """A named method may bring any settings with it, as explicit cases do.

    A number may not: the table would credit it with the effect of the other settings.
    """
    named = all(isinstance(setting.values.get(by), str) for setting in experiment)
    return _method_keys(experiment) - {"revision"} if named else set()


def _following(settings: list[Repeats], by: str, candidates: set[str]) -> set[str]:
    """The candidates that vary, but never between settings with the same value of `by`."""
    if not candidates:
        return set()
    rows = _partition((setting.values for setting in settings), lambda values: values.get(by))
    free = {key for alike in rows.values() for key in differing(alike)}
    return candidates.intersection(differing([each.values for each in settings])) - free - {by}


def _group(task: Hashable, members: list[Repeats], by: str) -> Group:
    members = sorted(members, key=lambda each: (order(each.values.get(by)), each.values["name"]))
    rows: dict[Hashable, Repeats] = {}
    for member in members:
        # The same run under two experiment names is one repeat, not two.
        row = rows.setdefault(member.values.get(by), Repeats(member.values, {}))
        row.repeats.update(member.repeats | row.repeats)
    varied = differing([member.values for member in members])
    # A value of `by` that means other rows is part of what sets the table apart.
    hidden = varied if by.startswith(("data.", "split.")) else [*varied, by]
    common = {key: value for key, value in members[0].values.items() if key not in hidden}
    # Without a search the optimiser's settings are idle, and nothing to show.
    searched = differing([member.values for member in _searching(members)])
    idle = {key for key in varied if key.startswith("optimizer.") and key not in searched}
    shown = _method_keys(members) - {by, *FINGERPRINTS} - (idle - {"optimizer.name"})
    return Group(task, common, [key for key in varied if key in shown], list(rows.values()))
