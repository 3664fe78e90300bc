"""Solving a scene at each stop of its slider."""

from contextlib import suppress
from dataclasses import dataclass, replace

from hvgui.base.errors import InputError
from hvgui.base.progress import Progress, Work, part_of
from hvgui.export.style import PageStyle
from hvgui.export.web.frames import SolvedFrame
from hvgui.export.web.sliders import SliderStops, choose_slider, value_text
from hvgui.export.web.steadying import steadied
from hvgui.figure import Figure
from hvgui.figure.description.zooming import covering
from hvgui.model.kinds import Purpose
from hvgui.scene import Evaluation, Scene, Sweep, evaluate
from hvgui.scene.scene import EQUATION


@dataclass(frozen=True)
class FrameSeries:
    """A scene's frames in order, of which `own` is the scene itself. A still has no `parameter`."""

    scene: Scene
    frames: list[SolvedFrame]
    own: int = 0
    parameter: str = ""

    @property
    def figure(self) -> Figure:
        return self.frames[self.own].figure

    def covering(self, other: Figure) -> "FrameSeries":
        """Return the series on axes that cover those of another figure."""
        axes = tuple((plot.key, plot.x, plot.y) for plot in other.plots)
        frames = [replace(frame, figure=covering(frame.figure, axes)) for frame in self.frames]
        return replace(self, frames=frames)


@dataclass(frozen=True)
class SeriesSolver:
    """Solves scenes for one slide. As in the hall, one of a pair shows only its main plot."""

    style: PageStyle
    sweep: Sweep | None
    is_pair: bool

    def _frame(self, evaluation: Evaluation, stops: SliderStops | None, at: float) -> SolvedFrame:
        scene = evaluation.scene
        figure = self.style.chosen_from(evaluation.figure)
        if self.is_pair:
            figure = replace(figure.only(figure.main_plot), headline=figure.headline)
        # Numbers would give away a hidden curve, as they would a hidden headline.
        is_quiet = self.style.bare or bool(scene.hidden - {EQUATION})
        plays_steps = stops is not None and stops.parameter == scene.panel.name_for(Purpose.STEP)
        timeline = evaluation.timeline if plays_steps and not is_quiet else None
        return SolvedFrame(
            value=value_text(at) if stops else "",
            figure=figure,
            readouts={} if is_quiet else evaluation.readouts,
            caption=timeline.caption if timeline else "",
        )

    def still(self, scene: Scene) -> Work[FrameSeries]:
        evaluation = yield from part_of(evaluate(scene), "", index=0, count=1)
        return FrameSeries(scene, [self._frame(evaluation, None, 0)])

    def along_slider(self, scene: Scene) -> Work[FrameSeries]:
        """Return the scene at each stop of its slider, or alone if no parameter changes it."""
        still = yield from part_of(self.still(scene), "", index=0, count=10)
        keys = [plot.key for plot in still.figure.plots]
        stops = yield from part_of(choose_slider(scene, self.sweep, keys), "", index=1, count=10)
        if stops is None:
            return still
        frames = {}
        for index, value in enumerate(stops.values):
            yield Progress("", index / len(stops.values))
            with suppress(InputError):  # a value that cannot be solved is not offered
                work = evaluate(stops.scene_at(scene, value))
                evaluation = yield from part_of(work, "", index, count=len(stops.values))
                frames[value] = self._frame(evaluation, stops, value)
        if len(frames) < 2:
            return still
        own = list(frames).index(stops.own)
        figures = steadied([frame.figure for frame in frames.values()], own)
        held = [
            replace(frame, figure=figure)
            for frame, figure in zip(frames.values(), figures, strict=True)
        ]
        return FrameSeries(scene, held, own, stops.parameter)
