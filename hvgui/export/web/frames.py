"""A frame is a scene at one position of its slider: its plots, its words and its numbers."""

from dataclasses import dataclass
from typing import Any

from hvgui.export.web.layouts import PhoneLayout, plots_only
from hvgui.export.web.maths import formula_html
from hvgui.export.web.packing import PartStore
from hvgui.export.web.words import markup_html
from hvgui.figure import Figure, literal
from hvgui.figure.frame import Canvas
from hvgui.figure.page import Page, compose, overflow_warnings
from hvgui.figure.text.markup import to_plain, with_answers
from hvgui.model.failures import blaming
from hvgui.model.readouts import Value, declared_readouts
from hvgui.scene import Scene

_MOST_READOUT_CHARACTERS = 200


@dataclass(frozen=True)
class SolvedFrame:
    """What is shown at one value. `readouts` and `caption` are empty while they are hidden."""

    value: str
    figure: Figure
    readouts: dict[str, Value]
    caption: str


class FramePacker:
    """Lays out the frames of one scene for both widths, and puts them in the slide's store."""

    def __init__(self, scene: Scene, canvas: Canvas, store: PartStore) -> None:
        self._panel = scene.panel
        self._canvas = canvas
        self._store = store
        self._phone = PhoneLayout(canvas.theme)
        self._wide: Page | None = None
        self._narrow: Page | None = None

    @property
    def warnings(self) -> list[str]:
        """A sentence for each text that was cut in the latest frame."""
        return overflow_warnings(self._wide.words) if self._wide else []

    def pack(self, frame: SolvedFrame) -> dict[str, Any]:
        figure = frame.figure
        lettering = self._store.lettering
        with blaming(self._panel.file):
            plots = plots_only(figure)
            self._wide = compose(plots, self._canvas, self._wide)
            self._narrow = compose(*self._phone.arranged(plots), self._narrow)
            texts = {
                "headline": markup_html(figure.headline, lettering),
                "equations": "".join(
                    formula_html(with_answers(latex), lettering, display=True)
                    for latex in figure.equations
                ),
                "caption": markup_html(literal(frame.caption), lettering),
                "pinned": markup_html(figure.pinned, lettering),
                "note": markup_html(figure.note, lettering),
                "readouts": self._readouts_html(frame.readouts),
            }
        titles = (to_plain(plot.title or plot.y.label) for plot in figure.plots)
        return {
            "value": frame.value,
            "description": "; ".join(filter(None, titles)) or self._panel.title,
            "wide": self._store.add_page(self._wide),
            "narrow": self._store.add_page(self._narrow),
            "texts": {name: self._store.add(html) for name, html in texts.items()},
        }

    def _readouts_html(self, readouts: dict[str, Value]) -> str:
        declared = declared_readouts(self._panel.result)
        rows = []
        for name, value in readouts.items():
            if value is None:
                continue
            text = declared[name].text(value, "; ")
            if len(text) > _MOST_READOUT_CHARACTERS:
                text = text[:_MOST_READOUT_CHARACTERS].rpartition(" ")[0] + " …"
            label = markup_html(declared[name].label, self._store.lettering)
            number = markup_html(literal(text), self._store.lettering)
            rows.append(f"<div><dt>{label}</dt><dd>{number}</dd></div>")
        return "".join(rows)
