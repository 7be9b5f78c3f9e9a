"""Shares the work among the neighbourhoods by their recent success, and keeps a complete search going beside them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from random import Random

import numpy as np

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.pacing import Pacer
from solvers.constraint.backtracking.posting import network_of
from solvers.constraint.backtracking.search import search_of
from solvers.constraint.backtracking.store import BEYOND
from solvers.constraint.backtracking.turns import Turns
from solvers.constraint.job import Job
from solvers.constraint.presolve import presolve
from solvers.core.result import Stats
from solvers.local.lns.neighbourhoods import Draw, Neighbourhood, neighbourhoods
from solvers.local.lns.proposing import Proposer
from solvers.local.lns.routing import routing_of
from solvers.local.lns.scheduling import scheduling_of
from solvers.local.lns.structure import Structure
from solvers.local.lns.subproblems import STRATEGY, Solver, Subproblem
from solvers.local.lns.windows import schedule_neighbourhoods

_FIRST_SHARE = 0.1
_STEP = 1.06  # by which a neighbourhood grows when it is searched out, and shrinks when it is not
_FAILURES = 60
_MEMORY = 30_000_000  # the work over which an operator's success fades
_HOPE = 0.15  # the success that an operator is credited with when it has had none
_HOPE_IN_PROPOSALS = 30.0  # annealing improves in bursts, at the end of each run


@dataclass(eq=False)
class _Operator:
    """One way to improve. Work is counted in the propagators' steps, so a seed repeats the search on any machine."""

    name: str
    apply: Callable[[_Operator], object]
    hope: float = _HOPE
    share: float = _FIRST_SHARE
    success: float = 1.0
    due: float = 0.0
    """Its work, each part divided by its weight at the time. The operator with the least goes next."""

    def charge(self, work: int, has_improved: bool) -> None:
        self.success = self.success * 0.5 ** (work / _MEMORY) + has_improved
        self.due += work / (self.hope + self.success)


