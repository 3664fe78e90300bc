import numpy as np
import pytest
from skimage import data

from hvgui.panels._shared.photographs import sample_picture
from hvgui.panels._shared.textures import horse


@pytest.mark.parametrize(
    "file", ["brick.png", "grass.png", "gravel.png", "chelsea.png", "rocket.jpg"]
)
def test_a_sample_picture_is_as_scikit_image_reads_it(file):
    assert np.array_equal(sample_picture(file), getattr(data, file[:-4])())


def test_the_horse_is_scikit_images():
    assert np.array_equal(horse((328, 400), left=0, top=0, width=400), ~data.horse())
