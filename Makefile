PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: run test check docs benchmark system-libraries

run: $(INSTALLED) system-libraries
	$(BIN)/python main.py $(ARGS)

test: $(INSTALLED) system-libraries
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 $(ARGS)

check: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The generated parts of the manual: the reference page, the gallery and the film.
docs: $(INSTALLED) system-libraries
	$(BIN)/python -m tests.manual.reference
	$(BIN)/python -m tests.manual.gallery
	$(BIN)/python -m tests.manual.screenshots

benchmark: $(INSTALLED) system-libraries
	$(BIN)/python -m tests.benchmarks.drag
	$(BIN)/python -m tests.benchmarks.launch

$(INSTALLED): pyproject.toml | system-libraries
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python -m compileall -q hvgui
	touch $@

system-libraries:
	@PYTHON='$(PYTHON)' sh resources/install-system-libraries.sh
