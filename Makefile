# Each target sets up what it needs in VENV. Only Python 3.11 or later has to be there.
VENV ?= .venv
BIN := $(VENV)/bin
IS_RECENT := import sys; sys.exit(sys.version_info < (3, 11))
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$name -c '$(IS_RECENT)' 2>/dev/null && echo $$name && break; done)
PIP_INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --no-compile

.PHONY: demo test test-windows lint venv

demo: $(VENV)/installed
	@$(BIN)/sidelong models download || echo "The demo goes on without the model files."
	$(BIN)/sidelong demo

# One thread each, or the two workers' numerical libraries fight over the cores.
test: $(VENV)/installed-dev
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OPENCV_FOR_THREADS_NUM=1 \
		$(BIN)/python -m pytest --numprocesses 2 --dist loadfile -ra $(PYTEST_ARGS)

# Windows' own Python under Wine. It is slow, and no part of .ci/run.
test-windows: $(VENV)/bin/uv
	PATH="$(abspath $(BIN)):$$PATH" tests/windows/run $(PYTEST_ARGS)

lint: $(VENV)/installed-dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/lint-imports
	$(BIN)/deptry .
	$(BIN)/mypy

venv: $(BIN)/pip

$(BIN)/pip:
	$(if $(PYTHON),,$(error Sidelong needs Python 3.11 or later. Install it, or name it: make PYTHON=/path/to/python))
	$(PYTHON) -m venv $(VENV)

$(VENV)/bin/uv: | venv
	$(PIP_INSTALL) uv

$(VENV)/installed: pyproject.toml | venv
	$(PIP_INSTALL) --editable .
	@touch $@

$(VENV)/installed-dev: pyproject.toml | venv
	$(PIP_INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/installed
