"""Frames, flows and errors as pictures. x is the column and y is minus the row."""

from dataclasses import replace

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.base.cache import cached
from hvgui.base.numerals import fixed
from hvgui.figure import Axis, Curve, Handle, Image, Mark, Photo, Plot, Role, Segments, Text
from hvgui.figure.geometry import rectangle
from hvgui.figure.style.colour import direction_colours
from hvgui.inference.grids import resize_nearest
from hvgui.model import Gesture, nearest_values, with_values
from hvgui.panels.motion.flow import FlowEstimate
from hvgui.panels.motion.pairs import FramePair, pair_of, scene_on_show, source_of
from hvgui.panels.motion.params import Params

_ARROWS = 11  # across, at most
_FADE = 0.2
_MOST_RULED = 20  # nodes across


def _extent(pair: FramePair) -> tuple[float, float, float, float]:
    return 0, pair.frames.shape[2], -pair.frames.shape[1], 0


def edit(params: Params, gesture: Gesture) -> Params:
    """Move the probe to the pointer, and show the belief there."""
    x, y = gesture.position
    _, rows, columns = pair_of(source_of(params)).frames.shape
    probed = nearest_values(params, probe_x=x / columns, probe_y=1 + y / rows)
    return with_values(probed, view="belief")


def _clickable_plot(key: str, title: str, pair: FramePair, marks: list[Mark]) -> Plot:
    plot = Plot.picture(key, title, extent=_extent(pair), marks=marks)
    return replace(plot, click_hint="Click to see the belief here")


@cached
def _upright(pair: FramePair, frame: int) -> Floats:
    """Return a frame with its bottom row first, as an `Image` takes it."""
    return pair.frames[frame, ::-1].copy()


@cached
def _shading(pair: FramePair) -> Floats:
    """Return the first frame, (rows, columns, 1), lightened so that colours show on it."""
    value: Floats = (0.35 + 0.9 * pair.frames[0, ..., None]).clip(0, 1).astype(np.float32)
    return value


def frame_plot(params: Params, pair: FramePair, frame: int) -> Plot:
    """Plot one of the two frames, with the probe when a belief is on show."""
    marks: list[Mark]
    if pair.colours is None:
        marks = [Image("frame", _upright(pair, frame), _extent(pair), ramp="grey")]
    else:
        marks = [Photo("frame", pair.colours[frame], _extent(pair))]
    if params.view == "belief":
        _, rows, columns = pair.frames.shape
        x = params.probe_x * columns
        y = (params.probe_y - 1) * rows
        marks.append(
            Handle("probe", x, y, along="xy", hint="Drag the probe", role=Role.APPROXIMATE)
        )
    title = f"Frame {frame + 1} of 2"
    if scene_on_show(params) == "parallax":
        title = f"{'After' if frame else 'Before'} a step to the right"
    return _clickable_plot("frames", title, pair, marks)


def _arrow_places(nodes: int, side: int, pitch: float) -> Ints:
    """Return the arrows' pixels along one side: centres of nodes, at least `pitch` apart."""
    stride = int(np.ceil(pitch * nodes / side - 1e-6))
    chosen = stride * np.arange(max(round(nodes / stride), 1))
    chosen += (nodes - 1 - chosen[-1]) // 2
    return ((chosen + 0.5) * side / nodes).astype(int)


def _arrows(start: np.ndarray, end: np.ndarray) -> Curve:
    """Draw arrows between points given as complex numbers.

    The heads are stroked, so that the halo goes round them too.
    """
    barb = 0.38 * (start - end) * np.exp([[0.5j], [-0.5j]])
    gap = np.full_like(end, complex(np.nan, np.nan))
    path = np.array([start, end, gap, end + barb[0], end, end + barb[1], gap]).T.ravel()
    return Curve("arrows", path.real, path.imag, weight="thin", halo=True)


def _node_borders(shape: tuple[int, ...], rows: int, columns: int) -> Segments:
    """Draw the lines between a grid of nodes, on a frame of that many rows and columns."""
    x = np.arange(1, shape[1]) * columns / shape[1]
    y = -np.arange(1, shape[0]) * rows / shape[0]
    # The upright lines come first, and then the level ones.
    starts = np.r_[x, 0 * y], np.r_[0 * x, y]
    ends = np.r_[x, 0 * y + columns], np.r_[0 * x - rows, y]
    return Segments("nodes", *starts, *ends, role=Role.MUTED, weight="hair")


