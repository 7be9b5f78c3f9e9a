"""What an expert has to teach, packed for a machine: scored positions, or the moves of recorded games."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Ints
from modeling.errors import SpecError
from modeling.formats.pdn import Record, Written, read_pdn, squares
from modeling.formats.scored import read_scored
from modeling.limits import TRAINING_LENGTH
from modeling.meter import Stopped
from modeling.rules.game import GameModel
from solvers.core.budget import Budget
from solvers.core.machine import LoadableGame
from solvers.core.primitives import mix
from solvers.learning.generators import DRILL

_HELD_OUT = 5
"""One game in so many."""

Example = tuple[Ints, Any]
"""A packed position, and its score or the packed position after the master's move."""


@dataclass(frozen=True)
class Examples:
    positions: Ints
    answers: NDArray[Any]


@dataclass
class Corpus:
    games: list[list[Example]] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    def split(self, seed: int) -> tuple[Examples, Examples]:
        """For learning, and held out. A game is never divided, since its positions are much alike."""
        games = [game for game in self.games if game]
        if len(games) < 2:
            notes = self.skipped[:3]
            raise SpecError("there are too few examples to learn from some and hold others out", None, *notes)
        order = sorted(range(len(games)), key=lambda number: mix(mix(seed) ^ number))
        held = max(1, len(games) // _HELD_OUT)

        def gathered(numbers: list[int]) -> Examples:
            return Examples(*map(np.array, zip(*(example for n in numbers for example in games[n]), strict=True)))

        return gathered(order[held:]), gathered(order[:held])


def scored_positions(paths: Sequence[Path], model: GameModel, game: LoadableGame, budget: Budget) -> Corpus:
    """Each run of lines stands for a game."""
    examples: list[Example] = []
    for path in paths:
        for position, score in read_scored(path, model):
            if budget.exhausted():
                raise Stopped
            game.load(position, 0)
            examples.append((packed(game, 0), score))
    run = max(1, min(DRILL, len(examples) // _HELD_OUT))
    return Corpus([examples[first : first + run] for first in range(0, len(examples), run)])


def recorded_moves(paths: Sequence[Path], model: GameModel, game: LoadableGame, budget: Budget) -> Corpus:
    corpus, replayer = Corpus(), _Replayer(model, game)
    for path in paths:
        for record in read_pdn(path):
            if budget.exhausted():
                raise Stopped
            try:
                corpus.games.append(list(replayer.choices(record)))
            except SpecError as error:
                if not error.place or error.place.source is not record.moves[0].place.source:
                    raise
                corpus.skipped.append(f"{error.place}: skipped {record.title}: {error.message}")
    return corpus


def packed(game: LoadableGame, at: int) -> Ints:
    words = np.zeros(game.state_words, np.int64)
    game.pack(at, words)
    return words


class _Replayer:
    """Matches a written move with a turn, by the squares in the labels of the turn's moves.

    Labels cost the interpreter's time, so they are remembered by move id, and asked for again when a move fits none.
    """

    def __init__(self, model: GameModel, game: LoadableGame) -> None:
        self._model, self._game = model, game
        self._squares: dict[int, tuple[str, ...]] = {}

    def choices(self, record: Record) -> Iterator[Example]:
        if record.fault:
            raise record.fault
        self._game.load(self._model.initial, 0)
        for number, written in enumerate(record.moves):
            before, after = packed(self._game, 0), self._after(written, number)
            yield before, after
            self._game.unpack(after, 0)

    def _after(self, written: Written, number: int) -> Ints:
        wanted = squares(written.text)
        for asks_again in (False, True):
            turns = dict(self._turns(0, wanted[:1], asks_again))
            fitting = [wanted] if wanted in turns else [route for route in turns if _abridges(wanted, route)]
            if len({turns[route].tobytes() for route in fitting}) == 1:
                return turns[fitting[0]]
        fault = "ambiguous" if fitting else "illegal"
        raise SpecError(f"{written.text} is {fault} at move {number // 2 + 1}", written.place)

    def _turns(self, at: int, route: tuple[str, ...], asks_again: bool) -> Iterator[tuple[tuple[str, ...], Ints]]:
        """Each way to go on from the route's last square to the end of the turn, and the position that it leaves."""
        game = self._game
        ids = [game.move_id(at, move) for move in range(game.moves(at))]
        if asks_again or not self._squares.keys() >= set(ids):
            named = [squares(move.label) for move in self._model.actions(game.read(at))]
            self._squares.update(zip(ids, named, strict=False))
        else:
            named = [self._squares[move_id] for move_id in ids]
        for move, passed in enumerate(named[: len(ids)]):
            if passed[:1] != route[-1:]:
                continue
            game.play(at, move, at + 1)
            onward = route + passed[1:]
            if game.mover(at + 1) != game.mover(at) or game.ended(at + 1):
                yield onward, packed(game, at + 1)
            elif at < TRAINING_LENGTH:
                yield from self._turns(at + 1, onward, asks_again)


def _abridges(written: tuple[str, ...], route: tuple[str, ...]) -> bool:
    """A multiple jump may be written without some of the squares on its way."""
    between = iter(route[1:-1])
    return written[:1] + written[-1:] == route[:1] + route[-1:] and all(square in between for square in written[1:-1])
