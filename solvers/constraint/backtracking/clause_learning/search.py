"""Conflict-driven search, which can be left at any point and resumed.

loop:
    if propagation fails:                               # _propagate
        learn a clause; if it is empty, stop            # _backjump
        go back to where it has one literal left, and assert that
    elif it is time to restart: go back to the root
    elif all variables are assigned: record a solution
    else: decide a predicate                            # _decide
"""

from dataclasses import dataclass

from modeling.arrays import Ints
from solvers.constraint.backtracking.agenda import NOTHING
from solvers.constraint.backtracking.branching import NO_VALUE, NO_VARIABLE, Branching
from solvers.constraint.backtracking.clause_learning.activity import NO_SLOT, Activity
from solvers.constraint.backtracking.clause_learning.analysis import NO_CLAUSE, Analysis
from solvers.constraint.backtracking.clause_learning.database import Database, grown, make_true
from solvers.constraint.backtracking.clause_learning.implications import BY_CLAUSE, DECIDED, KEY, NOBODY, key_of
from solvers.constraint.backtracking.clause_learning.recording import RecordingStore
from solvers.constraint.backtracking.decisions import ABOVE, AT_MOST, impose
from solvers.constraint.backtracking.propagation import CONSISTENT, FAILED, UNFINISHED, Propagation
from solvers.constraint.backtracking.search import EXHAUSTED, GAVE_UP, PAUSED
from solvers.constraint.backtracking.store import BEYOND
from solvers.constraint.backtracking.weights import Weights
from solvers.core.budget import NO_LIMIT, Pulse
from solvers.core.primitives import highest_bit

# The columns of a level: how long each of these was when the next began.
_TRAIL, _EVENTS, _SET_ASIDE, _CLAUSES = range(4)
LEVEL_COLUMNS = 4
_WORK_OF_A_DECISION, _WORK_OF_AN_EVENT = 8, 4


