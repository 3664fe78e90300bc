"""What every shipped lecture must pass: each number is recomputed, and each slide is clean."""

import re

from hvgui.base.files import resource
from hvgui.base.progress import finish
from hvgui.figure.frame import Canvas
from hvgui.lecture.files import open_lecture
from hvgui.lecture.rendering import compose_slide, evaluate_scenes
from hvgui.scene import evaluate
from tests.figure.test_pages import faults

_MATHS = re.compile(r"\$\$.+?\$\$|\$.+?\$", re.DOTALL)
# These number things, and claim nothing.
_NAMES = re.compile(
    r"(Figs?\.|Part|Section|Equation) \d+(\.\d+)*|^\s*\d\. |\b\d+ min\b|\b[23]-D\b|2AFC|\b0-1\b",
    re.MULTILINE,
)
_NUMBER_IN_WORDS = re.compile(
    r"\d|\b(half|twice|double[sd]?|halve[sd]|\w+fold|third of|quarter"
    r"|four|five|six|seven|eight|nine|ten|twelve|\w+teen|hundred|thousand|million)\b",
    re.IGNORECASE,
)
_NUMBER_IN_MATHS = re.compile(r"\d\.\d|\d\d|[3-9]")  # 0, 1 and 2 belong to the algebra
# Full screen on a projector, and over the strip of controls on a small and a large display.
_HALLS = ((1280, 720), (1024, 661), (1920, 1022))


def readouts(scene, **changes):
    return finish(evaluate(scene.with_values(**changes))).readouts


def _written(slide):
    return "\n".join((slide.text.title, slide.text.words, slide.notes))


class ShippedLecture:
    """A lecture, with a check for each passage of its words and notes that quotes a number."""

    def __init__(self, name):
        self.slides = open_lecture(resource("lectures", f"{name}.hvgui"))
        self.checks = {}

    def check(self, *passages):
        """Register a check of these passages. It is given the one slide that has them all."""

        def register(function):
            self.checks[passages] = function
            return function

        return register

    def slide_with(self, passages):
        (slide,) = (each for each in self.slides if all(p in _written(each) for p in passages))
        return slide

    def unchecked_numbers(self):
        found = []
        for slide in self.slides:
            text = _written(slide)
            for passages in self.checks:
                if self.slide_with(passages) is slide:
                    for passage in passages:
                        text = text.replace(passage, "")
            found += filter(_NUMBER_IN_MATHS.search, _MATHS.findall(text))
            words = _NAMES.sub("", _MATHS.sub("", text))
            found += filter(_NUMBER_IN_WORDS.search, words.splitlines())
        return found


def slide_faults(slide):
    """Return whatever is cut, crowded or pointless, at any step and in any hall."""
    found = []
    states = [slide.after(step) for step in range(len(slide.steps) + 1)]
    if len(set(states)) < len(states) and not any(step.changes for step in slide.steps):
        found.append("a step does nothing")
    if states[0].hidden_lines > len(slide.text.lines):
        found.append("more lines are revealed than there are")
    for state in {state.scenes: state for state in states}.values():
        evaluations = finish(evaluate_scenes(state))
        for scene, evaluation in zip(state.scenes, evaluations, strict=True):
            found += scene.hidden - {
                "headline",
                "equation",
                *(each.key for each in evaluation.hideables),
            }
        for width, height in _HALLS:
            canvas = Canvas(width, height, height / 38, live=True, steady=True, pixel_ratio=0.25)
            rendering = compose_slide(state, evaluations, canvas)
            found += [*rendering.layout.warnings, *faults(rendering.page())]
    return found
