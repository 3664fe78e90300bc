"""The command line that makes the same file as an export from the window."""

import shlex
import subprocess
import sys
from contextlib import suppress

from hvgui.base.errors import InputError
from hvgui.export.style import PageStyle
from hvgui.export.tasks import ExportTask
from hvgui.figure.description.view import View
from hvgui.model.parameters import letter_names, value_of
from hvgui.scene import Scene, Sweep

SCENE_FILE = "scene.hvgui"


def _typed(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(map(_typed, value))
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    if isinstance(value, bool):
        return str(value).lower()
    return "auto" if value is None else str(value)


def _values_from(scene: Scene, preset: str | None) -> dict[str, str] | None:
    """Return what to set after a preset to reach the scene's parameters, or None if nothing can."""
    start = Scene(scene.panel, scene.panel.params()).adjusted(preset, None, {})
    names = [name for name in scene.panel.parameters if name != "let"] + letter_names(scene.params)
    values: dict[str, str] = {}
    reached = start
    with suppress(InputError):
        for _ in range(2):  # again, for whatever the first values reset
            for name in names:
                if value_of(reached.params, name) != value_of(scene.params, name):
                    values[name] = _typed(value_of(scene.params, name))
            reached = start.with_values(**values)
    return values if reached.params == scene.params else None


def _view_flags(view: View) -> list[str]:
    flags = []
    for axis in view.axes:
        if axis.limits:
            flags += ["--limits", f"{axis.plot}.{axis.letter}={':'.join(map(_typed, axis.limits))}"]
    for label in view.labels:
        flags += ["--label", f"{label.plot}.{label.part}={label.text}"]
    return flags


def _sweep_flags(sweep: Sweep) -> list[str]:
    return ["--sweep", f"{sweep.parameter}={_typed(sweep.low)}:{_typed(sweep.high)}"]


def _scene_words(scene: Scene, task: ExportTask) -> list[str] | None:
    """Return the target and the flags that give the scene, or None if only a file can."""
    has_log = any(axis.log is not None for axis in scene.view.axes)
    has_other_sweep = scene.sweep and task.sweep not in (None, scene.sweep)
    if scene.pin or scene.hidden or scene.view.enlarged or has_log or has_other_sweep:
        return None
    if scene.sweep and task.animated and task.sweep is None:
        return None  # the flag would animate the sweep, and not the steps
    presets = [None, *(preset.name for preset in scene.panel.presets)]
    ways = [(preset, _values_from(scene, preset)) for preset in presets]
    possible = [(preset, values) for preset, values in ways if values is not None]
    if not possible:
        return None
    preset, values = min(possible, key=lambda way: len(way[1]))
    file = scene.panel.file
    words = [str(file.path) if file and not file.package else scene.panel.id]
    if preset:
        words += ["--preset", preset]
    for name, text in values.items():
        words += ["--set", f"{name}={text}"]
    if scene.sweep:
        words += [*_sweep_flags(scene.sweep), "--readout", scene.sweep.readout]
    return words + _view_flags(scene.view)


def export_arguments(task: ExportTask) -> list[str]:
    """Return the arguments of `hvgui` for a task of one scene. They may name `SCENE_FILE`."""
    scene = task.slides[0].only_scene("A command")
    words = ["export", *(_scene_words(scene, task) or [SCENE_FILE])]
    if task.sweep and "--sweep" not in words:
        words += _sweep_flags(task.sweep)
    defaults = PageStyle().options
    options = task.options | {"duration": task.duration, "fps": task.fps}
    for name, value in options.items():
        if value != defaults.get(name):
            flag = f"--{name.replace('_', '-')}"
            words += [flag] if value is True else [flag, _typed(value)]
    if task.users_data:
        words.append("--with-data")
    return [*words, "-o", task.path.name]


def export_command(task: ExportTask) -> str:
    """Return the command, quoted for this system's shell."""
    words = ["hvgui", *export_arguments(task)]
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
