"""From Python's syntax tree to ours: refuses what the language lacks, and resolves every name."""

from __future__ import annotations

import ast
import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import TYPE_CHECKING

from modeling import limits
from modeling.errors import SpecError
from modeling.expressions import calls, idioms, syntax
from modeling.expressions.arithmetic import fitted
from modeling.expressions.nodes import (
    Apply,
    Call,
    Clause,
    Compare,
    Comprehension,
    Conditional,
    Constant,
    Local,
    Logic,
    Node,
    Store,
    Target,
    Unpack,
    Variable,
)
from modeling.expressions.syntax import Written
from modeling.expressions.values import FromEnd, Value
from modeling.source import Text

if TYPE_CHECKING:
    from modeling.expressions.frame import Frame

_ARITHMETIC = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%", ast.Pow: "**"}
_COMPARISONS = {
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
    **{ast.In: "in", ast.NotIn: "not in"},
}
_LACKING: dict[type, str] = {
    ast.Lambda: "there is no `lambda`: name a function under `define`",
    ast.NamedExpr: "there is no `:=`: name a value under `define`",
    ast.Starred: "there is no `*` for unpacking: join sequences with `concat(a, b)`",
}
_LONG_SUM = 16


class Parser:
    """Reads one text. The frame holds the locals that it sees."""

    def __init__(self, frame: Frame, written: Written) -> None:
        self.frame = frame
        self.scope = frame.scope
        self.written = written

    def at(self, node: ast.AST) -> tuple[Text, int]:
        return self.written.text, self.written.index(node)

    def error(self, node: ast.AST, message: str, *notes: str) -> SpecError:
        return SpecError(message, self.written.text.place(self.written.index(node)), *notes)

    def apply(self, node: ast.AST, function: str, *arguments: Node) -> Apply:
        exact = self.scope.exact and function in ("/", "**", "round")
        return Apply(*self.at(node), f"exact {function}" if exact else function, arguments)

    def constant(self, node: ast.AST, value: Value) -> Constant:
        return Constant(*self.at(node), value)

    def expression(self, node: ast.expr) -> Node:
        try:
            with self.frame.deeper():
                return self._expression(node)
        except SpecError as error:
            raise error.at(self.written.text.place(self.written.index(node))) from None

    def expressions(self, nodes: Iterable[ast.expr]) -> tuple[Node, ...]:
        return tuple(map(self.expression, nodes))

    def _expression(self, node: ast.expr) -> Node:
        match node:
            case ast.Constant(value):
                return self.constant(node, self._literal(value))
            case ast.Name(name):
                return self.frame.resolve(name, *self.at(node))
            case ast.BinOp():
                return self._arithmetic(node)
            case ast.UnaryOp(op, operand):
                return self._unary(node, op, operand)
            case ast.BoolOp(op, operands):
                return Logic(*self.at(node), isinstance(op, ast.And), self.expressions(operands))
            case ast.Compare():
                return self._comparison(node)
            case ast.IfExp(test, then, otherwise):
                return Conditional(*self.at(node), *self.expressions([test, then, otherwise]))
            case ast.Attribute(ast.Constant(float())):  # Python reads `1..n` as a field of the number `1.`
                raise SpecError("this is not valid in an expression", None, idioms.RANGE)
            case ast.Subscript() | ast.Attribute():
                base, keys = self.path(node)
                return self._picked(node, self.expression(base), keys)
            case ast.Tuple(items) | ast.List(items):
                return self.apply(node, "sequence", *self.expressions(items))
            case ast.Set(items):
                return self.apply(node, "unique", self.apply(node, "sequence", *self.expressions(items)))
            case ast.Dict(keys, values) if None not in keys:
                pairs = [
                    self.apply(k, "sequence", *self.expressions([k, v])) for k, v in zip(keys, values, strict=True) if k
                ]
                return self.apply(node, "mapping", self.apply(node, "sequence", *pairs))
            case ast.ListComp(element, loops) | ast.GeneratorExp(element, loops):
                return self._comprehension(node, loops, element)
            case ast.SetComp(element, loops):
                return self.apply(node, "unique", self._comprehension(node, loops, element))
            case ast.DictComp(key, value, loops):
                pair = ast.copy_location(ast.Tuple([key, value]), key)
                return self.apply(node, "mapping", self._comprehension(node, loops, pair))
            case ast.JoinedStr(parts):
                return self.apply(node, "join", *self.expressions(parts))
            case ast.FormattedValue(value, -1, style):
                return self.apply(node, "format", *self.expressions([value, style] if style else [value]))
            case ast.Call():
                return calls.parse_call(self, node)
        raise SpecError(_LACKING.get(type(node), "this is not part of the spec language"))

    def _literal(self, value: object) -> Value:
        if isinstance(value, float) and self.scope.exact and math.isfinite(value):
            return fitted(Fraction(repr(value)))
        if isinstance(value, bool | str):
            return value
        if isinstance(value, int | float):
            return fitted(value)
        note = "use a symbol, such as `empty` in a domain, or `draw` for no winner" * (value is None)
        raise SpecError(f"{value!r} is not a value of the spec language", None, note)

    def _unary(self, node: ast.expr, op: ast.unaryop, operand: ast.expr) -> Node:
        if isinstance(op, ast.Invert):
            raise SpecError("there are no bit operators: write `not` for `~`")
        value = self.expression(operand)
        if isinstance(op, ast.Not):
            return self.apply(node, "not", value)
        if isinstance(op, ast.USub) and isinstance(value, Constant) and isinstance(value.value, int | Fraction | float):
            return self.constant(node, -value.value)
        return self.apply(node, "-" if isinstance(op, ast.USub) else "+", self.constant(node, 0), value)

    def operator(self, op: ast.operator, *operands: ast.expr) -> str:
        if type(op) not in _ARITHMETIC:
            raise SpecError(
                "there are no bit or matrix operators", None, "write `and`, `or`, `!=`, or `**` for a power"
            )
        for operand in operands:
            if isinstance(operand, ast.List | ast.ListComp):
                raise self.error(
                    operand,
                    "arithmetic works element by element, so on square brackets it would not do what Python does",
                    "to join, write `concat(xs, [2])`; to repeat, `[0 for i in range(n)]`; for a vector, `(0, 1)`",
                )
        return _ARITHMETIC[type(op)]

    def _arithmetic(self, node: ast.BinOp) -> Node:
        chain: list[ast.BinOp] = []
        first: ast.expr = node
        while isinstance(first, ast.BinOp) and isinstance(first.op, ast.Add | ast.Sub):
            chain.append(first)
            first = first.left
        if len(chain) < _LONG_SUM:
            symbol = self.operator(node.op, node.left, node.right)
            return self.apply(node, symbol, self.expression(node.left), self.expression(node.right))
        terms = [self.expression(first)]
        for link in reversed(chain):
            term = self.expression(link.right)
            negative = self.operator(link.op, link.left, link.right) == "-"
            terms.append(self.apply(link, "-", self.constant(link, 0), term) if negative else term)
        return self._balanced_sum(node, terms)

    def _balanced_sum(self, node: ast.expr, terms: Sequence[Node]) -> Node:
        """Python nests a sum once for each term, which would put a long one past the limit on depth."""
        if len(terms) == 1:
            return terms[0]
        half = len(terms) // 2
        return self.apply(node, "+", self._balanced_sum(node, terms[:half]), self._balanced_sum(node, terms[half:]))

    def _comparison(self, node: ast.Compare) -> Node:
        if any(type(op) not in _COMPARISONS for op in node.ops):
            raise SpecError("there is no `is`: compare with `==` or `!=`")
        operands = self.expressions([node.left, *node.comparators])
        for op, (left, right) in zip(node.ops, pairwise(operands), strict=True):
            if not (isinstance(op, ast.In | ast.NotIn) and isinstance(right, Constant)):  # as in `letter in 'aeiou'`
                self.scope.check_symbols(left, right)
            self.scope.check_symbols(right, left)
        operators = tuple(_COMPARISONS[type(op)] for op in node.ops)
        checked, origins = list(operands), self.frame.origins
        for at, symbol in enumerate(operators):
            left, right = operands[at : at + 2]
            if symbol in ("==", "!="):
                checked[at : at + 2] = origins.checked(right, checked[at]), origins.checked(left, right)
            elif "in" in symbol:
                sought = origins.checked(right, checked[at], "values" if self._is_array(right) else "letters")
                checked[at : at + 2] = sought, origins.checked(left, right, "collection")
        return Compare(*self.at(node), tuple(checked), operators)

    def _is_array(self, node: Node) -> bool:
        """Whether `in` surely looks among its items, and not inside a symbol."""
        if isinstance(node, Variable):
            return node.name in self.scope.declarations and bool(self.scope.declarations[node.name].dimensions)
        return not isinstance(node, Local | Call) and not (isinstance(node, Apply) and node.function == "index")

    def path(self, node: ast.expr) -> tuple[ast.expr, list[ast.expr | str]]:
        """`a[i].name[j]` as `a` and the steps `i`, `'name'`, `j`."""
        steps: list[ast.expr | str] = []
        while isinstance(node, ast.Subscript | ast.Attribute):
            steps.append(node.slice if isinstance(node, ast.Subscript) else node.attr)
            node = node.value
        if len(steps) > limits.EXPRESSION_DEPTH // 4:
            raise syntax.too_deep()
        return node, steps[::-1]

    def _picked(self, node: ast.expr, base: Node, steps: Sequence[ast.expr | str]) -> Node:
        for step in steps:
            if isinstance(step, str):
                base = self.apply(node, "field", base, self.constant(node, step))
            elif isinstance(base, Apply) and base.function == "index" and not has_slice(base.arguments):
                base = self.apply(node, "index", *base.arguments, *self.keys(step))
            else:
                base = self.apply(node, "index", self._numbered(node, base), *self.keys(step))
        return base

    def _numbered(self, node: ast.expr, base: Node) -> Node:
        """A last `:` keeps an array's names, except in `a[r, :][0]`, which picks by position."""
        match base:
            case Apply(function="index", arguments=(*others, Apply(function="slice", arguments=bounds))) if all(
                isinstance(bound, Constant) and bound.value is None for bound in bounds
            ):
                stepped = self.apply(node, "slice", *bounds[:2], self.constant(node, 1))
                return self.apply(node, "index", *others, stepped)
        return base

    def keys(self, node: ast.expr) -> list[Node]:
        return [self._key(key) for key in (node.elts if isinstance(node, ast.Tuple) and node.elts else [node])]

    def _key(self, node: ast.expr) -> Node:
        match node:
            case ast.Slice(start, stop, step):
                bounds = [self._key(part) if part else self.constant(node, None) for part in (start, stop, step)]
                return self.apply(node, "slice", *bounds)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(count))) if count:
                return self.constant(node, FromEnd(fitted(-count)))
        return self.expression(node)

    def _comprehension(self, node: ast.expr, loops: Sequence[ast.comprehension], element: ast.expr) -> Node:
        with self.frame.enclosed(), self.frame.deeper(len(loops)):
            clauses = self.clauses(loops)
            return Comprehension(*self.at(node), self.expression(element), clauses)

    def clauses(self, loops: Sequence[ast.comprehension]) -> tuple[Clause, ...]:
        found = []
        for loop in loops:
            sequence = self.expression(loop.iter)
            target = self._loop_target(loop.target, self.frame.variables_in(sequence))
            self.frame.origins.assigned(target, sequence)
            found.append(Clause(*self.at(loop.target), target, sequence, self.expressions(loop.ifs)))
        return tuple(found)

    def _loop_target(self, node: ast.expr, origins: frozenset[str]) -> Target:
        match node:
            case ast.Name(name):
                return Store(*self.at(node), self.frame.bind(name, *self.at(node), origins), in_state=False)
            case ast.Tuple(parts) | ast.List(parts):
                with self.frame.deeper():
                    return Unpack(*self.at(node), tuple(self._loop_target(part, origins) for part in parts))
        raise self.error(node, "a loop variable is a name, or several with commas between")


def has_slice(keys: Sequence[Node]) -> bool:
    return any(isinstance(key, Apply) and key.function == "slice" for key in keys)
