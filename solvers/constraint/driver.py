"""Answers a question about a constraint model: grounds it for a backend, runs that, and says what is proved."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from typing import Literal

from modeling.constraints.flat import AllDifferent, FlatModel
from modeling.constraints.grounding import ground
from modeling.constraints.model import ConstraintModel
from modeling.constraints.symmetry import generators_of, group_of
from modeling.errors import SpecError
from modeling.expressions.values import to_json
from modeling.spec.fingerprint import fingerprint
from solvers.backends import BACKENDS, Backend
from solvers.constraint.findings import Findings, as_json, broken_as_json
from solvers.constraint.job import Job, Outcome
from solvers.question import Question
from solvers.result import Result, Status
from solvers.solving import Request, limit_local_search
from solvers.trace import Trace

Grounded = Callable[[frozenset[type]], FlatModel]

_SMALL_MODEL = 400  # variables, helpers included
_PROBE_NODES = 1500  # about what the plain engine visits while CP-SAT would be loading
_VAST_MODEL = 250_000  # variables times values


def answer(model: ConstraintModel, request: Request) -> Result:
    grounded = cache(partial(_grounded, model, request))
    if request.backend:
        return _run(model, request, request.backend, grounded)
    name, why = _choice(model, request, grounded)
    if name == "min-conflicts":
        limit_local_search(request.budget)
    if name == "probe":
        with request.budget.node_limit(_PROBE_NODES):
            result = _run(model, request, BACKENDS["backtracking"], grounded)
        if result.status != "unknown" or request.budget.exhausted():
            return replace(result, note="chosen because the model is small")
        name = "cpsat"
    result = _run(model, request, BACKENDS[name], grounded)
    return replace(result, note=result.note or f"chosen {why}")


def _grounded(model: ConstraintModel, request: Request, native: frozenset[type]) -> FlatModel:
    with request.budget.compiling("grounding"):
        return ground(model, native)


def _choice(model: ConstraintModel, request: Request, grounded: Grounded) -> tuple[str, str]:
    question = request.question
    if question.formulation:
        return "dfs" if question.formulation == "incremental" else "min-conflicts", "for this formulation"
    if question.depth is not None:
        return "dls", "for --depth"
    if question.enumerates or question.trace:
        return "backtracking", "for its trace" if question.trace else "because it enumerates fastest"
    if model.optimises:
        return "cpsat", "because it is strongest at optimising"
    flat = grounded(BACKENDS["backtracking"].load().NATIVE)
    if len(flat.low) <= _SMALL_MODEL:
        return "probe", "because a short try at backtracking did not settle it"
    width = float((flat.high - flat.low).mean()) + 1
    only_different = not flat.definitions and all(isinstance(c, AllDifferent) for c in flat.constraints)
    if only_different and len(flat.low) * width > _VAST_MODEL and width >= len(flat.low):
        return "min-conflicts", "because the model is too large for complete search"
    return "cpsat", "because the model is large"


def _run(model: ConstraintModel, request: Request, backend: Backend, grounded: Grounded) -> Result:
    question = request.question
    with request.budget.compiling("loading the backend"):
        module = import_module("solvers.search.formulations") if backend.family == "search" else backend.load()
        options = request.options or backend.options("")
    flat, generators = grounded(module.NATIVE), generators_of(model)
    if question.unique and not generators:
        raise SpecError("--unique counts by the spec's `symmetries`, and it declares none")
    findings = Findings(model, request, generators)
    job = Job(
        flat=replace(flat, objective=None) if question.enumerates else flat,
        goal=_goal(model, question),
        report=findings.take if question.enumerates else findings.keep_best,
        budget=request.budget,
        seed=question.seed,
        workers=question.workers,
        cluster=question.cluster,
        checkpoint=question.checkpoint,
        fingerprint=fingerprint(model.spec) if question.checkpoint else "",
        formulation=question.formulation,
        depth=question.depth,
        symmetries=cache(partial(group_of, generators, flat)),
        report_leaders=findings.take_leaders if question.unique else None,
        trace=Trace() if question.trace else None,
        describe=model.describe,
    )
    outcome = module.run(backend.name, job) if backend.family == "search" else module.run(job, options)
    result = Result(
        status="unknown", backend=backend.name, note=outcome.note, stats=dict(outcome.stats), trace=job.trace
    )
    return (_enumerated if question.enumerates else _single)(result, findings, outcome, request)


def _goal(model: ConstraintModel, question: Question) -> Literal["first", "optimum", "all", "count"]:
    if question.enumerates:
        return "all" if question.lists or question.limit else "count"
    return "optimum" if model.optimises else "first"


def _enumerated(result: Result, findings: Findings, outcome: Outcome, request: Request) -> Result:
    result.count = findings.count if outcome.count is None else outcome.count
    result.complete = outcome.complete and not findings.cut_short
    result.status = "solved" if result.count else "unsatisfiable" if result.complete else "unknown"
    result.solutions = findings.solutions if request.question.lists and not request.on_solution else None
    return result


def _single(result: Result, findings: Findings, outcome: Outcome, request: Request) -> Result:
    if findings.best is None:
        result.status = "unsatisfiable" if outcome.complete else "unknown"
        return result
    (assignment, verdict), model = findings.checked(findings.best), findings.model
    status: Status = "optimal" if model.optimises and outcome.complete else "solved"
    result.status, result.solution, result.objective = status, as_json(assignment), to_json(verdict.objective)
    result.broken = broken_as_json(verdict) if any(entry.penalty for entry in model.entries) else None
    return result
