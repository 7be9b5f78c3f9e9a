"""Putting a question to a model: finds the backend, hands over to the driver for the model's kind, keeps the books."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from modeling.expressions.meter import METER, Stopped
from solvers.backends import Backend, check_applies, find_backend, kind_of
from solvers.budget import DEFAULT_MEMORY_MB, Budget
from solvers.limits import checked_budget
from solvers.native.twins import compiler_note
from solvers.question import Question
from solvers.result import Result, Solution

_DRIVERS = {"constraints": "constraint.driver", "search": "search.driver", "game": "games.driver"}
_LOCAL_SEARCH_SECONDS = 60.0


@dataclass(frozen=True)
class Request:
    """What a driver's `answer(model, request)` is given. Without a backend, the driver chooses one and says why."""

    backend: Backend | None
    options: Any
    question: Question
    budget: Budget
    on_solution: Callable[[Solution], object] | None = None


def solve(
    model: Any,
    backend: str | None = None,
    *,
    count: bool = False,
    all: bool = False,
    limit: int | None = None,
    unique: bool = False,
    formulation: str | None = None,
    heuristic: str | None = None,
    depth: int | None = None,
    evaluation: str | None = None,
    by: Literal["move", "turn"] = "move",
    moves: str | Sequence[Any] = (),
    agent: str | None = None,
    trace: bool = False,
    seed: int = 0,
    workers: int = 1,
    cluster: str | None = None,
    checkpoint: str | Path | None = None,
    time_limit: float | None = None,
    memory: int = DEFAULT_MEMORY_MB,
    on_solution: Callable[[Solution], object] | None = None,
) -> Result:
    """Solve a loaded spec, a `Problem` or a `Game`. The arguments are the command line's options; `memory` is in MB.

    With `on_solution`, the solutions that `all` or `limit` ask for are passed to it as they are found, and not kept.
    A time limit or Ctrl-C gives the best answer so far. A mistake in the spec or the arguments raises `SpecError`.
    """
    question = Question(
        count=count, all=all, limit=limit, unique=unique, formulation=formulation, heuristic=heuristic, depth=depth,
        evaluation=evaluation, by=by, moves=moves, agent=agent, trace=trace, seed=seed, workers=workers,
        cluster=cluster, checkpoint=Path(checkpoint) if checkpoint else None,
    )  # fmt: skip
    budget = checked_budget(time_limit, memory)
    return budget.supervise(lambda: answer(model, backend, question, budget, on_solution))


def answer(
    model: Any,
    backend: str | None,
    question: Question,
    budget: Budget,
    on_solution: Callable[[Solution], object] | None = None,
) -> Result:
    """`solve`, for a caller who is already supervising the budget."""
    kind = kind_of(model)
    question.check_suits(kind)
    chosen, settings = find_backend(backend) if backend else (None, "")
    began, compiled, nodes = budget.elapsed(), budget.compile_seconds, budget.pulse.nodes()
    with budget.compiling("loading the backend"):
        if chosen:
            check_applies(chosen, model, question)
        options = chosen.options(settings) if chosen else None
        unrolled = kind == "search" and chosen and chosen.family == "constraint"
        driver = import_module(f"solvers.{'constraint.planning' if unrolled else _DRIVERS[kind]}")
    if chosen and chosen.family == "local":
        limit_local_search(budget)
    try:
        with METER.stopping_when(budget.exhausted):
            result: Result = driver.answer(model, Request(chosen, options, question, budget, on_solution))
    except Stopped:
        result = Result(status="unknown", backend=backend or "none", note="stopped before the search began")
        result.count, result.complete = (0, False) if question.enumerates else (None, None)
    if budget.exhausted() and result.status in ("solved", "unknown") and not result.complete:
        notes = [*(result.note or "").split("; "), budget.why_stopped(), compiler_note(budget)]
        result.note = "; ".join(dict.fromkeys(filter(None, notes)))
    result.note = budget.noted(result.note)
    compile_seconds = budget.compile_seconds - compiled
    searched = {"nodes": budget.pulse.nodes() - nodes} if budget.pulse.nodes() > nodes else {}
    seconds = budget.elapsed() - began - compile_seconds
    result.stats = {"seconds": seconds, "compile_seconds": compile_seconds, **searched, **result.stats}
    result.backend = f"{chosen.name}:{settings}" if chosen and settings else result.backend
    result.model, result.question, result.interrupted = model, question, budget.interrupted
    return result


def limit_local_search(budget: Budget) -> None:
    """Local search cannot tell that there is nothing to find, so it always has a time limit."""
    if budget.seconds is None:
        budget.seconds = budget.elapsed() + _LOCAL_SEARCH_SECONDS
