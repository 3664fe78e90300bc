"""Nelder and Mead's simplex search, in the form that scipy has.

Importing scipy's optimisers takes several times as long as a whole search for the angles.
"""

from collections.abc import Callable

import numpy as np

from hvgui.base.arrays import Floats

_MOST_STEPS = 600


def nelder_mead(
    function: Callable[[Floats], float],
    simplex: Floats,
    reach: Floats,
    *,
    place_tolerance: float,
    value_tolerance: float,
) -> tuple[Floats, float]:
    """Return the place and value of a local minimum, with each coordinate within ±`reach`.

    The search starts from the corners (n + 1, n) of a simplex, and ends when they agree to within
    both tolerances.
    """

    def tried(place: Floats) -> tuple[Floats, float]:
        place = np.minimum(np.maximum(place, -reach), reach)
        return place, function(place)

    corners = [tried(place) for place in simplex]
    for _ in range(_MOST_STEPS):
        corners.sort(key=lambda corner: corner[1])
        places = np.array([place for place, _ in corners])
        values = [value for _, value in corners]
        is_level = values[-1] - values[0] <= value_tolerance
        if is_level and np.abs(places - places[0]).max() <= place_tolerance:
            break
        centre = places[:-1].sum(axis=0) / (len(places) - 1)
        away = centre - places[-1]  # from the worst corner
        reflected = tried(centre + away)
        if reflected[1] < values[0]:
            expanded = tried(centre + 2 * away)
            corners[-1] = expanded if expanded[1] < reflected[1] else reflected
            continue
        if reflected[1] < values[-2]:
            corners[-1] = reflected
            continue
        if reflected[1] < values[-1]:
            contracted = tried(centre + away / 2)
            is_better = contracted[1] <= reflected[1]
        else:
            contracted = tried(centre - away / 2)
            is_better = contracted[1] < values[-1]
        if is_better:
            corners[-1] = contracted
        else:  # shrink towards the best corner
            corners[1:] = [tried((places[0] + place) / 2) for place in places[1:]]
    return min(corners, key=lambda corner: corner[1])
