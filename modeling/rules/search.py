"""The model of a `kind: search` spec."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Final

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.nodes import (
    Assign,
    Call,
    Compare,
    Constant,
    For,
    If,
    Logic,
    Node,
    Store,
    Tree,
    Variable,
    reads,
    walk,
)
from modeling.expressions.values import Value
from modeling.rules.lints import lints_of_rules
from modeling.rules.model import Move, Position, RulesModel
from modeling.rules.patterns import parse_pattern
from modeling.rules.rules import parse_rules
from modeling.source import Text
from modeling.spec.fields import Listed
from modeling.spec.schema import SearchSpec


class SearchModel(RulesModel):
    """It offers the `Problem` protocol."""

    kind: Final = "search"
    spec: SearchSpec

    def __init__(self, spec: SearchSpec) -> None:
        super().__init__(spec)
        if spec.reversible and spec.backward:
            raise SpecError("a spec has `reversible` or `backward`, not both", next(iter(spec.backward)).start)
        self.backward = self.rules if spec.reversible else parse_rules(self.scope, spec.backward)
        """The rules whose moves lead to a position's predecessors, if the spec gives any."""
        self.heuristics = {str(name): self.scope.expression(text) for name, text in spec.heuristics.items()}
        self.patterns = {
            str(name): [parse_pattern(self.scope, pattern) for pattern in patterns]
            for name, patterns in spec.patterns.items()
        }
        """Further heuristics, each the pattern databases of some patterns."""
        for name in spec.patterns:
            if name in spec.heuristics:
                raise SpecError(f"'{name}' is both in `heuristics` and in `patterns`", name.start)
        self.targets = [] if isinstance(spec.goal, Text) else list(map(self._target, spec.goal))
        """The goal's mappings of state to values, unless it is written as a condition."""
        self.goal = self.scope.expression(spec.goal) if isinstance(spec.goal, Text) else self._reaching_a_target()
        """The goal as one condition, however it is written."""
        rules = dict.fromkeys((*self.rules, *self.backward))
        self.scope.warnings += lints_of_rules(self.scope, rules, [self.goal], self.heuristics.values())

    def is_goal(self, position: Position) -> bool:
        compiled = self.tiers.maker_of(position)
        return compiled.is_goal(position) if compiled else self.holds(self.goal, position)

    def successors(self, position: Position) -> list[tuple[Move, Position]]:
        """Always the interpreter's, since plans are replayed with it."""
        return [(move, move.after) for move in self._actions(position)]

    def step_cost(self, position: Position, move: Move | str, after: Position) -> float:
        if isinstance(move, Move) and move.before in (position, after):  # a backward move starts from `after`
            return move.amount
        return self.move_in(position, move).amount

    def heuristic(self, position: Position) -> float:
        """The first heuristic; 0 without one."""
        if self.heuristics and (compiled := self.tiers.maker_of(position)):
            return compiled.estimate(position)
        node = next(iter(self.heuristics.values()), None)
        return self.number_of(node, position, "a heuristic") if node else 0

    def backward_moves(self, position: Position) -> Sequence[Move]:
        return self.moves_by(self.backward, position)

    def predecessors(self, position: Position) -> list[tuple[Move, Position]]:
        return [(move, move.after) for move in self.backward_moves(position)]

    @property
    def goals(self) -> list[Position]:
        """All the goal positions, or none if the goal leaves some of a position's identity open."""
        if any(self.left_open(target) for target in self.targets):
            return []
        return [Position(tuple((self.values(self.initial) | target).values())) for target in self.targets]

    def left_open(self, target: Mapping[str, Value]) -> list[str]:
        return [name for name in self.state if name not in target and name not in self.unkeyed]

    def uniform_cost(self) -> float | None:
        """What every move costs, if the rules show that to be one number."""
        amounts = {rule.amount for rule in self.rules}
        if not all(amount is None or isinstance(amount, Constant) for amount in amounts):
            return None
        costs = [amount.value if isinstance(amount, Constant) else 1 for amount in amounts] or [1]
        return costs[0] if all(isinstance(cost, int | float) and cost == costs[0] for cost in costs) else None

    def unkeyed_influences(self, *formulas: Node) -> list[str]:
        """The `in_key: false` state that can change a move, a cost, the goal or a formula, so keys prove nothing."""
        trees = [self.goal, *formulas, *(tree for rule in (*self.rules, *self.backward) for tree in rule.trees)]
        return sorted(self.unkeyed.intersection(self._influences(trees))) if self.unkeyed else []

    def _influences(self, trees: Sequence[Tree]) -> Iterator[str]:
        """The state that the trees read, except in order to update unkeyed state."""
        for tree in trees:
            match tree:
                case Assign(targets=[Store(in_state=True, name=name)], value=value) if name in self.unkeyed:
                    yield from self._influences([c for c in walk(value) if isinstance(c, Call) and c.define.assigns])
                case If():
                    yield from self._influences([tree.condition, *tree.then, *tree.otherwise])
                case For():
                    yield from self._influences([tree.sequence, *tree.body])
                case Call():
                    yield from self._influences([*tree.arguments, *tree.define.body])
                case _:
                    yield from reads(tree)

    def _target(self, written: Mapping[Text, Text | Listed]) -> dict[str, Value]:
        for key in written:
            if key not in self.state:
                note = "a goal for a part is a condition, such as `goal: xs[0] == 1`" * ("[" in key)
                note = note or did_you_mean(key, self.state)
                raise SpecError(f"the goal names '{key}', which is not state", key.start, note)
        target: dict[str, Value] = {}
        for name in self.state:
            if name in written:
                target[name] = self.scope.declarations.initial(name, written[Text(name)], target)
        return target

    def _reaching_a_target(self) -> Node:
        at = Text("goal", self.spec.place), 0

        def joined(operands: Sequence[Node], conjunction: bool) -> Node:
            return Logic(*at, conjunction, tuple(operands)) if operands else Constant(*at, conjunction)

        def holds(name: str, value: Value) -> Node:
            return Compare(*at, (Variable(*at, name), Constant(*at, value)), ("==",))

        return joined([joined([holds(*pair) for pair in target.items()], True) for target in self.targets], False)
