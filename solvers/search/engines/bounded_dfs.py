"""Depth-first search within a limit on depth or a bound on g + h. It remembers only the path that it is on."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields, is_dataclass

import numpy as np

from modeling.arrays import Floats, Ints
from solvers.core.budget import NO_LIMIT
from solvers.search.policy import Policy, added, policy_of
from solvers.search.run import EXHAUSTED, FOUND, FULL, HALTED, Effort, Path, Paths, SearchRun
from solvers.search.space import Space, estimate, same_key

_NONE = -1
_FIRST_SLOTS = 64
_BUCKET_BITS = 12
_SLOT_ROWS = 16  # a slot of machine code, with its moves, is roughly this many times as wide as a packed state


@dataclass
class Descent:
    """The state at each depth of the path is in the slot of that number."""

    space: Space
    effort: Effort
    policy: Policy
    g: Floats
    moves: Ints
    """_NONE until the state is expanded."""
    tried: Ints
    hashes: Ints
    chain: Ints
    """The next state up the path that is in the same bucket."""
    buckets: Ints
    keys: Ints
    """Two rows in which to compare states."""
    limit: int = NO_LIMIT
    bound: float = math.inf
    depth: int = _NONE
    stale: int = 0
    """The states above this depth have changed slots, and must generate their moves again."""
    waiting: int = 0
    """The moves along the path that have not been tried: the frontier."""
    cut_off: bool = False
    """Whether the limit has hidden anything."""
    next_bound: float = math.inf
    """The least g + h that the bound has hidden."""

    def begin(self, start: Ints, limit: int | None, bound: float) -> None:
        self.limit, self.cut_off = NO_LIMIT if limit is None else limit, False
        self.bound, self.next_bound = bound, math.inf
        self.space.unpack(start, 0)
        self.hashes[0] = self.space.hash(0)
        self.enter(0.0)

    def is_goal(self) -> bool:
        return self.space.is_goal(self.depth)

    def expand(self) -> None:
        at = self.depth
        if at == self.limit:
            self.cut_off = self.cut_off or self.space.moves(at) > 0
            self.moves[at] = 0
            return
        self.moves[at] = moves = self.space.moves(at)
        self.waiting += moves
        self.effort.expanding(self.waiting)

    def advance(self) -> bool:
        """Try the next move, and go down it unless it closes a cycle or breaks the bound."""
        at, tried = self.depth, int(self.tried[self.depth])
        move = self.policy.nth(tried, int(self.moves[at]))
        if at < self.stale:
            self.space.moves(at)
            self.stale = at
        self.tried[at] = tried + 1
        self.waiting -= 1
        self.effort.generated += 1
        self.space.play(at, move, at + 1)
        self.hashes[at + 1] = self.space.hash(at + 1)
        if self.space.faulted() or self.closes_cycle(at + 1):
            return False
        g = added(float(self.g[at]), self.space.cost(at, move))
        f = added(g, estimate(self.space, at + 1)) if self.bound < math.inf else g
        if f > self.bound:
            self.next_bound = min(self.next_bound, f)
            return False
        self.enter(g)
        return True

    def enter(self, g: float) -> None:
        self.depth = at = self.depth + 1
        self.g[at], self.moves[at], self.tried[at] = g, _NONE, 0
        self.chain[at] = self.buckets[self._bucket(at)]
        self.buckets[self._bucket(at)] = at

    def retreat(self) -> None:
        self.buckets[self._bucket(self.depth)] = self.chain[self.depth]
        self.depth -= 1

    def _bucket(self, at: int) -> int:
        return int(self.hashes[at]) >> (63 - _BUCKET_BITS)

    def closes_cycle(self, at: int) -> bool:
        above = _NONE if self.policy.is_tree else int(self.buckets[self._bucket(at)])
        while above != _NONE:
            if self.hashes[above] == self.hashes[at]:
                self.space.pack(above, self.keys[0])
                self.space.pack(at, self.keys[1])
                if same_key(self.space, self.keys[0], self.keys[1]):
                    return True
            above = int(self.chain[above])
        return False


def descend(path: Descent) -> int:
    while not path.effort.halted(path.space):
        at = path.depth
        if at == _NONE:
            return EXHAUSTED
        if at + 1 == len(path.g):
            return FULL
        if path.moves[at] == _NONE:
            path.expand()
        elif path.tried[at] == path.moves[at]:
            path.retreat()
        elif path.advance() and path.is_goal():
            return FOUND
    return HALTED


def descent_of(run: SearchRun) -> Descent:
    moves, tried, hashes, chain = (np.zeros(_FIRST_SLOTS, np.int64) for _ in range(4))
    buckets, keys = np.full(2**_BUCKET_BITS, _NONE), np.array([run.world.start] * 2)
    space = run.world.space(_FIRST_SLOTS)
    g, policy = np.zeros(_FIRST_SLOTS), policy_of(run.options)
    descent = Descent(space, run.effort, policy, g, moves, tried, hashes, chain, buckets, keys)
    return run.recorder.following(descent) if run.recorder else descent


def paths_within(run: SearchRun, path: Descent, limit: int | None, bound: float = math.inf) -> Paths:
    """One pass from the start. Afterwards the descent tells what the limit and the bound have hidden."""

    def where() -> Path:
        return [run.world.packed(path.space, at) for at in range(path.depth + 1)]

    path.begin(run.world.start, limit, bound)
    if path.is_goal():
        yield where()
    while (outcome := run.call(descend, path, space=path.space, where=where)) != EXHAUSTED:
        if outcome == FULL:
            _deepen(run, path, where())
        else:
            yield where()
    path.cut_off = path.cut_off and (run.world.deepest is None or path.limit < run.world.deepest)


def _deepen(run: SearchRun, path: Descent, rows: Path) -> None:
    """Move the path into twice as many slots."""
    slots = 2 * len(path.g)
    if 2 * _bytes_of(path) + slots * (run.world.state_bytes + _SLOT_ROWS * rows[0].nbytes) > run.memory_bytes:
        raise run.out_of_memory()
    for array in (path.g, path.moves, path.tried, path.hashes, path.chain):
        array.resize(slots, refcheck=False)
    path.space, path.stale = run.world.space(slots), path.depth
    for at, row in enumerate(rows):
        path.space.unpack(row, at)


def _bytes_of(bundle: object) -> int:
    if is_dataclass(bundle):
        return sum(_bytes_of(getattr(bundle, field.name)) for field in fields(bundle) if field.name[0] != "_")
    return bundle.nbytes if isinstance(bundle, np.ndarray) else 0
