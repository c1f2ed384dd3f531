"""A user's own optimiser or estimator: found without running it, and loaded only to train."""

import hashlib
import importlib
import importlib.machinery
import sys
import types
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from anfis_cli.config.baselines import BaselineSettings
from anfis_cli.config.recipe import OptimizerSettings
from anfis_cli.errors import AnfisError, InputError, suggestion
from anfis_cli.files import expand_home


@dataclass(frozen=True)
class OwnClass:
    """It holds a file's source, so a worker needs no copy and a later edit changes nothing."""

    key: str
    """The config's, for messages."""
    methods: tuple[str, ...]
    place: str
    class_name: str
    path: Path
    source: bytes

    @classmethod
    def optimizer(cls, settings: OptimizerSettings, home: Path) -> Self | None:
        return cls._find("optimizer.name", ("step",), settings.place, settings.short_name, home)

    @classmethod
    def estimator(cls, settings: BaselineSettings, home: Path) -> Self | None:
        return cls._find("baselines", ("fit", "predict"), settings.place, settings.class_name, home)

    @classmethod
    def _find(
        cls, key: str, methods: tuple[str, ...], place: str, name: str, home: Path
    ) -> Self | None:
        """None for a built-in one, which has no `place`. A file's path is relative to `home`."""
        if not place:
            return None
        is_file = _is_file(place)
        path = (home / expand_home(place)).absolute() if is_file else _module_file(key, place)
        if not path.is_file():
            raise InputError(f"{key}: there is no file {path}")
        return cls(key, methods, place, name, path, path.read_bytes())

    @cached_property
    def checksum(self) -> str:
        return hashlib.sha256(self.source).hexdigest()

    def load(self) -> Any:
        """Run the user's code, and give the class."""
        place, name = self.place, self.class_name
        if not _is_file(place) and _module_file(self.key, place).read_bytes() != self.source:
            raise AnfisError(f"{place} differs from when the sweep began")
        try:
            module = self._run_source() if _is_file(place) else importlib.import_module(place)
        except (Exception, SystemExit) as error:
            raise InputError(
                f"{self.key}: loading {place} failed: {type(error).__name__}: {error}"
            ) from error
        found = getattr(module, name, None)
        if not (callable(found) and all(hasattr(found, method) for method in self.methods)):
            methods = " and ".join(f"a method {method}()" for method in self.methods)
            raise InputError(
                f"{self.key}: {place} has no class '{name}' with {methods}."
                f"{suggestion(name, set(vars(module)) - {name})}"
            )
        return found

    def _run_source(self) -> types.ModuleType:
        module = types.ModuleType(f"anfis_own_{self.checksum[:16]}")
        module.__file__ = str(self.path)
        sys.modules[module.__name__] = module
        exec(compile(self.source, self.path, "exec", dont_inherit=True), vars(module))
        return module


def _is_file(place: str) -> bool:
    return place.endswith(".py")


def _module_file(key: str, place: str) -> Path:
    # importlib.util.find_spec would import, and so run, the parent packages.
    parents, spec = "", None
    for part in place.split("."):
        within = list(spec.submodule_search_locations or []) if spec else None
        finders = [importlib.machinery.PathFinder] if spec else sys.meta_path
        found = (finder.find_spec(part, within) for finder in finders if part)
        if not (spec := next(filter(None, found), None)):
            raise InputError(f"{key}: no module named '{parents}{part}' is installed")
        parents += f"{part}."
    if not (spec and spec.has_location and spec.origin):
        raise InputError(f"{key}: the module '{place}' has no source file")
    return Path(spec.origin)
