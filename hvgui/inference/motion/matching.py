"""How well each block of one frame matches the next at each velocity. Grey runs from 0 to 1."""

import math

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.inference.blur import gaussian_blur
from hvgui.inference.grids import block_means, fill_from_nearest

BLOCK = 4
REACH = (11, 5)  # the largest |u| and |v|
_WORST = 0.1
_GAIN = 20
_PATCH = 3 * BLOCK
_FAINT = 0.015  # detail below this may be only noise
_LEAST_AGREEMENT = 0.4
_UNSEEN = 0.3  # what leaving the frame costs a block, above its best match
_BORDER_BLOCKS = 12  # no search reaches the border from farther in


def whole_blocks(values: Floats) -> Floats:
    """Return the values (channels, rows, columns) extended to whole blocks."""
    padding = [(0, -side % BLOCK) for side in values.shape[-2:]]
    return np.pad(values, [(0, 0), *padding], "edge")


def leaf_shape(shape: tuple[int, ...]) -> tuple[int, int]:
    """Return the rows and columns of blocks that cover a frame of that shape."""
    return math.ceil(shape[0] / BLOCK), math.ceil(shape[1] / BLOCK)


def _channels(frame: Floats) -> Floats:
    """Return what is matched: the grey levels and their two gradients."""
    return whole_blocks(np.array([frame, *np.gradient(frame)], np.float32))


