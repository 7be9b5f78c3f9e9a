"""UCT for any number of players, each of whom wants its own payoff high. It also passes proved results up the tree."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Floats, Ints
from modeling.limits import SEARCH_DEPTH
from solvers.core.primitives import Random, copy_into
from solvers.games.base.rounding import cancelled
from solvers.games.base.tree import Tree, draw_outcome
from solvers.games.engines.mcts.bandit import ucb1

LEAST, MOST = range(2)


@dataclass
class Nodes:
    """Node 0 is the root, and the children of a node are consecutive, in the order of its moves."""

    first_child: NDArray[np.int32]
    children: NDArray[np.int32]
    visits: Ints
    mean: Floats
    """For each player, of the results through the node; its exact value once it is proved."""
    all_means: Floats
    """The same memory in one row, which a kernel can clear at once."""
    is_proved: NDArray[np.bool_]
    length: NDArray[np.int16]
    """The moves in a node's proof, when the winner hurries and the loser delays."""
    result: Floats
    """Of the simulation that is being backed up."""
    extremes: Floats
    """Each player's least and greatest result so far."""
    random: Random
    exploration: float = 0.0
    count: int = 1

    @staticmethod
    def bytes_each(players: int) -> int:
        return 19 + 8 * players

    @staticmethod
    def empty(capacity: int, players: int) -> Nodes:
        # Zeroed memory costs nothing until it is touched, and nodes are handed out in order.
        first_child, children = np.zeros(capacity, np.int32), np.zeros(capacity, np.int32)
        visits, mean = np.zeros(capacity, np.int64), np.zeros((capacity, players))
        is_proved, length = np.zeros(capacity, np.bool_), np.zeros(capacity, np.int16)
        result, extremes = np.zeros(players), np.zeros((2, players))
        return Nodes(first_child, children, visits, mean, mean.ravel(), is_proved, length, result, extremes, Random(0))

    def restart(self, exploration: float, seed: int) -> None:
        used = self.count
        self.children[:used], self.visits[:used], self.length[:used], self.is_proved[:used] = 0, 0, 0, False
        self.all_means[: used * len(self.result)] = 0.0
        self.visits[0] = self.count = 1
        self.extremes[LEAST][:] = math.inf
        self.extremes[MOST][:] = -math.inf
        self.exploration, self.random.state = exploration, seed

    def simulations(self) -> int:
        return int(self.visits[0]) - 1

    def tries(self, arm: int) -> int:
        return int(self.visits[arm])

    def worth(self, arm: int, mover: int) -> float:
        return float(self.mean[arm, mover])

    def is_exact(self, arm: int) -> bool:
        return bool(self.is_proved[arm])

    def stake(self, tree: Tree, player: int) -> float:
        """The size of the player's results so far: the largest if two are opposed, and otherwise half their range."""
        least, most = float(self.extremes[LEAST, player]), float(self.extremes[MOST, player])
        return max(0.0, max(most, -least) if tree.is_opposed else (most - least) / 2)

    def expand(self, node: int, moves: int) -> bool:
        """Give the node children, unless it has them. Once the memory is full, the tree stops growing."""
        if self.children[node] == 0 and self.count + moves <= len(self.visits):
            self.first_child[node], self.children[node] = self.count, moves
            self.count += moves
        return bool(self.children[node] > 0)

    def is_better(self, tree: Tree, child: int, earlier: int, mover: int) -> bool:
        """Of two proved moves. Length decides only where it changes nobody's payoff, as in max^n."""
        value = float(self.mean[child, mover])
        if not tree.same_payoffs(self.mean[child], self.mean[earlier]):
            return tree.exceeds(value, float(self.mean[earlier, mover]))
        moves, before = int(self.length[child]), int(self.length[earlier])
        return moves < before if value > 0 else moves > before

    def note_result(self) -> None:
        for player in range(len(self.result)):
            self.extremes[LEAST, player] = min(self.extremes[LEAST, player], self.result[player])
            self.extremes[MOST, player] = max(self.extremes[MOST, player], self.result[player])

    def back_up(self, node: int) -> None:
        self.visits[node] = visits = int(self.visits[node]) + 1
        if not self.is_proved[node]:
            mean, result = self.mean[node], self.result
            for player in range(len(result)):
                mean[player] += (float(result[player]) - float(mean[player])) / visits


