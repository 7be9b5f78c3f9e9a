"""What a game and a puzzle in progress share: the view that the page is given."""

from __future__ import annotations

import secrets
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import count

from modeling.errors import printable
from modeling.rules.model import Move
from modeling.views.drawings import Picture
from solvers.core.budget import Budget
from solvers.web.messages import Message
from solvers.web.worker.playing.boards import board_of

_LOGGED_MOVES = 300
_serials = count(secrets.randbits(32))


class Sitting(ABC):
    """A move is made by its number in the latest view, whose `serial` comes with it."""

    def __init__(self) -> None:
        self.offered: Sequence[Move] = ()
        self._board: Message = {}
        self._is_turned = False

    def act(self, deed: str, budget: Budget, serial: int = 0, number: int = 0) -> Message:
        if deed == "hint":
            label, detail = self.hint(budget)
            labels = [move.label for move in self.offered]
            return self.view() | {"hint": labels.index(label) if label in labels else None, "detail": printable(detail)}
        if deed == "turn":
            self._is_turned, self._board = not self._is_turned, {}
        elif deed != "move" or (serial == self._board.get("serial") and number in range(len(self.offered))):
            self._board = {}
            self.change(deed, self.offered[number] if deed == "move" else None, budget)
        return self.view()

    def view(self) -> Message:
        if not self._board:
            self.offered, drawn = self.position()
            self._board = {"serial": next(_serials), **board_of(self.offered, drawn, self._is_turned)}
        latest = list(enumerate(self.log(), 1))[-_LOGGED_MOVES:]
        log = [(number, player, printable(move.label) if move else "…") for number, (player, move) in latest]
        return {**self._board, "log": log, **self.standing()}

    @abstractmethod
    def position(self) -> tuple[Sequence[Move], list[Picture]]:
        """The moves that a person can make now, and the pictures."""

    @abstractmethod
    def log(self) -> Sequence[tuple[str, Move | None]]:
        """Who has moved, and how, if that may be known."""

    @abstractmethod
    def standing(self) -> Message:
        """The `status` in words, its `tone` once play is over, the `seats`, and whether it `waits`.

        It `has_begun` once a person has moved, and `can_undo` if that move may be taken back.
        """

    @abstractmethod
    def change(self, deed: str, move: Move | None, budget: Budget) -> None: ...

    @abstractmethod
    def hint(self, budget: Budget) -> tuple[str | None, str]:
        """A move's label, and what is known of it."""
