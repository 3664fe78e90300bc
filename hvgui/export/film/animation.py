"""Animations, as a GIF, an MP4 or numbered frames."""

import gc
import io
import sys
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryFile
from typing import TypeVar

from PIL import Image

from hvgui.base.errors import InputError
from hvgui.base.progress import Progress, Work
from hvgui.export.film.encoders import (
    MOST_GIF_RATE,
    gif_delays,
    gif_palette,
    gif_writer,
    mp4_writer,
)
from hvgui.export.film.footage import Footage
from hvgui.export.style import SIZES, PageStyle
from hvgui.figure.frame import Canvas
from hvgui.figure.page import Page
from hvgui.scene import Scene
from hvgui.scene.animation import Timing

T = TypeVar("T")

_USUAL_PIXELS = 1280 * 720
_LARGEST_MP4 = 4096, 2304  # few players take more pixels than this


def _has_exact_size(style: PageStyle) -> bool:
    return style.size not in SIZES or style.dpi is not None


def frame_canvas(style: PageStyle, file_format: str) -> Canvas:
    """Return the canvas of a frame, in pixels. H.264 needs even sides."""
    if _has_exact_size(style):
        width, height = style.page_size.pixels
        if file_format == "mp4":
            width += width % 2
            height += height % 2
        return replace(style.canvas(style.pixels_per_point), width=width, height=height)
    size = style.page_size
    canvas = style.canvas((_USUAL_PIXELS / size.width / size.height) ** 0.5)
    return replace(canvas, width=2 * round(canvas.width / 2), height=2 * round(canvas.height / 2))


def check_movie(file_format: str, style: PageStyle, timing: Timing) -> None:
    """Refuse a "gif" or an "mp4" that cannot be made, or that would not play as was asked."""
    if file_format == "gif" and timing.rate > MOST_GIF_RATE:
        raise InputError(
            f"A GIF plays at most {MOST_GIF_RATE} frames a second. Lower the rate, or write an MP4."
        )
    if file_format != "mp4":
        return
    if find_spec("av") is None:
        if getattr(sys, "frozen", False):  # a bundle, to which nothing can be added
            raise InputError(
                "This copy of hvgui has no MP4 encoder. Export a GIF or numbered frames, "
                "or install hvgui with pip and its extra 'mp4'."
            )
        raise InputError(
            "MP4 needs the optional package av: install it with 'pip install av', or export a GIF."
        )
    canvas = frame_canvas(style, file_format)
    width, height = _LARGEST_MP4
    if canvas.width * canvas.height > width * height:
        raise InputError(
            f"An MP4 has at most the pixels of {width} × {height}, and this would be "
            f"{canvas.width} × {canvas.height}. Lower the size or the resolution."
        )


def _play(footage: Footage, draw: Callable[[Page], T], add: Callable[[T], object]) -> Work[None]:
    """Draw each shot once, and add it for each of its frames."""
    total = sum(frames for _, frames in footage.shots)
    done = 0
    for shot, (_, frames) in enumerate(footage.shots):
        drawn = draw(footage.page(shot))
        for _ in range(frames):
            add(drawn)
            done += 1
            yield Progress("Drawing frames", done / total)


def _samples(footage: Footage, draw: Callable[[Page], Image.Image]) -> Iterator[Image.Image]:
    """Yield a few frames from the start to the end, whose colours stand for those of all."""
    ends = list(accumulate(frames for _, frames in footage.shots))
    total = ends[-1]
    for frame in (*range(0, total, max(total // 4, 1)), total - 1):
        yield draw(footage.page(bisect_right(ends, frame)))
    footage.rewind()


def write_movie(
    scenes: Sequence[Scene], style: PageStyle, timing: Timing, file_format: str, path: Path
) -> Work[list[str]]:
    """Write a "gif" or an "mp4" with a frame for each scene, and return any warnings."""
    from hvgui.export.picture import FrameRenderer

    canvas = frame_canvas(style, file_format)
    size = round(canvas.width), round(canvas.height)
    with TemporaryFile(dir=path.parent) as scratch, path.open("wb") as file:
        footage = Footage(scenes, style, canvas, scratch)
        yield from footage.compute()
        draw = FrameRenderer(canvas).shoot
        if file_format == "gif":
            palette = gif_palette(_samples(footage, draw), canvas.theme)
            delays = gif_delays(len(scenes), timing)
            writer = gif_writer(file, palette, canvas.theme, delays, join_repeats=timing.is_default)
        else:
            writer = mp4_writer(file, size, timing.rate)
        with writer as add_frame:
            yield from _play(footage, draw, add_frame)
    if _has_exact_size(style) and size != style.page_size.pixels:
        return [*footage.warnings, f"An MP4 needs even sides, so it is {size[0]} × {size[1]}."]
    return footage.warnings


def _png_painter(style: PageStyle, canvas: Canvas) -> Callable[[Page], bytes]:
    from hvgui.export.picture import FrameRenderer, to_bytes

    dpi = style.page_size.dpi

    def paint_transparent(page: Page) -> bytes:
        content = to_bytes(page, "png", dpi)
        gc.collect()  # a matplotlib figure is all cycles, and holds its pixels
        return content

    if style.transparent:  # the quicker renderer's frames are opaque
        return paint_transparent
    renderer = FrameRenderer(canvas)

    def paint(page: Page) -> bytes:
        out = io.BytesIO()
        renderer.shoot(page).save(out, "PNG", dpi=(dpi, dpi) if _has_exact_size(style) else None)
        return out.getvalue()

    return paint


def write_frames(
    scenes: Sequence[Scene], style: PageStyle, paths: Sequence[Path]
) -> Work[list[str]]:
    """Write each scene as a PNG to its path, and return any warnings."""
    canvas = frame_canvas(style, "png")
    remaining = iter(paths)
    with TemporaryFile(dir=paths[0].parent) as scratch:
        footage = Footage(scenes, style, canvas, scratch)
        yield from footage.compute()
        paint = _png_painter(style, canvas)
        yield from _play(footage, paint, lambda content: next(remaining).write_bytes(content))
    return footage.warnings
