"""The order in which minimax and the textbook's alpha-beta try moves, which also decides between equal ones."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, Protocol

from solvers.core.options import BackendOptions
from solvers.core.trace import alphabetical
from solvers.games.base.line import Line


class TieOptions(BackendOptions):
    ties: Literal["first", "last", "alphabetical"] | None = None
    """Search the moves from the first, from the last or by their labels, and keep the first best one found."""


class MoveOrder(Protocol):
    def nth(self, ply: int, tried: int, moves: int) -> int:
        """The move to search after so many, which is played next."""


@dataclass(frozen=True)
class AsListed:
    is_reversed: bool

    def nth(self, ply: int, tried: int, moves: int) -> int:
        return moves - 1 - tried if self.is_reversed else tried


_FORWARD, _BACKWARD = AsListed(False), AsListed(True)


class ByLabel:
    """Only the interpreter knows labels, so this plays along with the search, which is then not compiled."""

    def __init__(self, line: Line) -> None:
        self._line, self._root = line.copy(), len(line.moves)

    def nth(self, ply: int, tried: int, moves: int) -> int:
        line = self._line
        while len(line.moves) > self._root + ply:
            line.undo()
        labels = [alphabetical(str(action)) for action in line.legal()]
        line.play(move := sorted(range(moves), key=labels.__getitem__)[tried])
        return move


def order_of(line: Line, ties: str | None) -> MoveOrder:
    return ByLabel(line) if ties == "alphabetical" else _BACKWARD if ties == "last" else _FORWARD
