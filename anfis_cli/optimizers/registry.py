"""From an optimiser's name in a config to its class."""

import hashlib
import importlib
import importlib.machinery
import inspect
import sys
import types
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from anfis_cli.errors import InputError, suggestion
from anfis_cli.optimizers.de import DifferentialEvolution
from anfis_cli.optimizers.hho import HHO
from anfis_cli.optimizers.loop import Optimizer, search
from anfis_cli.optimizers.problem import Problem
from anfis_cli.optimizers.pso import ParticleSwarm
from anfis_cli.optimizers.random_search import RandomSearch
from anfis_cli.optimizers.tlbo import TLBO

OPTIMIZERS: dict[str, Callable[..., Optimizer]] = {
    "tlbo": TLBO,
    "hho": HHO,
    "random": RandomSearch,
    "pso": ParticleSwarm,
    "de": DifferentialEvolution,
}


def find_optimizer(name: str, parameters: dict[str, Any]) -> Callable[..., Optimizer]:
    """The class with its parameters bound. This runs a user's file."""
    make = OPTIMIZERS.get(name) or _users_class(name)
    accepted = list(inspect.signature(make).parameters.values())[3:]
    known = [each.name for each in accepted]
    if not any(each.kind is each.VAR_KEYWORD for each in accepted):
        for key in parameters.keys() - known:
            raise InputError(
                f"optimizer.parameters: {name} has no parameter '{key}'. "
                f"It takes {', '.join(known) or 'none'}.{suggestion(key, known)}"
            )
    return partial(make, **parameters)


def check_optimizer(name: str, parameters: dict[str, Any]) -> None:
    """Load the optimiser, and let it see its parameters, before any training."""
    make = find_optimizer(name, parameters)
    for key, value in parameters.items():
        if name in OPTIMIZERS and type(value) not in (int, float):
            raise InputError(f"optimizer.parameters.{key}: expected a number, not {value!r}")
    if name in OPTIMIZERS and parameters:
        flat = Problem(lambda points, _: points[:, 0], np.zeros(1), np.ones(1), np.zeros(1))
        try:
            next(search(make, flat, 4, np.random.default_rng(0)))
        except ValueError as error:
            raise InputError(f"optimizer.parameters: {error}") from error


def source_checksum(name: str) -> str | None:
    """Of a user's optimiser, found without running any of it. None for a built-in one."""
    if ":" not in name:
        return None
    return hashlib.sha256(_source_file(name.rpartition(":")[0]).read_bytes()).hexdigest()


def _source_file(place: str) -> Path:
    if place.endswith(".py"):
        if not Path(place).is_file():
            raise InputError(f"optimizer.name: there is no file {place}")
        return Path(place)
    # importlib.util.find_spec would import, and so run, the parent packages.
    parents, spec = "", None
    for part in place.split("."):
        within = list(spec.submodule_search_locations or []) if spec else None
        finders = [importlib.machinery.PathFinder] if spec else sys.meta_path
        found = (finder.find_spec(part, within) for finder in finders if part)
        if not (spec := next(filter(None, found), None)):
            raise InputError(f"optimizer.name: no module named '{parents}{part}' is installed")
        parents += f"{part}."
    if not (spec and spec.has_location and spec.origin):
        raise InputError(f"optimizer.name: the module '{place}' has no source file")
    return Path(spec.origin)


def _users_class(name: str) -> Callable[..., Optimizer]:
    place, _, class_name = name.rpartition(":")
    if not place:
        raise InputError(
            f"optimizer.name: '{name}' is none of {', '.join(OPTIMIZERS)}, none, file.py:Name "
            f"or package.module:Name.{suggestion(name, OPTIMIZERS)}"
        )
    path = _source_file(place)
    try:
        module = _run_file(path) if place.endswith(".py") else importlib.import_module(place)
    except (Exception, SystemExit) as error:
        raise InputError(
            f"optimizer.name: loading {place} failed: {type(error).__name__}: {error}"
        ) from error
    found: Any = getattr(module, class_name, None)
    if not (callable(found) and hasattr(found, "step")):
        raise InputError(
            f"optimizer.name: {place} has no class '{class_name}' with a method step()."
            f"{suggestion(class_name, set(vars(module)) - {class_name})}"
        )
    return found


def _run_file(path: Path) -> types.ModuleType:
    """From the source itself: Python's bytecode cache can miss an edit made within a second."""
    source = path.read_bytes()
    module = types.ModuleType(f"anfis_optimizer_{hashlib.sha256(source).hexdigest()[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module
