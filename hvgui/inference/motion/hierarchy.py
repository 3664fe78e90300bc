"""The energy w·φ of a hierarchy of velocities, and its minima by min-sum belief propagation.

w is two data weights, the slowness, and a smoothness for each level of parents. Tables over states
are (v, u, rows, columns). A solution is a flow in whole pixels for each level, leaves first.

A node's states are a window of velocities. It is centred on no motion, unless a coarser search has
placed it elsewhere.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from hvgui.base.arrays import Floats, Ints, Mask
from hvgui.inference.grids import distance_transform
from hvgui.inference.motion.edges import CHILD, PARENT, LevelEdges, Window, edges_between

LEVELS = 4  # of parents
Solution = list[Ints]


class _Springs(NamedTuple):
    """The smoothness terms on some nodes, with their neighbours held still."""

    anchors: Floats  # the neighbours' velocities, (u and v, slots, nodes)
    slopes: Floats  # (slots, nodes), and 0 in an empty slot


def _cheapest_states(table: Floats) -> Ints:
    """Return each node's cheapest state in a table (v, u, nodes), from its window's centre."""
    down, across, nodes = table.shape
    # The best v, and then its best u: `argmin` over a leading axis is slow, and `min` is quick.
    v = table.min(axis=1).argmin(axis=0)
    u = table[v, :, np.arange(nodes)].argmin(axis=1)
    return np.array([u - across // 2, v - down // 2])


def _by_node(table: Floats) -> Floats:
    """Return a table (v, u, rows, columns) as (v, u, nodes)."""
    return table.reshape(*table.shape[:2], -1)


def _median_of_known(values: Floats) -> Floats:
    """Return `np.nanmedian(values, axis=0)`, in a fraction of its time."""
    ordered = np.sort(values, axis=0)  # NaN goes last
    known = np.isfinite(values).sum(axis=0, keepdims=True)
    lower = np.take_along_axis(ordered, (known - 1) // 2, axis=0)
    upper = np.take_along_axis(ordered, known // 2, axis=0)
    value: Floats = (lower[0] + upper[0]) / 2
    return value


def shift_message(message: Floats, offsets: Ints, slope: float) -> Floats:
    """Return messages (v, u, rows, columns) for windows that lie `offsets` from the senders'.

    Beyond the sender's window a message goes on rising at the slope of the smoothness term.
    """
    rows, columns = np.nonzero(offsets.any(axis=0))
    if not len(rows):
        return message
    down, across = message.shape[:2]
    u = np.arange(across)[:, None] + offsets[0, rows, columns]
    v = np.arange(down)[:, None, None] + offsets[1, rows, columns]
    nearest_u = u.clip(0, across - 1)
    nearest_v = v.clip(0, down - 1)
    beyond = np.abs(u - nearest_u) + np.abs(v - nearest_v)
    shifted = message.copy()
    shifted[:, :, rows, columns] = message[nearest_v, nearest_u, rows, columns] + slope * beyond
    return shifted


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Blocks of pixels as leaves, under levels of parents, each node with a velocity.

    With `loops`, neighbouring parents share children; without, each has its own 2 × 2.
    """

    costs: Floats  # from `match_costs`
    levels: int = LEVELS
    loops: bool = True
    round_slowness: bool = False  # the length of the velocity, not |u| + |v|
    centres: Ints | None = None  # of the leaves' windows, (2, rows, columns); None is no motion
    tie_break: float = 1e-6  # added to the slowness, so that of equal matches the slowest wins

    @property
    def reach(self) -> tuple[int, int]:
        """How far a window reaches from its centre: across, and down."""
        return self.costs.shape[2] // 2, self.costs.shape[1] // 2

    @cached_property
    def shapes(self) -> list[tuple[int, ...]]:
        """Return the rows and columns of nodes in each level, leaves first."""
        shapes = [self.costs.shape[3:]]
        for _ in range(self.levels):
            shapes.append(
                tuple(side // 2 + 1 if self.loops else (side + 1) // 2 for side in shapes[-1])
            )
        return shapes

    @cached_property
    def _edges(self) -> list[LevelEdges]:
        return [edges_between(below, above, self.loops) for below, above in pairwise(self.shapes)]

    @property
    def links(self) -> list[list[tuple[Window, Window]]]:
        """Return the edges under each level of parents, in sheets.

        A sheet is a window of children, and the window that holds a parent for each.
        """
        return [edges.sheets for edges in self._edges]

    @cached_property
    def _centres(self) -> Solution:
        """Return the centre of each node's window. A parent's is the median of its children's."""
        if self.centres is None:
            return [np.zeros((2, *shape), int) for shape in self.shapes]
        return self.with_parents(self.centres)

    def _velocities(self, centres: Ints) -> tuple[Floats, Floats]:
        """Return the values of u and of v in windows about centres (2, nodes): (values, nodes)."""
        u, v = (
            np.arange(-reach, reach + 1, dtype=np.float32)[:, None] + centre.astype(np.float32)
            for reach, centre in zip(self.reach, centres, strict=True)
        )
        return u, v

    def _speed(self, u: Floats, v: Floats) -> Floats:
        return np.hypot(u, v) if self.round_slowness else np.abs(u) + np.abs(v)

    def own(self, w: Floats) -> Floats:
        """Return what each state costs a leaf by itself."""
        centres = self._centres[0].reshape(2, -1)
        if self.centres is None:  # one leaf's velocities serve for all
            centres = centres[:, :1]
        u, v = self._velocities(centres)
        grey, gradient, slow = w[:3].tolist()
        own: Floats = grey * _by_node(self.costs[0])
        own += gradient * _by_node(self.costs[1])
        own += (slow + self.tie_break) * self._speed(u, v[:, None])
        return own.reshape(self.costs.shape[1:])

    def best(self, table: Floats, level: int = 0) -> Ints:
        """Return the flow (2, rows, columns) that takes each node's cheapest state in a table."""
        flow = _cheapest_states(_by_node(table)).reshape(2, *table.shape[2:])
        return flow if self.centres is None else flow + self._centres[level]

    def is_on_edge(self, leaves: Ints) -> Mask:
        """Return which leaves have a velocity on the edge of their window."""
        across, down = self.reach
        u, v = np.abs(leaves - self._centres[0])
        on_edge: Mask = (u == across) | (v == down)
        return on_edge

    def features(self, solution: Solution) -> Floats:
        """Return φ for a solution, so that its energy is w·φ."""
        u, v = solution[0]
        across, down = self.reach
        right, below = solution[0] - self._centres[0]
        leaf_costs = self.costs[:, below + down, right + across, *np.indices(u.shape)]
        data = leaf_costs.sum(axis=(1, 2), dtype=float)
        smooth = []
        for edges, flows in zip(self._edges, pairwise(solution), strict=True):
            child, parent = (
                flow.reshape(2, -1).take(nodes, axis=1)
                for flow, nodes in zip(flows, edges.ends, strict=True)
            )
            smooth.append(np.abs(child - parent).sum())
        value: Floats = np.r_[data, self._speed(u, v).sum(), smooth, np.zeros(LEVELS - self.levels)]
        return value

    def _springs(self, w: Floats, solution: Solution, level: int, from_below: bool) -> _Springs:
        """Return the springs from a level's nodes to their parents, and perhaps their children."""
        sides = []
        if level < self.levels:
            sides.append((self._edges[level].parents, solution[level + 1], w[3 + level]))
        if level > 0 and from_below:
            sides.append((self._edges[level - 1].children, solution[level - 1], w[2 + level]))
        anchors = [np.empty((2, 0, self._centres[level][0].size))]
        slopes = [anchors[0][0]]
        for neighbours, flow, slope in sides:
            anchors.append(flow.reshape(2, -1).take(neighbours.nodes, axis=1))
            slopes.append(slope * neighbours.is_present)
        return _Springs(np.hstack(anchors, dtype=np.float32), np.vstack(slopes, dtype=np.float32))

    def _spring_costs(self, springs: _Springs, level: int, nodes: Ints) -> Floats:
        """Return what the springs charge each state of those nodes: (v, u, nodes)."""
        velocities = self._velocities(self._centres[level].reshape(2, -1).take(nodes, axis=1))
        slopes = springs.slopes.take(nodes, axis=1)
        by_axis = []
        for values, anchors in zip(velocities, springs.anchors.take(nodes, axis=2), strict=True):
            stretch = values - anchors[:, None]
            np.abs(stretch, out=stretch)
            stretch *= slopes[:, None]
            by_axis.append(stretch.sum(axis=0))
        costs: Floats = by_axis[0] + by_axis[1][:, None]
        return costs

    def beliefs(self, w: Floats, upward: Floats, solution: Solution, level: int = 0) -> Floats:
        """Return a level's `upward` costs, plus those of parting from the parents' choices."""
        springs = self._springs(w, solution, level, from_below=False)
        nodes = np.arange(upward[0, 0].size)
        beliefs = self._spring_costs(springs, level, nodes).reshape(upward.shape)
        beliefs += upward
        return beliefs

    def _message(self, table: Floats, slope: float) -> Floats:
        """Return the min-sum message that nodes with these costs send along an edge."""
        return distance_transform(table - table.min(axis=(0, 1)), float(slope))

    def _offsets(self, level: int, child: Window, parent: Window) -> Ints:
        """Return how far each parent's window lies from its child's, in one sheet of edges."""
        return self._centres[level + 1][parent] - self._centres[level][child]

    def _ascend(self, w: Floats) -> list[Floats]:
        """Return each level's costs, with the least of all that is below, by a pass upwards."""
        upward = [self.own(w)]
        for level, sheets in enumerate(self.links):
            message = self._message(upward[-1], w[3 + level])
            # A sheet skips every other node, so it is added faster with a node's states together.
            message = np.asfortranarray(message)
            total = np.zeros((*message.shape[:2], *self.shapes[level + 1]), np.float32, order="F")
            for child, parent in sheets:
                offsets = self._offsets(level, child, parent)
                total[parent] += shift_message(message[child], offsets, w[3 + level])
            upward.append(np.ascontiguousarray(total))
        return upward

    def _descend(self, w: Floats, upward: list[Floats]) -> Solution:
        """Return each level's best states, given those above."""
        solution: Solution = [np.empty(0, int)] * len(upward)
        for level in reversed(range(len(upward))):
            solution[level] = self.best(self.beliefs(w, upward[level], solution, level), level)
        return solution

    def quick_solutions(self, w: Floats, sweeps: int = 3) -> Iterator[Solution]:
        """Yield a solution after one pass, and then after each sweep.

        The pass goes up, as if each parent had its own copy of a shared child, and down. That is
        exact on a tree. In a sweep each node takes its best state given all its neighbours.
        """
        upward = self._ascend(w)
        solution = self._descend(w, upward)
        yield solution
        if self.levels == 0:
            return
        # The neighbours' velocities when each level last chose. Only the leaves have heard all.
        heard = {0: self._springs(w, solution, 0, from_below=True).anchors}
        for _ in range(sweeps):
            solution = [flow.copy() for flow in solution]
            for level in reversed(range(len(solution))):
                springs = self._springs(w, solution, level, from_below=True)
                # A node whose neighbours have not changed would choose as it did before.
                has_news = (springs.anchors != heard.get(level, np.nan)).any(axis=(0, 1))
                heard[level] = springs.anchors
                nodes = np.flatnonzero(has_news)
                if len(nodes):
                    costs = self._spring_costs(springs, level, nodes)
                    if level == 0:
                        costs += _by_node(upward[0]).take(nodes, axis=2)
                    centres = self._centres[level].reshape(2, -1)[:, nodes]
                    solution[level].reshape(2, -1)[:, nodes] = centres + _cheapest_states(costs)
            yield solution

    def quick(self, w: Floats, sweeps: int = 3) -> Iterator[tuple[Solution, Floats]]:
        """Yield each of the `quick_solutions`, with the leaves' beliefs."""
        own = self.own(w)
        for solution in self.quick_solutions(w, sweeps):
            yield solution, self.beliefs(w, own, solution)

    def propagate(self, w: Floats, damping: float = 0.5) -> Iterator[tuple[Solution, Floats]]:
        """Yield a solution and the leaves' beliefs after each round of loopy belief propagation.

        A round sends a message on every edge, up and then down. The rounds never end.
        """
        own = self.own(w)
        beliefs = [
            own,
            *(np.zeros((*own.shape[:2], *shape), np.float32) for shape in self.shapes[1:]),
        ]
        # All of a level's messages one way are sent at once, as (v, u, 1, edges).
        ups, downs = (
            [
                np.zeros((*own.shape[:2], 1, edges.ends.shape[1]), np.float32)
                for edges in self._edges
            ]
            for _ in range(2)
        )

        def send(level: int, rate: float, sender: int, receiver: int) -> None:
            """Renew the messages on the edges above a level, and their receivers' beliefs."""
            edges = self._edges[level]
            sent, received = (ups, downs) if sender == CHILD else (downs, ups)
            table = edges.spread(beliefs[level + sender], sender)
            table -= received[level]
            offsets = edges.spread(self._centres[level + receiver], receiver)
            offsets -= edges.spread(self._centres[level + sender], sender)
            change = shift_message(self._message(table, w[3 + level]), offsets, w[3 + level])
            change -= sent[level]
            change *= rate
            sent[level] += change
            for window, share in edges.by_sheet(change, beliefs[level + receiver], receiver):
                window += share

        for iteration in count():
            rate = 1 - damping if iteration else 1.0  # there is nothing yet to hold on to
            for level in range(self.levels):
                send(level, rate, sender=CHILD, receiver=PARENT)
            for level in reversed(range(self.levels)):
                send(level, rate, sender=PARENT, receiver=CHILD)
            upward = [table.copy() for table in beliefs]
            for table, edges, messages in zip(upward, self._edges, downs, strict=False):
                for window, message in edges.by_sheet(messages, table, CHILD):
                    window -= message
            yield self._descend(w, upward), beliefs[0].copy()

    def with_parents(self, leaves: Ints) -> Solution:
        """Return a solution with these leaves, where each parent is the median of its children."""
        solution = [leaves]
        for sheets, shape in zip(self.links, self.shapes[1:], strict=True):
            children = np.full((len(sheets), 2, *shape), np.nan)
            for layer, (child, parent) in zip(children, sheets, strict=True):
                layer[parent] = solution[-1][child]
            solution.append(_median_of_known(children).round().astype(int))
        return solution

    truth = with_parents  # its released name
