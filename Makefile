PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test science lint

run: .venv/.run
	$(BIN)/python -m core app $(ARGS)

test: .venv/.test
	$(BIN)/python -m pytest -n 2 --dist loadfile -m "not science$(if $(ALL),, and not slow)" $(ARGS)

science: .venv/.test
	WMLAB_ALL_SEEDS=1 $(BIN)/python -m pytest -n 2 -m science $(ARGS)

lint: .venv/.test
	$(BIN)/ruff check . .ci
	$(BIN)/ruff format --check . .ci
	$(BIN)/mypy

.venv/.run: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/.test: .venv/.run pyproject.toml
	$(BIN)/python -m pip install --quiet --editable ".[test]"
	touch $@
