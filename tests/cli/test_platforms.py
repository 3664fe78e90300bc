"""What differs on Windows: its streams, its shells and its refusals. Each is acted out here."""

import errno
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from hvgui.base.errors import InputError
from hvgui.base.writing import write_atomically
from hvgui.cli import main
from hvgui.gui.startup import why_qt_is_missing


def test_redirected_output_keeps_its_greek_in_any_code_page(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(file := io.BytesIO(), "cp1252"))
    assert main(["list", "gbr"]) == 0
    assert "λ" in file.getvalue().decode("utf-8")


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL])
def test_a_closed_pipe_is_no_fault(tmp_path, monkeypatch, capsys, code):
    class Closed(io.FileIO):
        def write(self, _):
            raise OSError(code, "The pipe is being closed")

    with io.TextIOWrapper(Closed(tmp_path / "pipe", "w")) as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert main(["run", "laplace"]) == 0
    assert capsys.readouterr().err == ""


def test_it_works_with_no_streams_at_all(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        for name in ("stdout", "stderr"):
            patch.setattr(sys, name, None)
        statuses = [main(["list"]), main(["run", "nonesuch"])]
        for stream in (sys.stdout, sys.stderr):
            stream.close()
    assert statuses == [0, 2]


def test_a_tilde_is_the_home_folder_in_every_path(tmp_path, monkeypatch, capsys):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "mine.csv").write_text("x\n1\n2\n7\n9\n")
    assert main(["export", "robust", "--data", "~/mine.csv", "-o", "~/mine.hvgui"]) == 0
    assert main(["export", "~/mine.hvgui", "-o", "~/all/", "--format", "csv"]) == 0
    assert main(["run", "~/mine.hvgui"]) == 0
    assert json.loads(capsys.readouterr().out)["mean"] == 4.75
    assert len(list((tmp_path / "all").iterdir())) == 1
    assert main(["export", "robust", "--data", "~/mine.csv", "-o", "~/mine.csv"]) == 2


def test_a_file_that_windows_will_not_replace_may_be_open_elsewhere(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    (path := tmp_path / "talk.pdf").write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(InputError, match="may be open in another program"):
        write_atomically(path, b"new")
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (b"old", [path])


def test_a_rival_icu_library_is_named_when_qt_cannot_load(tmp_path, monkeypatch):
    error = ImportError("DLL load failed while importing QtCore: The procedure was not found.")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    assert "icuuc" not in why_qt_is_missing(error)
    (tmp_path / "Library" / "bin").mkdir(parents=True)
    (tmp_path / "Library" / "bin" / "icuuc.dll").touch()
    assert str(tmp_path / "Library" / "bin" / "icuuc.dll") in why_qt_is_missing(error)


def test_qt_works_without_its_import_hook():
    program = (
        "import builtins; plain = builtins.__import__\n"
        "from hvgui.gui.startup import load_qt; load_qt()\n"
        "from PySide6.QtGui import QColor\n"
        "print(builtins.__import__ is plain, QColor('red').name())"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"True", b"#ff0000"]


def test_a_bundle_gives_advice_that_needs_no_checkout(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    monkeypatch.setitem(sys.modules, "av", None)
    assert main(["export", "em", "-o", str(tmp_path / "em.mp4")]) == 2
    assert "no MP4 encoder" in capsys.readouterr().err
    assert "make run" not in why_qt_is_missing(ImportError("libEGL.so.1: cannot open it"))
    assert "Unpack" in why_qt_is_missing(ImportError("DLL load failed"))
