"""The learners. Each is one choice of an evaluator, and of the loop's four parts."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from numpy.typing import NDArray
from pydantic import Field

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.nodes import Node
from modeling.limits import NETWORK_WEIGHTS, SEARCH_DEPTH, TRAINING_LENGTH
from modeling.rules.game import GameModel
from solvers.core.machine import Formula, LoadableGame
from solvers.core.options import BackendOptions, read_options
from solvers.core.primitives import Random
from solvers.games.base.game import FullGame
from solvers.games.base.job import GameJob
from solvers.games.base.tree import HIGHEST_ESTIMATE, Evaluator, Tree
from solvers.games.base.turns import Turns
from solvers.learning import examples, measures
from solvers.learning.critics import Choice, Expert, Foresight, Hindsight, Master
from solvers.learning.examples import Corpus, Examples
from solvers.learning.features import digest, fingerprints
from solvers.learning.generators import Drill, Games, Rivalry, Sparring
from solvers.learning.linear import Linear
from solvers.learning.loop import Loop, PerformanceElement
from solvers.learning.memory import Memory
from solvers.learning.network import Network
from solvers.learning.performers import Glancing, condition, searching

Arrays = dict[str, NDArray[Any]]


class Options(BackendOptions):
    depth: int = Field(ge=1, le=SEARCH_DEPTH - TRAINING_LENGTH)
    """In turns, both in training and afterwards."""
    openings: int = Field(ge=0, le=TRAINING_LENGTH)
    """Random moves at the start of each game."""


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

    def __post_init__(self) -> None:
        self.evaluator, self.arrays = self.blank()
        self.turns = Turns.of(self.game)
        self.extension = condition(self.game, extension_of(self.model))

    @abstractmethod
    def blank(self) -> tuple[Any, Arrays]:
        """The evaluator, which is also the learning element, and all the arrays that training changes."""

    @abstractmethod
    def loop(self, tree: Tree, lessons: Examples) -> Loop:
        """The tree searches with the evaluator."""

    def held_out(self, tree: Tree, tests: Examples, run: measures.Run) -> dict[str, float]:
        return {}

    def on(self, game: LoadableGame) -> Evaluator:
        """The evaluator, for another machine."""
        evaluator: Evaluator = replace(self.evaluator, features=game.formula(self.model.all_features))
        return evaluator

    @staticmethod
    def fingerprints(model: GameModel, game: LoadableGame) -> dict[str, str]:
        return fingerprints(model)

    def stored(self) -> Arrays:
        """Views of the arrays, as far as they are in use."""
        return self.arrays

    def make_room(self, lengths: Mapping[str, int]) -> None:  # noqa: B027
        """Prepare to be filled from stored arrays of these lengths."""

    def features(self) -> Formula:
        if not self.model.features:
            raise SpecError("this game has no `features` to learn from", self.model.spec.place, "rote needs none")
        return self.game.formula(self.model.all_features)

    def performer(self, tree: Tree) -> PerformanceElement:
        turns = self.turns if self.rules.has_chance else None
        return searching(tree, self.options.depth, turns, self.extension)

    def games(self, tree: Tree) -> Games:
        return Games(tree, Random(0), self.seed, self.options.openings, self.options.explore)


class SelfPlay(Learner):
    """Samuel's learning by generalisation."""

    class Options(PlayOptions, StepOptions):
        rate: float = Field(0.003, gt=0, le=1)
        half_pace: int = Field(500, ge=1, le=2**53)
        lead: float = Field(1.0, gt=0, allow_inf_nan=False)
        """A clear lead, in the units of the game's evaluation. A win counts for little more."""

    def blank(self) -> tuple[Linear, Arrays]:
        lead = self.options.lead if self.rules.is_decisive else 0.0
        linear = Linear.blank(self.features(), self.options.rate, lead)
        return linear, {"weights": linear.weights, "largest": linear.largest, "frozen": linear.weights.copy()}

    def loop(self, tree: Tree, lessons: Examples) -> Loop:
        copy = replace(self.evaluator, weights=self.arrays["frozen"])
        sparring = Sparring(self.games(tree), self.performer(replace(tree, evaluator=copy)))
        rivalry = Rivalry(sparring, self.evaluator.weights, copy.weights)
        critic = Hindsight(tree, self.extension, heeds_draws=not self.rules.has_evaluation)
        return Loop(rivalry, self.performer(tree), critic, self.evaluator)


class Rote(Learner):
    """Samuel's rote learning."""

    class Options(PlayOptions):
        shrink: float = Field(0.01, ge=0, lt=1)
        """The share of its value that a position loses each time that it is backed up."""
        win: float = Field(1e6, gt=0, le=HIGHEST_ESTIMATE)
        """What a win is remembered as. It should exceed every evaluation."""
        capacity: int = Field(100_000, ge=1, le=2**21)
        """How many positions are remembered."""

    def blank(self) -> tuple[Memory, Arrays]:
        if self.rules.why_interpreted:
            raise SpecError(f"rote needs compiled rules, but {self.rules.why_interpreted}")
        memory = Memory.blank(self.game, self.options.capacity)
        return memory, {"keys": memory.known.rows, "values": memory.values}

    def loop(self, tree: Tree, lessons: Examples) -> Loop:
        critic = Foresight(tree, self.options.shrink, self.options.win)
        return Loop(self.games(tree), self.performer(tree), critic, self.evaluator)

    def on(self, game: LoadableGame) -> Evaluator:
        memory: Memory = self.evaluator
        return memory

    @staticmethod
    def fingerprints(model: GameModel, game: LoadableGame) -> dict[str, str]:
        """It reads the state itself, so a stored key must mean the same position."""
        game.load(model.initial, 1)
        state = {name: digest([list(map(len, v.dimensions)), v.domain]) for name, v in model.state.items()}
        return {**state, "the start": digest(examples.packed(game, 1).tolist())}

    def stored(self) -> Arrays:
        return {name: array[: self.evaluator.known.count] for name, array in self.arrays.items()}

    def make_room(self, lengths: Mapping[str, int]) -> None:
        self.evaluator.known.count = min(lengths.get("values", 0), self.options.capacity)


