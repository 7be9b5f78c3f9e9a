"""What a propagator sees when it is asked to explain itself.

It is only ever asked why its constraint fails. To explain a pruning, it is shown the domains as they were just before,
with the opposite of the pruning assumed. It cites the facts that it needs, and those that the assumption does not
give are the pruning's reason.
"""

from dataclasses import dataclass

from modeling.arrays import Ints
from solvers.constraint.backtracking.clause_learning.implications import (
    NOBODY,
    PREVIOUS,
    ROOT,
    VALUE,
    Premises,
    implies,
    key_of,
)
from solvers.constraint.backtracking.clause_learning.recording import RecordingStore
from solvers.constraint.backtracking.decisions import ABOVE, AT_MOST, EQUAL, UNEQUAL
from solvers.constraint.backtracking.store import BEYOND

NEVER = BEYOND
SCRATCH_ROWS = 4


@dataclass
class Conflict:
    """A fact is *given* if it holds at the root or by the assumption. Citing it costs nothing."""

    store: RecordingStore
    cited: Premises
    scratch: Ints
    """Rows as long as any propagator's variables."""
    time: int = 0
    """Only earlier events have happened."""
    focus: int = NOBODY
    """The variable that was pruned or emptied, if any."""
    assumed: int = NOBODY
    """The key of the assumption."""
    value: int = 0

    def begin(self, time: int, focus: int, assumed: int, value: int) -> None:
        self.time, self.focus, self.assumed, self.value = time, focus, assumed, value
        self.cited.count = 0

    def low(self, variable: int) -> int:
        return self._low_before(self.time, variable)

    def high(self, variable: int) -> int:
        return self._high_before(self.time, variable)

    def given_low(self, variable: int) -> int:
        return self._low_before(ROOT + 1, variable)

    def given_high(self, variable: int) -> int:
        return self._high_before(ROOT + 1, variable)

    def least(self, variable: int, sign: int) -> int:
        """Of `sign * variable`."""
        return self.low(variable) if sign > 0 else -self.high(variable)

    def given_least(self, variable: int, sign: int) -> int:
        return self.given_low(variable) if sign > 0 else -self.given_high(variable)

    def is_fixed(self, variable: int) -> bool:
        return self.low(variable) == self.high(variable)

    def contains(self, variable: int, value: int) -> bool:
        return self.lost_at(variable, value) == NEVER

    def lost_at(self, variable: int, value: int) -> int:
        """The event that took a value away: ROOT if that is given, and NEVER if it is still there."""
        store, graph = self.store, self.store.graph
        if self._is_assumed(key_of(variable, UNEQUAL), value):
            return ROOT
        if store.contains(variable, value):
            return NEVER
        if value < self.given_low(variable) or value > self.given_high(variable):
            return ROOT
        if store.has_hole(variable, value):
            event = graph.removing(variable, value)
        elif value < store.low(variable):
            event = graph.passing(key_of(variable, ABOVE), value)
        else:
            event = graph.passing(key_of(variable, AT_MOST), value - 1)
        return event if event < self.time else NEVER

    def cite(self, key: int, value: int) -> None:
        """The predicate must hold in these domains."""
        variable, relation = key >> 2, key & 3
        if relation == EQUAL:
            self.cite_value(variable)
        elif relation == UNEQUAL:
            self.cite_without(variable, value)
        else:
            self._cite_bound(key, value)

    def cite_at_least(self, variable: int, value: int) -> None:
        self._cite_bound(key_of(variable, ABOVE), value - 1)

    def cite_at_most(self, variable: int, value: int) -> None:
        self._cite_bound(key_of(variable, AT_MOST), value)

    def cite_least(self, variable: int, sign: int, value: int) -> None:
        """That `sign * variable` is at least the value."""
        if sign > 0:
            self.cite_at_least(variable, value)
        else:
            self.cite_at_most(variable, -value)

    def cite_value(self, variable: int) -> None:
        key, value = key_of(variable, EQUAL), self.low(variable)
        event = int(self.store.graph.latest[key])
        if event < self.time and event != ROOT:
            self._add(event, key, value)
        else:
            self.cite_at_least(variable, value)
            self.cite_at_most(variable, value)

    def cite_without(self, variable: int, value: int) -> None:
        if self.store.by_value[variable]:
            self._add(self.lost_at(variable, value), key_of(variable, UNEQUAL), value)
        elif value < self.given_low(variable) or value > self.given_high(variable):
            return
        elif value < self.low(variable):
            self.cite_at_least(variable, value + 1)
        else:
            self.cite_at_most(variable, value - 1)

    def cite_domain(self, variable: int) -> None:
        low, high, graph = self.low(variable), self.high(variable), self.store.graph
        if low == high:
            self.cite_value(variable)
        else:
            self.cite_at_least(variable, low)
            self.cite_at_most(variable, high)
        key = key_of(variable, UNEQUAL)
        event = int(graph.latest[key])
        while event != ROOT:
            if event < self.time and low <= graph.events[event, VALUE] <= high:
                self._add(event, key, int(graph.events[event, VALUE]))
            event = int(graph.events[event, PREVIOUS])

    def cite_overtaking(self, x: int, y: int, sign: int, lead: int) -> bool:
        """Whether `sign * x + lead > sign * y` is certain. If so, cite the weakest bounds that show it."""
        least, most = self.least(x, sign), -self.least(y, -sign)
        if least + lead <= most:
            return False
        if least == self.given_least(x, sign):
            most = least + lead - 1
        self.cite_least(x, sign, most + 1 - lead)
        self.cite_least(y, -sign, -most)
        return True

    def _cite_bound(self, key: int, value: int) -> None:
        if not self._is_assumed(key, value):
            self._add(self.store.graph.passing(key, value), key, value)

    def _add(self, event: int, key: int, value: int) -> None:
        if event != ROOT:
            self.cited.add(self.store.graph, event, key, value)

    def _is_assumed(self, key: int, value: int) -> bool:
        return key >> 2 == self.assumed >> 2 and implies(self.assumed, self.value, key, value)

    def _low_before(self, time: int, variable: int) -> int:
        low = self.store.graph.bound_before(time, key_of(variable, ABOVE), self.store.low(variable))
        if self.assumed == key_of(variable, ABOVE):
            return max(low, self.value + 1)
        return self.value if self.assumed == key_of(variable, EQUAL) else low

    def _high_before(self, time: int, variable: int) -> int:
        high = self.store.graph.bound_before(time, key_of(variable, AT_MOST), self.store.high(variable))
        if self.assumed == key_of(variable, AT_MOST):
            return min(high, self.value)
        return self.value if self.assumed == key_of(variable, EQUAL) else high
