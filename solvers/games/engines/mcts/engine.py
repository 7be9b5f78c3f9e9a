"""Grows one tree for each worker, pools them, and picks the move."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from pydantic import Field

from solvers.core.budget import Budget
from solvers.core.options import BackendOptions
from solvers.core.primitives import Random, mix
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.tree import Tree
from solvers.games.engines.mcts.uct import LEAST, MOST, Nodes, run
from solvers.games.engines.progress import NODES, with_progress
from solvers.scaling.executors import spread

SIMULATIONS = 10_000
_ONE_SIDED = 0.9  # of the largest result: a mean beyond it says that one side wins nearly every playout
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
    room = job.budget.memory_bytes // Nodes.bytes_each(players) // workers
    capacity = min(room, 1000 * quotas[-1] + 100_000, 2**27)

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
            nodes.restart(options.exploration, mix(mix(job.seed) ^ worker) if worker else job.seed)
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
        hastened = _hastened(job, answer, first, root, done)
        yield from [] if hastened is answer else [hastened]


def _hastened(job: GameJob, answer: Answer, tree: Tree, root: Nodes, simulations: int) -> Answer:
    """Playouts cannot tell a near end from a far one, and the first proof need not be the shortest. A search can."""
    rules, own = job.rules, answer.value_for(job.line.mover())
    if not (rules.traits.opposed or rules.names_winners):
        return answer  # the search takes an unfinished game for a draw, and here nothing says what that is worth
    is_decisive = rules.names_winners and not rules.has_chance
    has_untried = 0 in root.visits[1 : 1 + root.children[0]].tolist()
    is_whole = math.isinf(rules.lowest) and math.isinf(rules.highest)  # with no best result, a proof skips no move
    if answer.is_proved and (is_whole or root.length[0] <= 2 - has_untried):
        return answer  # the tree has seen every quicker end
    is_one_sided = abs(own) >= _ONE_SIDED * (root.stake(tree, 0) if tree.is_opposed else rules.highest)
    if own and (answer.is_proved or (is_one_sided and not is_decisive)):
        return with_progress(job, answer, max(simulations, NODES))
    if has_untried:
        return with_progress(replace(job, depth=1), answer)
    # Where a greater result is always conceivable, one winning move proves nothing to the tree.
    return answer if rules.names_winners or rules.has_chance else with_progress(job, answer, simulations)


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
    best = _best_child(tree, root, job.line.mover(), job.seed) if has_choice else 0
    is_full = any(nodes.count > 0.99 * len(nodes.visits) for nodes in forest)
    note = "the tree filled the memory, and stopped growing" if is_full else None
    stats = {"simulations": sum(map(Nodes.simulations, forest)), "tree": sum(nodes.count for nodes in forest)}
    values = root.mean[best].tolist()
    answer = Answer(values[0], bool(root.is_proved[0]), [best - 1] if best else [], {**stats}, note)
    return answer if tree.is_opposed else replace(answer, values=tuple(values))


def _best_child(tree: Tree, root: Nodes, mover: int, seed: int) -> int:
    """The seed decides between moves that nothing tells apart, or a match would be one game many times over."""
    end = 1 + int(root.children[0])
    values: list[float] = root.mean[:end, mover].tolist()
    lengths: list[int] = root.length[:end].tolist()
    visits, is_proved = root.visits[:end].tolist(), root.is_proved[:end].tolist()
    first = 1 + Random(seed).below(end - 1)
    children: list[int] = [*range(first, end), *range(1, first)]
    if is_proved[0]:
        children = [n for n in children if is_proved[n] and tree.same_payoffs(root.mean[n], root.mean[0])]
        return max(children, key=lambda n: -lengths[n] if values[n] > 0 else lengths[n])

    def merit(child: int) -> tuple[float, ...]:
        is_lost = is_proved[child] and tree.is_worst(values[child], mover)
        return not is_lost, lengths[child] if is_lost else visits[child], values[child]

    best = max(children, key=merit)
    # A proved move is rarely tried again, so its visits say little.
    sure = [n for n in children if is_proved[n] and 0 < values[n] >= values[best]]
    return max(sure, key=lambda n: (values[n], -lengths[n]), default=best)
