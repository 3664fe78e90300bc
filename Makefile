PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
NEED := PYTHON='$(PYTHON)' sh resources/install-system-libraries.sh
ON_A_SCREEN := sh tests/platforms/desktop.sh
WINDOWS_PYTHON := packaging/wine.sh build/wine/python/python.exe
BUNDLER := build/bundle/venv

.PHONY: run test test-slow check docs benchmark system-libraries browser
.PHONY: bundle bundle-linux bundle-windows test-windows test-wayland test-installs screen wine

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

# Archives in dist/ that run with no Python. Each is unpacked elsewhere, and tried.
bundle: bundle-linux bundle-windows

bundle-linux: $(BUNDLER)/.installed screen
	@command -v strip >/dev/null || $(NEED) binutils
	@ls /usr/share/doc/libicu*/copyright >/dev/null 2>&1 || $(NEED) icu-devtools
	rm -f dist/hvgui-*-linux.tar.gz
	$(BUNDLER)/bin/python packaging/bundle.py
	$(ON_A_SCREEN) $(PYTHON) -m tests.platforms.smoke dist/hvgui-*-linux.tar.gz

bundle-windows: wine
	rm -f dist/hvgui-*-windows.zip
	$(WINDOWS_PYTHON) packaging/bundle.py
	$(ON_A_SCREEN) $(PYTHON) -m tests.platforms.smoke dist/hvgui-*-windows.zip

test-windows: wine
	PYTHONPATH='Z:$(CURDIR)/build/wine/testing' HVGUI_TEST_PLATFORM=windows $(ON_A_SCREEN) \
		$(WINDOWS_PYTHON) -m pytest -q -p no:cacheprovider -m 'not slow' $(ARGS) \
		tests/platforms/windows_checks.py tests/cli/test_platforms.py tests/base tests/gui/test_saving.py

test-wayland: $(INSTALLED) screen
	@$(NEED) weston
	$(ON_A_SCREEN) sh tests/platforms/wayland.sh $(BIN)/python -m pytest -q -m 'not slow' $(ARGS) \
		tests/gui/test_saving.py tests/platforms/wayland_checks.py

test-installs: screen
	PYTHON='$(PYTHON)' $(ON_A_SCREEN) sh tests/platforms/installs.sh

screen: | system-libraries
	@command -v xvfb-run >/dev/null || $(NEED) xvfb
	@$(NEED) xauth openbox xdotool

wine: screen
	packaging/wine.sh --install

# Apart from .venv, so that no tool of development, and not the GPL av, can get into a bundle.
$(BUNDLER)/.installed: pyproject.toml | system-libraries
	$(PYTHON) -m venv --clear $(BUNDLER)
	$(BUNDLER)/bin/python -m pip install --quiet --disable-pip-version-check --no-compile '.[heic]' pyinstaller
	touch $@

$(INSTALLED): pyproject.toml | system-libraries
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python -m compileall -q hvgui
	touch $@

system-libraries:
	@$(NEED)

# After the libraries, because only one apt-get can run at a time.
browser: | system-libraries
	@$(NEED) chromium \
		|| echo 'Chromium could not be installed, so the tests that need it will be skipped.'
