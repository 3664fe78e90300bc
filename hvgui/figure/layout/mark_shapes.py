"""How each kind of mark becomes plain shapes. Both renderers depend on this one description."""

from collections.abc import Iterator
from dataclasses import replace
from functools import singledispatch
from itertools import compress

import numpy as np
from contourpy import contour_generator

from hvgui.base.arrays import Floats
from hvgui.figure.description import marks
from hvgui.figure.frame import Canvas, DrawingContext
from hvgui.figure.geometry import grown, separate_lines, unbroken_parts
from hvgui.figure.raster import pictures as rasters
from hvgui.figure.shapes import Dots, Fill, Shape, Stroke
from hvgui.figure.style.colour import Colour, blend
from hvgui.figure.style.theme import (
    DASHES,
    ROLE_DASHES,
    SERIES_SYMBOLS,
    WIDTHS,
    Role,
    Symbol,
    series,
)

HANDLE_SIZE = 0.85
_GHOST_FADE = 0.58
_GHOST_WIDTH = 1.5  # paler and broader: it differs by more than colour
_MIX_LEVELS = 12  # few distinct colours keep a scatter plot quick to paint
_STRENGTH_LEVELS = 8
_SIZE_LEVELS = 20
_HALO_WIDTH = 0.12
_ARROW_LENGTH = 0.6
_HIGHLIGHT = (255, 255, 255)
_SHADOW = (0, 0, 0)


def stroke(mark: marks.Line, points: Floats, canvas: Canvas) -> Stroke:
    """Return a line through page points (n, 2), drawn with the mark's pen."""
    dashes = DASHES[mark.dash or ROLE_DASHES.get(mark.role, "solid")]
    colour = canvas.theme.stroke(mark.role)
    width = WIDTHS[mark.weight] * canvas.mark_em
    if mark.ghost:
        colour = blend(colour, canvas.theme.paper, _GHOST_FADE)
        width *= _GHOST_WIDTH
    return Stroke(points, colour, width, dashes=tuple(length * canvas.mark_em for length in dashes))


def _stroke_with_halo(mark: marks.Line, points: Floats, canvas: Canvas) -> list[Shape]:
    line = stroke(mark, points, canvas)
    if not mark.halo:
        return [line]
    return [Stroke(points, canvas.theme.paper, line.width + _HALO_WIDTH * canvas.mark_em), line]


def _mixed_colours(mix: Floats, rest: Role, canvas: Canvas) -> tuple[Colour, ...]:
    """Return a colour for each row of `mix` (n, series). What a row lacks of 1 goes to `rest`."""
    shares = np.round(np.column_stack([mix, 1 - mix.sum(axis=1)]) * _MIX_LEVELS)
    roles = [*map(series, range(mix.shape[1])), rest]
    hues = np.array([canvas.theme.stroke(role) for role in roles])
    colours = shares @ hues / shares.sum(axis=1, keepdims=True)
    # Three or more hues can blend into a fourth that has a meaning of its own.
    colours[mix.max(axis=1) < 0.42 * mix.sum(axis=1)] = canvas.theme.stroke(Role.MUTED)
    return tuple(map(tuple, colours.round().astype(int).tolist()))


def dots(mark: marks.Points, points: Floats, canvas: Canvas) -> Dots:
    """Return markers at page points (n, 2), in the mark's style."""
    theme = canvas.theme
    colour = theme.stroke(mark.role)
    count = len(points)
    symbols: tuple[Symbol, ...] = (mark.symbol,) * count
    fills = (theme.paper if mark.hollow else colour,) * count
    if mark.mix is not None:
        fills = _mixed_colours(mark.mix, mark.role, canvas)
        leaders = np.where(mark.mix.max(axis=1) > 0.55, mark.mix.argmax(axis=1), 0)
        symbols = tuple(SERIES_SYMBOLS[leader] for leader in leaders.tolist())
    edge = colour if mark.hollow else theme.paper
    weight = WIDTHS["thin" if mark.hollow else "hair"]
    if not mark.rimmed:
        edge = theme.stroke(Role.MUTED)
    return Dots(
        points,
        symbols,
        fills,
        size=mark.size * canvas.mark_em,
        edge=edge,
        edge_width=weight * canvas.mark_em,
    )


