"""The learning loop. Its four parts know one another only by these protocols, and by the slots of one machine."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from modeling.arrays import Floats, Ints
from solvers.core.machine import Game
from solvers.games.base.tree import Tree

NONE = -1
"""In place of a slot."""


class ProblemGenerator(Protocol):
    """Chooses the positions that are learned from."""

    def begin(self, episode: int) -> int:
        """Set up the episode's first position, and give its slot. What is random in it depends on `episode` alone."""

    def follow(self, at: int) -> int:
        """The slot of the next position, or NONE at the end of the episode."""


class PerformanceElement(Protocol):
    """Plays, by the evaluation that is being learned."""

    def play(self, at: int) -> float:
        """Score the position, and put the one that it would move to in the next slot."""


class Critic(Protocol):
    """Says what the evaluation should have been."""

    def judge(self, before: int, at: int, score: float, feedback: Feedback) -> None:
        """`score` is the performance element's for `at`, and `before` is the slot that it played in last, or NONE."""


class LearningElement(Protocol):
    """Changes the evaluation."""

    def learn(self, game: Game, at: int, target: float, pace: float) -> None:
        """Bring the position's estimate nearer to the target. The pace falls from 1 as experience grows."""


@dataclass
class Feedback:
    """Slots, each with the value that its position should have."""

    slots: Ints
    targets: Floats
    count: int = 0

    @staticmethod
    def empty(room: int) -> Feedback:
        return Feedback(np.zeros(room, np.int64), np.zeros(room))

    def add(self, at: int, target: float) -> None:
        self.slots[self.count], self.targets[self.count] = at, target
        self.count += 1


@dataclass(frozen=True)
class Loop:
    generator: ProblemGenerator
    performer: PerformanceElement
    critic: Critic
    learner: LearningElement


def learn(tree: Tree, loop: Loop, feedback: Feedback, first: int, last: int, half_pace: int) -> None:
    """Run these episodes. By the episode `half_pace`, the pace has halved."""
    for episode in range(first, last):
        pace = half_pace / (half_pace + episode)
        before, at = NONE, loop.generator.begin(episode)
        while at != NONE:
            score = loop.performer.play(at)
            if tree.halted():
                return
            feedback.count = 0
            loop.critic.judge(before, at, score, feedback)
            for i in range(feedback.count):
                loop.learner.learn(tree.game, int(feedback.slots[i]), float(feedback.targets[i]), pace)
            before, at = at, loop.generator.follow(at)
