"""Parsing the picture on show, and then the rest of a folder's test split."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from hvgui.base.arrays import Floats, Mask, Pixels
from hvgui.base.cache import cached, cached_latest, cached_work
from hvgui.base.progress import Progress, Work
from hvgui.data import Folder, LearntWeights
from hvgui.data.folders import PHOTOGRAPH_FILES
from hvgui.data.learnt import shipped
from hvgui.inference.parsing import body
from hvgui.inference.parsing.graph import Parse
from hvgui.inference.parsing.search import Search, Topology
from hvgui.model import readout
from hvgui.panels._shared.examples import OF_WHAT, all_tests, folder_of
from hvgui.panels._shared.learning_curve import progress_of
from hvgui.panels._shared.occluder import Occluder
from hvgui.panels.parsing.model import Parser, PictureCells
from hvgui.panels.parsing.params import ALL_PLACES, Params, is_generated
from hvgui.panels.parsing.pictures import Source, picture_of, source_of

RIVALS = 2
WRISTS = {"a": body.LIMBS["arm_a"][2], "b": body.LIMBS["arm_b"][2]}
_HEIGHT_SHARES = 0.95 / 2 ** (np.arange(9) / 5)  # of a photograph's height, that a person may fill
_SIZE_PENALTY = 0.22  # for each of those steps: a larger map has more chances of a high score

parser_of = cached(Parser.of)


class ParsingSettings(NamedTuple):
    """The weights, and the settings that apply to every picture that is parsed."""

    learnt: LearntWeights
    stiffness: float
    keep: int | None
    zoom: float


class Rival(NamedTuple):
    """The best parse of another topology, with its score."""

    score: float
    parse: Parse


@dataclass(frozen=True)
class Result:
    pixels: Pixels
    truth: Floats | None
    seen: PictureCells
    learnt: LearntWeights
    parser: Parser
    own: Floats  # each part's match at each place
    in_context: Floats | None  # the same, with the best of the rest of the body
    parse: Parse
    single: Parse  # by the model of one topology
    search: Search  # unpruned and unpinned
    rivals: list[Rival]
    split_size: int = 0
    pck: float | None = readout(
        "Joints right (PCK)", "The share within a tenth of the body's size." + OF_WHAT
    )
    wrist_pck: float | None = readout("Wrists right", "Likewise.")
    single_pck: float | None = readout("One topology", "Its share of joints right, likewise.")
    score: float = readout("Score", "w·φ of the parse.")
    score_lost: float = readout(
        "Short of the best", "What pruning, a pin or a forced switch has cost."
    )

    @property
    def ranked(self) -> list[tuple[float, Topology]]:
        """Every topology with its best score, unpruned and unforced; best first."""
        return self.search.topologies


@cached_work
def _searched_scale(source: Source, learnt: LearntWeights) -> Work[float]:
    """Return the scale at which the best parse of a photograph scores highest."""
    parser = parser_of(learnt, "graph")
    pixels = picture_of(source).pixels
    best = (-np.inf, 1.0)
    scales = body.SIZE / len(pixels) / _HEIGHT_SHARES
    for index, scale in enumerate(scales.tolist()):
        yield Progress("Finding the scale", index / len(scales))
        own = parser.graph.own(parser.weights, PictureCells.of(pixels, scale).cells)
        score = (
            float(parser.graph.search(parser.weights, own).scores(0).max()) - _SIZE_PENALTY * index
        )
        best = max(best, (score, scale))
    return best[1]


@cached
def _cells_of(source: Source, scale: float, occluder: Occluder) -> PictureCells:
    return PictureCells.of(occluder.over(picture_of(source).pixels), scale)


@cached_latest(2)  # one for each model, since they can be large
def _matches(parser: Parser, seen: PictureCells) -> Floats:
    """Return each part's match at each place, which the springs do not change."""
    return parser.graph.own(parser.weights, seen.cells)


def _best_parse(settings: ParsingSettings, prefix: str, seen: PictureCells) -> Parse:
    """Return the best parse by the model with that prefix: "graph" or "single"."""
    parser = parser_of(settings.learnt, prefix)
    weights = parser.stiffened(settings.stiffness).weights
    return parser.graph.parse(parser.graph.search(weights, _matches(parser, seen), settings.keep))


