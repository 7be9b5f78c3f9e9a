"""Warnings of expressions that are legal, but seldom mean what their author wanted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

from modeling.errors import SpecError
from modeling.expressions.declarations import Declaration
from modeling.expressions.nodes import (
    Apply,
    Clause,
    Compare,
    Comprehension,
    Conditional,
    Constant,
    If,
    Logic,
    Node,
    Tree,
    Variable,
    walk,
)

_AMOUNTS = frozenset(["+", "-", "exact /", "abs", "sum", "count", "len"])

Variables = Mapping[str, Declaration]


def doubts(constraints: Iterable[Node], trees: Iterable[Tree], variables: Variables) -> Iterator[SpecError]:
    """The trees are all the spec's expressions, the constraints among them."""
    for node in constraints:
        if isinstance(node, Apply) and node.function in _AMOUNTS:
            message = "this constraint is a number, so it holds unless that is 0"
            yield SpecError(message, node.place, "compare it with something, as in `... <= 10`")
        yield from _always_true(node, variables)
    for tree in walk(*trees):
        for node in _conditions_of(tree):
            yield from _always_true(node, variables)
        if isinstance(tree, Compare):
            yield from _comparison(tree, variables)
        elif isinstance(tree, Apply) and tree.function == "all_different" and _has_pairs(tree.arguments[0]):
            message = "`all_different` flattens these tuples: it compares all their items, not whole tuples"
            yield SpecError(message, tree.place, "to compare tuples, require `(a[i], b[i]) != (a[j], b[j])` for j < i")


def _conditions_of(tree: Tree) -> Iterable[Node]:
    match tree:
        case Logic() if any(isinstance(operand, Compare) for operand in tree.operands):
            return tree.operands
        case Logic():
            return tree.operands[:-1]
        case Conditional() | If():
            return [tree.condition]
        case Clause():
            return tree.filters
        case Apply(function="not" | "truth"):
            return tree.arguments
        case Apply(function="all" | "any", arguments=(Comprehension(element=element),)):
            return [element]
    return ()


def _always_true(node: Node, variables: Variables) -> Iterator[SpecError]:
    if variable := _holding_symbols(node, variables):
        message = f"'{variable.name}' holds symbols, and every symbol counts as true"
        yield SpecError(message, node.place, f"compare it, as in `== {variable.domain.values[0]!r}`, or use `bool`")
    elif isinstance(node, Constant) and node.value and (isinstance(node.value, str) or _is_numeral(node)):
        message = f"{node.value!r} alone is always true"
        yield SpecError(message, node.place, "to allow several values, write `x in (a, b)`")


def _comparison(node: Compare, variables: Variables) -> Iterator[SpecError]:
    if ("!=", "!=") in pairwise(node.operators):
        message = "`a != b != c` lets `a` equal `c`"
        yield SpecError(message, node.place, "write `all_different([a, b, c])`, or join two comparisons with `and`")
    for left, right in pairwise(node.operands):
        if (variable := _holding_symbols(left, variables)) and _is_numeral(right):
            yield SpecError(f"'{variable.name}' never holds a number", right.place, f"it holds {variable.domain}")


def _is_numeral(node: Node) -> bool:
    return isinstance(node, Constant) and node.text[node.index :][:1].isdigit()


def _holding_symbols(node: Node, variables: Variables) -> Declaration | None:
    """The variable, if the node is one or a part of one, and its values are all words."""
    while isinstance(node, Apply) and node.function in ("index", "field"):
        node = node.arguments[0]
    if not isinstance(node, Variable) or (domain := variables[node.name].domain).is_integer:
        return None
    return variables[node.name] if all(isinstance(value, str) and value for value in domain) else None


def _has_pairs(node: Node) -> bool:
    match node:
        case Comprehension(element=Apply(function="sequence", arguments=(_, _, *_))) | Apply(function="zip"):
            return True
    return False
