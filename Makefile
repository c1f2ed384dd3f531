PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo papers test lint bench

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

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-%: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[$*]"
	touch $@

# The peers pin an old NumPy, so they get an environment of their own.
.venv-peers/installed: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet --requirement $<
	touch $@
