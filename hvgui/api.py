"""The Python calls: all that the window computes, without a display."""

import warnings
from collections.abc import Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from hvgui.base.progress import finish
from hvgui.data import ReadOptions
from hvgui.export import ExportTask, FigureExport, export_files, render
from hvgui.export.adjusting import with_sweep, with_view
from hvgui.figure.text.markup import to_plain
from hvgui.lecture import Slide
from hvgui.model.readouts import Value
from hvgui.panels.registry import named_panel
from hvgui.scene import Evaluation, Scene, evaluate


def _as_typed(choices: Mapping[str, object] | Sequence[str] | str | None) -> list[str]:
    """Return limits or labels as the command line takes them, if they are not so already."""
    if not isinstance(choices, Mapping):
        return [choices] if isinstance(choices, str) else list(choices or ())
    texts = (
        value if isinstance(value, str) else ":".join(map(str, np.ravel(np.asarray(value))))
        for value in choices.values()
    )
    return [f"{name}={text}" for name, text in zip(choices, texts, strict=True)]


class Run:
    """What `run` returns. In a notebook it shows as a picture."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation

    @property
    def readouts(self) -> dict[str, Value]:
        """The numbers that matter, by name. One that has no value is None."""
        return dict(self._evaluation.readouts)

    @property
    def headline(self) -> str:
        """The result in one sentence."""
        return to_plain(self._evaluation.figure.headline)

    @property
    def warnings(self) -> list[str]:
        """What qualifies the readouts: skipped rows, a guess about the file, and the like."""
        return list(self._evaluation.warnings)

    @property
    def plots(self) -> list[str]:
        """The names of the plots, for `export`."""
        return [plot.key for plot in self._evaluation.figure.plots]

    def export(
        self,
        path: str | PathLike[str],
        *,
        plot: str | Sequence[str] | None = None,
        size: str = "slide",
        theme: str = "light",
        with_data: bool = False,
        font: str = "sans",
        font_size: float | None = None,
        dpi: float | None = None,
        transparent: bool = False,
        bare: bool = False,
        limits: Mapping[str, tuple[float, float]] | None = None,
        label: Mapping[str, str] | None = None,
        sweep: tuple[str, float, float] | None = None,
        readout: str | None = None,
        duration: float | None = None,
        fps: float | None = None,
    ) -> None:
        """Write the figure, some of its plots, its steps or its scene: the path's ending decides.

        The keywords are the flags of `hvgui export`, as in size="8.6x6cm", limits={"curves.x":
        (0, 2)}, label={"curves.y": "$p(s)$"} or sweep=("sigma", 0.1, 1). A picture carries its
        scene, but the user's data only `with_data`.
        """
        task = ExportTask(
            (Slide.of(self._evaluation.scene),),
            Path(path).expanduser(),
            plot=plot if plot is None or isinstance(plot, str) else ",".join(plot),
            size=size,
            theme=theme,
            font=font,
            font_size=font_size,
            dpi=dpi,
            transparent=transparent,
            bare=bare,
            duration=duration,
            fps=fps,
            users_data=with_data,
        )
        task = finish(with_sweep(task, sweep, readout))
        task = finish(with_view(task, _as_typed(limits), _as_typed(label)))
        for warning in finish(export_files(task)):
            warnings.warn(warning, stacklevel=2)

    def _repr_png_(self) -> bytes:
        return render(FigureExport(self._evaluation.figure, self.readouts))

    def __repr__(self) -> str:
        return f"<hvgui {self._evaluation.scene.panel.id}: {self.headline}>"


def run(
    panel: str | PathLike[str],
    /,
    *,
    preset: str | None = None,
    data: str | PathLike[str] | ArrayLike | None = None,
    read: Mapping[str, object] | None = None,
    **parameters: object,
) -> Run:
    """Compute a panel: start from the preset, take the data, then set the parameters.

    `panel` is an id, or a .py file that defines PANEL. `read` settles how a file is read, as in
    {"decimal": "comma"}. Raises `hvgui.InputError` for a name, value or file that cannot be used.
    """
    found = named_panel(fspath(panel))
    options = ReadOptions.checked(read or {})
    scene = Scene(found, found.params()).adjusted(preset, data, parameters, options)
    return Run(finish(evaluate(finish(scene.trained()))))
