"""Critics. Each has a standard that learning cannot change: the rules, an expert's scores or a master's moves."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from modeling.arrays import Floats, Ints
from modeling.limits import GAME_LENGTH
from solvers.core.machine import Formula
from solvers.core.primitives import copy_into
from solvers.games.base.tree import Tree, same_words
from solvers.games.base.turns import Turns
from solvers.learning.generators import Drill, Games
from solvers.learning.loop import NONE, Feedback

_LESSONS = 100
"""About so many positions of a longer game are learned from. More would mostly teach its one result."""


@dataclass(frozen=True)
class Hindsight:
    """Temporal differences: the position after the last move should have had the score that search gives now."""

    tree: Tree
    extension: Formula
    heeds_draws: bool
    """Draws teach a weak player that a lead is worth nothing, which undoes an evaluation that is meant to be fixed."""

    def judge(self, before: int, at: int, score: float, feedback: Feedback) -> None:
        if score == 0 and not self.heeds_draws:
            return
        if before != NONE and not self.tree.game.ended(before + 1) and self.is_quiet(before + 1, at + 2):
            feedback.add(before + 1, score)

    def is_quiet(self, at: int, spare: int) -> bool:
        """Where search would be extended, the evaluation is not expected to be right."""
        game = self.tree.game
        game.copy(at, spare)
        for move in range(game.moves(spare) if self.extension.size > 0 else 0):
            game.play(spare, move, spare + 1)
            if self.extension.value(spare + 1) != 0:
                return False
        return True


@dataclass
class Returns:
    """TD(λ). Once a game is over, each position should have had a blend of the scores that came after it.

    A random move says nothing of the position before it, so the blend starts afresh there, as in Watkins's Q(λ).
    """

    games: Games
    scores: Floats
    """The performer's, for each slot and player. They give way to the targets."""
    trace: float
    """λ: the weight of what came later, against a position's own score."""
    discount: float
    intended: Ints
    """For each slot, the hash of the position that the performer moved to, or NONE where chance moved."""
    first: int = 0
    """The slot of the game's first choice."""

    @staticmethod
    def of(games: Games, scores: Floats, trace: float, discount: float) -> Returns:
        return Returns(games, scores, trace, discount, np.zeros(len(scores), np.int64))

    def judge(self, before: int, at: int, score: float, feedback: Feedback) -> None:
        game = self.games.tree.game
        if before == NONE:
            self.first = at
        else:
            self.intended[before + 1 : at] = NONE
        if not self.games.is_over(at):
            self.intended[at] = game.hash(at + 1)
            return
        for slot in range(at - 1, self.first - 1, -1):
            own, later = self.scores[slot], self.scores[slot + 1]
            if self.intended[slot] == NONE:
                copy_into(own, later)
            else:
                trace = self.trace if self.intended[slot] == game.hash(slot + 1) else 0.0
                for player in range(len(own)):
                    own[player] = self.discount * (trace * float(later[player]) + (1 - trace) * float(own[player]))
            if at - self.first <= _LESSONS or self.games.random.below(at - self.first) < _LESSONS:
                feedback.add(slot, float(own[0]))


@dataclass(frozen=True)
class Foresight:
    """A position should have the score that search gives it, less a little, so that a nearer gain is preferred."""

    tree: Tree
    shrink: float
    win: float

    def judge(self, before: int, at: int, score: float, feedback: Feedback) -> None:
        if not (self.tree.game.ended(at) or self.tree.is_repeated(at)):
            worth = math.copysign(self.win, score) if self.tree.is_won(score) else score
            feedback.add(at, worth * (1 - self.shrink))


@dataclass(frozen=True)
class Expert:
    """A position should have the score that an expert gave it."""

    drill: Drill
    scores: Floats

    def judge(self, before: int, at: int, score: float, feedback: Feedback) -> None:
        feedback.add(at, float(self.scores[self.drill.row]))


@dataclass
class Choice:
    """The ways to play a turn. The i-th is put in the slot `at + 1 + i`."""

    tree: Tree
    turns: Turns
    merits: Floats
    """For the mover, by the evaluation."""
    words: Ints
    chosen: int = NONE
    """The master's."""

    @staticmethod
    def of(tree: Tree, turns: Turns) -> Choice:
        return Choice(tree, turns, np.zeros(GAME_LENGTH), np.zeros(tree.game.state_words, np.int64))

    def weigh(self, at: int, answer: Ints) -> int:
        """Count the ways, if there is room for them and one leads to the packed `answer`."""
        game, count = self.tree.game, min(self.turns.moves(at), len(self.merits))
        self.chosen = NONE
        for i in range(count):
            self.turns.play(at, i, at + 1 + i)
            self.merits[i] = self.tree.evaluator.estimate(game, at + 1 + i) * (1 - 2 * game.mover(at))
            game.pack(at + 1 + i, self.words)
            if same_words(self.words, answer, len(answer)):
                self.chosen = i
        return 0 if self.chosen == NONE else count


@dataclass(frozen=True)
class Master:
    """The master's move should rank above the others. Each is pushed down by how likely it is to be preferred."""

    drill: Drill
    answers: Ints
    choice: Choice
    margin: float
    """A move that is better by this much is e times as likely."""

    def judge(self, before: int, at: int, score: float, feedback: Feedback) -> None:
        count, merits = self.choice.weigh(at, self.answers[self.drill.row]), self.choice.merits
        best, total, sign = -math.inf, 0.0, 1 - 2 * self.choice.tree.game.mover(at)
        for i in range(count):
            best = max(best, float(merits[i]))
        for i in range(count):
            total += math.exp((float(merits[i]) - best) / self.margin)
        for i in range(count):
            surprise = int(i == self.choice.chosen) - math.exp((float(merits[i]) - best) / self.margin) / total
            feedback.add(at + 1 + i, sign * (float(merits[i]) + surprise))
