"""The picture and its label maps. x runs to the picture's aspect ratio, and y up to 1."""

import math
from dataclasses import replace

import numpy as np

from hvgui.base.arrays import Ints, Mask
from hvgui.base.cache import cached
from hvgui.data.folders import VOID
from hvgui.figure import (
    Axis,
    Curve,
    Handle,
    Mark,
    Mosaic,
    Photo,
    Plot,
    Role,
    Segments,
    Text,
    abbreviated,
    series,
    tint,
)
from hvgui.figure.geometry import rectangle, separate_lines
from hvgui.inference.grids import resize_nearest
from hvgui.model import Gesture, nearest_values, with_values
from hvgui.panels.labeling.params import Params
from hvgui.panels.labeling.pictures import LabelledPicture, noisy, picture_of, source_of
from hvgui.panels.labeling.regions import depths
from hvgui.panels.labeling.solve import Result, chosen_node

# In the order of our classes, so that grass is green and the sky is blue.
ROLES = tuple(map(series, (4, 8, 2, 9, 6, 1, 3, 5, 7, 0, 10, 11)))
LOCAL = Role.APPROXIMATE
QUADTREE = Role.EXACT
CHANGED = Role.APPROXIMATE  # nodes, by a pin or by pruning
BOUNDARIES = Role.RIVAL
NODES = Role.MUTED
_SMALLEST_NAMED = 0.025
_HATCHED_ROWS = 192  # cells down a map of mistakes
_LEVEL_TITLES = ("The root", "4 nodes", "16 nodes", "64 leaves")
_CLICK_HINT = "Click to see a node"


def _width(picture: LabelledPicture) -> float:
    """Return the picture's aspect ratio, kept within limits that can be drawn."""
    return min(max(picture.pixels.shape[1] / len(picture.pixels), 0.2), 5)


def edit(params: Params, gesture: Gesture) -> Params:
    """Choose the node under the pointer, and show the levels."""
    level = int(gesture.plot[-1]) if gesture.plot.startswith("level-") else params.level
    x, y = gesture.position
    width = _width(picture_of(source_of(params)))
    placed = nearest_values(params, node_x=x / width, node_y=y)
    return with_values(placed, level=level, view="levels")


def mosaic(key: str, labels: Ints, extent: tuple[float, float, float, float]) -> Mosaic:
    """Return a label map in its classes' colours. Void is left bare."""
    known = labels < len(ROLES)
    classes = (labels * known).astype(np.uint8)
    strength = known * np.uint8(255)
    return Mosaic(key, classes, strength, extent, roles=ROLES, opacity=0.9, sharp=True)


def _hatched(under: Mosaic, where: Mask) -> Mosaic:
    """Return the mosaic with stripes over the masked cells.

    The stripes are ink, edged with paper so as to show on any class, whose colour lies between.
    """
    rows, columns = np.ogrid[: where.shape[0], : where.shape[1]]
    diagonal = (rows + columns) % 5
    stripes = where & (diagonal == 0)
    edges = where & (diagonal == 1)
    return replace(
        under,
        classes=np.where(stripes, np.uint8(len(ROLES)), under.classes),
        strength=np.where(stripes, np.uint8(255), under.strength * ~edges),
        roles=(*ROLES, Role.TRUTH),
        sharp=False,
    )


