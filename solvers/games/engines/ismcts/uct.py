"""UCT whose nodes are what the mover knows, not where the game stands.

Each simulation starts from a history that the player at the root must think possible. It adds one set for each
player, so that one's own later choices are learned even where another's sets are too many to be met twice.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Floats, Ints
from modeling.limits import SEARCH_DEPTH
from solvers.core.machine import Game
from solvers.core.primitives import Random, copy_into
from solvers.games.base.belief import MOST_HISTORIES, weights_of
from solvers.games.base.histories import Histories
from solvers.games.base.information_sets import CHANCE, InformationSets, Path, actor_at
from solvers.games.base.knowledge import Knowledge
from solvers.games.base.positions import ABSENT
from solvers.games.base.tree import Tree, draw_outcome
from solvers.games.engines.mcts.bandit import ucb1

_USUAL_MOVES = 256  # room for so many is made beforehand, so that no answer depends on when the tables grew


@dataclass
class Starts:
    """The histories that simulations start from. Each is replayed when it is first drawn, and then kept packed."""

    numbers: NDArray[np.int32]
    cumulative: Floats
    is_packed: NDArray[np.bool_]
    packed: Ints
    digests: Ints
    count: int = 0
    drawn: int = 0

    @staticmethod
    def empty(game: Game, longest: int) -> Starts:
        packed, digests = (np.zeros((MOST_HISTORIES, width), np.int64) for width in (game.state_words, game.players))
        numbers = np.zeros((MOST_HISTORIES, longest), np.int32)
        return Starts(numbers, np.zeros(MOST_HISTORIES), np.zeros(MOST_HISTORIES, np.bool_), packed, digests)

    def take(self, found: Histories) -> None:
        self.count, steps = found.numbers.shape
        self.numbers[: self.count, :steps], self.cumulative[: self.count] = found.numbers, weights_of(found).cumsum()
        self.is_packed.fill(False)

    def draw(self, random: Random) -> int:
        lot, low, high = random.uniform(), 0, self.count - 1
        while low < high:
            middle = (low + high) // 2
            low, high = (low, middle) if lot < self.cumulative[middle] else (middle + 1, high)
        self.drawn = low
        return low


@dataclass
class Search:
    path: Path
    sets: InformationSets
    visits: Ints
    totals: Floats
    """For each action, its player's results after it."""
    chosen: Ints
    """The action that this simulation took in each slot, if any."""
    root_totals: Floats
    """For each action at the root, every player's results. Without a choice there, it has one row."""
    result: Floats
    least: Floats
    most: Floats
    random: Random
    root: int = 0
    choices: int = 0
    exploration: float = 0.0
    simulations: int = 0
    last_slot: int = 0
    is_full: bool = False

    @staticmethod
    def empty(game: Game, longest: int, widest: int) -> Search:
        sets, slots = InformationSets.empty(max(2**11, widest)), longest + SEARCH_DEPTH + 2
        visits, totals = np.zeros(len(sets.keys), np.int64), np.zeros(len(sets.keys))
        chosen, root_totals = np.zeros(slots, np.int64), np.zeros((widest, game.players))
        result, least, most = np.zeros((3, game.players))
        return Search(
            Path.empty(game, slots), sets, visits, totals, chosen, root_totals, result, least, most, Random(0)
        )

    def restart(self, known: Knowledge, exploration: float, seed: int) -> None:
        """The root's actions come first, in the order of the player's own list."""
        for used in (self.visits[: self.sets.actions], self.totals[: self.sets.actions], self.root_totals):
            used.fill(0)
        self.sets.clear()
        self.root, self.choices, self.simulations, self.is_full = len(known.own), len(known.legal), 0, False
        self.sets.keys[: self.choices], self.sets.first[1] = known.legal_keys, self.choices
        self.least[:], self.most[:] = math.inf, -math.inf
        self.exploration, self.random.state = exploration, Random(seed).state

    def tries(self, arm: int) -> int:
        return int(self.visits[arm])

    def worth(self, arm: int, mover: int) -> float:
        return float(self.totals[arm]) / int(self.visits[arm])

    def is_exact(self, arm: int) -> bool:
        return False

    def size(self) -> int:
        return self.sets.size() + 2 * self.totals.nbytes

    def grow(self, memory_bytes: int) -> None:
        self.is_full = 2 * self.size() > memory_bytes
        if not self.is_full:
            self.sets.grow()
            self.visits.resize(len(self.sets.keys), refcheck=False)
            self.totals.resize(len(self.sets.keys), refcheck=False)


