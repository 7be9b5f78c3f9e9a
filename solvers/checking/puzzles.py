"""Checking a puzzle: a glance in the interpreter, then every position in machine code, or else a wider sample."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random

import numpy as np

from modeling.arrays import Floats
from modeling.errors import SpecError
from modeling.expressions.nodes import Node
from modeling.meter import METER, Stopped
from modeling.rules.checks import Survey, survey_of
from modeling.rules.claims import Claim, Claims, false_way_back
from modeling.rules.sample import Sample
from modeling.rules.search import SearchModel
from solvers.checking import audit
from solvers.checking.atlas import SAMPLE_SECONDS, Atlas, empty_atlas, fill, time_share
from solvers.checking.refutation import add_cheapest_plans
from solvers.core.budget import RULES_SECONDS, Budget
from solvers.search.adapters import LoweredWorld, ObjectWorld
from solvers.search.heuristics import OwnHeuristic
from solvers.search.problem import FullProblem
from solvers.search.run import Effort, GaveUp, Path, SearchRun, explaining_faults
from solvers.search.space import World

_GLANCE = 750  # positions, which take about as long as loading machine code
_MOST_MOVES = 5_000_000
_WIDER_SAMPLE = 20_000
_VAST = 1e300  # stands for an infinite estimate, whose differences would not be numbers


def check_puzzle(model: SearchModel, budget: Budget, seed: int) -> Survey:
    check = _Check(model, budget, seed)
    with suppress(Stopped, GaveUp):
        check.sample_up_to(_GLANCE)
        is_done = check.sample.exhaustive and check.claims.are_settled() and not check.sample.faults_past_goals
        if not is_done and not check.audit():
            check.sample_up_to(_WIDER_SAMPLE, backward=True)
            check.refute()
    return check.survey()


class _Check:
    def __init__(self, model: SearchModel, budget: Budget, seed: int) -> None:
        self.model, self.budget = model, budget
        self.sample = Sample(model, Random(seed))
        self.claims = Claims(self.sample)
        self.atlas: Atlas | None = None
        self.note: str | None = None
        self.fallback: str | None = None

    def sample_up_to(self, positions: int, backward: bool = False) -> None:
        seconds = min(SAMPLE_SECONDS, time_share(self.budget, 0.2) or SAMPLE_SECONDS)
        try:
            self.sample.explore(positions, seconds, backward)
        finally:
            self.claims.test_heuristics()
        self.claims.test_way_back(seconds)

    def audit(self) -> bool:
        """Map the positions and test the claims on them. True if they were all the positions."""
        run = self._run(None)
        self.atlas = atlas = empty_atlas(run.world, self.budget)
        try:
            self.note = fill(atlas, self.model, run.world, self.budget, _MOST_MOVES)
        except SpecError as fault:
            if not atlas.passes_goals:
                raise
            self.sample.faults_past_goals.append(fault)
            self.note = "a rule fails past a goal"
        for name, formula in self.model.heuristics.items():
            h = self._estimates(formula, run.world, atlas)
            self._judge(self.claims.admissible(name), partial(audit.overestimate, run, atlas, h), run.world, atlas)
            self._judge(self.claims.consistent(name), partial(audit.sudden_drop, atlas, h), run.world, atlas)
        if self.model.backward and (claim := self.claims.way_back()).holds is None:
            self.claims.record(claim, atlas.expanded(), self._one_way_move(run, atlas), atlas.is_complete)
        return atlas.is_complete

    def refute(self) -> None:
        names = enumerate(self.model.heuristics)
        if undecided := [column for column, name in names if self.claims.admissible(name).holds is None]:
            try:
                add_cheapest_plans(self.sample, undecided, self.budget)
            finally:
                self.claims.test_heuristics()

    def survey(self) -> Survey:
        with METER.stopping_when(None):
            survey = survey_of(self.sample, self.claims)
        meets_a_goal = bool(self.sample.goals)
        if self.atlas and self.atlas.is_complete:
            survey.positions, survey.exhaustive = self.atlas.nodes, True
            meets_a_goal = bool(self.atlas.is_goal.any())
        elif self.atlas and not survey.exhaustive:
            survey.positions = max(survey.positions, self.atlas.expanded())
            survey.note = "; ".join(filter(None, [self.note, self.fallback])) or None
        if merged := self.claims.merged_state:
            survey.exhaustive = False
            survey.note = f"positions that differ in {', '.join(merged)} were merged, since it is `in_key: false`"
        if survey.exhaustive and not meets_a_goal:
            survey.warnings.append(SpecError("no goal can be reached from the start", self.model.goal.place))
        return survey

    def _estimates(self, heuristic: Node | OwnHeuristic, world: World, atlas: Atlas) -> Floats:
        if not isinstance(heuristic, OwnHeuristic):
            with explaining_faults(self.model, heuristic):
                return audit.estimates(self._run(heuristic), atlas)
        h = np.zeros(atlas.nodes)
        for node in range(atlas.nodes):
            METER.poll()
            h[node] = heuristic(world.state(atlas.graph.states[node]))
        return h.clip(-_VAST, _VAST)

    def _judge(self, claim: Claim, suspect: Callable[[], Path], world: World, atlas: Atlas) -> None:
        if claim.holds is None and (path := suspect()):
            self.sample.follow(list(map(world.state, path)))
            self.claims.test_heuristics()
        else:
            self.claims.record(claim, atlas.expanded(), None, atlas.is_complete)

    def _one_way_move(self, run: SearchRun, atlas: Atlas) -> SpecError | None:
        for node in audit.one_way_suspects(run, atlas, both_ways=not self.model.spec.reversible):
            position = run.world.state(atlas.graph.states[node])
            if counterexample := false_way_back(self.model, self.model.actions(position), position):
                return counterexample
        return None

    def _run(self, heuristic: Node | None) -> SearchRun:
        METER.poll()
        with self.budget.compiling():
            world = self.budget.abandoning(partial(self._world, heuristic), RULES_SECONDS)
        return SearchRun(world, self.budget, Effort(self.budget.pulse), None, native=True)

    def _world(self, heuristic: Node | None) -> World:
        from solvers.native.rules import NotLowered

        try:
            for formula in self.model.heuristics.values():  # all the worlds must pack states alike
                if not isinstance(formula, OwnHeuristic):
                    LoweredWorld(self.model, formula, self.budget.memory_bytes)
            return LoweredWorld(self.model, heuristic, self.budget.memory_bytes)
        except NotLowered as reason:
            self.fallback = reason.remark
            problem = FullProblem(self.model)
            if heuristic:
                problem.heuristic = partial(self.model.number_of, heuristic, role="a heuristic")
            return ObjectWorld(problem)
