"""Adding a sweep, limits or labels to an export's one scene, for the command line and Python."""

from collections.abc import Sequence
from dataclasses import replace

from hvgui.base.errors import InputError
from hvgui.base.progress import Work, part_of
from hvgui.export.tasks import ExportTask
from hvgui.scene import Scene, Sweep, evaluate
from hvgui.scene.exploring import with_typed_label, with_typed_limits


def _one_scene(task: ExportTask, flag: str) -> Scene:
    if len(task.slides) != 1:
        raise InputError(f"{flag} needs one scene: choose it with --scene.")
    return task.slides[0].only_scene(flag)


def with_sweep(
    task: ExportTask, span: tuple[str, object, object] | None, readout: str | None
) -> Work[ExportTask]:
    """Run an animation through the span. A still picture, or a named readout, gets its plot."""
    if span is None:
        if readout:
            raise InputError("--readout needs --sweep NAME=FROM:TO.")
        return task
    scene = _one_scene(task, "--sweep")
    name, low, high = span
    wants_plot = bool(readout) or not (task.animated or task.format == "html")
    if not readout:
        plain = replace(scene, pin=None, sweep=None)
        readouts = (yield from part_of(evaluate(plain), "Computing", index=0, count=1)).readouts
        readout = next((key for key, value in readouts.items() if value is not None), None)
    sweep = Sweep.checked(scene.panel, name, ends=(low, high), readout=readout)
    scene.with_values(**{name: sweep.low})  # which refuses a letter that no formula has
    if not wants_plot:
        return replace(task, sweep=sweep)
    if readout is None:
        raise InputError("No readout has a value here. Name the one to plot with --readout.")
    slide = task.slides[0].with_scene(replace(scene, sweep=sweep))
    return replace(task, slides=(slide,), sweep=sweep)


def with_view(task: ExportTask, limits: Sequence[str], labels: Sequence[str]) -> Work[ExportTask]:
    """Obey limits and labels as they are typed, such as "curves.x=0:2" and "curves.y=$p$"."""
    if not (limits or labels):
        return task
    scene = _one_scene(task, "--limits" if limits else "--label")
    figure = (yield from part_of(evaluate(scene), "Computing", index=0, count=1)).default_figure
    view = scene.view
    for text in limits:
        view = with_typed_limits(view, figure, text)
    for text in labels:
        view = with_typed_label(view, figure, text)
    return replace(task, slides=(task.slides[0].with_scene(replace(scene, view=view)),))
