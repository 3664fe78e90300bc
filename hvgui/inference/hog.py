"""Histograms of oriented gradients, (rows, columns, 13), and matching templates to them."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from hvgui.base.arrays import Floats, Pixels

ORIENTATIONS = 9
CHANNELS = 13
_CLIP = 0.2
_TYPICAL = 0.15
_WRAPPED = np.arange(2 * ORIENTATIONS + 2) % ORIENTATIONS  # opposite directions share a bin
# Work is done in strips of these sizes, which stay in the processor's cache.
_MOST_PIXELS = 40_000
_MOST_WINDOW_VALUES = 200_000


def scaled_copies(pixels: Pixels, scales: Sequence[float]) -> list[Pixels]:
    """Return the picture resized by each factor, to no less than one pixel each way."""
    from PIL import Image

    picture = Image.fromarray(pixels)
    sizes = ([max(round(scale * side), 1) for side in picture.size] for scale in scales)
    return [np.asarray(picture.resize(size, Image.Resampling.BILINEAR)) for size in sizes]


def scaled(pixels: Pixels, scale: float) -> Pixels:
    """Return the picture resized by a factor, to no less than one pixel each way."""
    return scaled_copies(pixels, [scale])[0]


def _extended(values: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """Return planes with their edges repeated: once at the top and left, and out to that size."""
    values = values.take(np.arange(-1, rows - 1), axis=-2, mode="clip")
    return values.take(np.arange(-1, columns - 1), axis=-1, mode="clip")


def _votes(planes: Pixels) -> Floats:
    """Return the votes (rows, columns, 9) inside colour planes that have a border of one pixel.

    The gradient of a pixel's strongest colour channel is shared by the two nearest orientations.
    """
    roots = np.sqrt(planes / np.float32(255))
    down = (roots[:, 2:, 1:-1] - roots[:, :-2, 1:-1]).reshape(3, -1)
    across = (roots[:, 1:-1, 2:] - roots[:, 1:-1, :-2]).reshape(3, -1)
    power = down**2 + across**2
    pixel_index = np.arange(down.shape[1])
    channel = np.maximum(
        np.uint8(2) * (power[2] > np.maximum(power[0], power[1])), power[1] > power[0]
    )
    strongest = channel.astype(int) * len(pixel_index) + pixel_index
    angle = np.arctan2(down.take(strongest), across.take(strongest))
    orientation = angle * np.float32(ORIENTATIONS / np.pi) + ORIENTATIONS
    lower = orientation.astype(int)
    share = orientation - np.floor(orientation)
    length = np.sqrt(power.max(axis=0))
    votes = np.zeros(len(pixel_index) * ORIENTATIONS, np.float32)
    first_bin = ORIENTATIONS * pixel_index
    votes[first_bin + _WRAPPED.take(lower)] = (1 - share) * length
    votes[first_bin + _WRAPPED[1:].take(lower)] = share * length
    return votes.reshape(planes.shape[1] - 2, -1, ORIENTATIONS)


def _pooled(values: Floats, cell: int) -> Floats:
    """Share out the rows of the values bilinearly among cells of that many rows."""
    # A row gives to its own cell, and to the cell before or the cell after.
    distances = (np.arange(cell) + 0.5) / cell - np.array([[-0.5], [0.5], [1.5]])
    weights = (1 - np.abs(distances)).clip(0).astype(np.float32)
    count = len(values) // cell
    before, own, after = (weights @ values[: count * cell].reshape(count, cell, -1)).swapaxes(0, 1)
    own[:-1] += before[1:]
    own[1:] += after[:-1]
    pooled: Floats = own.reshape(count, *values.shape[1:])
    return pooled


def _normalised(histograms: Floats) -> Floats:
    """Return the features (rows, columns, 13) of cells with these histograms (9, rows, columns).

    A histogram is normalised by each of the cell's four 2 × 2 blocks. Nine features are sums over
    the blocks, and four are sums over the orientations.
    """
    _, rows, columns = histograms.shape
    energy = _extended(np.square(histograms).sum(axis=0), rows + 2, columns + 2)
    blocks = (energy[1:, 1:] + energy[1:, :-1] + energy[:-1, 1:] + energy[:-1, :-1] + 1e-4) ** -0.5
    normalisers = np.array([blocks[:-1, :-1], blocks[:-1, 1:], blocks[1:, :-1], blocks[1:, 1:]])
    clipped = (histograms * normalisers[:, None]).clip(0, _CLIP)
    features = np.concatenate([clipped.sum(axis=0) / 2, clipped.sum(axis=1) / 3]) - _TYPICAL
    return np.ascontiguousarray(features.transpose(1, 2, 0))


def hog(pixels: Pixels, *cells: int) -> list[Floats]:
    """Return a map of features (rows, columns, 13) for each size of cell.

    The picture is first extended to whole cells of the largest size.
    """
    rows, columns = (side + -side % max(cells) for side in pixels.shape[:2])
    planes = _extended(pixels.transpose(2, 0, 1), rows + 2, columns + 2)
    votes = np.empty((rows, columns, ORIENTATIONS), np.float32)
    step = max(_MOST_PIXELS // columns, 1)
    for row in range(0, rows, step):
        votes[row : row + step] = _votes(planes[:, row : row + step + 2])
    maps = []
    for cell in cells:
        by_rows = _pooled(votes, cell)
        histograms = _pooled(by_rows.transpose(1, 2, 0), cell)
        maps.append(_normalised(np.ascontiguousarray(histograms.transpose(1, 2, 0))))
    return maps


def padded(features: Floats, cells: int) -> Floats:
    """Return the features with a border of zeros, that many cells wide."""
    rows, columns, channels = features.shape
    bordered = np.zeros((rows + 2 * cells, columns + 2 * cells, channels), features.dtype)
    bordered[cells : cells + rows, cells : cells + columns] = features
    return bordered


def windows(features: Floats, shape: tuple[int, ...]) -> Floats:
    """Return a view of every window: (rows, columns, its height, its width × 13)."""
    flat = features.reshape(len(features), -1)
    return sliding_window_view(flat, (shape[0], shape[1] * CHANNELS))[:, ::CHANNELS]


def responses(features: Floats, templates: Floats) -> Floats:
    """Return the match of each template (n, height, width, 13) to each window.

    The result is (n, rows, columns), indexed by the window's top left cell.
    """
    view = windows(features, templates.shape[1:3])
    flat = templates.reshape(len(templates), -1).astype(np.float32, copy=False)
    rows, columns = view.shape[:2]
    matches = np.empty((len(flat), rows * columns), np.result_type(flat, features))
    step = max(_MOST_WINDOW_VALUES // view[0].size, 1)
    for row in range(0, rows, step):
        strip = view[row : row + step].reshape(-1, flat.shape[1])
        np.matmul(flat, strip.T, out=matches[:, row * columns : (row + step) * columns])
    return matches.reshape(-1, rows, columns)