def match_costs(first: Floats, second: Floats, reach: tuple[int, int] = REACH) -> Floats:
    """Return each block's cost at each velocity, (2, v, u, rows, columns).

    The first cost is on the grey levels, and the second on their two gradients together.
    """
    here = _channels(first)
    there = _channels(second)
    across, down = reach
    rows, columns = here.shape[1:]
    there = np.pad(there, [(0, 0), (down, down), (across, across)], "edge")
    costs = np.empty((2, 2 * down + 1, 2 * across + 1, rows // BLOCK, columns // BLOCK), np.float32)
    difference = np.empty_like(here)
    strips = np.empty((2 * down + 1, 3, rows // BLOCK, columns), np.float32)
    worst = np.full_like(here, _WORST)  # `minimum` is quicker with an array than with a number
    ones = np.ones(BLOCK, np.float32)
    for u in range(2 * across + 1):
        shifted = there[:, :, u : u + columns].copy()
        for v, strip in enumerate(strips):
            np.subtract(here, shifted[:, v : v + rows], out=difference)
            np.abs(difference, out=difference)
            np.minimum(difference, worst, out=difference)
            np.matmul(ones, difference.reshape(3, -1, BLOCK, columns), out=strip)
        for cost, sums in zip(costs, (strips[:, 0], strips[:, 1] + strips[:, 2]), strict=True):
            cost[:, u] = (sums.reshape(-1, BLOCK) @ (_GAIN / BLOCK**2 * ones)).reshape(
                cost[:, u].shape
            )
    return costs


def window_costs(frames: Floats, centres: Ints, reach: int) -> Floats:
    """Return costs like those of `match_costs`, but within `reach` of each block's own centre.

    A block that leaves the frame cannot be matched. That costs it little, so its neighbours decide.
    """
    here, there = map(_channels, frames)
    _, height, width = there.shape
    _, rows, columns = centres.shape
    blocks = here.reshape(3, rows, BLOCK, columns, BLOCK).transpose(0, 2, 4, 1, 3).copy()

    # Cut from the second frame the patch that each block can reach: (3, y, x, rows, columns).
    offsets = np.arange(-reach, reach + BLOCK)[:, None, None]
    y = BLOCK * np.arange(rows)[:, None] + centres[1] + offsets
    x = BLOCK * np.arange(columns) + centres[0] + offsets
    places = y.clip(0, height - 1)[:, None] * width + x.clip(0, width - 1)
    patches = there.reshape(3, -1).take(places, axis=1)

    side = 2 * reach + 1
    costs = np.empty((2, side, side, rows, columns), np.float32)
    for v, u in np.ndindex(side, side):
        difference = np.abs(blocks - patches[:, v : v + BLOCK, u : u + BLOCK])
        grey, down, across = _GAIN * difference.clip(0, _WORST).mean(axis=(1, 2))
        costs[:, v, u] = grey, down + across

    is_past_rows = (y[:side] < -1) | (y[-side:] > height)
    is_past_columns = (x[:side] < -1) | (x[-side:] > width)
    ceiling = costs.min(axis=(1, 2), keepdims=True) + _UNSEEN
    np.minimum(costs, ceiling, out=costs, where=is_past_rows[:, None] | is_past_columns)
    return costs


def block_flow(flow: Floats, reach: tuple[int, int] = REACH, centres: Ints | None = None) -> Ints:
    """Return each block's true state: its median flow, in whole pixels within its window."""
    known = whole_blocks(fill_from_nearest(flow, np.isnan(flow[0])))
    blocks = known.reshape(2, known.shape[1] // BLOCK, BLOCK, -1, BLOCK)
    limits = np.reshape(reach, (2, 1, 1))
    medians = np.median(blocks, axis=(2, 4)).round()
    middle = 0 if centres is None else centres
    return medians.clip(middle - limits, middle + limits).astype(int)


def extrapolate_to_border(leaves: Ints) -> Ints:
    """Give each block its inner neighbour's velocity, if that would take it out of the frame.

    Such a block has no true match, so whatever it found by itself is false.
    """
    flow = leaves.copy()
    for component, lines in enumerate((flow, flow.swapaxes(1, 2))):
        for direction in (1, -1):
            outwards = lines[:, :, ::direction]
            count = outwards.shape[2]
            for place in range(max(count // 2, count - _BORDER_BLOCKS, 1), count):
                inner = outwards[:, :, place - 1]
                room = BLOCK * (count - 1 - place) + 1
                is_led_out = direction * inner[component] > room
                outwards[:, is_led_out, place] = inner[:, is_led_out]
    return flow


def pixel_flow(leaves: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Return the flow in a picture of that shape, giving each pixel its block's velocity."""
    return leaves.repeat(BLOCK, axis=1).repeat(BLOCK, axis=2)[:, : shape[0], : shape[1]]


def high_pass(frame: Floats) -> Floats:
    """Return the frame's fine detail, which a change of exposure hardly alters."""
    grey = frame.astype(np.float32)
    return grey - gaussian_blur(grey, 3)


def refine_pixels(details: Floats, whole: Ints) -> Floats:
    """Refine a whole-pixel flow by one Lucas-Kanade step, of at most 0.75 pixels each way.

    The details are the `high_pass` of both frames.
    """
    here, there = details
    rows, columns = here.shape
    landing_rows = (np.arange(rows)[:, None] + whole[1]).clip(0, rows - 1)
    landing_columns = (np.arange(columns) + whole[0]).clip(0, columns - 1)
    landing = landing_rows * columns + landing_columns
    down, across = (
        (own + other.take(landing)) / 2
        for own, other in zip(np.gradient(here), np.gradient(there), strict=True)
    )
    change = there.take(landing) - here
    products = across * across, across * down, down * down, across * change, down * change
    xx, xy, yy, xt, yt = (gaussian_blur(product, 2, truncate=3) for product in products)
    # Where there is no texture, stay put.
    xx = xx + 1e-5
    yy = yy + 1e-5
    step = np.array([xy * yt - yy * xt, xy * xt - xx * yt]) / (xx * yy - xy**2)
    value: Floats = whole.astype(np.float32) + step.clip(-0.75, 0.75)
    return value


def lucas_kanade_step(first: Floats, second: Floats, whole: Ints) -> Floats:
    """Refine a whole-pixel flow between two frames, as `refine_pixels` does."""
    return refine_pixels(np.array([high_pass(first), high_pass(second)]), whole).astype(float)


def unmatched_share(details: Floats, leaves: Ints) -> float:
    """Return the share of textured patches that look unlike the place that a flow sends them to.

    The details are the `high_pass` of both frames. What leaves the frame is not judged.
    """
    rows, columns = details.shape[1:]
    y, x = np.indices((rows, columns)) + pixel_flow(leaves, (rows, columns))[::-1]
    is_inside = (y >= 0) & (y < rows) & (x >= 0) & (x < columns)
    here = is_inside * details[0]
    there = is_inside * details[1].take(y * columns + x, mode="clip")
    products = np.array([here * there, (here**2 + there**2) / 2])
    whole_patches = products[:, : rows - rows % _PATCH, : columns - columns % _PATCH]
    shared, power = block_means(whole_patches, _PATCH)
    is_textured = power > _FAINT**2
    is_unmatched = is_textured & (shared < _LEAST_AGREEMENT * power)
    return float(is_unmatched.sum() / max(is_textured.sum(), 1))


def endpoint_errors(flow: Floats, truth: Floats) -> Floats:
    """Return each pixel's distance from its true velocity; NaN where the truth is unknown."""
    value: Floats = np.hypot(flow[0] - truth[0], flow[1] - truth[1])
    return value


refined = lucas_kanade_step  # its released name