@dataclass
class LearningSearch:
    store: RecordingStore
    propagation: Propagation
    database: Database
    analysis: Analysis
    activity: Activity
    branching: Branching
    """It chooses where no predicate is active. Its preferred values are the saved phases."""
    weights: Weights
    levels: Ints
    objective: int
    keeps_clauses: bool
    """If not, a clause lasts only while it is the reason for its literal, which is plain backjumping."""
    by_activity: bool = True
    assigns: bool = False
    """Where `x == k` is the most active predicate, assign x, and never only rule out k."""
    saves_phases: bool = True
    ceiling: int = BEYOND
    """The most that the objective may be."""
    target: int = BEYOND
    """A lower ceiling, which is only assumed, by the first decision."""
    restart_unit: int = NO_LIMIT
    restart_at: int = NO_LIMIT
    failure_limit: int = NO_LIMIT
    found: int = 0
    nodes: int = 0
    failures: int = 0
    restarts: int = 0
    levels_skipped: int = 0

    def explore(self, pulse: Pulse, work_limit: int) -> int:
        graph = self.store.graph
        while self._has_room():
            if not self._settle_root():
                return EXHAUSTED
            state = self._propagate(pulse, work_limit)
            if state == FAILED and graph.level == 0:
                self.failures += 1
                return EXHAUSTED
            if graph.has_overflowed:  # at once, as even the root's bounds cannot be read from a graph with gaps
                self._go_back(0)
                return PAUSED
            if state == UNFINISHED:
                return PAUSED
            if state == FAILED:
                self.failures += 1
                if not self._backjump():
                    return EXHAUSTED
            elif self.failures >= self.failure_limit:
                return GAVE_UP
            elif self.failures >= self.restart_at:
                self.restarts += 1
                self.restart_at = self.failures + self.restart_unit * luby(self.restarts + 1)
                self._go_back(0)
            elif not self._decide():
                self._record_solution()
                return PAUSED
        return PAUSED

    def _settle_root(self) -> bool:
        """Take in what has changed outside the search: the ceiling, the clauses to forget, and room for events."""
        store, graph = self.store, self.store.graph
        is_too_high = self.objective != NO_VARIABLE and self.ceiling < self._root_bound(AT_MOST)
        if not (is_too_high or self.database.is_untidy):
            return True
        self._go_back(0)
        graph.cause = DECIDED
        if is_too_high and not store.at_most(self.objective, self.ceiling):
            return False
        return not self.database.is_untidy or self.database.tidy(store)

    def _propagate(self, pulse: Pulse, work_limit: int) -> int:
        """Clauses come before any propagator."""
        store, graph, database, propagation = self.store, self.store.graph, self.database, self.propagation
        while True:
            is_alive = database.propagate(store)
            propagation.work += database.work
            database.work = 0
            if not is_alive:
                return FAILED
            if graph.level == 0:  # what holds at the root needs no reason
                graph.undo(1)
                database.heard = 1
            if propagation.work >= work_limit or pulse.stopped() or 2 * graph.count > len(graph.events):
                return UNFINISHED
            propagator = store.agenda.pop()
            if propagator == NOTHING:
                return CONSISTENT
            graph.cause, graph.emptied = propagator, NOBODY
            if not propagation.run(store, propagator):
                return FAILED

    def _backjump(self) -> bool:
        graph, database = self.store.graph, self.database
        clause = self.analysis.learn()
        if clause == NO_CLAUSE:
            return False
        literals = database.literals_of(clause)
        self.weights.blame(self.analysis.culprits[: len(literals)])
        self.levels_skipped += graph.level - self.analysis.jump - 1
        self._go_back(self.analysis.jump)
        if not self.keeps_clauses:
            clause = database.move_down(clause)
        elif len(literals) > 1:
            database.watch(clause)
        graph.cause = BY_CLAUSE - 2 * clause
        return make_true(self.store, database.literals_of(clause)[0])

    def _go_back(self, level: int) -> None:
        store, graph = self.store, self.store.graph
        if level == graph.level:
            return
        lengths = self.levels[level]
        if self.saves_phases:
            for event in range(int(lengths[_EVENTS]), graph.count):
                self._save_phase(int(graph.events[event, KEY]) >> 2)
        self.propagation.work += _WORK_OF_AN_EVENT * (graph.count - int(lengths[_EVENTS]))
        store.agenda.clear()
        store.trail.undo(int(lengths[_TRAIL]))
        store.trail.level = int(self.levels[level - 1, _TRAIL]) if level > 0 else 0
        graph.undo(int(lengths[_EVENTS]))
        graph.level, self.database.heard = level, graph.count
        self.activity.restore(int(lengths[_SET_ASIDE]))
        if not self.keeps_clauses:
            self.database.count = int(lengths[_CLAUSES])

    def _save_phase(self, variable: int) -> None:
        """Of the values between its bounds, the nearest to the one that it had."""
        preferred, low = self.branching.preferred, self.store.low(variable)
        old = low if preferred[variable] == NO_VALUE else int(preferred[variable])
        preferred[variable] = min(max(old, low), self.store.high(variable))

    def _decide(self) -> bool:
        """Go down one level, unless every variable is assigned."""
        store, graph = self.store, self.store.graph
        key, value = self._choice()
        if key == NOBODY:
            return False
        lengths = self.levels[graph.level]
        lengths[_TRAIL], lengths[_EVENTS] = store.trail.mark(), graph.count
        lengths[_SET_ASIDE], lengths[_CLAUSES] = self.activity.set_aside, self.database.count
        graph.level, graph.cause = graph.level + 1, DECIDED
        self.nodes += 1
        self.propagation.work += _WORK_OF_A_DECISION
        return impose(store, key >> 2, key & 3, value)

    def _choice(self) -> tuple[int, int]:
        store, branching = self.store, self.branching
        if self.objective != NO_VARIABLE and store.low(self.objective) <= self.target < store.high(self.objective):
            return key_of(self.objective, AT_MOST), self.target
        slot = self.activity.most_active(store) if self.by_activity else NO_SLOT
        if slot != NO_SLOT:
            return self._by_phase(int(self.activity.predicates[slot, 0]), int(self.activity.predicates[slot, 1]))
        variable = branching.variable(store, self.weights)
        if variable == NO_VARIABLE:
            return NOBODY, 0
        self.propagation.work += len(branching.candidates)
        relation, value = branching.decision(store, variable)
        return key_of(variable, relation), value

    def _by_phase(self, key: int, value: int) -> tuple[int, int]:
        """The predicate or its negation, whichever the variable's preferred value satisfies."""
        phase = int(self.branching.preferred[key >> 2])
        if key & 3 == AT_MOST:
            return key ^ int(value < phase < NO_VALUE), value
        if self.assigns:
            return key, phase if self.store.contains(key >> 2, phase) else value
        return key ^ int(phase != value), value

    def _record_solution(self) -> None:
        """The store holds it until the search goes on."""
        self.found += 1
        if self.objective != NO_VARIABLE:
            self.ceiling = self.store.low(self.objective) - 1

    def _root_bound(self, relation: int) -> int:
        """The objective's upper bound, or with ABOVE its lower."""
        now = self.store.low(self.objective) if relation == ABOVE else self.store.high(self.objective)
        graph = self.store.graph
        return now if graph.level == 0 else graph.bound_before(1, key_of(self.objective, relation), now)

    def floor(self) -> int:
        """No solution under the ceiling has a lower objective."""
        return self._root_bound(ABOVE)

    def _has_room(self) -> bool:
        graph = self.store.graph
        return (
            self.store.trail.has_room() and graph.level < len(self.levels) and self.database.has_room(len(graph.events))
        )

    def make_room(self) -> None:
        graph = self.store.graph
        if graph.has_overflowed:
            graph.undo(1)
            graph.has_overflowed, self.database.heard, self.database.is_untidy = False, 1, True
            graph.events = grown(graph.events, 2 * len(graph.events))
        elif 2 * graph.count > len(graph.events):
            graph.events = grown(graph.events, 2 * len(graph.events))
        if graph.level == len(self.levels):
            self.levels = grown(self.levels, 2 * graph.level)
        self.store.trail.make_room()
        self.database.make_room(len(graph.events))
        self.analysis.make_room()

    def may_compile(self) -> bool:
        return True


def luby(run: int) -> int:
    """1, 1, 2, 1, 1, 2, 4, 1, ... (Luby, Sinclair and Zuckerman, 1993)."""
    while run & (run + 1) != 0:
        run -= (1 << highest_bit(run)) - 1
    return (run + 1) >> 1