def _scaled_dots(mark: marks.Points, points: Floats, canvas: Canvas) -> Iterator[Dots]:
    """Yield the markers in a few sizes, the largest first, so that none is buried."""
    unscaled = dots(mark, points, canvas)
    if mark.scale is None:
        yield unscaled
        return
    levels = np.round(mark.scale * _SIZE_LEVELS) / _SIZE_LEVELS
    for level in np.unique(levels[levels > 0])[::-1].tolist():
        chosen = levels == level
        symbols = tuple(compress(unscaled.symbols, chosen))
        fills = tuple(compress(unscaled.fills, chosen))
        yield Dots(
            points[chosen],
            symbols,
            fills,
            size=level * unscaled.size,
            edge=unscaled.edge,
            edge_width=unscaled.edge_width,
        )


def _off_scale(
    mark: marks.Curve | marks.Points, points: Floats, context: DrawingContext
) -> list[Shape]:
    """Return arrowheads on the floor of a log axis, for zeros and for markers below it."""
    box = context.frame.box
    if not context.frame.y.log:
        return []
    floor = context.frame.y.low if isinstance(mark, marks.Points) else np.finfo(float).tiny
    below = np.broadcast_to(np.asarray(mark.y) < floor, len(points))
    if not below.any():
        return []
    page_y = np.full(below.sum(), box.bottom - 0.3 * context.canvas.mark_em)
    on_floor = np.column_stack([points[below, 0], page_y])
    arrowheads = marks.Points(mark.key, (), (), symbol="down", hollow=True, role=mark.role)
    return [dots(arrowheads, on_floor, context.canvas)]


def _arrow_to(mark: marks.Mark, place: Floats, context: DrawingContext) -> list[Shape]:
    """Return an arrowhead at the plot's edge, if a drag or a zoom has left the place outside."""
    box = context.frame.box
    can_have_left = context.draft or context.frame.is_zoomed
    if not can_have_left or mark.ghost or mark.role in (Role.MUTED, Role.GRID):
        return []
    tip = place.clip([box.left, box.top], [box.right, box.bottom])
    distance = np.linalg.norm(place - tip)
    if not distance > _ARROW_LENGTH * context.canvas.mark_em:
        return []
    shaft = (place - tip) / distance * _ARROW_LENGTH * context.canvas.mark_em
    barb = 0.55 * shaft[::-1] * [1, -1]
    head = np.array([tip, tip - shaft + barb, tip - shaft - barb])
    return [Fill((head,), context.canvas.theme.stroke(mark.role))]


@singledispatch
def shapes_of(mark: marks.Mark, context: DrawingContext) -> list[Shape]:
    """Return the shapes of a mark, from back to front."""
    raise TypeError(f"No shapes are defined for {type(mark).__name__}")


@shapes_of.register
def _curve(mark: marks.Curve, context: DrawingContext) -> list[Shape]:
    points = context.frame.to_page(mark.x, mark.y)
    return [*_stroke_with_halo(mark, points, context.canvas), *_off_scale(mark, points, context)]


