"""What puzzles and games share: positions, and the interpreter that gives their moves."""

from __future__ import annotations

import hashlib
import math
import time
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Literal, NamedTuple

from modeling import limits
from modeling.errors import SpecError
from modeling.expressions.evaluator import Loop, Names, Run
from modeling.expressions.nodes import Node, binding
from modeling.expressions.scope import Scope
from modeling.expressions.values import Value, describe, spelled
from modeling.meter import METER
from modeling.rules.rules import Rule, parse_rules
from modeling.rules.tiers import Tiers
from modeling.spec.schema import GameSpec, SearchSpec

Refusal = Literal["when", "weight", "ensure"]


class _Position(NamedTuple):
    values: tuple[Value, ...]
    """In the order of the model's `state`."""
    mover: int = 0


class Position(_Position):
    """Compiled rules keep notes on those that they make. These are no part of its value, nor of a copy."""

    maker: object = None
    slot = b""
    move_count: int | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return Position, tuple(self)


@dataclass(eq=False)
class Move:
    """One binding of a rule, played in one position. It prints as its label."""

    model: RulesModel = field(repr=False)
    rule: Rule
    bindings: Names
    before: Position
    after: Position
    amount: float
    """The cost, or chance's weight."""
    priority: float

    @cached_property
    def label(self) -> str:
        return self.model.label(self.rule, self.bindings, self.before)

    @property
    def aliases(self) -> list[str]:
        """Other names that it may be given by."""
        return self.model.aliases(self.rule, self.bindings, self.before) if self.rule.aliases else []

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Move):
            return NotImplemented
        return self.before == other.before and (self.rule.name, self.bindings) == (other.rule.name, other.bindings)

    def __hash__(self) -> int:
        return hash((self.before, self.after))

    def __repr__(self) -> str:
        return self.label


