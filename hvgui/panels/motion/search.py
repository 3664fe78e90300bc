"""Where each block looks for its match: in one window about no motion, or coarse to fine."""

from hvgui.base.arrays import Floats
from hvgui.base.cache import cached, cached_latest
from hvgui.data.learnt import shipped
from hvgui.inference.motion.hierarchy import LEVELS, Hierarchy
from hvgui.inference.motion.matching import match_costs
from hvgui.inference.motion.pyramid import Windows, place_windows
from hvgui.panels.motion.pairs import GeneratedPair, Source, pair_of, scene_on_show
from hvgui.panels.motion.params import Params

_FITS_ONE_WINDOW = ("layers", "dots", "grating", "motorcycle", "parallax")


def is_coarse_to_fine(params: Params) -> bool:
    """Return whether the search is coarse to fine. Left to itself, it is for any user's frames."""
    if params.view == "pyramid":
        return True
    if params.search == "auto":
        return scene_on_show(params) not in _FITS_ONE_WINDOW
    return params.search == "pyramid"


def _windows(source: Source) -> Windows:
    return place_windows(pair_of(source).frames, shipped("motion").array("weights", 3 + LEVELS))


def _costs(source: Source) -> Floats:
    return match_costs(*pair_of(source).frames)


# The costs take megabytes, and a slider makes new frames at every move: keep only the last few.
_generated_windows = cached_latest(2)(_windows)
_generated_costs = cached_latest(3)(_costs)
_cached_windows = cached(_windows)
_cached_costs = cached(_costs)


def windows_of(source: Source) -> Windows:
    """Search coarse to fine. The shipped weights guide it, so that no slider has to repeat it."""
    if isinstance(source, GeneratedPair):
        return _generated_windows(source)
    return _cached_windows(source)


def hierarchy_of(source: Source, coarse_to_fine: bool) -> Hierarchy:
    """Return a hierarchy over the source's frames, with the cost of each match."""
    if coarse_to_fine:
        windows = windows_of(source)
        return Hierarchy(windows.costs, centres=windows.centres)
    if isinstance(source, GeneratedPair):
        return Hierarchy(_generated_costs(source))
    return Hierarchy(_cached_costs(source))
