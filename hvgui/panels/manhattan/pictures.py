"""The picture under its grid, and the maps of its pixels' labels. Units are working pixels."""

import numpy as np

from hvgui.base.arrays import Floats, Pixels
from hvgui.base.cache import cached
from hvgui.figure import Mark, Mosaic, Photo, Plot, Points, Role, Segments, series
from hvgui.inference.manhattan.camera import Angles, frame, vanishing_points
from hvgui.inference.manhattan.edges import Edges
from hvgui.inference.manhattan.model import Evidence, Lens, label_probabilities
from hvgui.panels.manhattan.solve import Result, WorkingImage

LABEL_ROLES = (series(4), series(1), series(2), Role.TRUTH)
FAINTEST_OUTLIER = 0.4  # the least posterior that the map of outliers shows
_NAMES = ("along $i$", "along $j$", "along $k$", "outlier")
_SPACINGS = (22.5, 22.5, 15)  # degrees between the lines drawn, about each axis


def _extent(image: WorkingImage) -> tuple[float, float, float, float]:
    return -0.5, image.shape[1] - 0.5, 0.5 - image.shape[0], 0.5  # y is minus the row


def _plot(key: str, title: str, image: WorkingImage, marks: list[Mark]) -> Plot:
    return Plot.picture(key, title, extent=_extent(image), marks=marks)


def _vanishing_lines(
    angles: Angles, axis: int, lens: Lens, image: WorkingImage
) -> tuple[Floats, ...]:
    """Return x0, y0, x1, y1 of lines through an axis's vanishing point, cut to the picture.

    Each line is a fixed plane about that axis, seen edge on.
    """
    first, second = np.delete(frame(*angles), axis, axis=1).T
    planes = np.radians(np.arange(_SPACINGS[axis] / 2, 180, _SPACINGS[axis]))
    a, b, c = np.outer(first, np.cos(planes)) + np.outer(second, np.sin(planes))
    # The line a u + b v + c f = 0, from its nearest point to the centre, cut to the picture.
    length = np.hypot(a, b).clip(1e-9)
    foot = np.array([[lens.cx], [-lens.cy]]) - lens.focal * c * np.array([a, b]) / length**2
    direction = np.array([-b, a]) / length + 1e-12
    # How far along each line it crosses each border: (x or y, low or high, lines).
    crossings = (np.reshape(_extent(image), (2, 2, 1)) - foot[:, None]) / direction[:, None]
    enters = crossings.min(axis=1).max(axis=0)
    leaves = crossings.max(axis=1).min(axis=0)
    ends = np.vstack([foot + enters * direction, foot + leaves * direction])
    return tuple(ends[:, enters < leaves])


def photo_plot(result: Result, angles: Angles | None) -> Plot:
    """Draw the picture, under the grid and vanishing points of the angles if there are any."""
    image = result.image
    lens = result.lens
    marks: list[Mark] = [Photo("picture", image.photograph.pixels, _extent(image), fade=0.25)]
    if angles is None:
        return _plot("picture", "The picture", image, marks=marks)
    for axis in range(3):
        x0, y0, x1, y1 = _vanishing_lines(angles, axis, lens=lens, image=image)
        marks.append(
            Segments(
                "ijk"[axis],
                x0,
                y0,
                x1,
                y1,
                role=LABEL_ROLES[axis],
                halo=True,
                label=_NAMES[axis],
            )
        )
    u, v = vanishing_points(angles, lens.focal).T
    marks.append(Points("vanishing", lens.cx + u, v - lens.cy, size=0.8, hollow=True))
    return _plot("picture", "Under the Manhattan grid", image, marks=marks)


@cached
def _row_by_row(image: WorkingImage) -> Edges:
    """Return every edge pixel, row by row, which is quickest to map."""
    edges = image.edges
    return edges[np.argsort(edges.rows * image.shape[1] + edges.columns)]


@cached
def _all_evidence(image: WorkingImage, lens: Lens) -> Evidence:
    return Evidence.of(_row_by_row(image), lens)


def _as_map(evidence: Evidence, image: WorkingImage, values: np.ndarray) -> Pixels:
    """Return an image that has each edge pixel's value in its place, and 0 elsewhere."""
    cells = np.zeros(image.shape, np.uint8)
    cells[evidence.edges.rows, evidence.edges.columns] = values
    return cells


def labels_plot(result: Result, angles: Angles) -> Plot:
    """Draw a map of each edge pixel's likeliest label."""
    image = result.image
    evidence = _all_evidence(image, result.lens)
    i, j, k, stray, no_edge = label_probabilities(evidence, angles, result.density)
    best = np.maximum(np.maximum(i, j), np.maximum(k, stray))
    # The argmax over i, j, k and stray, in bytes and without stacking them.
    classes = (best > i) * (np.uint8(1) + (best > j) * (np.uint8(1) + (best > k)))
    strength = 255 * (1 - no_edge) * (best > no_edge)
    mosaic = Mosaic(
        "labels",
        _as_map(evidence, image, classes),
        strength=_as_map(evidence, image, strength),
        extent=_extent(image),
        roles=LABEL_ROLES,
        names=_NAMES,
    )
    return _plot("labels", "Each pixel's hidden label", image, marks=[mosaic])


def _grey_map(key: str, title: str, result: Result, chances: Floats) -> Plot:
    """Draw a map of one probability for each edge pixel."""
    image = result.image
    strength = _as_map(_all_evidence(image, result.lens), image, 255 * chances)
    classes = np.zeros_like(strength)
    mosaic = Mosaic(key, classes, strength, extent=_extent(image), roles=(Role.TRUTH,))
    return _plot(key, title, image, marks=[mosaic])


def outlier_plots(result: Result, angles: Angles) -> list[Plot]:
    """Draw a map of all the edges, and one of those that are likeliest to be outliers."""
    evidence = _all_evidence(result.image, result.lens)
    stray = label_probabilities(evidence, angles, result.density)[3]
    clearest = ((stray - FAINTEST_OUTLIER) / 0.3).clip(0, 1)
    return [
        _grey_map("edges", "All edges", result, chances=evidence.edges.w),
        _grey_map("outliers", "The clearest outliers", result, chances=clearest),
    ]
