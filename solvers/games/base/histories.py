"""The bundles of `sampling`: what a player knows, and a history that is changed until it agrees with that."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Floats, Ints
from solvers.core.budget import Pulse
from solvers.core.machine import Game
from solvers.core.primitives import Random, copy_into, popcount
from solvers.games.base.knowledge import NOT_OWN
from solvers.games.base.lots import draw_weighted
from solvers.games.base.positions import ABSENT
from solvers.games.base.tree import same_words

FAR = 2**30
"""The distance of a move that cannot be the one that was played, whatever it would show."""


@dataclass(frozen=True)
class Evidence:
    """A player's knowledge, as a machine packs it. Step `i` is the move from the position after `i` moves."""

    game: Game
    pulse: Pulse
    player: int
    own_keys: Ints
    seen: Ints
    """A row for each step: the observation after it."""
    decides: bool
    """Whether the player has to choose after the last step."""
    repetition: int
    words: Ints

    def halted(self) -> bool:
        return self.pulse.stopped() or self.game.faulted()

    def is_decision(self, at: int) -> bool:
        return not self.game.is_chance(at) and self.game.mover(at) == self.player

    def moves(self, at: int, step: int) -> int:
        """Generate the moves. None count if the player would be choosing at a step where it did not, or the reverse."""
        self.pulse.add(1)
        moves = self.game.moves(at)
        return moves if moves > 0 and self.is_decision(at) == (int(self.own_keys[step]) != NOT_OWN) else 0

    def distance(self, at: int, step: int, move: int, to: int) -> int:
        """Play a move, and count the bits in which the player then sees something else than it did."""
        if self.own_keys[step] != NOT_OWN and self.game.move_key(at, move) != self.own_keys[step]:
            return FAR
        self.game.play(at, move, to)
        self.game.observe(to, self.player, self.words)
        bits = 0
        for i in range(len(self.words)):
            bits += popcount(int(self.words[i]) ^ int(self.seen[step, i]))
        if bits == 0 and step == len(self.own_keys) - 1:
            return int((self.game.moves(to) > 0 and self.is_decision(to)) != self.decides)
        return bits

    def weight(self, at: int, move: int) -> float:
        return self.game.weight(at, move) if self.game.is_chance(at) else 1.0

    def total_weight(self, at: int, moves: int) -> float:
        total = 0.0
        for move in range(moves):
            total += self.weight(at, move)
        return total


@dataclass
class Histories:
    numbers: NDArray[np.int32]
    """A row for each: the numbers of its moves."""
    log_weights: Floats
    count: int = 0

    def add(self, numbers: NDArray[np.int32], log_weight: float) -> None:
        copy_into(self.numbers[self.count], numbers)
        self.log_weights[self.count] = log_weight
        self.count += 1


@dataclass
class Candidates:
    """The moves of one position that agree with the evidence."""

    keys: Ints
    chances: Floats
    count: int = 0
    nearest: int = FAR
    """The least distance of any move."""

    def find(self, evidence: Evidence, at: int, step: int, spare: int) -> None:
        moves = min(evidence.moves(at, step), len(self.keys))
        total = evidence.total_weight(at, moves)
        self.count, self.nearest = 0, FAR
        for move in range(moves):
            distance = evidence.distance(at, step, move, spare)
            self.nearest = min(self.nearest, distance)
            if distance == 0:
                self.keys[self.count] = evidence.game.move_key(at, move)
                self.chances[self.count] = evidence.weight(at, move) / total
                self.count += 1

    def index(self, key: int) -> int:
        for i in range(self.count):
            if self.keys[i] == key:
                return i
        return ABSENT

    def strike(self, others: Candidates) -> None:
        """Leave only the moves that the others lack."""
        for i in range(self.count):
            if others.index(int(self.keys[i])) != ABSENT:
                self.chances[i] = 0.0

    def mass(self) -> float:
        total = 0.0
        for i in range(self.count):
            total += float(self.chances[i])
        return total

    def draw(self, random: Random) -> int:
        """The key of one, by its probability."""
        return int(self.keys[draw_weighted(self.chances[: self.count], random)])