class RulesModel:
    """The interpreter gives rules their meaning; native code has to agree with it."""

    def __init__(self, spec: SearchSpec | GameSpec) -> None:
        self.spec = spec
        self.scope = Scope(spec)
        self.state = dict(self.scope.declarations)
        self.unkeyed = frozenset(str(name) for name, variable in spec.state.items() if not variable.in_key)
        """The state that is no part of a position's identity."""
        self.rules = parse_rules(self.scope, spec.moves)
        start: dict[str, Value] = {}
        for name, variable in spec.state.items():
            start[str(name)] = self.scope.declarations.initial(str(name), variable.start, start)
        self.initial = Position(tuple(start.values()))
        self._compiled: dict[Rule, tuple[Loop, Run]] = {}
        self.tiers = Tiers()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.spec.name or self.spec.place.source.name}>"

    @property
    def warnings(self) -> list[SpecError]:
        return self.scope.warnings

    @cached_property
    def digest(self) -> str:
        """Differs whenever the spec or its params do."""
        return hashlib.sha256(repr(self.spec).encode(errors="backslashreplace")).hexdigest()

    def actions(self, position: Position) -> Sequence[Move]:
        """The legal moves, in rule order and then binding order."""
        moves = self.tiers.compiled_actions(self, position)
        return self._actions(position) if moves is None else moves

    def _actions(self, position: Position) -> Sequence[Move]:
        return self.moves_by(self.rules, position)

    def result(self, position: Position, move: Move | str) -> Position:
        """After a move or its label. A move that was listed for another position is played afresh in this one."""
        if isinstance(move, Move) and move.before is position:
            return move.after
        return self.move_in(position, move).after

    def move_in(self, position: Position, move: Move | str) -> Move:
        """The legal move that has this label, or the same rule and bindings."""
        if not isinstance(position, Position) or not isinstance(move, Move | str):
            given = f"{type(position).__name__} and {type(move).__name__}"
            raise TypeError(f"expected a state, and then one of its actions or a label, not {given}")
        if isinstance(move, Move) and move.before == position:
            return move
        legal = self.actions(position)
        if isinstance(move, str):
            same = self.called(move, legal)
        else:
            same = (each for each in legal if (each.rule.name, each.bindings) == (move.rule.name, move.bindings))
        if (found := next(same, None)) is None:
            raise SpecError(f"'{move}' is not a legal move in this state", None, self.describe(position))
        return found

    def called(self, name: str, moves: Sequence[Move]) -> Iterator[Move]:
        """The moves with this label. Only if there is none, those with this alias."""
        words, is_label = name.split(), False
        for move in moves:
            if move.label.split() == words:
                is_label = True
                yield move
        if not is_label:
            yield from (move for move in moves if words in [alias.split() for alias in move.aliases])

    def key(self, position: Position) -> Hashable:
        if not self.unkeyed:
            return position
        values = zip(self.state, position.values, strict=True)
        return Position(tuple(value for name, value in values if name not in self.unkeyed), position.mover)

    def values(self, position: Position) -> dict[str, Value]:
        """What expressions see of a position, by name."""
        return dict(zip(self.state, position.values, strict=True))

    def value_of(self, node: Node, position: Position, names: Names | None = None) -> Value:
        return self.scope.evaluator.evaluate(node, self.values(position), names)

    def holds(self, node: Node, position: Position) -> bool:
        return self.scope.evaluator.holds(node, self.values(position))

    def number_of(self, node: Node, position: Position, role: str) -> float:
        return as_number(self.value_of(node, position), node, role)

    def describe(self, position: Position) -> str:
        """The position on one line, for a message."""
        return ", ".join(
            f"{name} = {spelled(value, 10)}" for name, value in zip(self.state, position.values, strict=True)
        )

    def label(self, rule: Rule, bindings: Names, position: Position) -> str:
        return rule.labelled(self.scope.evaluator, self.values(position), bindings)

    def aliases(self, rule: Rule, bindings: Names, position: Position) -> list[str]:
        return [str(self.value_of(alias, position, dict(bindings))) for alias in rule.aliases]

    def moves_by(self, rules: Sequence[Rule], position: Position) -> Sequence[Move]:
        began = time.thread_time()
        moves = list(islice((move for rule in rules for move in self._moves(rule, position)), limits.MOVES + 1))
        self.tiers.book(time.thread_time() - began)
        if len(moves) > limits.MOVES:
            raise SpecError(f"a position has more moves than the limit of {limits.MOVES:,}", moves[-1].rule.name.start)
        if not any(rule.priority for rule in rules):
            return tuple(moves)
        highest = max((move.priority for move in moves), default=0)
        return tuple(move for move in moves if move.priority == highest)

    def bindings(self, rule: Rule, position: Position) -> Iterator[Names]:
        """Those that a rule's `for` gives."""
        names: Names = {}
        METER.restart()
        for _ in self._compile(rule)[0](names, self.values(position)):
            yield {name: names[name] for name in rule.bound}

    def _moves(self, rule: Rule, position: Position) -> Iterator[Move]:
        for bindings in self.bindings(rule, position):
            try:
                outcome = self.attempt(rule, bindings, position)
            except SpecError as error:
                given = ", ".join(binding(name, value) for name, value in bindings.items())
                error.notes.append(f"in the rule '{rule.name}'" + (f", with {given}" if given else ""))
                raise
            if isinstance(outcome, Move):
                yield outcome

    def attempt(self, rule: Rule, bindings: Names, position: Position) -> Move | Refusal:
        """Play one binding of a rule, or name the key that forbids it. Priorities are not compared yet."""
        names, state, compiled = dict(bindings), self.values(position), self.scope.evaluator.compile
        if rule.when and not self.scope.evaluator.condition(rule.when)(names, state):
            return "when"
        amount = _amount(compiled(rule.amount)(names, state), rule.amount, rule) if rule.amount else 1
        if rule.is_chance and amount == 0:
            return "weight"
        self._compile(rule)[1](names, state)
        if rule.ensure and not self.scope.evaluator.condition(rule.ensure)(names, state):
            return "ensure"
        values = tuple(map(state.__getitem__, self.state))
        self._check_domains(rule, position.values, values)
        priority = as_number(compiled(rule.priority)(names, state), rule.priority, "a priority") if rule.priority else 0
        after = Position(values, self._next_mover(rule, position, names, state))
        return Move(self, rule, bindings, position, after, amount, priority)

    def _next_mover(self, rule: Rule, position: Position, names: Names, state: dict[str, Value]) -> int:
        return position.mover

    def _check_domains(self, rule: Rule, before: Sequence[Value], after: Sequence[Value]) -> None:
        for (name, declaration), old, new in zip(self.state.items(), before, after, strict=True):
            if new is not old and (complaint := declaration.complaint(new)):
                raise SpecError(f"after this move, {complaint}", rule.place_of_assignment(name))

    def _compile(self, rule: Rule) -> tuple[Loop, Run]:
        if rule not in self._compiled:
            evaluator = self.scope.evaluator
            self._compiled[rule] = evaluator.bindings(rule.clauses), evaluator.block(rule.do)
        return self._compiled[rule]


def as_number(value: Value, node: Node, role: str) -> float:
    if not isinstance(value, int | float) or not math.isfinite(value):
        raise SpecError(f"{role} must be a number, not {describe(value)}", node.place)
    return +value  # a boolean counts as 0 or 1


def _amount(value: Value, node: Node, rule: Rule) -> float:
    role = "a weight" if rule.is_chance else "a cost"
    if (amount := as_number(value, node, role)) < 0:
        raise SpecError(f"{role} cannot be negative, but this is {amount}", node.place)
    return amount
