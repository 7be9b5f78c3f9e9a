"""The nodes of a search that remembers every state: packed in arrays, with a hash table of their keys."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Floats, Ints
from solvers.search.policy import Policy, added, policy_of
from solvers.search.run import EXHAUSTED, FULL, Effort, NoRoom, Path, Paths, SearchRun
from solvers.search.space import Space, same_key


class Ordered(Protocol):
    def in_order(self, graph: SearchGraph) -> Iterable[int]:
        """The nodes that wait, as they would be taken, for a trace. Closed ones may be among them."""


Frontier = TypeVar("Frontier", bound=Ordered)
Nodes: TypeAlias = NDArray[np.int32]

NONE = -1
HERE, CHILD = range(2)  # the slots of the node that is being expanded and of its newest child
TAG, _OLDER = range(2)
NEVER, IF_CHEAPER, IF_WAITING = range(3)  # when a new node takes the place of one with the same state
_MOST_NODES = 2**31 - 1
_FIRST_BYTES = 2**18
_FIRST_NATIVE_BYTES = 2**20  # each return from machine code, to grow, costs as much as hundreds of nodes


@dataclass
class SearchGraph:
    """Nodes are numbered as they are reached, and never change. A cheaper way to a state makes a new node."""

    space: Space
    effort: Effort
    policy: Policy
    replaces: int
    backward: bool
    states: Ints
    parent: Nodes
    g: Floats
    closed: NDArray[np.bool_]
    """It has been expanded, or a newer node has taken its place."""
    buckets: Nodes
    links: Nodes
    """The top 31 bits of each key's hash and the next older node in its bucket, side by side to save a cache miss."""
    size: int = 0
    indexed: int = 0
    current: int = 0
    goal: int = NONE
    reached: int = NONE
    """The node that the last move led to, new or not."""
    wanted: int = 0
    """The capacity that the last expansion asked for."""

    def halted(self) -> bool:
        return self.effort.halted(self.space)

    def visit(self, node: int) -> None:
        self.current = node
        self.space.unpack(self.states[node], HERE)

    def is_new_goal(self, at: int, node: int) -> bool:
        """Whether the node, which is in that slot, is a goal that the kernel has not just stopped at."""
        if node == self.goal or not self.space.is_goal(at):
            return False
        self.goal = node
        return True

    def expand(self, frontier: int) -> int:
        """The number of moves from the current node, or NONE if their children might not fit."""
        moves = self.space.backward_moves(HERE) if self.backward else self.space.moves(HERE)
        self.wanted = self.size + moves
        if self.wanted > len(self.parent):
            return NONE
        self.effort.expanding(frontier)
        self.closed[self.current] = True
        return moves

    def reach(self, move: int) -> int:
        """Play a move into the slot CHILD, and give its new node, or NONE if the state needs none."""
        if self.halted():
            return NONE
        self.effort.generated += 1
        self.space.play(HERE, move, CHILD)
        return self.add(self.current, added(float(self.g[self.current]), self.space.cost(HERE, move)))

    def add(self, parent: int, g: float) -> int:
        node, tag = self.size, self.space.hash(CHILD) >> 32
        self.space.pack(CHILD, self.states[node])
        known = NONE if self.policy.is_tree else self.find(self.states[node], tag)
        if known != NONE:
            if not self._gives_way(known, parent, g):
                self.reached = known
                return NONE
            self.closed[known] = True
        self.parent[node], self.g[node], self.links[node, TAG] = parent, g, tag
        self.size, self.reached = node + 1, node
        return node

    def _gives_way(self, known: int, parent: int, g: float) -> bool:
        if self.replaces == IF_CHEAPER:
            return bool(g < self.g[known] and (self.policy.reopens or not self.closed[known]))
        return bool(self.replaces == IF_WAITING and not self.closed[known] and self.parent[known] != parent)

    def find(self, row: Ints, tag: int) -> int:
        """The newest node with this key."""
        while self.indexed < self.size:
            bucket = self._bucket(int(self.links[self.indexed, TAG]))
            self.links[self.indexed, _OLDER] = self.buckets[bucket]
            self.buckets[bucket] = self.indexed
            self.indexed += 1
        node = int(self.buckets[self._bucket(tag)])
        while node != NONE and not (self.links[node, TAG] == tag and same_key(self.space, self.states[node], row)):
            node = int(self.links[node, _OLDER])
        return node

    def _bucket(self, tag: int) -> int:
        return tag * len(self.buckets) >> 31

    def path(self, node: int | None = None) -> Path:
        """The states from a root to the node, by default the current one."""
        rows, node = [], self.current if node is None else node
        while node != NONE:
            rows.append(self.states[node].copy())
            node = int(self.parent[node])
        return rows[::-1]

    def grow(self, run: SearchRun, frontier: Sequence[NDArray[Any]], share: float = 1) -> None:
        """Make room for the nodes wanted, here and in the frontier's arrays, within a share of the memory."""
        arrays = [*frontier, *(field for field in vars(self).values() if isinstance(field, np.ndarray))]
        node_bytes = run.world.state_bytes + sum(array.nbytes // len(array) for array in arrays)
        most = min(int(share * run.memory_bytes) // node_bytes, _MOST_NODES)
        if self.wanted > most:
            other = "leave out `tree`, which may go round a cycle for ever" if self.policy.is_tree else None
            raise NoRoom(f"{run.out_of_memory()}, or {other or 'try idastar or iddfs, which need little'}")
        if self.wanted > len(self.parent):
            least = (_FIRST_NATIVE_BYTES if run.native else _FIRST_BYTES) // node_bytes
            capacity = min(max(2 * self.wanted, least), most)
            for array in arrays:  # in place, so that the old and the new are not both held
                array.resize((capacity, *array.shape[1:]), refcheck=False)
            self.buckets[:], self.indexed = NONE, 0


def graph_from(
    run: SearchRun, roots: Sequence[Ints], replaces: int = NEVER, backward: bool = False, space: Space | None = None
) -> SearchGraph:
    size, space = max(len(roots), 1), space or run.world.space(2)
    parent, buckets, links = (np.full(shape, NONE, np.int32) for shape in (size, size, (size, 2)))
    states = np.zeros((size, len(run.world.start)), run.world.start.dtype)
    g, closed, policy = np.zeros(size), np.zeros(size, np.bool_), policy_of(run.options)
    graph = SearchGraph(space, run.effort, policy, replaces, backward, states, parent, g, closed, buckets, links)
    for root in roots:
        space.unpack(root, CHILD)
        graph.add(NONE, 0.0)
    return graph


def paths(
    run: SearchRun,
    kernel: Callable[[SearchGraph, Frontier], int],
    graph: SearchGraph,
    frontier: Frontier,
    *arrays: NDArray[Any],
    counts_g: bool = True,
) -> Paths:
    """Drive a kernel that stops at each goal. The arrays are its frontier's."""
    if run.recorder:
        graph = run.recorder.watching(graph, lambda: frontier.in_order(graph), counts_g)
    while (outcome := run.call(kernel, graph, frontier, space=graph.space, where=graph.path)) != EXHAUSTED:
        if outcome == FULL:
            graph.grow(run, arrays)
        else:
            yield graph.path(graph.goal)
