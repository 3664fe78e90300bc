"""From a picture to its best angles, by cached stages, so that turning the grid repeats none."""

from dataclasses import dataclass, field

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.base.cache import cached
from hvgui.data import Photograph
from hvgui.data.images.pictures import grey_levels
from hvgui.inference.manhattan import search
from hvgui.inference.manhattan.camera import Angles, frame
from hvgui.inference.manhattan.edges import Edges, find_edges
from hvgui.inference.manhattan.model import BoxDensity, Density, Evidence, Lens, SmoothDensity
from hvgui.model import readout, resolved
from hvgui.panels.manhattan import street
from hvgui.panels.manhattan.params import Params, is_street

WORKING_SIDE = 640  # the model's defaults suit pictures of this size
LEAST_SCORE = 0.1
_FEWEST_PIXELS = 50
_SKETCH_PIXELS = 1000


@dataclass(frozen=True)
class WorkingImage:
    """A picture at the working size, and its edges."""

    photograph: Photograph
    shape: tuple[int, int]
    edges: Edges = field(compare=False)


@dataclass(frozen=True, eq=False)
class CameraEstimate:
    """The camera's best angles, and the log posterior against the compass angle."""

    angles: Angles
    score: float  # the log posterior per pooled pixel
    pooled: Evidence
    compasses: Floats
    log_posterior: Floats

    @property
    def peak(self) -> float:
        """The log posterior at the best angles."""
        return self.score * len(self.pooled.edges.w)


@dataclass(frozen=True)
class Result:
    image: WorkingImage
    lens: Lens  # in working pixels
    density: Density
    estimate: CameraEstimate | None  # None for a picture with no edges
    compass: float | None = readout("Best compass °", "From −45 to 45; positive is turned right.")
    pitch: float | None = readout("Pitch °", "Positive looks up.")
    roll: float | None = readout("Roll °", "Positive dips the camera's right side.")
    grid_score: float | None = readout(
        "Grid score",
        f"The log posterior per pixel, against no grid. Under {LEAST_SCORE}, there is none.",
    )


def true_angles(params: Params) -> Angles | None:
    """Return the angles of the camera that rendered the street; None for any other picture."""
    angles = Angles(params.camera_compass, params.camera_pitch, params.camera_roll)
    return angles if is_street(params) else None


@cached
def _rendered(angles: Angles | None, bicycle: bool) -> Photograph:
    """Return our street as seen at these angles, or the leaves if there are no angles."""
    pixels = street.street(angles, bicycle) if angles else street.leaves()
    return Photograph("our picture", pixels, size=street.SIZE, focal=street.FOCAL, built_in=True)


@cached
def _working_image(photograph: Photograph) -> WorkingImage:
    grey = grey_levels(photograph, WORKING_SIDE)
    return WorkingImage(photograph, (grey.shape[0], grey.shape[1]), find_edges(grey))


def _lens(params: Params, image: WorkingImage) -> Lens:
    """Return the focal length and the principal point in working pixels."""
    width, height = image.photograph.size
    rows, columns = image.shape
    scale = max(image.shape) / max(width, height)
    focal = resolved(params, "focal") * scale
    # Pixels' centres are at whole numbers, so the picture's corner is at −0.5.
    cx = (resolved(params, "cx") + 0.5) * columns / width - 0.5
    cy = (resolved(params, "cy") + 0.5) * rows / height - 0.5
    return Lens(focal, cx, cy)


@cached
def _estimate(
    image: WorkingImage, lens: Lens, density: Density, level: bool, rough: bool
) -> CameraEstimate | None:
    """Search for the camera's best angles; return None if there are too few edges."""
    pooled = Evidence.of(image.edges.strong(search.POOLED_PIXELS), lens)
    if len(pooled.edges.w) < _FEWEST_PIXELS:
        return None
    if level:
        angles = search.level_angles(image.edges, lens, density)
    elif rough:
        angles = search.best_angles(image.edges.strong(_SKETCH_PIXELS), lens, density, starts=1)
    else:
        angles = search.best_angles(image.edges, lens, density)
    compasses = np.unique(np.r_[np.arange(-45.0, 46.0), angles.compass])
    curve = search.compass_scores(pooled, frame(compasses, angles.pitch, angles.roll), density)
    if not rough and curve.max() > curve[compasses == angles.compass][0]:
        # On a jagged posterior the search can stop short of a place that the curve has found.
        angles = angles._replace(compass=float(compasses[curve.argmax()]))
    score = float(curve[compasses == angles.compass][0]) / len(pooled.edges.w)
    return CameraEstimate(angles, score, pooled, compasses=compasses, log_posterior=curve)


def solve(params: Params, rough: bool = False) -> Result:
    """Estimate the camera's angles. A `rough` search uses fewer pixels and one start."""
    image = _working_image(params.data or _rendered(true_angles(params), params.bicycle))
    lens = _lens(params, image)
    width = resolved(params, "width")
    density = BoxDensity(width) if params.density == "box" else SmoothDensity(width)
    estimate = _estimate(image, lens, density, level=params.assume_level, rough=rough)
    if estimate is None:
        return Result(image, lens, density, estimate=None)
    compass, pitch, roll = estimate.angles
    return Result(
        image,
        lens,
        density,
        estimate=estimate,
        compass=compass,
        pitch=pitch,
        roll=roll,
        grid_score=estimate.score,
    )
