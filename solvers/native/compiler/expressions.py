"""The expressions of one function, at one combination of argument types."""

from __future__ import annotations

import ast
import builtins
import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from types import FunctionType, ModuleType
from typing import Any, TypeAlias

import numpy as np

from solvers.native.compiler import memory
from solvers.native.compiler.arithmetic import ZERO, binary, cast, compare, negated, whole
from solvers.native.compiler.forms import FORMS, length
from solvers.native.compiler.memory import Place, Span
from solvers.native.compiler.values import (
    Known,
    OutsideSubset,
    Tuple,
    Value,
    describe,
    joined,
    literal,
    part_types,
    tuple_of,
)
from solvers.native.compiler.writing import Body
from solvers.native.layout import ArrayKind, BundleKind

Caller: TypeAlias = Callable[[Body, FunctionType, Sequence[Value], Mapping[str, Value]], Value]


class Expressions:
    def __init__(self, function: FunctionType, body: Body, call: Caller) -> None:
        self.function, self.body, self._call_function = function, body, call
        self.locals: dict[str, Value] = {}

    def value(self, node: ast.expr) -> Value:
        body = self.body
        match node:
            case ast.Constant(constant):
                return literal(constant)
            case ast.Name(name):
                return self._named(name)
            case ast.Tuple(items):
                return tuple_of(self.values(items))
            case ast.Attribute(owner, name):
                return self._attribute(self.value(owner), name)
            case ast.Subscript(sequence, index):
                return self.item(self.value(sequence), self.indices(index))
            case ast.BinOp(left, symbol, right):
                return binary(body, type(symbol), self.value(left), self.value(right))
            case ast.UnaryOp(ast.Not(), operand):
                return binary(body, ast.BitXor, self.truth(operand), literal(True))
            case ast.UnaryOp(ast.USub(), operand):
                return negated(body, self.value(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return binary(body, ast.BitXor, self.value(operand), literal(-1))
            case ast.Compare(left, relations, others):
                return self._chain(self.value(left), relations, others)
            case ast.BoolOp(symbol, [first, *rest]):
                then = ast.BoolOp(symbol, rest) if rest[1:] else rest[0]
                return self._lazily(self.value(first), isinstance(symbol, ast.And), lambda: self.value(then))
            case ast.IfExp(test, chosen, otherwise):
                self.branch(test, yes := body.block(), no := body.block())
                return self._either((yes, lambda: self.value(chosen)), (no, lambda: self.value(otherwise)))
            case ast.Call(function, arguments, keywords):
                callee, given = self.value(function), self.values(arguments)
                return self._call(callee, given, {str(each.arg): self.value(each.value) for each in keywords})
        raise OutsideSubset(f"`{ast.unparse(node)}` does not compile")

    def values(self, nodes: Sequence[ast.expr]) -> list[Value]:
        values = []
        for node in nodes:
            values += self.value(node.value).items if isinstance(node, ast.Starred) else [self.value(node)]
        return values

    def truth(self, node: ast.expr) -> Value:
        return cast(self.body, self.value(node), bool)

    def branch(self, test: ast.expr, yes: str, no: str) -> None:
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                self.branch(operand, no, yes)
            case ast.BoolOp(symbol, operands):
                for operand in operands[:-1]:
                    onward = self.body.block()
                    self.branch(operand, *((onward, no) if isinstance(symbol, ast.And) else (yes, onward)))
                    self.body.at = onward
                self.branch(operands[-1], yes, no)
            case _:
                self.body.fork(self.truth(test).operand, yes, no)

    def indices(self, node: ast.expr) -> list[Value | Span]:
        indices: list[Value | Span] = []
        for part in node.elts if isinstance(node, ast.Tuple) else [node]:
            if isinstance(part, ast.Slice) and not part.step:
                indices.append(Span(*(self.value(end) if end else None for end in (part.lower, part.upper))))
            else:
                index = self.value(part)
                indices += index.items if isinstance(index.type, Tuple) else [index]
        return indices

    def item(self, sequence: Value, indices: Sequence[Value | Span]) -> Value:
        if not (isinstance(sequence.type, Tuple) and isinstance(index := indices[0], Value)):
            return memory.indexed(self.body, sequence, indices).load()
        if index.constant is not None:
            return sequence.items[int(index.constant)]
        body, kind = self.body, reduce(joined, sequence.type.items)
        items, parts = [cast(body, each, kind) for each in sequence.items], []
        for place, part in enumerate(part_types(kind)):
            operands = [each.parts[place] for each in items]
            if any(operand[0] == "%" for operand in operands):
                for at, other in enumerate(operands[1:], 1):
                    is_it = compare(body, ast.Eq, index, literal(at))
                    operands[0] = body.emit(f"select {is_it}, {part} {other}, {part} {operands[0]}")
                parts.append(operands[0])
            else:
                table = body.module.table(f"[{len(items)} x {part}] [{', '.join(f'{part} {x}' for x in operands)}]")
                address = body.emit(f"getelementptr inbounds {part}, ptr {table}, {whole(body, index)}")
                parts.append(body.emit(f"load {part}, ptr {address}"))
        return Value(kind, tuple(parts))

    def place(self, node: ast.expr) -> Place:
        if isinstance(node, ast.Subscript):
            return memory.indexed(self.body, self.value(node.value), self.indices(node.slice))
        if isinstance(node, ast.Attribute) and (field := memory.field(self.body, self.value(node.value), node.attr)):
            return field
        raise OutsideSubset(f"`{ast.unparse(node)}` cannot be assigned")

    def _named(self, name: str) -> Value:
        if name in self.locals:
            return self.body.load(self.locals[name])
        if name not in self.function.__code__.co_varnames:
            for scope in self.function.__globals__, vars(builtins):
                if name in scope:
                    return self.body.module.constant(scope[name])
        raise OutsideSubset(f"{name} is read before any line assigns it")

    def _attribute(self, owner: Value, name: str) -> Value:
        kind = owner.type
        if field := memory.field(self.body, owner, name):
            return field.load()
        if isinstance(kind, Known) and isinstance(kind.what, ModuleType):
            return self.body.module.constant(getattr(kind.what, name))
        if isinstance(kind, ArrayKind) and name in ("shape", "size"):
            return tuple_of(memory.shape(owner)) if name == "shape" else memory.size(self.body, owner)
        cls = np.ndarray if isinstance(kind, ArrayKind) else kind.cls if isinstance(kind, BundleKind) else None
        member: Any = inspect.getattr_static(cls, name, None)
        if isinstance(member, property):
            return self._call(literal(member.fget), [owner], {})
        if not callable(member):
            raise OutsideSubset(f"native code sees no {name} in {describe(kind)}")
        return Value(Known(member, kind), owner.parts)

    def _call(self, callee: Value, arguments: list[Value], keywords: Mapping[str, Value]) -> Value:
        if not isinstance(kind := callee.type, Known):
            raise OutsideSubset(f"{describe(kind)} cannot be called")
        if kind.owner:
            arguments = [Value(kind.owner, callee.parts), *arguments]
        if kind.what in FORMS and not keywords:
            return FORMS[kind.what](self.body, *arguments)
        if not isinstance(kind.what, FunctionType):
            raise OutsideSubset(f"{describe(kind)} has no native form")
        return self._call_function(self.body, kind.what, arguments, keywords)

    def _chain(self, left: Value, relations: Sequence[ast.cmpop], others: Sequence[ast.expr]) -> Value:
        right, relation = self.value(others[0]), type(relations[0])
        if relation in (ast.In, ast.NotIn):
            holds = binary(self.body, ast.BitXor, self._contains(right, left), literal(relation is ast.NotIn))
        else:
            holds = compare(self.body, relation, left, right)
        return self._lazily(holds, True, lambda: self._chain(right, relations[1:], others[1:])) if others[1:] else holds

    def _contains(self, sequence: Value, wanted: Value) -> Value:
        body, found = self.body, self.body.variable(bool)

        def look_at(item: Value) -> None:
            body.store(found, binary(body, ast.BitOr, body.load(found), compare(body, ast.Eq, item, wanted)))

        body.store(found, literal(False))
        if isinstance(sequence.type, Tuple):
            for item in sequence.items:
                look_at(item)
        else:
            with body.counting(ZERO, length(body, sequence), body.block()) as (index, _):
                look_at(self.item(sequence, [index]))
        return body.load(found)

    def _lazily(self, first: Value, goes_on_if: bool, second: Callable[[], Value]) -> Value:
        """`and`, if it goes on when the first is true, and otherwise `or`."""
        onward, done = self.body.block(), self.body.block()
        self.body.fork(cast(self.body, first, bool).operand, *((onward, done) if goes_on_if else (done, onward)))
        return self._either((onward, second), (done, lambda: first))

    def _either(self, *ways: tuple[str, Callable[[], Value]]) -> Value:
        arms = []
        for self.body.at, evaluate in ways:
            value = evaluate()
            arms.append((self.body.at, value))
        kind = reduce(joined, (value.type for _, value in arms))
        return self.body.merged(arms, lambda value: cast(self.body, value, kind))
