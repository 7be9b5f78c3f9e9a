"""An expression taken apart into the terms of its sum, to show where a value comes from."""

from __future__ import annotations

import ast
from collections.abc import Iterator

from modeling.expressions import syntax
from modeling.expressions.nodes import Node
from modeling.expressions.parser import Parser
from modeling.expressions.scope import Scope
from modeling.source import Text


def terms(scope: Scope, text: Text) -> list[tuple[str, Node]]:
    """Each term as it is spelled, with its sign, and parsed. A bare name stands for the sum that it is defined as."""
    written = syntax.as_expression(text)
    tree = written.expression()
    if isinstance(tree, ast.Name) and scope.parameters(tree.id) == ():
        body = scope.defines[tree.id][2]
        if not syntax.is_block(body) and len(inner := terms(scope, body)) > 1:
            return inner
    return [(ast.unparse(term), Parser(scope.frame(), written).expression(term)) for term in _summands(tree)]


def _summands(tree: ast.expr) -> Iterator[ast.expr]:
    later: list[ast.expr] = []
    while isinstance(tree, ast.BinOp) and isinstance(tree.op, ast.Add | ast.Sub):
        later.append(tree.right if isinstance(tree.op, ast.Add) else _negated(tree.right))
        tree = tree.left
    yield tree
    yield from reversed(later)


def _negated(term: ast.expr) -> ast.expr:
    """The sign goes on the first factor, where it needs no brackets."""
    if isinstance(term, ast.BinOp) and isinstance(term.op, ast.Mult | ast.Div):
        return ast.copy_location(ast.BinOp(_negated(term.left), term.op, term.right), term)
    return ast.copy_location(ast.UnaryOp(ast.USub(), term), term)
