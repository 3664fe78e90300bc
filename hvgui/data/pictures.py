"""The ways in for a picture: a file in any usual format, or an array."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from hvgui.base.arrays import Floats, Pixels
from hvgui.base.errors import InputError
from hvgui.data.photograph import Photograph
from hvgui.data.source import Pasted, Source

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURE_ENDINGS = (
    ".png",
    ".jpg",
    ".jpeg",
    ".tif",
    ".tiff",
    ".webp",
    ".heic",
    ".heif",
    ".bmp",
    ".gif",
)
MOST_PIXELS = 250 * 10**6
LONGEST_SIDE = 1280  # of the copy that is kept: as much as a slide can show
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF")
_EXIF_DIRECTORY, _FOCAL_35_MM, _FRAME_MM = 0x8769, 0xA405, 36


def check_size(width: int, height: int, name: str) -> None:
    if width * height > MOST_PIXELS:
        raise InputError(
            f"{name} has {math.ceil(width * height / 1e6):,} megapixels; "
            f"the limit is {MOST_PIXELS // 10**6}. Reduce it and open that."
        )


def _open(file: Path | io.BytesIO) -> "Image":
    from PIL import Image, UnidentifiedImageError

    try:
        return Image.open(file, formats=_FORMATS)
    except UnidentifiedImageError:
        import pi_heif

        pi_heif.register_heif_opener(thumbnails=False)
        return Image.open(file, formats=["HEIF"])


@contextmanager
def opened(source: Source) -> Iterator["Image"]:
    """The picture, not yet decoded. Whatever goes wrong in the block is put in plain words."""
    from PIL import Image, UnidentifiedImageError

    name, file = source.name, source if isinstance(source, Path) else io.BytesIO(source.content)
    theirs, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, None  # we have a limit of our own
    try:
        # Pillow warns of faults in the metadata, which do the pixels no harm.
        with (
            warnings.catch_warnings(action="ignore"),
            _open(file) as image,
        ):
            check_size(*image.size, name)
            yield image
    except InputError:
        raise
    except UnidentifiedImageError:
        raise InputError(
            f"{name} is not a whole picture in PNG, JPEG, TIFF, WebP or HEIC."
        ) from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read {name}: {error.strerror}.") from None
        cause = str(error).strip().rstrip(".")
        raise InputError(f"{name} is damaged or cut short: {cause}.") from None
    finally:
        Image.MAX_IMAGE_PIXELS = theirs


def _focal(image: "Image") -> float | None:
    """In pixels, from the focal length that a 35 mm camera would need."""
    millimetres = image.getexif().get_ifd(_EXIF_DIRECTORY).get(_FOCAL_35_MM)
    known = isinstance(millimetres, int) and 0 < millimetres < 2**16 - 1
    return millimetres * max(image.size) / _FRAME_MM if millimetres and known else None


def _eight_bits(values: np.ndarray) -> Pixels:
    """Levels from 0 to 255. The scale is the smallest usual one that holds the values."""
    levels = np.nan_to_num(np.asarray(values, np.float32), posinf=0, neginf=0)
    levels -= min(levels.min(), 0)
    top = next((top for top in (1, 255, 1023, 4095, 16383, 65535) if levels.max() <= top), None)
    pixels: Pixels = np.round(levels * (255 / (top or levels.max()))).astype(np.uint8)
    return pixels


def reduced(image: "Image", longest: int) -> "Image":
    from PIL.Image import Resampling

    scale = longest / max(image.size)
    width, height = (max(round(side * scale), 1) for side in image.size)
    return image.resize((width, height), Resampling.LANCZOS, reducing_gap=3) if scale < 1 else image


def _colours(image: "Image") -> Pixels:
    """A reduced copy in RGB, on white where it is transparent."""
    from PIL import Image

    if image.mode.startswith(("I", "F")):
        image = Image.fromarray(_eight_bits(np.asarray(reduced(image.convert("F"), LONGEST_SIDE))))
    if not image.has_transparency_data:
        plain = image if image.mode in ("L", "RGB") else image.convert("RGB")
        return np.asarray(reduced(plain, LONGEST_SIDE).convert("RGB"))
    small = reduced(image.convert("RGBA"), LONGEST_SIDE)
    white = Image.new("RGBA", small.size, "white")
    return np.asarray(Image.alpha_composite(white, small).convert("RGB"))


def read_levels(source: Source, longest: int) -> Floats:
    """Brightness in the file's own scale and depth, upright and reduced. Clear pixels are NaN."""
    from PIL import ImageOps

    with opened(source) as image:
        ImageOps.exif_transpose(image, in_place=True)
        deep = image.mode.startswith(("I", "F"))
        plain = image if deep or image.mode == "L" else image.convert("RGB")
        levels = np.array(reduced(plain.convert("F"), longest))
        if not deep and image.has_transparency_data:
            levels[np.asarray(reduced(image.convert("RGBA").getchannel("A"), longest)) < 128] = (
                np.nan
            )
        return levels


def read_photograph(source: Source) -> Photograph:
    from PIL import ImageOps

    with opened(source) as image:
        (short, long), focal = sorted(image.size), _focal(image)
        least = math.ceil(LONGEST_SIDE * short / long)
        image.draft(None, (least, least))  # a JPEG decodes far faster at a half, quarter or eighth
        ImageOps.exif_transpose(image, in_place=True)
        size = (long, short) if image.width >= image.height else (short, long)
        return Photograph(source.name, _colours(image), size, focal)


def photograph_from_array(array: ArrayLike) -> Photograph:
    """From (rows, columns) or (rows, columns, 3 or 4), row 0 on top."""
    from PIL import Image

    values = np.asarray(array)
    if values.dtype.kind not in "buif":
        raise InputError("The data must be a path or an array of numbers.")
    if not values.size or values.ndim < 2 or values.shape[2:] not in ((), (3,), (4,)):
        raise InputError(
            f"A picture must have shape (rows, columns) or (rows, columns, 3), not {values.shape}."
        )
    check_size(values.shape[1], values.shape[0], "The array")
    image = Image.fromarray(values if values.dtype == np.uint8 else _eight_bits(values))
    return Photograph("the array", _colours(image), image.size)


def grey_levels(photograph: Photograph, longest: int) -> Floats:
    """From 0 to 255, reduced if need be to the given longest side."""
    from PIL import Image

    return np.asarray(reduced(Image.fromarray(photograph.pixels).convert("F"), longest))


def to_png(pixels: Pixels) -> bytes:
    from PIL import Image

    out = io.BytesIO()
    Image.fromarray(pixels).save(out, "PNG", compress_level=3)
    return out.getvalue()


def from_png(content: bytes, name: str) -> Pixels:
    with opened(Pasted(name, content)) as image:
        return _colours(image)
