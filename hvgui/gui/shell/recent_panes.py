"""Freeing the widgets of panes that have not been looked at for a while."""

from collections.abc import Mapping

from hvgui.gui.pane.dock import PaneDock

MOST_KEPT_BEHIND = 6  # each holds some 5 MB of widgets and pictures


class RecentPanes:
    """Keeps memory bounded, however many tabs are open. A freed pane is rebuilt when it shows."""

    def __init__(self) -> None:
        self._pane_ids: list[str] = []  # the last to be in front comes first

    def free_the_oldest(self, docks: Mapping[str, PaneDock], in_front: list[str]) -> None:
        built = [pane_id for pane_id, dock in docks.items() if dock.pane]
        unseen = [pane_id for pane_id in built if pane_id not in self._pane_ids]
        ordered = dict.fromkeys([*in_front, *unseen, *self._pane_ids])
        self._pane_ids = [pane_id for pane_id in ordered if pane_id in built]
        behind = [docks[pane_id] for pane_id in self._pane_ids if pane_id not in in_front]
        for dock in behind[MOST_KEPT_BEHIND:]:
            if dock.pane and dock.pane.is_at_rest:
                dock.clear()
