PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed

.PHONY: run test test-slow check docs benchmark system-libraries browser

run: $(INSTALLED) system-libraries
	$(BIN)/python main.py $(ARGS)

test: $(INSTALLED) system-libraries
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 -m 'not slow' $(ARGS)

# The exhaustive sweeps over every panel and preset, and the web page in a browser.
test-slow: $(INSTALLED) system-libraries browser
	$(BIN)/python -m pytest -q -n auto --maxprocesses 4 -m slow $(ARGS)

check: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The generated parts of the manual: the reference page, the gallery and the film.
docs: $(INSTALLED) system-libraries
	$(BIN)/python -m docs.generate.reference
	$(BIN)/python -m docs.generate.gallery
	$(BIN)/python -m docs.generate.screenshots
	$(BIN)/python -m docs.generate.tutorial

benchmark: $(INSTALLED) system-libraries
	$(BIN)/python -m tests.benchmarks.drag
	$(BIN)/python -m tests.benchmarks.clicker
	$(BIN)/python -m tests.benchmarks.launch

$(INSTALLED): pyproject.toml | system-libraries
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python -m compileall -q hvgui
	touch $@

system-libraries:
	@PYTHON='$(PYTHON)' sh resources/install-system-libraries.sh

# After the libraries, because only one apt-get can run at a time.
browser: | system-libraries
	@PYTHON='$(PYTHON)' sh resources/install-system-libraries.sh chromium \
		|| echo 'Chromium could not be installed, so the tests that need it will be skipped.'