class Lns:
    def __init__(self, job: Job, waits: bool = False) -> None:
        """With `waits`, nothing is searched in plain Python."""
        self._job, self._waits, self._random = job, waits, Random(job.seed)
        self._flat = presolve(job.flat)
        self._network = network_of(self._flat, STRATEGY.inference, job.budget)
        self._search = search_of(self._network, STRATEGY, job.seed, batch=1)
        pacer = Pacer(self._search, job.budget, waits)
        self._tree = Turns(self._search, pacer, self._flat, replace(job, report=self._found_by_tree), STRATEGY)
        self._tree.learning_share = 1  # in a portfolio, CP-SAT learns too
        self._operators = [_Operator("tree search", self._search_tree)]
        self._is_wanted = True
        self._improvements: Counter[str] = Counter()
        self._neighbourhoods = 0
        self.values: Ints | None = None
        """Of all variables, in the best solution."""
        self.cost = BEYOND
        has_structure = job.goal == "optimum" and any(
            isinstance(c, flat.Tour | flat.Schedule) for c in job.flat.constraints
        )
        readings = (
            read(self._structure, job.seed, job.budget) for read in (routing_of, scheduling_of) if has_structure
        )
        self._proposers: list[Proposer] = list(filter(None, readings))
        self._operators[:0] = [
            _Operator(each.name, partial(self._consider, each), hope=_HOPE_IN_PROPOSALS) for each in self._proposers
        ]

    @property
    def is_complete(self) -> bool:
        return self._tree.is_complete

    @property
    def work(self) -> int:
        solved = self._solver.work if "_solver" in vars(self) else 0
        return self._tree.work + solved + sum(each.work for each in self._proposers)

    @property
    def streak(self) -> int:
        """How many improvements have come from searching neighbourhoods."""
        others = self._operators[: len(self._proposers) + 1]  # the proposers and the tree search
        return self._improvements.total() - sum(self._improvements[each.name] for each in others)

    @property
    def anneals(self) -> bool:
        return any(operator.hope > _HOPE for operator in self._operators)

    def stats(self) -> Stats:
        by = {f"improvements_by_{name.replace(' ', '_')}": count for name, count in self._improvements.items()}
        return {"neighbourhoods": self._neighbourhoods, **by}

    def advance(self) -> bool:
        """Search a little, and say whether there is more to do."""
        operator = min(self._operators, key=lambda operator: operator.due)
        work, cost = self.work, self.cost
        operator.apply(operator)
        operator.charge(self.work - work + 1, self.cost < cost)
        if self.cost < cost:
            self._improvements[operator.name] += 1
        return self._is_wanted

    def adopt(self, decisions: Ints) -> int:
        """Go on from a solution that was found elsewhere, unless it is worse, and give its cost."""
        values, _ = self._solver.best(Subproblem(decisions, np.arange(len(decisions))))
        self._keep(values)
        return BEYOND if values is None else int(values[self._search.objective])

    @cached_property
    def _solver(self) -> Solver:
        return Solver(self._network, self._job.seed, self._job.budget, self._waits)

    @cached_property
    def _structure(self) -> Structure:
        return Structure(self._flat)

    def _search_tree(self, _: _Operator) -> None:
        self._is_wanted = self._tree.advance() and self._is_wanted

    def _found_by_tree(self, rows: Ints) -> bool:
        if self._job.goal == "optimum":
            self._keep(self._tree.values)
        return self._job.report(rows)

    def _consider(self, proposer: Proposer, operator: _Operator) -> None:
        if proposal := proposer.proposal():
            found, _ = self._solver.best(proposal)
            self._offer(found)
            if found is None:  # the model has more to it than the proposer has read
                operator.hope = max(operator.hope / 2, _HOPE / 10)

    def _explore(self, neighbourhood: Neighbourhood, operator: _Operator) -> None:
        """Now and then it takes a solution that is only as good, to move along a plateau."""
        assert self.values is not None
        self._neighbourhoods += 1
        subproblem = neighbourhood(Draw(self.values, operator.share, self._focus(self.values), self._random))
        found, is_exhausted = self._solver.best(subproblem, self.cost - (self._random.random() < 0.3), _FAILURES)
        operator.share = min(operator.share * _STEP, 1.0) if is_exhausted else max(operator.share / _STEP, 1e-6)
        self._offer(found)

    def _focus(self, values: Ints) -> int:
        """Half the time, a decision behind a term of the objective that is above its least."""
        terms, weights, least = self._costs
        costly = terms[weights * values[terms] > least]
        if len(costly) and self._random.random() < 0.5:
            sources = self._structure.sources([int(costly[self._random.randrange(len(costly))])])
            return self._random.choice(sorted(sources))
        return self._random.randrange(self._flat.decisions)

    @cached_property
    def _costs(self) -> tuple[Ints, Ints, Ints]:
        own = [(term, weight) for term, weight in self._structure.costs.items() if self._structure.sources([term])]
        terms, weights = np.array(own, np.int64).reshape(-1, 2).T
        return terms, weights, np.minimum(weights * self._flat.low[terms], weights * self._flat.high[terms])

    def _offer(self, values: Ints | None) -> None:
        cost = self.cost
        self._keep(values)
        if values is not None and self.cost < cost:
            self._is_wanted = self._job.report(values[np.newaxis, : self._flat.decisions])

    def _keep(self, values: Ints | None) -> None:
        if values is None or values[self._search.objective] > self.cost:
            return
        is_first, cost = self.values is None, int(values[self._search.objective])
        if cost < self.cost:
            self._tree.must_beat(values)
        self.values, self.cost = values, cost
        if is_first and self._flat.decisions > 1:
            ways = [
                *neighbourhoods(self._structure, self._job.arrays),
                *schedule_neighbourhoods(self._structure, self._network),
            ]
            due = min(operator.due for operator in self._operators)
            self._operators += [_Operator(name, partial(self._explore, way), due=due) for name, way in ways]
