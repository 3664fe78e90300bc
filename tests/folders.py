"""Small folders of examples, in the layouts that the vision panels open."""

import numpy as np
from PIL import Image

NAMES = ("a", "b", "c", "d", "e")


def _started(path, *parts):
    for part in ("images", *parts):
        (path / part).mkdir(parents=True)
    (path / "split.csv").write_text("id,split\na,train\nb,train\nc,train\nd,test\ne,test\n")
    return np.random.default_rng(0)


def labeling(path):
    """Noisy blue over noisy yellow."""
    random = _started(path, "labels")
    (path / "classes.csv").write_text("index,name\n0,sea\n1,sand\n255,void\n")
    for at, name in enumerate(NAMES):
        labels = (np.indices((40, 60))[0] > 12 + 4 * at).astype(np.uint8)
        colours = np.array([[40, 80, 180], [190, 170, 90]])[labels]
        noisy = colours + random.integers(50, size=colours.shape)
        Image.fromarray(noisy.astype(np.uint8)).save(path / "images" / f"{name}.png")
        labels[:2] = 255
        Image.fromarray(labels).save(path / "labels" / f"{name}.png")
    return path


def motion(path):
    """Noise that moves two pixels to the right and one up, under more noise."""
    random = _started(path, "flow")
    flow = np.tile(np.array([2, -1], "<f4"), (32, 48, 1))
    flow[:3] = 1e10
    for name in NAMES:
        first = random.integers(100, 140, size=(32, 48))
        for at, frame in enumerate((first, np.roll(first, (-1, 2), (0, 1)))):
            noisy = (frame + random.integers(24, size=frame.shape)).astype(np.uint8)
            Image.fromarray(noisy).save(path / "images" / f"{name}_{at}.png")
        size = np.array([48, 32], "<i4").tobytes()
        (path / "flow" / f"{name}.flo").write_bytes(b"PIEH" + size + flow.tobytes())
    return path
