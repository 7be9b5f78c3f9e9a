"""Finds slips in expressions. One that can never be meant is raised, and one that seldom is becomes a warning."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from modeling.errors import SpecError
from modeling.expressions.conditions import text_as_condition
from modeling.expressions.declarations import Declaration
from modeling.expressions.nodes import (
    Apply,
    Assign,
    Call,
    Clause,
    Compare,
    Comprehension,
    Conditional,
    Constant,
    Define,
    For,
    If,
    Local,
    Logic,
    Node,
    Return,
    Tree,
    Variable,
    bound_names,
    walk,
)
from modeling.expressions.rewording import mended, quoted, written
from modeling.expressions.scope import Scope
from modeling.expressions.symbols import HOLDABLE, texts_in

_AMOUNTS = frozenset(["+", "-", "exact /", "abs", "sum", "count", "len"])

Variables = Mapping[str, Declaration]


def lints(scope: Scope, conditions: Sequence[Node], trees: Iterable[Tree]) -> Iterator[SpecError]:
    """The trees are all the spec's expressions outside its defines, the conditions among them."""
    parts = list(walk(*trees, *(statement for name in scope.defines for statement in scope.define(name).body)))
    reads_a_grid = any(isinstance(tree, Apply) and tree.function == "grid" for tree in parts)
    for tree, slip in _slips(scope, conditions, parts):
        if tree.text.is_written:  # another format's file may hold such things on purpose
            raise slip
    for tree in parts:
        if isinstance(tree, Compare):
            if ("!=", "!=") in pairwise(tree.operators):
                note = "write `all_different([a, b, c])`, or join two comparisons with `and`"
                yield SpecError("`a != b != c` lets `a` equal `c`", tree.place, note)
            yield from _quoted_digits(tree, parts) if reads_a_grid else ()
        elif isinstance(tree, Apply) and tree.function == "all_different" and _has_pairs(tree.arguments[0]):
            message = "`all_different` flattens these tuples: it compares all their items, not whole tuples"
            yield SpecError(message, tree.place, "to compare tuples, require `(a[i], b[i]) != (a[j], b[j])` for j < i")


def bare_amount(constraint: Node) -> Iterator[SpecError]:
    if isinstance(constraint, Apply) and constraint.function in _AMOUNTS:
        message = "this constraint is a number, so it holds unless that is 0"
        yield SpecError(message, constraint.place, "compare it with something, as in `... <= 10`")


def _slips(scope: Scope, conditions: Sequence[Node], parts: Sequence[Tree]) -> Iterator[tuple[Tree, SpecError]]:
    variables = scope.declarations
    tested = [*conditions, *(node for tree in parts for node in _conditions_of(tree))]
    for node in tested:
        if isinstance(node, Logic):
            tested += [part for part in node.operands if isinstance(part, Logic) or part is node.operands[-1]]
    is_tested = set(tested)
    for tree in parts:
        if isinstance(tree, Logic):
            yield from ((tree, slip) for slip in _bare_values(tree, tree in is_tested))
        elif isinstance(tree, Compare):
            yield from ((tree, slip) for slip in (*_never_equal(tree, scope), *_bracketed_values(tree)))
        elif isinstance(tree, Apply) and tree.function in ("all_different_except", "table"):
            yield from ((tree, slip) for slip in _never_matched(tree, variables))
        elif isinstance(tree, Apply) and tree.function in ("any", "all"):
            yield from ((tree, slip) for slip in _symbols_as_conditions(tree, variables))
    for node in tested:
        yield from ((node, slip) for slip in _always_true(node, variables))


def _conditions_of(tree: Tree) -> Iterable[Node]:
    match tree:
        case Logic():
            return [part for part in tree.operands[:-1] if not isinstance(part, Logic)]  # `c and 5 or 2` is a value
        case Conditional() | If():
            return [tree.condition]
        case Clause():
            return tree.filters
        case Apply(function="not" | "truth"):
            return tree.arguments
        case Apply(function="all" | "any", arguments=(Comprehension(element=Logic() as element),)):
            return [element]
    return ()


