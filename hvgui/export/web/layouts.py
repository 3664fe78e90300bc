"""The two layouts of a figure's plots: as the panel has them, and in a column for a phone."""

from dataclasses import replace

from hvgui.figure import Figure, Plot
from hvgui.figure.frame import Canvas
from hvgui.figure.layout.placement import heading
from hvgui.figure.shapes import Box
from hvgui.figure.style.theme import Theme

# Lengths are CSS pixels in a window of 1280 × 720, and on a phone that is 390 wide.
_ALONE = 1220, 490, 17.5
_BESIDE_WORDS = 880, 440, 15.0
_ONE_OF_TWO = 590, 340, 14.5
_PHONE_WIDTH = 366
_PHONE_EM = 14.0
_MAIN_HEIGHT = 250
_OTHER_HEIGHT = 180
_TALLEST_PICTURE = 320
_ROW_GAP = 14
_WIDE_PICTURE = 1.6  # width over height, beyond which a picture needs a row to itself


def wide_canvas(theme: Theme, scene_count: int, has_words: bool) -> Canvas:
    if scene_count > 1:
        return Canvas(*_ONE_OF_TWO, theme=theme)
    return Canvas(*(_BESIDE_WORDS if has_words else _ALONE), theme=theme)


def plots_only(figure: Figure) -> Figure:
    """Return the figure without the words around its plots, which the browser sets."""
    return replace(figure, headline="", equations=(), note="", pinned="", withheld_note="")


def _aspect(plot: Plot) -> float:
    return (plot.x.high - plot.x.low) / (plot.y.high - plot.y.low)


def _phone_rows(figure: Figure) -> list[list[Plot]]:
    """Return the plots in their order. Small pictures go two to a row, and the rest alone."""
    mean_share = 100 / len(figure.plots)

    def is_small(plot: Plot) -> bool:
        is_minor = figure.percent_of_page(plot.key) <= 1.3 * mean_share and len(figure.plots) > 2
        return not plot.axes and is_minor and _aspect(plot) < _WIDE_PICTURE

    def go_together(one: Plot, other: Plot) -> bool:
        in_one_row = any({one.key, other.key} <= set(row.split()) for row in figure.rows)
        are_alike = (one.x, one.y) == (other.x, other.y)
        return is_small(one) and is_small(other) and (in_one_row or are_alike)

    rows: list[list[Plot]] = []
    for plot in figure.plots:
        if rows and len(rows[-1]) == 1 and go_together(rows[-1][0], plot):
            rows[-1].append(plot)
        else:
            rows.append([plot])
    return rows


def _phone_height(plot: Plot, width: float, is_main: bool, canvas: Canvas) -> float:
    height: float = _MAIN_HEIGHT if is_main else _OTHER_HEIGHT
    if not plot.axes:
        height = min(width / _aspect(plot), _TALLEST_PICTURE if is_main else _MAIN_HEIGHT)
    elif plot.equal:
        height = min(max(width / _aspect(plot), height), _TALLEST_PICTURE)
    return height + heading(plot, Box(0, 0, width, height), canvas)[1] + _ROW_GAP


class PhoneLayout:
    """Stacks the plots of a slider's figures. Figures with the same plots get the same heights."""

    def __init__(self, theme: Theme) -> None:
        self._canvas = Canvas(_PHONE_WIDTH, 0, _PHONE_EM, theme=theme, compact=True)
        self._heights: dict[tuple[str, ...], tuple[float, ...]] = {}

    def arranged(self, figure: Figure) -> tuple[Figure, Canvas]:
        rows = _phone_rows(figure)
        grid = tuple(f"{row[0].key} {row[-1].key}" for row in rows)
        if grid not in self._heights:
            self._heights[grid] = tuple(self._row_height(row, figure.main_plot) for row in rows)
        heights = self._heights[grid]
        stacked = replace(figure, rows=grid, widths=(), heights=heights, tall=None)
        return stacked, replace(self._canvas, height=round(sum(heights)))

    def _row_height(self, row: list[Plot], main: str) -> float:
        width = _PHONE_WIDTH / len(row) - _PHONE_EM
        return max(_phone_height(plot, width, plot.key == main, self._canvas) for plot in row)
