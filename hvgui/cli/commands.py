"""What each command does."""

import json
import os
from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from hvgui.base.errors import InputError, unknown_name
from hvgui.base.streams import say
from hvgui.cli import listing
from hvgui.cli.arguments import PARSERS
from hvgui.cli.targets import (
    adjusted,
    changes_scene,
    chosen_slide,
    finish_aloud,
    split_assignment,
    target_slides,
    warn,
)
from hvgui.export import ExportTask, PageStyle, export_files
from hvgui.export.adjusting import with_sweep, with_view
from hvgui.gui.opening import Opening
from hvgui.lecture import Slide
from hvgui.lecture.files import holds_scenes, read_lecture
from hvgui.model import Panel
from hvgui.panels.registry import REGISTRY, is_panel_file, named_panel, panel_for
from hvgui.scene import Evaluation, Scene, evaluate


def _evaluate_aloud(scene: Scene) -> Evaluation:
    evaluation = finish_aloud(evaluate(replace(scene, pin=None, sweep=None)))
    for warning in evaluation.warnings:
        warn(warning)
    return evaluation


def _working_panels() -> list[Panel[Any, Any]]:
    """Load every panel. One that fails keeps its reason in the registry."""
    panels = []
    for entry in REGISTRY.entries():
        try:
            panels.append(REGISTRY.find(entry.id))
        except InputError as error:
            warn(f"The panel {entry.id!r} cannot be loaded. {error}")
    return panels


def _list(arguments: Namespace) -> int:
    panels = [named_panel(arguments.target)] if arguments.target else _working_panels()
    if arguments.json:
        say(json.dumps([listing.describe(panel) for panel in panels], indent=2))
        return 0
    text = listing.detail(panels[0]) if arguments.target else listing.overview(REGISTRY.entries())
    say(text)
    return 0


def _run(arguments: Namespace) -> int:
    scenes = [scene for slide in target_slides(arguments) for scene in slide.finished.scenes]
    if not scenes:
        raise InputError("A slide of words only has no readouts. Choose another with --scene.")
    if len(scenes) > 1:
        advice = "" if arguments.scene else "; --scene picks another slide"
        warn(f"These are the readouts of the first of {len(scenes)} scenes{advice}.")
    say(json.dumps(_evaluate_aloud(scenes[0]).readouts, allow_nan=False))
    return 0


def _typed_sweep(text: str) -> tuple[str, object, object]:
    name, ends = split_assignment(text, "--sweep NAME=FROM:TO")
    low, colon, high = ends.partition(":")
    if not colon:
        raise InputError(f"Write --sweep NAME=FROM:TO, not {text!r}.")
    return name, low, high


def _export(arguments: Namespace) -> int:
    path = Path(arguments.output)
    is_folder = arguments.output.endswith(("/", os.sep)) or (path.is_dir() and not path.suffix)
    for source in filter(None, (arguments.data, arguments.target)):
        if path.is_file() and Path(source).is_file() and path.samefile(source):
            raise InputError(f"{path.name} is also the input. Write to another name.")
    style = PageStyle(**{name: getattr(arguments, name) for name in PageStyle().options})
    task = ExportTask(
        target_slides(arguments),
        path,
        folder_format=arguments.format if is_folder else None,
        duration=arguments.duration,
        fps=arguments.fps,
        each_step=arguments.each_step,
        notes=arguments.notes,
        users_data=arguments.with_data,
        **style.options,
    )
    if len(task.slides) == 1 and len(task.slides[0].scenes) == 1:
        _evaluate_aloud(task.slides[0].finished.scenes[0])  # for its warnings
    sweep = _typed_sweep(arguments.sweep) if arguments.sweep else None
    task = finish_aloud(with_sweep(task, sweep, arguments.readout))
    task = finish_aloud(with_view(task, arguments.limits or [], arguments.label or []))
    for warning in finish_aloud(export_files(task)):
        warn(warning)
    return 0


def _opening_of_lecture(path: Path, arguments: Namespace) -> Opening:
    file = read_lecture(path)
    if not (arguments.scene or changes_scene(arguments)):
        return Opening(file=file)
    number = arguments.scene or 1
    slide = adjusted(chosen_slide(file.lecture, number, path.name), arguments)
    return Opening(file=file, index=number - 1, slide=slide if changes_scene(arguments) else None)


def _opening(arguments: Namespace) -> Opening:
    """Work out what the window is to show: a lecture, a panel, a panel's file, or data."""
    target = arguments.target
    if target is not None and holds_scenes(Path(target)):
        return _opening_of_lecture(Path(target), arguments)
    if target is not None and is_panel_file(target):
        if changes_scene(arguments) or not Path(target).is_file():
            target = named_panel(target).id
        else:  # a fault in it is shown in its pane, where it can be reloaded
            target = REGISTRY.add_file(Path(target)).id
    elif target is not None and REGISTRY.entry(target) is None:
        if not Path(target).exists() and not Path(target).suffix:
            known = [entry.id for entry in REGISTRY.entries()]
            raise unknown_name("panel or command", target, [*known, *PARSERS])
        arguments.data = target
        target = None
    if target is None and arguments.data is not None:
        target = panel_for(arguments.data).id
    if target is None and changes_scene(arguments):
        raise InputError("Name the panel that --preset and --set are for.")
    if target is not None and (changes_scene(arguments) or arguments.read):
        return Opening(panel_id=target, slide=adjusted(Slide.of(Scene.of(target)), arguments))
    return Opening(panel_id=target)


def _window(arguments: Namespace) -> int:
    from hvgui.gui.startup import launch

    return launch(replace(_opening(arguments), present=arguments.present))


_COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "list": _list,
    "run": _run,
    "export": _export,
    "window": _window,
}


def carry_out(arguments: Namespace) -> int:
    """Run the command, and return the exit status."""
    for file in arguments.panel:
        if not is_panel_file(file):
            raise InputError(f"--panel takes a .py file, not {file!r}.")
        named_panel(file)
    return _COMMANDS[arguments.command](arguments)
