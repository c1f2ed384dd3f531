"""Where compiled code is kept, and the options that it is compiled with."""

import atexit
import hashlib
import os
import shutil
import tempfile
from pathlib import Path

import numba
import platformdirs

_SOURCES = ("compiled/*.py", "shapes/*.py")


def _cache_folder() -> Path:
    """Numba notices edits to a function's own file only, so the folder is named after them all."""
    package = Path(__file__).parent.parent
    sources = sorted(path for pattern in _SOURCES for path in package.glob(pattern))
    version = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("anfis")
    try:
        folder = Path(root, version)
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        # A read-only home. Workers inherit the setting, so that only the parent compiles.
        root = os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(prefix="anfis-")
        atexit.register(shutil.rmtree, root, ignore_errors=True)
    return Path(root, version)


# Numba reads its settings from the environment again if that has changed, so let it do that first.
_folder = _cache_folder()
numba.core.config.reload_config()
numba.core.config.CACHE_DIR = str(_folder)

# Kernels never allocate, so reference counting is left out: it would cost more than some loops.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
kernel = numba.njit(cache=True, nogil=True, **_OPTIONS)
inlined = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)