def _at_pixels(values: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """Return the values at each pixel of a frame, from those at each node or at each pixel."""
    if values.shape[1:] == (rows, columns):
        return values
    return resize_nearest(values, (rows, columns))


def flow_plot(
    key: str,
    title: str,
    pair: FramePair,
    *,
    flow: Floats | Ints,
    fastest: float,
    role: Role | None = None,
    over_frame: bool = False,
) -> Plot:
    """Plot a flow, (u and v, rows, columns), of any coarseness as colours and arrows.

    Colour gives the direction, and its depth the speed. A `role` colours the plot's outline. With
    `over_frame`, the first frame shows through.
    """
    _, rows, columns = pair.frames.shape
    velocities = flow.astype(np.float32)
    u, v = _at_pixels(velocities, rows, columns)
    pitch = max(rows, columns) / _ARROWS
    y, x = np.meshgrid(
        _arrow_places(flow.shape[1], rows, pitch), _arrow_places(flow.shape[2], columns, pitch)
    )
    speed = np.hypot(u[y, x], v[y, x])
    moving = speed > 0.05 * fastest
    y = y[moving]
    x = x[moving]
    speed = speed[moving]
    # Length grows as the root of speed, so that slow arrows still show their way.
    gain = 0.42 * pitch / np.sqrt(speed * np.maximum(speed, fastest))
    centre = x - 1j * y
    half = gain * (u[y, x] - 1j * v[y, x])
    colours = direction_colours(velocities[0] / fastest, -velocities[1] / fastest)
    colours = np.dstack(list(_at_pixels(colours.transpose(2, 0, 1), rows, columns)))
    if over_frame:
        colours = (colours * _shading(pair)).astype(np.uint8)
    marks: list[Mark] = [Photo("flow", colours, _extent(pair), fade=0 if over_frame else _FADE)]
    if max(flow.shape[1:]) <= _MOST_RULED:
        marks.append(_node_borders(flow.shape[1:], rows, columns))
    marks.append(_arrows(centre - half, centre + half))
    if role:
        outline = rectangle(*_extent(pair))
        marks.append(Curve("outline", *outline, role=role, weight="bold", dash="solid"))
    return _clickable_plot(key, title, pair, marks)


@cached
def estimate_plot(
    key: str,
    title: str,
    pair: FramePair,
    *,
    estimate: FlowEstimate,
    fastest: float,
    role: Role,
    over_frame: bool,
) -> Plot:
    """Plot an estimate's flow. Those that are only there for comparison outlast a drag."""
    return flow_plot(
        key, title, pair, flow=estimate.flow, fastest=fastest, role=role, over_frame=over_frame
    )


@cached
def truth_plot(pair: FramePair, fastest: float) -> Plot:
    """Plot the true flow, with no motion where it is unknown."""
    assert pair.truth is not None
    title = "The truth, where known" if np.isnan(pair.truth).any() else "The truth"
    return flow_plot("truth", title, pair, flow=np.nan_to_num(pair.truth), fastest=fastest)


@cached
def wheel_plot(fastest: float) -> Plot:
    """Plot the colour of each velocity. It is square, since flows may be faster than its rim."""
    x, y = np.meshgrid(np.linspace(-1, 1, 65), np.linspace(1, -1, 65))
    turn = np.exp(2j * np.pi * np.arange(8) / 8)
    marks: list[Mark] = [
        Photo("wheel", direction_colours(x, y), (-1, 1, -1, 1), fade=_FADE),
        _arrows(0.4 * turn, 0.9 * turn),
        Text(
            "rim",
            0,
            -1,
            text=f"full colour is {fixed(fastest, 1)} px",
            side="below",
            size=0.75,
            gap=0.2,
        ),
    ]
    across = Axis("", -1.8, 1.8)
    up = Axis("", -1.6, 1)
    return Plot("wheel", "The colour wheel", x=across, y=up, marks=marks, axes=False, equal=True)


def error_plot(pair: FramePair, errors: Floats) -> Plot:
    """Plot each pixel's end-point error."""
    image = Image("error", np.nan_to_num(errors[::-1]), extent=_extent(pair), limits=(0, 2))
    return _clickable_plot("error", "Hierarchy's error, 0–2 px", pair, marks=[image])
