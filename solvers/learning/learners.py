"""The learners. Each is one choice of an evaluator, and of the loop's four parts."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from pydantic import Field

from modeling.errors import SpecError, did_you_mean
from modeling.limits import GAME_LENGTH, NETWORK_WEIGHTS, TRAINING_LENGTH
from modeling.rules.game import GameModel
from solvers.core.machine import LoadableGame
from solvers.core.options import read_options
from solvers.core.primitives import Random
from solvers.games.base.game import FullGame
from solvers.games.base.tree import HIGHEST_ESTIMATE, Evaluator, Tree
from solvers.learning import examples, measures
from solvers.learning.accumulator import LANES, Accumulator
from solvers.learning.base import Arrays, Learner, Options, PlayOptions, SearchOptions, StepOptions
from solvers.learning.critics import Choice, Expert, Foresight, Hindsight, Master, Returns
from solvers.learning.examples import Examples
from solvers.learning.features import digest
from solvers.learning.generators import Drill, Games, Rivalry, Sparring
from solvers.learning.inputs import Inputs, encoding_of
from solvers.learning.linear import Linear
from solvers.learning.loop import Loop, PerformanceElement
from solvers.learning.memory import Memory
from solvers.learning.network import Network
from solvers.learning.patterns import Patterns, Teaching
from solvers.learning.performers import Glancing, Greedy, condition, searching
from solvers.learning.tuples import Tuples

_DISCOUNT = 0.998  # so that a winner hurries. Among dice, a game's length is no sign of dawdling


class Zero(Learner):
    """TD(λ) on games against itself, from nothing but the rules."""

    class Options(PlayOptions, StepOptions):
        hidden: int = Field(128, ge=LANES, multiple_of=LANES)
        """Units in the hidden layer."""
        trace: float = Field(ge=0, le=1)
        """λ: how far a result reaches back."""

    takes_any_players = True

    @classmethod
    def usual(cls, has_chance: bool) -> dict[str, float]:
        """Luck is noise in the targets, which small steps and a short trace average out."""
        if has_chance:
            return {"openings": 0, "explore": 0.01, "rate": 0.07, "half_pace": 15_000, "trace": 0.6}
        return {"openings": 4, "explore": 0.08, "rate": 1, "half_pace": 4_000, "trace": 0.8}

    def blank(self) -> tuple[Patterns, Arrays]:
        encoding, units = encoding_of(self.model), self.options.hidden
        players = encoding.players
        heads = 1 if self.rules.traits.opposed else players
        check_weights(encoding.size * (units + 2 * heads * players), units)
        tuples = Tuples.blank(encoding, heads * players, NETWORK_WEIGHTS)
        layer = Accumulator.blank(encoding.size, units, heads, players, self.seed)
        patterns = Patterns.of(Inputs.of(encoding, self.game), tuples, layer, heads, np.zeros(1))
        arrays = {"tuples": tuples.weights, "weights": layer.weights, "outputs": layer.outputs}
        return patterns, {**arrays, "stakes": patterns.stakes}

    def loop(self, tree: Tree, lessons: Examples) -> Loop:
        self.evaluator.forget()
        games, greedy = replace(self.games(tree), varies=True), Greedy.of(tree)
        critic = Returns.of(games, greedy.scores, self.options.trace, 1.0 if self.rules.has_chance else _DISCOUNT)
        return Loop(games, greedy, critic, Teaching(self.evaluator, greedy.scores, self.options.rate))

    def on(self, game: LoadableGame) -> Evaluator:
        patterns: Patterns = self.evaluator
        return patterns.frozen(Inputs.of(encoding_of(self.model), game))

    def engine(self, is_limited: bool) -> str:
        if not self.rules.traits.opposed:
            return "maxn"
        return "expectiminimax" if self.rules.has_chance else "alphabeta"

    @staticmethod
    def encodes(model: GameModel) -> bool:
        return True

    def is_greedy(self) -> bool:
        return True

    def opponent(self, tree: Tree) -> PerformanceElement:
        """Where that is cheap it looks two moves ahead, since one that ignores threats loses to anything."""
        if self.rules.has_chance or not self.rules.traits.opposed:
            return Greedy.of(tree)
        return searching(replace(tree, by_turn=False), 2, None, condition(tree.game, None))

    def tests(self, tree: Tree, seed: int) -> Games:
        """With no search above them, games may be long, as races with dice are."""
        length = GAME_LENGTH - 2 if self.rules.has_chance else TRAINING_LENGTH
        return replace(super().tests(tree, seed), length=length)


class SelfPlay(Learner):
    """Samuel's learning by generalisation."""

    class Options(PlayOptions, StepOptions, SearchOptions):
        rate: float = Field(0.003, gt=0, le=1)
        half_pace: int = Field(500, ge=1, le=2**53)
        lead: float = Field(1.0, gt=0, allow_inf_nan=False)
        """A clear lead, in the units of the game's evaluation. A win counts for little more."""

    def blank(self) -> tuple[Linear, Arrays]:
        lead = self.options.lead if self.rules.is_decisive else 0.0
        linear = Linear.blank(self.features(self.game), self.options.rate, lead)
        return linear, {"weights": linear.weights, "largest": linear.largest, "frozen": linear.weights.copy()}

    def loop(self, tree: Tree, lessons: Examples) -> Loop:
        copy = replace(self.evaluator, weights=self.arrays["frozen"])
        sparring = Sparring(self.games(tree), self.performer(replace(tree, evaluator=copy)))
        rivalry = Rivalry(sparring, self.evaluator.weights, copy.weights)
        critic = Hindsight(tree, self.extension, heeds_draws=not self.rules.has_evaluation)
        return Loop(rivalry, self.performer(tree), critic, self.evaluator)


