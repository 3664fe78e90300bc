"""A seeded user who does anything at any time in the real window, and mostly does not wait."""

import logging
import random
import sys
from collections import Counter, deque
from contextlib import contextmanager
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QPixmap, QRegion
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QWidget
from shiboken6 import isValid

from hvgui.base.progress import finish
from hvgui.export import ExportTask
from hvgui.figure.page import as_shown
from hvgui.gui.common.widgets import ComboBox, Slider
from hvgui.gui.lecture.file_actions import SHIPPED
from hvgui.gui.transfer.export_dialog import ExportDialog
from hvgui.gui.view.page_view import PageView
from hvgui.lecture import Slide
from hvgui.lecture.files import read_lecture
from hvgui.panels import all_panels
from hvgui.scene import evaluate
from tests import driving
from tests.figures import same_picture

_TYPED = ("0", "1", "2", "0,5", "0.25", "-3", "1e-4", "1e99", "", "many", "1; 2; 3", "s/h + a", "(")
_WORDS = (
    "- a point",
    "$p(x \\mid s)$",
    "$$\\int h$$",
    "$\\frac{",
    "> ask",
    "<b>",
    "![](a.png)",
    "א",
)
_PRESENTER_KEYS = (
    *["PageDown"] * 6, "PageUp", "PageUp", "B", "R", "D", "L", "S", "C", "F", "X", "H", "P",
    "Space", "Z", "Plus",
)  # fmt: skip
_ENDINGS = ("png", "pdf", "svg", "csv", "gif", "pptx", "html")
_LONGEST_JOB_S = 120
# How often each is done, against the others.
_HABITS = {
    "drag_slider": 18, "drag_handle": 16, "click_plot": 5, "type": 8, "choose": 8, "press": 5,
    "turn_to_panel": 7, "preset": 8, "undo": 5, "redo": 2, "play": 2, "pin_or_hide": 2,
    "duplicate_pane": 1.5, "compare": 1, "hover": 4, "zoom": 5, "drag_plot": 5, "explore_key": 5,
    "plot_menu": 2,
    "float_panel": 1.5, "split": 1, "close_panel": 3, "reset_layout": 1, "resize": 0.5,
    "edit_lecture": 3, "open_lecture": 0.4, "drop_file": 1, "present": 0.6, "train": 1,
    "write_words": 1, "try_export_dialog": 0.3,
    "export": 0.4, "restyle": 0.1, "check": 2,
}  # fmt: skip


class _Faults(logging.Handler):
    def __init__(self):
        super().__init__(logging.ERROR)
        self.found = []

    def emit(self, record):
        self.found.append(record.exc_info[1])


@contextmanager
def _faults():
    """Exceptions in Qt's slots, and in jobs. Neither would reach the caller."""
    handler, hook = _Faults(), sys.excepthook
    logging.getLogger("hvgui").addHandler(handler)
    sys.excepthook = lambda _kind, error, _trace: handler.found.append(error)
    try:
        yield handler.found
    finally:
        sys.excepthook = hook
        logging.getLogger("hvgui").removeHandler(handler)


def _drawn(view):
    """Without the messages over it; and twice, as slow shapes are kept from their second paint."""
    pixmap = QPixmap(view.size())
    for _ in range(2):
        view.render(pixmap, QPoint(), QRegion(), QWidget.RenderFlag.DrawWindowBackground)
    return pixmap.toImage()


