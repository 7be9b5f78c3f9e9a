"""Answers a question about a constraint model: grounds it for a backend, runs that, and says what is proved."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Literal

from modeling.constraints.flat import FlatModel
from modeling.constraints.grounding.costs import Grounding
from modeling.constraints.grounding.grounder import grounding_of
from modeling.constraints.model import ConstraintModel
from modeling.constraints.symmetry import generators_of, group_of
from modeling.errors import SpecError
from modeling.expressions.values import to_json
from modeling.spec.fingerprint import fingerprint
from modeling.spelling import option
from solvers.constraint.collector import Collector, as_json, broken_as_json
from solvers.constraint.incumbent import Incumbent, gap_between
from solvers.constraint.job import ConstraintEngine, Job, Outcome
from solvers.core.question import Question
from solvers.core.request import ANYTIME_SECONDS, Request
from solvers.core.result import Result, Status
from solvers.core.trace import Trace


def answer(model: ConstraintModel, request: Request) -> Result:
    return answer_with(request.backend.load(), model, request)


def grounded(model: ConstraintModel, request: Request, native: frozenset[type]) -> FlatModel:
    return _grounding(model, request, native).flat


def _grounding(model: ConstraintModel, request: Request, native: frozenset[type]) -> Grounding:
    if native not in request.shared:
        with request.budget.compiling("grounding"):
            request.shared[native] = grounding_of(model, native)
    grounding: Grounding = request.shared[native]
    return grounding


def answer_with(engine: ConstraintEngine, model: ConstraintModel, request: Request) -> Result:
    question, backend = request.question, request.backend
    if backend.anytime:
        request.budget.allow_at_most(ANYTIME_SECONDS)
    flat, generators = grounded(model, request, engine.NATIVE), generators_of(model)
    if question.unique and not generators:
        raise SpecError(f"{option('unique')} counts by the spec's `symmetries`, and it declares none")
    collector = Collector(model, request, generators)
    job = Job(
        flat=replace(flat, objective=None) if question.enumerates else flat,
        goal=_goal(model, question),
        report=collector.take if question.enumerates else collector.keep_first,
        budget=request.budget,
        seed=question.seed,
        workers=question.workers,
        cluster=question.cluster,
        checkpoint=Path(question.checkpoint) if question.checkpoint else None,
        fingerprint=fingerprint(model.spec) if question.checkpoint else "",
        formulation=question.formulation,
        depth=question.depth,
        symmetries=cache(partial(group_of, generators, flat)),
        report_leaders=collector.take_leaders if question.unique else None,
        trace=Trace() if question.trace else None,
        describe=model.describe,
    )
    incumbent = None
    if job.goal == "optimum":
        cost = _grounding(model, request, engine.NATIVE).costs[0]
        incumbent = Incumbent(flat, cost, model.sign, request.budget, question.gap, collector.announce)
        job = replace(job, report=incumbent.report, report_bound=incumbent.report_bound)
    outcome = engine.run(job, request.options)
    result = Result(
        status="unknown", backend=backend.name, note=outcome.note, stats=dict(outcome.stats), trace=job.trace
    )
    if incumbent:
        return _optimised(result, collector, outcome, request, incumbent)
    return (_enumerated if question.enumerates else _single)(result, collector, outcome, request)


def _goal(model: ConstraintModel, question: Question) -> Literal["first", "optimum", "all", "count"]:
    if question.enumerates:
        return "all" if question.lists or question.limit else "count"
    return "optimum" if model.optimises else "first"


def _enumerated(result: Result, collector: Collector, outcome: Outcome, request: Request) -> Result:
    result.count = collector.count if outcome.count is None else outcome.count
    result.complete = outcome.complete and not collector.cut_short
    result.status = "solved" if result.count else "unsatisfiable" if result.complete else "unknown"
    result.solutions = collector.solutions if request.question.lists and not request.question.on_solution else None
    return result


def _single(result: Result, collector: Collector, outcome: Outcome, request: Request) -> Result:
    if collector.best is None:
        result.status = "unsatisfiable" if outcome.complete else "unknown"
        return result
    (assignment, verdict), model = collector.checked(collector.best), collector.model
    status: Status = "optimal" if model.optimises and outcome.complete else "solved"
    result.status, result.solution, result.objective = status, as_json(assignment), to_json(verdict.objective)
    result.broken = broken_as_json(verdict) if any(entry.penalty for entry in model.entries) else None
    return result


def _optimised(
    result: Result, collector: Collector, outcome: Outcome, request: Request, incumbent: Incumbent
) -> Result:
    if outcome.complete:
        incumbent.prove()
    collector.best = incumbent.codes
    _single(result, collector, replace(outcome, complete=outcome.complete or incumbent.is_proved), request)
    if result.status != "unsatisfiable":
        result.bound, result.progress = to_json(collector.model.sign * incumbent.bound), incumbent.progress
    if incumbent.value is not None:
        result.gap = to_json(gap_between(incumbent.value, incumbent.bound))
    return result
