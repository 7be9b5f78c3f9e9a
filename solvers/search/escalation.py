"""A search that is begun again, with larger derived tables, each time that it proves longer than building them."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from modeling.expressions.nodes import Node
from modeling.meter import Stopped
from modeling.rules.protocols import Problem
from modeling.rules.search import SearchModel
from modeling.spelling import option
from solvers.core.backends import BACKENDS, Backend
from solvers.core.budget import NO_LIMIT, Budget
from solvers.core.result import Stats
from solvers.core.trace import Trace
from solvers.search.adapters import LoweredWorld, ObjectWorld
from solvers.search.problem import FullProblem
from solvers.search.run import GaveUp, NoRoom, Spent
from solvers.search.runner import Runner
from solvers.search.space import PlainWorld, World

if TYPE_CHECKING:
    from solvers.search.derived.derivation import Derivation

SHORT_TRY = 1_000_000
"""Nodes, which take about as long as deriving the first tables. Counting them gives every machine the same status."""
_PLAIN_SLOWNESS = 20
_NARROW_ROW = 8  # words; wider states get fewer nodes
_WITHOUT_MEMORY_SECONDS = 600  # IDA* cannot tell that there is no plan


class Written(NamedTuple):
    """A heuristic that is taken on trust. Only one with a formula can be compiled."""

    estimate: Callable[[Any], float]
    formula: Node | None = None


class Guide:
    """What all the searches of one problem share."""

    def __init__(self, model: Problem[Any], budget: Budget) -> None:
        self.model, self.budget = model, budget
        self.spec = model if isinstance(model, SearchModel) else None
        self.uniform_cost = self.spec.uniform_cost() if self.spec else None if hasattr(model, "step_cost") else 1
        self.derivation: Derivation | None = None
        self.notes: list[str] = []

    @property
    def has_tables(self) -> bool:
        return bool(self.derivation and self.derivation.sums)

    def derive(self, name: str = "", most_work: float = math.inf, is_large: bool = False, insists: bool = True) -> int:
        """Build the first tables or larger ones, or those of the spec's patterns of this name. Gives the work."""
        from solvers.search.derived.derivation import Derivation

        assert self.spec
        self.derivation = self.derivation or Derivation(self.spec, self.budget, stage=int(is_large))
        work = self.derivation.work
        try:
            self.derivation.grow(most_work, self.spec.patterns.get(name, ()), insists)
        except Stopped:
            raise GaveUp(self.budget.why_stopped()) from None
        return self.derivation.work - work

    def estimator(self, written: Written | None) -> Callable[[Any], float]:
        """The greater of the written heuristic and the derived one."""
        derived = self.derivation.estimate if self.derivation else lambda state: 0
        if written and self.has_tables:
            return lambda state: max(written.estimate(state), derived(state))
        return written.estimate if written else derived

    def small(self, written: Written | None, start: Any, cost: float) -> PlainWorld:
        problem = FullProblem(self.model)
        problem.heuristic, problem.initial = self.estimator(written), start
        self._bound(world := ObjectWorld(problem), cost)
        return world

    def large(self, written: Written | None, start: Any, cost: float, small: World) -> World:
        from solvers.native.rules import NotLowered

        assert self.spec
        formula, tables = written.formula if written else None, self.derivation.tables if self.derivation else None
        try:
            self._bound(world := LoweredWorld(self.spec, formula, self.budget.memory_bytes, tables, start), cost)
        except NotLowered as reason:
            self.notes.append(reason.remark)
            return small
        return world

    def _bound(self, world: World, cost: float) -> None:
        world.least_cost = float(self.uniform_cost or 0)
        if self.has_tables or cost < math.inf:
            world.ceiling = math.nextafter(cost, 0)
        world.reserved_bytes = self.derivation.tables.distances.nbytes if self.derivation else 0


@dataclass
class Escalation:
    guide: Guide
    backend: Backend
    written: Written | None = None
    options: object = None
    depth: int | None = None
    trace: Trace | None = None
    start: Any = None
    cost: float = math.inf
    """Only a plan that costs less is wanted."""
    first_try: int = NO_LIMIT
    """The nodes that it may generate before anything is derived."""
    most_work: float = math.inf
    """For searching and building together, in nodes."""
    picks_backend: bool = False
    """It may go over to A* once there are tables, and to IDA* once memory runs out."""
    work: int = 0
    stats: Stats = field(default_factory=dict)
    """Of the last search."""

    def states(self) -> list[Any]:
        """Those on the way to a goal, or none if there is no plan. `GaveUp` holds any way that is not proved."""
        while True:
            try:
                return self._search(int(min(self._allowance(), self.most_work - self.work)))
            except Spent:
                if self.work >= self.most_work or not self.guide.spec:
                    raise Spent(f"it takes over {self.most_work:,.0f} nodes") from None
                self._derive(insists=False)
            except NoRoom:
                if not self._makes_room():
                    raise
            except GaveUp:
                if self.picks_backend and self.backend is BACKENDS["idastar"]:
                    self.guide.notes.append(f"astar ran out of memory, so idastar took over: raise {option('memory')}")
                raise

    def _allowance(self) -> int:
        """The nodes that the next search may generate."""
        if self.guide.derivation:
            return self.guide.derivation.allowance
        return self.first_try if self.guide.spec else NO_LIMIT

    def _derive(self, insists: bool) -> None:
        self.work += self.guide.derive(most_work=(self.most_work - self.work) / 2, is_large=True, insists=insists)
        if self.picks_backend and self.guide.has_tables and not self.backend.uses_heuristic:
            self.backend = BACKENDS["astar"]

    def _makes_room(self) -> bool:
        """Once the states no longer fit it tries the first tables, and then IDA*. False if neither is left."""
        guide = self.guide
        if not (self.picks_backend and guide.spec) or self.backend is BACKENDS["idastar"]:
            return False
        if guide.has_tables:
            self.backend = BACKENDS["idastar"]
            guide.budget.allow_at_most(_WITHOUT_MEMORY_SECONDS)
        elif not (guide.derivation and guide.derivation.is_final):
            self._derive(insists=True)
        return guide.has_tables

    def _search(self, nodes: int) -> list[Any]:
        guide, written = self.guide, self.written
        start = guide.model.initial if self.start is None else self.start
        small = guide.small(written, start, self.cost)
        if self.work:
            small.patience = 0  # it is known to be large by now
        is_compiled = guide.spec and not (written and not written.formula)  # machine code cannot call Python

        def slowness(world: World) -> float:
            return _PLAIN_SLOWNESS if world is small else max(len(world.start) / _NARROW_ROW, 1)

        self.trace = None if self.trace is None else Trace()
        runner = Runner.by(self.backend, self.options, guide.budget, self.depth, self.trace)
        runner.most_nodes = lambda world: int(nodes / slowness(world))
        guide.notes += runner.notes
        states: list[Any] = []
        try:
            large = partial(guide.large, written, start, self.cost, small) if is_compiled else None
            path = next(runner.paths(small, large), [])
            states = list(map(runner.world.state, path))
        except GaveUp as stop:
            stop.path = [runner.world.state(row) for row in stop.path]
            raise
        finally:
            self.stats = runner.stats(max(len(states) - 1, 0))
            work = math.ceil(runner.generated * slowness(runner.world)) if runner.generated else 0
            self.work += work
            if guide.derivation:
                guide.derivation.spend(work)
        return states
