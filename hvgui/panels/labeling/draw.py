"""The labeling figure: the result beside its baseline, the four levels, or the learning."""

import numpy as np

from hvgui.base.numerals import counted, fixed, percent
from hvgui.figure import (
    Axis,
    Curve,
    Figure,
    Image,
    Mark,
    Plot,
    Role,
    Text,
    literal,
    round_limits,
    tint,
)
from hvgui.figure.geometry import rectangle
from hvgui.panels.examples import absence, note_on
from hvgui.panels.labeling import maps
from hvgui.panels.labeling.model import accuracies
from hvgui.panels.labeling.params import Params
from hvgui.panels.labeling.solve import THOROUGH, Result, chosen_node
from hvgui.panels.labeling.train import WATCHED
from hvgui.panels.learning_curve import curve_plot, progress_of, tests_of

_RUNNERS_UP = 3


def _shares(result: Result) -> list[str]:
    """For the titles of this picture's local and final maps."""
    found = (
        [None, None] if result.tables is None else [accuracies(table)[0] for table in result.tables]
    )
    return ["" if share is None else f": {percent(share, 0)} right" for share in found]


def _final_plot(result: Result) -> Plot:
    labels = result.labeller.tree.painted(result.found.parse[-1])
    return maps.map_plot(
        "level-3",
        tint(Role.EXACT, f"The quadtree{_shares(result)[1]}"),
        result,
        labels,
        result.learnt.words,
    )


def _node_plot(params: Params, result: Result) -> Plot:
    """The state that the node took, and the others that score best with what is below it."""
    node, states, words = chosen_node(params), result.labeller.tree.states, result.learnt.words
    scores, taken = (
        result.found.upward[params.level][node],
        int(result.found.parse[params.level][node]),
    )
    others = [
        state
        for state in np.argsort(-scores)[: _RUNNERS_UP + 1].tolist()
        if state != taken and np.isfinite(scores[state])
    ]
    said = " and ".join(
        literal(words[label][:12]) for label in dict.fromkeys(states.maps[taken].ravel().tolist())
    )
    marks: list[Mark] = [Text("said", 1.5, 0.95, said.replace(" and ", ", "), size=0.8, gap=0.1)]
    for place, state in enumerate([taken, *others[:_RUNNERS_UP]]):
        left = 1.05 * (place - 1)
        extent = (left, left + 0.9, 0.25, 0.85) if place else (0.85, 2.15, 1.3, 2.2)
        marks += [
            maps.mosaic(f"state-{place}", states.maps[state], extent),
            Curve(f"frame-{place}", *rectangle(*extent), weight="hair" if place else "bold"),
        ]
        if place:
            lead = scores[state] - scores[taken]
            marks.append(
                Text(
                    f"lead-{place}",
                    left + 0.45,
                    0.25,
                    "+" * int(lead > 0.005) + fixed(lead),
                    "below",
                    0.72,
                    0.1,
                )
            )
    return Plot(
        "node",
        "This node, and its rivals",
        Axis("", 0, 3),
        Axis("", -0.15, 2.25),
        marks,
        axes=False,
        equal=True,
    )


def _above_plot(result: Result) -> Plot:
    words, count = result.learnt.words, len(result.learnt.words)
    table = (
        result.labeller.weights.horizontal[:, -2 * count**2 : -(count**2)]
        .sum(axis=0)
        .reshape(count, count)
    )
    reach = round_limits(0, max(float(np.abs(table).max()), 1e-3), 4)[1]
    image = Image(
        "above",
        table[::-1],
        (0.5, count + 0.5, -count - 0.5, -0.5),
        (-reach, reach),
        "signed",
        sharp=True,
        label="weight",
    )
    x = Axis(
        "the class below",
        0.5,
        count + 0.5,
        ticks=tuple((at + 1.0, str(at + 1)) for at in range(count)),
    )
    y = Axis(
        "",
        -count - 0.5,
        -0.5,
        ticks=tuple((-at - 1.0, f"{literal(word[:10])} {at + 1}") for at, word in enumerate(words)),
    )
    return Plot("above", "Who stands above whom", x, y, [image])


