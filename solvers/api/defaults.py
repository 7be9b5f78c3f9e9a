"""Which backend answers when none is named."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from modeling.constraints.model import ConstraintModel
from modeling.spelling import option
from solvers.core.backends import BACKENDS
from solvers.core.budget import Budget
from solvers.core.inputs import kind_of
from solvers.core.question import Question
from solvers.core.request import Request, drive
from solvers.core.result import Result

_MANY_VARIABLES = 400
_VAST_MODEL = 250_000  # variables times values


def answer_by_default(model: Any, question: Question, budget: Budget) -> Result:
    if kind_of(model) == "game":
        return _game(model, question, budget)
    if kind_of(model) == "search":
        with budget.compiling("loading the backend"):
            from solvers.search.driver import answer_unprompted
        return answer_unprompted(model, question, budget)
    return _constraints(model, question, budget)


def _game(game: Any, question: Question, budget: Budget) -> Result:
    with budget.compiling("loading the backend"):
        from solvers.games import driver
    if question.agent is None or question.agent == "":
        return driver.answer_unprompted(game, question, budget)
    from solvers.api.agents import agent_of

    return driver.answer_as(lambda rules: agent_of(question.agent, rules), game, question, budget)


def _constraints(model: ConstraintModel, question: Question, budget: Budget) -> Result:
    shared: dict[Any, Any] = {}

    def request(name: str) -> Request:
        return replace(Request.to(BACKENDS[name], question, budget), shared=shared)

    def ask(name: str, why: str) -> Result:
        result = drive(model, request(name))
        return replace(result, note=result.note or f"chosen {why}")

    if question.formulation:
        return ask("dfs" if question.formulation == "incremental" else "min-conflicts", "for this formulation")
    if question.depth is not None:
        return ask("dls", f"for {option('depth')}")
    if question.enumerates or question.trace:
        return ask("backtracking", "for its trace" if question.trace else "because it enumerates fastest")
    if not model.optimises and model.size > _MANY_VARIABLES and _is_vast(model, request("portfolio")):
        return ask("min-conflicts", "because the model is too large for complete search")
    return drive(model, request("portfolio"))


def _is_vast(model: ConstraintModel, request: Request) -> bool:
    """Whether it has only all-different constraints, over very many values with room to spare."""
    from modeling.constraints.flat import AllDifferent
    from solvers.constraint.driver import grounded

    flat = grounded(model, request, request.backend.load().NATIVE)
    width = float((flat.high - flat.low).mean()) + 1
    only_different = not flat.definitions and all(isinstance(c, AllDifferent) for c in flat.constraints)
    return only_different and len(flat.low) * width > _VAST_MODEL and width >= len(flat.low)
