import numpy as np
import pytest
from PIL import Image
from pytest import approx

import hvgui
from hvgui.cli import main
from hvgui.inference.manhattan.camera import Angles, wrap_compass
from hvgui.lecture import Slide, files
from hvgui.panels.manhattan import street
from hvgui.scene import Scene
from tests.benchmarks import manhattan

TRUTH = Angles(-27, 9, 3)
# What must be done to an upright picture for each EXIF orientation to undo it.
STORED = dict(
    enumerate(
        (
            None,
            "FLIP_LEFT_RIGHT",
            "ROTATE_180",
            "FLIP_TOP_BOTTOM",
            "TRANSPOSE",
            "ROTATE_90",
            "TRANSVERSE",
            "ROTATE_270",
        ),
        start=1,
    )
)


def angles(**options):
    found = hvgui.run("manhattan", **options).readouts
    return found["compass"], found["pitch"], found["roll"]


@pytest.fixture(scope="module")
def picture():
    return Image.fromarray(street.street(TRUTH, bicycle=True))


def exif(orientation=1, millimetres=None):
    tags = Image.Exif()
    tags[0x0112] = orientation
    if millimetres:
        tags.get_ifd(0x8769)[0xA405] = millimetres
    return tags


def test_our_street_gives_back_any_camera():
    for compass, pitch, roll in np.random.default_rng(0).uniform(
        [-60, -20, -9], [60, 25, 9], (6, 3)
    ):
        found = angles(camera_compass=compass, camera_pitch=pitch, camera_roll=roll)
        assert (wrap_compass(found[0] - compass), *found[1:]) == approx((0, pitch, roll), abs=0.7)


def test_assuming_a_level_camera_works_only_if_it_is():
    assert angles(assume_level=True, camera_pitch=0) == approx((18, 0, 0), abs=0.5)
    assert abs(angles(preset="assume-level")[0] - 35) > 10


def test_turning_the_grid_leaves_the_estimate():
    assert angles(turn=30) == angles()


@pytest.mark.parametrize("ending", ["png", "tiff", "jpg"])
def test_all_eight_orientations_give_one_estimate(picture, tmp_path, ending):
    found = []
    for orientation, turn in STORED.items():
        stored = picture.transpose(Image.Transpose[turn]) if turn else picture
        stored.save(path := tmp_path / f"{orientation}.{ending}", exif=exif(orientation))
        found.append(angles(data=path, focal=street.FOCAL))
    assert found[0] == approx(TRUTH, abs=0.5)
    assert np.ptp(found, axis=0).max() <= (0.2 if ending == "jpg" else 0)


def test_a_large_photograph_takes_its_lens_from_exif_and_in_its_own_pixels(picture, tmp_path):
    # 576 of our pixels across is a 30 mm lens; the crop moves the principal point.
    picture.crop((32, 0, 608, 480)).resize((2880, 2400)).save(tmp_path / "a.jpg", exif=exif(1, 30))
    assert angles(data=tmp_path / "a.jpg") == approx(TRUTH, abs=0.7)
    picture.crop((100, 60, 640, 480)).resize((2700, 2100)).save(tmp_path / "b.jpg")
    assert angles(data=tmp_path / "b.jpg", focal=2600, cx=1099.5, cy=899.5) == approx(
        TRUTH, abs=0.5
    )


def test_no_grid_no_edges_and_no_lens_are_each_said(tmp_path, capsys):
    noise = np.random.default_rng(0).integers(256, size=(240, 320), dtype=np.uint8)
    for pixels, words in (
        (noise, "shows no grid"),
        (noise, "no focal length"),
        (0 * noise, "no edges"),
    ):
        Image.fromarray(pixels).save(tmp_path / "plain.png")
        assert main(["run", "manhattan", "--data", str(tmp_path / "plain.png")]) == 0
        assert words in capsys.readouterr().err
    assert angles(data=0 * noise) == (None, None, None)


def test_a_photograph_is_saved_exactly_and_a_damaged_one_spoils_only_its_scene(picture):
    scene = Scene.of("manhattan").adjusted(None, np.asarray(picture), {})
    lecture = Slide.of(scene), Slide.of(Scene.of("em"))
    text = files.to_bytes(lecture).decode()
    assert files.parse(text, "talk") == lecture
    for old, new in (
        ('"png": "iVBOR', '"png": "AAAAA'),
        ('"size": [640', '"size": [0'),
        ('"manhattan"', '"em"'),
    ):
        damaged, other = files.parse(text.replace(old, new), "talk")
        assert (bool(damaged.reason), other) == (True, lecture[1])


def test_york_urban_photographs(real_data):
    folder = real_data("manhattan")
    errors = np.array(list(manhattan.errors(folder, manhattan.truth(folder), calibrated=True)))
    assert np.median(errors) <= 1
    assert (errors < 5).mean() >= 17 / 20


@pytest.mark.parametrize("angles", [(-40, -12, 6), (-5, 0, 0), (33, 14, -7)])
def test_the_sketch_is_within_half_a_degree(angles):
    names = ("camera_compass", "camera_pitch", "camera_roll")
    scene = Scene.of("manhattan").with_values(**dict(zip(names, angles, strict=True)))
    rough, exact = scene.panel.sketch(scene.params), scene.panel.solve(scene.params)
    assert rough.estimate.angles == approx(exact.estimate.angles, abs=0.5)
