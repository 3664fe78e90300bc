"""The picture and its label maps. x runs to the picture's aspect ratio, and y up to 1."""

from dataclasses import replace

import numpy as np

from hvgui.base.arrays import Ints
from hvgui.base.cache import cached
from hvgui.figure import (
    Curve,
    Handle,
    Mark,
    Mosaic,
    Photo,
    Plot,
    Role,
    Segments,
    Text,
    literal,
    series,
)
from hvgui.figure.geometry import rectangle
from hvgui.inference.grids import repeated
from hvgui.model import Gesture, nearest_values, with_values
from hvgui.panels.labeling.params import Params
from hvgui.panels.labeling.pictures import Picture, noisy, picture_of, source_of
from hvgui.panels.labeling.solve import Result, chosen_node

# In the order of our classes, so that grass is green and the sky is blue.
ROLES = tuple(map(series, (4, 8, 2, 9, 6, 1, 3, 5, 7, 0, 10, 11)))
_SMALLEST_NAMED = 0.025
_CLICK_HINT = "Click to see a node"


def _width(picture: Picture) -> float:
    return min(max(picture.pixels.shape[1] / len(picture.pixels), 0.2), 5)


def edit(params: Params, gesture: Gesture) -> Params:
    level = int(gesture.plot[-1]) if gesture.plot.startswith("level-") else params.level
    x, y = gesture.position
    placed = nearest_values(params, node_x=x / _width(picture_of(source_of(params))), node_y=y)
    return with_values(placed, level=level, view="levels")


def mosaic(key: str, labels: Ints, extent: tuple[float, float, float, float]) -> Mosaic:
    """Void is left bare."""
    known = labels < len(ROLES)
    classes, strength = (labels * known).astype(np.uint8), known * np.uint8(255)
    return Mosaic(key, classes, strength, extent, ROLES, opacity=0.9, sharp=True)


def _names(labels: Ints, words: tuple[str, ...], width: float, most: int) -> list[Mark]:
    """Each large class is named where it is deepest."""
    from scipy.ndimage import distance_transform_cdt

    coarse, marks = repeated(labels, (32, 32)), list[Mark]()
    sizes = np.bincount(coarse.ravel(), minlength=len(words))[: len(words)]
    for label in np.argsort(-sizes, kind="stable")[:most].tolist():
        if sizes[label] > _SMALLEST_NAMED * coarse.size:
            depth = distance_transform_cdt(np.pad(coarse == label, 1))[1:-1, 1:-1]
            deepest = np.argwhere(depth == depth.max())
            row, column = (deepest[len(deepest) // 2] + 0.5) / 32
            marks.append(
                Text(
                    f"name-{label}",
                    width * column,
                    1 - row,
                    literal(words[label][:16]),
                    "centre",
                    0.72,
                )
            )
    return marks


def _plot(key: str, title: str, result: Result, marks: list[Mark]) -> Plot:
    return replace(
        Plot.picture(key, title, (0, _width(result.picture), 0, 1), marks), click_hint=_CLICK_HINT
    )


def map_plot(
    key: str, title: str, result: Result, labels: Ints, words: tuple[str, ...], named: int = 7
) -> Plot:
    width = _width(result.picture)
    return _plot(
        key,
        title,
        result,
        [mosaic("labels", labels, (0, width, 0, 1)), *_names(labels, words, width, named)],
    )


def _chosen_box(params: Params, width: float) -> Curve:
    side = 2**params.level
    row, column = divmod(chosen_node(params), side)
    outline = rectangle(
        width * column / side, width * (column + 1) / side, 1 - (row + 1) / side, 1 - row / side
    )
    return Curve("chosen", *outline, weight="bold", halo=True)


@cached
def _as_seen(picture: Picture, noise: float, seed: int) -> np.ndarray:
    return (
        (255 * noisy(picture.pixels, noise, seed)).round().astype(np.uint8)
        if noise
        else picture.pixels
    )


def picture_plot(params: Params, result: Result) -> Plot:
    width = _width(result.picture)
    marks: list[Mark] = [
        Photo("picture", _as_seen(result.picture, params.noise, params.seed), (0, width, 0, 1))
    ]
    if params.view == "levels":
        x, y = width * params.node_x, params.node_y
        marks += [
            _chosen_box(params, width),
            Handle("node", x, y, "xy", hint="Drag to another node", only_live=True),
        ]
    return _plot("picture", "The picture", result, marks)


def level_plot(params: Params, result: Result, level: int) -> Plot:
    width, cuts = _width(result.picture), np.arange(1, 2**level) / 2**level
    labels, zeros = result.labeller.tree.painted(result.found.parse[level]), 0 * cuts
    ends = (
        np.r_[width * cuts, zeros],
        np.r_[zeros, cuts],
        np.r_[width * cuts, zeros + width],
        np.r_[zeros + 1, cuts],
    )
    marks: list[Mark] = [
        mosaic("labels", labels, (0, width, 0, 1)),
        Segments("nodes", *ends, role=Role.GRID, weight="hair"),
        *[_chosen_box(params, width)] * (level == params.level),
        *_names(labels, result.learnt.words, width, 3 if level < 3 else 5),
    ]
    return _plot(
        f"level-{level}", ("The root", "4 nodes", "16 nodes", "64 leaves")[level], result, marks
    )
