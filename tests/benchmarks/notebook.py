"""The baseline: what a notebook's slider does for each new value.

It solves, builds the same figure afresh from ordinary matplotlib axes, and encodes a PNG:
constrained layout, plain-text labels, no tight box.
"""

import io
import textwrap

from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import ScalarFormatter
from matplotlib.transforms import Bbox, BboxTransformFrom

from hvgui.base.progress import finish
from hvgui.export.picture import Painter
from hvgui.figure import Text
from hvgui.figure.colour import hex_code
from hvgui.figure.lowering import Setting, lower
from hvgui.figure.markup import to_plain
from hvgui.lecture import evaluate

_DPI = 100


def _draw_plot(axes, plot, frame, canvas):
    points = 72 / _DPI
    size = canvas.em * points
    for axis, name in ((frame.x, "x"), (frame.y, "y")):
        if axis.log:
            axes.set(**{f"{name}scale": "log"})
            getattr(axes, f"{name}axis").set_major_formatter(ScalarFormatter())  # no mathtext
            axes.minorticks_off()
        axes.set(**{f"{name}lim": (axis.low, axis.high)})
        getattr(axes, f"set_{name}label")(to_plain(axis.label), size=0.88 * size)
        if axis.ticks:
            places, words = zip(*axis.ticks, strict=True)
            getattr(axes, f"set_{name}ticks")(places, list(map(to_plain, words)))
    axes.tick_params(labelsize=0.8 * size)
    axes.set_title(to_plain(plot.title), size=0.9 * size)
    if plot.equal:
        axes.set_aspect("equal")
    if not plot.axes:
        axes.set_axis_off()

    left, top, right, bottom = frame.box
    to_axes = BboxTransformFrom(Bbox([[left, bottom], [right, top]])) + axes.transAxes
    painter, listed = Painter(axes, to_axes, points), []
    for mark in plot.marks:
        colour = hex_code(canvas.theme.stroke(mark.role))
        if isinstance(mark, Text):
            text = axes.text(mark.x, mark.y, to_plain(mark.text), size=mark.size * size, c=colour)
            text.set_in_layout(False)
            continue
        for shape in lower(mark, Setting(frame, canvas, draft=True)):
            for artist in painter.artists(shape):
                axes.add_artist(artist).set_in_layout(False)
        if mark.label:
            listed.append(Line2D([], [], color=colour, label=to_plain(mark.label)))
    if listed:
        axes.legend(handles=listed, loc="upper right", fontsize=0.8 * size)


def notebook_frame(scene, page):
    """The PNG of a scene, at the size of a page that the window is showing."""
    described, canvas = finish(evaluate(scene)).figure, page.canvas
    size = canvas.em * 72 / _DPI
    figure = Figure((canvas.width / _DPI, canvas.height / _DPI), _DPI, layout="constrained")
    axes = figure.subplot_mosaic(
        [row.split() for row in described.rows],
        width_ratios=described.widths or None,
        height_ratios=described.heights or None,
    )
    figure.suptitle(textwrap.fill(to_plain(described.headline), 70), size=1.25 * size)
    figure.supxlabel(textwrap.fill(to_plain(described.note), 120), size=0.72 * size)
    for plot in described.plots:
        _draw_plot(axes[plot.key], plot, page.frames[plot.key], canvas)
    out = io.BytesIO()
    figure.savefig(out, format="png")
    return out.getvalue()
