"""A search from start to finish: plain at first, and begun again natively once it proves large."""

from __future__ import annotations

from collections.abc import Callable

from modeling.spelling import option
from solvers.core.backends import BACKENDS, Backend
from solvers.core.budget import NO_LIMIT, RULES_SECONDS, Budget
from solvers.core.result import Stats
from solvers.core.trace import MOST_NODES, Trace
from solvers.native.twins import forced
from solvers.search.by_name import SortedWorld
from solvers.search.policy import goes_by_name, ties_of
from solvers.search.run import Effort, GaveUp, Paths, SearchEngine, SearchRun
from solvers.search.space import PlainWorld, World
from solvers.search.tracing import Recorder


class Runner:
    def __init__(self, algorithm: Callable[[SearchRun], Paths], budget: Budget, depth: int | None = None) -> None:
        self._algorithm, self._budget, self._depth = algorithm, budget, depth
        self.most_nodes: Callable[[World], int] = lambda world: NO_LIMIT
        self._nodes_before = budget.pulse.nodes()
        self._effort = Effort(budget.pulse)
        self._trace: Trace | None = None
        self._is_informed = False
        self._options: object = None
        self.world: World
        self.notes: list[str] = []

    @classmethod
    def by(cls, backend: Backend, options: object, budget: Budget, depth: int | None, trace: Trace | None) -> Runner:
        engine: SearchEngine = backend.load()
        search = cls(engine.search, budget, depth)
        search._trace, search._is_informed, search._options = trace, backend.uses_heuristic, options
        if depth is not None and not backend.uses_depth:
            limited = [each.name for each in BACKENDS.values() if each.uses_depth and "puzzle" in each.takes]
            search.notes.append(f"{option('depth')} limits only {' and '.join(limited)}")
        return search

    def paths(self, small: PlainWorld, large: Callable[[], World] | None) -> Paths:
        """The way to each goal, in rows of `self.world`. Both worlds list the same moves, so take the same course."""
        began, compiled = self._budget.elapsed(), self._budget.compile_seconds
        if by_name := goes_by_name(self._options):
            small, large = SortedWorld(small), None
        if self._trace is not None or large:
            ties = ties_of(self._options)
            recorder = None if self._trace is None else Recorder(small, self._trace, self._is_informed, ties)
            patience = MOST_NODES if recorder else 0 if forced() == "native" else small.patience
            try:
                yield from self._run(small, patience, False, recorder)
                return
            except GaveUp:
                if self._effort.generated <= patience or self._budget.exhausted():
                    raise
            if self._trace is not None:
                self._trace.stop()
            self._budget.pulse.add(self._nodes_before - self._budget.pulse.nodes())
        with self._budget.compiling():
            world = self._budget.abandoning(large, RULES_SECONDS) if large else small
        self._budget.compile_seconds = compiled + self._budget.elapsed() - began
        yield from self._run(world, self.most_nodes(world), not by_name)

    def _run(self, world: World, allowance: int, native: bool, recorder: Recorder | None = None) -> Paths:
        self.world, self._effort = world, Effort(self._budget.pulse, allowance)
        run = SearchRun(world, self._budget, self._effort, self._depth, native, self._options, recorder)
        try:
            yield from self._algorithm(run)
        finally:
            if recorder:
                recorder.settle()

    @property
    def generated(self) -> int:
        return self._effort.generated

    def stats(self, moves: int | None) -> Stats:
        """`moves` is the length of the path that was found."""
        expanded, generated = self._budget.pulse.nodes() - self._nodes_before, self._effort.generated
        stats: Stats = {"nodes": expanded, "generated": generated, "peak_frontier": self._effort.peak_frontier}
        if moves:
            stats["branching_factor"] = round(effective_branching_factor(generated, moves), 3)
        return stats


def effective_branching_factor(generated: int, depth: int) -> float:
    """The b for which b + b² + … + b^depth nodes are generated, by bisection."""
    low, high = 1.0, generated ** (1 / depth)
    while high - low > 1e-9 * high:
        b = (low + high) / 2
        low, high = (b, high) if b * (b**depth - 1) / (b - 1) < generated else (low, b)
    return low
