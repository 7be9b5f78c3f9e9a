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
from solvers.core.foreign import failure, offering, parameters_of
from solvers.games.base.game import FullGame
from solvers.games.base.job import GameJob


class WrongShape(SpecError, TypeError):
    """What was given cannot be called with a position."""


class UserFunction:
    """It takes `(game, state)` or `(state)`. Of an object, it is the first of `methods`, or else the only method."""

    def __init__(
        self, given: Any, name: str, role: str, methods: Sequence[str], rules: FullGame, offers: Sequence[str] = ()
    ) -> None:
        """`offers` names the keywords that it may ask for as well."""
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
        offers = offers if rules.traits.hidden or len(_required(function)) > 2 else ()  # or they are the user's names
        self._function, required = function, [each for each in _required(function) if each not in offers]
        self.wants = [each for each in offers if each in parameters_of(function)]
        if len(required) not in (1, 2) and (required or not self.wants):
            raise WrongShape(f"{role} takes (game, state) or (state), but {name} takes ({', '.join(required)})")
        self._order = (1,) * len(required) if len(required) < 2 else (1, 0) if required[1] == "game" else (0, 1)

    def prepare(self, job: GameJob) -> None:
        """A busy model pauses to compile its methods, which must not happen while the user's clock runs."""
        if (model := self._rules.model) and math.isfinite(job.call_time) and not self._is_ready:
            with job.budget.compiling(), suppress(Stopped):
                job.budget.abandoning(partial(model.tiers.compile, model))
                self._is_ready = True

    def __call__(self, state: Any, **offered: object) -> Any:
        shown, function = (self._rules.game, state), offering(self._function, **offered) if offered else self._function
        return self._guarded(function, *[shown[index] for index in self._order])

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
