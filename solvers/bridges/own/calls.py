"""Calling the function behind a backend."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from solvers.core.foreign import blamed, offering
from solvers.core.guests import Guest
from solvers.core.own_backends import plain_function
from solvers.core.request import Request

_GRACE_SECONDS = 0.1  # for a function that watches its `time_limit`, and so returns just after it


@contextmanager
def calling(request: Request, **offered: object) -> Iterator[tuple[Callable[..., Any], Callable[..., Any]]]:
    """The function, with the keywords that it asks for; and `do(work)`, through which all the user's code must run."""
    budget, question = request.budget, request.question
    left = None if budget.seconds is None else max(budget.seconds - budget.elapsed(), 0)
    function = plain_function(request.backend)
    function = offering(function, seed=question.seed, time_limit=left, depth=question.depth, **offered)

    def do(work: Callable[[], Any]) -> Any:
        return guest.do(blamed(f"the backend {request.backend.name}")(work))

    with Guest(budget, _GRACE_SECONDS) as guest:
        yield function, do
