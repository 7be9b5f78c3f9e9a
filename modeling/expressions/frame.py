"""The locals of one rule, constraint or define, and the texts that are read among them."""

from __future__ import annotations

import ast
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from modeling import limits
from modeling.errors import SpecError, did_you_mean
from modeling.expressions import syntax
from modeling.expressions.functions import BUILTINS
from modeling.expressions.nodes import (
    Apply,
    Block,
    Call,
    Clause,
    Comprehension,
    Conditional,
    Constant,
    Local,
    Node,
    Return,
    Variable,
    walk,
)
from modeling.expressions.origins import Origins
from modeling.expressions.parser import Parser
from modeling.expressions.statements import parse_block
from modeling.source import Place, Text

if TYPE_CHECKING:
    from modeling.expressions.scope import Scope

_REARRANGING = frozenset(["sequence", "concat", "flatten", "reshape", "reversed", "enumerate", "zip"])


class Frame:
    """Read a rule's texts in the order of their evaluation: each sees the names that the earlier ones bind."""

    def __init__(
        self, scope: Scope, parameters: Sequence[Text] = (), depth: int = 0, held: Sequence[bool] = ()
    ) -> None:
        self.scope = scope
        self.visible: dict[str, str] = {}
        """From a name as written to the name of the local that it means here."""
        self.unread: dict[str, Place] = {}
        """The locals that a block assigns and nothing has read so far."""
        self.depth = self.deepest = depth
        self._uses: Counter[str] = Counter()
        self._origins: dict[str, frozenset[str]] = {}
        self.parameters = tuple(self.bind(syntax.normal(name), name, 0) for name in parameters)
        self.origins = Origins(scope, dict(zip(self.parameters, held, strict=False)))

    def expression(self, text: Text, builtin: str | None = None) -> Node:
        """The expression, or a builtin applied to it."""
        written = syntax.as_expression(text)
        tree = written.expression()
        if builtin:
            call = ast.Call(ast.Name(builtin), [tree], [])
            tree = ast.copy_location(call, tree)
        return _without_effects(Parser(self, written).expression(tree))

    def template(self, text: Text) -> Node:
        """The text of an f-string."""
        written = syntax.as_template(text)
        return _without_effects(Parser(self, written).expression(written.expression()))

    def clauses(self, texts: Sequence[Text]) -> tuple[Clause, ...]:
        """The tails of comprehensions."""
        clauses: list[Clause] = []
        for text in texts:
            written = syntax.as_clauses(text)
            if not isinstance(tree := written.expression(), ast.GeneratorExp):
                raise SpecError("expected a loop, such as `i in range(n)`", text.start)
            if len(clauses) + len(tree.generators) > limits.EXPRESSION_DEPTH:
                raise syntax.too_deep().at(text.start)
            clauses += Parser(self, written).clauses(tree.generators)
        for clause in clauses:
            for part in (clause.sequence, *clause.filters):
                _without_effects(part)
        return tuple(clauses)

    def block(self, text: Text) -> Block:
        return parse_block(Parser(self, syntax.Written(text)), may_return=False)

    def body(self, text: Text) -> Block:
        """The body of a define."""
        if syntax.is_block(text):
            return parse_block(Parser(self, syntax.Written(text)), may_return=True)
        written = syntax.as_expression(text)
        return (Return(text, 0, Parser(self, written).expression(written.expression())),)

    def bind(
        self, name: str, text: Text, index: int, origins: frozenset[str] = frozenset(), warn_if_unread: bool = False
    ) -> str:
        if name in self.scope.symbols or name in ("true", "false"):
            raise SpecError(f"'{name}' is a symbol, so it cannot also name a local", text.place(index))
        self._uses[name] += 1
        local = self.visible[name] = name if self._uses[name] == 1 else f"{name}'{self._uses[name]}"
        self._origins[local] = origins
        if warn_if_unread and not name.startswith("_"):
            self.unread[local] = text.place(index)
        return local

    def resolve(self, name: str, text: Text, index: int) -> Node:
        scope = self.scope
        if name in self.visible:
            self.unread.pop(self.visible[name], None)
            return Local(text, index, self.visible[name])
        if name in scope.variables:
            return Variable(text, index, scope.variables[name])
        if name in scope.constants:
            scope.constants_read.add(name)
            return Constant(text, index, scope.constants[name])
        if scope.parameters(name) == ():
            return self.call(name, [], text, index)
        if name in scope.defines or name in BUILTINS:
            raise SpecError(f"'{name}' is a function: call it, as in `{name}(...)`")
        if name == "inf" and scope.is_game:  # no reserved word, so a spec may use it for something else
            scope.names_infinity = True
            return Constant(text, index, math.inf)
        if name in scope.absent:
            raise SpecError(scope.absent[name][0], None, scope.absent[name][1])
        close = did_you_mean(name, [*self.visible, *scope.variables, *scope.constants, *scope.defines])
        unbound = "if it is a loop variable, it needs a `for`" if len(name) == 1 else ""
        note = close or f"if it is a symbol, put it in quotes: '{name}'"
        raise SpecError(f"unknown name '{name}'", None, unbound, note)

    def call(self, name: str, arguments: Sequence[Node], text: Text, index: int) -> Call:
        define = self.scope.define(name, self.depth + 1, tuple(map(self.origins.passes_held, arguments)))
        with self.deeper(define.depth + 1):
            return Call(text, index, define, tuple(arguments))

    def variables_in(self, node: Node) -> frozenset[str]:
        """The variables that the node's items are taken from, as far as its text shows."""
        parts: Sequence[Node] = []
        match node:
            case Variable():
                return frozenset([node.name])
            case Local():
                return self._origins.get(node.name, frozenset())
            case Apply():
                parts = (
                    node.arguments[:1] if node.function == "index" else node.arguments * (node.function in _REARRANGING)
                )
            case Comprehension():
                parts = [node.element]
            case Conditional():
                parts = [node.then, node.otherwise]
            case Call():
                return node.define.reads.union(*map(self.variables_in, node.arguments))
        return frozenset().union(*map(self.variables_in, parts))

    @contextmanager
    def enclosed(self) -> Iterator[None]:
        """Names that are bound inside are not seen after."""
        before = dict(self.visible)
        yield
        self.visible = before

    @contextmanager
    def deeper(self, levels: int = 1) -> Iterator[None]:
        self.depth += levels
        self.deepest = max(self.deepest, self.depth)
        if self.depth > limits.EXPRESSION_DEPTH:
            raise syntax.too_deep()
        yield
        self.depth -= levels


def _without_effects(node: Node) -> Node:
    for call in walk(node):
        if isinstance(call, Call) and call.define.assigns:
            raise SpecError(f"'{call.define.name}' assigns state, so only `do` may call it", call.place)
    return node
