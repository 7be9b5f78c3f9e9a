"""Answers a `kind: search` spec or a user's `Problem` with a plan, which is replayed before it is believed."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from modeling.errors import SpecError
from modeling.meter import METER, Stopped
from modeling.rules.claims import exceeds
from modeling.rules.lines import reached_by
from modeling.rules.protocols import Problem
from solvers.core.backends import BACKENDS
from solvers.core.budget import Budget
from solvers.core.guests import GRACE_SECONDS, Guest
from solvers.core.inputs import is_spec
from solvers.core.question import Question
from solvers.core.request import Request
from solvers.core.result import Result, Stats
from solvers.core.trace import Trace
from solvers.search.escalation import SHORT_TRY, Escalation, Guide, Written
from solvers.search.heuristics import OwnHeuristic, chosen_heuristic
from solvers.search.plans import BrokenPlan, one_way_move, overestimate, replayed
from solvers.search.policy import policy_of
from solvers.search.problem import FullProblem, Step, total_cost
from solvers.search.run import GaveUp, explaining_faults

_EXACT_COSTS = 2**53  # kernels add costs as doubles
_PROOF_WORK = 10_000_000  # nodes, or a few seconds
_PROOF_SHARE = 4  # and so many times what finding the plan took


class Found(NamedTuple):
    states: list[Any]
    """Those on the way to a goal, if the search found one."""
    is_finished: bool
    """The search ran to its end."""
    stats: Stats


def answer(model: Problem[Any], request: Request, is_default: bool = False) -> Result:
    planner = Planner(model, request, is_default)
    if not planner.own:
        return planner.judged(planner.search())
    with Guest(request.budget, GRACE_SECONDS) as guest, suppress(Stopped):
        return planner.judged(guest.do(METER.stopping_when(request.budget.exhausted)(planner.search)))
    return Result(status="unknown", backend=request.backend.name, note="the heuristic did not return")


def answer_unprompted(model: Problem[Any], question: Question, budget: Budget) -> Result:
    """With no backend named. A spec that a short try does not finish gets a derived heuristic."""
    has_one = chosen_heuristic(model, None) if is_spec(model) else hasattr(model, "heuristic")
    name = "iddfs" if question.depth is not None else "astar" if question.heuristic or has_one else "ucs"
    return answer(model, Request.to(BACKENDS[name], question, budget), is_default=question.depth is None)


class Planner:
    def __init__(self, model: Problem[Any], request: Request, is_default: bool = False) -> None:
        self.request, self.backend, self.budget = request, request.backend, request.budget
        self.problem, self.guide, self.is_default = FullProblem(model), Guide(model, request.budget), is_default
        self.spec, self.notes = self.guide.spec, self.guide.notes
        given, is_informed = request.question.heuristic, self.backend.uses_heuristic
        own = None if isinstance(given, str | None) else OwnHeuristic(given, model)
        chosen = None if own else chosen_heuristic(model, given)
        self.own, chosen = (own, chosen) if is_informed else (None, None)
        self.formula = None if isinstance(chosen, str) else chosen
        self.derived = chosen if isinstance(chosen, str) else None
        if own:
            self.problem.heuristic = own
        elif self.spec and self.formula:
            self.problem.heuristic = partial(self.spec.number_of, self.formula, role="a heuristic")
        self.is_guided = is_informed and bool(own or (self.formula if self.spec else hasattr(model, "heuristic")))
        """By a heuristic that might overestimate."""
        self.trace = Trace() if request.question.trace else None
        self.reopens = policy_of(request.options).reopens
        self._work = 0

    def search(self) -> Found:
        """By the backend's engine."""
        request, began = self.request, self.budget.search_seconds()
        written = Written(self.problem.heuristic, self.formula) if self.is_guided else None
        search = Escalation(self.guide, self.backend, written, request.options, request.question.depth, self.trace)
        if self.is_default and not self.own:
            search.first_try, search.picks_backend = SHORT_TRY, True
        if self.spec:
            with reached_by(self.spec, []):  # these come before any kernel
                self.problem.is_goal(self.spec.initial)
                if self.formula:
                    self.problem.heuristic(self.spec.initial)
        try:
            with explaining_faults(self.spec, self.formula):
                self.derive()
                states, is_finished = search.states(), True
        except GaveUp as stop:
            self.notes.append(str(stop))
            states, is_finished = list(stop.path), False
        self.backend, self.trace, self._work = search.backend, search.trace, search.work
        return Found(states, is_finished, {"seconds": self.budget.search_seconds() - began, **search.stats})

    def derive(self) -> None:
        """If the chosen heuristic is a derived one, build its first tables."""
        if self.derived:
            self.guide.derive(self.derived)
            self.problem.heuristic = self.guide.estimator(None)

    def judged(self, found: Found) -> Result:
        """What a search has found, replayed, and proved as far as it can be."""
        states, is_finished, stats = found
        result = Result(status="unknown", backend=self.backend.name, stats=stats, trace=self.trace)
        searched = self.budget.search_seconds()
        try:
            self._conclude(result, states, is_finished)
        except GaveUp as reason:
            self.notes.append(str(reason))
        confirming = float(result.stats.get("confirmation_seconds", 0))
        result.stats["replay_seconds"] = self.budget.search_seconds() - searched - confirming
        if derivation := self.guide.derivation:
            result.patterns = derivation.patterns() or None
            result.stats |= {"table_entries": len(derivation.tables.distances), "table_seconds": derivation.seconds}
            self.notes[:0] = filter(None, [derivation.note])
        result.note = "; ".join(dict.fromkeys(self.notes)) or None
        return result

    def _conclude(self, result: Result, states: list[Any], is_finished: bool) -> None:
        try:
            steps = self._adopt(result, states) if states else []
        except BrokenPlan as error:
            if not self.backend.searches_backward:
                raise
            self.notes.append(f"{self._way_back()} is wrong: {error.message}")
            states, steps = [], []
        if result.cost == 0:
            result.status = "optimal"
        elif is_finished and (not states or self._finds_cheapest()) and self._is_exact(result.cost or 0):
            claim = self._claim_behind(result)
            if not claim or self._confirm(result, steps, claim):
                result.status = "unsatisfiable" if result.plan is None else "optimal"

    def _adopt(self, result: Result, states: Sequence[Any]) -> list[Step[Any]]:
        with METER.stopping_when(None):
            steps = replayed(self.problem, states[1:], self.spec.describe if self.spec else repr, self.budget)
            plan = [str(step.action) if self.spec else step.action for step in steps]
        result.status, result.plan, result.cost = "solved", plan, total_cost(steps)
        return steps

    def _finds_cheapest(self) -> bool:
        return self.backend.optimal == "yes" or (
            self.backend.optimal == "with equal costs" and self.guide.uniform_cost is not None
        )

    def _is_exact(self, cost: float) -> bool:
        """Whether the search could tell states and costs apart. If not, a note says why."""
        if self.spec and (unkeyed := self.spec.unkeyed_influences()):
            self.notes.append(
                f"nothing is proved, since the rules depend on {', '.join(unkeyed)}, which is `in_key: false`"
            )
            return False
        if cost >= _EXACT_COSTS:
            self.notes.append("costs this large are compared only approximately")
        return cost < _EXACT_COSTS

    def _claim_behind(self, result: Result) -> str | None:
        """What the search has taken on trust, if its proof needs anything."""
        if self.backend.searches_backward:
            return f"{self._way_back()} is right"
        # A heuristic only orders a search that exhausts the space. But IDA* never passes an infinite estimate,
        # which Python can give and a spec cannot.
        may_prune = result.plan is not None or (self.backend.prunes_by_heuristic and not self.formula)
        claim = "the heuristic never overestimates" if self.reopens else "the heuristic is consistent"
        return claim if self.is_guided and may_prune else None

    def _way_back(self) -> str:
        if not self.spec:
            return "the way back, by `goals` and `predecessors`,"
        return "`reversible`" if self.spec.spec.reversible else "`backward`"

    def _confirm(self, result: Result, steps: list[Step[Any]], claim: str) -> bool:
        """Whether the answer is proved without the claim. A better plan takes its place, and is then proved too."""
        cost, answer = (math.inf, "there is no plan") if result.cost is None else (result.cost, "it is optimal")
        try:
            with explaining_faults(self.spec):
                rival = self._rival(cost, result.stats)
        except (GaveUp, Stopped) as stop:
            reason = self.budget.why_stopped() if self.budget.exhausted() else str(stop).partition(":")[0]
            doubt = f"{answer} if {claim}, and a search without that claim did not finish: {reason}"
            self.notes.append(self._refutation(steps) or f"{doubt}; ucs needs no such claim")
            return False
        better = Result(status="unknown", backend=result.backend)
        better_steps = self._adopt(better, rival) if rival else []
        if better.cost is not None and exceeds(cost, better.cost):
            if not self.reopens:  # what it finds without reopening is what was asked for
                self.notes.append(f"another plan costs {better.cost}, so it is false that {claim}")
                return False
            found = "no plan" if result.plan is None else f"a plan that costs {cost}"
            self.notes.append(self._refutation(better_steps) or f"it is false that {claim}")
            self.notes.append(f"{self.backend.name} found {found}, and this one comes from a search without that claim")
            result.status, result.plan, result.cost = better.status, better.plan, better.cost
            return self._is_exact(better.cost)
        self.notes += filter(None, [self._refutation(steps)])
        return True

    def _rival(self, cost: float, stats: Stats) -> list[Any]:
        """The states of the cheapest plan, if that costs less than this, by a search that takes nothing on trust.

        Only a search forward from the start will do. A heuristic that is consistent on every state seen may still
        overestimate just beyond them, and no test near a plan shows that no other move lacks its way back.
        """
        search = Escalation(self.guide, BACKENDS["astar"], cost=cost, first_try=SHORT_TRY)
        search.picks_backend = self.is_default
        if not (self.is_default and self.spec and self.budget.seconds):
            search.most_work = _PROOF_WORK + _PROOF_SHARE * self._work if self.spec else SHORT_TRY
        began = self.budget.search_seconds()
        try:
            return search.states()
        finally:
            stats["confirmation_nodes"] = search.stats.get("nodes", 0)
            stats["confirmation_seconds"] = self.budget.search_seconds() - began

    def _refutation(self, steps: Sequence[Step[Any]]) -> str | None:
        """What a plan shows to be false of the claim behind the search."""
        with suppress(Stopped, SpecError):  # the answer stands, whatever becomes of the claim
            if steps and self.own:
                with Guest(self.budget, GRACE_SECONDS) as guest:
                    return guest.do(partial(overestimate, self.problem, steps))
            if steps and self.is_guided:
                return overestimate(self.problem, steps)
            if steps and self.spec:
                return one_way_move(self.spec, steps)
        return None
