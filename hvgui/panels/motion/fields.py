"""Frames, flows and errors as pictures. x is the column and y is minus the row."""

from dataclasses import replace

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.base.cache import cached
from hvgui.figure import Handle, Image, Mark, Photo, Plot, Role, Segments
from hvgui.figure.colour import direction_colours
from hvgui.inference.grids import repeated
from hvgui.model import Gesture, nearest_values, with_values
from hvgui.panels.motion.pairs import Pair, pair_of, source_of
from hvgui.panels.motion.params import Params

_ARROWS = 11  # across


def _extent(pair: Pair) -> tuple[float, float, float, float]:
    return 0, pair.frames.shape[2], -pair.frames.shape[1], 0


def edit(params: Params, gesture: Gesture) -> Params:
    (x, y), (_, rows, columns) = gesture.position, pair_of(source_of(params)).frames.shape
    return with_values(
        nearest_values(params, probe_x=x / columns, probe_y=1 + y / rows), view="belief"
    )


def _plot(key: str, title: str, pair: Pair, marks: list[Mark]) -> Plot:
    return replace(
        Plot.picture(key, title, _extent(pair), marks), click_hint="Click to see the belief here"
    )


@cached
def _upright(pair: Pair, frame: int) -> Floats:
    return pair.frames[frame, ::-1].copy()


def frame_plot(params: Params, pair: Pair, frame: int) -> Plot:
    marks: list[Mark] = [Image("frame", _upright(pair, frame), _extent(pair), ramp="grey")]
    if params.view == "belief":
        _, rows, columns = pair.frames.shape
        x, y = params.probe_x * columns, (params.probe_y - 1) * rows
        marks.append(Handle("probe", x, y, "xy", hint="Drag the probe", role=Role.APPROXIMATE))
    return _plot("frames", f"Frame {frame + 1} of 2", pair, marks)


def flow_plot(key: str, title: str, pair: Pair, flow: Floats | Ints, fastest: float) -> Plot:
    """Colour gives the direction, and its depth the speed. The flow may be of any coarseness."""
    _, rows, columns = pair.frames.shape
    u, v = repeated(flow, (rows, columns)).astype(np.float32)
    pitch = max(rows, columns) / _ARROWS
    y, x = (
        each.ravel().astype(int)
        for each in np.meshgrid(
            *(np.arange(min(pitch, side) / 2, side, pitch) for side in (rows, columns))
        )
    )
    gain = (
        np.minimum(0.9 * pitch / fastest, 0.9 * pitch / np.hypot(u[y, x], v[y, x]).clip(1e-6)) / 2
    )
    across, up = gain * u[y, x], -gain * v[y, x]
    marks: list[Mark] = [
        Photo("flow", direction_colours(u / fastest, -v / fastest), _extent(pair), fade=0.15),
        Segments("arrows", x - across, -y - up, x + across, -y + up, arrow=True, weight="thin"),
    ]
    return _plot(key, title, pair, marks)


def error_plot(pair: Pair, errors: Floats) -> Plot:
    image = Image("error", np.nan_to_num(errors[::-1]), _extent(pair), (0, 2))
    return _plot("error", "Its error: full colour is 2 px", pair, [image])
