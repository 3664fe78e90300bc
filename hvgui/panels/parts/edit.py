"""What a drag means: moving the occluder, or the threshold along the curve."""

import math

import numpy as np

from hvgui.base.progress import finish
from hvgui.model import Gesture, with_values
from hvgui.panels import occluder
from hvgui.panels.parts.params import Params
from hvgui.panels.parts.pictures import picture_of, source_of, tests_of
from hvgui.panels.parts.solve import rankings, settings_of


def edit(params: Params, gesture: Gesture) -> Params:
    if gesture.mark == "occluder":
        return occluder.placed(params, gesture.mark, gesture, picture_of(source_of(params)).pixels)
    # The curve is on show, so it is in the cache.
    curve, (x, y) = (
        finish(rankings(tests_of(params), settings_of(params)))[params.strict],
        gesture.position,
    )
    score = curve.scores[np.hypot(curve.recall - x, curve.precision - y).argmin()]
    return with_values(params, threshold=min(max(math.floor(1000 * score) / 1000, -10), 10))
