"""The list of panels, in teaching order. Each is imported when it is first wanted."""

from importlib import import_module
from pathlib import Path
from typing import Any

from hvgui.base.errors import unknown_name
from hvgui.model import Panel

# Each id is also the name of the panel's folder, with _ for -.
TOPICS = {
    "Integrating out": {
        "phase-space": "Phase space",
        "marginals": "Marginals",
        "gbr": "Bas-relief",
        "laplace": "Laplace",
    },
    "Deciding": {
        "detection": "Detection",
        "robust": "Robust",
        "search": "Visual search",
        "manhattan": "Manhattan",
    },
    "Iterating": {"em": "EM", "stop-sign": "Stop sign", "mean-field": "Mean field"},
    "Learning": {"max-margin": "Max margin", "latent-svm": "Latent SVM"},
    "Vision systems": {
        "labeling": "Labeling",
        "motion": "Motion",
        "parsing": "Parsing",
        "parts": "Parts",
    },
}
TITLES = {panel_id: title for topic in TOPICS.values() for panel_id, title in topic.items()}
_FOLDER_SIGNS = {
    "labeling": "labels",
    "motion": "flow",
    "parsing": "joints.csv",
    "parts": "boxes.csv",
}


def find_panel(panel_id: str) -> Panel[Any, Any]:
    if panel_id not in TITLES:
        raise unknown_name("panel", panel_id, TITLES)
    panel: Panel[Any, Any] = import_module(f"{__name__}.{panel_id.replace('-', '_')}").PANEL
    return panel


def all_panels() -> list[Panel[Any, Any]]:
    return [find_panel(panel_id) for panel_id in TITLES]


def panel_for(file: str | Path, preferred: str | None = None) -> Panel[Any, Any]:
    """The panel to open a file or a folder in: the preferred one, if it takes such files."""
    if Path(file).is_dir():
        signed = [each for each, sign in _FOLDER_SIGNS.items() if Path(file, sign).exists()]
        fitting = signed or list(_FOLDER_SIGNS)
        return find_panel(preferred if preferred in fitting else fitting[0])
    order = [find_panel(each) for each in (preferred, "em", "manhattan") if each]
    takers = [(panel, panel.data_kind) for panel in order if panel.data_kind]
    ending = Path(file).suffix.lower()
    return next((panel for panel, kind in takers if ending in kind.endings), takers[0][0])
