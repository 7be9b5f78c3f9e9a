"""Checking a game: random games in the interpreter, and then every position in machine code."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

import numpy as np

from modeling.arrays import Ints
from modeling.meter import METER, Stopped
from modeling.rules.checks import Survey, play_random_games
from modeling.rules.claims import Claim
from modeling.rules.game import GameModel
from modeling.rules.model import Position
from solvers.checking.atlas import SAMPLE_SECONDS, empty_atlas, fill, time_share
from solvers.checking.leaks import CLAIM, find_leak
from solvers.core.budget import RULES_SECONDS, Budget
from solvers.core.machine import Game
from solvers.games.base.game import FullGame
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.learning.naming import agent_named
from solvers.search.adapters import MachineWorld
from solvers.search.space import Space

_MOST_MOVES = 1_000_000  # fewer than for a puzzle, since few games can be finished, and no claim waits on it


def check_game(model: GameModel, budget: Budget, seed: int) -> Survey:
    from solvers.native.rules import NotLowered

    for name in model.agents:
        agent_named(name, FullGame(model))
    survey = play_random_games(model, Random(seed), time_share(budget, 0.35) or SAMPLE_SECONDS)
    survey.claims += [Claim(CLAIM)] * model.traits.hidden
    with suppress(Stopped):
        METER.poll()
        if model.traits.hidden:
            job = GameJob(Line(FullGame(model)), budget, seed=seed)
            survey.claims = [find_leak(job, model, time_share(budget, 0.5) or 2 * SAMPLE_SECONDS)]
        try:
            with budget.compiling():
                world = budget.abandoning(partial(_GameWorld, model), RULES_SECONDS)
        except NotLowered as reason:
            survey.note = f"only random games were played: {reason.remark}"
            return survey
        atlas = empty_atlas(world, budget)
        survey.note = fill(atlas, model, world, budget, _MOST_MOVES)
        survey.exhaustive = atlas.is_complete and not model.unkeyed
        survey.positions = atlas.expanded() if atlas.is_complete else max(survey.positions, atlas.expanded())
    return survey


@dataclass(frozen=True)
class _GameSpace:
    """As much of a `Space` as an atlas needs. A finished game is a position without moves."""

    game: Game
    key_words: int
    viewers: int
    """How many players' observations are made, for the sake of any fault in `visible`."""
    seen: Ints

    def moves(self, at: int) -> int:
        for player in range(self.viewers):
            self.game.observe(at, player, self.seen)
        return self.game.moves(at)

    def play(self, at: int, move: int, to: int) -> None:
        self.game.play(at, move, to)

    def cost(self, at: int, move: int) -> float:
        return 0.0

    def is_goal(self, at: int) -> bool:
        return False

    def pack(self, at: int, words: Ints) -> None:
        self.game.pack(at, words)

    def unpack(self, words: Ints, to: int) -> None:
        self.game.unpack(words, to)

    def hash(self, at: int) -> int:
        return self.game.hash(at)

    def faulted(self) -> bool:
        return self.game.faulted()


class _GameWorld(MachineWorld):
    def __init__(self, model: GameModel) -> None:
        from solvers.native.rules import native_game

        super().__init__(model, partial(native_game, model))
        self._viewers = len(model.players) * model.traits.hidden

    def space(self, slots: int) -> Space:
        game = self._machine_with(slots)
        seen = np.zeros(game.observation_words, np.int64)
        return _GameSpace(game, game.key_words, self._viewers, seen)  # type: ignore[return-value]

    def line_to_fault(self, space: Any, path: Callable[[], list[Ints]]) -> list[Position]:
        return super().line_to_fault(space.game, path)
