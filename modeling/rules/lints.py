"""Warnings of rules that are legal, but seldom mean what their author wanted."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from modeling.errors import SpecError
from modeling.expressions.lints import lints
from modeling.expressions.nodes import Call, Constant, Node, Tree, assigns, reads, walk
from modeling.expressions.scope import Scope
from modeling.expressions.values import Value
from modeling.rules.rules import Rule


def lints_of_rules(
    scope: Scope, rules: Iterable[Rule], conditions: Sequence[Node], others: Iterable[Node]
) -> Iterator[SpecError]:
    """The conditions and the others are the spec's expressions outside its rules and defines."""
    tested, trees = list(conditions), list[Tree]([*conditions, *others])
    for rule in rules:
        tested += filter(None, (rule.when, rule.ensure))
        trees += rule.trees
    return lints(scope, tested, trees)


def lints_of_sides(values: Iterable[Node], players: Sequence[str]) -> Iterator[SpecError]:
    """A formula that tells the players apart only as `mover` and `opponent` cannot be from the first one's side."""
    for node in values:
        if reads(node) & {"mover", "opponent"} and not any(_names(value, players) for value in _constants(node)):
            message = f"this is from the side of whoever moves, but every value is from the side of {players[0]}"
            yield SpecError(message, node.place, f"write {players[0]} for `mover`, and {players[1]} for `opponent`")


def lints_of_starts(starts: Iterable[Rule], hidden: Iterable[str]) -> Iterator[SpecError]:
    for start in starts:
        for name in sorted(assigns(*start.do).intersection(hidden))[:1]:
            message = f"every player knows where a game starts, so this does not hide '{name}'"
            yield SpecError(message, start.place_of_assignment(name), "deal it with a rule under `chance`")


def _constants(node: Node) -> Iterator[Value]:
    pending, seen = list[Tree]([node]), set()
    while pending:
        for tree in walk(pending.pop()):
            if isinstance(tree, Constant):
                yield tree.value
            elif isinstance(tree, Call) and tree.define not in seen:
                seen.add(tree.define)
                pending += tree.define.body


def _names(value: Value, players: Sequence[str]) -> bool:
    return any(_names(part, players) for part in value) if isinstance(value, tuple | dict) else value in players
