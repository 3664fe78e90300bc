"""The list of panels, in teaching order."""

from pathlib import Path
from typing import Any

from hvgui.base.errors import unknown_name
from hvgui.model import Panel
from hvgui.panels import (
    detection,
    em,
    gbr,
    labeling,
    laplace,
    latent_svm,
    manhattan,
    marginals,
    max_margin,
    mean_field,
    motion,
    parsing,
    parts,
    phase_space,
    robust,
    search,
    stop_sign,
)

PANELS: tuple[Panel[Any, Any], ...] = (
    phase_space.PANEL,
    marginals.PANEL,
    gbr.PANEL,
    laplace.PANEL,
    detection.PANEL,
    robust.PANEL,
    search.PANEL,
    manhattan.PANEL,
    em.PANEL,
    stop_sign.PANEL,
    mean_field.PANEL,
    max_margin.PANEL,
    latent_svm.PANEL,
    labeling.PANEL,
    motion.PANEL,
    parsing.PANEL,
    parts.PANEL,
)
_FOLDER_SIGNS = {"labels": labeling, "flow": motion, "joints.csv": parsing, "boxes.csv": parts}


def find_panel(panel_id: str) -> Panel[Any, Any]:
    by_id = {panel.id: panel for panel in PANELS}
    if panel_id not in by_id:
        raise unknown_name("panel", panel_id, by_id)
    return by_id[panel_id]


def panel_for(file: str | Path, preferred: str | None = None) -> Panel[Any, Any]:
    """The panel to open a file or a folder in: the preferred one, if it takes such files."""
    if Path(file).is_dir():
        signed = [each.PANEL for sign, each in _FOLDER_SIGNS.items() if Path(file, sign).exists()]
        fitting = signed or [each.PANEL for each in _FOLDER_SIGNS.values()]
        chosen: Panel[Any, Any] = next(
            (each for each in fitting if each.id == preferred), fitting[0]
        )
        return chosen
    order = [*([find_panel(preferred)] if preferred else []), em.PANEL, manhattan.PANEL]
    takers = [(panel, panel.data_kind) for panel in order if panel.data_kind]
    ending = Path(file).suffix.lower()
    return next((panel for panel, kind in takers if ending in kind.endings), takers[0][0])