def determinize(tree: Tree, search: Search, starts: Starts) -> None:
    """Put a history in the slots: only its last position, unless repetition counts."""
    game, path, root, drawn = tree.game, search.path, search.root, starts.draw(search.random)
    if starts.is_packed[drawn] and tree.repetition == 0:
        game.unpack(starts.packed[drawn], root)
        copy_into(path.digests[root], starts.digests[drawn])
        return
    for at in range(root):
        tree.is_repeated(at)
        game.moves(at)
        path.play(game, at, actor_at(game, at), int(starts.numbers[drawn, at]))
        path.show_all(game, at + 1)
    game.pack(root, starts.packed[drawn])
    copy_into(starts.digests[drawn], path.digests[root])
    starts.is_packed[drawn] = True


def simulate(tree: Tree, search: Search) -> None:
    """Select and expand until every player has left its tree, play out, and back the result up."""
    game, path, sets, at = tree.game, search.path, search.sets, search.root
    inside = (1 << game.players) - 1
    while inside and at - search.root < SEARCH_DEPTH and not tree.is_repeated(at):
        moves = game.moves(at)
        if moves == 0:
            break
        for player in range(game.players if at > search.root else 0):
            if inside >> player & 1:
                path.show(game, at, player)
        actor, search.chosen[at], search.last_slot = actor_at(game, at), ABSENT, at
        if actor == CHANCE:
            move = draw_outcome(game, at, moves, search.random)
        elif inside >> actor & 1:
            number = sets.find(int(path.digests[at, actor]))
            if number == ABSENT:
                number, inside = sets.add(int(path.digests[at, actor]), game, at, moves), inside & ~(1 << actor)
            move = search.random.below(moves) if number == ABSENT else select(tree, search, number, at, moves)
            if sets.has_leak:
                return
        else:
            move = search.random.below(moves)
        path.play(game, at, actor, move)
        at += 1
    tree.random_results(at, search.random, search.result)
    back_up(search, at)


def select(tree: Tree, search: Search, number: int, at: int, moves: int) -> int:
    sets, mover = search.sets, tree.game.mover(at)
    first, end, visits = int(sets.first[number]), int(sets.first[number + 1]), 1
    for action in range(first, end):
        visits += int(search.visits[action])
    stake = (float(search.most[mover]) - float(search.least[mover])) / 2
    exploration = search.exploration * (stake if stake > 0 else 1.0)
    best = ucb1(search, first, end - first, mover, visits, exploration, search.random)
    search.chosen[at] = best
    if moves != end - first:
        sets.covers(number, tree.game, at, moves)
    return sets.move_for(number, best, tree.game, at, moves)


def back_up(search: Search, end: int) -> None:
    for at in range(search.root, end):
        if search.chosen[at] != ABSENT:
            search.visits[search.chosen[at]] += 1
            search.totals[search.chosen[at]] += search.result[search.path.actors[at]]
    row = int(search.chosen[search.root]) if search.choices > 0 else 0
    for player in range(len(search.result)):
        result = float(search.result[player])
        search.root_totals[row, player] += result
        search.least[player] = min(float(search.least[player]), result)
        search.most[player] = max(float(search.most[player]), result)
    search.simulations += 1


def run(tree: Tree, search: Search, starts: Starts, until: int) -> None:
    """It returns early when the sets need more room."""
    sets, players = search.sets, tree.game.players
    while search.simulations < until and not tree.halted() and not sets.has_leak:
        sets.is_short = sets.is_short or not sets.has_room(players, players * _USUAL_MOVES)
        if sets.is_short and not search.is_full:
            return
        determinize(tree, search, starts)
        if sets.count == 0 and search.choices > 0:
            mover = tree.game.mover(search.root)
            sets.digests.add(search.path.digests[search.root, mover : mover + 1])
        simulate(tree, search)
        tree.pulse.add(1)
