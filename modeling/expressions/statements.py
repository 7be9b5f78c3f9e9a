"""Parsing a block of statements."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence

from modeling.errors import SpecError
from modeling.expressions.nodes import (
    Assign,
    Block,
    Break,
    Call,
    Continue,
    For,
    If,
    Node,
    Return,
    Statement,
    Store,
    Target,
    Unpack,
)
from modeling.expressions.parser import Parser, has_slice


def parse_block(parser: Parser, may_return: bool) -> Block:
    statements = parser.written.statements()
    for name, is_loop_variable in _assigned_names(statements):
        hides = is_loop_variable or name.id not in parser.scope.variables
        if hides and name.id not in parser.frame.visible:
            parser.frame.bind(name.id, *parser.at(name), warn_if_unread=not is_loop_variable)
    return _BlockParser(parser, may_return).block(statements, in_loop=False)


def _assigned_names(statements: Sequence[ast.stmt]) -> Iterator[tuple[ast.Name, bool]]:
    """As in Python, a name that a block assigns anywhere is a local throughout it."""
    for node in ast.walk(ast.Module(list(statements), [])):
        if isinstance(node, ast.Assign | ast.AugAssign | ast.For):
            for target in node.targets if isinstance(node, ast.Assign) else [node.target]:
                yield from ((name, isinstance(node, ast.For)) for name in _names(target))


def _names(target: ast.expr) -> Iterator[ast.Name]:
    if isinstance(target, ast.Name):
        yield target
    elif isinstance(target, ast.Tuple | ast.List):
        for part in target.elts:
            yield from _names(part)


class _BlockParser:
    def __init__(self, parser: Parser, may_return: bool) -> None:
        self.parser = parser
        self.may_return = may_return

    def block(self, statements: Sequence[ast.stmt], in_loop: bool) -> Block:
        block = []
        for statement in statements:
            try:
                with self.parser.frame.deeper():
                    block += [] if isinstance(statement, ast.Pass) else [self._statement(statement, in_loop)]
            except SpecError as error:
                text, index = self.parser.at(statement)
                raise error.at(text.place(index)) from None
        return tuple(block)

    def _statement(self, node: ast.stmt, in_loop: bool) -> Statement:
        parser, at = self.parser, self.parser.at(node)
        match node:
            case ast.Assign(targets, value):
                stores, assigned = tuple(map(self._target, targets)), parser.expression(value)
                for store in stores:
                    parser.frame.origins.assigned(store, assigned)
                return Assign(*at, stores, assigned)
            case ast.AugAssign(target, op, value):
                updated = parser.apply(node, parser.operator(op, value), *parser.expressions([target, value]))
                parser.frame.origins.assigned(store := self._target(target), updated)
                return Assign(*at, (store,), updated)
            case ast.If(test, then, otherwise):
                return If(*at, parser.expression(test), self.block(then, in_loop), self.block(otherwise, in_loop))
            case ast.For(target, sequence, body, []):
                store, items = self._target(target), parser.expression(sequence)
                parser.frame.origins.assigned(store, items)
                return For(*at, store, items, self.block(body, in_loop=True))
            case ast.Break() | ast.Continue():
                if not in_loop:
                    raise SpecError("`break` and `continue` belong inside a `for`")
                return Break(*at) if isinstance(node, ast.Break) else Continue(*at)
            case ast.Return(value):
                if not self.may_return:
                    raise SpecError("`return` belongs in a define")
                return Return(*at, parser.expression(value) if value else parser.constant(node, None))
            case ast.Expr(value):
                if isinstance(call := parser.expression(value), Call):
                    return call
                hint = "`=` assigns; `==` only compares" if isinstance(value, ast.Compare) else "is `=` missing?"
                hint = "is a `return` missing?" if self.may_return and not isinstance(value, ast.Compare) else hint
                raise SpecError("this has no effect", None, hint)
        raise SpecError("a statement is an assignment, `if`, `for`, `break`, `continue`, `return` or a call")

    def _target(self, node: ast.expr) -> Target:
        parser = self.parser
        if isinstance(node, ast.Tuple | ast.List):
            with parser.frame.deeper():
                return Unpack(*parser.at(node), tuple(map(self._target, node.elts)))
        base, steps = parser.path(node)
        if not isinstance(base, ast.Name):
            raise parser.error(node, "only a name, or a part of one, can be assigned")
        keys: list[Node] = []
        for step in steps:
            if has_slice(keys) and not isinstance(step, str):
                note = "put all the indices in one pair of brackets, as in `a[1:, 0]`"
                raise parser.error(node, "a slice is a copy, so a part of it cannot be assigned", note)
            keys += [parser.constant(node, step)] if isinstance(step, str) else parser.keys(step)
        if base.id in parser.frame.visible:
            return Store(*parser.at(node), parser.frame.visible[base.id], False, tuple(keys))
        if base.id not in parser.scope.assignable:
            parser.expression(base)
            note = "a rule's `next` says who moves next" * (parser.scope.is_game and base.id in ("mover", "opponent"))
            raise parser.error(node, f"'{base.id}' cannot be assigned: only state and locals can", note)
        return Store(*parser.at(node), parser.scope.variables[base.id], True, tuple(keys))
