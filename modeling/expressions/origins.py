"""Which expressions give the values of variables or state, as far as their text shows."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from modeling.expressions.nodes import (
    Apply,
    Call,
    Compare,
    Comprehension,
    Conditional,
    Constant,
    Local,
    Logic,
    Node,
    Store,
    Target,
    Variable,
    reads,
)
from modeling.expressions.symbols import HOLDABLE, Reading, texts_in

if TYPE_CHECKING:
    from modeling.expressions.scope import Scope

_KEEPING_ITEMS = frozenset(["index", "field", "flatten", "reshape", "reversed", "sorted", "unique", HOLDABLE])
_WITHOUT_TEXT = frozenset(["-", "//", "%", "abs", "len", "sum", "min", "max", "count", "range", "int", "not"])


class Origins:
    """Follows the locals of one frame."""

    def __init__(self, scope: Scope, held_parameters: Mapping[str, bool]) -> None:
        self._scope = scope
        self._held = dict(held_parameters)
        self._numbers: dict[str, bool] = {}

    def is_held(self, node: Node) -> bool:
        """Whether it is the value of a variable, or a sequence of such values."""
        match node:
            case Variable():
                return True
            case Local():
                return self._held.get(node.name, False)
            case Apply(function="sequence" | "concat"):
                return bool(node.arguments) and all(map(self.is_held, node.arguments))
            case Apply():
                return node.function in _KEEPING_ITEMS and self.is_held(node.arguments[0])
            case Comprehension():
                return self.is_held(node.element)
            case Conditional():
                return self.is_held(node.then) and self.is_held(node.otherwise)
            case Call():
                return node.define.gives_held
        return False

    def passes_held(self, argument: Node) -> bool:
        """Whether a define is worth reading anew for this argument. In rules, each version is compiled."""
        scope = self._scope
        if not (self.is_held(argument) and scope.data_symbols.in_data):
            return False
        return scope.exact or any(
            next(texts_in(scope.declarations[name].domain.values), None)
            for name in reads(argument) & scope.declarations.keys()
        )

    def assigned(self, target: Target, value: Node) -> None:
        """The target takes the value, or each of its items in turn."""
        if isinstance(target, Store):
            if not target.in_state:
                self._held[target.name] = self._held.get(target.name, True) and self.is_held(value)
                self._numbers[target.name] = self._numbers.get(target.name, True) and not self._may_hold_text(value)
            return
        sources = [value] * len(target.targets)
        if isinstance(value, Apply) and value.function == "zip" and len(value.arguments) == len(sources):
            sources = list(value.arguments)
        elif isinstance(value, Apply) and value.function == "enumerate" and len(sources) == 2:
            sources = [Constant(value.text, value.index, 0), value.arguments[0]]
        for part, source in zip(target.targets, sources, strict=True):
            self.assigned(part, source)

    def _may_hold_text(self, node: Node) -> bool:
        match node:
            case Constant():
                return isinstance(node.value, dict) or next(texts_in(node.value), None) is not None
            case Local():
                return not self._numbers.get(node.name, False)
            case Apply(function="index" | "field"):
                return self._may_hold_text(node.arguments[0])
            case Apply(function="+" | "*" | "sequence"):
                return any(map(self._may_hold_text, node.arguments))
            case Apply():
                return node.function not in _WITHOUT_TEXT
            case Logic():
                return any(map(self._may_hold_text, node.operands))
        return not isinstance(node, Compare)

    def checked(self, subject: Node, data: Node, reading: Reading = "values") -> Node:
        """The data, with a check on its text if the subject that it is compared with is a variable's value."""
        scope = self._scope
        if not self.is_held(subject):
            if _is_literal(data):
                scope.data_symbols.expected.update(_literals(data, reading))
            return data
        if self.is_held(data) or _is_literal(data, scope) or not self._may_hold_text(data):
            return data
        if not (scope.data_symbols.in_data and data.text.is_written):
            return data
        at = data.text, data.index
        reading = "letters" if reading == "values" and self._may_be_letters(subject) else reading
        return Apply(*at, HOLDABLE, (data, Constant(*at, scope.data_symbols), Constant(*at, reading)))

    def _may_be_letters(self, subject: Node) -> bool:
        """As in `word[0]` or `board[cell][0]`."""
        if not (isinstance(subject, Apply) and subject.function == "index"):
            return False
        base, *keys = subject.arguments
        declaration = self._scope.declarations.get(base.name) if isinstance(base, Variable) else None
        if declaration is None or len(keys) > len(declaration.dimensions):
            return True
        return len(keys) > 1 and isinstance(keys[-1], Constant) and isinstance(keys[-1].value, int)


def _is_literal(node: Node, scope: Scope | None = None) -> bool:
    """Whether it is text in quotes or a sequence of such; or, given the scope, of bare symbols."""
    if isinstance(node, Apply) and node.function == "sequence":
        return all(_is_literal(item, scope) for item in node.arguments)
    if not isinstance(node, Constant):
        return False
    is_symbol = scope is not None and isinstance(node.value, str) and node.value in scope.symbols
    return is_symbol or isinstance(node.value, int) or node.text[node.index :][:1] in "'\""


def _literals(node: Node, reading: Reading) -> list[str]:
    if isinstance(node, Apply):
        return [text for item in node.arguments for text in _literals(item, "values")]
    if not (isinstance(node, Constant) and isinstance(node.value, str)):
        return []
    return [node.value, *node.value] if reading == "collection" else [node.value]  # as in `cell in '.-'`
