"""A line of play: the moves of one game so far, under the rules as the interpreter reads them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from numbers import Real
from typing import Any, TypeAlias

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.nodes import Node
from modeling.rules.game import GameModel
from modeling.rules.illegal import IllegalMove, tidy, why_illegal
from modeling.rules.lines import reached_by, read_moves
from modeling.rules.protocols import Game
from modeling.spelling import option
from solvers.games.base.history import Past

AnyGame: TypeAlias = Game[Any, Any]
Formulas: TypeAlias = tuple[Node | None, ...]


class Rules:
    """A game with the defaults filled in for all that it leaves out."""

    def __init__(self, game: AnyGame) -> None:
        try:
            hash(game.initial)
        except TypeError as error:
            raise SpecError(f"a game's states must be hashable, as tuples are: {error}") from None
        self.game = game
        self.model = model = game if isinstance(game, GameModel) else None
        self.players: Sequence[str] = getattr(game, "players", ("first", "second"))
        self.repetition: int = getattr(game, "repetition", None) or 0
        self.key: Callable[[Any], Hashable] = getattr(game, "key", lambda state: state)
        self.weights: Callable[[Any], Sequence[float] | None] = getattr(game, "weights", lambda state: None)
        self.has_chance = bool(model.chance) if model else hasattr(game, "weights")
        self.has_evaluation = bool(model.evaluations) if model else hasattr(game, "evaluate")
        self.agents = model.agents if model else {}
        results = [0, *(n for end in model.endings for n in end.results)] if model else [-math.inf, math.inf]
        self.lowest, self.highest = float(min(results)), float(max(results))
        """No game ends outside these. One that never ends is worth 0."""
        self.names_winners = bool(model and all(ending.winner for ending in model.endings))
        self.is_decisive = self.names_winners and not self.has_chance
        """Every position is won, drawn or lost."""
        self.why_interpreted: str | None = None
        """Set once a spec's rules have proved impossible to compile."""
        self.compiled: set[Formulas] = set()
        """The formulas of each machine so far. Another like it is made in no time."""
        self.idle: dict[Formulas, Past] = {}
        """Machines that searches have finished with. A thread takes one out while it uses it."""

    def formula(self, evaluation: str | None) -> Node | None:
        """One of a spec's `evaluations`: by default the first, if it has any."""
        named = self.model.evaluations if self.model else {}
        if evaluation is not None and evaluation not in named:
            known = f"the evaluations are {', '.join(named)}" if named else "this game names no evaluations"
            raise SpecError(f"there is no evaluation '{evaluation}'", None, did_you_mean(evaluation, named), known)
        return named[evaluation] if evaluation else next(iter(named.values()), None)

    def player_named(self, name: str) -> int:
        if name not in self.players:
            raise SpecError(
                f"{option('side')} is {' or '.join(self.players)}, not '{name}'", None, did_you_mean(name, self.players)
            )
        return self.players.index(name)

    def mover(self, state: Hashable) -> int:
        if (mover := self.game.mover(state)) not in (0, 1):
            raise SpecError(f"{type(self.game).__name__}.mover must give 0 or 1, not {mover!r}")
        return int(mover)

    def value(self, state: Hashable) -> float | None:
        if not ((value := self.game.value(state)) is None or (isinstance(value, Real) and math.isfinite(value))):
            raise SpecError(f"{type(self.game).__name__}.value must give a finite number or None, not {value!r}")
        return value

    def actions(self, state: Hashable) -> Sequence[Any]:
        """There are none once the game has ended."""
        if self.value(state) is not None:
            return ()
        actions = tuple(self.game.actions(state))
        if not actions:
            raise SpecError(f"{type(self.game).__name__} gives neither a value nor an action for {state!r}")
        return actions


class Line:
    """A move is its number among the legal moves of its position, which is all that an engine knows of it."""

    def __init__(self, rules: Rules, start: Any = None) -> None:
        self.rules = rules
        self.states: list[Any] = [rules.game.initial if start is None else start]
        self.moves: list[int] = []
        self.occurrences = Counter([rules.key(self.state)])

    @staticmethod
    def after(game: AnyGame, moves: str | Sequence[Any] = ()) -> Line:
        """The line that starts with these actions or labels, or with the labels in this text."""
        line = Line(Rules(game))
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

    def legal(self) -> Sequence[Any]:
        """The actions, repetition aside."""
        with self._blamed():
            return self.rules.actions(self.state)

    def find(self, label: str) -> int:
        """The legal move with this label, or an error that says what forbids it."""
        labels = [tidy(str(action)) for action in self.legal()]
        if labels and self.is_repeated():
            raise IllegalMove(f"'{label}' is illegal: the game is already drawn by repetition")
        if tidy(label) in labels:
            return labels.index(tidy(label))
        if self.rules.model:
            raise why_illegal(self.rules.model, self.state, tidy(label))
        raise IllegalMove(f"'{label}' is illegal", None, did_you_mean(label, labels))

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
