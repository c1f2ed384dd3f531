"""`python -m benchmarks [--quick] [NAME...]` prints the tables of measured figures in docs/."""

import argparse
from importlib import import_module

from benchmarks import harness

BY_MODULE = {
    "peers": ["peers"],
    "beside_catboost": ["train_public", "train_generated"],
    "estimator": ["estimator"],
    **{name: [name] for name in ("objectives", "scaling", "commands", "suite", "gaps")},
    "readable": ["readable", "rule_counts"],
    "designs": ["designs"],
    **{name: [name] for name in ("accuracy", "searches", "bounds", "contributions")},
}
MODULES = {name: module for module, names in BY_MODULE.items() for name in names}
QUICK = ["peers", "train_public", "train_generated", "estimator", "suite", "gaps", "readable"]

parser = argparse.ArgumentParser("python -m benchmarks")
parser.add_argument("names", nargs="*", help=f"some of: {', '.join(MODULES)}")
parser.add_argument("--quick", action="store_true", help="one split, and fewer tables")
given = parser.parse_args()
if unknown := set(given.names) - set(MODULES):
    parser.error(f"no benchmark '{unknown.pop()}': choose from {', '.join(MODULES)}")
harness.is_quick = given.quick
harness.warm_up()
for name in given.names or (QUICK if given.quick else MODULES):
    try:
        getattr(import_module(f"benchmarks.{MODULES[name]}"), name)()
    except harness.Unavailable as reason:
        print(f"\nSkipped {name}: {reason}")
