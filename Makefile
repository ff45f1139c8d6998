# Every target sets up what it needs. They ask only for Python 3.11+, and demo-neo4j for Java and Maven.

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

.PHONY: demo demo-neo4j test test-long lint bench constraints

demo: $(INSTALLED)
	$(BIN)/reelgraph demo

demo-neo4j: $(INSTALLED)
	$(BIN)/reelgraph demo --neo4j

# Two workers, each with a core and a Neo4j of its own.
test: $(INSTALLED)
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder -m "not long"

# The checks on the largest data. Then, on each store, 25 kills in each command that writes.
test-long: $(INSTALLED)
	$(BIN)/pytest -m long
	REELGRAPH_KILLS=25 $(BIN)/pytest tests/faults/test_kills.py

# Needs REELGRAPH_DATA, Java and Maven, and about two hours. RecTools asks for an older pandas than it needs.
bench: $(INSTALLED)
	$(BIN)/pip install --quiet -c constraints.txt -e ".[bench]"
	$(BIN)/pip install --quiet --no-deps rectools==0.19.0
	for name in peers reading genres traits graph walk serving live commands imdb cluster ranking "traits accuracy"; do \
		$(BIN)/python -m benchmarks.$$name || exit; done

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Pins the newest releases, for every platform and every Python from 3.11 on. It does not need the
# old pins to install, so it also mends them.
constraints: | $(BIN)/pip
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --upgrade \
		--no-annotate --custom-compile-command "make constraints" --quiet --output-file constraints.txt

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[test,lint]"
	touch $@

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Reelgraph needs Python 3.11+. Name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)
