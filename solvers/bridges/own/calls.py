"""Calling the function behind a backend."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from modeling.errors import SpecError
from solvers.core.foreign import UserCodeError, blamed, failure, offering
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

    doer = f"the backend {request.backend.name}"

    def do(work: Callable[[], Any]) -> Any:
        try:
            return guest.do(blamed(doer)(work))
        except SpecError as error:
            if error.place or isinstance(error, UserCodeError | TypeError):
                raise
            raise failure(doer, error) from error  # it has no line in the spec, so it gets that of the user's call

    with Guest(budget, _GRACE_SECONDS) as guest:
        yield function, do
