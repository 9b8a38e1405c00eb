# Needs only Python 3.11 or later. Each target sets up .venv first.
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN = $(VENV)/Scripts
else
PYTHON ?= python3
BIN = $(VENV)/bin
endif
VENV ?= .venv
PIP = $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: demo test test-llm wheels lint format dev clean

demo: $(VENV)/.emplot
	$(BIN)/emplot analyze examples/the-ferry-bell.txt -o out

# `emplot models` looks for Ollama only on this computer, so with this address it leaves a running server alone.
test: dev
	OLLAMA_HOST=ollama.invalid $(BIN)/emplot models
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

# Installs and starts a real Ollama server with a small model. Not part of `test`.
test-llm: dev
	$(BIN)/python -m pytest -s tests/causality/llm/live_ollama.py $(ARGS)

# Downloads the dependencies' wheels for macOS, Windows and Linux, and names the libraries that they lack.
wheels: | $(VENV)/pyvenv.cfg
	$(PIP) lief uv
	$(BIN)/python .ci/wheels.py $(ARGS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

dev: $(VENV)/.emplot-dev

clean:
	rm -rf $(VENV) out build dist

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and 'emplot needs Python 3.11 or later. Name one, as in: make demo PYTHON=python3.12')"
	$(PYTHON) -m venv $(VENV) || (rm -f $@; exit 1)

$(VENV)/.emplot: pyproject.toml | $(VENV)/pyvenv.cfg
	@echo "Installing emplot into $(VENV). The first time takes a few minutes."
	$(PIP) -e .
	@touch $@

$(VENV)/.emplot-dev: pyproject.toml | $(VENV)/pyvenv.cfg
	@echo "Installing emplot and its development tools into $(VENV). The first time takes a few minutes."
	$(PIP) -e ".[dev,llm]"
	@touch $(VENV)/.emplot $@