@dataclass
class Steps:
    """A set to draw from."""

    members: Ints
    has: NDArray[np.bool_]
    count: int = 0

    def add(self, step: int) -> None:
        if not self.has[step]:
            self.members[self.count], self.has[step] = step, True
            self.count += 1

    def clear(self) -> None:
        self.count, self.has[:] = 0, False


@dataclass
class Chain:
    """A history in the slots from 0 on, and a changed copy on trial in those from `trial` on. Arrays go by slot."""

    evidence: Evidence
    random: Random
    trial: int
    spare: int
    numbers: NDArray[np.int32]
    keys: Ints
    chances: Floats
    hashes: Ints
    packed: Ints
    old: Candidates
    new: Candidates
    forks: Steps
    """Where more than one move has been seen to agree."""
    loose: Steps
    """Where the history has been changed, now or a move ago. Late in a game they are few, and the rest are settled."""
    changed: Steps
    """Where it has been changed since it was last extended."""
    is_guided: bool
    """Whether observations that differ little are packed alike."""
    length: int = 0
    """How many steps the history has so far. They all agree."""
    changed_from: int = 0
    changed_to: int = 0
    """Before the one step and from the other on, the trial is the same as the history."""

    def begin(self, seed: int, loose: Iterable[int]) -> None:
        self.length, self.random.state = 0, Random(seed).state
        for steps in (self.forks, self.loose, self.changed):
            steps.clear()
        for step in loose:
            self.loose.add(step)

    def follow(self, at: int, step: int, key: int) -> bool:
        """Play the move with this key into the next slot, and say whether there is one and it agrees."""
        evidence, number, weight = self.evidence, ABSENT, 0.0
        moves = evidence.moves(at, step)
        for move in range(moves):
            if evidence.game.move_key(at, move) == key:
                number = move if number == ABSENT else number
                weight += evidence.weight(at, move)
        if number == ABSENT or evidence.distance(at, step, number, at + 1) > 0:
            return False
        self.numbers[at], self.keys[at], self.chances[at] = number, key, weight / evidence.total_weight(at, moves)
        self.hashes[at + 1] = evidence.game.hash(at + 1)
        return True

    def has_gone_on(self, at: int, step: int) -> bool:
        """Whether the position after so many steps, in this slot, is short of a draw by repetition."""
        if self.evidence.repetition == 0 or (step == len(self.evidence.own_keys) and not self.evidence.decides):
            return True
        occurrences = 1
        for before in range(step):
            slot = before if at < self.trial or before <= self.changed_from else self.trial + before
            occurrences += int(self.hashes[slot] == self.hashes[at])
        return occurrences < self.evidence.repetition

    def list_candidates(self, candidates: Candidates, at: int, step: int) -> None:
        candidates.find(self.evidence, at, step, self.spare)
        if candidates.count > 1:
            self.forks.add(step)

    def some_step(self) -> int:
        """Mostly a loose one, sometimes a fork, and seldom any."""
        lot, step = self.random.below(32), self.length
        if lot >= 8 and self.loose.count > 0:
            step = int(self.loose.members[self.random.below(self.loose.count)])
        elif lot >= 1 and self.forks.count > 0:
            step = int(self.forks.members[self.random.below(self.forks.count)])
        return step if step < self.length else self.random.below(self.length)

    def focus(self) -> None:
        """Take the steps that have not changed for settled."""
        self.loose.clear()
        for i in range(self.changed.count):
            self.loose.add(int(self.changed.members[i]))

    def has_rejoined(self, step: int) -> bool:
        game = self.evidence.game
        if self.evidence.repetition > 0 or self.hashes[step] != self.hashes[self.trial + step]:
            return False
        game.pack(step, self.packed[0])
        game.pack(self.trial + step, self.packed[1])
        return same_words(self.packed[0], self.packed[1], game.state_words)

    def accept(self) -> None:
        for step in range(self.changed_from, self.changed_to):
            at = self.trial + step
            if self.keys[step] != self.keys[at]:
                self.loose.add(step)
                self.changed.add(step)
            self.evidence.game.copy(at + 1, step + 1)
            self.numbers[step], self.keys[step], self.chances[step] = self.numbers[at], self.keys[at], self.chances[at]
            self.hashes[step + 1] = self.hashes[at + 1]
