"""The data of one slide's scenes: their frames after each build step, within the size budget."""

from dataclasses import replace
from typing import Any

from hvgui.base.progress import Progress, Work, part_of
from hvgui.export.style import PageStyle
from hvgui.export.web.budget import SizeBudget, distinct_states, evenly_chosen, scenes_by_step
from hvgui.export.web.frames import FramePacker
from hvgui.export.web.layouts import wide_canvas
from hvgui.export.web.lettering import Lettering
from hvgui.export.web.packing import PartStore
from hvgui.export.web.series import FrameSeries, SeriesSolver
from hvgui.export.web.words import markup_html
from hvgui.lecture import Slide
from hvgui.scene import Scene, Sweep


class SceneWriter:
    """Turns the scenes of one slide into the text that resources/web/scene.js unpacks."""

    def __init__(
        self,
        slide: Slide,
        style: PageStyle,
        sweep: Sweep | None,
        lettering: Lettering,
        budget: SizeBudget,
    ) -> None:
        self.warnings: list[str] = []
        self._slide = slide
        self._budget = budget
        self._store = PartStore(lettering)
        self._solver = SeriesSolver(style, sweep, is_pair=len(slide.scenes) > 1)
        canvas = wide_canvas(style.colours, len(slide.scenes), has_words=bool(slide.text.lines))
        self._packers = [FramePacker(scene, canvas, self._store) for scene in slide.scenes]
        self._finished: list[FrameSeries] = []
        self._most_positions: dict[int, int] = {}  # by side

    def text(self) -> Work[str]:
        states = distinct_states(self._slide)
        sliding = len(states) if self._budget.slides_every_step else 1
        records = []
        for index, scenes in enumerate(states):
            work = self._state(scenes, has_sliders=index < sliding)
            records.append((yield from part_of(work, "", index, count=len(states))))
        steps = [states.index(scenes) for scenes in scenes_by_step(self._slide)]
        return self._store.finish({"states": records, "steps": steps})

    def _state(self, scenes: tuple[Scene, ...], has_sliders: bool) -> Work[list[dict[str, Any]]]:
        """Solve the scenes, which is the first half of the work, and then pack them."""
        solve = self._solver.along_slider if has_sliders else self._solver.still
        solved = []
        for side, scene in enumerate(scenes):
            series = yield from part_of(solve(scene), "", side, count=2 * len(scenes))
            if not has_sliders and scene.params == self._finished[side].scene.params:
                series = series.covering(self._finished[side].figure)  # a reveal moves no axis
            solved.append(series)
        if len(scenes) == 2 and scenes[0].panel is scenes[1].panel:
            left, right = solved
            solved = [left.covering(right.figure), right.covering(left.figure)]
        if not self._finished:
            self._finished = [
                replace(each, frames=[each.frames[each.own]], own=0) for each in solved
            ]
        records = []
        for side, series in enumerate(solved):
            start = self._store.size()
            work = self._pack(series, side)
            record = yield from part_of(work, "", len(scenes) + side, count=2 * len(scenes))
            self._budget.spend(self._store.size() - start, sliders=int(has_sliders))
            # A still names the slider that is to come.
            named = series if has_sliders else self._finished[side]
            records.append(record | {"label": self._label(named)})
        return records

    def _label(self, series: FrameSeries) -> str:
        if not series.parameter:
            return ""
        label = series.scene.panel.parameter(series.parameter).label
        return markup_html(label, self._store.lettering)

    def _pack(self, series: FrameSeries, side: int) -> Work[dict[str, Any]]:
        """Pack the scene's own frame and the two ends, and then as many as there is room for."""
        packer = self._packers[side]
        last = len(series.frames) - 1
        start = self._store.size()
        packed = {series.own: packer.pack(series.frames[series.own])}
        self.warnings += packer.warnings
        first_bytes = self._store.size() - start
        ends = sorted({0, last} - {series.own})
        for index in ends:
            yield Progress("")
            packed[index] = packer.pack(series.frames[index])
        further_bytes = (self._store.size() - start - first_bytes) // max(len(ends), 1)
        count = self._budget.positions(first_bytes, further_bytes)
        # An earlier step shares its ends' pictures with the last, and so looks cheaper than it is.
        count = min(count, self._most_positions.setdefault(side, count))
        for index in evenly_chosen(range(last + 1), count):
            if index not in packed:
                yield Progress("", index / last)
                packed[index] = packer.pack(series.frames[index])
        order = sorted(packed)
        return {"frames": [packed[index] for index in order], "own": order.index(series.own)}
