"""Pixels as WebP, at no more detail than a screen can use."""

import base64
import io

from PIL import Image

from hvgui.base.arrays import Pixels

_QUALITY = 80
_FEW_PIXELS = 64 * 64  # each is seen as a patch, so none may change


def webp_text(pixels: Pixels, longest_side: int, *, sharp: bool = False) -> str:
    """Return RGB or RGBA pixels as a WebP file in base 64. Sharp ones keep their exact colours."""
    image = Image.fromarray(pixels)
    if pixels.shape[2] == 4 and pixels[..., 3].min() == 255:
        image = image.convert("RGB")
    if max(image.size) > longest_side:
        image.thumbnail((longest_side, longest_side), Image.Resampling.BICUBIC)
        sharp = False
    out = io.BytesIO()
    if sharp or image.width * image.height <= _FEW_PIXELS:
        image.save(out, "WEBP", lossless=True, quality=20, method=1)
    else:
        image.save(out, "WEBP", quality=_QUALITY, method=1)
    return base64.b64encode(out.getvalue()).decode()