@cached_work
def _correct_in_split(folder: Folder, settings: ParsingSettings) -> Work[Mask]:
    """Return which joints each model gets right in the test split: (pictures, models, joints)."""
    tests = all_tests(folder, PHOTOGRAPH_FILES)
    correct = []
    for index, source in enumerate(tests):
        yield Progress("Scoring the test split", index / len(tests))
        picture = picture_of(source)
        assert picture.scale
        assert picture.truth is not None
        seen = _cells_of(source, settings.zoom * picture.scale, Occluder())
        parses = [_best_parse(settings, prefix, seen) for prefix in ("graph", "single")]
        correct.append([body.correct_joints(seen.pose(parse), picture.truth) for parse in parses])
    return np.array(correct)


def _with_pck(result: Result, correct: Mask) -> Result:
    """Fill in the result's shares of joints right, from a mask (pictures, models, joints)."""
    full, single = correct.mean(axis=0)
    return replace(
        result,
        pck=full.mean(),
        wrist_pck=full[list(WRISTS.values())].mean(),
        single_pck=single.mean(),
    )


def forced_branches(params: Params, parser: Parser) -> list[int]:
    """Return the branches that the parse must take."""
    return [
        branch
        for limb in body.LIMBS
        for number, branch in enumerate(body.branches_of(parser.graph, limb), start=1)
        if number == getattr(params, limb)
    ]


def _parse_shown(params: Params, settings: ParsingSettings, source: Source, scale: float) -> Result:
    """Parse the picture on show, obeying the pin and the switches, and rank the topologies."""
    picture = picture_of(source)
    occluder = Occluder.of(params)
    seen = _cells_of(source, scale, occluder)
    parser = parser_of(settings.learnt, "graph").stiffened(settings.stiffness)
    graph = parser.graph
    weights = parser.weights
    own = _matches(parser_of(settings.learnt, "graph"), seen)
    free = graph.search(weights, own)
    obeying = free
    if params.pin in WRISTS:
        point = np.multiply([params.pin_x, params.pin_y], picture.pixels.shape[1::-1]) - 0.5
        row, column = seen.places(np.tile(point, (body.JOINTS, 1)))[0].tolist()
        allowed = graph.pinned(own, WRISTS[params.pin], (row, column))
        obeying = graph.search(weights, allowed, settings.keep)
    elif settings.keep:
        obeying = graph.search(weights, own, settings.keep)
    parse = graph.parse(obeying, barred=graph.rivals_of(forced_branches(params, parser)))
    score = parser.score(seen.cells, parse)
    rivals = []
    if params.view == "graph":
        used = set(parse.parts.tolist())
        others = [(best, taken) for best, taken in free.topologies if not used.issuperset(taken)]
        for best, taken in others[:RIVALS]:
            rivals.append(Rival(best, graph.parse(free, barred=graph.rivals_of(taken))))
    in_context = None
    if params.view == "leaf":
        in_context = graph.in_context(weights, free.upward())
    return Result(
        occluder.over(picture.pixels),
        picture.truth,
        seen,
        learnt=settings.learnt,
        parser=parser,
        own=own,
        in_context=in_context,
        parse=parse,
        single=_best_parse(settings, "single", seen),
        search=free,
        rivals=rivals,
        score=score,
        score_lost=max(round(float(free.scores(0).max()) - score, 3), 0),
    )


def solve(params: Params) -> Work[Result]:
    """Parse the picture on show, and then score a folder's test split."""
    learnt = params.learnt or shipped("parsing-figure" if is_generated(params) else "parsing")
    source = source_of(params)
    settings = ParsingSettings(
        learnt,
        params.stiffness,
        keep=params.keep if params.keep < ALL_PLACES else None,
        zoom=params.zoom,
    )
    scale = picture_of(source).scale
    if not scale:
        scale = yield from _searched_scale(source, learnt)
    result = _parse_shown(params, settings, source, scale=params.zoom * scale)
    if result.truth is None:
        return result
    poses = [result.seen.pose(parse) for parse in (result.parse, result.single)]
    correct = np.array([[body.correct_joints(pose, result.truth) for pose in poses]])
    done, planned = progress_of(learnt)
    folder = folder_of(params.data)
    if folder is None or done < planned:
        return _with_pck(result, correct)
    yield Progress("Scoring the test split", 0, partial=result)
    correct = yield from _correct_in_split(folder, settings)
    return _with_pck(replace(result, split_size=len(correct)), correct)
