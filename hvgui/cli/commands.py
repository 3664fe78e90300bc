"""What each command does."""

import json
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from hvgui.api import Run
from hvgui.base.errors import InputError, unknown_name
from hvgui.base.progress import Progress, finish
from hvgui.cli import listing
from hvgui.cli.arguments import PARSERS
from hvgui.export import format_of
from hvgui.lecture import Scene, evaluate
from hvgui.panels import PANELS, find_panel


def _scene(arguments: Namespace) -> Scene:
    values = {}
    for assignment in arguments.set:
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {assignment!r}.")
        values[name.strip()] = value
    return Scene.build(arguments.target, arguments.preset, arguments.data, values)


def _computed(arguments: Namespace) -> Run:
    next_report = time.monotonic() + 2

    def report(progress: Progress) -> None:
        nonlocal next_report
        if time.monotonic() > next_report:
            next_report = time.monotonic() + 2
            share = "" if progress.fraction is None else f" {progress.fraction:.0%}"
            print(f"{progress.label}…{share}", file=sys.stderr)

    outcome = finish(evaluate(_scene(arguments)), report)
    for warning in outcome.figure.warnings:
        print(f"hvgui: {warning}", file=sys.stderr)
    return Run(outcome)


def _list(arguments: Namespace) -> int:
    panels = [find_panel(arguments.target)] if arguments.target else list(PANELS)
    if arguments.json:
        print(json.dumps([listing.describe(panel) for panel in panels], indent=2))
    else:
        text = listing.detail(panels[0]) if arguments.target else listing.overview(panels)
        encoding = sys.stdout.encoding or "utf-8"  # some consoles have no Greek
        print(text.encode(encoding, "replace").decode(encoding))
    return 0


def _run(arguments: Namespace) -> int:
    print(json.dumps(_computed(arguments).readouts, allow_nan=False))
    return 0


def _export(arguments: Namespace) -> int:
    format_of(Path(arguments.output))  # refuse before the work, not after
    _computed(arguments).export(
        arguments.output, plot=arguments.plot, size=arguments.size, theme=arguments.theme
    )
    return 0


def _window(arguments: Namespace) -> int:
    from hvgui.gui import launch

    target, ids = arguments.target, [panel.id for panel in PANELS]
    if target is not None and target not in ids:
        if not Path(target).exists() and not Path(target).suffix:
            raise unknown_name("panel or command", target, [*ids, *PARSERS])
        arguments.target, arguments.data = None, target
    if arguments.target is None and arguments.data is not None:
        arguments.target = next(panel.id for panel in PANELS if panel.adopt)
    if arguments.target is None and (arguments.preset or arguments.set):
        raise InputError("Name the panel that --preset and --set are for.")
    return launch(_scene(arguments) if arguments.target else None)


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "list": _list,
    "run": _run,
    "export": _export,
    "window": _window,
}
