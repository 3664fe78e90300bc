"""What is found: boxes with their parts, the score map, and precision against recall."""

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.base.numerals import fixed
from hvgui.figure import Axis, Curve, Handle, Image, Mark, Plot, Role, Text, series, tint
from hvgui.figure.geometry import separate_lines
from hvgui.inference.parts import tree
from hvgui.inference.parts.boxes import overlaps, verdicts
from hvgui.inference.parts.detector import Found
from hvgui.inference.parts.pyramid import COARSE, HEIGHT, WINDOW
from hvgui.panels.examples import picture_plot
from hvgui.panels.occluder import Occluder
from hvgui.panels.parts.params import Params
from hvgui.panels.parts.solve import OVERLAPS, Result

COMPONENT_ROLES = tuple(map(series, (2, 3, 5)))
_DETAILED = 6  # boxes whose parts and scores are drawn


def outlines(boxes: Floats) -> Floats:
    """x and y, of one broken line."""
    left, top, right, bottom = boxes.T * [[1], [-1], [1], [-1]]
    corners = (left, top), (right, top), (right, bottom), (left, bottom), (left, top)
    return separate_lines(*(np.column_stack(each) for each in corners)).T


def _box_marks(params: Params, result: Result, found: Found) -> list[Mark]:
    """A false alarm is dashed, and a true box that is missed is dotted."""
    boxes = found.boxes[found.scores >= params.threshold]
    said = (
        np.ones(len(boxes))
        if result.truth is None
        else verdicts(boxes, result.truth, OVERLAPS[params.strict])
    )
    missed: list[Mark] = []
    if result.truth is not None:
        wanted = result.truth.boxes[~result.truth.difficult]
        nearest = overlaps(wanted[:, None], boxes).max(axis=1, initial=0)
        missed = [
            Curve("missed", *outlines(wanted[nearest < OVERLAPS[params.strict]]), dash="dotted")
        ]
    return missed + [
        Curve(
            f"box-{at}",
            *outlines(box[None]),
            role=COMPONENT_ROLES[found.components[at] % 3] if said[at] >= 0 else Role.APPROXIMATE,
            weight="heavy",
            halo=True,
        )
        for at, box in enumerate(boxes)
    ]


def _part_marks(params: Params, result: Result, at: int) -> list[Mark]:
    component, window = int(result.found.components[at]), int(result.found.windows[at])
    pyramid, moves = result.search.pyramid, result.search.moves(component, window)
    assert moves is not None
    cell = COARSE / 2 * pyramid.heights[window] / HEIGHT
    origin, marks = pyramid.centres[window] - cell * np.array(WINDOW[::-1]), list[Mark]()
    layers = zip(tree.corners(moves), (tree.PART, tree.SUBPART), (0.1, 0.25), strict=True)
    for layer, (corners, shape, inset) in enumerate(
        list(layers)[: min(params.layers - 1, 1 if at else 2)]
    ):
        boxes = np.hstack(
            [origin + cell * each[:, ::-1] for each in (corners + inset, corners + shape - inset)]
        )
        marks.insert(
            0,
            Curve(
                f"parts-{at}-{layer}",
                *outlines(boxes),
                role=COMPONENT_ROLES[component % 3],
                weight="hair" if layer else "thin",
            ),
        )
    return marks


def found_plot(params: Params, result: Result) -> Plot:
    found, detailed = result.found, range(min(result.detections, _DETAILED))
    marks = [
        *(mark for at in detailed for mark in _part_marks(params, result, at)),
        *_box_marks(params, result, found),
        *(
            Text(
                f"score-{at}",
                found.boxes[at, ::2].mean(),
                -found.boxes[at, 1],
                fixed(found.scores[at]),
                size=0.8,
                gap=0.15,
                bold=True,
            )
            for at in detailed
        ),
        *Occluder.of(params).handles(result.pixels),
    ]
    title = (
        "Parts, frozen",
        "Boxes, with 9 parts",
        "Boxes, 9 parts, and the best one's 36 subparts",
    )[params.layers - 1]
    return picture_plot("picture", tint(Role.EXACT, title), result.pixels, marks, 0.25)


def rigid_plot(params: Params, result: Result) -> Plot:
    return picture_plot(
        "rigid",
        tint(Role.APPROXIMATE, "Rigid templates"),
        result.pixels,
        _box_marks(params, result, result.rigid),
        0.25,
    )


def score_plot(params: Params, result: Result) -> Plot:
    pyramid, (rows, columns, _) = result.search.pyramid, result.pixels.shape
    at = (
        min(params.level, len(pyramid.levels)) - 1
        if params.level
        else pyramid.places[result.found.windows[0], 0]
    )
    level, here = pyramid.levels[at], pyramid.places[:, 0] == at
    scores = result.search.scores[: params.components, here].max(axis=0).reshape(level.windows)
    half, centres = COARSE / level.scale / 2, pyramid.centres[here]
    (left, top), (right, bottom) = centres[0] - half, centres[-1] + half
    image = Image(
        "scores", scores[::-1], (left, right, -bottom, -top), (-1.5, 1), sharp=True, label="score"
    )
    return Plot.picture(
        "scores",
        f"Scores at scale {at + 1} of {len(pyramid.levels)}",
        (0, columns, -rows, 0),
        [image],
    )


def curve_plot(params: Params, result: Result) -> Plot:
    marks: list[Mark] = []
    if result.curves:
        parts, rigid = result.curves
        for name, curve, role in (("rigid", rigid, Role.APPROXIMATE), ("parts", parts, Role.EXACT)):
            marks.append(
                Curve(
                    name,
                    np.r_[0, curve.recall],
                    np.r_[curve.precision[:1], curve.precision],
                    role=role,
                    weight="bold",
                    label=name,
                )
            )
        marks.append(
            Handle(
                "threshold",
                *parts.at(params.threshold),
                "xy",
                hint="Drag the threshold along the curve",
                role=Role.EXACT,
            )
        )
    x, y = (Axis(name, 0, 1.04, percent=True) for name in ("recall", "precision"))
    return Plot("curve", f"At overlap {OVERLAPS[params.strict]}", x, y, marks)
