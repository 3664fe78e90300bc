"""Writing a GIF or an MP4 a frame at a time, so that no more than two frames are ever held."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import chain, count, pairwise
from typing import IO

import numpy as np
from PIL import GifImagePlugin, Image

from hvgui.figure.style.theme import Role, Theme
from hvgui.scene.animation import Timing

AddFrame = Callable[[Image.Image], None]

MOST_GIF_RATE = 50
_LEAST_DELAY = 100 // MOST_GIF_RATE  # centiseconds; viewers play a shorter one slowly
_LAST_DELAY = 150
_SAMPLE_PIXELS = 2 * 10**6
_BT709 = 1
_SRGB_CURVE = 13
_LIMITED_RANGE = 1  # as FFmpeg numbers them


def gif_delays(frames: int, timing: Timing) -> list[int]:
    """Return how long each frame shows, in the whole centiseconds that a GIF counts in."""
    if timing.is_default:
        delays = [round(100 / timing.rate)] * frames
    else:
        # Rounding the moments, and not the delays, keeps the errors from adding up.
        seconds = timing.duration or frames / timing.rate
        total = max(round(100 * seconds), _LEAST_DELAY * frames)
        moments = (total * index // frames for index in range(frames + 1))
        delays = [end - start for start, end in pairwise(moments)]
    if timing.duration is None:
        delays[-1] = max(delays[-1], _LAST_DELAY)  # time to see the result before it loops
    return delays


def gif_palette(samples: Iterable[Image.Image], theme: Theme) -> Image.Image:
    """Return one palette for all the frames: far smaller and faster, and nothing shimmers."""
    rows = []
    for sample in samples:
        stride = math.ceil(math.sqrt(sample.width * sample.height / _SAMPLE_PIXELS))
        rows.append(np.asarray(sample)[::stride, ::stride].copy())
    # Thin lines and words are too few pixels to win a place, so their colours are added.
    own = {theme.ink, *map(theme.stroke, Role), *map(theme.text, Role)}
    palette = Image.fromarray(np.vstack(rows)).quantize(256 - len(own), Image.Quantize.MEDIANCUT)
    common = (palette.getpalette() or [])[: 3 * (256 - len(own))]
    palette.putpalette([*common, *chain.from_iterable(sorted(own))])
    return palette.crop((0, 0, 1, 1))


def _changed_box(before: Image.Image, after: Image.Image) -> tuple[int, int, int, int] | None:
    return Image.fromarray(np.asarray(before) != np.asarray(after)).getbbox()


@contextmanager
def gif_writer(
    file: IO[bytes], palette: Image.Image, theme: Theme, delays: Sequence[int], join_repeats: bool
) -> Iterator[AddFrame]:
    """Give the function that adds a frame. With `join_repeats`, a repeat lengthens the one before.

    Pillow's own writer keeps every frame until the end, so this uses only its encoder.
    """
    remaining = iter(delays)
    # The newest frame waits here, since its delay may yet grow.
    waiting: Image.Image | None = None
    box = 0, 0, 0, 0
    delay = 0

    def write_header(first: Image.Image) -> None:
        colours = palette.getpalette() or []
        paper = 3 * first.tobytes()[0]  # Pillow's look-up is coarse, and would tint the background
        colours[paper : paper + 3] = theme.paper
        first.putpalette(colours)
        file.writelines(GifImagePlugin.getheader(first, info={"loop": 0})[0])

    def write_waiting() -> None:
        if waiting is not None:
            blocks = GifImagePlugin.getdata(waiting.crop(box), box[:2], duration=10 * delay)
            file.writelines(blocks)
            blocks.clear()  # Pillow's list lives on until a full collection of garbage

    def add(picture: Image.Image) -> None:
        nonlocal waiting, box, delay
        frame = picture.quantize(palette=palette, dither=Image.Dither.NONE)
        if waiting is None:
            write_header(frame)
        changed = (0, 0, *frame.size) if waiting is None else _changed_box(waiting, frame)
        if changed is None and join_repeats:
            delay += next(remaining)
            return
        write_waiting()
        waiting = frame
        box = changed or (0, 0, 1, 1)
        delay = next(remaining)

    yield add
    write_waiting()
    file.write(b";")


@contextmanager
def mp4_writer(file: IO[bytes], size: tuple[int, int], rate: float) -> Iterator[AddFrame]:
    """Give the function that adds a frame to an H.264 film. Both sides must be even."""
    import av

    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("h264", rate=Fraction(rate).limit_denominator(1001))
        stream.width, stream.height = size
        stream.pix_fmt = "yuv420p"
        # Without tags, a player guesses the colour space from the size, and colours shift.
        codec = stream.codec_context
        codec.colorspace = codec.color_primaries = _BT709
        codec.color_trc = _SRGB_CURVE
        codec.color_range = _LIMITED_RANGE
        numbers = count()

        def add(picture: Image.Image) -> None:
            frame = av.VideoFrame.from_image(picture).reformat(
                format="yuv420p", dst_colorspace="ITU709", dst_color_range="MPEG"
            )
            frame.pts = next(numbers)
            container.mux(stream.encode(frame))

        yield add
        container.mux(stream.encode())
