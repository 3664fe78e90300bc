"""The export dialog: its preview, its memory, its named styles, and what it copies."""

import shlex

from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from hvgui.cli import main
from hvgui.gui.pane.labels_dialog import LabelsDialog
from hvgui.gui.transfer.export_dialog import ExportDialog
from tests.driving import run_events, settle, show_panel, wait_until


def dialog_of(window):
    pane = show_panel(window, "laplace")
    pane.choose_export()
    run_events(1)
    return next(each for each in pane.findChildren(ExportDialog) if each.isVisible())


def choose_style(form, name):
    form.styles.setCurrentText(name)
    form.styles.activated.emit(form.styles.currentIndex())


def test_the_copied_command_makes_the_file_that_save_makes(window, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    dialog = dialog_of(window)
    choose_style(dialog.style_form, "Paper, both columns")
    dialog.style_form.theme.show_choice("print")
    QTest.keyClicks(dialog.plot_form.labels["x"], "my $z$")
    QTest.keyClicks(dialog.plot_form.limits["y"], "0:2")
    plot = dialog.preview.view.page.figure.plots[0]
    assert (plot.x.label, plot.y.high) == ("my $z$", 2)
    dialog.copy_command.click()
    assert main(shlex.split(QGuiApplication.clipboard().text())[1:]) == 0
    dialog.save_to(tmp_path / "saved.pdf")
    wait_until((tmp_path / "saved.pdf").exists, seconds=120)
    assert (tmp_path / "saved.pdf").read_bytes() == (tmp_path / "laplace.pdf").read_bytes()


def test_a_bad_size_is_explained_and_cannot_be_saved(window):
    dialog = dialog_of(window)
    dialog.style_form.size_field.setEditText("0x6cm")
    assert ("above zero" in dialog.remark.text(), dialog.save.isEnabled()) == (True, False)
    dialog.style_form.size_field.setEditText("8x6cm")
    assert ("no room" in dialog.remark.text(), dialog.save.isEnabled()) == (True, True)


def test_settings_and_named_styles_outlive_the_window(open_window):
    dialog = dialog_of(open_window())
    dialog.menus["format"].show_choice("svg")
    dialog.style_form.font_size.setText("9,5")
    dialog.style_form.keep_as("My <journal>")
    dialog.style_form.bare.click()
    dialog.copy_command.click()
    dialog.reject()
    later = dialog_of(open_window())
    form = later.style_form
    assert (later.export.format, form.page_style.bare, form.styles.currentIndex()) == (
        "svg",
        True,
        -1,
    )
    choose_style(form, "My <journal>")
    assert (form.page_style.font_size, form.page_style.bare) == (9.5, False)
    form.forget.click()
    assert form.styles.findText("My <journal>") == -1


def test_copy_puts_vectors_beside_the_bitmap_unless_more_has_been_copied(window):
    clipboard, pane = QGuiApplication.clipboard(), show_panel(window, "laplace")
    pane.copy_figure()
    wait_until(lambda: not window.compute.busy("copy"), seconds=120)
    mime = clipboard.mimeData()
    assert clipboard.image().size().toTuple() == (1920, 1080)
    assert mime.data("application/pdf").startsWith(b"%PDF")
    assert b"<svg" in mime.data("image/svg+xml").data()
    pane.copy_figure()
    clipboard.setText("mine")
    wait_until(lambda: not window.compute.busy("copy"), seconds=120)
    assert clipboard.text() == "mine"


def test_own_labels_are_typed_on_a_plot_and_survive_going_home(window):
    pane = show_panel(window, "laplace")
    pane.view.explorer.ask_for_labels("errors")
    dialog = pane.findChild(LabelsDialog)
    dialog.fields["y"].setText(r"$\alpah$")
    dialog.accept()
    assert "not known" in dialog.remark.text()
    dialog.fields["y"].setText("Fehler")
    dialog.accept()
    pane.view.explorer.go_home()
    assert settle(pane).view.page.figure.plot("errors").y.label == "Fehler"
