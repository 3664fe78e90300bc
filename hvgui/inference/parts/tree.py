"""A root, 9 parts and 36 subparts: the score w·φ of a window, and the best places for its parts.

Weights have a row for each component. A row that ends after the root's template and bias is one
rigid template. A move is down and across, in fine cells, from a node's rest under its parent.
"""

from typing import NamedTuple

import numpy as np

from hvgui.base.arrays import Floats, Ints
from hvgui.inference import hog
from hvgui.inference.parts.pyramid import WINDOW, Level, Pyramid

PART = (8, 4)
SUBPART = (4, 2)
PARTS = 9
NODES = 45
# Top left corners at rest, in fine cells from the root's: (9, 2) and (9, 4, 2).
_PART_RESTS = np.indices((3, 3)).reshape(2, -1).T * PART
_SUBPART_RESTS = _PART_RESTS[:, None] + np.indices((2, 2)).reshape(2, -1).T * SUBPART
_SHAPES = [
    (*WINDOW, hog.CHANNELS),
    (),
    (PARTS, *PART, hog.CHANNELS),
    (NODES - PARTS, *SUBPART, hog.CHANNELS),
    (NODES, 2, 2),
]
_ENDS = np.cumsum([np.prod(shape, dtype=int) for shape in _SHAPES])
RIGID_SIZE = int(_ENDS[1])
SIZE = int(_ENDS[-1])
SQUARES = slice(int(_ENDS[-2]), None, 2)  # the weights on squared moves
# The sizes of the features.
_BELOW_ROOT = 0.5
_SPRING = -0.3
_BIAS = 3.0
_FROZEN = -1e4
_STEPS = np.array([-1, 0, 1])


def split(w: Floats) -> list[Floats]:
    """Return w in pieces, each with a row for each component.

    They are root templates and biases; then, unless rigid, part and subpart templates, and springs.
    """
    pieces = zip(np.split(w, _ENDS[:-1], axis=1), _SHAPES, strict=True)
    return [piece.reshape(len(w), *shape) for piece, shape in pieces if piece.size]


def corners(moves: Ints) -> tuple[Ints, Ints]:
    """Return the top left corners of the parts (9, 2) and subparts (36, 2), from the root's."""
    subparts = _SUBPART_RESTS + moves[:PARTS, None] + moves[PARTS:].reshape(PARTS, 4, 2)
    return _PART_RESTS + moves[:PARTS], subparts.reshape(-1, 2)


def features(pyramid: Pyramid, window: int, moves: Ints | None) -> Floats:
    """Return φ for a window with these moves (45, 2); without moves, for the root alone."""
    level_index, row, column = pyramid.places[window].tolist()
    level = pyramid.levels[level_index]
    pieces = [level.coarse[row : row + WINDOW[0], column : column + WINDOW[1]], np.array(_BIAS)]
    if moves is not None:
        for shape, places in zip((PART, SUBPART), corners(moves), strict=True):
            rows, columns = places.T + 2 * np.array([[row + 1], [column + 1]])
            pieces.append(_BELOW_ROOT * hog.windows(level.fine, shape)[rows, columns])
        pieces.append(_SPRING * np.stack([moves**2, moves], axis=-1))
    return np.concatenate([piece.ravel() for piece in pieces], dtype=np.float32)


def lower_layers(w: Floats) -> list[tuple[Floats, Ints]]:
    """Return the templates of the parts and of the subparts, each with where its matches start.

    Templates are (components, nodes, height, width, 13), and starts are (nodes, 2) in fine cells.
    """
    _, _, parts, subparts, _ = split(w.astype(np.float32))
    return [(parts, _PART_RESTS + 1), (subparts, _SUBPART_RESTS.reshape(-1, 2))]


def node_responses(fine: Floats, templates: Floats) -> Floats:
    """Return one layer's matches at every place: (components, nodes, rows, columns)."""
    responses = hog.responses(fine, _BELOW_ROOT * templates.reshape(-1, *templates.shape[2:]))
    return responses.reshape(*templates.shape[:2], *responses.shape[1:])


def _aligned(fine: Floats, templates: Floats, rests: Ints, shape: Ints) -> Floats:
    """Return each node's matches, cut out so that one index means the same move for all of them."""
    responses = node_responses(fine, templates)
    cuts = [
        responses[:, node, top : top + shape[0], left : left + shape[1]]
        for node, (top, left) in enumerate(rests.tolist())
    ]
    return np.stack(cuts, axis=1)


def matches(w: Floats, level: Level) -> list[Floats]:
    """Return each layer's template matches, as (components, nodes, rows, columns).

    The window (r, c) has its parts at rest at (2r + 1, 2c + 1), and its subparts one further on.
    """
    roots, biases, *lower = split(w.astype(np.float32))
    root_matches = hog.responses(level.coarse, roots) + _BIAS * biases[:, None, None]
    if not lower:
        return [root_matches[:, None]]
    parts, subparts = lower_layers(w)
    size = 2 * np.array(level.windows)
    return [
        root_matches[:, None],
        _aligned(level.fine, *parts, shape=size + 1),
        _aligned(level.fine, *subparts, shape=size + 3),
    ]


