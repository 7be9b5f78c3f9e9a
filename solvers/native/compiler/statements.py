"""The statements of one function, at one combination of argument types."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from types import FunctionType
from typing import NamedTuple

from solvers.native.compiler.arithmetic import ONE, ZERO, binary, cast, compare, extreme, negated, whole
from solvers.native.compiler.expressions import Caller, Expressions
from solvers.native.compiler.forms import length
from solvers.native.compiler.values import (
    NOTHING,
    OutsideSubset,
    Type,
    Value,
    annotated,
    joined,
    literal,
    part_types,
    tuple_of,
)
from solvers.native.compiler.writing import Body
from solvers.native.layout import hints

RESULT = "return"
"""The name under which a function's result is listed among its locals."""


class Widened(Exception):
    """A local has proved to need a wider type than it was given, so the function must be written again."""


class _Turns(NamedTuple):
    """What a `for` goes through: an item for each number from `start` up to `stop`."""

    start: Value
    stop: Value
    item: Callable[[Value], Value]


class Statements(Expressions):
    def __init__(self, function: FunctionType, body: Body, call: Caller, types: dict[str, Type]) -> None:
        super().__init__(function, body, call)
        self._types = types
        """Of the locals, as far as earlier tries have found them."""
        self._loops: list[tuple[str, str]] = []
        """Where `continue` and `break` lead."""

    def run(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            try:
                self._statement(statement)
            except OutsideSubset as error:
                if not hasattr(error, "__notes__"):
                    line = ast.unparse(statement).partition("\n")[0]
                    error.add_note(f"{self.function.__code__.co_filename}, line {statement.lineno}: {line}")
                raise

    def bind(self, name: str, value: Value) -> None:
        value = self._fitted(name, value)
        if name not in self.locals:
            self.locals[name] = self.body.variable(value.type)
        self.body.store(self.locals[name], value)

    def _fitted(self, name: str, value: Value) -> Value:
        kind = self._types.setdefault(name, value.type)
        if (wider := joined(kind, value.type)) is not kind and wider != kind:
            self._types[name] = wider
            raise Widened
        return cast(self.body, value, kind)

    def _statement(self, node: ast.stmt) -> None:
        body = self.body
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Expr(expression):
                self.value(expression)
            case ast.Assign(targets, expression):
                value = self.value(expression)
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target, _, expression) if expression:
                self._assign(target, self.value(expression))
            case ast.AugAssign(ast.Name(name) as target, symbol, expression):
                self.bind(name, binary(body, type(symbol), self.value(target), self.value(expression)))
            case ast.AugAssign(target, symbol, expression):
                place = self.place(target)
                place.store(binary(body, type(symbol), place.load(), self.value(expression)))
            case ast.If(test, chosen, otherwise):
                yes, no, end = body.block(), body.block(), body.block()
                self.branch(test, yes, no)
                self._lead(yes, chosen, end)
                self._lead(no, otherwise, end)
            case ast.While(test, turn, otherwise):
                top, inside, spent, end = body.block(), body.block(), body.block(), body.block()
                self._lead(body.at, [], top)
                self.branch(test, inside, spent)
                body.at = inside
                self._turn(turn, top, end)
                body.jump(top)
                self._lead(spent, otherwise, end)
            case ast.For(target, sequence, turn, otherwise):
                turns, spent, end = self._turns(sequence), body.block(), body.block()
                with body.counting(turns.start, turns.stop, spent) as (index, onward):
                    self._assign(target, turns.item(index))
                    self._turn(turn, onward, end)
                self._lead(spent, otherwise, end)
            case ast.Continue() | ast.Break():
                body.jump(self._loops[-1][isinstance(node, ast.Break)])
                body.at = body.block()
            case ast.Return(expression):
                self._return(self.value(expression) if expression else NOTHING)
                body.at = body.block()
            case _:
                raise OutsideSubset("this statement does not compile")

    def _assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Name):
            if target.id != "_":
                self.bind(target.id, value)
        elif isinstance(target, ast.Tuple):
            for place, part in enumerate(target.elts):
                self._assign(part, self.item(value, [literal(place)]))
        else:
            self.place(target).store(value)

    def _lead(self, start: str, statements: Sequence[ast.stmt], end: str) -> None:
        self.body.at = start
        self.run(statements)
        self.body.jump(end)
        self.body.at = end

    def _turn(self, statements: Sequence[ast.stmt], onward: str, end: str) -> None:
        self._loops.append((onward, end))
        self.run(statements)
        self._loops.pop()

    def _turns(self, node: ast.expr) -> _Turns:
        body = self.body
        match node:
            case ast.Call(ast.Name("range"), arguments):
                first, *rest = (whole(body, each) for each in self.values(arguments))
                start, stop, *steps = (first, *rest) if rest else (ZERO, first)
                return self._strides(start, stop, *steps) if steps else _Turns(start, stop, lambda index: index)
            case ast.Call(ast.Name("enumerate" | "zip" as name), arguments, keywords):
                inners = [self._from_zero(each) for each in (arguments if name == "zip" else arguments[:1])]
                stop = extreme(body, ast.Lt, *(inner.stop for inner in inners))
                if name == "enumerate":
                    given = [*arguments[1:], *(keyword.value for keyword in keywords)]
                    base = self.value(given[0]) if given else ZERO
                    inners.insert(0, _Turns(ZERO, stop, lambda index: binary(body, ast.Add, base, index)))
                return _Turns(ZERO, stop, lambda index: tuple_of([inner.item(index) for inner in inners]))
        sequence = self.value(node)
        return _Turns(ZERO, length(body, sequence), lambda index: self.item(sequence, [index]))

    def _from_zero(self, node: ast.expr) -> _Turns:
        body, (start, stop, item) = self.body, self._turns(node)
        return _Turns(ZERO, binary(body, ast.Sub, stop, start), lambda index: item(binary(body, ast.Add, start, index)))

    def _strides(self, start: Value, stop: Value, step: Value) -> _Turns:
        body, span = self.body, binary(self.body, ast.Sub, start, stop)
        if step.constant is not None and step.constant < 0:
            size = negated(body, step)
        elif step.constant is not None:
            span, size = negated(body, span), step
        else:
            falls = compare(body, ast.Lt, step, ZERO).operand
            span, size = body.select(falls, span, negated(body, span)), body.select(falls, negated(body, step), step)
        count = binary(body, ast.FloorDiv, binary(body, ast.Add, span, binary(body, ast.Sub, size, ONE)), size)
        return _Turns(ZERO, count, lambda index: binary(body, ast.Add, start, binary(body, ast.Mult, index, step)))

    def _return(self, value: Value) -> None:
        declared = annotated(hints(self.function).get("return"))
        value = cast(self.body, value, declared) if declared else self._fitted(RESULT, value)
        packed, kind = "poison", result_type(value.type)
        for place, (part, operand) in enumerate(zip(part_types(value.type), value.parts, strict=True)):
            packed = (
                self.body.emit(f"insertvalue {kind} {packed}, {part} {operand}, {place}") if "{" in kind else operand
            )
        self.body.write(f"ret {kind} {packed}" if value.parts else "ret void")


def result_type(kind: Type) -> str:
    parts = part_types(kind)
    return f"{{{', '.join(parts)}}}" if parts[1:] else parts[0] if parts else "void"
