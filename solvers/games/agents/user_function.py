"""The user's own agent or evaluation as one function of a position, in whatever shape it was written."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from modeling.errors import SpecError
from modeling.meter import METER, Stopped
from solvers.core.foreign import failure, parameters_of
from solvers.games.base.game import AnyGame, FullGame
from solvers.games.base.job import GameJob


class WrongShape(SpecError, TypeError):
    """What was given cannot be called with a position."""


def view(rules: FullGame, state: Any) -> tuple[AnyGame, Any]:
    """All that the user's code is shown of a game in progress."""
    return rules.game, state


class UserFunction:
    """It takes `(game, state)` or `(state)`. Of an object, it is the first of `methods`, or else the only method."""

    def __init__(self, given: Any, name: str, role: str, methods: Sequence[str], rules: FullGame) -> None:
        self.name, self._rules, self._is_ready = name, rules, False
        if isinstance(given, type):
            if len(needed := _required(given)) > 1:
                raise WrongShape(
                    f"the class {name} needs ({', '.join(needed)}), so make an object of it, and give that"
                )
            given = self._guarded(given, *[rules.game][: len(needed)])
        function = given if callable(given) else _method_of(given, methods)
        if function is None:
            shapes = f"a function of (game, state), or an object with such a method `{methods[0]}`"
            raise WrongShape(f"{role} is a name, {shapes}, not {type(given).__name__}")
        self._function, required = function, _required(function)
        if len(required) not in (1, 2):
            raise WrongShape(f"{role} takes (game, state) or (state), but {name} takes ({', '.join(required)})")
        self._order = (1,) if len(required) == 1 else (1, 0) if required[1] == "game" else (0, 1)

    def prepare(self, job: GameJob) -> None:
        """A busy model pauses to compile its methods, which must not happen while the user's clock runs."""
        if (model := self._rules.model) and math.isfinite(job.call_time) and not self._is_ready:
            with job.budget.compiling(), suppress(Stopped):
                job.budget.abandoning(partial(model.tiers.compile, model))
                self._is_ready = True

    def __call__(self, state: Any) -> Any:
        shown = view(self._rules, state)
        return self._guarded(self._function, *[shown[index] for index in self._order])

    def _guarded(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            with METER.interpreting(False):
                return function(*arguments)
        except Stopped:
            raise
        except BaseException as error:  # sys.exit too, which must not end a match
            raise failure(self.name, error) from error


def _method_of(given: object, usual: Sequence[str]) -> Callable[..., Any] | None:
    public = {name for name, _ in inspect.getmembers(type(given), inspect.isfunction) if not name.startswith("_")}
    methods = (getattr(given, name, None) for name in [*usual, *(public if len(public) == 1 else ())])
    return next(filter(callable, methods), None)


def _required(function: Callable[..., Any]) -> list[str]:
    """The names of the parameters that need an argument."""
    parameters = parameters_of(function).values()
    names = [p.name for p in parameters if p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    takes_any = not names and not isinstance(function, type) and any(p.kind is p.VAR_POSITIONAL for p in parameters)
    return ["game", "state"] if takes_any else names
