"""The training bar. Learning runs on the compute thread, and each preview sets the weights."""

import time
from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QWidget

from hvgui.base.progress import Progress, Work
from hvgui.data import LearntWeights
from hvgui.gui.common.compute import Compute, explain
from hvgui.gui.common.widgets import plain_label
from hvgui.jobs.worker import Done, Report
from hvgui.model.kinds import Purpose
from hvgui.state import Activity, PaneEditor

_PREVIEW_EVERY_S = 0.4


class _TrainingRun:
    """One training, which outlives the jobs that advance it. Only the compute thread steps it."""

    def __init__(self, work: Iterator[Progress], before: LearntWeights | None) -> None:
        self._work = work
        self.before = before
        self.pausing = False

    def advance(self) -> Work[Progress | LearntWeights]:
        """Run to the end or, once it is `pausing`, to the end of the next update."""
        due = 0.0
        while True:
            try:
                progress = next(self._work)
            except StopIteration as end:
                learnt: LearntWeights = end.value
                return learnt
            if progress.partial is not None and self.pausing:
                return progress
            if progress.partial is not None and time.monotonic() > due:
                due = time.monotonic() + _PREVIEW_EVERY_S
                yield progress
            else:
                yield replace(progress, partial=None)


class TrainingBar(QWidget):
    """Starts, steps and cancels a training. Cancelling brings back the old weights."""

    def __init__(self, editor: PaneEditor, compute: Compute) -> None:
        super().__init__()
        self._compute = compute
        self._editor = editor
        self.job_key = (id(self), "train")
        self._run: _TrainingRun | None = None
        self.train, self.step, self.cancel = (
            QPushButton(name) for name in ("Train", "One update", "Cancel")
        )
        self.label = plain_label()
        self._bar = QProgressBar(textVisible=False, maximum=1000)
        self._bar.setFixedHeight(8)
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 4, 8, 4)
        for widget in (self.train, self.step, self.cancel, self._bar, self.label):
            row.addWidget(widget, widget is self._bar)
        self.train.clicked.connect(lambda: self._go(pausing=self.running))
        self.step.clicked.connect(lambda: self._go(pausing=True))
        self.cancel.clicked.connect(self.abandon)
        self._show(Progress(""))

    @property
    def running(self) -> bool:
        return self._run is not None and not self._run.pausing

    def _go(self, pausing: bool) -> None:
        editor = self._editor
        training = self._editor.panel.training
        assert training is not None
        if self._run is None:
            self._run = _TrainingRun(training.run(editor.params), editor.value_for(Purpose.WEIGHTS))
            editor.set_activity(Activity.TRAINING, self.abandon, is_on=True)
            editor.set(**training.watching)
        self._run.pausing = pausing
        self._continue()
        self._show(None)

    def _continue(self) -> None:
        if self._run and not self._compute.busy(self.job_key):
            self._compute.submit(self.job_key, self._run.advance(), self._receive)

    def _receive(self, report: Report) -> None:
        found = report.result if isinstance(report, Done) else report
        if isinstance(found, Exception):
            self.abandon()
            self._editor.complain(explain(found))
        elif isinstance(found, Progress):
            if found.partial is not None:
                self._editor.set_for(Purpose.WEIGHTS, found.partial)
            self._show(found)
            if self.running:  # it may have been resumed just as it paused
                self._continue()
        else:
            self._end(found)

    def abandon(self) -> None:
        if self._run:
            self._compute.cancel(self.job_key)
            self._end(self._run.before)

    def _end(self, learnt: LearntWeights | None) -> None:
        self._run = None
        self._editor.set_for(Purpose.WEIGHTS, learnt)
        self._editor.set_activity(Activity.TRAINING, self.abandon, is_on=False)
        self._show(Progress(""))

    def _show(self, progress: Progress | None) -> None:
        if self._run is None:
            self.train.setText("Train")
        else:
            self.train.setText("Pause" if self.running else "Resume")
        self.cancel.setEnabled(self._run is not None)
        if progress:
            self.label.setText(progress.label)
            self._bar.setValue(round(1000 * (progress.fraction or 0)))
