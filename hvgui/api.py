"""The Python calls: all that the window computes, without a display."""

import warnings
from collections.abc import Mapping
from os import PathLike, fspath
from pathlib import Path

from numpy.typing import ArrayLike

from hvgui.base.progress import finish
from hvgui.data import ReadOptions
from hvgui.export import ExportTask, FigureExport, export_files, render
from hvgui.figure.text.markup import to_plain
from hvgui.lecture import Slide
from hvgui.model.readouts import Value
from hvgui.panels.registry import named_panel
from hvgui.scene import Evaluation, Scene, evaluate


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
        plot: str | None = None,
        size: str = "slide",
        theme: str = "light",
        with_data: bool = False,
    ) -> None:
        """Write the figure, one plot of it, its steps or its scene: the path's ending decides.

        A picture carries its scene, but the user's data only `with_data`.
        """
        slides = (Slide.of(self._evaluation.scene),)
        target = Path(path).expanduser()
        task = ExportTask(slides, target, plot=plot, size=size, theme=theme, users_data=with_data)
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
