"""What all learners have: options, and the parts that training and playing ask for."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from numpy.typing import NDArray
from pydantic import Field

from modeling.expressions.nodes import Node
from modeling.limits import SEARCH_DEPTH, TRAINING_LENGTH
from modeling.rules.game import GameModel
from solvers.core.machine import LoadableGame
from solvers.core.options import BackendOptions
from solvers.core.primitives import Random
from solvers.games.base.game import FullGame
from solvers.games.base.job import GameJob
from solvers.games.base.tree import Evaluator, Tree
from solvers.games.base.turns import Turns
from solvers.learning import measures
from solvers.learning.examples import Corpus, Examples
from solvers.learning.features import fingerprints, state_fingerprints
from solvers.learning.generators import Games
from solvers.learning.inputs import Features, Inputs, encoding_of
from solvers.learning.loop import Loop, PerformanceElement
from solvers.learning.performers import Greedy, condition, searching

Arrays = dict[str, NDArray[Any]]


class Options(BackendOptions):
    openings: int = Field(ge=0, le=TRAINING_LENGTH)
    """Random moves at the start of each game."""


class SearchOptions(Options):
    depth: int = Field(ge=1, le=SEARCH_DEPTH - TRAINING_LENGTH)
    """In turns, both in training and afterwards."""


class PlayOptions(Options):
    explore: float = Field(ge=0, le=1)
    """The share of moves that are random."""


class StepOptions(Options):
    rate: float = Field(0.04, gt=0, le=1)
    """The size of the first steps."""
    half_pace: int = Field(20_000, ge=1, le=2**53)
    """The game by which steps are half that size."""


@dataclass
class Learner(ABC):
    """The untrained state of what is learned, and the loop that trains it."""

    rules: FullGame
    model: GameModel
    game: LoadableGame
    options: Any
    seed: int

    Options: ClassVar[type[Options]]
    read: ClassVar[Callable[..., Corpus] | None] = None
    """Reads the files of examples, for a learner that needs them."""
    takes_any_players: ClassVar[bool] = False

    def __post_init__(self) -> None:
        self.evaluator, self.arrays = self.blank()
        self.turns = Turns.of(self.game)
        self.extension = condition(self.game, extension_of(self.model))

    @abstractmethod
    def blank(self) -> tuple[Any, Arrays]:
        """The evaluator, and all the arrays that training changes."""

    @abstractmethod
    def loop(self, tree: Tree, lessons: Examples) -> Loop:
        """The tree searches with the evaluator."""

    @classmethod
    def usual(cls, has_chance: bool) -> dict[str, float]:
        """The defaults that depend on the game. Dice give variety of their own, and make deep search dear."""
        return {"depth": 1, "openings": 0, "explore": 0} if has_chance else {"depth": 3, "openings": 4, "explore": 0.05}

    def held_out(self, tree: Tree, tests: Examples, run: measures.Run) -> dict[str, float]:
        return {}

    def on(self, game: LoadableGame) -> Evaluator:
        """The evaluator, for another machine."""
        evaluator: Evaluator = replace(self.evaluator, features=self.features(game))
        return evaluator

    def engine(self, is_limited: bool) -> str:
        """How the agent searches. `is_limited` says that the user has chosen how much."""
        backend = "expectiminimax" if self.rules.has_chance else "alphabeta"
        depth = "" if is_limited else f",depth={self.options.depth}"
        return f"{backend}:by={'move' if self.is_greedy() else 'turn'}{depth}"

    def is_greedy(self) -> bool:
        """A turn may go on past any number of rolls. The encoding can judge its middle, so it need not be searched."""
        return self.encodes(self.model) and self.rules.has_chance and self.options.depth == 1

    @staticmethod
    def encodes(model: GameModel) -> bool:
        """Whether it reads the encoding of the state, in place of features."""
        return not model.features

    @classmethod
    def fingerprints(cls, model: GameModel, game: LoadableGame) -> dict[str, str]:
        return state_fingerprints(model) if cls.encodes(model) else fingerprints(model)

    def stored(self) -> Arrays:
        """Views of the arrays, as far as they are in use."""
        return self.arrays

    def make_room(self, lengths: Mapping[str, int]) -> None:  # noqa: B027
        """Prepare to be filled from stored arrays of these lengths."""

    def features(self, game: LoadableGame) -> Features:
        model = self.model
        return Inputs.of(encoding_of(model), game) if self.encodes(model) else game.formula(model.all_features)

    def performer(self, tree: Tree) -> PerformanceElement:
        if self.is_greedy():
            return Greedy.of(tree)
        turns = self.turns if self.rules.has_chance else None
        return searching(tree, self.options.depth, turns, self.extension)

    def opponent(self, tree: Tree) -> PerformanceElement:
        """For tests, with the tree's evaluator."""
        return self.performer(tree)

    def games(self, tree: Tree) -> Games:
        return replace(self.tests(tree, self.seed), explore=self.options.explore)

    def tests(self, tree: Tree, seed: int) -> Games:
        return Games(tree, Random(0), seed, self.options.openings, 0.0)


def extension_of(model: GameModel) -> Node | None:
    """Learners search past their depth as the spec's own agents do, so that they meet those on equal terms."""
    return next((agent.extend for agent in model.agents.values() if agent.extend), None)


def for_learning(job: GameJob, kind: type[Learner]) -> GameJob:
    """The job, with all that a learner asks of a machine."""
    model = job.rules.model
    assert model
    read = [encoding_of(model).formula] if kind.encodes(model) else [model.all_features] * bool(model.features)
    extension = job.extension or extension_of(model)
    return job.but(extension=extension, formulas=[*job.formulas, *read], throws_end_turns=True)
