PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet -c constraints.txt
# GraKeL's latest release declares Python 3.12 as its last, but builds from source and passes our tests on later ones.
GRAKEL := $(INSTALL) --ignore-requires-python grakel
PYTEST := OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 NUMBA_NUM_THREADS=1 \
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist worksteal

.PHONY: run test lint test-end-to-end test-slow test-install test-asv test-bench bench bench-scale dev constraints

run: .venv/.run  ## The vertex-minor study; ARGS='seeds=5' adds settings
	$(BIN)/python -m bench_core suite=vertex_minor $(ARGS)

test: lint  ## Lint, types and tests
	$(PYTEST)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

test-end-to-end: .venv/.dev  ## Whole runs, the docs' examples and the plugin contract
	$(PYTEST) -m 'end_to_end and not slow'

test-slow: .venv/.dev  ## The longer checks
	$(PYTEST) -m slow

test-install: .venv/.dev  ## A wheel, and an install from git, each in a clean environment
	tests/clean_install.sh $(BIN)/python

test-asv: .venv/.dev  ## asv check, and one quick benchmark
	$(BIN)/asv check --python=same
	$(BIN)/asv run --python=same --quick --dry-run --show-stderr --bench "VertexMinor.*'spectral', 8"

test-bench: .venv/.dev  ## The harness of `make bench`, on one tiny row
	$(BIN)/python -m suites.peers orbits

bench: .venv/.peers  ## Every engine beside its fastest peer; ARGS='gbs solver' picks topics
	$(BIN)/python -m suites.peers $(ARGS)

bench-scale: .venv/.run  ## The framework's cost for a cell, memory at ten times the default sizes, and the clock's intervals
	$(BIN)/python -m suites.scale $(ARGS)

dev: .venv/.dev  ## Install the development tools, asv among them

constraints: .venv/.peers  ## Pin what is installed now
	$(BIN)/python -m pip freeze --all --exclude-editable --exclude pip | sed -E 's/\+cpu$$//; /^(cuda-|nvidia-|triton=)/d' > constraints.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e .
	-$(GRAKEL)
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[chem,cluster,dev]'
	$(GRAKEL)
	touch $@ .venv/.run

.venv/.peers: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) -e '.[chem,cluster,dev,peers]'
	$(GRAKEL)
	touch $@ .venv/.dev .venv/.run
