"""Rules and endings, with their expressions parsed."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from modeling.errors import SpecError
from modeling.expressions.evaluator import Evaluator, Names, State
from modeling.expressions.lookaround import BEYOND_THE_STATE, of_one_position
from modeling.expressions.nodes import (
    Apply,
    Block,
    Call,
    Clause,
    Conditional,
    Constant,
    Node,
    Store,
    Tree,
    assigns,
    bound_names,
    reads,
    walk,
)
from modeling.expressions.payoffs import PAYOFFS
from modeling.expressions.scope import Scope
from modeling.expressions.values import spelled
from modeling.infinity import infinity_in
from modeling.source import Place, Text
from modeling.spec import schema


@dataclass(frozen=True, eq=False)
class Rule:
    """Gives a move for each binding of its clauses. The fields are in the order of their evaluation."""

    name: Text
    clauses: tuple[Clause, ...]
    when: Node | None
    label: Node | None
    amount: Node | None
    """A puzzle's `cost`, or chance's `weight`."""
    do: Block
    ensure: Node | None
    priority: Node | None
    next: Node | None
    is_chance: bool
    aliases: tuple[Node, ...] = ()

    @cached_property
    def bound(self) -> list[str]:
        return bound_names(*self.clauses)

    @property
    def trees(self) -> list[Tree]:
        """All that decides the moves, which the label does not."""
        parts = (*self.clauses, self.when, self.amount, *self.do, self.ensure, self.priority, self.next)
        return [part for part in parts if part]

    def labelled(self, evaluator: Evaluator, state: State, bindings: Names) -> str:
        if self.label:
            return str(evaluator.evaluate(self.label, state, dict(bindings)))
        return " ".join([self.name, *(spelled(bindings[name]) for name in self.bound)])

    def place_of_assignment(self, name: str) -> Place:
        """Where `do` last assigns this state, or calls a define that does."""
        return [tree for tree in walk(*self.do) if isinstance(tree, Store | Call) and name in assigns(tree)][-1].place


@dataclass(frozen=True, eq=False)
class Ending:
    """It has a `winner`, a `value` or `values`."""

    when: Node
    winner: Node | None
    value: Node | None
    values: Node | None
    reason: Node | None = None

    @property
    def results(self) -> list[float]:
        """Numbers that all its payoffs lie between. They are infinite unless the spec spells the payoffs out."""
        return _extremes(node) if (node := self.value or self.values) else [-1, 1]


def _extremes(node: Node) -> list[float]:
    if isinstance(node, Conditional):
        return _extremes(node.then) + _extremes(node.otherwise)
    if isinstance(node, Apply) and node.function == PAYOFFS:
        return _extremes(node.arguments[0])
    if isinstance(node, Apply) and node.function == "sequence":
        return [number for part in node.arguments for number in _extremes(part)]
    if isinstance(node, Constant) and isinstance(node.value, int | float):
        return [node.value]
    return [-math.inf, math.inf]


def parse_rules(scope: Scope, written: Mapping[Text, schema.Rule]) -> tuple[Rule, ...]:
    return tuple(_parse_rule(scope, name, rule) for name, rule in written.items())


def _parse_rule(scope: Scope, name: Text, written: schema.Rule) -> Rule:
    frame = scope.frame()

    def expression(key: str) -> Node | None:
        text = getattr(written, key, None)
        return None if text is None else frame.expression(text)

    rule = Rule(
        name,
        frame.clauses(written.for_),
        expression("when"),
        None if written.label is None else frame.template(written.label),
        expression("cost") or expression("weight"),
        frame.block(written.do) if written.do else (),
        expression("ensure"),
        expression("priority"),
        expression("next"),
        isinstance(written, schema.ChanceRule),
        tuple(map(frame.template, written.aliases)),
    )
    scope.warn_of_unread(frame)
    for tree in rule.trees:
        if scope.is_game and (used := sorted(reads(tree) & BEYOND_THE_STATE)):
            hint = "a move with `priority: -1` is legal only when no other is" if "stuck" in used else ""
            raise SpecError(f"`{used[-1]}` depends on the moves, so a move cannot depend on it", tree.place, hint)
    return rule


def _parse_values(scope: Scope, written: Text | tuple[Text, ...] | None) -> Node | None:
    if isinstance(written, tuple):
        return for_each_player(scope, Apply(written[0], 0, "sequence", tuple(map(scope.expression, written))))
    return None if written is None else for_each_player(scope, scope.expression(written))


def for_each_player(scope: Scope, node: Node, may_be_single: bool = False) -> Node:
    """Gives the node's numbers in the players' order, and refuses any other value."""
    if isinstance(node, Conditional):  # machine code cannot hold a value that is indexed by names on only some paths
        then, otherwise = (for_each_player(scope, part, may_be_single) for part in (node.then, node.otherwise))
        return replace(node, then=then, otherwise=otherwise)
    settings = (Constant(node.text, 0, value) for value in (scope.constants["players"], may_be_single))
    return Apply(node.text, 0, PAYOFFS, (node, *settings))


def _parse_value(scope: Scope, text: Text) -> Node:
    """YAML's `.inf` is no expression."""
    if not text.lstrip("+-").isidentifier() and (infinity := infinity_in(text)):
        scope.names_infinity = True
        return Constant(text, 0, infinity)
    return scope.expression(text)


def parse_ending(scope: Scope, written: schema.Ending) -> Ending:
    winner = None if written.winner is None else scope.expression(written.winner)
    value = None if written.value is None else _parse_value(scope, written.value)
    if value and (players := len(scope.constants["players"])) > 2:
        note = "write `values`, with a number for each player, or `winner`"
        raise SpecError(f"`value` needs exactly two players, and this game has {players}", value.place, note)
    reason = None if written.reason is None else scope.frame().template(written.reason)
    ending = Ending(scope.expression(written.when), winner, value, _parse_values(scope, written.values), reason)
    for node in filter(None, (ending.when, winner, value, ending.values, reason)):
        of_one_position(node)
    return ending
