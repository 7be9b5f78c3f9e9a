"""The search as Python alone runs it, where it can tell a listener what it does and take Python's own parts."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol, TypeAlias

from solvers.constraint.backtracking.decisions import Decision
from solvers.constraint.backtracking.path import OPEN
from solvers.constraint.backtracking.propagation import Propagation
from solvers.constraint.backtracking.search import Search
from solvers.constraint.backtracking.store import Store

Arc: TypeAlias = tuple[int, int]


class Listener(Protocol):
    def began(self) -> None: ...

    def decided(self, decision: Decision) -> None: ...

    def running(self) -> None:
        """What has changed since the last call was no propagator's doing."""

    def ran(self, propagator: int, is_alive: bool) -> None: ...

    def revised(self, arc: Arc, is_alive: bool) -> None: ...

    def ended(self, is_solution: bool) -> None: ...

    def is_done(self) -> bool: ...


class PlainPropagation(Propagation):
    listener: Listener | None = None

    def expect(self, store: Store, decision: Decision | None) -> None:
        """The search has just made this decision, or is at its root."""

    def waiting(self) -> list[Arc] | None:
        """The queue of arcs, if there is one."""
        return None

    def _run(self, store: Store, propagator: int) -> bool:
        if self.listener:
            self.listener.running()
        is_alive = super()._run(store, propagator)
        if self.listener:
            self.listener.ran(propagator, is_alive)
        return is_alive


class WatchedStore(Store):
    """It notes which variables change, and which was the last to be left with no value."""

    changed: dict[int, None]
    emptied: list[int]

    def at_least(self, variable: int, value: int) -> bool:
        return super().at_least(variable, value) or self._empties(variable)

    def at_most(self, variable: int, value: int) -> bool:
        return super().at_most(variable, value) or self._empties(variable)

    def fix(self, variable: int, value: int) -> bool:
        return super().fix(variable, value) or self._empties(variable)

    def remove(self, variable: int, value: int) -> bool:
        if self.contains(variable, value):
            self.changed[int(variable)] = None
        return super().remove(variable, value)

    def _take_out_all(self, variable: int, first: int, lost: int) -> bool:
        return self._take_out_each(variable, first, lost)

    def _move_bound(self, variable: int, cell: int, value: int) -> None:
        self.changed[int(variable)] = None
        super()._move_bound(variable, cell, value)

    def _empties(self, variable: int) -> bool:
        self.emptied[:] = [int(variable)]
        return False


class PlainSearch(Search):
    propagation: PlainPropagation
    must_stay_plain = False

    def start(self) -> None:
        """At the root, once any listener is in place."""
        self.propagation.expect(self.store, None)
        if self.propagation.listener:
            self.propagation.listener.began()

    def watch(self) -> WatchedStore:
        self._unwatched = self.store
        self.store = watched = WatchedStore(**vars(self.store))
        watched.changed, watched.emptied = {}, []
        return watched

    def may_compile(self) -> bool:
        """Once the trace is full, this turns into an ordinary search, and goes on from where it is."""
        if self.propagation.listener and self.propagation.listener.is_done():
            self.propagation.listener, self.store = None, self._unwatched
        if self.propagation.listener or self.must_stay_plain:
            return False
        self.propagation.__class__, self.__class__ = Propagation, Search  # type: ignore[assignment]
        return True

    def begin(self, subproblem: Sequence[Decision] = ()) -> None:
        super().begin(subproblem)
        self.start()

    def _take_step(self) -> None:
        super()._take_step()
        decision = Decision(*self.path.steps[self.path.depth - 1, :OPEN].tolist())
        self.propagation.expect(self.store, decision)
        if self.propagation.listener:
            self.propagation.listener.decided(decision)

    def _end_branch(self, is_solution: bool) -> None:
        super()._end_branch(is_solution)
        if self.propagation.listener:
            self.propagation.listener.ended(is_solution)


def plain(search: Search) -> PlainSearch:
    own = PlainSearch(**vars(search))
    own.propagation = PlainPropagation(**vars(search.propagation))
    return own