def _class_names(
    labels: Ints, words: tuple[str, ...], width: float, most: int, size: float = 0.72
) -> list[Mark]:
    """Name each large class, at the point that is farthest from its region's edge."""
    coarse = resize_nearest(labels, (32, 32))
    all_depths = depths(coarse)
    marks = list[Mark]()
    sizes = np.bincount(coarse.ravel(), minlength=len(words))[: len(words)]
    for label in np.argsort(-sizes, kind="stable")[:most].tolist():
        if sizes[label] > _SMALLEST_NAMED * coarse.size:
            depth = all_depths * (coarse == label)
            deepest = np.argwhere(depth == depth.max())
            row, column = (deepest[len(deepest) // 2] + 0.5) / 32
            marks.append(
                Text(
                    f"name-{label}",
                    width * column,
                    1 - row,
                    text=abbreviated(words[label], 16),
                    side="centre",
                    size=size,
                )
            )
    return marks


def _clickable_plot(key: str, title: str, result: Result, marks: list[Mark]) -> Plot:
    plot = Plot.picture(key, title, extent=(0, _width(result.picture), 0, 1), marks=marks)
    return replace(plot, click_hint=_CLICK_HINT)


def map_plot(
    key: str, title: str, result: Result, labels: Ints, words: tuple[str, ...], named: int = 7
) -> Plot:
    """Plot a label map, with up to `named` of its largest classes named."""
    width = _width(result.picture)
    return _clickable_plot(
        key,
        title,
        result,
        marks=[
            mosaic("labels", labels, (0, width, 0, 1)),
            *_class_names(labels, words, width, most=named),
        ],
    )


def marked_plot(key: str, title: str, result: Result, labels: Ints) -> Plot:
    """Plot a label map with its mistakes hatched, if they are known."""
    width = _width(result.picture)
    truth = result.picture.truth
    if truth is None or result.tables is None:
        return map_plot(key, title, result, labels, words=result.learnt.words)
    extent = (0, width, 0, 1)
    shape = (_HATCHED_ROWS, round(_HATCHED_ROWS * width))
    truth = resize_nearest(truth, shape)
    labels = resize_nearest(labels, shape)
    wrong = (truth != VOID) & (truth != labels)
    return _clickable_plot(
        key, title, result, marks=[_hatched(mosaic("labels", labels, extent), wrong)]
    )


def key_plot(result: Result) -> Plot:
    """Plot the key to the classes in either map, and in the truth if that has the same classes."""
    words = result.learnt.words
    present = np.union1d(result.local, result.labels)
    count = len(present)
    if result.tables is not None:
        true_classes = np.flatnonzero(result.tables[0].sum(axis=1))
        present = np.union1d(present, true_classes)
        count = len(present) + 1  # the last entry explains the hatching
    marks = list[Mark]()
    across = 2 if count <= 8 else 3
    for place in range(count):
        row, column = divmod(place, across)
        extent = column + 0.02, column + 0.2, -row - 0.85, -row - 0.15
        if place < len(present):
            word = abbreviated(words[present[place]], 10)
            marks.append(mosaic(f"swatch-{place}", present[place].reshape(1, 1), extent))
        else:
            word = "wrong"
            bare = mosaic("wrong", np.full((16, 16), VOID), extent)
            marks.append(_hatched(bare, np.ones((16, 16), bool)))
        marks.append(
            Text(
                f"word-{place}", extent[1], -row - 0.5, text=word, side="right", size=0.75, gap=0.25
            )
        )
    rows = max(math.ceil(count / across), 4)
    return Plot("key", "", x=Axis("", 0, across), y=Axis("", -rows, 0), marks=marks, axes=False)


def _changed_nodes(result: Result, level: int, width: float) -> list[Mark]:
    """Outline the nodes that a pin has changed, or else that pruning has."""
    other = result.free if result.is_pinned else result.thorough
    if other is None:
        return []
    side = 2**level
    row, column = np.divmod(np.flatnonzero(result.found.parse[level] != other.parse[level]), side)
    x = width * (column[:, None] + np.array([0, 1, 1, 0, 0, np.nan])) / side
    y = 1 - (row[:, None] + np.array([0, 0, 1, 1, 0, np.nan])) / side
    return [Curve("changed", x.ravel(), y.ravel(), role=CHANGED, dash="solid", halo=True)]


def _chosen_box(params: Params, width: float) -> Curve:
    side = 2**params.level
    row, column = divmod(chosen_node(params), side)
    outline = rectangle(
        width * column / side,
        width * (column + 1) / side,
        bottom=1 - (row + 1) / side,
        top=1 - row / side,
    )
    return Curve("chosen", *outline, weight="bold", halo=True)


@cached
def _noisy_pixels(picture: LabelledPicture, noise: float, seed: int) -> np.ndarray:
    """Return the picture as the classifier sees it, in bytes."""
    if not noise:
        return picture.pixels
    return (255 * noisy(picture.pixels, noise, seed)).round().astype(np.uint8)


def _photo(params: Params, result: Result) -> Photo:
    pixels = _noisy_pixels(result.picture, params.noise, params.seed)
    return Photo("picture", pixels, (0, _width(result.picture), 0, 1))


def _node_lines(level: int, width: float) -> Segments:
    """Rule a map into the nodes of one level."""
    cuts = np.arange(1, 2**level) / 2**level
    zeros = np.zeros_like(cuts)
    return Segments(
        "nodes",
        x0=np.r_[width * cuts, zeros],
        y0=np.r_[zeros, cuts],
        x1=np.r_[width * cuts, zeros + width],
        y1=np.r_[zeros + 1, cuts],
        role=NODES,
        weight="hair",
    )


def _boundaries(labels: Ints, width: float) -> Curve:
    """Draw every side that two cells of different labels share."""
    beside = np.argwhere(labels[:, :-1] != labels[:, 1:])
    above = np.argwhere(labels[:-1] != labels[1:])
    # Each such side ends at the first cell's bottom right corner.
    starts = np.vstack([np.add(beside, [0, 1]), np.add(above, [1, 0])])
    ends = np.vstack([beside, above]) + 1.0
    down, across = (separate_lines(starts, ends) / labels.shape).T
    return Curve(
        "boundaries",
        width * across,
        1 - down,
        role=BOUNDARIES,
        dash="solid",
        weight="heavy",
        halo=True,
    )


def framed(plot: Plot, role: Role) -> Plot:
    """Return a map with its title and a frame in the colour of the model that made it."""
    outline = rectangle(plot.x.low, plot.x.high, bottom=0, top=1)
    frame = Curve("frame", *outline, role=role, dash="solid", weight="bold")
    return replace(plot, title=tint(role, plot.title), marks=[*plot.marks, frame])


def overlay_plot(params: Params, result: Result) -> Plot:
    """Plot the picture under the quadtree's named regions, ruled into its leaves."""
    width = _width(result.picture)
    marks: list[Mark] = [
        _photo(params, result),
        _node_lines(result.labeller.tree.levels - 1, width),
        _boundaries(result.labels, width),
        *_class_names(result.labels, result.learnt.words, width, most=7, size=1.2),
    ]
    return _clickable_plot("picture", "The quadtree's regions", result, marks=marks)


def picture_plot(params: Params, result: Result) -> Plot:
    """Plot the picture, with the chosen node boxed when the levels are on show."""
    width = _width(result.picture)
    marks: list[Mark] = [_photo(params, result)]
    if params.view == "levels":
        x, y = width * params.node_x, params.node_y
        marks += [
            _chosen_box(params, width),
            Handle("node", x, y, along="xy", hint="Drag to another node", only_live=True),
        ]
    return _clickable_plot("picture", "The picture", result, marks)


def level_plot(params: Params, result: Result, level: int) -> Plot:
    """Plot the label map that one level of the quadtree paints, ruled into its nodes."""
    width = _width(result.picture)
    labels = result.labeller.tree.painted(result.found.parse[level])
    marks: list[Mark] = [
        mosaic("labels", labels, (0, width, 0, 1)),
        _node_lines(level, width),
        *_changed_nodes(result, level, width),
    ]
    if level == params.level:
        marks.append(_chosen_box(params, width))
    marks += _class_names(labels, result.learnt.words, width, most=3 if level < 3 else 5)
    return _clickable_plot(f"level-{level}", _LEVEL_TITLES[level], result, marks)
