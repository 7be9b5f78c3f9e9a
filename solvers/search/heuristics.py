"""A puzzle's heuristic: one of its spec's, or the user's own function."""

from __future__ import annotations

import math
from contextlib import suppress
from numbers import Real
from typing import Any

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.nodes import Node
from modeling.meter import Stopped
from modeling.rules.model import Position
from modeling.rules.search import SearchModel
from solvers.core.budget import Budget
from solvers.core.foreign import UserCodeError, failure, function_of, name_of, with_model
from solvers.search.escalation import Guide
from solvers.search.run import GaveUp

DERIVED = "derived"


def chosen_heuristic(model: object, name: str | None) -> Node | str | None:
    """A formula, or the name of a heuristic that is derived. By default it is the spec's first."""
    if not isinstance(model, SearchModel):
        if name is not None:
            raise SpecError(f"there is no heuristic '{name}'", None, "only a spec's `heuristics` have names")
        return None
    named: dict[str, Node | str] = {**model.heuristics, **{name: name for name in model.patterns}}
    if name is None:
        return next(iter(named.values()), None)
    named.setdefault(DERIVED, DERIVED)
    if name not in named:
        known = f"the heuristics are {', '.join(named)}"
        raise SpecError(f"there is no heuristic '{name}'", None, did_you_mean(name, named), known)
    return named[name]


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
    """A puzzle with one heuristic alone: one that has a name, or the user's own."""

    def __init__(self, model: SearchModel, given: object, budget: Budget) -> None:
        written = {name: text for name, text in model.spec.heuristics.items() if name == given}
        super().__init__(model.spec.model_copy(update={"heuristics": written}))
        own: Any = None if isinstance(given, str) else OwnHeuristic(given, model)
        if isinstance(given, str) and isinstance(chosen_heuristic(model, given), str):
            guide = Guide(model, budget)
            with suppress(GaveUp):
                guide.derive(given)
            if guide.derivation and guide.derivation.note:
                budget.remark(guide.derivation.note)
            own = OwnHeuristic(guide.estimator(None), model)
            own.name = given
        if own:
            self.heuristics = {own.name: own}

    def number_of(self, node: Any, position: Position, role: str) -> float:
        return node(position) if isinstance(node, OwnHeuristic) else super().number_of(node, position, role)

    def unkeyed_influences(self, *formulas: Any) -> list[str]:
        """A function may read any of the state."""
        is_own = any(isinstance(formula, OwnHeuristic) for formula in formulas)
        return sorted(self.unkeyed) if is_own else super().unkeyed_influences(*formulas)
