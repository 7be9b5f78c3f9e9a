"""Run a learning search in plain Python, and check all that it explains and learns against a model's solutions."""

from collections import Counter
from random import Random

import numpy as np

from solvers.constraint.backtracking.clause_learning.assembly import learning_search_of
from solvers.constraint.backtracking.clause_learning.implications import (
    BY_VALUE,
    CAUSE,
    DECIDED,
    KEY,
    LEVEL,
    OLD,
    VALUE,
    implies,
)
from solvers.constraint.backtracking.clause_learning.posting import Posting
from solvers.constraint.backtracking.clause_learning.search import LearningSearch
from solvers.constraint.backtracking.decisions import ABOVE, AT_MOST, EQUAL, UNEQUAL
from solvers.constraint.backtracking.options import Strategy
from solvers.constraint.backtracking.posting import network_of
from solvers.constraint.backtracking.search import EXHAUSTED, search_of
from solvers.core.budget import NO_LIMIT, Budget, Pulse

STRATEGY = Strategy("global", "wdeg", None, restarts=True)


def truth(table, key, value):
    """Of a predicate, in each row of values."""
    column = table[:, key >> 2]
    return [column == value, column != value, column <= value, column > value][key & 3]


def all_values(model, solutions):
    """The solutions with every variable of the network, those that posting adds too."""
    search, rows = search_of(network_of(model, STRATEGY.inference, Budget()), STRATEGY, 0, batch=1), []
    while search.make_room() or search.explore(Pulse(), NO_LIMIT) != EXHAUSTED:
        rows += [search.store.lows().tolist()] * search.found
        search.found = 0
    assert sorted(tuple(row[: model.decisions]) for row in rows) == solutions
    return rows


def extended(row, extras, width):
    row = row + [0] * (width - len(row))
    for target, definition in extras.items():
        row[target] = definition.value(row)
    return row


class Audited(LearningSearch):
    """It decides at random, to meet many failures. At each dead end and solution, every event is explained."""

    def _choice(self):
        store, random = self.store, self.random
        undecided = [variable for variable in self.variables if not store.is_fixed(variable)]
        if not undecided:
            return super()._choice()
        variable = random.choice(undecided)
        values = store.values(variable)
        if store.by_value[variable] and random.random() < 0.6:
            return 4 * variable + random.choice([EQUAL, UNEQUAL, UNEQUAL]), random.choice(values)
        return 4 * variable + random.choice([AT_MOST, ABOVE]), random.choice(values[:-1])

    def _backjump(self):
        self.check_events()
        self.analysis.reasons.of_failure()
        assert not self.where_cited(self.store.graph.count).any(), "a failure's reason"
        is_alive = super()._backjump()
        if is_alive:
            literals = self.database.literals_of(self.database.count - 1).tolist()
            assert np.any([truth(self.table, *literal) for literal in literals], axis=0).all(), "a learned clause"
            self.tally["clauses"] += 1
        return is_alive

    def _record_solution(self):
        self.check_events()
        super()._record_solution()

    def check_events(self):
        graph = self.store.graph
        for event, row in enumerate(graph.events[: graph.count].tolist()):
            if row[LEVEL] == 0 or row[CAUSE] in (DECIDED, BY_VALUE) or row[KEY] >> 2 not in self.variables:
                continue
            for key, value in self.needs(row):
                self.analysis.reasons.of_event(event, key, value)
                assert truth(self.table, key, value)[self.where_cited(event)].all(), f"the reason of {row}"
                self.tally["reasons"] += 1

    def needs(self, row):
        """What the event says, and one weaker predicate that it was the first to make true."""
        key, value, variable = row[KEY], row[VALUE], row[KEY] >> 2
        yield key, value
        if key & 3 in (AT_MOST, ABOVE):
            is_upper = key & 3 == AT_MOST
            weaker = self.random.randint(*sorted([value, row[OLD] - is_upper]))
            yield key, weaker
            if self.store.by_value[variable] and not self.store.has_hole(variable, weaker + is_upper):
                yield 4 * variable + UNEQUAL, weaker + is_upper

    def where_cited(self, time):
        cited, events = self.analysis.reasons.conflict.cited, self.store.graph.events
        holds = np.ones(len(self.table), bool)
        for event, key, value in cited.rows[: cited.count].tolist():
            assert 0 < event < time and events[event, KEY] >> 2 == key >> 2
            assert implies(*events[event, [KEY, VALUE]].tolist(), key, value)
            holds &= truth(self.table, key, value)
        return holds


def audit(model, solutions, seed, dives=6):
    """How many reasons and clauses were checked. Each dive starts with no learned clause."""
    table, tally = all_values(model, solutions), Counter()
    for dive in range(dives):
        posting = Posting(model, STRATEGY.inference, Budget())
        search = Audited(**vars(learning_search_of(posting, STRATEGY, 0)))
        width = len(search.store.narrow)
        search.table = np.array([extended(row, posting.extras, width) for row in table], np.int64).reshape(-1, width)
        search.random, search.tally = Random(f"{seed} {dive}"), tally
        search.variables = sorted({*range(len(model.low)), *search.branching.candidates.tolist(), *posting.extras})
        status = None
        while status != EXHAUSTED and not search.found:
            search.make_room()
            status = search.explore(Pulse(), NO_LIMIT)
        assert tuple(search.store.lows()[: model.decisions].tolist()) in solutions if search.found else not solutions
    return tally
