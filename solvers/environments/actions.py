"""Numbers for a game's moves, from a range that is fixed before play starts."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Protocol

from modeling import limits
from modeling.errors import SpecError
from modeling.expressions.nodes import reads
from modeling.expressions.unset import NotData
from modeling.rules.game import GameModel
from modeling.rules.model import Move
from modeling.rules.rules import Rule
from solvers.native.rules import NotLowered
from solvers.native.rules.analysis import facts
from solvers.native.rules.ranges import possible_bindings
from solvers.native.rules.rule import needed_bindings

_BY_PLACE = "pass `actions=N`, the most legal moves of any position, to number them by their place"


class ActionSpace(Protocol):
    @property
    def size(self) -> int: ...

    def numbered(self, legal: Sequence[Move]) -> dict[int, Move]: ...


def action_space(model: GameModel) -> ActionSpace:
    try:
        return ByMove(model)
    except NotLowered as reason:
        raise SpecError(f"the moves cannot be numbered in advance: {reason.message}", reason.place, _BY_PLACE) from None


class ByMove:
    """A move has the same number wherever it is legal. Moves are told apart by label, or failing that by binding."""

    def __init__(self, model: GameModel) -> None:
        self._model = model
        self._numbers: dict[Hashable, int] = {}
        """By label, or by a rule and its bindings."""
        for rule in model.rules:
            for key in self._keys(rule):
                self._numbers.setdefault(key, len(self._numbers))
        self.size = len(self._numbers)

    def _keys(self, rule: Rule) -> list[Hashable]:
        try:
            return list(self._labels(rule))
        except NotData:
            if self._model.traits.hidden:  # a binding, unlike a label, may be something that the player cannot see
                raise NotLowered("with hidden state, a label must not depend on the state", rule.name.start) from None
        return [(rule, values) for values in possible_bindings(self._model, rule, needed_bindings(rule), limits.MOVES)]

    def _labels(self, rule: Rule) -> Iterator[str]:
        scope, shown = self._model.scope, facts(rule.label).locals_read if rule.label else rule.bound
        names = [name for name in rule.bound if name in shown]
        shapes = {name: scope.declarations.shapes[name] for name in scope.declarations}
        for values, mover in product(possible_bindings(self._model, rule, names, limits.MOVES), self._movers(rule)):
            try:
                yield _untyped(rule.labelled(scope.evaluator, shapes | mover, dict(zip(names, values, strict=True))))
            except NotData:
                raise
            except SpecError:
                continue  # a binding that cannot even be named is one that never occurs

    def _movers(self, rule: Rule) -> list[dict[str, str]]:
        players = self._model.players
        turns = [{"mover": mover, "opponent": players[at - 1]} for at, mover in enumerate(players)]
        return turns if rule.label and reads(rule.label) & turns[0].keys() else turns[:1]

    def numbered(self, legal: Sequence[Move]) -> dict[int, Move]:
        return {self._number(move): move for move in reversed(legal)}

    def _number(self, move: Move) -> int:
        if (number := self._numbers.get(_untyped(move.label))) is None:
            number = self._numbers.get((move.rule, tuple(move.bindings[name] for name in needed_bindings(move.rule))))
        if number is None:
            raise SpecError(f"the label '{move}' could not be foreseen", move.rule.name.start, _BY_PLACE)
        return number


def _untyped(label: str) -> str:
    """The compiler's types do not tell booleans from 0 and 1."""
    return label.replace("True", "1").replace("False", "0")


@dataclass(frozen=True)
class ByPlace:
    size: int

    def numbered(self, legal: Sequence[Move]) -> dict[int, Move]:
        if len(legal) > self.size:
            raise SpecError(f"a position has {len(legal):,} legal moves, and `actions` is only {self.size:,}")
        return dict(enumerate(sorted(legal, key=str)))
