"""The list of panels, in teaching order."""

from typing import Any

from hvgui.base.errors import unknown_name
from hvgui.model import Panel
from hvgui.panels import em, gbr, laplace, phase_space, search

PANELS: tuple[Panel[Any, Any], ...] = (
    phase_space.PANEL,
    gbr.PANEL,
    laplace.PANEL,
    search.PANEL,
    em.PANEL,
)


def find_panel(panel_id: str) -> Panel[Any, Any]:
    by_id = {panel.id: panel for panel in PANELS}
    if panel_id not in by_id:
        raise unknown_name("panel", panel_id, by_id)
    return by_id[panel_id]
