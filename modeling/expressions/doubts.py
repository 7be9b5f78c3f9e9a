"""Warnings of expressions that are legal, but seldom mean what their author wanted."""

from __future__ import annotations

import re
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
from modeling.expressions.scope import Scope
from modeling.expressions.values import flattened

_AMOUNTS = frozenset(["+", "-", "exact /", "abs", "sum", "count", "len"])

Variables = Mapping[str, Declaration]


def doubts(scope: Scope, conditions: Iterable[Node], trees: Iterable[Tree]) -> Iterator[SpecError]:
    """The trees are all the spec's expressions outside its defines, the conditions among them."""
    variables = scope.declarations
    parts = list(walk(*trees, *(statement for name in scope.defines for statement in scope.define(name).body)))
    reads_a_grid = any(isinstance(tree, Apply) and tree.function == "grid" for tree in parts)
    for node in conditions:
        if scope.exact and isinstance(node, Apply) and node.function in _AMOUNTS:
            message = "this constraint is a number, so it holds unless that is 0"
            yield SpecError(message, node.place, "compare it with something, as in `... <= 10`")
        yield from _always_true(node, variables)
    for tree in parts:
        for node in _conditions_of(tree):
            yield from _always_true(node, variables)
        if isinstance(tree, Compare):
            yield from _comparison(tree, variables)
            yield from _quoted_digits(tree) if reads_a_grid else ()
        elif isinstance(tree, Apply) and tree.function == "all_different" and _has_pairs(tree.arguments[0]):
            message = "`all_different` flattens these tuples: it compares all their items, not whole tuples"
            yield SpecError(message, tree.place, "to compare tuples, require `(a[i], b[i]) != (a[j], b[j])` for j < i")
        elif isinstance(tree, Apply) and tree.function in ("all_different_except", "table"):
            yield from _never_matched(tree, variables)


def _never_matched(call: Apply, variables: Variables) -> Iterator[SpecError]:
    """Other languages take a set of exceptions, and a star for any value."""
    subjects = [variables.get(tree.name) for tree in walk(call.arguments[0]) if isinstance(tree, Variable)]
    if not subjects or not all(subject and subject.domain.is_integer for subject in subjects):
        return
    given = call.arguments[1]
    if call.function == "table":
        values = (flattened((tree.value,)) for tree in walk(given) if isinstance(tree, Constant))
        if any("*" in items for items in values):
            yield SpecError("a table has no wildcards, so a row with '*' never matches", given.place, "list each value")
    elif (isinstance(given, Apply) and given.function == "sequence") or (
        isinstance(given, Constant) and isinstance(given.value, tuple)
    ):
        message = "`all_different_except` takes one value, and no number equals this sequence"
        yield SpecError(message, given.place, "write `all_different(v for v in xs if v not in (a, b))`")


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
    if isinstance(node, Variable) and node.name in variables and variables[node.name].dimensions:
        message = f"'{node.name}' is an array, which counts as true whatever it holds"
        yield SpecError(message, node.place, f"write `any({node.name})` or `all({node.name})`")
    elif isinstance(node, Apply) and node.function == "sequence" and node.arguments:
        message = "this is a sequence, which counts as true whatever it holds"
        yield SpecError(message, node.place, "join conditions with `and`, and bracket a pair: `(a, b) == cell`")
    elif variable := _holding_symbols(node, variables):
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
        elif isinstance(left, Variable) and left.name not in variables and left.name != "stuck" and _is_numeral(right):
            yield SpecError(f"`{left.name}` is a player's name, and never a number", right.place)


def _quoted_digits(node: Compare) -> Iterator[SpecError]:
    for operand in node.operands:
        if isinstance(operand, Constant) and isinstance(digit := operand.value, str) and re.fullmatch("[0-9]", digit):
            message = f"`grid` turns digits into numbers, so none of its cells equals '{digit}'"
            yield SpecError(message, operand.place, f"write {digit} without quotes")


def _is_numeral(node: Node) -> bool:
    return isinstance(node, Constant) and node.text[node.index :][:1].isdigit()


def _holding_symbols(node: Node, variables: Variables) -> Declaration | None:
    """The variable, if the node is one or a part of one, and its values are all words."""
    while isinstance(node, Apply) and node.function in ("index", "field"):
        node = node.arguments[0]
    variable = variables.get(node.name) if isinstance(node, Variable) else None
    if not variable or variable.domain.is_integer:
        return None
    return variable if all(isinstance(value, str) and value for value in variable.domain) else None


def _has_pairs(node: Node) -> bool:
    match node:
        case Comprehension(element=Apply(function="sequence", arguments=(_, _, *_))) | Apply(function="zip"):
            return True
    return False
