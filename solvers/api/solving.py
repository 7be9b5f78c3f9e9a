"""Putting a question to a model: finds the backend, and hands over to the driver that its row names."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any, ParamSpec, Protocol

from modeling.errors import SpecError
from modeling.meter import METER, Stopped
from modeling.spelling import option
from solvers.api.defaults import answer_by_default
from solvers.api.running import Account
from solvers.api.user_code import backend_of, is_reference, resolved
from solvers.core.backends import Backend
from solvers.core.budget import Budget
from solvers.core.foreign import name_of
from solvers.core.inputs import kind_of
from solvers.core.question import Question
from solvers.core.refusals import check_applies
from solvers.core.request import Request, drive
from solvers.core.result import Result
from solvers.core.trace import Trace

Options = ParamSpec("Options")


class Solve(Protocol[Options]):
    def __call__(self, model: Any, backend: Any = None, *_: Options.args, **options: Options.kwargs) -> Result: ...


def _taking(declared: Callable[Options, Question]) -> Callable[[Callable[..., Result]], Solve[Options]]:
    """Shows type checkers and `help` the keywords of a question, which are declared nowhere else."""

    def annotate(function: Any) -> Any:
        own = inspect.signature(function)
        parameters = [*list(own.parameters.values())[:-1], *inspect.signature(declared).parameters.values()]
        function.__signature__ = own.replace(parameters=parameters)
        return function

    return annotate


@_taking(Question)
def solve(model: Any, backend: Any = None, **options: Any) -> Result:
    """Solve a loaded spec, a `Problem` or a `Game`. The keywords are the command line's options; `memory` is in MB.

    `backend` is a name, a function or object of your own, or a `Backend` row.
    A time limit or Ctrl-C gives the best answer so far. A mistake in the spec or the arguments raises `SpecError`.
    """
    question = Question.of("solve", options)
    budget = question.spending()
    return budget.supervise(lambda: answer(model, backend, question, budget))


def answer(model: Any, backend: Any, question: Question, budget: Budget) -> Result:
    """`solve`, for a caller who is already supervising the budget."""
    backend = None if isinstance(backend, str) and not backend else backend
    _check_consistent(model, backend, question)
    heuristic = resolved(question.heuristic, "a heuristic", "heuristic")
    question = replace(question, heuristic=heuristic, evaluation=resolved(question.evaluation))
    account = Account.opened(budget)
    try:
        with METER.stopping_when(budget.exhausted):
            if backend is None:
                result = answer_by_default(model, question, budget)
            else:
                result = _by(model, backend, question, budget)
    except Stopped:
        result = Result(status="unknown", backend=name_of(backend or "none"), note="stopped before the search began")
        result.count, result.complete = (0, False) if question.enumerates else (None, None)
    result.model, result.question = model, question
    if question.trace:
        result.trace = Trace() if result.trace is None else result.trace
        if budget.exhausted() and result.status not in ("optimal", "unsatisfiable"):
            result.trace.stop("the search was stopped")
    return account.closed(result)


def _check_consistent(model: Any, backend: Any, question: Question) -> None:
    question.check_suits(kind_of(model))
    if (question.cluster or question.checkpoint) and (
        not question.count or question.lists or question.limit or question.trace
    ):
        others = f"{option('all')}, {option('limit')} or {option('trace')}"
        raise SpecError(f"{option('cluster')} and {option('checkpoint')} are for {option('count')}, without {others}")
    if question.each_move and (question.agent or question.trace):
        other = option("agent" if question.agent else "trace")
        raise SpecError(f"{option('each_move')} runs a backend once for each move, so it does not go with {other}")
    if question.agent and (backend or question.depth is not None or question.evaluation):
        example = option("agent", "alphabeta:depth=4")
        raise SpecError(f"an agent brings its own backend, depth and evaluation, as in {example}")


def _by(model: Any, given: Any, question: Question, budget: Budget) -> Result:
    backend, settings = backend_of(given)
    with budget.compiling("loading the backend"):
        check_applies(backend, model, question)
        request = Request(backend, options_of(backend, settings), question, budget)
    result = drive(model, request)
    if settings or is_reference(given):
        result.backend = f"{backend.name}:{settings}" if settings else given
    return result


def options_of(backend: Backend, settings: str) -> Any:
    """A backend's own options. An agent's text also holds `depth` and the like, so people write them here too."""
    try:
        return backend.options(settings)
    except SpecError as error:
        named = {setting.partition("=")[0].strip() for setting in settings.split(",")}
        apart = [name for name in ("depth", "evaluation", "heuristic", "seed") if name in named]
        error.notes[:0] = [
            f"give {option(name)} apart from the backend" for name in apart if f"'{name}'" in error.message
        ]
        raise
