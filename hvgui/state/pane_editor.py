"""The edits of one pane, bound to a store, for the widgets that show that pane."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from hvgui.base.errors import InputError
from hvgui.figure.description.view import View
from hvgui.lecture import SlideText
from hvgui.model import with_values
from hvgui.model.failures import blaming
from hvgui.model.kinds import Purpose
from hvgui.model.parameters import value_for, with_value_for
from hvgui.scene import Scene, Sweep
from hvgui.scene.scene import EQUATION, HEADLINE
from hvgui.scene.sweeps import SWEEP_PLOT
from hvgui.state import pane_edits
from hvgui.state.document import Document, Edit, PaneState
from hvgui.state.store import Activity, Stop, Store


def _ignore(_complaint: str) -> None:
    """Stand in until a widget is there to show complaints."""


class PaneEditor:
    """Reads and edits one pane. The reason for a refusal goes to `complain`."""

    def __init__(
        self, store: Store, pane_id: str, complain: Callable[[str], object] = _ignore
    ) -> None:
        self.store = store
        self.pane_id = pane_id
        self.complain = complain
        self.neighbour_id: str | None = None  # of a pane that it is being compared with
        self.panel = self.scene.panel
        self._params_of_preset = cache(self.panel.preset)

    @property
    def state(self) -> PaneState:
        return self.store.document.pane(self.pane_id)

    @property
    def scene(self) -> Scene:
        return self.state.scene

    @property
    def params(self) -> Any:
        return self.scene.params

    @property
    def preset(self) -> str:
        """The preset that Reset returns to. One that a saved pane names may be gone."""
        names = [preset.name for preset in self.panel.presets]
        return self.state.preset if self.state.preset in names else names[0]

    @property
    def preset_params(self) -> Any:
        return self._params_of_preset(self.preset)

    @property
    def is_current(self) -> bool:
        """Whether the pane is still open, on the same code of the same panel."""
        pane = self.store.document.find_pane(self.pane_id)
        if pane is None or not pane.is_open:
            return False
        try:
            return pane.scene.panel is self.panel
        except InputError:
            return False

    @property
    def is_changing(self) -> bool:
        """Whether it is being dragged, played or trained. Axes hold still meanwhile."""
        return bool(self.store.activities_in(self.pane_id))

    @property
    def is_dragged(self) -> bool:
        return Activity.DRAG in self.store.activities_in(self.pane_id)

    def apply(self, edit: Edit, jump: bool = False) -> bool:
        """Apply an edit, and return whether it was taken. A `jump` replaces the scene."""
        if not self.is_current:  # as when a field that is being removed reports its last value
            return False

        def with_neighbour(document: Document) -> Document:
            after = edit(document)
            if self.neighbour_id and after.pane(self.pane_id).scene.view != self.scene.view:
                return pane_edits.pass_on_view(after, self.pane_id, self.neighbour_id)
            return after

        try:
            with blaming(self.panel.file):
                if jump:
                    self.store.jump(with_neighbour, self.pane_id)
                else:
                    self.store.apply(with_neighbour, self.pane_id)
        except InputError as error:
            self.complain(error.on_screen)
            return False
        return True

    def change_params(self, how: Callable[[Any], Any], jump: bool = False) -> bool:
        """Apply a function to the parameters. A `jump`, as to other data, also resets the view."""

        def edit(document: Document) -> Document:
            scene = self.scene.with_params(how(self.params))
            if jump:
                scene = replace(scene, view=View())
            return pane_edits.set_scene(document, self.pane_id, scene)

        return self.apply(edit, jump)

    def open_elsewhere(self, panel_id: str, how: Callable[[Any], Any]) -> None:
        """Open another panel, on the parameters that a function makes of this pane's."""
        try:
            scene = replace(Scene.of(panel_id), params=how(self.params))
        except InputError as error:
            self.complain(error.on_screen)
            return
        self.store.jump(lambda document: pane_edits.show_scene(document, scene, SlideText()))

    def set(self, /, **values: object) -> None:
        self.change_params(lambda params: with_values(params, **values))

    def value_for(self, purpose: Purpose) -> Any:
        return value_for(self.params, purpose)

    def set_for(self, purpose: Purpose, value: object) -> None:
        self.change_params(lambda params: with_value_for(params, purpose, value))

    def change_scene(self, **parts: Any) -> None:
        """Change the pin, the sweep or what is hidden."""
        scene = replace(self.scene, **parts)
        self.apply(lambda document: pane_edits.set_scene(document, self.pane_id, scene))

    def set_view(self, view: View) -> None:
        self.apply(lambda document: pane_edits.set_view(document, self.pane_id, view))

    def set_sweep(self, sweep: Sweep | None) -> None:
        """Change the sweep. Its plot comes into view, without the limits of the last one."""
        axes = tuple(axis for axis in self.scene.view.axes if axis.plot != SWEEP_PLOT)
        labels = tuple(label for label in self.scene.view.labels if label.plot != SWEEP_PLOT)
        self.change_scene(sweep=sweep, view=View(axes, labels=labels))

    def load_preset(self, name: str) -> None:
        self.apply(lambda document: pane_edits.load_preset(document, self.pane_id, name), jump=True)

    def turn_preset(self, steps: int) -> None:
        """Go to the next (1) or previous (−1) preset, or back to the present one (0)."""
        names = [preset.name for preset in self.panel.presets]
        self.load_preset(names[(names.index(self.preset) + steps) % len(names)])

    def toggle_pin(self) -> None:
        self.change_scene(pin=self.params if self.scene.pin is None else None)

    def toggle_hidden(self, key: str) -> None:
        self.change_scene(hidden=self.scene.hidden ^ {key})

    def toggle_reveal(self) -> None:
        """Reveal the answers that are hidden, or else hide the headline."""
        kept = self.scene.hidden & {EQUATION}
        self.change_scene(hidden=kept | {HEADLINE} if self.scene.hidden == kept else kept)

    def fall_back_to(self, scene: Scene) -> None:
        """Return to a scene that worked, after one that failed or was cancelled."""
        self.store.retract(lambda document: pane_edits.set_scene(document, self.pane_id, scene))

    def start_afresh(self) -> None:
        """Go to the panel's opening scene. Undo brings back the one that this replaces."""
        opening = Scene.opening(self.panel)
        self.apply(lambda document: pane_edits.set_scene(document, self.pane_id, opening))

    def set_activity(self, activity: Activity, stop: Stop, is_on: bool) -> None:
        """Begin or end an activity. The store calls `stop` if the scene is replaced meanwhile."""
        if is_on:
            self.store.begin_activity(self.pane_id, activity, stop)
        else:
            self.store.end_activity(stop)
