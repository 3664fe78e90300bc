@echo off
rem What "make run" and "make test" do, for Windows. Set PYTHON to choose the interpreter.
setlocal
cd /d "%~dp0"
if not defined PYTHON set "PYTHON=py -3"
if "%~1"=="run" goto install
if "%~1"=="test" goto install
echo Usage: .\make run, or .\make test
exit /b 2

:install
fc /b pyproject.toml .venv\installed.toml >nul 2>nul && goto %~1
%PYTHON% -m venv .venv || exit /b 1
.venv\Scripts\python -m pip install --quiet --disable-pip-version-check --editable ".[dev]" || exit /b 1
copy /y pyproject.toml .venv\installed.toml >nul
goto %~1

:run
.venv\Scripts\python main.py %2 %3 %4 %5 %6 %7 %8 %9
exit /b %errorlevel%

:test
.venv\Scripts\python -m pytest -q -n auto --maxprocesses 4 -m "not slow" %2 %3 %4 %5 %6 %7 %8 %9
exit /b %errorlevel%
