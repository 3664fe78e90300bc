"""Composing a figure as a page of plain shapes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from hvgui.figure.description.marks import Handle, Line, Mark, Points, Surface, Text
from hvgui.figure.description.plots import Figure, Plot
from hvgui.figure.description.zooming import covering
from hvgui.figure.frame import Canvas, DrawingContext, Frame
from hvgui.figure.layout.axes import axes
from hvgui.figure.layout.clipping import clipped
from hvgui.figure.layout.grips import Grip, grips
from hvgui.figure.layout.labels import place_labels
from hvgui.figure.layout.margins import lay_out_margins
from hvgui.figure.layout.mark_shapes import shapes_of
from hvgui.figure.layout.monochrome import without_colour
from hvgui.figure.layout.placement import frames, heading
from hvgui.figure.shapes import Box, Shape, Words, moved

Key = tuple[str, str]  # plot and mark; the page's own parts have names that start with a dot


@dataclass(frozen=True)
class Layer:
    """The shapes of one mark, or of one of the page's own parts."""

    shapes: Sequence[Shape]
    clip: Box | None = None
    source: tuple[Mark, DrawingContext] | None = None

    def moved(self, across: float, down: float) -> "Layer":
        shapes = [moved(shape, across, down) for shape in self.shapes]
        return Layer(shapes, self.clip.moved(across, down) if self.clip else None)


@dataclass(frozen=True)
class Page:
    """A figure that has been laid out, as layers of shapes from back to front.

    An unchanged layer holds the same shapes as on the page before.
    """

    figure: Figure
    canvas: Canvas
    frames: dict[str, Frame]
    layers: dict[Key, Layer] = field(default_factory=dict)
    grips: list[Grip] = field(default_factory=list)

    @property
    def words(self) -> list[Words]:
        """Return all the text on the page."""
        shapes = (shape for layer in self.layers.values() for shape in layer.shapes)
        return [shape for shape in shapes if isinstance(shape, Words)]


def overflow_warnings(words: Iterable[Words]) -> list[str]:
    """Return a sentence for each text that had to be cut."""
    whole_texts = (item.cut_from for item in words if item.cut_from)
    cut = dict.fromkeys(" ".join(text[:200].split()) for text in whole_texts)
    return [f"The text that begins “{text[:30]}” is too long to show whole." for text in cut]


def _mark_layer(mark: Mark, context: DrawingContext, before: Layer | None) -> Layer:
    """Return the layer of a mark. It is the one from `before`, if that still serves."""
    if before and before.source:
        old_mark, old_context = before.source
        fine_enough = context.draft or not old_context.draft or not isinstance(mark, Surface)
        same_place = (old_context.frame, old_context.canvas) == (context.frame, context.canvas)
        if fine_enough and same_place and mark.same_as(old_mark):
            return before
    clip: Box | None
    # Markers and lines on an axis would be cut in half by the frame itself.
    if isinstance(mark, Points):
        clip = context.frame.box.grown(0.5 * context.canvas.em)
    elif isinstance(mark, Line):
        clip = context.frame.box.grown(0.1 * context.canvas.em)
    elif isinstance(mark, Handle):
        clip = None
    else:
        clip = context.frame.box
    shapes = shapes_of(mark, context)
    if clip and context.frame.is_zoomed:
        reach = clip.grown(context.canvas.em)
        shapes = [part for shape in shapes for part in clipped(shape, reach)]
    return Layer(shapes, clip, source=(mark, context))


def _plot_layers(
    plot: Plot, context: DrawingContext, before: dict[Key, Layer]
) -> Iterator[tuple[str, Layer]]:
    """Yield the name and layer of each part of a plot, from back to front."""
    frame = context.frame
    canvas = context.canvas
    behind, in_front = axes(frame, canvas) if plot.axes else ((), ())

    def layers_of(chosen: list[Mark]) -> Iterator[tuple[str, Layer]]:
        for mark in chosen:
            yield mark.key, _mark_layer(mark, context, before.get((plot.key, mark.key)))

    yield ".heading", Layer(heading(plot, frame.cell, canvas)[0])
    yield ".grid", Layer(behind)
    yield from layers_of([mark for mark in plot.marks if not isinstance(mark, Text | Handle)])
    yield ".axes", Layer(in_front)
    for key, words in place_labels(plot.marks, frame, canvas).items():
        yield key, Layer([words])
    yield from layers_of([mark for mark in plot.marks if isinstance(mark, Handle)])


def _can_hold(before: Page, figure: Figure, canvas: Canvas) -> bool:
    """Return whether the frames of the page before can serve for this figure too."""

    def axis_labels(plots: Sequence[Plot]) -> list[tuple[str, str, str]]:
        return [(plot.key, plot.x.label, plot.y.label) for plot in plots]

    return (
        before.canvas == canvas
        and bool(before.figure.pinned) == bool(figure.pinned)
        and len(before.figure.equations) == len(figure.equations)
        and axis_labels(before.figure.plots) == axis_labels(figure.plots)
    )


def _held_frames(before: Page, figure: Figure) -> dict[str, Frame]:
    """Return the frames of the page before. Only an axis that the user has just moved follows."""
    held = {}
    for old, new in zip(before.figure.plots, figure.plots, strict=True):
        frame = before.frames[new.key]
        if new.x != old.x and (new.x.chosen or old.x.chosen):
            frame = replace(frame, x=new.x)
        if new.y != old.y and (new.y.chosen or old.y.chosen):
            frame = replace(frame, y=new.y)
        held[new.key] = frame
    return held


def as_shown(figure: Figure, canvas: Canvas) -> Figure:
    """Return the figure as the canvas shows it: beside another, say, or without colour."""
    if canvas.main_plot_only:
        figure = replace(figure.only(figure.main_plot), headline=figure.headline)
    if canvas.theme.monochrome:
        figure = without_colour(figure)
    return covering(figure, canvas.shared_axes) if canvas.shared_axes else figure


def compose(
    figure: Figure,
    canvas: Canvas,
    before: Page | None = None,
    *,
    draft: bool = False,
    hold: bool = False,
) -> Page:
    """Lay a figure out, reusing what has not changed since the page `before`.

    With `hold` the axes stay as they were. A draft, for the middle of a drag, holds them too, and
    its surfaces are coarser.
    """
    figure = as_shown(figure, canvas)
    words, area = lay_out_margins(figure, canvas)
    if (draft or hold) and before and _can_hold(before, figure, canvas):
        page = Page(figure, canvas, _held_frames(before, figure))
    else:
        page = Page(figure, canvas, frames(figure, area, canvas))
    for key, shapes in words.items():
        page.layers["", key] = Layer(shapes)
    old_layers = before.layers if before else {}
    for plot in figure.plots:
        context = DrawingContext(page.frames[plot.key], canvas, draft)
        for key, layer in _plot_layers(plot, context, old_layers):
            assert (plot.key, key) not in page.layers, f"{plot.key} has two marks called {key}"
            page.layers[plot.key, key] = layer
        page.grips.extend(grips(plot, context.frame, canvas.em))
    return page