def _bare_values(node: Logic, is_tested: bool) -> Iterator[SpecError]:
    """`x == 1 or 2`. As a value, `x > 1 and 5` and `n or 2` are sound."""
    compares = any(isinstance(_unnegated(operand), Compare) for operand in node.operands)
    for at, value in enumerate(node.operands if compares else ()):
        if not (isinstance(value, Constant) and (_is_numeral(value) or written(value).strip("'\"") == value.value)):
            continue
        is_last = value is node.operands[-1]
        if is_last and not (is_tested or (value.value and not node.conjunction)):
            continue
        note = "to allow several values, write `x in (a, b)`"
        if at and isinstance(before := node.operands[at - 1], Compare) and len(before.operators) == 1:
            rest = [other for other in node.operands[at:] if isinstance(other, Constant)]
            rest = rest if tuple(rest) == node.operands[at : at + len(rest)] else [value]
            subject, listed = written(before.operands[0]), ", ".join(map(written, [before.operands[1], *rest]))
            if relation := {"==": "in", "!=": "not in"}.get(before.operators[0]):
                note = mended(before, f"{subject} {relation} ({listed})", rest[-1])
        yield SpecError(f"{value.value!r} alone is always {'true' if value.value else 'false'}", value.place, note)


def _unnegated(node: Node) -> Node:
    return node.arguments[0] if isinstance(node, Apply) and node.function == "not" else node


def _bracketed_values(node: Compare) -> Iterator[SpecError]:
    """`x == (1 or 2)`."""
    match node:
        case Compare(operators=("==" | "!=" as symbol,), operands=(subject, Logic(conjunction=False, operands=values))):
            if all(map(_is_numeral, values)) and not isinstance(subject, Constant):
                listed = f"{'in' if symbol == '==' else 'not in'} ({', '.join(map(written, values))})"
                note = f"write `{written(subject)} {listed}`"
                yield SpecError("`or` gives just one of these numbers", values[0].place, note)


def _always_true(node: Node, variables: Variables) -> Iterator[SpecError]:
    if _is_array(node, variables):
        message = f"'{written(node)}' is an array, which counts as true whatever it holds"
        yield SpecError(message, node.place, mended(node, f"any({written(node)})"), "or `all`, if every item must hold")
    elif variable := _holding_symbols(node, variables):
        yield _not_a_condition(variable, node)
    elif isinstance(node, Apply) and node.function == "sequence" and node.arguments:
        first, last = node.arguments[0], node.arguments[-1]
        note = "join conditions with `and`; for every item to hold, write `all(...)`"
        if isinstance(last, Compare) and not any(isinstance(item, Compare) for item in node.arguments[:-1]):
            items = ", ".join(map(written, [*node.arguments[:-1], last.operands[0]]))
            note = mended(first, f"({items})", last.operands[0])
        elif all(isinstance(item, Compare) and len(item.operators) == 1 for item in node.arguments):
            sides = [item for item in node.arguments if isinstance(item, Compare)]
            joined = " and ".join(f" {c.operators[0]} ".join(map(written, c.operands)) for c in sides)
            note = mended(first, joined, sides[-1].operands[-1])
        yield SpecError("this is a sequence, which counts as true whatever it holds", node.place, note)
    elif isinstance(node, Constant) and isinstance(node.value, str) and written(node).strip("'\"") == node.value:
        note = "compare a variable with it; an expression in YAML's quotes takes none of its own"
        yield SpecError(text_as_condition(node.value).message, node.place, note)


def _is_array(node: Node, variables: Variables) -> bool:
    """A whole array, or a row that numbers pick."""
    keys: Sequence[Node] = ()
    if isinstance(node, Apply) and node.function == "index":
        node, *keys = node.arguments
    variable = variables.get(node.name) if isinstance(node, Variable) else None
    return bool(variable and variable.size and len(keys) < len(variable.dimensions) and all(map(_is_numeral, keys)))


def _symbols_as_conditions(call: Apply, variables: Variables) -> Iterator[SpecError]:
    (items,) = call.arguments
    if isinstance(items, Comprehension):
        if variable := _holding_symbols(items.element, variables):
            yield _not_a_condition(variable, items.element)
    elif variable := _holding_symbols(items, variables):
        note = mended(items, f"v == {quoted(_affirmative(variable), items)} for v in {written(items)}")
        yield SpecError(f"'{variable.name}' holds symbols, and a symbol is not true or false", items.place, note)


def _affirmative(variable: Declaration) -> str:
    symbols: list[str] = list(variable.domain)
    return next((symbol for symbol in symbols if symbol.lower() in ("yes", "on", "true", "y")), symbols[0])


def _not_a_condition(variable: Declaration, node: Node) -> SpecError:
    note = mended(node, f"{written(node)} == {quoted(_affirmative(variable), node)}")
    message = f"'{variable.name}' holds symbols, and a symbol is not true or false"
    return SpecError(message, node.place, note, "or give it `domain: bool`")


