"""A line of play: the moves of one game so far, under the rules as the interpreter reads them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

from modeling.errors import SpecError, did_you_mean
from modeling.rules.discretion import why_illegal_to_mover
from modeling.rules.game import GameModel
from modeling.rules.illegal import IllegalMove, tidy, why_illegal
from modeling.rules.lines import reached_by, read_moves
from solvers.games.base.game import AnyGame, FullGame


class Line:
    """A move is its number among the legal moves of its position, which is all that an engine knows of it."""

    def __init__(self, rules: FullGame, start: Any = None) -> None:
        self.rules = rules
        self.states: list[Any] = [rules.game.initial if start is None else start]
        self.moves: list[int] = []
        self.occurrences = Counter([rules.key(self.state)])

    @staticmethod
    def after(game: AnyGame, moves: str | Sequence[Any] = ()) -> Line:
        """The line that starts with these actions or labels, or with the labels in this text."""
        line = Line(FullGame(game))
        if isinstance(moves, str):
            moves = read_moves(game, moves) if isinstance(game, GameModel) else moves.replace(",", " ").split()
        for move in moves:
            line.play(line.find(str(move)))
        return line

    @property
    def state(self) -> Any:
        return self.states[-1]

    def actions(self, since: int = 0) -> list[Any]:
        """Those that were played, from this move on."""
        played = zip(self.states[:-1][since:], self.moves[since:], strict=True)
        return [self.rules.actions(state)[move] for state, move in played]

    def copy(self) -> Line:
        line = Line(self.rules)
        line.states, line.moves, line.occurrences = self.states[:], self.moves[:], self.occurrences.copy()
        return line

    def mover(self) -> int:
        return self.rules.mover(self.state)

    def is_repeated(self) -> bool:
        return 0 < self.rules.repetition <= self.occurrences[self.rules.key(self.state)]

    def has_circled(self) -> bool:
        return max(self.occurrences.values()) > 1

    def drawing_states(self) -> list[Any]:
        """The earlier positions where one more visit would draw by repetition, the present one aside."""
        key, repetition = self.rules.key, self.rules.repetition
        earlier = {key(state): state for state in self.states[:-1]} if repetition else {}
        return [state for k, state in earlier.items() if self.occurrences[k] == repetition - 1 and k != key(self.state)]

    def value(self) -> float | None:
        """The result, repetition included, or None while the game goes on."""
        with self._blamed():
            value = self.rules.value(self.state)
        return 0 if value is None and self.is_repeated() else value

    def payoffs(self) -> tuple[float, ...] | None:
        """As `value`, for each player in order."""
        with self._blamed():
            payoffs = self.rules.payoffs(self.state)
        return (0,) * len(self.rules.players) if payoffs is None and self.is_repeated() else payoffs

    def outcome(self) -> str:
        if (payoffs := self.payoffs()) is None:
            return "unfinished"
        is_repeated = not any(payoffs) and self.is_repeated()
        return "a draw by repetition" if is_repeated else self.rules.payoffs_in_words(payoffs)

    def legal(self) -> Sequence[Any]:
        """The actions, repetition aside."""
        with self._blamed():
            return self.rules.actions(self.state)

    def find(self, label: str, player: int | None = None) -> int:
        """The legal move with this label or alias, or an error that says what forbids it.

        Given the `player` who asks, the error tells nothing that is hidden from them.
        """
        labels = [tidy(str(action)) for action in self.legal()]
        is_guarded = player is not None and self.rules.traits.hidden
        if is_guarded and labels and (player != self.mover() or self.rules.weights(self.state)):
            raise IllegalMove(f"'{label}' is illegal: it is not the turn of {self.rules.players[player or 0]}")
        if labels and self.is_repeated():
            raise IllegalMove(f"'{label}' is illegal: the game is already drawn by repetition")
        if tidy(label) in labels:
            return labels.index(tidy(label))
        if self.rules.model and (move := next(self.rules.model.called(label, self.legal()), None)):
            return self.legal().index(move)
        if self.rules.model and is_guarded:
            raise why_illegal_to_mover(self.rules.model, self.state, tidy(label))
        if self.rules.model:
            raise why_illegal(self.rules.model, self.state, tidy(label))
        raise IllegalMove(f"'{label}' is illegal", None, did_you_mean(label, sorted(labels)))

    def play(self, move: int) -> None:
        self.record(move, self.rules.game.result(self.state, self.legal()[move]))

    def record(self, move: int, state: Any) -> None:
        """Add a move that a machine has played."""
        self.moves.append(move)
        self.states.append(state)
        self.occurrences[self.rules.key(state)] += 1

    def undo(self) -> None:
        self.occurrences[self.rules.key(self.states.pop())] -= 1
        self.moves.pop()

    def extended(self, moves: Iterable[int]) -> Line:
        line = self.copy()
        for move in moves:
            line.play(move)
        return line

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        """Add the moves that led here to a fault in a spec's rules."""
        try:
            yield
        except SpecError:
            with reached_by(self.rules.model, self.actions()) if self.rules.model else nullcontext():
                raise
