"""The whole tree of a game, laid out in arrays, so that no rule has to run again."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Floats, Ints
from modeling.errors import SpecError
from modeling.limits import SEARCH_DEPTH
from modeling.meter import Stopped
from solvers.core.primitives import Random
from solvers.games.base.information_sets import CHANCE, actor_at
from solvers.games.base.job import GameJob
from solvers.games.base.positions import ABSENT
from solvers.games.base.tree import PATIENCE, Tree, same_words
from solvers.games.engines.cfr.survey import Survey
from solvers.native.twins import Twin

_PROBES = 32
_SMALL, _WAIT_SECONDS = 100_000, 1.0
_SLACK = 4  # an estimate must be this many times too large to be believed


@dataclass
class GameTree:
    """A node is a history, and node 0 the start. Its children are consecutive, in the order of its set's actions."""

    actors: NDArray[np.int8]
    first_child: NDArray[np.int32]
    children: NDArray[np.int32]
    sets: NDArray[np.int32]
    chances: Floats
    """Of the move into the node, if it is chance's."""
    payoffs: Floats
    parents: Ints
    """For each set, its player's last action before it."""
    last: Ints
    """Each player's last action, on the way down."""
    count: int = 1
    is_too_deep: bool = False
    is_ambiguous: bool = False
    """Two moves with one label do different things."""

    @staticmethod
    def bytes_each(players: int) -> int:
        """With its share of the information sets and their tables."""
        return 21 + 8 * players + 100

    @staticmethod
    def empty(capacity: int, players: int, sets: int) -> GameTree:
        first_child, children, numbers = (np.zeros(capacity, np.int32) for _ in range(3))
        chances, payoffs = np.zeros(capacity), np.zeros((capacity, players))
        parents, last = np.zeros(sets, np.int64), np.arange(players, dtype=np.int64)
        return GameTree(np.zeros(capacity, np.int8), first_child, children, numbers, chances, payoffs, parents, last)


def unfold(survey: Survey, nodes: GameTree, node: int, at: int) -> bool:
    """Add all that lies below a history, and say whether that was finished."""
    tree, game, sets = survey.tree, survey.tree.game, survey.sets
    tree.pulse.add(1)
    moves = 0 if tree.is_repeated(at) else game.moves(at)
    if moves == 0:
        tree.results(at, nodes.payoffs[node])
        return not survey.halted()
    nodes.is_too_deep = at >= SEARCH_DEPTH
    if nodes.is_too_deep:
        return False
    survey.path.show_all(game, at)
    actor = actor_at(game, at)
    number = survey.enter(at, actor, moves)
    if number == ABSENT:
        return False
    first, action = nodes.count, int(sets.first[number])
    children = moves if actor == CHANCE else int(sets.first[number + 1]) - action
    nodes.count += children
    if nodes.count > len(nodes.actors) or (children < moves and is_ambiguous(survey, nodes, at, moves, number)):
        return False
    nodes.actors[node], nodes.first_child[node], nodes.children[node], nodes.sets[node] = actor, first, children, number
    mover = game.mover(at)
    nodes.parents[number] = before = int(nodes.last[mover])
    total = 0.0
    for move in range(moves if actor == CHANCE else 0):
        total += game.weight(at, move)
    for child in range(children):
        if actor == CHANCE:
            nodes.chances[first + child] = game.weight(at, child) / total
            survey.play(at, actor, child)
        elif survey.take(at, actor, moves, number, action + child):
            nodes.last[actor] = action + child
        if sets.has_leak or not unfold(survey, nodes, first + child, at + 1):
            return False
    nodes.last[mover] = before
    return True


def is_ambiguous(survey: Survey, nodes: GameTree, at: int, moves: int, number: int) -> bool:
    """Moves may share a label if they do the same, as when a hand holds two cards of a kind."""
    game, sets, packed = survey.tree.game, survey.sets, survey.tree.keys
    for move in range(moves):
        game.play(at, move, at + 1)
        game.pack(at + 1, packed[0])
        action = sets.action_with(number, game.move_key(at, move), 0)
        game.play(at, sets.move_for(number, action, game, at, moves), at + 1)
        game.pack(at + 1, packed[1])
        if not same_words(packed[0], packed[1], game.state_words):
            nodes.is_ambiguous, survey.leak_at = True, at
    return nodes.is_ambiguous


def estimated_size(tree: Tree, enough: float, counts: int | None = None) -> float:
    """Knuth's estimate of the histories, from random games. With `counts`, only that player's moves branch."""
    game, random, total = tree.game, Random(0), 0.0
    for _ in range(_PROBES):
        at, width = 0, 1.0
        while total <= enough * _PROBES and not tree.halted() and not tree.is_repeated(at):
            total += width
            if not (moves := game.moves(at)) or at == SEARCH_DEPTH:
                break
            width *= moves if counts in (None, actor_at(game, at)) else 1
            game.play(at, random.below(moves), at + 1)
            at += 1
    return total / _PROBES


def unfolded(job: GameJob, tree: Tree, most: int) -> tuple[Survey, GameTree] | None:
    """The tree below the job's line, unless it has more than `most` histories. It may raise `Stopped`."""
    players = tree.game.players
    most = min(most, job.budget.memory_bytes // GameTree.bytes_each(players), 2**31 - 1)
    with job.searching(tree):
        estimate = estimated_size(tree, _SLACK * most)
    if estimate > _SLACK * most:
        return None
    capacity, sets = min(int(_SLACK * estimate), most), int(min(estimate, most) / 8)
    while True:
        survey = Survey.empty(tree, sets)
        nodes = GameTree.empty(capacity, players, len(survey.sets.first))
        if _attempt(job, survey, nodes):
            return survey, nodes
        if survey.sets.has_leak:
            survey.refuse_leak(job.line)
        if nodes.is_ambiguous:
            _refuse_shared_label(job, survey)
        if job.budget.exhausted():
            raise Stopped
        if survey.sets.is_short:
            sets = _SLACK * (len(survey.sets.first) - 1)
        elif nodes.is_too_deep or capacity == most:
            return None
        else:
            capacity = min(_SLACK * capacity, most)


def _attempt(job: GameJob, survey: Survey, nodes: GameTree) -> bool:
    """A small tree does not wait long for the compiler. The kernel heeds the job's pulse, and not that wait's."""
    capacity = len(nodes.actors)
    with job.searching(survey.tree), job.budget.portion(_WAIT_SECONDS if capacity <= _SMALL else None) as waiting:
        twin = Twin(unfold, waiting)
        return (twin.step if capacity <= PATIENCE else twin.native)(survey, nodes, 0, 0)


def _refuse_shared_label(job: GameJob, survey: Survey) -> None:
    line = job.line.extended(survey.path.numbers[: survey.leak_at].tolist())
    labels, model = list(map(str, line.legal())), job.rules.model
    shared = max(labels, key=labels.count)
    note = "a player knows its moves by their labels, and never sees another's, so each needs its own"
    raise SpecError(
        f"different moves of one position are labelled '{shared}'", model.spec.place if model else None, note
    )