def gains_of(w: Floats, stiffness: float = 1.0, layers: int = 3) -> Floats:
    """Return what each step gains on its spring, (components, nodes, axes, steps).

    Nodes below that many layers stay at rest.
    """
    springs = w[:, SQUARES.start :].reshape(len(w), -1, 2, 2, 1)
    gains = _SPRING * (stiffness * springs[..., 0, :] * _STEPS**2 + springs[..., 1, :] * _STEPS)
    movable_nodes = (0, PARTS, NODES)[layers - 1]
    gains[:, movable_nodes:, :, ::2] = _FROZEN
    value: Floats = gains.astype(np.float32)
    return value


def _messages(scores: Floats, gains: Floats) -> Floats:
    """Return the best score that each node can reach from each rest, but for the outermost."""
    best = scores.reshape(*scores.shape[:2], -1)
    gains = gains[..., None]
    # Quicker here than `best_moves`: in a flattened map a move is a shift. What wraps is cut off.
    for axis, shift in ((1, 1), (0, scores.shape[-1])):
        before = best
        best = best + gains[:, :, axis, 1]
        inner = best[..., shift:-shift]
        np.maximum(inner, before[..., : -2 * shift] + gains[:, :, axis, 0], out=inner)
        np.maximum(inner, before[..., 2 * shift :] + gains[:, :, axis, 2], out=inner)
    return best.reshape(scores.shape)[..., 1:-1, 1:-1]


def upward_pass(found: list[Floats], gains: Floats) -> list[Floats]:
    """Return each layer's matches, with the best of all that hangs below added."""
    if len(found) == 1:
        return found
    roots, parts, subparts = found
    count = parts.shape[1]
    messages = _messages(subparts, gains[:, count:])
    parts = parts + messages.reshape(len(parts), count, -1, *parts.shape[2:]).sum(axis=2)
    roots = roots + _messages(parts, gains[:, :count])[..., ::2, ::2].sum(axis=1, keepdims=True)
    return [roots, parts, subparts]


def _best_steps(scores: Floats, rests: Ints, gains: Floats) -> Ints:
    """Return each node's best move from its rest, (nodes, 2)."""
    rows, columns = (rests[:, axis, None] + _STEPS for axis in range(2))
    near = scores[np.arange(len(scores))[:, None, None], rows[:, :, None], columns[:, None]]
    best = (near + gains[:, 0, :, None] + gains[:, 1, None]).reshape(-1, 9).argmax(axis=1)
    value: Ints = np.column_stack(np.divmod(best, 3)) - 1
    return value


def downward_pass(totals: list[Floats], gains: Floats, component: int, place: Ints) -> Ints:
    """Return the moves (nodes, 2) that gave a window its score."""
    _, parts, subparts = (layer[component] for layer in totals)
    rests = np.tile(2 * place + 1, (len(parts), 1))
    moves = _best_steps(parts, rests, gains[component, : len(parts)])
    rests = np.repeat(rests + moves + 1, len(subparts) // len(parts), axis=0)
    return np.vstack([moves, _best_steps(subparts, rests, gains[component, len(parts) :])])


class WindowTerms(NamedTuple):
    """A window's score, by kind of term. `parts` counts the subparts' templates too."""

    root: float
    parts: float
    deformation: float
    bias: float


class PyramidSearch(NamedTuple):
    """The score of every window of a pyramid, with its parts at their best."""

    pyramid: Pyramid
    gains: Floats
    totals: list[list[Floats]]
    scores: Floats  # (components, windows)

    @classmethod
    def of(cls, pyramid: Pyramid, found: list[list[Floats]], gains: Floats) -> "PyramidSearch":
        """Score every window. `found` has each level's matches."""
        totals = [upward_pass(level_matches, gains) for level_matches in found]
        scores = np.hstack([layers[0].reshape(len(gains), -1) for layers in totals])
        return cls(pyramid, gains, totals=totals, scores=scores)

    def moves(self, component: int, window: int) -> Ints | None:
        """Return the best moves (nodes, 2) for a window, or None for a rigid model."""
        place = self.pyramid.places[window]
        totals = self.totals[place[0]]
        if len(totals) == 1:
            return None
        return downward_pass(totals, self.gains, component, place=place[1:])

    def terms(self, w: Floats, component: int, window: int) -> WindowTerms:
        """Return the terms whose sum is a window's score, for a model with parts."""
        moves = self.moves(component, window)
        assert moves is not None
        products = w[component] * features(self.pyramid, window, moves)
        root, bias, parts, subparts, _ = (float(piece.sum()) for piece in split(products[None]))
        # The springs in w are as learnt, but the gains have the stiffness of this search.
        gains = np.take_along_axis(self.gains[component], moves[..., None] + 1, axis=2)
        return WindowTerms(root, parts + subparts, deformation=float(gains.sum()), bias=bias)


upward = upward_pass  # its released name
downward = downward_pass  # its released name
Search = PyramidSearch  # its released name
