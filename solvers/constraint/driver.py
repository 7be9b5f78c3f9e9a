"""Answers a question about a constraint model: grounds it for a backend, runs that, and says what is proved."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from pathlib import Path

from modeling.constraints.flat import FlatModel
from modeling.constraints.grounding.costs import Grounding
from modeling.constraints.grounding.grounder import grounding_of
from modeling.constraints.grounding.terms import Condition
from modeling.constraints.model import ConstraintModel
from modeling.constraints.symmetry import generators_of, group_of
from modeling.errors import SpecError
from modeling.expressions.values import to_json
from modeling.spec.fingerprint import fingerprint
from modeling.spelling import option
from solvers.constraint.collector import Collector, as_json, broken_as_json
from solvers.constraint.incumbent import Incumbent
from solvers.constraint.job import ConstraintEngine, Job, Outcome
from solvers.constraint.nearness import codes_near
from solvers.constraint.optimising import Optimiser
from solvers.constraint.projection import elements_of, project
from solvers.core.request import ANYTIME_SECONDS, Request
from solvers.core.result import Result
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
    if request.backend.anytime:
        request.budget.allow_at_most(ANYTIME_SECONDS)
    _check_options(model, request)
    return _Answer(engine, model, request).found()


def _check_options(model: ConstraintModel, request: Request) -> None:
    question, listing = request.question, f"{option('all')}, {option('limit')} or {option('count')}"
    given = [name for name in ("optimal", "over", "near") if getattr(question, name) not in (None, False, ())]
    if (question.optimal or question.over) and not question.enumerates:
        raise SpecError(f"{option(given[0])} goes with {listing}")
    if question.optimal and not model.optimises and question.near is None:
        raise SpecError(f"{option('optimal')} needs an objective or a penalty, and the spec has none")
    if question.near is not None and question.enumerates and not question.optimal:
        raise SpecError(f"{option('near')} gives one solution", None, f"for all the nearest, add {option('optimal')}")
    if question.gap is not None and question.enumerates:
        raise SpecError(f"{option('gap')} is for one solution, so it does not go with {listing}")
    if given and (question.cluster or question.checkpoint):
        raise SpecError(f"{option(given[0])} takes no {option('cluster')} or {option('checkpoint')}")
    if question.unique and (question.over or question.near is not None):
        raise SpecError(f"{option('unique')} compares whole solutions, so it takes no {option(given[-1])}")
    if not request.backend.grounds and (given or (model.lists_objectives and not question.enumerates)):
        what = option(given[0]) if given else "a list of objectives"
        raise SpecError(f"{what} needs a built-in backend, since it adds constraints to the spec's")


class _Answer:
    """One question may take several runs of the engine."""

    def __init__(self, engine: ConstraintEngine, model: ConstraintModel, request: Request) -> None:
        self.engine, self.model, self.request, self.question = engine, model, request, request.question
        question = request.question
        self.projected = elements_of(model, question.over or ())
        self.near = None if question.near is None else codes_near(model, question.near)
        native = engine.NATIVE | getattr(request.options, "also_native", frozenset())
        self.grounding, generators = _grounding(model, request, native), generators_of(model)
        if question.unique and not generators:
            raise SpecError(f"{option('unique')} counts by the spec's `symmetries`, and it declares none")
        self.collector = Collector(model, request, generators)
        self.job = Job(
            flat=self.grounding.flat,
            goal="first",
            report=self.collector.keep_first,
            budget=request.budget,
            seed=question.seed,
            workers=question.cores,
            cluster=question.cluster,
            checkpoint=Path(question.checkpoint) if question.checkpoint else None,
            fingerprint=fingerprint(model.spec) if question.checkpoint else "",
            formulation=question.formulation,
            depth=question.depth,
            symmetries=cache(partial(group_of, generators, self.grounding.flat)),
            trace=Trace() if question.trace else None,
            log=partial(print, file=sys.stderr) if question.log else None,
            arrays=model.numbering(),
            describe=model.describe,
            spec=model,
        )
        self.result = Result(status="unknown", backend=request.backend.name, trace=self.job.trace)

    def found(self) -> Result:
        question, result = self.question, self.result
        result.optimal, result.over = question.optimal or None, list(question.over or ()) or None
        result.near = None if question.near is None else dict(question.near)
        if question.enumerates:
            self._enumerate()
        elif self.model.optimises or self.near:
            self._optimise()
        elif self._run(self.job).complete and self.collector.best is None:
            result.status = "unsatisfiable"
        elif self.collector.best is not None:
            self._show(self.collector.best)
        if result.status == "unknown" and not question.enumerates and not self.request.budget.interrupted:
            self._note(advice(self.model, self.request))
        return result

    def _run(self, job: Job) -> Outcome:
        """Each run has a tree of its own, and the first is the one that is traced."""
        if self.result.trace is not None and self.job.trace is None:
            self.result.trace.stop("the question took more searches than this one")
        outcome = self.engine.run(replace(job, trace=self.job.trace), self.request.options)
        self.job, stats = replace(self.job, trace=None), self.result.stats
        for name, value in outcome.stats.items():
            earlier = stats.get(name, 0)
            stats[name] = value + earlier if isinstance(value, int) and isinstance(earlier, int) else value
        self._note(outcome.note)
        return outcome

    def _note(self, text: str | None) -> None:
        if text and text not in (self.result.note or ""):
            self.result.note = "; ".join(filter(None, [self.result.note, text]))

    def _show(self, codes: Sequence[int]) -> None:
        result, (assignment, verdict) = self.result, self.collector.checked(codes)
        result.status, result.solution, result.objective = "solved", as_json(assignment), to_json(verdict.objective)
        result.broken = broken_as_json(verdict) if any(entry.penalty for entry in self.model.entries) else None

    def _optimise(self) -> list[Condition] | None:
        """What makes a solution as good as the best, once that is proved."""
        grounding, question, result = self.grounding, self.question, self.result
        costs = [*([grounding.changes(self.near)] if self.near else []), *(cost.exact for cost in grounding.costs)]
        floors, first = list(map(grounding.least, costs)), len(costs) - len(grounding.costs)
        announce = (lambda codes: None) if question.enumerates else self.collector.announce
        best = Incumbent(floors, first, self.model.sign, self.request.budget, announce)
        hints = {**grounding.flat.hints, **{at: code for at, code in (self.near or {}).items() if code is not None}}
        job = replace(self.job, goal="optimum", symmetries=(lambda: None) if first else self.job.symmetries)
        optimiser = Optimiser(grounding, costs, best, job, self._run, hints, question.gap or 0)
        optimiser.tolerance = Fraction(0) if question.optimal else optimiser.tolerance
        optimiser.optimise()
        if optimiser.is_unsatisfiable:
            result.status = "unsatisfiable"
            return None
        if grounding.costs:
            result.bound, result.progress = best.shown(best.bounds[best.open_rank]), best.progress
        if best.codes is None:
            return None
        self._show(best.codes)
        result.gap = to_json(best.gap(best.open_rank)) if grounding.costs else None
        result.changed = int(best.values[0]) if first else None
        if first and not best.is_proved(0):
            self._note(f"fewer changes may do, though no fewer than {best.bounds[0]}")
        if not all(map(best.is_proved, range(len(costs)))):
            return None
        result.status = "optimal"
        return list(map(grounding.at_most, costs, best.values)) if question.optimal else []

    def _enumerate(self) -> None:
        question, collector, result = self.question, self.collector, self.result
        conditions = self._optimise() if question.optimal else []
        outcome = Outcome(result.status == "unsatisfiable")
        if conditions is None and result.status == "solved":
            self._note("the best objective was not proved, so none can be called optimal")
        elif conditions is not None:
            job = replace(self.job, goal="all" if question.lists or question.limit else "count", report=collector.take)
            if question.optimal:  # only the collector verifies that a symmetry keeps the objective
                job = replace(job, symmetries=lambda: None)
            if question.over:
                outcome = Outcome(project(self.grounding, conditions, self.projected, job, self._run))
            else:
                leaders = collector.take_leaders if question.unique and not question.optimal else None
                flat = self.grounding.narrowed(conditions, None, job.flat.hints)
                outcome = self._run(replace(job, flat=flat, report_leaders=leaders))
        result.solution = result.broken = None
        result.count = collector.count if outcome.count is None else outcome.count
        result.complete = outcome.complete and not collector.cut_short
        result.status = "solved" if result.count else "unsatisfiable" if result.complete else "unknown"
        result.solutions = collector.solutions if question.lists and not question.on_solution else None


def advice(model: ConstraintModel, request: Request) -> str:
    """What to try when a search has ended with neither a solution nor a proof that there is none."""
    ideas = [f"a longer {option('time_limit')}"] if request.budget.exhausted() else []
    if not request.backend.complete:
        ideas.append(f"{option('backend', 'cpsat')}, which can also prove that there is no solution")
    ideas.append("a `penalty` on the rules that may be broken")
    if not model.spec.hints:
        ideas.append("`hints` from a known solution")
    return f"to get an answer, try {', '.join(ideas)}, or narrower domains"
