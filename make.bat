@echo off
rem What "make run" and "make test" do, for Windows. Set PYTHON to choose the interpreter.
setlocal
cd /d "%~dp0"
if not defined PYTHON set "PYTHON=py -3"
rem The arguments as typed: taken one by one, they would be split at every "=" and ",".
set WORDS=%*
if "%~1"=="run" goto check
if "%~1"=="test" goto check
echo Usage: .\make run, or .\make test
exit /b 2

:check
if not exist .venv\installed.toml goto install
fc /b pyproject.toml .venv\installed.toml >nul
if not errorlevel 1 goto %~1

:install
%PYTHON% -m venv .venv
if errorlevel 1 exit /b 1
.venv\Scripts\python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
if errorlevel 1 exit /b 1
copy /y pyproject.toml .venv\installed.toml >nul
goto %~1

:run
.venv\Scripts\python main.py %WORDS:*run=%
exit /b %errorlevel%

:test
.venv\Scripts\python -m pytest -q -n auto --maxprocesses 4 -m "not slow" %WORDS:*test=%
exit /b %errorlevel%
