"""Information sets for kernels. A set is known by a digest of all that its player has done and seen."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np

from modeling.arrays import Ints
from modeling.limits import PLAYERS
from solvers.core.machine import Game
from solvers.core.primitives import mix
from solvers.games.base.knowledge import NOT_OWN, Knowledge
from solvers.games.base.positions import ABSENT, Positions

CHANCE = -1
"""In place of a player, as the one who moves."""


def digest_after(digest: int, own_key: int, observation: Ints) -> int:
    digest = mix(digest ^ own_key)
    for word in observation:
        digest = mix(digest ^ int(word))
    return digest


def digest_of(known: Knowledge, words_of: Callable[[Hashable], Ints]) -> int:
    digest = mix(known.player)
    for key, observation in zip(known.own_keys, known.observations, strict=True):
        digest = digest_after(digest, key, words_of(observation))
    return digest


@dataclass(frozen=True)
class Path:
    """What the players know along the line that a machine's slots hold."""

    digests: Ints
    """For each slot and player."""
    numbers: Ints
    """Of the move from each slot. `actors` says who made it, and `keys` has a player's."""
    actors: Ints
    keys: Ints
    words: Ints

    @staticmethod
    def empty(game: Game, slots: int) -> Path:
        digests = np.zeros((slots, game.players), np.int64)
        digests[0] = list(map(mix, range(game.players)))
        numbers, actors, keys = np.zeros((3, slots), np.int64)
        return Path(digests, numbers, actors, keys, np.zeros(game.observation_words, np.int64))

    def play(self, game: Game, at: int, actor: int, move: int) -> None:
        self.numbers[at], self.actors[at] = move, actor
        self.keys[at] = NOT_OWN if actor == CHANCE else game.move_key(at, move)
        game.play(at, move, at + 1)

    def show(self, game: Game, at: int, player: int) -> None:
        """Let the player see the position after a move. There is no need where the game has ended."""
        own_key = int(self.keys[at - 1]) if self.actors[at - 1] == player else NOT_OWN
        game.observe(at, player, self.words)
        self.digests[at, player] = digest_after(int(self.digests[at - 1, player]), own_key, self.words)

    def show_all(self, game: Game, at: int) -> None:
        for player in range(game.players if at > 0 else 0):
            self.show(game, at, player)


def actor_at(game: Game, at: int) -> int:
    """Once the moves have been generated."""
    return CHANCE if game.is_chance(at) else game.mover(at)


@dataclass
class InformationSets:
    """They are numbered as they are met. An *action* is one move of one set, and a set's actions are consecutive."""

    digests: Positions
    first: Ints
    """Each set's first action. The next set's is the end."""
    keys: Ints
    """Of each action's move."""
    wanted: Ints
    is_short: bool = False
    """A set has been turned away for lack of room."""
    has_leak: bool = False
    """A history has turned out to have other moves than its set."""

    @staticmethod
    def empty(capacity: int, reserved: int = 0) -> InformationSets:
        """The first actions may be `reserved`, and belong to no set."""
        capacity = 1 << max(capacity - 1, 15).bit_length()
        first, keys = np.zeros(capacity + 1, np.int64), np.zeros(4 * capacity, np.int64)
        first[0] = reserved
        return InformationSets(Positions.empty(1, 1, capacity), first, keys, np.zeros(1, np.int64))

    @property
    def count(self) -> int:
        return self.digests.count

    @property
    def actions(self) -> int:
        return int(self.first[self.count])

    def size(self) -> int:
        """In bytes."""
        return sum(array.nbytes for array in (self.digests.rows, self.digests.index, self.first, self.keys))

    def has_room(self, sets: int, actions: int) -> bool:
        return self.digests.room() >= sets and self.actions + actions <= len(self.keys)

    def grow(self) -> None:
        """Double what has run short."""
        if self.digests.room() < PLAYERS:
            self.digests.double()
            self.first.resize(len(self.digests.rows) + 1, refcheck=False)
        else:
            self.keys.resize(2 * len(self.keys), refcheck=False)
        self.is_short = False

    def clear(self) -> None:
        self.digests.index.fill(0)
        self.digests.count = self.digests.indexed = 0
        self.is_short = self.has_leak = False

    def find(self, digest: int) -> int:
        self.wanted[0] = digest
        return self.digests.find(self.wanted)

    def add(self, digest: int, game: Game, at: int, moves: int) -> int:
        """A new set, with the position's moves. Those that share a label count as one. `ABSENT` if there is no room."""
        number, end = self.count, self.actions
        if not self.has_room(1, moves):
            self.is_short = True
            return ABSENT
        for move in range(moves):
            self.first[number + 1], key = end, game.move_key(at, move)
            if self.action_with(number, key, 0) == ABSENT:
                self.keys[end] = key
                end += 1
        self.first[number + 1], self.wanted[0] = end, digest
        return self.digests.add(self.wanted)

    def action_with(self, number: int, key: int, likely: int) -> int:
        """The set's action with this key, which is `likely` so many after its first."""
        first, end = int(self.first[number]), int(self.first[number + 1])
        if first + likely < end and self.keys[first + likely] == key:
            return first + likely
        for action in range(first, end):
            if self.keys[action] == key:
                return action
        return ABSENT

    def move_for(self, number: int, action: int, game: Game, at: int, moves: int) -> int:
        """The move that the action is in this history, whatever their order there."""
        likely = action - int(self.first[number])
        if likely < moves and game.move_key(at, likely) == self.keys[action]:
            return likely
        for move in range(moves):
            if game.move_key(at, move) == self.keys[action]:
                return move
        self.has_leak = True
        return ABSENT

    def covers(self, number: int, game: Game, at: int, moves: int) -> bool:
        """Whether each of this history's moves is an action of the set."""
        for move in range(moves):
            if self.action_with(number, game.move_key(at, move), move) == ABSENT:
                self.has_leak = True
        return not self.has_leak