def _headline(params: Params, result: Result) -> str:
    done, planned = progress_of(result.learnt)
    if params.view == "levels" and result.found is not result.free:
        moved = [
            int((pinned != free).sum())
            for pinned, free in zip(result.found.parse, result.free.parse, strict=True)
        ]
        word = literal(result.learnt.words[params.pin - 1][:16])
        return (
            f"Pinning one node to “{word}” changes {counted(sum(moved), 'node')}, {moved[-1]} "
            "of them leaves."
        )
    if result.score_lost is not None:
        return (
            f"Keeping {counted(params.keep, 'state')} of "
            f"{len(result.labeller.tree.states.maps):,} at each node "
            f"scores {fixed(result.score_lost)} less than keeping {THOROUGH}, out of "
            f"{fixed(result.score, 0)}."
        )
    if params.view == "levels":
        return (
            "Each node is a few labelled regions: the root gives the gist, the leaves the detail."
        )
    if params.view == "learning":
        stage = f"After {counted(done, 'update')}" + f" of {planned:,}" * (done < planned)
        latest, average = (percent(score, 0) for score in tests_of(result.learnt)[-1, 1:])
        return (
            f"{stage}, {tint(Role.EXACT, f'the averaged weights get {average} right')}, "
            f"and {tint(Role.APPROXIMATE, f'the latest alone {latest}')}."
        )
    if result.pixel_accuracy is None or result.local_accuracy is None:
        return (
            "The quadtree turns scattered local guesses into regions. It knows only its "
            "own classes."
        )
    where = (
        f"Over {counted(result.split_size, 'test picture')}"
        if result.split_size
        else "In this picture"
    )
    tree = f"the quadtree gets {percent(result.pixel_accuracy, 0)} of pixels right"
    local = f"the local classifier, {percent(result.local_accuracy, 0)}"
    return f"{where} {tint(Role.EXACT, tree)}; {tint(Role.APPROXIMATE, local)}."


def _warnings(params: Params, result: Result) -> tuple[str, ...]:
    if absent := absence(params.data):
        return absent
    if result.picture.truth is not None and result.tables is None:
        return ("These weights are for other classes, so nothing is scored. Train first.",)
    return ()


def draw(params: Params, result: Result) -> Figure:
    picture, warnings = maps.picture_plot(params, result), _warnings(params, result)
    notes = []
    if params.view == "levels":
        plots = [
            picture,
            *(maps.level_plot(params, result, level) for level in range(4)),
            _node_plot(params, result),
        ]
        rows = ("picture level-0 level-1", "node level-2 level-3")
        notes = ["Click a node. A rival's number is its lead, with all that is below it."]
    elif params.view == "learning":
        curve = curve_plot(result.learnt, Axis("cells right", 0.5, 1, percent=True), 100)
        plots, rows = (
            [picture, _final_plot(result), curve, _above_plot(result)],
            ("picture curve", "level-3 above"),
        )
        notes = [f"The test curves watch up to {WATCHED} pictures, and guide nothing."]
    else:
        title = tint(Role.APPROXIMATE, f"The local classifier{_shares(result)[0]}")
        plots = [
            picture,
            maps.map_plot("local", title, result, result.local, result.learnt.words),
            _final_plot(result),
        ]
        rows = ("picture picture", "local level-3")
        if result.picture.truth is not None:
            plots.append(
                maps.map_plot(
                    "truth", "The truth", result, result.picture.truth, result.picture.classes
                )
            )
            rows = ("picture truth", "local level-3")
    heights = (1, 1.5) if params.view == "learning" else ()
    return Figure(
        _headline(params, result),
        plots,
        rows,
        (),
        heights,
        note_on(result.learnt, warnings, *notes),
        warnings,
    )