class Book(Learner):
    """Samuel's book learning."""

    class Options(StepOptions):
        half_pace: int = Field(500, ge=1, le=2**53)
        rate: float = Field(0.003, gt=0, le=1)
        margin: float = Field(0.1, gt=0, allow_inf_nan=False)
        """By how much the master's move should lead, in the units of the game's evaluation."""

    read = staticmethod(examples.recorded_moves)

    def blank(self) -> tuple[Linear, Arrays]:
        linear = Linear.blank(self.features(), self.options.rate, 0.0)
        return linear, {"weights": linear.weights, "largest": linear.largest}

    def loop(self, tree: Tree, lessons: Examples) -> Loop:
        drill = Drill(tree, Random(0), self.seed, lessons.positions)
        master = Master(drill, lessons.answers, Choice.of(tree, self.turns), self.options.margin)
        return Loop(drill, Glancing(tree), master, self.evaluator)

    def held_out(self, tree: Tree, tests: Examples, run: measures.Run) -> dict[str, float]:
        first, coefficient = run(measures.agreement, Choice.of(tree, self.turns), tests.positions, tests.answers)
        return {"agreement": first, "coefficient": coefficient}


class NetworkOptions(StepOptions):
    hidden: int = Field(40, ge=1)
    """Units in the hidden layer."""
    stakes: float = Field(0.0, ge=0, allow_inf_nan=False)
    """Results count up to this size. With 0 there is no limit."""


class NetworkLearner(Learner):
    def blank(self) -> tuple[Network, Arrays]:
        features, units = self.features(), self.options.hidden
        if (features.size + 2) * units > NETWORK_WEIGHTS:
            raise SpecError(f"{units:,} hidden units need more than the limit of {NETWORK_WEIGHTS:,} weights")
        network = Network.blank(features, units, self.options.rate, self.options.stakes, Random(self.seed))
        return network, {"weights": network.weights, "biases": network.biases, "output": network.output}


class Supervised(NetworkLearner):
    """Tesauro and Sejnowski's back-propagation on an expert's scores."""

    Options = NetworkOptions
    read = staticmethod(examples.scored_positions)

    def loop(self, tree: Tree, lessons: Examples) -> Loop:
        drill = Drill(tree, Random(0), self.seed, lessons.positions)
        return Loop(drill, Glancing(tree), Expert(drill, lessons.answers), self.evaluator)

    def held_out(self, tree: Tree, tests: Examples, run: measures.Run) -> dict[str, float]:
        return {"error": run(measures.error, tree, tests.positions, tests.answers)}


class TemporalDifference(NetworkLearner):
    """TD(0) on games against itself, after TD-Gammon."""

    class Options(NetworkOptions, PlayOptions):
        stakes: float = Field(1.0, gt=0, allow_inf_nan=False)

    def loop(self, tree: Tree, lessons: Examples) -> Loop:
        return Loop(self.games(tree), self.performer(tree), Hindsight(tree, self.extension, True), self.evaluator)


LEARNERS: dict[str, type[Learner]] = {
    "self-play": SelfPlay,
    "rote": Rote,
    "book": Book,
    "supervised": Supervised,
    "td": TemporalDifference,
}


def extension_of(model: GameModel) -> Node | None:
    """Learners search past their depth as the spec's own agents do, so that they meet those on equal terms."""
    return next((agent.extend for agent in model.agents.values() if agent.extend), None)


def for_learning(job: GameJob) -> GameJob:
    """The job, with all that a learner asks of a machine."""
    model = job.rules.model
    if not model:
        raise SpecError("a trained agent is for a spec, and cannot play a game that is written in Python")
    formulas = [*job.formulas, model.all_features] if model.features else job.formulas
    return replace(job, extension=job.extension or extension_of(model), formulas=formulas)


def find_learner(text: str, rules: FullGame) -> tuple[str, Options]:
    """The name and the options in `name:settings`. Dice give variety of their own, and make deep search dear."""
    written, _, settings = text.partition(":")
    if (name := written.strip().lower().replace("_", "-")) not in LEARNERS:
        known = f"the learners are {', '.join(LEARNERS)}"
        raise SpecError(f"there is no learner '{written}'", None, did_you_mean(name, LEARNERS), known)
    schema, is_shallow = LEARNERS[name].Options, rules.has_chance or issubclass(LEARNERS[name], NetworkLearner)
    usual = {"depth": 1 if is_shallow else 3, "openings": 4, "explore": 0.05}
    usual.update({"openings": 0, "explore": 0} if rules.has_chance else {})
    defaults = [f"{option}={value}" for option, value in usual.items() if option in schema.model_fields]
    return name, read_options(schema, name, ",".join([*defaults, settings]))
