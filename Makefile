PYTHON ?= python3
PYTHONS ?= python3.11 python3.12 python3.13
VENV ?= .venv
BIN = $(VENV)/bin

PEERS_VENV ?= .venv-peers
# The newest releases that run on Python 3.11. aima's own requirements are for its chapters on learning.
PEERS = ortools==9.15.6755 cpmpy==1.1.1 pycsp3==2.6.1 nucs==14.1.0 python-constraint2==2.9.0 open-spiel==2.0.2 chess==2.0.0 \
	easyAI==2.0.12 up-fast-downward==1.0.0 "--no-deps --ignore-requires-python aima==2024.9.28"

.PHONY: run web test deep fuzz test-install check bench

run: $(VENV)/installed
	$(BIN)/solve specs/queens8.yaml --backend cpsat

# make web [FOLDER=folder or spec]
web: $(VENV)/installed-web
	$(BIN)/solve web $(if $(FOLDER),"$(FOLDER)")

test: $(VENV)/installed-dev
	$(BIN)/pytest -q -n auto

# Installs what is committed, in several ways and on each Python. It takes minutes and the network, so CI leaves it out.
test-install: $(VENV)/installed-dev
	PATH="$(abspath $(BIN)):$$PATH" tests/installed/run.sh $(PYTHONS)

check: $(VENV)/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# These two take long. docs/testing.md says how to run a part.
deep: $(VENV)/installed-dev
	$(BIN)/python -m tests.deep.constraints
	$(BIN)/python -m tests.deep.explanations
	$(BIN)/python -m tests.deep.misuse
	$(BIN)/python -m tests.deep.rules
	$(BIN)/python -m tests.deep.derived

fuzz: $(VENV)/installed-dev
	$(BIN)/pip install -q atheris
	$(BIN)/python -m tests.deep.fuzz

# make bench [DATA=folder of public instances] [ROWS="playouts perft jobs suite"]
BENCH = --peers $(PEERS_VENV) $(if $(DATA),--data "$(DATA)") $(filter --dry-run,$(ROWS))
TABLES = $(filter jobs suite ace own,$(ROWS))
SPEED_ROWS = $(filter-out jobs suite ace own --dry-run,$(ROWS))
bench: $(VENV)/installed $(PEERS_VENV)/installed
	$(if $(if $(ROWS),$(SPEED_ROWS),all),$(BIN)/python -m benchmarks.speed $(BENCH) $(SPEED_ROWS))
	$(if $(if $(ROWS),$(TABLES),all),$(BIN)/python -m benchmarks.optimisation $(BENCH) $(TABLES))

# A peer that cannot be installed becomes a row that says so.
$(PEERS_VENV)/installed: Makefile
	$(PYTHON) -m venv $(PEERS_VENV)
	for peer in $(PEERS); do $(PEERS_VENV)/bin/pip install -q $$peer || true; done
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e .
	touch $@

$(VENV)/installed-web: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q -e ".[web]"
	touch $@ $(VENV)/installed

$(VENV)/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q --no-compile -e ".[dev]"
	touch $@ $(VENV)/installed $(VENV)/installed-web
