"""The user's constraint engine, or function that takes a `CSP` and returns a solution or yields several."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.checker import Checker
from modeling.constraints.model import ConstraintModel
from modeling.errors import SpecError
from modeling.meter import METER, Stopped
from solvers.bridges.own.calls import calling
from solvers.bridges.own.csp import CSP, NATIVE
from solvers.constraint.collector import WrongSolution
from solvers.constraint.driver import answer_with
from solvers.constraint.job import ConstraintEngine, Job, Outcome
from solvers.core.backends import Backend
from solvers.core.request import Request
from solvers.core.result import Result

_END = object()


def answer(model: ConstraintModel, request: Request) -> Result:
    backend = request.backend
    engine = backend.load() if backend.low_level else _Function(model, request)
    return answer_with(_AsDeclared(engine, backend), model, request)


class _AsDeclared:
    """An engine whose proofs and bounds count only as far as its row declares them."""

    def __init__(self, engine: ConstraintEngine, backend: Backend) -> None:
        self.NATIVE, self._engine, self._backend = engine.NATIVE, engine, backend

    def run(self, job: Job, options: Any) -> Outcome:
        has_found, is_optimal = False, self._backend.optimal != "no"

        def report(rows: Ints) -> bool:
            nonlocal has_found
            has_found = has_found or len(rows) > 0
            return job.report(rows)

        report_bound = job.report_bound if is_optimal else lambda bound: True
        outcome = self._engine.run(replace(job, report=report, report_bound=report_bound), options)
        claims_best = job.goal == "optimum" and has_found
        if not outcome.complete or (is_optimal if claims_best else self._backend.complete):
            return outcome
        note = f"{self._backend.name} ran to its end, but is not declared {'optimal' if claims_best else 'complete'}"
        return replace(outcome, complete=False, note=note)


class _Function:
    NATIVE = NATIVE

    def __init__(self, model: ConstraintModel, request: Request) -> None:
        self._model, self._request, self._checker = model, request, Checker(model)

    def run(self, job: Job, options: Any) -> Outcome:
        csp = CSP(self._model, job.flat)
        with suppress(Stopped), calling(self._request) as (function, do):
            given = do(lambda: function(csp))
            is_values = isinstance(given, list | tuple) and not all(isinstance(each, Mapping) for each in given[:1])
            is_single = is_values or isinstance(given, Mapping | str) or not isinstance(given, Iterable | None)
            solutions = iter([given]) if is_single else do(lambda: iter(() if given is None else given))
            is_finished = self._report(job, csp, solutions, do)
            if is_single and job.goal in ("all", "count"):
                return Outcome(False, note="it returned one solution, and to count them it must yield each")
            return Outcome(is_finished)
        return Outcome(False)

    def _report(self, job: Job, csp: CSP, solutions: Iterator[object], do: Callable[..., Any]) -> bool:
        """Whether they ran out. Every one is checked, even for a count."""
        seen: set[tuple[int, ...]] = set()
        least = math.inf
        while not job.budget.exhausted():
            if (solution := do(lambda: next(solutions, _END))) is _END:
                return not job.budget.exhausted()  # it may have ended because the time was up
            codes = self._checked(csp, solution)
            if job.goal in ("all", "count"):
                if codes in seen:
                    raise WrongSolution(f"the backend gives a solution twice: {str(solution)[:200]}")
                seen.add(codes)
            elif job.flat.objective is not None:
                if (cost := job.flat.completed(codes)[job.flat.objective]) >= least:
                    continue
                least = cost
            if not job.report(np.array([codes], np.int64)):
                break
        return False

    def _checked(self, csp: CSP, solution: object) -> tuple[int, ...]:
        try:
            codes = csp.codes(solution)
        except SpecError as error:
            raise WrongSolution(f"the backend's solution fails its check: {error.message}") from None
        with METER.stopping_when(None):
            verdict = self._checker.verdict(self._model.assignment(codes))
        if verdict.complaints:
            raise WrongSolution(f"the backend's solution fails its check: {verdict.complaints[0]}")
        return codes
