"""Evaluates expressions on what one player sees.

The hidden elements are not in the state at all, so nothing can leak. The work here is to say "unknown" rather than
something false: whatever depends on a secret is a secret too.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NoReturn

from modeling.errors import SpecError
from modeling.expressions.evaluator import Evaluator, Loop, Names, Run, State
from modeling.expressions.functions import Function
from modeling.expressions.nodes import Clause, Node
from modeling.expressions.values import Value

MARK = "?"


class Undisclosed(SpecError):
    """Something was asked of a secret."""


class Secret:
    """A value that the viewer does not know. `rules_out` may tell of some values that it cannot be."""

    def __init__(self, rules_out: Callable[[Value], bool] = lambda value: False) -> None:
        self._rules_out = rules_out

    def __eq__(self, other: object) -> bool:
        return False if not isinstance(other, Secret) and self._rules_out(other) else self._refuse()

    def __repr__(self) -> str:
        return MARK

    def _refuse(self, *_: object) -> NoReturn:
        raise Undisclosed("this depends on what is hidden")

    __bool__ = __call__ = __hash__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse


class VeiledEvaluator(Evaluator):
    """An expression that cannot be worked out gives a `Secret`, and the sequence or text around it keeps the rest."""

    def __init__(self) -> None:
        super().__init__()
        self._optional: set[Node] = set()

    def _compile(self, node: Node) -> Run:
        return _or_else(Secret, super()._compile(node))

    def function(self, name: str) -> Function:
        function = super().function(name)

        def member(sought: Value, collection: Value) -> Value:
            """Only a sequence asks the secret whether it equals an item."""
            return (
                Secret() if isinstance(sought, Secret) and isinstance(collection, str) else function(sought, collection)
            )

        if name == "join":
            return lambda *parts: function(*map(str, parts))
        return member if name in ("in", "not in") else function

    def known_bindings(self, clauses: Sequence[Clause]) -> Loop:
        """Like `bindings`, but it leaves out those that the viewer cannot be sure of, and goes on."""
        self._optional.update(node for clause in clauses for node in (clause.sequence, *clause.filters))
        return self.bindings(clauses, may_stop=True)

    def condition(self, node: Node) -> Run:
        test = super().condition(node)
        return _or_else(bool, lambda names, state: bool(test(names, state))) if node in self._optional else test

    def items(self, node: Node) -> Run:
        return _or_else(tuple, super().items(node)) if node in self._optional else super().items(node)

    def verdict(self, node: Node, state: State, names: Names) -> bool | None:
        """Whether a condition holds, or None if the viewer cannot tell."""
        try:
            return self.holds(node, state, names)
        except SpecError:
            return None


def _or_else(default: Callable[[], Value], run: Run) -> Run:
    """Builtins refuse a secret as they would any value of the wrong sort, so every error counts."""

    def guarded(names: Names, state: State) -> Value:
        try:
            return run(names, state)
        except SpecError:
            return default()

    return guarded
