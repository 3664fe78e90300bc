"""Animations, as a GIF, an MP4 or numbered frames."""

import io
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from importlib.util import find_spec
from itertools import chain

from PIL import Image

from hvgui.base.errors import InputError
from hvgui.base.progress import Progress, Work, part_of
from hvgui.export.formats import FigureExport
from hvgui.figure import Axis, Figure
from hvgui.figure.page import Page, compose
from hvgui.figure.style.theme import Role, Theme
from hvgui.scene import Scene, evaluate
from hvgui.scene.animation import FRAMES_PER_SECOND

_PIXELS = 1280 * 720
_LAST_FRAME_MS = 1500
_BT709 = 1
_SRGB_CURVE = 13
_LIMITED_RANGE = 1  # as FFmpeg numbers them


def require_mp4() -> None:
    if find_spec("av") is None:
        raise InputError(
            "MP4 needs the optional package av: install it with 'pip install av', or export a GIF."
        )


def _steadied(figures: Sequence[Figure]) -> list[Figure]:
    """Return the same figures, on axes that cover every frame and so hold still."""
    seen: dict[tuple[str, str, str], list[Axis]] = {}
    for plot in (plot for figure in figures for plot in figure.plots):
        for side, axis in (("x", plot.x), ("y", plot.y)):
            seen.setdefault((plot.key, side, axis.label), []).append(axis)
    wide = {key: reduce(Axis.covering, axes) for key, axes in seen.items()}
    return [
        replace(
            figure,
            plots=[
                replace(
                    plot, x=wide[plot.key, "x", plot.x.label], y=wide[plot.key, "y", plot.y.label]
                )
                for plot in figure.plots
            ],
        )
        for figure in figures
    ]


def _pictures(scenes: Sequence[Scene], export: FigureExport) -> Work[list[Image.Image]]:
    from hvgui.export.picture import FrameRenderer

    figures = []
    for index, scene in enumerate(scenes):
        evaluation = yield from part_of(
            evaluate(scene), "Computing frames", index, count=len(scenes)
        )
        figures.append(replace(export, figure=evaluation.figure).chosen)
        yield Progress("Computing frames", (index + 1) / len(scenes))
    figures = _steadied(figures)
    canvas = export.canvas((_PIXELS / export.canvas().width / export.canvas().height) ** 0.5)
    # H.264 needs even sides.
    canvas = replace(canvas, width=2 * round(canvas.width / 2), height=2 * round(canvas.height / 2))
    wordiest = max(figures, key=lambda figure: len(figure.headline) + len(figure.note))
    page: Page = compose(wordiest, replace(canvas, steady=True))
    renderer = FrameRenderer(page.canvas)
    pictures = []
    for figure in figures:
        page = compose(figure, page.canvas, page, hold=True)
        pictures.append(renderer.shoot(page))
        yield Progress("Drawing frames", len(pictures) / len(figures))
    return pictures


def _gif(pictures: list[Image.Image], theme: Theme) -> bytes:
    # One palette and no dither: far smaller and faster, and flat colours do not shimmer.
    samples = [*pictures[:: max(len(pictures) // 4, 1)], pictures[-1]]
    (width, height) = pictures[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for row, picture in enumerate(samples):
        sheet.paste(picture, (0, row * height))
    # Thin lines and words are too few pixels to win a place, so their colours are added.
    own = {theme.ink, *map(theme.stroke, Role), *map(theme.text, Role)}
    palette = sheet.quantize(256 - len(own), Image.Quantize.MEDIANCUT)
    common = (palette.getpalette() or [])[: 3 * (256 - len(own))]
    palette.putpalette(colours := [*common, *chain.from_iterable(sorted(own))])
    first, *rest = (
        picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures
    )
    paper = 3 * first.tobytes()[0]  # Pillow's look-up is coarse, and would tint the background
    colours[paper : paper + 3] = theme.paper
    for frame in (first, *rest):
        frame.putpalette(colours)
    durations = [round(1000 / FRAMES_PER_SECOND, -1)] * len(rest) + [_LAST_FRAME_MS]
    out = io.BytesIO()
    first.save(
        out, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False
    )
    return out.getvalue()


def _mp4(pictures: list[Image.Image]) -> bytes:
    import av

    out = io.BytesIO()
    with av.open(out, "w", format="mp4") as container:
        stream = container.add_stream("h264", rate=FRAMES_PER_SECOND)
        stream.width, stream.height = pictures[0].size
        stream.pix_fmt = "yuv420p"
        # Without tags, a player guesses the colour space from the size, and colours shift.
        codec = stream.codec_context
        codec.colorspace = codec.color_primaries = _BT709
        codec.color_trc = _SRGB_CURVE
        codec.color_range = _LIMITED_RANGE
        for picture in pictures:
            frame = av.VideoFrame.from_image(picture)
            container.mux(
                stream.encode(
                    frame.reformat(
                        format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
                    )
                )
            )
        container.mux(stream.encode())
    return out.getvalue()


def animate(scenes: Sequence[Scene], export: FigureExport) -> Work[list[bytes]]:
    """Return the content of one GIF or MP4, or of a PNG for each frame."""
    pictures = yield from _pictures(scenes, export)
    yield Progress("Encoding")
    if export.format != "png":
        return [_gif(pictures, export.colours) if export.format == "gif" else _mp4(pictures)]
    files = []
    for picture in pictures:
        picture.save(out := io.BytesIO(), "PNG")
        files.append(out.getvalue())
        yield Progress("Encoding", len(files) / len(pictures))
    return files
