import numpy as np
import pytest
from scipy import ndimage

from hvgui.panels.labeling.regions import count_regions, depths


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 2), (32, 32), (24, 40)])
@pytest.mark.parametrize("blur", [0, 1, 4])
def test_regions_and_depths_agree_with_scipy(shape, blur):
    noise = np.random.default_rng(0).random((3, *shape))
    labels = ndimage.gaussian_filter(noise, (0, blur, blur)).argmax(axis=0)
    masks = [labels == label for label in range(3)]
    count = sum(ndimage.label(mask, np.ones((3, 3)))[1] for mask in masks)
    depth = sum(ndimage.distance_transform_cdt(np.pad(mask, 1))[1:-1, 1:-1] for mask in masks)
    assert count_regions(labels) == count_regions(labels.T) == count
    assert (depths(labels) == depth).all()


def test_a_plain_map_is_one_region_and_is_deepest_in_the_middle():
    plain = np.zeros((5, 7), np.uint8)
    assert count_regions(plain) == 1
    assert depths(plain)[2].tolist() == [1, 2, 3, 3, 3, 2, 1]
