"""The AND/OR graph, a row for each limb, with the parse's branches lit; and all its topologies."""

import numpy as np

from hvgui.base.arrays import Floats
from hvgui.base.cache import cached
from hvgui.figure import Axis, Curve, Mark, Plot, Points, Region, Role, Text
from hvgui.figure.geometry import rectangle, separate_lines
from hvgui.figure.style.theme import Weight
from hvgui.inference.parsing import body
from hvgui.inference.parsing.graph import Graph
from hvgui.panels.parsing.params import LIMB_NAMES, Params
from hvgui.panels.parsing.skeleton import LINES, ROLES, parts_of, rest_places
from hvgui.panels.parsing.solve import Result, forced_branches

# Variant n of a row is centred on x = n. Row r's wire runs along y = −r × _ROW.
_ROW = 1.2
_DROP = 0.58  # from a wire down to the middle of its boxes
_HALF_BOX = 0.43
_ROOT_X = -1.25  # the AND node
_SWITCH_X = -0.1  # the OR nodes


def node_at(x: float, y: float) -> tuple[str, int]:
    """Return the limb at a point, and its variant: 0 for the switch, or left of the boxes."""
    row = round((-y - _DROP + 0.15) / _ROW)
    row = min(max(row, 0), len(LINES) - 1)
    return list(LINES)[row], max(round(x), 0)


def _limb_sketch(
    key: str, points: Floats, centre: tuple[float, float], scale: float, role: Role
) -> list[Mark]:
    """Draw a limb in miniature, with a dot where it is attached."""
    middle = (points.max(axis=0) + points.min(axis=0)) / 2
    x, y = ((points - middle) * [scale, -scale] + centre).T
    weight: Weight = "normal" if role is Role.MUTED or len(points) > 3 else "heavy"
    return [
        Curve(key, x, y, role=role, weight=weight),
        Points(
            f"{key}-joint",
            x[:1],
            y[:1],
            size=0.36,
            role=Role.MUTED if role is Role.MUTED else Role.TRUTH,
        ),
    ]


@cached
def _limb_row(
    graph: Graph, limb: str, shown: tuple[int, ...], forced: tuple[int, ...]
) -> tuple[Mark, ...]:
    """Draw a limb's switch and a box for each variant, with the one that the parse takes lit.

    `shown` has the part that the parse uses for each joint of the limb's line.
    """
    y = -list(LINES).index(limb) * _ROW
    lit = ROLES[limb]
    places = rest_places(graph)
    if limb in LIMB_NAMES:
        branches = body.branches_of(graph, limb)
        lines = [places[[graph.parent[branch], branch + 1, branch + 3]] for branch in branches]
    else:  # the trunk has no variants, and hangs from the root
        branches = [0]
        lines = [places[list(shown)]]
    scale = 1.55 * _HALF_BOX / max(np.ptp(lines, axis=1).max(), 1)
    marks = list[Mark]()
    variants = list(enumerate(zip(branches, lines, strict=True), start=1))
    for number, (branch, points) in reversed(variants):
        taken = branch == 0 or branch + 1 in shown  # the part after a branch is its middle joint
        key = f"{limb}-{number}"
        middle = y - _DROP
        wire = [_ROOT_X if taken else _SWITCH_X, number, number], [y, y, middle + _HALF_BOX]
        box = rectangle(
            number - _HALF_BOX,
            number + _HALF_BOX,
            bottom=middle - _HALF_BOX,
            top=middle + _HALF_BOX,
        )
        drawn: list[Mark] = [
            Curve(
                f"{key}-wire",
                *wire,
                role=lit if taken else Role.GRID,
                weight="bold" if taken else "thin",
            ),
            Region(
                f"{key}-box",
                *box,
                role=lit if taken else Role.GRID,
                opacity=0.12 if taken else 0.0,
                weight="heavy" if branch in forced else "thin",
            ),
            *_limb_sketch(
                key, points, centre=(number, middle), scale=scale, role=lit if taken else Role.MUTED
            ),
        ]
        # The lit wire goes on top.
        marks = marks + drawn if taken else drawn + marks
    name = LIMB_NAMES.get(limb, limb)
    if len(branches) > 1:
        name += ": OR"
        marks.append(Points(f"{limb}-or", [_SWITCH_X], [y], size=1.0, symbol="diamond", role=lit))
    marks.append(
        Text(
            f"{limb}-name",
            _SWITCH_X - 0.25,
            y - _DROP,
            text=name,
            side="centre",
            size=0.8,
            role=lit,
        )
    )
    return tuple(marks)


def graph_plot(params: Params, result: Result) -> Plot:
    """Plot the AND/OR graph, with a row for each limb."""
    foot = -_ROW * (len(LINES) - 1)
    marks: list[Mark] = []
    forced = tuple(forced_branches(params, result.parser))
    for limb, joints in LINES.items():
        shown = tuple(result.parse.parts[list(joints)].tolist())
        marks += _limb_row(result.parser.graph, limb, shown, forced)
    marks += [
        Curve("and", [_ROOT_X, _ROOT_X], [0.4, foot], weight="bold"),
        Points("root", [_ROOT_X], [0.4], size=0.9, symbol="square"),
        Text("root-name", _ROOT_X, 0.4, text="body: AND", side="right", size=0.8, gap=0.7),
    ]
    x = Axis("", _ROOT_X - 0.25, max(*result.parser.variants, 2) + 0.55)
    y = Axis("", foot - 1.1, 0.7)
    return Plot(
        "graph",
        "The AND/OR graph",
        x,
        y,
        marks,
        axes=False,
        equal=True,
        click_hint="Click a variant to force it, and again to free it",
    )


def gallery_plot(result: Result) -> Plot:
    """Plot each topology at rest, best first, with the parse's own boxed."""
    graph = result.parser.graph
    ranked = result.ranked
    parts = np.array([parts_of(graph, taken) for _, taken in ranked])
    poses = rest_places(graph)[parts[:, : body.JOINTS]] * [1, -1]
    across = max(round(np.sqrt(2 * len(ranked))), 2)
    low, high = poses.min(axis=(0, 1)), poses.max(axis=(0, 1))
    size = 1.08 * np.maximum(high - low, 1)
    rows, columns = np.divmod(np.arange(len(ranked)), across)
    centres = np.column_stack([columns + 0.5, -rows - 0.5]) * size
    poses = poses - (low + high) / 2 + centres[:, None]
    rank = int((parts == result.parse.parts).all(axis=1).argmax())
    row, column = divmod(rank, across)
    width, height = size
    box = rectangle(
        width * column, width * (column + 1), bottom=-height * (row + 1), top=-height * row
    )
    marks: list[Mark] = [Region("taken", *box, role=Role.EXACT, opacity=0.12)]
    for limb, joints in LINES.items():
        line = separate_lines(*poses[:, joints].swapaxes(0, 1))
        weight: Weight = "thin" if limb == "trunk" else "normal"
        marks.append(Curve(limb, *line.T, role=ROLES[limb], weight=weight))
    x = Axis("", 0, across * width).widened(1)
    y = Axis("", -(rows[-1] + 1) * height, 0).widened(1)
    return Plot("gallery", "Every topology, best first", x, y, marks, axes=False, equal=True)