def simulate(tree: Tree, nodes: Nodes, node: int, at: int) -> None:
    """Select down the tree, expand it, play out from the new leaf, and back the result up."""
    if nodes.is_proved[node]:
        copy_into(nodes.result, nodes.mean[node])
        nodes.note_result()
    elif tree.is_repeated(at) or tree.game.ended(at):
        tree.results(at, nodes.result)
        nodes.note_result()
        copy_into(nodes.mean[node], nodes.result)
        nodes.is_proved[node] = True
    elif nodes.visits[node] > 0 and at - tree.root < SEARCH_DEPTH and nodes.expand(node, tree.game.moves(at)):
        if tree.game.faulted():
            return
        if tree.game.is_chance(at):
            move = draw_outcome(tree.game, at, int(nodes.children[node]), nodes.random)
        else:
            move = select(tree, nodes, node, tree.game.mover(at))
        child = int(nodes.first_child[node]) + move
        tree.game.play(at, move, at + 1)
        simulate(tree, nodes, child, at + 1)
        if nodes.is_proved[child] and tree.game.is_chance(at):
            prove_chance(tree, nodes, node, at)
        elif nodes.is_proved[child]:
            prove_choice(tree, nodes, node, tree.game.mover(at))
    else:
        tree.random_results(at, nodes.random, nodes.result)
        nodes.note_result()
    nodes.back_up(node)


def select(tree: Tree, nodes: Nodes, node: int, mover: int) -> int:
    first, moves = int(nodes.first_child[node]), int(nodes.children[node])
    exploration = nodes.exploration * (nodes.stake(tree, mover) or 1.0)
    return ucb1(nodes, first, moves, mover, int(nodes.visits[node]), exploration, nodes.random) - first


def prove_choice(tree: Tree, nodes: Nodes, node: int, mover: int) -> None:
    """A node is proved when all its children are, or when its mover has one that cannot be bettered."""
    first = int(nodes.first_child[node])
    best, is_whole = 0, True
    for child in range(first, first + int(nodes.children[node])):
        if not nodes.is_proved[child]:
            is_whole = False
        elif best == 0 or nodes.is_better(tree, child, best, mover):
            best = child
    if is_whole or tree.is_unbeatable(float(nodes.mean[best, mover]), mover):
        copy_into(nodes.mean[node], nodes.mean[best])
        nodes.is_proved[node], nodes.length[node] = True, int(nodes.length[best]) + 1


def prove_chance(tree: Tree, nodes: Nodes, node: int, at: int) -> None:
    first, moves = int(nodes.first_child[node]), int(nodes.children[node])
    weights, length = 0.0, 0
    for move in range(moves):
        if not nodes.is_proved[first + move]:
            return
        weights += tree.game.weight(at, move)
        length = max(length, int(nodes.length[first + move]))
    for player in range(len(nodes.result)):
        total = least = 0.0
        for move in range(moves):
            least = min(least, float(nodes.mean[first + move, player]))
            total += tree.game.weight(at, move) * float(nodes.mean[first + move, player])
        nodes.mean[node, player] = cancelled(total / weights, least)
    nodes.is_proved[node], nodes.length[node] = True, length + 1


def run(tree: Tree, nodes: Nodes, simulations: int) -> None:
    for _ in range(simulations):
        if nodes.is_proved[0] or tree.halted():
            return
        simulate(tree, nodes, 0, tree.root)
        tree.pulse.add(1)
