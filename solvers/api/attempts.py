"""A puzzle that is being tried by hand."""

from __future__ import annotations

from copy import copy
from typing import Any

from modeling.errors import SpecError
from modeling.rules.lines import find_move, reached_by
from modeling.rules.model import Move, Position
from modeling.rules.search import SearchModel
from modeling.views.drawings import Picture
from solvers.api.pictures import board_pictures
from solvers.api.solving import solve
from solvers.core.result import Result


def attempt(puzzle: SearchModel) -> Attempt:
    """Begin at the start of a puzzle's spec."""
    if not isinstance(puzzle, SearchModel):
        raise SpecError("attempt is for a spec of `kind: search`")
    return Attempt(puzzle)


class Attempt:
    """Its moves print as their labels."""

    def __init__(self, puzzle: SearchModel) -> None:
        self.puzzle = puzzle
        self.moves: list[Move] = []

    @property
    def state(self) -> Position:
        return self.moves[-1].after if self.moves else self.puzzle.initial

    @property
    def legal(self) -> list[Move]:
        with reached_by(self.puzzle, self.moves):
            return list(self.puzzle.actions(self.state))

    @property
    def cost(self) -> float:
        return sum(move.amount for move in self.moves)

    @property
    def is_solved(self) -> bool:
        return self.puzzle.is_goal(self.state)

    def pictures(self) -> list[Picture]:
        return board_pictures(self.puzzle, self.puzzle.values(self.state))

    def play(self, move: Move | str) -> None:
        """One of the `legal` moves, or a label. An illegal one raises a `SpecError` that says what forbids it."""
        puzzle, state = self.puzzle, self.state
        self.moves.append(find_move(puzzle, state, move) if isinstance(move, str) else puzzle.move_in(state, move))

    def undo(self) -> bool:
        """False at the start."""
        return bool(self.moves and self.moves.pop())

    def hint(self, backend: Any = None, **options: Any) -> Result:
        """What `solve` gives from here, whose `plan` begins with the move to make. Nothing is played."""
        rest = copy(self.puzzle)
        rest.initial = self.state
        return solve(rest, backend, **options)

    def __repr__(self) -> str:
        return f"Attempt(moves={self.moves!r}, {'solved' if self.is_solved else 'unsolved'})"
