"""A game in progress as one player may be shown it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from modeling.errors import SpecError
from modeling.expressions.evaluator import State
from modeling.expressions.values import spelled
from modeling.rules.discretion import discreet
from modeling.rules.model import Position
from modeling.rules.visibility import UNSEEN
from solvers.games.agents.base import FORFEITS, WrongSeat
from solvers.games.base.game import FullGame
from solvers.games.base.line import Line


class Step(NamedTuple):
    player: str
    """A player's name, or `chance`. To a viewer, chance's move in another's turn looks like that player's own."""
    move: Any
    """None if it is hidden."""


@dataclass(frozen=True)
class Sight:
    """Each method takes a number of moves from the start."""

    line: Line
    viewer: int | None
    """None sees everything."""

    def state(self, at: int) -> Any:
        """For a viewer, a spec's position has a marker for each hidden element, and a class gives its observation."""
        rules, state = self.line.rules, self.line.states[at]
        if self.viewer is None:
            return state
        if not rules.model:
            return rules.game.observation(state, self.viewer)  # type: ignore[attr-defined]
        seen = self.values(at)
        return Position(tuple(seen[name] for name in rules.model.state), state.mover)

    def values(self, at: int) -> State:
        """A spec's variables by name, as its views take them."""
        model, state = self.line.rules.model, self.line.states[at]
        assert model
        return model.values(state) if self.viewer is None else model.seen_by(state, self.viewer)

    def step(self, at: int) -> Step:
        """The move that was played from there."""
        rules, state = self.line.rules, self.line.states[at]
        mover = rules.mover(state)
        if self.viewer not in (None, mover):
            return Step(rules.players[mover], None)
        if (is_chance := bool(rules.weights(state))) and self.viewer is not None:
            return Step("chance", None)
        action = rules.actions(state)[self.line.moves[at]]
        return Step("chance" if is_chance else rules.players[mover], rules.shown(action))

    def changes(self, at: int) -> Iterator[str]:
        """What that move did to a spec's state, as far as it can be seen."""
        model = self.line.rules.model
        if not model:
            return
        before, after = self.values(at), self.values(at + 1)
        for name, declaration in model.state.items():
            pairs = zip(declaration.elements(before[name]), declaration.elements(after[name]), strict=True)
            for number, (old, new) in enumerate(pairs):
                if new is not UNSEEN and (old is UNSEEN or old != new):
                    yield f"{declaration.element_name(number)} = {spelled(new)}"


@contextmanager
def discreetly(rules: FullGame) -> Iterator[None]:
    """Around all that is done for a person who plays, since a fault in the rules tells the position where it arose."""
    try:
        yield
    except SpecError as error:
        is_in_rules = error.place or not rules.model or any(note.startswith("in the position") for note in error.notes)
        if rules.traits.hidden and is_in_rules and not isinstance(error, (*FORFEITS, WrongSeat)):
            raise discreet(error) from None
        raise
