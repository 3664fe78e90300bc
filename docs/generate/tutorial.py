"""python -m docs.generate.tutorial: follow the tutorial in the real window, and photograph it."""

from pathlib import Path

from tests.benchmarks.desktop import open_window  # isort: skip  (it must come before numpy)

from PySide6.QtTest import QTest

from hvgui.gui.shell.toolbar import Toolbar
from hvgui.gui.transfer.export_dialog import ExportDialog
from tests.driving import KEY, push, run_events, settle, wait_until

_IMAGES = Path(__file__).parents[1] / "images"
_WORDS = """\
Paper of reflectance $s$ lies under a lamp, whose dimmer is at $h$:
$$x = s\\,h^a + \\text{noise}$$
> How white is the paper?"""


def photograph(window, widget, name):
    run_events(300)
    wait_until(lambda: not window.compute.busy())
    run_events(100)
    assert widget.grab().save(str(_IMAGES / f"tutorial-{name}.png"))


def type_a_model(window):
    window.area.begin_with("own-model")
    pane = settle(window.area.pane())
    field = pane.sidebar.form.controls["f"].field
    field.selectAll()
    QTest.keyClicks(field, "s h^a")
    QTest.keyClick(field, KEY.Key_Return)
    pane.editor.set(**{"let.a": 1.5})
    photograph(window, window, "formula")
    return settle(pane)


def make_three_slides(window, pane):
    buttons = window.findChild(Toolbar).buttons
    editor = window.workspace.editor
    push(buttons["Lecture"])
    push(window.organiser.buttons["Add words"])
    QTest.keyClicks(editor.title, "Paper under a dimmer")
    editor.words.setPlainText(_WORDS)
    push(editor.add_line_step)
    photograph(window, window, "words")
    push(window.organiser.buttons["Edit words"])
    pane.editor.toggle_reveal()
    push(buttons["Add slide"])
    window.lecture.reword(title="Predict the estimate")
    for change in (pane.editor.toggle_reveal, lambda: pane.editor.set(**{"let.a": 2})):
        change()
        photograph(window, window, "steps")
        push(window.organiser.slides.changed.buttons["Add as step"])
    push(buttons["Compare"])
    wait_until(window.area.side_by_side)
    window.area.pane().editor.set(**{"let.a": 1})
    push(buttons["Add slide"])
    assert [(len(each.scenes), len(each.steps)) for each in window.lecture.slides] == [
        (0, 1),
        (1, 2),
        (2, 0),
    ]


def export_a_figure(window):
    window.lecture.go_to(1, step=1)
    run_events(100)
    pane = settle(window.area.pane())
    pane.choose_export()
    dialog = pane.findChild(ExportDialog)
    styles = dialog.style_form.styles
    styles.setCurrentText("Paper, both columns")
    styles.activated.emit(styles.currentIndex())
    photograph(window, dialog, "export")
    dialog.reject()


def main():
    window = open_window(1280, 720)
    make_three_slides(window, type_a_model(window))
    export_a_figure(window)
    window.close_without_asking()


if __name__ == "__main__":
    main()
