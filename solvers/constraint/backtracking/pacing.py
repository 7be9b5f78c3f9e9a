"""Run a search in slices that are short enough for the budget to be heard, natively once it proves large."""

from solvers.constraint.backtracking.network import COST
from solvers.constraint.backtracking.search import Resumable, advance
from solvers.core.budget import Budget, Pulse
from solvers.native.twins import Twin

_PLAIN_SLICE = 4_000
_NATIVE_SLICE = 6_000_000
_PLAIN_WORK = 40_000
_PLAIN_NODES = 1_000
_TOO_COSTLY_FOR_PLAIN = 500_000


class Pacer:
    def __init__(self, search: Resumable, budget: Budget, waits: bool = False) -> None:
        """With `waits`, nothing runs until there is machine code."""
        self.budget = budget
        self._waits = waits or search.propagation.records[:, COST].max(initial=0) > _TOO_COSTLY_FOR_PLAIN
        self.is_native = False
        self._twins: dict[int, Twin[Resumable, Pulse, int, int]] = {}
        """For each search that has run natively, since threads share a pacer, a twin that keeps its frame."""

    def is_compiled(self, search: Resumable) -> bool:
        """Have the machine code made, and say whether it is there."""
        search.make_room()
        return self.is_native or Twin(advance, self.budget, patience=0).is_ready(search, self.budget.pulse, 0)

    def slice(self, search: Resumable) -> int:
        """Advance the search a little, and give its status."""
        search.make_room()
        if not search.may_compile():
            return advance(search, self.budget.pulse, _PLAIN_SLICE)
        # One node can take a long time, so work counts as well as nodes.
        patience = _PLAIN_NODES if search.propagation.work < _PLAIN_WORK else 0
        twin = self._twins.get(id(search)) or Twin(advance, self.budget, patience, keeps_frames=True)
        twin.budget = self.budget
        call = twin.native if self._waits else twin.step
        status = call(search, self.budget.pulse, _NATIVE_SLICE if self.is_native or self._waits else _PLAIN_SLICE)
        self.is_native = twin.is_native
        if twin.is_native:
            self._twins[id(search)] = twin
        return status