@shapes_of.register
def _segments(mark: marks.Segments, context: DrawingContext) -> list[Shape]:
    start, end = np.broadcast_arrays(
        context.frame.to_page(mark.x0, mark.y0), context.frame.to_page(mark.x1, mark.y1)
    )
    if mark.strength is not None:
        levels = np.round(mark.strength * _STRENGTH_LEVELS) / _STRENGTH_LEVELS
        shapes = list[Shape]()
        for level in np.unique(levels[levels > 0]).tolist():
            chosen = levels == level
            line = stroke(mark, separate_lines(start[chosen], end[chosen]), context.canvas)
            colour = blend(context.canvas.theme.paper, line.colour, 0.65 + 0.35 * level)
            shapes.append(replace(line, colour=colour, width=line.width * (0.25 + 0.75 * level)))
        return shapes
    if not mark.arrow:
        return _stroke_with_halo(mark, separate_lines(start, end), context.canvas)
    length = np.linalg.norm(end - start, axis=1, keepdims=True).clip(1e-9)
    head = (end - start) / length * np.minimum(0.55 * context.canvas.mark_em, 0.7 * length)
    barb = 0.45 * head[:, ::-1] * [1, -1]
    heads = np.stack([end, end - head + barb, end - head - barb], axis=1)
    shaft = stroke(mark, separate_lines(start, end - 0.8 * head), context.canvas)
    arrows = [
        *_stroke_with_halo(mark, shaft.points, context.canvas),
        Fill(tuple(heads), shaft.colour),
    ]
    if not mark.halo:
        return arrows
    outlines = separate_lines(*heads.swapaxes(0, 1), end)
    return [
        Stroke(outlines, context.canvas.theme.paper, _HALO_WIDTH * context.canvas.mark_em),
        *arrows,
    ]


@shapes_of.register
def _rule(mark: marks.Rule, context: DrawingContext) -> list[Shape]:
    frame = context.frame
    x = [frame.x.low, frame.x.high] if mark.x is None else mark.x
    y = [frame.y.low, frame.y.high] if mark.y is None else mark.y
    ends = frame.to_page(x, y)
    return [
        *_stroke_with_halo(mark, ends, context.canvas),
        *_arrow_to(mark, ends.mean(axis=0), context),
    ]


def contour_lines(mark: marks.Contours) -> Floats:
    """Return the lines of all the levels as one broken line (n, 2), in data units."""
    tracer = contour_generator(mark.x, mark.y, mark.values, line_type="ChunkCombinedNan")
    lines = [tracer.lines(level)[0][0] for level in mark.levels]
    gap = np.full((1, 2), np.nan)
    return np.vstack([gap, *(np.vstack([line, gap]) for line in lines if line is not None)])


@shapes_of.register
def _contours(mark: marks.Contours, context: DrawingContext) -> list[Shape]:
    return _stroke_with_halo(mark, context.frame.to_page(*contour_lines(mark).T), context.canvas)


@shapes_of.register
def _region(mark: marks.Region, context: DrawingContext) -> list[Shape]:
    points = context.frame.to_page(mark.x, mark.y)
    shade = Fill(unbroken_parts(points), context.canvas.theme.wash(mark.role), mark.opacity)
    outline = _stroke_with_halo(mark, points, context.canvas) if mark.outlined else []
    return outline if mark.ghost else [shade, *outline]


@shapes_of.register
def _facets(mark: marks.Facets, context: DrawingContext) -> list[Shape]:
    polygons = unbroken_parts(context.frame.to_page(mark.x, mark.y))
    # Neighbouring faces overlap by a hair, or the paper would show between them.
    hair = WIDTHS["hair"] * context.canvas.mark_em / 2
    if len(set(map(len, polygons))) == 1:  # all at once, which is quicker
        faces = list(grown(np.array(polygons), hair))
    else:
        faces = [grown(polygon, hair) for polygon in polygons]
    hue = context.canvas.theme.wash(mark.role)
    shapes: list[Shape] = []
    for face, brightness in zip(faces, mark.brightness.tolist(), strict=True):
        extreme = _HIGHLIGHT if brightness > 0.5 else _SHADOW
        colour = blend(hue, extreme, 1.4 * abs(brightness - 0.5))
        shapes.append(Fill((face,), colour))
    return shapes


