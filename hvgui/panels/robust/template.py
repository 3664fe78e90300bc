"""The template match: the picture with both answers, and each loss's energy at every place."""

import numpy as np

from hvgui.base.numerals import counted
from hvgui.figure import (
    Axis,
    Curve,
    Figure,
    Handle,
    Image,
    Mark,
    Plot,
    Points,
    Role,
    round_limits,
    tint,
)
from hvgui.panels.robust import glare
from hvgui.panels.robust.glare import HEIGHT, SIDE, WIDTH, Match
from hvgui.panels.robust.params import Params
from hvgui.panels.robust.solve import Result

_GREYS = (-8.0, 12.0)
_ZOOM = 4  # so that pixels stay square when the picture is smoothed


def _grey(key: str, values: np.ndarray) -> Image:
    rows, columns = values.shape
    blocks = values.repeat(_ZOOM, axis=0).repeat(_ZOOM, axis=1)
    return Image(key, blocks, (-0.5, columns - 0.5, -0.5, rows - 0.5), _GREYS, "grey")


def _picture_plot(key: str, title: str, marks: list[Mark], extent: tuple[float, ...]) -> Plot:
    x, y = Axis("", extent[0], extent[1]), Axis("", extent[2], extent[3])
    return Plot(key, title, x, y, marks, axes=False, equal=True)


def _box(key: str, match: Match, half: float) -> Curve:
    x, y = np.reshape(match.centre, (2, 1)) + half * np.array(
        [[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]]
    )
    name, role, dash, _ = match.model
    return Curve(key, x, y, role=role, dash=dash, weight="heavy", halo=True, label=name)


def _energies(key: str, match: Match) -> Plot:
    margin = SIDE // 2 - 0.5
    extent = (margin, WIDTH - 1 - margin, margin, HEIGHT - 1 - margin)
    # The scale stops at the median, so that a peak of glare does not flatten the valleys.
    low, high = round_limits(-float(np.median(match.energies)), -float(match.energies.min()))
    marks: list[Mark] = [
        Image("fit", -match.energies, extent, (low, high), label="−energy"),
        Points("best", *match.centre, 1.0, "circle", hollow=True, role=match.model.role),
        Points("truth", *glare.TRUE_CENTRE, 0.6, "cross", label="the face"),
    ]
    title = tint(match.model.role, f"Fit at each place: {match.model.name}")
    return _picture_plot(key, title, marks, extent)


def _verdict(match: Match) -> str:
    outcome = (
        "finds the face" if match.miss < 2 else f"is {counted(round(match.miss), 'pixel')} off"
    )
    return tint(match.model.role, f"{match.model.name} {outcome}")


def draw_template(params: Params, result: Result) -> Figure:
    plain, robust = result.matches
    picture, face = _grey("picture", glare.picture_of(params)), _grey("face", glare.template())
    radius, sets = params.glare_radius, ("glare_x", "glare_y")
    marks: list[Mark] = [
        picture,
        _box("gaussian", plain, SIDE / 2 + 0.9),
        _box("robust", robust, SIDE / 2),
        Handle(
            "glare",
            params.glare_x,
            params.glare_y,
            "xy",
            sets,
            "Drag the glare",
            only_live=True,
            body=(radius, radius),
            role=Role.APPROXIMATE,
        ),
    ]
    plots = [
        _picture_plot("picture", "Where is the face?", marks, picture.extent),
        _picture_plot("template", "The template", [face], face.extent),
        _energies("gaussian", plain),
        _energies("robust", robust),
    ]
    verdicts = "; ".join(dict.fromkeys(map(_verdict, result.matches)))
    note = "A simulated picture. A Gaussian pays the square of the glare; a robust loss pays less."
    rows = ("picture gaussian", "picture robust", "template robust")
    return Figure(f"Under this glare, {verdicts}.", plots, rows, (1.55, 1), (1, 0.5, 0.5), note)
