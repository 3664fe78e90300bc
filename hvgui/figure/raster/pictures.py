"""How the marks that are made of pixels become pictures."""

from functools import cache

import numpy as np

from hvgui.base.arrays import Pixels
from hvgui.figure.description import marks
from hvgui.figure.frame import DrawingContext
from hvgui.figure.raster.relief import Camera, rasterise
from hvgui.figure.shapes import Box, Picture, Shape
from hvgui.figure.style.colour import Colour, blend, ramp
from hvgui.figure.style.theme import Role, Theme

_TINT_LEVELS = 32
_LUMA = np.array([0.299, 0.587, 0.114])
# The most pixels that a surface has to a unit of the ground.
_DRAFT_DETAIL = 80.0
_FULL_DETAIL = 420.0


def _box(extent: tuple[float, ...], context: DrawingContext) -> Box:
    (left, bottom), (right, top) = context.frame.to_page(extent[:2], extent[2:])
    return Box(left, top, right, bottom)


def _palette_colours(palette: Pixels, indices: np.ndarray) -> Pixels:
    """Return the RGBA colours (rows, columns, 4) that the indices pick from a palette (n, 4)."""
    colours = palette.view(np.uint32).ravel().take(indices)
    return colours.view(np.uint8).reshape(*indices.shape, 4)


def _coloured(
    palette: Pixels, indices: np.ndarray, mark: marks.Image | marks.Mosaic, context: DrawingContext
) -> list[Shape]:
    """Return the picture of a grid. On a transparent page, what was paper in it is clear."""
    is_clear = context.canvas.transparent and getattr(mark, "ramp", "") != "grey"
    if is_clear:
        palette = _without_paper(palette, context.canvas.theme.paper)
    pixels = _palette_colours(palette, indices)
    box = _box(mark.extent, context)
    return [Picture(pixels, box, opaque=not is_clear, sharp=mark.sharp, translucent=is_clear)]


def _without_paper(palette: Pixels, paper: Colour) -> Pixels:
    """Return the clearest colours that look like these when they lie on the paper."""
    change = palette[:, :3] - np.array(paper, float)
    room = np.where(change > 0, 255 - np.array(paper), paper).clip(1)
    alpha = (np.abs(change) / room).max(axis=1, keepdims=True)
    colours = paper + change / alpha.clip(1e-9)
    return np.hstack([colours, 255 * alpha]).round().clip(0, 255).astype(np.uint8)


def photo(mark: marks.Photo, context: DrawingContext) -> list[Shape]:
    """Return the picture of a photograph, faded towards the paper."""
    pixels = np.full((*mark.pixels.shape[:2], 4), 255, np.uint8)
    for channel, paper in enumerate(context.canvas.theme.paper):
        faded = np.arange(256) * (1 - mark.fade) + paper * mark.fade
        pixels[..., channel] = faded.round().astype(np.uint8).take(mark.pixels[..., channel])
    if context.canvas.theme.monochrome:
        pixels[..., :3] = (pixels[..., :3] @ _LUMA).round()[..., None]
    return [Picture(pixels, _box(mark.extent, context))]


@cache
def _tints(theme: Theme, roles: tuple[Role, ...], opacity: float) -> Pixels:
    """Return a palette that runs, for each role in turn, from the paper to the role's colour."""
    hues = map(theme.stroke if opacity == 1 and not theme.monochrome else theme.wash, roles)
    amounts = np.linspace(0, opacity, _TINT_LEVELS).tolist()
    return np.array(
        [(*blend(theme.paper, hue, amount), 255) for hue in hues for amount in amounts], np.uint8
    )


def mosaic(mark: marks.Mosaic, context: DrawingContext) -> list[Shape]:
    """Return the picture of a map of classes."""
    levels = mark.strength // np.uint8(256 // _TINT_LEVELS)
    indices = mark.classes * np.uint16(_TINT_LEVELS) + levels
    palette = _tints(context.canvas.theme, mark.roles, mark.opacity)
    return _coloured(palette, indices, mark, context)


def image(mark: marks.Image, context: DrawingContext) -> list[Shape]:
    """Return the picture of a grid of values, coloured by its ramp."""
    low, high = mark.limits
    levels = ((mark.values[::-1] - low) * (255.99 / (high - low))).clip(0, 255).astype(np.uint8)
    return _coloured(context.canvas.theme.ramp(mark.ramp), levels, mark, context)


@cache
def _surface_palette(hue: Colour, monochrome: bool) -> Pixels:
    """Return 256 RGBA colours from shadow to highlight, with a hint of the hue."""
    shades = [blend(hue, (52, 48, 52), 0.88), blend(hue, (178, 174, 170), 0.84)]
    colours = ramp([*shades, blend(hue, (250, 249, 245), 0.95)])
    if monochrome:
        colours = np.repeat(colours[:, 1:2], 3, axis=1)
    return np.column_stack([colours, np.full(256, 255, np.uint8)])


def surface(mark: marks.Surface, context: DrawingContext) -> list[Shape]:
    """Return the picture of a surface, seen from its angle."""
    unit = context.frame.box.width / (context.frame.x.high - context.frame.x.low)
    most_detail = _DRAFT_DETAIL if context.draft else _FULL_DETAIL
    # Twice as fine as the display, which smooths the outline.
    detail = min(2 * unit * context.canvas.pixel_ratio, most_detail)
    camera = Camera.turned(mark.yaw, mark.pitch)
    palette = _surface_palette(
        context.canvas.theme.wash(mark.role), context.canvas.theme.monochrome
    )
    relief = rasterise(
        mark.heights, mark.brightness, camera, palette=palette, pixels_per_unit=detail
    )
    x, y = context.frame.to_page(*relief.centre)[0]
    half_width = unit * relief.width / 2
    half_height = unit * relief.height / 2
    box = Box(x - half_width, y - half_height, x + half_width, y + half_height)
    return [Picture(relief.pixels, box, relief.angle, opaque=False)]
