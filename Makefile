PYTHON ?= python3
BIN := .venv/bin
# Only wheels: without one, pip would spend minutes failing to build LLVM's bindings.
INSTALL := $(BIN)/pip install --quiet --only-binary :all: --constraint constraints.txt --editable
UNSUPPORTED := { echo "Cannot install with $$($(PYTHON) --version 2>&1) on $$(uname -sm)." \
	"The pinned versions have wheels for CPython 3.11 to 3.14, on Linux with glibc 2.28 or later" \
	"(x86-64 or Arm) and on macOS 12 or later (Apple silicon)." \
	"To choose another Python: make PYTHON=python3.13" >&2; exit 1; }

.PHONY: install demo papers test lint bench bench-quick

install: .venv/installed

demo: install
	$(BIN)/anfis sweep configs/mackey-glass.yaml
	$(BIN)/anfis rank configs/mackey-glass.yaml

papers: install
	for name in papers tlbo hho; do \
		$(BIN)/anfis sweep configs/$$name.yaml && $(BIN)/anfis rank configs/$$name.yaml || exit; \
	done

test: .venv/installed-dev
	$(BIN)/pytest -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# All tables, or some: make bench TABLES="peers accuracy"
bench: .venv/installed-bench .venv-peers/installed
	$(BIN)/python -m benchmarks $(TABLES)

bench-quick: .venv/installed-bench .venv-peers/installed
	$(BIN)/python -m benchmarks --quick $(TABLES)

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 14))' || $(UNSUPPORTED)
	$(PYTHON) -m venv .venv
	$(INSTALL) . || $(UNSUPPORTED)
	$(BIN)/python -m compileall -q anfis_cli
	touch $@

.venv/installed-%: .venv/installed
	$(INSTALL) ".[$*]"
	touch $@

# The peers pin an old NumPy, so they get an environment of their own.
.venv-peers/installed: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet --requirement $<
	touch $@
