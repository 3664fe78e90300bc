"""Learning from scratch by CCCP: first the rigid mixture, as the baseline, and then the parts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.base.progress import Progress, Work
from hvgui.data import Folder, LearntWeights
from hvgui.data.folders import PHOTOGRAPH_FILES
from hvgui.inference.parts.boxes import Truth
from hvgui.inference.parts.learning import Example, Learner
from hvgui.model import resolved
from hvgui.panels._shared.examples import for_training
from hvgui.panels.parts.model import SIZES, arrays_of
from hvgui.panels.parts.params import Params, is_toys
from hvgui.panels.parts.pictures import (
    TEST_SCENES,
    BoxedPicture,
    Source,
    generated_scenes,
    picture_of,
)

_ROUNDS = 3
_TOY_ROUNDS = 6
_ENLARGEMENTS = (1.3, 1.7, 2.2, 2.8)
_GENERATED = 30
_MOST_PICTURES = 120


def _rounds(learner: Learner, rounds: int) -> Iterator[str | list[float]]:
    """Run CCCP, yielding a label for each piece of work, and the objectives after each fit.

    The objective is on the cached windows. A round records three values: after imputing, after
    mining, and after refitting.
    """
    for _ in learner.start():
        yield "Placing the parts at rest"
    for _ in learner.refit():
        yield "Fitting"
    objectives = [learner.objective()]
    yield objectives
    for _ in range(rounds):
        known = list(learner.negatives)
        for index in range(len(learner.examples)):
            search = learner.search(index)
            learner.impute(index, search)
            learner.mine(index, search)
            learner.note_misses(index, search)
            yield "Imputing and mining"
        objectives += [learner.objective(known), learner.objective()]
        for _ in learner.refit():
            yield "Refitting"
        objectives.append(learner.objective())
        yield objectives


def _sort_keys(picture: BoxedPicture) -> Floats | Ints:
    """Return what sorts the positives for display: the true kind, or else the aspect ratio."""
    if picture.kinds is not None:
        return picture.kinds
    assert picture.truth is not None
    left, top, right, bottom = picture.truth.boxes[~picture.truth.difficult].T
    aspects: Floats = (right - left) / (bottom - top)
    return aspects


def _enlarged_negatives(picture: BoxedPicture, enlargement: float) -> Example:
    """Return the picture enlarged, as an example with negatives alone.

    Without these, a search for smaller people would take a leg for one.
    """
    assert picture.truth is not None
    height = picture.heights[0] / enlargement
    boxes = picture.truth.boxes
    pyramid = replace(picture, heights=(height, height)).pyramid(picture.pixels)
    return Example(pyramid.compact(), Truth(boxes, np.ones(len(boxes), bool)))


def train(params: Params) -> Work[LearntWeights]:
    """Learn the rigid mixture and then the parts, yielding the weights after each round."""
    sources: list[Source]
    if isinstance(folder := params.data, Folder):
        name = folder.name
        training, _ = for_training(folder, PHOTOGRAPH_FILES, most=_MOST_PICTURES, watched=0)
        sources = list(training)
    else:
        name = "generated toys" if params.scene == "toys" else "generated walkers"
        sources = generated_scenes(params, range(TEST_SCENES, TEST_SCENES + _GENERATED))
    examples = []
    keys = []
    for picture in map(picture_of, sources):
        pixels = picture.pixels
        truth = picture.truth
        assert truth is not None
        for seen, boxes in ((pixels, truth), (pixels[:, ::-1], truth.mirrored(pixels.shape[1]))):
            yield Progress("Reading the pictures")
            examples.append(Example(picture.pyramid(seen).compact(), boxes))
            keys += _sort_keys(picture).tolist()
    if not is_toys(params):
        for source, enlargement in zip(sources, cycle(_ENLARGEMENTS)):
            yield Progress("Reading the pictures")
            examples.append(_enlarged_negatives(picture_of(source), enlargement))
    rounds = _TOY_ROUNDS if is_toys(params) else _ROUNDS
    random = np.random.default_rng(params.seed)
    rigid, learner = (
        Learner(
            examples,
            params.components,
            size=SIZES[model],
            c=resolved(params, "c"),
            random=random,
            layers=params.layers,
        )
        for model in ("rigid", "parts")
    )
    for _ in _rounds(rigid, rounds):
        yield Progress("Learning the rigid mixture, to compare")

    order = np.argsort(keys, kind="stable")
    assigned = list[Ints]()
    constant_arrays = arrays_of(rigid.detector(), "rigid") | {"updates": np.array([rounds + 1])}
    constant_arrays |= {"kinds": np.sort(keys) if is_toys(params) else np.empty(0)}
    for report in _rounds(learner, rounds):
        if isinstance(report, str):
            yield Progress(report, len(assigned) / (rounds + 1))
            continue
        assigned.append(learner.assigned[order])
        record = {
            "objective": np.array(report),
            "train": np.array(report[::3]),
            "assigned": np.array(assigned),
        }
        learnt = LearntWeights(
            name, constant_arrays | arrays_of(learner.detector(), "parts") | record
        )
        yield Progress(
            f"Round {len(assigned) - 1} of {rounds}", len(assigned) / (rounds + 1), partial=learnt
        )
    return learnt
