"""Information set Monte Carlo tree search: UCT whose nodes are what the mover knows, not where the game stands.

Each simulation starts from a history that the player at the root must think possible. It adds one set for each
player, so that one's own later choices are learned even where another's sets are too many to be met twice.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Floats, Ints
from modeling.limits import SEARCH_DEPTH
from solvers.core.machine import LoadableGame
from solvers.core.primitives import Random, copy_into, mix
from solvers.games.base.belief import MOST_HISTORIES, Belief, refuse_leak, weights_of
from solvers.games.base.histories import Histories
from solvers.games.base.information_sets import CHANCE, InformationSets, Path, actor_at, digest_of
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.knowledge import Knowledge
from solvers.games.base.line import Line
from solvers.games.base.positions import ABSENT
from solvers.games.base.tree import Tree, draw_outcome
from solvers.games.engines.mcts import Options
from solvers.games.engines.mcts.engine import SIMULATIONS
from solvers.games.engines.mcts.uct import ucb1
from solvers.native.twins import Twin

__all__ = ["Options", "search"]

_PATIENCE = 100
_USES = 16  # simulations from each drawn history
_FEWEST_HISTORIES = 32


@dataclass
class Starts:
    """The histories that simulations start from. Each is replayed when it is first drawn, and then kept packed."""

    numbers: NDArray[np.int32]
    cumulative: Floats
    is_packed: NDArray[np.bool_]
    packed: Ints
    digests: Ints
    drawn: int = 0

    @staticmethod
    def of(found: Histories, game: LoadableGame) -> Starts:
        packed, digests = (np.zeros((found.count, width), np.int64) for width in (game.state_words, game.players))
        return Starts(found.numbers, np.cumsum(weights_of(found)), np.zeros(found.count, np.bool_), packed, digests)

    def draw(self, random: Random) -> int:
        lot, low, high = random.uniform(), 0, len(self.cumulative) - 1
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
    root: int
    root_totals: Floats
    """For each action at the root, every player's results. Without a choice there, it has one row."""
    result: Floats
    least: Floats
    most: Floats
    exploration: float
    random: Random
    simulations: int = 0
    last_slot: int = 0
    is_full: bool = False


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
    """An untried move, or else the one with the highest upper confidence bound."""
    sets, mover = search.sets, tree.game.mover(at)
    first, end, visits = int(sets.first[number]), int(sets.first[number + 1]), 1
    for action in range(first, end):
        visits += int(search.visits[action])
    stake = (float(search.most[mover]) - float(search.least[mover])) / 2
    reach = search.exploration * (stake if stake > 0 else 1.0) * math.sqrt(math.log(visits))
    best = action = first + search.random.below(end - first)
    highest = -math.inf
    for _ in range(first, end):
        action = action + 1 if action + 1 < end else first
        tried = int(search.visits[action])
        bound = ucb1(float(search.totals[action]) / tried, tried, reach) if tried > 0 else math.inf
        if bound > highest:
            best, highest = action, bound
    search.chosen[at] = best
    if moves != end - first:
        sets.covers(number, tree.game, at, moves)
    return sets.move_for(number, best, tree.game, at, moves)


def back_up(search: Search, end: int) -> None:
    for at in range(search.root, end):
        if search.chosen[at] != ABSENT:
            search.visits[search.chosen[at]] += 1
            search.totals[search.chosen[at]] += search.result[search.path.actors[at]]
    row = int(search.chosen[search.root]) if len(search.root_totals) > 1 else 0
    for player in range(len(search.result)):
        result = float(search.result[player])
        search.root_totals[row, player] += result
        search.least[player] = min(float(search.least[player]), result)
        search.most[player] = max(float(search.most[player]), result)
    search.simulations += 1


def run(tree: Tree, search: Search, starts: Starts, until: int) -> None:
    """It returns early when the sets need more room."""
    while search.simulations < until and not tree.halted() and not search.sets.has_leak:
        if search.sets.is_short and not search.is_full:
            return
        determinize(tree, search, starts)
        simulate(tree, search)
        tree.pulse.add(1)


