"""Grows one tree for each worker, pools them, and picks the move."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from pydantic import Field

from solvers.core.budget import Budget
from solvers.core.options import BackendOptions
from solvers.core.primitives import Random, mix
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.tree import Tree
from solvers.games.engines.mcts.choice import GLANCE, NONE, SHORT, best_child, second_opinion
from solvers.games.engines.mcts.uct import LEAST, MOST, Nodes, run
from solvers.games.engines.progress import NODES, with_progress
from solvers.scaling.executors import spread

SIMULATIONS = 10_000
_NEAR = 4  # moves to the end, which one search sees for less than deepening would cost
_PATIENCE = 100  # a simulation is a whole game


class Options(BackendOptions):
    simulations: int | None = Field(None, ge=1, le=2**62)
    """How many games to simulate: by default as many as the time limit allows, or else 10,000."""
    exploration: float = Field(1.4, ge=0, allow_inf_nan=False)
    """The weight of trying rare moves against repeating good ones, in units of the results' size."""


def search(job: GameJob, options: Options) -> Iterator[Answer]:
    """Each worker grows a tree of its own. They are compared only between rounds, so no answer depends on timing."""
    wanted = options.simulations or (2**62 if job.fills_its_time else SIMULATIONS)
    workers, players = min(job.workers, wanted), len(job.rules.players)
    quotas = [(wanted + worker) // workers for worker in range(workers)]
    capacity = capacity_for(job, quotas[-1], workers)

    def grow(worker: int, tree: Tree, budget: Budget) -> None:
        """Double its simulations. One that is alone, and compiled, begins with many."""
        twin, done = tree.kept.twin(run, budget, _PATIENCE), forest[worker].simulations()
        more = max(done, SIMULATIONS if twin.is_native and workers == 1 else 1)
        call = twin.step if done * workers < _PATIENCE else twin.native
        with job.searching(tree):
            call(tree, forest[worker], min(quotas[worker] - done, more))

    def grow_some(share: Iterator[int], budget: Budget) -> None:
        for worker in share:
            grow(worker, replace(trees[worker], pulse=budget.pulse), budget)

    answer, done = None, 0
    with job.kept_tree() as first:
        trees = [first, *(job.new_tree() for _ in range(1, workers))]
        forest = [tree.kept(Nodes, lambda: Nodes.empty(capacity, players), capacity) for tree in trees]
        for worker, nodes in enumerate(forest):
            nodes.restart(options.exploration, mix(mix(job.seed) ^ worker) if worker else Random(job.seed).state)
        while done < wanted and not (answer and answer.is_proved) and not job.budget.exhausted():
            if workers == 1:
                grow(0, first, job.budget)  # a share of the budget would not see its limit on nodes
            else:
                spread(grow_some, range(workers), job.budget, workers)
            root = forest[0] if workers == 1 else _pooled(forest)
            done = sum(map(Nodes.simulations, forest))
            yield (answer := _answer(job, first, root, forest))
        first.kept.limit(forest[0].count * Nodes.bytes_each(players))
    if answer and answer.moves and not job.budget.exhausted():
        quickest = hastened(job, answer, first, root, done)
        yield from [] if quickest is answer else [quickest]


def capacity_for(job: GameJob, simulations: int, workers: int = 1) -> int:
    room = job.budget.memory_bytes // Nodes.bytes_each(len(job.rules.players)) // workers
    return min(room, 1000 * simulations + 100_000, 2**27)


def answer_with(tree: Tree, root: Nodes, best: int) -> Answer:
    """`best` is a child of the root, or the root itself where no player chooses."""
    values = root.mean[best].tolist()
    moves = [best - 1] if best else []
    return Answer(values[0], bool(root.is_proved[0]), moves, values=None if tree.is_opposed else values)


def hastened(job: GameJob, answer: Answer, tree: Tree, root: Nodes, simulations: int) -> Answer:
    opinion = second_opinion(tree, root, answer.moves[0] + 1, job.line.mover())
    if opinion == NONE:
        return answer
    if opinion == GLANCE:
        return with_progress(job.but(depth=1), answer)
    if answer.is_proved and job.rules.is_decisive and (length := int(root.length[0])) <= _NEAR:
        is_won = answer.value_for(job.line.mover()) > 0  # then only a quicker win is of interest
        return with_progress(job.but(depth=length - is_won), answer, max(simulations, NODES), deepens=False)
    return with_progress(job, answer, simulations if opinion == SHORT else max(simulations, NODES))


def _pooled(forest: list[Nodes]) -> Nodes:
    """The root and its children, with the visits and the proofs of all the trees."""
    size = 1 + max(int(nodes.children[0]) for nodes in forest)
    pooled = Nodes.empty(size, len(forest[0].result))
    pooled.children[0], pooled.visits[:] = size - 1, sum(nodes.visits[:size] for nodes in forest)
    pooled.extremes[LEAST] = np.min([nodes.extremes[LEAST] for nodes in forest], axis=0)
    pooled.extremes[MOST] = np.max([nodes.extremes[MOST] for nodes in forest], axis=0)
    for nodes in forest:
        pooled.mean += nodes.mean[:size] * (nodes.visits[:size] / np.maximum(pooled.visits, 1))[:, None]
    for nodes in forest:
        np.copyto(pooled.mean, nodes.mean[:size], where=nodes.is_proved[:size, None])
        np.copyto(pooled.length, nodes.length[:size], where=nodes.is_proved[:size])
        pooled.is_proved |= nodes.is_proved[:size]
    return pooled


def _answer(job: GameJob, tree: Tree, root: Nodes, forest: list[Nodes]) -> Answer:
    has_choice = root.children[0] > 0 and not (job.rules.has_chance and tree.game.is_chance(tree.root))
    best = best_child(tree, root, job.line.mover(), job.seed) if has_choice else 0
    is_full = any(nodes.count > 0.99 * len(nodes.visits) for nodes in forest)
    note = "the tree filled the memory, and stopped growing" if is_full else None
    stats = {"simulations": sum(map(Nodes.simulations, forest)), "tree": sum(nodes.count for nodes in forest)}
    return replace(answer_with(tree, root, best), stats={**stats}, note=note)
