"""What a driver is given. A driver puts one sort of model to one kind of engine, and checks the answer."""

from __future__ import annotations

from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Protocol

from solvers.core.backends import Backend
from solvers.core.budget import Budget
from solvers.core.inputs import input_of
from solvers.core.question import Question
from solvers.core.result import Result

ANYTIME_SECONDS = 60.0
"""For a search that cannot tell that there is nothing more to find, when no time limit is given."""


@dataclass(frozen=True)
class Request:
    backend: Backend
    options: Any
    """The engine's."""
    question: Question
    budget: Budget
    shared: dict[Any, Any] = field(default_factory=dict)
    """Work that the next backend to be asked can use again, such as a grounding."""

    @classmethod
    def to(cls, backend: Backend, question: Question, budget: Budget) -> Request:
        """With the backend's default options."""
        with budget.compiling("loading the backend"):
            return cls(backend, backend.options(), question, budget)


class Driver(Protocol):
    def answer(self, model: Any, request: Request, /) -> Result: ...


def drive(model: Any, request: Request) -> Result:
    """Hand the request to the driver that the backend's row names for this model."""
    with request.budget.compiling("loading the backend"):
        driver: Driver = import_module(request.backend.takes[input_of(model)])
    return driver.answer(model, request)