class RandomUser:
    def __init__(self, window, folder, seed):
        self.window, self.area, self.folder = window, window.area, folder
        self.random, self.done, self._latest = random.Random(seed), Counter(), deque(maxlen=12)
        rows = (
            f"{self.random.gauss(at % 2 * 4, 1):.3f},{at % 7},{'ab'[at % 2]}" for at in range(60)
        )
        (folder / "table.csv").write_text("x,y,kind\n" + "\n".join(rows))
        (folder / "broken.png").write_text("not a picture")
        window.grab().scaledToWidth(240).save(str(folder / "picture.png"))

    def act(self, count):
        with _faults() as faults:
            for name in self.random.choices(list(_HABITS), list(_HABITS.values()), k=count):
                self.done[name] += 1
                self._latest.append(f"{name} in {self.area.active}")
                try:
                    getattr(self, name)()
                    driving.run_events(self.random.choice((0, 0, 5, 30)))
                    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
                    if faults:
                        raise faults[0]
                except Exception as error:
                    error.add_note(f"Action {self.done.total()}, after {list(self._latest)}")
                    error.add_note(str(self.pane.editor.params))
                    raise

    @property
    def pane(self):
        return self.window.workspace.pane()

    def check(self):
        """Once all is still, the picture is that of the scene, down to the pixels."""
        self.area.activate(self.area.active)
        pane = self.pane
        pane.view.let_go()
        pane.set_on_show(False)  # which stops any playback
        pane.set_on_show(True)
        if pane.training and pane.training.running:
            pane.training.train.click()
            driving.wait_until(
                lambda: not self.window.compute.busy(pane.training.job_key),
                _LONGEST_JOB_S,
            )
        driving.settle(pane, _LONGEST_JOB_S)
        driving.wait_until(
            lambda: pane.view.updater.is_settled, _LONGEST_JOB_S
        )  # a file may have just come
        scene, page = pane.editor.scene, pane.view.page
        assert scene == pane.view.evaluation.scene, "a stale scene"
        figure = as_shown(finish(evaluate(scene)).figure, page.canvas)
        assert same_picture(page.figure, figure), "a stale figure"
        assert (page.canvas.width, page.canvas.height) == pane.view.size().toTuple(), "a stale size"
        QApplication.sendEvent(pane.view, QEvent(QEvent.Type.Leave))
        pane.view.clearFocus()
        pane.view.set_marker(None)
        fresh = PageView()
        fresh.setFixedSize(pane.view.size())
        fresh.show_page(page)
        assert _drawn(pane.view) == _drawn(fresh), "stale pixels"

    def _one(self, kind, within=None):
        usable = [
            each
            for each in (within or self.pane).findChildren(kind)
            if each.isVisible() and each.isEnabled()
        ]
        return self.random.choice(usable) if usable else None

    def _drag(self, widget, start, places):
        driving.press(widget, start)
        for place in places:
            driving.move(widget, place)
            driving.run_events(self.random.choice((0, 8)))
            if not isValid(widget):  # a file has arrived, say
                return
        if self.random.random() < 0.05:
            self.random.choice((self.undo, self.preset, self.close_panel))()
        driving.release(widget, places[-1])

    def _place(self):
        return QPointF(*(self.random.uniform(0, side) for side in self.pane.view.size().toTuple()))

    def drag_slider(self):
        if slider := self._one(Slider):
            start, *places = (slider.place_of(self.random.uniform(-0.05, 1.05)) for _ in range(4))
            self._drag(slider, start, places)

    def drag_handle(self):
        view = self.pane.view
        if grips := [grip for grip in (view.page.grips if view.page else ()) if len(grip.points)]:
            start = QPointF(*self.random.choice(self.random.choice(grips).points))
            self._drag(
                view,
                start,
                [start + (self._place() - start) * part for part in (0.1, 0.3, 0.6)],
            )

    def click_plot(self):
        button = self.random.choice((driving.LEFT, driving.LEFT, Qt.MouseButton.RightButton))
        driving.click(self.pane.view, self._place(), button)

    def type(self):
        if field := self._one(QLineEdit):
            field.selectAll()
            QTest.keyClick(field, Qt.Key.Key_Delete)
            QTest.keyClicks(field, self.random.choice(_TYPED))
            if self.random.random() < 0.9:
                QTest.keyClick(field, Qt.Key.Key_Return)

    def choose(self):
        if menu := self._one(ComboBox):
            QTest.keyClick(
                menu, self.random.choice((Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_End))
            )

    def press(self):
        """Any button that opens no dialog."""
        button = self._one(QAbstractButton, self.pane.sidebar.form)
        if button and not button.text().endswith("…"):
            button.click()

    def turn_to_panel(self):
        self.area.open_panel(self.random.choice(all_panels()).id)

    def preset(self):
        self.pane.editor.load_preset(self.random.choice(self.pane.editor.panel.presets).name)

    def undo(self):
        self.window.store.undo()

    def redo(self):
        self.window.store.redo()

    def play(self):
        if bar := self.pane.playback:
            self.random.choice((bar.toggle, partial(bar.step, 1), partial(bar.step, -1)))()

    def pin_or_hide(self):
        self.random.choice((self.pane.editor.toggle_pin, self.pane.editor.toggle_reveal))()

    def float_panel(self):
        self.area.toggle_floating()

    def compare(self):
        self.area.compare()

    def _place_in_a_plot(self):
        page = self.pane.view.page
        if page is None:
            return QPointF(9, 9)
        box = self.random.choice(list(page.frames.values())).box
        return QPointF(
            self.random.uniform(box.left, box.right), self.random.uniform(box.top, box.bottom)
        )

    def hover(self):
        driving.move(self.pane.view, self._place_in_a_plot(), driving.NONE)

    def zoom(self):
        driving.wheel(self.pane.view, self._place_in_a_plot(), self.random.choice((1, 4, -3, 40)))

    def drag_plot(self):
        start = self._place_in_a_plot()
        end = start + QPointF(self.random.gauss(0, 60), self.random.gauss(0, 60))
        keys = self.random.choice((driving.NO_KEYS, Qt.KeyboardModifier.ShiftModifier))
        driving.drag(self.pane.view, start, end, keys)

    def explore_key(self):
        name = self.random.choice(("Plus", "Minus", "N", "Z", "V", "Home", "Left", "Up"))
        keys = Qt.KeyboardModifier.AltModifier if name in ("Left", "Up") else driving.NO_KEYS
        QTest.keyClick(self.pane.view, getattr(Qt.Key, f"Key_{name}"), keys)

    def plot_menu(self):
        view = self.pane.view
        if view.page:
            menu = view.explorer.menu_for(self.random.choice(list(view.page.frames)))
            offered = [each for each in menu.actions() if each.isEnabled() and each.text()]
            self.random.choice([each for each in offered if "…" not in each.text()]).trigger()
            menu.deleteLater()

    def duplicate_pane(self):
        self.area.duplicate_pane()

    def split(self):
        dock = self.area.docks[self.area.active]
        dock.setFloating(False)
        self.area.addDockWidget(Qt.DockWidgetArea.TopDockWidgetArea, dock)

    def close_panel(self):
        self.area.docks[self.area.active].close()

    def reset_layout(self):
        self.window.reset_layout()

    def resize(self):
        self.window.resize(self.random.randint(800, 1920), self.random.randint(600, 1080))

    def edit_lecture(self):
        work = self.window.lecture
        walks = [partial(work.walk, steps) for steps in (1, 1, 1, -1)]
        slides = (work.add, work.add_words, work.update, work.duplicate, work.delete, work.delete)
        steps = (work.record_step, work.record_line, work.delete_step)
        self.random.choice((*slides, *steps, self.window.workspace.edit_words.toggle, *walks))()

    def open_lecture(self):
        """After saving, so that nothing is asked."""
        (self.folder / "mine.hvgui").unlink(missing_ok=True)
        self.window.files.save_to(self.folder / "mine.hvgui")
        driving.wait_until(lambda: not self.window.files.saving)
        path = self.random.choice([self.folder / "mine.hvgui", *SHIPPED.values()])
        self.window.files.take(read_lecture(path))

    def drop_file(self):
        driving.drop(
            self.window,
            self.folder / self.random.choice(("table.csv", "picture.png", "broken.png")),
        )

    def present(self):
        screen = self.window.screen()
        self.random.choice((self.window.present, self.window.rehearse))()
        if self.random.random() < 0.3:
            self.window.presenter.start(screen, screen)  # as on two displays
        presenter = self.window.presenter
        for name in self.random.choices(_PRESENTER_KEYS, k=8):
            QTest.keyClick(presenter, getattr(Qt.Key, f"Key_{name}"))
            driving.run_events(self.random.choice((0, 60)))
            if self.random.random() < 0.3:
                self._drag_on(presenter.stage)
        presenter.close()

    def _drag_on(self, stage):
        """With the pen, or on whatever lies there."""
        start, end = (
            QPointF(self.random.uniform(0, stage.width()), self.random.uniform(0, stage.height()))
            for _ in range(2)
        )
        if widget := stage.childAt(start.toPoint()):
            driving.drag(widget, widget.mapFrom(stage, start), widget.mapFrom(stage, end))

    def write_words(self):
        self.window.workspace.edit_words.setChecked(True)
        editor = self.window.workspace.editor
        if editor.isVisible():
            field = self.random.choice((editor.words, editor.words, editor.notes))
            field.appendPlainText(self.random.choice(_WORDS))

    def try_export_dialog(self):
        pane = self.pane
        pane.choose_export()
        for dialog in pane.findChildren(ExportDialog):
            form = dialog.style_form
            form.show_style(form.styles.itemData(self.random.randrange(form.styles.count())))
            form.theme.setCurrentIndex(self.random.randrange(form.theme.count()))
            form.size_field.setEditText(self.random.choice(("0x1cm", "5x3cm", "slide", "9x20cm")))
            QTest.keyClicks(dialog.plot_form.labels["title"], self.random.choice(_WORDS[:-1])[:3])
            dialog.copy_command.click()
            dialog.reject()

    def train(self):
        if not self.pane.training:
            self.area.open_panel(
                self.random.choice([panel.id for panel in all_panels() if panel.training])
            )
        bar = self.pane.training
        self.random.choice((bar.train, bar.train, bar.step, bar.cancel)).click()

    def export(self):
        path = self.folder / f"figure.{self.random.choice(_ENDINGS)}"
        self.window.exporter.cancel()
        self.window.exporter.export(ExportTask((Slide.of(self.pane.editor.scene),), path))

    def restyle(self):
        appearance = self.window.appearance
        if self.random.random() < 0.5:
            appearance.set_theme(self.random.choice(("light", "dark")))
        else:
            appearance.step_text_scale(self.random.choice((-1, 1)))