@shapes_of.register
def _band(mark: marks.Band, context: DrawingContext) -> list[Shape]:
    upper = context.frame.to_page(mark.x, mark.high)
    lower = context.frame.to_page(mark.x, mark.low)
    edge = np.concatenate([upper, lower[::-1]])
    if np.isnan(edge).any():
        edge = edge[~np.isnan(edge).any(axis=1)]
    return [Fill((edge,), context.canvas.theme.wash(mark.role), mark.opacity)]


@shapes_of.register
def _bars(mark: marks.Bars, context: DrawingContext) -> list[Shape]:
    left = np.subtract(mark.x, mark.width / 2)
    right = np.add(mark.x, mark.width / 2)
    foot = mark.base
    top = np.add(mark.base, mark.height)
    outline = [(left, foot), (left, top), (right, top), (right, foot)]
    if mark.sideways:
        corners = [context.frame.to_page(y, x) for x, y in outline]
    else:
        corners = [context.frame.to_page(x, y) for x, y in outline]
    bars = np.stack(np.broadcast_arrays(*corners), axis=1)
    if mark.ghost:
        pen = marks.Line(mark.key, role=Role.TRUTH, weight="thin", dash="solid", ghost=True)
        return [stroke(pen, separate_lines(*bars.swapaxes(0, 1)), context.canvas)]
    shapes: list[Shape] = [Fill(tuple(bars), context.canvas.theme.wash(mark.role), mark.opacity)]
    if context.canvas.theme.monochrome:  # a pale grey needs an edge
        edge = marks.Line(mark.key, weight="hair")
        sides = bars.swapaxes(0, 1)
        shapes.append(stroke(edge, separate_lines(*sides, sides[0]), context.canvas))
    return shapes


@shapes_of.register
def _points(mark: marks.Points, context: DrawingContext) -> list[Shape]:
    points = context.frame.to_page(mark.x, mark.y)
    shapes: list[Shape] = list(_scaled_dots(mark, points, context.canvas))
    on_floor = _off_scale(mark, points, context)
    if len(points) == 1 and not on_floor:
        shapes += _arrow_to(mark, points[0], context)
    shapes += on_floor
    if mark.error is None:
        return shapes
    low = context.frame.to_page(mark.x, np.subtract(mark.y, mark.error))
    high = context.frame.to_page(mark.x, np.add(mark.y, mark.error))
    cap = np.array([0.22 * context.canvas.mark_em, 0])
    starts = np.vstack([low, low - cap, high - cap])
    ends = np.vstack([high, low + cap, high + cap])
    whiskers = separate_lines(starts, ends)
    pen = marks.Line(mark.key, role=mark.role, weight="thin", dash="solid")
    return [stroke(pen, whiskers, context.canvas), *shapes]


for _to_picture in (rasters.photo, rasters.mosaic, rasters.image, rasters.surface):
    shapes_of.register(_to_picture)


@shapes_of.register
def _handle(mark: marks.Handle, context: DrawingContext) -> list[Shape]:
    em = context.canvas.mark_em
    theme = context.canvas.theme
    box = context.frame.box
    colour = theme.stroke(mark.role)
    # A handle that has left the plot waits at its edge, where it can still be grabbed.
    centre = context.frame.to_page(mark.x, mark.y).clip(
        [box.left, box.top], [box.right, box.bottom]
    )
    knob = Dots(
        centre,
        ("circle",),
        fills=(colour,),
        size=HANDLE_SIZE * em,
        edge=theme.paper,
        edge_width=WIDTHS["normal"] * em,
    )
    if not mark.knob:
        return []
    if not context.canvas.live:
        return [] if mark.only_live else [knob]
    pointer = em * np.array([[0.92, 0.0], [0.6, 0.26], [0.6, -0.26]])
    pointers = [pointer if axis == "x" else pointer[:, ::-1] for axis in mark.along]
    arrowheads = tuple(centre + sign * tip for tip in pointers for sign in (1, -1))
    return [Fill(arrowheads, colour), knob]
