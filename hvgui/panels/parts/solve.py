"""Searching the picture on show, and then all the test pictures for the precision-recall curve."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from hvgui.base.arrays import Floats, Pixels
from hvgui.base.cache import cached, cached_latest, cached_work
from hvgui.base.progress import Progress, Work, part_of
from hvgui.data import LearntWeights
from hvgui.data.learnt import shipped
from hvgui.inference.parts import tree
from hvgui.inference.parts.boxes import Ranking, Truth
from hvgui.inference.parts.detector import Detections
from hvgui.inference.parts.retouching import retouched_matches
from hvgui.model import readout
from hvgui.panels._shared.examples import folder_of
from hvgui.panels._shared.learning_curve import progress_of
from hvgui.panels._shared.occluder import Occluder
from hvgui.panels.parts.model import detector_of
from hvgui.panels.parts.params import Params, is_toys
from hvgui.panels.parts.pictures import (
    TEST_SCENES,
    GeneratedScene,
    Source,
    picture_of,
    pyramid_of,
    source_of,
    tests_of,
)

OVERLAPS = (0.5, 0.7)
_OF_WHAT = f" Over a folder's test split, or {TEST_SCENES} generated scenes."


class DetectorSettings(NamedTuple):
    """Which of the learnt detectors to run, and how."""

    learnt: LearntWeights
    model: str  # "parts" or "rigid"
    components: int
    stiffness: float = 1.0
    layers: int = 3


@dataclass(frozen=True)
class Result:
    pixels: Pixels
    truth: Truth | None
    learnt: LearntWeights
    search: tree.PyramidSearch
    found: Detections
    rigid: Detections
    curves: tuple[Ranking, Ranking] | None = None  # of the parts, and of the rigid mixture
    pictures: int = 0
    ap50: float | None = readout("AP at overlap 0.5", "Average precision." + _OF_WHAT)
    ap70: float | None = readout("AP at overlap 0.7", "Likewise.")
    rigid_ap50: float | None = readout(
        "Rigid, AP at 0.5", "Of root templates alone, learnt in the same way."
    )
    rigid_ap70: float | None = readout("Rigid, AP at 0.7", "Likewise.")
    detections: int = readout("Boxes", "In the picture on show, at the threshold.")


def overlap_index(params: Params) -> int:
    """Return which of the `OVERLAPS` a box on show needs, to count as a hit."""
    return 1 if params.strict else 0


def settings_of(params: Params) -> DetectorSettings:
    """Return the settings of the detector with parts, with no more components than it has."""
    learnt = params.learnt or shipped("parts-toys" if is_toys(params) else "parts")
    components = min(params.components, len(detector_of(learnt, "parts").w))
    return DetectorSettings(
        learnt, "parts", components, stiffness=params.stiffness, layers=params.layers
    )


def _matches(
    source: Source, occluder: Occluder, learnt: LearntWeights, model: str
) -> list[list[Floats]]:
    """Return the templates' scores at each place, by level of the pyramid and by layer."""
    detector = detector_of(learnt, model)
    pyramid = pyramid_of(source, occluder)
    if not occluder.side:
        return detector.matches(pyramid)
    bare_levels = pyramid_of(source, Occluder()).levels
    bare = _remembered_matches(source, Occluder(), learnt, model)
    return [
        retouched_matches(detector.w, level, before, found)
        for level, before, found in zip(pyramid.levels, bare_levels, bare, strict=True)
    ]


# A photograph's matches take megabytes, and some sliders change them at every move. So only the
# latest are kept, for each of the two models.
_bare_matches = cached_latest(2)(_matches)
_occluded_matches = cached_latest(2)(_matches)
_cached_matches = cached(_matches)


def _remembered_matches(
    source: Source, occluder: Occluder, learnt: LearntWeights, model: str
) -> list[list[Floats]]:
    if occluder.side:
        return _occluded_matches(source, occluder, learnt, model)
    if isinstance(source, GeneratedScene):  # all the test scenes are searched at every move
        return _cached_matches(source, occluder, learnt, model)
    return _bare_matches(source, occluder, learnt, model)


def _search(
    source: Source, occluder: Occluder, settings: DetectorSettings, remember: bool = True
) -> tuple[tree.PyramidSearch, Detections]:
    """Score every window of a picture, and return the search with its detections."""
    learnt, model, components, stiffness, layers = settings
    detector = detector_of(learnt, model)
    match = _remembered_matches if remember else _matches
    matches = match(source, occluder, learnt, model)
    gains = tree.gains_of(detector.w, stiffness, layers)
    search = tree.PyramidSearch.of(pyramid_of(source, occluder), matches, gains)
    return search, detector.found(search, components)


_recent_search = cached_latest(2)(_search)


@cached_work
def _rankings(tests: tuple[Source, ...], settings: DetectorSettings) -> Work[list[Ranking]]:
    """Rank the detections in all the test pictures, once for each of the `OVERLAPS`."""
    detections = []
    truths = []
    for index, source in enumerate(tests):
        yield Progress("Scoring the test pictures", index / len(tests))
        # A whole folder's matches would not fit in the cache.
        remember = isinstance(source, GeneratedScene)
        _, found = _search(source, Occluder(), settings, remember=remember)
        detections.append((found.boxes, found.scores))
        truth = picture_of(source).truth
        assert truth is not None
        truths.append(truth)
    return [Ranking.of(detections, truths, needed) for needed in OVERLAPS]


def solve(params: Params) -> Work[Result]:
    """Search the picture on show with both detectors, and then score the test pictures."""
    settings = settings_of(params)
    source = source_of(params)
    occluder = Occluder.of(params)
    baseline = DetectorSettings(settings.learnt, "rigid", settings.components)
    picture = picture_of(source)
    yield Progress("Searching the picture")
    search, found = _recent_search(source, occluder, settings)
    _, rigid = _recent_search(source, occluder, baseline)
    result = Result(
        occluder.over(picture.pixels),
        picture.truth,
        learnt=settings.learnt,
        search=search,
        found=found,
        rigid=rigid,
        detections=int((found.scores >= params.threshold).sum()),
    )
    done, planned = progress_of(settings.learnt)
    tests = tests_of(params)
    folder = folder_of(params.data)
    if not tests or (folder and done < planned):
        return result
    # The rigid curve outlasts a drag, so a wait for it means that the pictures are new. A folder
    # is slow in any case. Either is worth showing without the curves meanwhile.
    label = "Scoring the test pictures"

    def so_far() -> Result:
        return result

    rigid_curves = yield from part_of(
        _rankings(tests, baseline), label, index=0, count=2, so_far=so_far
    )
    curves = yield from part_of(
        _rankings(tests, settings), label, index=1, count=2, so_far=so_far if folder else None
    )
    ap50, ap70 = (curve.average_precision for curve in curves)
    rigid_ap50, rigid_ap70 = (curve.average_precision for curve in rigid_curves)
    shown = overlap_index(params)
    return replace(
        result,
        curves=(curves[shown], rigid_curves[shown]),
        pictures=len(tests),
        ap50=ap50,
        ap70=ap70,
        rigid_ap50=rigid_ap50,
        rigid_ap70=rigid_ap70,
    )