def _never_matched(call: Apply, variables: Variables) -> Iterator[SpecError]:
    """Other languages take a set of exceptions, and a star for any value."""
    xs, given = call.arguments
    given = given.arguments[0] if isinstance(given, Apply) and given.function == HOLDABLE else given
    parts = list(walk(xs))
    subjects = [variables.get(tree.name) for tree in parts if isinstance(tree, Variable)]
    domains = [subject.domain for subject in subjects if subject]
    if not domains or any(isinstance(tree, Call) or _has_star(tree) for tree in parts):
        return
    if call.function == "table":
        if _has_star(given) and not any("*" in domain for domain in domains):
            note = "write a row for each value, or leave that variable out of the table"
            yield SpecError("a table has no wildcards, so a row with '*' never matches", given.place, note)
    elif all(domain.is_integer or not isinstance(domain.values[0], tuple) for domain in domains) and (
        (isinstance(given, Apply) and given.function == "sequence")
        or (isinstance(given, Constant) and isinstance(given.value, tuple))
    ):
        items = f"({written(xs)})" if isinstance(xs, Comprehension) and written(xs)[0] not in "([" else written(xs)
        note = mended(call, f"all_different(v for v in flatten({items}) if v not in {written(given)})")
        yield SpecError("`all_different_except` takes one value, so nothing is excepted", given.place, note)


def _has_star(tree: Tree) -> bool:
    if isinstance(tree, Apply) and tree.function == "sequence":
        return any(map(_has_star, tree.arguments))
    return isinstance(tree, Constant) and "*" in texts_in(tree.value)


def _never_equal(node: Compare, scope: Scope) -> Iterator[SpecError]:
    for symbol, (left, right) in zip(node.operators, pairwise(node.operands), strict=True):
        is_listed = "in" in symbol and isinstance(right, Apply) and right.function == "sequence"
        pairs = [(left, item) for item in right.arguments] if is_listed and isinstance(right, Apply) else []
        for subject, number in [(left, right), (right, left), *pairs]:
            if not (isinstance(number, Constant) and _is_numeral(number)):
                continue
            if variable := _holding_symbols(subject, scope.declarations):
                message, symbols = f"'{variable.name}' never holds a number", tuple(variable.domain)
            elif scope.is_game and isinstance(subject, Variable) and subject.name in ("mover", "opponent"):
                message, symbols = (
                    f"`{subject.name}` is a player's name, and never a number",
                    scope.constants["players"],
                )
            else:
                continue
            meant = symbols[int(number.value) if 0 <= number.value < len(symbols) else 0]
            held = f"it holds {', '.join(symbols[:8])}{', ...' * (len(symbols) > 8)}"
            yield SpecError(message, number.place, mended(number, quoted(meant, number)), held)


def _quoted_digits(node: Compare, parts: Sequence[Tree]) -> Iterator[SpecError]:
    """It is an error where the other side is surely a cell of a `grid`."""
    for operand in node.operands:
        if isinstance(operand, Constant) and isinstance(digit := operand.value, str) and re.fullmatch("[0-9]", digit):
            message = f"`grid` turns digits into numbers, so none of its cells equals '{digit}'"
            doubt = SpecError(message, operand.place, mended(operand, digit) if digit in written(operand) else "")
            if any(_is_of_grid(other, parts, frozenset()) for other in node.operands):
                raise doubt
            yield doubt


def _is_of_grid(node: Tree, parts: Sequence[Tree], seen: frozenset[str]) -> bool:
    match node:
        case Apply(function="index" | "flatten"):
            return _is_of_grid(node.arguments[0], parts, seen)
        case Call(define=Define(body=(Return(value=value),))):
            return _is_of_grid(value, parts, seen)
        case Local(name=name) if name not in seen:
            near = [tree for tree in parts if tree.text is node.text]
            sources = [t.sequence for t in near if isinstance(t, Clause | For) and bound_names(t.target) == [name]]
            sources += [t.value for t in near if isinstance(t, Assign) and name in bound_names(*t.targets)]
            return len(sources) == 1 and _is_of_grid(sources[0], parts, seen | {name})
    return isinstance(node, Apply) and node.function == "grid"


def _is_numeral(node: Node) -> bool:
    return isinstance(node, Constant) and node.text[node.index : node.index + 2].lstrip("-")[:1].isdigit()


def _holding_symbols(node: Node, variables: Variables) -> Declaration | None:
    """The variable, if the node is one or a part of one, and its values are all text."""
    while isinstance(node, Apply) and node.function in ("index", "field"):
        if any(isinstance(key, Apply) and key.function == "slice" for key in node.arguments):
            return None
        node = node.arguments[0]
    variable = variables.get(node.name) if isinstance(node, Variable) else None
    if not variable or variable.domain.is_integer:
        return None
    return variable if all(isinstance(value, str) for value in variable.domain) else None


def _has_pairs(node: Node) -> bool:
    match node:
        case Comprehension(element=Apply(function="sequence", arguments=(_, _, *_))) | Apply(function="zip"):
            return True
    return False
