import ctypes.util
import subprocess
import sys

import pytest

# Like MKL's, OpenMP's limit holds only for the thread that sets it.
PROGRAM = """
import ctypes, sys, threading
openmp, together = ctypes.CDLL(sys.argv[1]), threading.Barrier(3)
from anfis_cli.training.threads import Threads

def limit(_):
    together.wait()
    return openmp.omp_get_max_threads()

with Threads(3) as threads:
    print(threads.map(limit, range(3)))
print(openmp.omp_get_max_threads())
"""


def test_every_thread_limits_its_libraries_and_the_callers_limit_comes_back(monkeypatch):
    if not (library := ctypes.util.find_library("gomp")):
        pytest.skip("libgomp is not installed")
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM, library], text=True)
    assert printed.splitlines() == ["[1, 1, 1]", "4"]
