"""What tests/cli/test_platforms.py acts out, done for real. `make test-windows` runs it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="it is about Windows")

ROOT = Path(__file__).parents[2]
HVGUI = [sys.executable, str(ROOT / "main.py")]
WINDOWLESS = [str(Path(sys.executable).with_name("pythonw.exe")), str(ROOT / "main.py")]
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def run(*words, **options):
    return subprocess.run(words, input=b"", capture_output=True, timeout=120, **options)


def test_a_file_that_is_open_elsewhere_is_kept_and_the_refusal_says_why(tmp_path):
    (path := tmp_path / "em.csv").write_bytes(b"old")
    with path.open("rb"):
        result = run(*HVGUI, "export", "laplace", "-o", path)
    assert result.returncode == 2
    assert b"may be open in another program" in result.stderr
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])


@pytest.mark.parametrize("words", ["list gbr", "run laplace", "--help"])
def test_a_closed_pipe_is_no_fault(words):
    with subprocess.Popen([*HVGUI, *words.split()], **PIPES) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_greek_reaches_a_file(tmp_path):
    with (tmp_path / "list.txt").open("wb") as file:
        subprocess.run([*HVGUI, "list", "gbr"], **PIPES | {"stdout": file}, check=True)
    assert "λ" in (tmp_path / "list.txt").read_text("utf-8")


def test_a_tilde_is_the_profile(tmp_path):
    profile = os.environ | {"USERPROFILE": str(tmp_path)}
    assert run(*HVGUI, "export", "laplace", "-o", r"~\λ.csv", env=profile).returncode == 0
    assert (tmp_path / "λ.csv").is_file()


def test_it_prints_and_exports_with_no_console_and_no_streams(tmp_path):
    def status(*words):
        bare = subprocess.STARTUPINFO(dwFlags=subprocess.STARTF_USESTDHANDLES)
        return subprocess.call(
            words, startupinfo=bare, creationflags=subprocess.DETACHED_PROCESS, timeout=120
        )

    assert status(WINDOWLESS[0], "-c", "import sys; sys.exit(7 * (sys.stdout is None))") == 7
    assert status(*WINDOWLESS, "list", "gbr") == 0
    assert status(*WINDOWLESS, "export", "laplace", "-o", tmp_path / "out.csv") == 0
    assert (tmp_path / "out.csv").is_file()


@pytest.fixture
def make(tmp_path):
    """Runs make.bat beside a main.py that only echoes, in a folder with a space in its name."""
    (folder := tmp_path / "my copy").mkdir()
    (folder / "make.bat").write_bytes((ROOT / "make.bat").read_bytes())
    (folder / "main.py").write_text("import sys; print(sys.argv[1:]); sys.exit(3)")
    (folder / "pyproject.toml").write_text("")
    # A stand-in for pip, so that nothing is fetched.
    (folder / "pip.py").write_text("import sys; print('pip', sys.argv[1:])")
    python = os.environ | {"PYTHON": sys.executable}
    return lambda *words: run("cmd", "/c", r".\make.bat", *words, cwd=folder, env=python)


def test_make_says_how_to_use_it(make):
    result = make()
    assert (result.returncode, result.stdout[:5]) == (2, b"Usage")


def test_make_installs_and_passes_on_the_arguments_and_the_status(make):
    result = make("run", "em", "--set", "means=1,2", "--data", "my table.csv")
    assert b"'--editable', '.[dev]'" in result.stdout
    assert b"['em', '--set', 'means=1,2', '--data', 'my table.csv']" in result.stdout
    assert result.returncode == 3
