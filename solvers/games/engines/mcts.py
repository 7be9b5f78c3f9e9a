"""Monte Carlo tree search: UCT, which also passes proved results up the tree."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from modeling.arrays import Floats, Ints
from modeling.limits import SEARCH_DEPTH
from solvers.core.budget import Budget
from solvers.core.options import BackendOptions
from solvers.core.primitives import Random, mix
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.tree import Tree, draw_outcome
from solvers.games.engines.progress import NODES, with_progress
from solvers.native.twins import Twin
from solvers.scaling.executors import spread

_SIMULATIONS = 10_000
_NODE_BYTES = 35
_ONE_SIDED = 0.9  # of the largest result: a mean beyond it says that one side wins nearly every playout
_PATIENCE = 100  # a simulation is a whole game


class Options(BackendOptions):
    simulations: int | None = Field(None, ge=1, le=2**62)
    """How many games to simulate: by default as many as the time limit allows, or else 10,000."""
    exploration: float = Field(1.4, ge=0, allow_inf_nan=False)
    """The weight of trying rare moves against repeating good ones, in units of the largest result."""


@dataclass
class Nodes:
    """Node 0 is the root, and the children of a node are consecutive, in the order of its moves."""

    first_child: Ints
    children: Ints
    visits: Ints
    mean: Floats
    """Of the results through the node; its exact value once it is proved."""
    is_proved: NDArray[np.bool_]
    length: NDArray[np.int16]
    """The moves in a node's proof, when the winner hurries and the loser delays."""
    exploration: float
    random: Random
    count: int = 1
    largest_result: float = 0.0

    @staticmethod
    def empty(capacity: int, exploration: float, seed: int) -> Nodes:
        # Zeroed memory costs nothing until it is touched, and nodes are handed out in order.
        first_child, children, visits = (np.zeros(capacity, np.int64) for _ in range(3))
        visits[0] = 1
        mean, is_proved = np.zeros(capacity), np.zeros(capacity, np.bool_)
        return Nodes(
            first_child, children, visits, mean, is_proved, np.zeros(capacity, np.int16), exploration, Random(seed)
        )

    def simulations(self) -> int:
        return int(self.visits[0]) - 1

    def expand(self, node: int, moves: int) -> bool:
        """Give the node children, unless it has them. Once the memory is full, the tree stops growing."""
        if self.children[node] == 0 and self.count + moves <= len(self.visits):
            self.first_child[node], self.children[node] = self.count, moves
            self.count += moves
        return bool(self.children[node] > 0)


def simulate(tree: Tree, nodes: Nodes, node: int, at: int) -> float:
    """Select down the tree, expand it, play out from the new leaf, and back the result up."""
    if nodes.is_proved[node]:
        result = float(nodes.mean[node])
    elif tree.is_repeated(at) or tree.game.ended(at):
        result = nodes.mean[node] = tree.game.value(at) if tree.game.ended(at) else 0.0
        nodes.is_proved[node] = True
    elif nodes.visits[node] > 0 and at - tree.root < SEARCH_DEPTH and nodes.expand(node, tree.game.moves(at)):
        if tree.game.faulted():
            return 0.0
        if tree.game.is_chance(at):
            move = draw_outcome(tree.game, at, int(nodes.children[node]), nodes.random)
        else:
            move = select(tree, nodes, node, at)
        child = int(nodes.first_child[node]) + move
        tree.game.play(at, move, at + 1)
        result = simulate(tree, nodes, child, at + 1)
        if nodes.is_proved[child]:
            prove(tree, nodes, node, at)
    else:
        result, _ = tree.playout(at, nodes.random)
    nodes.visits[node] += 1
    nodes.largest_result = max(nodes.largest_result, abs(result))
    if not nodes.is_proved[node]:
        nodes.mean[node] += (result - float(nodes.mean[node])) / int(nodes.visits[node])
    return result


def select(tree: Tree, nodes: Nodes, node: int, at: int) -> int:
    """An untried move, or else the one with the highest upper confidence bound (UCB1)."""
    first, moves, sign = int(nodes.first_child[node]), int(nodes.children[node]), 1 - 2 * tree.game.mover(at)
    reach = nodes.exploration * (nodes.largest_result or 1.0) * math.sqrt(math.log(int(nodes.visits[node])))
    best = move = nodes.random.below(moves)
    highest = -math.inf
    for _ in range(moves):
        move = move + 1 if move + 1 < moves else 0
        child = first + move
        if nodes.visits[child] == 0:
            return move
        doubt = 0.0 if nodes.is_proved[child] else reach / math.sqrt(int(nodes.visits[child]))
        bound = sign * float(nodes.mean[child]) + doubt
        if bound > highest:
            best, highest = move, bound
    return best


def prove(tree: Tree, nodes: Nodes, node: int, at: int) -> None:
    """A node is proved when all its children are, or when its mover has one that cannot be bettered."""
    is_chance, sign = tree.game.is_chance(at), 1 - 2 * tree.game.mover(at)
    best, total, weights, is_whole, length = -math.inf, 0.0, 0.0, True, 0
    for move in range(int(nodes.children[node])):
        child = int(nodes.first_child[node]) + move
        if not nodes.is_proved[child]:
            is_whole = False
        elif is_chance:
            total += tree.game.weight(at, move) * float(nodes.mean[child])
            weights += tree.game.weight(at, move)
            length = max(length, int(nodes.length[child]))
        else:
            value, moves = sign * float(nodes.mean[child]), int(nodes.length[child])
            if value > best or (value == best and (moves < length if value > 0 else moves > length)):
                best, length = value, moves
    if is_whole or best >= tree.best_for(sign):
        nodes.mean[node] = total / weights if is_chance else sign * best
        nodes.is_proved[node], nodes.length[node] = True, length + 1