def search(job: GameJob, options: Options) -> Iterator[Answer]:
    known, wanted = job.known, options.simulations or (2**62 if job.fills_its_time else SIMULATIONS)
    job = replace(job, line=Line(job.rules, known.start), knowledge=None, evaluator=None)
    belief, twin = Belief(known, job.machines, mix(job.seed), job.memory), Twin(run, job.budget, _PATIENCE)
    with job.kept_tree() as tree:
        game = cast(LoadableGame, tree.game)
        state = _begin(known, game, options, job.seed, min(wanted, SIMULATIONS))
        while (done := state.simulations) < wanted and not job.budget.exhausted():
            batch = wanted - done if wanted < 2**62 else done
            starts = Starts.of(belief.histories(count := max(batch // _USES, _FEWEST_HISTORIES)), game)
            batch = max(done, SIMULATIONS) if belief.is_exact else _USES * min(count, MOST_HISTORIES)
            _grow(job, twin, tree, state, belief, starts, min(done + batch, wanted))
            if state.simulations:
                yield _answer(state, known)


def _begin(known: Knowledge, game: LoadableGame, options: Options, seed: int, capacity: int) -> Search:
    """The root's actions come first, in the order of the player's own list."""
    root, players, choices = len(known.own), game.players, len(known.legal)
    sets, slots = InformationSets.empty(max(capacity // 4, choices)), root + SEARCH_DEPTH + 2
    if choices:
        sets.keys[:choices], sets.first[1] = known.legal_keys, choices
        sets.digests.add(np.array([digest_of(known, game.words_of)]))
    return Search(
        Path.empty(game, slots),
        sets,
        visits=np.zeros(len(sets.keys), np.int64),
        totals=np.zeros(len(sets.keys)),
        chosen=np.zeros(slots, np.int64),
        root=root,
        root_totals=np.zeros((max(choices, 1), players)),
        result=np.zeros(players),
        least=np.full(players, math.inf),
        most=np.full(players, -math.inf),
        exploration=options.exploration,
        random=Random(seed),
    )


def _grow(job: GameJob, twin: Any, tree: Tree, state: Search, belief: Belief, starts: Starts, until: int) -> None:
    game, sets = cast(LoadableGame, tree.game), state.sets

    def start() -> Line:
        return belief.line(starts.numbers[starts.drawn])

    while state.simulations < until and not job.budget.exhausted():
        with job.machines.explaining(game, lambda: [*start().states[1:], *game.fault_line()[state.root + 1 :]]):
            if twin.is_native or state.simulations >= _PATIENCE:
                twin.native(tree, state, starts, until)
            else:
                twin.step(tree, state, starts, min(state.simulations + 10, until))
        if sets.has_leak:
            refuse_leak(start().extended(state.path.numbers[state.root : state.last_slot].tolist()))
        if sets.is_short and not state.is_full:
            state.is_full = 2 * (sets.size() + 2 * state.totals.nbytes) > job.budget.memory_bytes
            if not state.is_full:
                sets.grow()
                state.visits.resize(len(sets.keys), refcheck=False)
                state.totals.resize(len(sets.keys), refcheck=False)


def _answer(state: Search, known: Knowledge) -> Answer:
    """The move that was tried most."""
    visits = state.visits[: len(known.legal)].tolist() or [state.simulations]
    means = (state.root_totals / np.maximum(visits, 1)[:, None]).tolist()
    best = max(range(len(visits)), key=lambda choice: (visits[choice], means[choice][known.player]))
    note = "the tree filled the memory, and stopped growing" if state.is_full else None
    stats = {"simulations": state.simulations, "tree": state.sets.count}
    answer = Answer(means[best][0], False, [best] if known.legal else [], {**stats}, note, values=means[best])
    worth = [mean[known.player] if tried else None for mean, tried in zip(means, visits, strict=True)]
    return replace(answer, move_values=worth) if known.legal else answer
