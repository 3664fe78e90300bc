"""The slides that a command's arguments name."""

import shlex
import sys
import time
from argparse import Namespace
from pathlib import Path
from typing import TypeVar

from hvgui.base.errors import InputError
from hvgui.base.numerals import counted
from hvgui.base.progress import Progress, Work, finish
from hvgui.base.streams import say
from hvgui.data import AmbiguousError, ReadOptions
from hvgui.lecture import Lecture, Slide, UnreadableSlide
from hvgui.lecture.files import holds_scenes, open_lecture
from hvgui.lecture.slides import readable_slides
from hvgui.model.failures import blaming
from hvgui.panels.registry import named_panel
from hvgui.scene import Scene

T = TypeVar("T")
_REPORT_EVERY_S = 2


def warn(text: str) -> None:
    say(f"hvgui: {text}", sys.stderr)


def finish_aloud(work: Work[T]) -> T:
    """Run work to its end. If it is long, report its progress on standard error."""
    next_report = time.monotonic() + _REPORT_EVERY_S

    def report(progress: Progress) -> None:
        nonlocal next_report
        if time.monotonic() > next_report:
            next_report = time.monotonic() + _REPORT_EVERY_S
            share = "" if progress.fraction is None else f" {progress.fraction:.0%}"
            say(f"{progress.label}…{share}", sys.stderr)

    return finish(work, report)


def split_assignment(text: str, form: str) -> tuple[str, str]:
    """Return the name and the value of NAME=VALUE."""
    name, equals, value = text.partition("=")
    if not equals:
        raise InputError(f"Write {form}, not {text!r}.")
    return name.strip(), value


def changes_scene(arguments: Namespace) -> bool:
    return bool(arguments.preset or arguments.data or arguments.set)


def adjusted(slide: Slide, arguments: Namespace) -> Slide:
    """Return the slide with the preset, the data and the values that the arguments give."""
    if not (changes_scene(arguments) or arguments.read):
        return slide
    scene = slide.only_scene("A preset, data or a value")
    values = dict(split_assignment(text, "--set NAME=VALUE") for text in arguments.set)
    reading = dict(split_assignment(text, "--read NAME=VALUE") for text in arguments.read)
    try:
        with blaming(scene.panel.file):
            scene = scene.adjusted(
                arguments.preset, arguments.data, values, options=ReadOptions.checked(reading)
            )
    except AmbiguousError as doubt:
        ways = [
            f"--read {shlex.quote(f'{doubt.option}={value}')} ({meaning})"
            for value, meaning in doubt.answers.items()
        ]
        raise InputError(f"{doubt.question}\nSay which with {' or '.join(ways)}.") from None
    return slide.with_scene(finish_aloud(scene.trained()))


def chosen_slide(lecture: Lecture, number: int, name: str) -> Slide:
    """Return the slide with that number, counting from 1."""
    if not 1 <= number <= len(lecture):
        slides = counted(len(lecture), "slide")
        raise InputError(f"{name} has {slides}, so there is no slide {number}.")
    slide = lecture[number - 1]
    if isinstance(slide, UnreadableSlide):
        raise InputError(f"Slide {number} of {name} cannot be read. {slide.reason}")
    return slide


def target_slides(arguments: Namespace) -> tuple[Slide, ...]:
    """Return at least one slide. Those of a lecture that cannot be read are warned of."""
    path = Path(arguments.target)
    if holds_scenes(path):
        lecture = open_lecture(path)
    else:
        panel = named_panel(arguments.target)
        lecture = (Slide.of(Scene(panel, panel.params())),)
    slides = readable_slides(lecture)
    if arguments.scene is not None or not slides:
        number = 1 if arguments.scene is None else arguments.scene
        slides = (chosen_slide(lecture, number, path.name),)
    else:
        for number, slide in enumerate(lecture, start=1):
            if isinstance(slide, UnreadableSlide):
                warn(f"Leaving out slide {number}. {slide.reason}")
    if len(slides) > 1 and changes_scene(arguments):
        raise InputError(f"{path.name} has several slides. Say which one to change with --scene.")
    return tuple(adjusted(slide, arguments) for slide in slides)