def run(tree: Tree, nodes: Nodes, simulations: int) -> None:
    for _ in range(simulations):
        if nodes.is_proved[0] or tree.halted():
            return
        simulate(tree, nodes, 0, tree.root)
        tree.pulse.add(1)


def search(job: GameJob, options: Options) -> Iterator[Answer]:
    """Each worker grows a tree of its own. They are compared only between rounds, so no answer depends on timing."""
    wanted = options.simulations or (2**62 if job.fills_its_time else _SIMULATIONS)
    workers = min(job.workers, wanted)
    quotas = [(wanted + worker) // workers for worker in range(workers)]
    capacity = min(job.budget.memory_bytes // _NODE_BYTES // workers, 1000 * quotas[-1] + 100_000, 2**27)
    seeds = [job.seed, *(mix(mix(job.seed) ^ worker) for worker in range(1, workers))]
    forest = [Nodes.empty(capacity, options.exploration, seed) for seed in seeds]
    trees = [job.new_tree() for _ in forest]

    def grow(share: Iterator[int], budget: Budget) -> None:
        """Double the simulations of these workers."""
        twin = Twin(run, budget, _PATIENCE)
        for worker in share:
            tree, done = replace(trees[worker], pulse=budget.pulse), forest[worker].simulations()
            call = twin.step if done * workers < _PATIENCE else twin.native
            with job.searching(tree):
                call(tree, forest[worker], min(quotas[worker] - done, max(done, 1)))

    answer = None
    while sum(map(Nodes.simulations, forest)) < wanted and not job.budget.exhausted():
        if workers == 1:
            grow(iter([0]), job.budget)  # a share of the budget would not see its limit on nodes
        else:
            spread(grow, range(workers), job.budget, workers)
        yield (answer := _answer(trees[0], forest))
        if answer.is_proved:
            break
    if answer and answer.moves and not job.budget.exhausted():
        yield _hastened(job, answer, forest)


def _hastened(job: GameJob, answer: Answer, forest: list[Nodes]) -> Answer:
    """Playouts cannot tell a near end from a far one, and the first proof need not be the shortest. A search can."""
    simulations, value = sum(map(Nodes.simulations, forest)), answer.value or 0
    is_one_sided = abs(value) >= _ONE_SIDED * max(nodes.largest_result for nodes in forest)
    if value and (answer.is_proved or (is_one_sided and not job.rules.is_decisive)):
        return with_progress(job, answer, max(simulations, NODES))
    has_untried = any(0 in nodes.visits[1 : 1 + nodes.children[0]] for nodes in forest)
    if has_untried:
        return with_progress(replace(job, depth=1), answer)
    # Where a greater result is always conceivable, one winning move proves nothing to the tree.
    return answer if job.rules.is_decisive or job.rules.has_chance else with_progress(job, answer, simulations)


def _pooled(forest: list[Nodes]) -> Nodes:
    """The root and its children, with the visits and the proofs of all the trees."""
    size = 1 + max(int(nodes.children[0]) for nodes in forest)
    pooled = Nodes.empty(size, 0, 0)
    pooled.visits[:] = sum(nodes.visits[:size] for nodes in forest)
    for nodes in forest:
        pooled.mean += nodes.mean[:size] * (nodes.visits[:size] / np.maximum(pooled.visits, 1))
    for nodes in forest:
        np.copyto(pooled.mean, nodes.mean[:size], where=nodes.is_proved[:size])
        np.copyto(pooled.length, nodes.length[:size], where=nodes.is_proved[:size])
        pooled.is_proved |= nodes.is_proved[:size]
    return pooled


def _answer(tree: Tree, forest: list[Nodes]) -> Answer:
    root, sign = _pooled(forest), 1 - 2 * tree.game.mover(tree.root)

    def merit(child: int) -> tuple[float, ...]:
        value, length = sign * root.mean[child], int(root.length[child])
        pace = -length if value > 0 else length
        if root.is_proved[0]:
            return root.is_proved[child], value, pace
        is_lost = root.is_proved[child] and value < 0 and tree.is_extreme(sign * value)
        return not is_lost, pace if is_lost else root.visits[child], value

    children = range(1, len(root.visits))
    best = max(children, key=merit, default=None)
    if best and not root.is_proved[0]:  # a proved move is rarely tried again, so its visits say little
        sure = [n for n in children if root.is_proved[n] and 0 < sign * root.mean[n] >= sign * root.mean[best]]
        best = max(sure, key=lambda n: (sign * root.mean[n], -root.length[n]), default=best)
    moves = [] if best is None or tree.game.is_chance(tree.root) else [best - 1]
    value = root.mean[best if moves and best else 0]
    is_full = any(nodes.count > 0.99 * len(nodes.visits) for nodes in forest)
    note = "the tree filled the memory, and stopped growing" if is_full else None
    stats = {"simulations": sum(map(Nodes.simulations, forest)), "tree": sum(nodes.count for nodes in forest)}
    return Answer(float(value), bool(root.is_proved[0]), moves, {**stats}, note)
