# Every target sets up .venv first, if it has to.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
C45ENS := $(BIN)/c45ens
# constraints.txt pins the versions behind the committed results.
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

READY := $(VENV)/.ready
DEV := $(VENV)/.dev
PEERS := $(VENV)/.peers
CYTHON := $(shell find c45ens -name "*.pyx" -o -name "*.pxd")

.PHONY: install test lint demo reproduce bench sanitize check-installs

install: $(READY)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(READY): pyproject.toml setup.py constraints.txt $(CYTHON) | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

$(DEV): pyproject.toml | $(READY)
	$(INSTALL) --editable ".[dev]"
	touch $@

# Weka's jars are all that is needed of its Python wrapper. A peer that will not install is left out.
$(PEERS): pyproject.toml | $(READY)
	-$(INSTALL) --editable ".[bench]"
	-$(INSTALL) --no-deps python-weka-wrapper3
	touch $@

test: $(READY) $(DEV)
	$(BIN)/pytest --quiet --numprocesses 2 --dist worksteal

lint: $(READY) $(DEV)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(abspath $(BIN)):$$PATH" cython-lint $(CYTHON)
	$(BIN)/mypy
	$(BIN)/lint-imports

demo: $(READY)
	$(C45ENS) run configs/quick.yaml

reproduce: $(READY)
	$(C45ENS) run configs/paper.yaml
	$(C45ENS) report --results results/paper

bench: $(READY) $(PEERS)
	$(BIN)/python -m benchmarks.peers $(ARGS)
	$(BIN)/python -m benchmarks.robust accuracy
	$(BIN)/python -m benchmarks.robust time
	$(BIN)/python -m benchmarks.robust suspects

sanitize: $(READY) $(DEV)
	scripts/sanitize.sh $(BIN)/python $(ARGS)

check-installs: $(READY) $(DEV)
	scripts/check_installs.sh $(BIN)/python $(ARGS)

include studies.mk
