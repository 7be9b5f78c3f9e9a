"""Why a spec has no solution."""

from __future__ import annotations

from typing import Any, Unpack

from modeling.errors import SpecError
from solvers.api.running import Resources, supervised
from solvers.constraint.explain import Explanation, explanation
from solvers.core.inputs import kind_of
from solvers.core.question import RESOURCES, Question


def explain(model: Any, **resources: Unpack[Resources]) -> Explanation:
    """A set of hard constraints that cannot hold together, and a set whose removal leaves a solution."""
    question = Question.of("explain", resources, RESOURCES)
    if kind_of(model) != "constraints":
        raise SpecError("only `kind: constraints` has conflicts to explain")
    budget = question.spending()
    return supervised(budget, lambda: explanation(model, budget, question.seed, question.workers or 1))
