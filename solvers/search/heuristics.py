"""A puzzle's heuristic: one of its spec's, or the user's own function."""

from __future__ import annotations

import math
from numbers import Real
from typing import Any

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.nodes import Node
from modeling.meter import Stopped
from modeling.rules.model import Position
from modeling.rules.search import SearchModel
from solvers.core.foreign import UserCodeError, failure, function_of, name_of, with_model


def chosen_heuristic(model: object, name: str | None) -> Node | None:
    named = model.heuristics if isinstance(model, SearchModel) else {}
    if name is not None and name not in named:
        known = f"the heuristics are {', '.join(named)}" if named else "only a spec's `heuristics` have names"
        raise SpecError(f"there is no heuristic '{name}'", None, did_you_mean(name, named), known)
    return named[name] if name else next(iter(named.values()), None)


class OwnHeuristic:
    """`h(state)`, or `h(problem, state)` in either order; or an object with such a method `heuristic`."""

    def __init__(self, given: object, problem: object) -> None:
        if not (function := function_of(given, "heuristic")):
            expected = "a name, a function, or an object with a method `heuristic`"
            raise TypeError(f"a heuristic is {expected}, not {type(given).__name__}")
        self.name = name_of(given)
        self._estimate = with_model(function, problem)

    def __call__(self, state: object) -> float:
        try:
            h: Any = self._estimate(state)
        except (SpecError, Stopped):
            raise
        except (Exception, SystemExit) as error:
            raise failure(f"the heuristic {self.name}", error) from error
        if type(h) is int:
            return h
        if not isinstance(h, Real) or math.isnan(h):
            raise UserCodeError(f"the heuristic {self.name} must give a number, not {h!r}")
        return float(h)


class Guided(SearchModel):
    """A puzzle with one heuristic alone: one of its spec's, by name, or the user's own."""

    def __init__(self, model: SearchModel, given: object) -> None:
        written = {name: text for name, text in model.spec.heuristics.items() if name == given}
        super().__init__(model.spec.model_copy(update={"heuristics": written}))
        if isinstance(given, str):
            chosen_heuristic(model, given)
        else:
            own: Any = OwnHeuristic(given, model)
            self.heuristics = {own.name: own}

    def number_of(self, node: Any, position: Position, role: str) -> float:
        return node(position) if isinstance(node, OwnHeuristic) else super().number_of(node, position, role)

    def hidden_influences(self, *formulas: Any) -> list[str]:
        """A function may read any of the state."""
        is_own = any(isinstance(formula, OwnHeuristic) for formula in formulas)
        return sorted(self.hidden) if is_own else super().hidden_influences(*formulas)
