"""Where compiled code is kept, and the options that it is compiled with."""

import atexit
import hashlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import FunctionCache
from numba.core.registry import cpu_target

PROCESSOR = cpu_target.target_context.codegen().magic_tuple()
"""The system, the processor's name and its features, as Numba compiles for them."""
_SOURCES = ("**/compiled/*.py", "model/shapes/*.py")


def _fingerprint() -> str:
    """Of everything that compiled code depends on.

    Numba notices edits to a function's own file only. It does tell processors apart, but in an
    index that it writes without a lock, so two kinds of node that share a home can mix theirs up.
    """
    package = Path(__file__).parents[1]
    sources = sorted(path for pattern in _SOURCES for path in package.glob(pattern))
    toolchain = repr((PROCESSOR, numba.__version__, sys.version)).encode()
    return hashlib.sha256(b"".join([toolchain, *map(Path.read_bytes, sources)])).hexdigest()[:16]


def _cache_folder() -> Path:
    try:
        root = Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("anfis"))
        folder = root.expanduser() / _fingerprint()
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):
        # A read-only home, or none. Workers inherit the setting, so that only the parent compiles.
        temporary = os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(prefix="anfis-")
        atexit.register(shutil.rmtree, temporary, ignore_errors=True)
        return Path(temporary, _fingerprint())
    return folder


# Numba reads its settings from the environment again if that has changed, so let it do that first.
_folder = _cache_folder()
numba.core.config.reload_config()
numba.core.config.CACHE_DIR = str(_folder)

# Kernels never allocate, so reference counting is left out: it would cost more than some loops.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
inlined = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)


class _SelfContained(FunctionCache):
    """Kernels need nothing of Numba's run time, whose set-up would take a quarter of a second."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        return self._load_overload(signature, context)


def kernel(function: Callable[..., Any]) -> Any:
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    compiled._cache = _SelfContained(function)
    return compiled