class Rote(Learner):
    """Samuel's rote learning."""

    class Options(PlayOptions, SearchOptions):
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
    def encodes(model: GameModel) -> bool:
        return False

    @classmethod
    def fingerprints(cls, model: GameModel, game: LoadableGame) -> dict[str, str]:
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

    class Options(StepOptions, SearchOptions):
        half_pace: int = Field(500, ge=1, le=2**53)
        rate: float = Field(0.003, gt=0, le=1)
        margin: float = Field(0.1, gt=0, allow_inf_nan=False)
        """By how much the master's move should lead, in the units of the game's evaluation."""

    read = staticmethod(examples.recorded_moves)

    def blank(self) -> tuple[Linear, Arrays]:
        linear = Linear.blank(self.features(self.game), self.options.rate, 0.0)
        return linear, {"weights": linear.weights, "largest": linear.largest}

    def loop(self, tree: Tree, lessons: Examples) -> Loop:
        drill = Drill(tree, Random(0), self.seed, lessons.positions)
        master = Master(drill, lessons.answers, Choice.of(tree, self.turns), self.options.margin)
        return Loop(drill, Glancing(tree), master, self.evaluator)

    def held_out(self, tree: Tree, tests: Examples, run: measures.Run) -> dict[str, float]:
        first, coefficient = run(measures.agreement, Choice.of(tree, self.turns), tests.positions, tests.answers)
        return {"agreement": first, "coefficient": coefficient}


class NetworkOptions(StepOptions, SearchOptions):
    hidden: int = Field(40, ge=1)
    """Units in the hidden layer."""
    stakes: float = Field(0.0, ge=0, allow_inf_nan=False)
    """Results count up to this size. With 0 there is no limit."""


class NetworkLearner(Learner):
    @classmethod
    def usual(cls, has_chance: bool) -> dict[str, float]:
        return {**super().usual(has_chance), "depth": 1}

    def blank(self) -> tuple[Network, Arrays]:
        features, units = self.features(self.game), self.options.hidden
        check_weights((features.size + 2) * units, units)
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


DEFAULT_LEARNER = "zero"
LEARNERS: dict[str, type[Learner]] = {
    "zero": Zero,
    "self-play": SelfPlay,
    "rote": Rote,
    "book": Book,
    "supervised": Supervised,
    "td": TemporalDifference,
}


def check_weights(weights: int, units: int) -> None:
    if weights > NETWORK_WEIGHTS:
        raise SpecError(f"{units:,} hidden units need more than the limit of {NETWORK_WEIGHTS:,} weights")


def find_learner(text: str, rules: FullGame) -> tuple[str, Options]:
    """The name and the options in `name:settings`."""
    written, _, settings = text.partition(":")
    if (name := written.strip().lower().replace("_", "-")) not in LEARNERS:
        known = f"the learners are {', '.join(LEARNERS)}"
        raise SpecError(f"there is no learner '{written}'", None, did_you_mean(name, LEARNERS), known)
    schema, usual = LEARNERS[name].Options, LEARNERS[name].usual(rules.has_chance)
    defaults = [f"{option}={value}" for option, value in usual.items() if option in schema.model_fields]
    return name, read_options(schema, name, ",".join([*defaults, settings]))
