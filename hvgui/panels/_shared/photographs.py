"""The photographs that ship with the app, whose credits are in their folder; and scikit-image's."""

from pathlib import Path

import numpy as np

from hvgui.base.arrays import Pixels
from hvgui.base.cache import cached
from hvgui.base.files import resource
from hvgui.data import Photograph, read_photograph


@cached
def shipped_photograph(name: str) -> Photograph:
    return read_photograph(resource("photographs", f"{name}.jpg"))


def sample_path(file: str) -> Path:
    """Return where one of the files that come with scikit-image is."""
    from skimage import data

    return Path(data.__file__).with_name(file)


def sample_picture(file: str) -> Pixels:
    """Read one of scikit-image's pictures. Its own reader would first load much of scipy."""
    from PIL import Image

    with Image.open(sample_path(file)) as picture:
        return np.array(picture)
