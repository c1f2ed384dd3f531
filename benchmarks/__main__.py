"""`python -m benchmarks [NAME...]` prints the tables of docs/results.md and docs/speed.md."""

import sys
from importlib import import_module

NAMES = ("peers", "objectives", "scaling", "commands")
NAMES += ("searches", "bounds", "accuracy", "contributions")

for name in sys.argv[1:] or NAMES:
    if name not in NAMES:
        sys.exit(f"no benchmark '{name}': choose from {', '.join(NAMES)}")
    getattr(import_module(f"benchmarks.{name}"), name)()
