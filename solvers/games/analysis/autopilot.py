"""Whole games in machine code, where every seat is random or a short tree search.

Asking an agent from Python takes longer than such a move does. The games are exactly those of the referee, which
also plays any game that this gives up.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from modeling.arrays import Floats, Ints
from modeling.errors import SpecError
from modeling.limits import GAME_LENGTH
from modeling.meter import Stopped
from solvers.core.machine import LoadableGame
from solvers.core.primitives import Random, mix, scaled
from solvers.games.agents.base import RandomAgent
from solvers.games.agents.engine_agent import EngineAgent
from solvers.games.agents.veil import Seat, seed_for
from solvers.games.analysis.played import CHANCE, Played, Turn, scored
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.games.base.tree import Tree, draw_outcome
from solvers.games.engines.mcts import engine as mcts
from solvers.games.engines.mcts.choice import NONE, best_child, second_opinion
from solvers.games.engines.mcts.uct import Nodes, run

ENDED, CUT_SHORT, IN_DOUBT, GIVEN_UP = range(4)
_MOVE, _MOVER, _WIDTH = range(3)


@dataclass
class Table:
    """The position is in the tree's root slot."""

    tree: Tree
    nodes: Nodes
    dice: Random
    seeds: Ints
    simulations: Ints
    """For each seat; 0 plays at random."""
    exploration: Floats
    most_nodes: int
    """A larger tree might not have fitted in an agent's own memory."""
    turns: Ints
    hashes: Ints
    """Of each position of the line, if a search must know that the game has come back to one."""
    length: int = 0
    """Of the line."""
    best: int = 0
    """The node of a move that is in doubt."""


def play_on(table: Table, given: int, last: int) -> int:
    """Until the line has `last` moves. `given` is the first, in place of the one that was in doubt, or negative."""
    tree, game, nodes = table.tree, table.tree.game, table.nodes
    while table.length < last and not tree.halted():
        moves = game.moves(0)
        if moves == 0:
            return ENDED
        mover = CHANCE if game.is_chance(0) else game.mover(0)
        seed = 0 if mover == CHANCE else seed_for(int(table.seeds[mover]), table.length)
        if given >= 0:
            move, given = given, -1
        elif mover == CHANCE:
            move = draw_outcome(game, 0, moves, table.dice)
        elif table.simulations[mover] == 0 or moves == 1:
            move = scaled(mix(seed), moves)
        else:
            nodes.restart(float(table.exploration[mover]), seed)
            run(tree, nodes, int(table.simulations[mover]))
            if tree.halted() or nodes.count > table.most_nodes:
                return GIVEN_UP
            table.best = best_child(tree, nodes, mover, seed)
            if second_opinion(tree, nodes, table.best, mover) != NONE:
                return IN_DOUBT
            move = table.best - 1
        turn = table.turns[table.length]
        turn[_MOVE], turn[_MOVER], turn[_WIDTH] = move, mover, moves
        game.play(0, move, 1)
        game.copy(1, 0)
        table.length += 1
        if len(table.hashes) > 0 and has_circled(table):
            return GIVEN_UP
    return CUT_SHORT


def has_circled(table: Table) -> bool:
    table.hashes[table.length] = latest = table.tree.game.hash(0)
    before = 0
    while table.hashes[before] != latest:
        before += 1
    return before < table.length


class Autopilot:
    """For one thread."""

    def __init__(self, job: GameJob, searches: dict[int, tuple[int, float]]) -> None:
        """`searches` has the simulations and exploration of the agents that it can stand in for, by their `id`."""
        rules, players = job.rules, len(job.rules.players)
        self._job, self._searches = job.but(line=Line(rules), spares={}), searches
        capacities = [mcts.capacity_for(job, count) for count, _ in searches.values() if count]
        heeds_circles = capacities and not (rules.is_decisive or rules.has_chance)
        self._table = Table(
            self._job.new_tree(),
            Nodes.empty(max(capacities, default=1), players),
            Random(0),
            seeds=np.zeros(players, np.int64),
            simulations=np.zeros(players, np.int64),
            exploration=np.zeros(players),
            most_nodes=min(capacities, default=0) // 2,
            turns=np.zeros((GAME_LENGTH, 3), np.int64),
            hashes=np.zeros(GAME_LENGTH + 1 if heeds_circles else 0, np.int64),
        )
        self._twin = self._table.tree.kept.twin(play_on, job.budget, patience=0)
        self._is_of_use = True

    @staticmethod
    def of(job: GameJob, agents: Sequence[Any]) -> Autopilot | None:
        rules = job.rules
        searches = {id(agent): search for agent in agents if (search := _search_of(agent))}
        is_simple = rules.model and not (rules.why_interpreted or rules.traits.hidden or rules.repetition)
        return Autopilot(job, searches) if searches and is_simple and not job.move_time else None

    def play(
        self, opening: Line, line: Line, turns: list[Turn], agents: Sequence[Any], seed: int, length: int
    ) -> Played | None:
        """The game that goes on from `line`, which is the opening and these turns. None leaves it to the referee."""
        table, searches = self._table, [self._searches.get(id(agent)) for agent in agents]
        if not (self._is_of_use and all(searches) and self._is_compiled()) or line.has_circled():
            return None
        table.simulations[:], table.exploration[:] = zip(*filter(None, searches), strict=True)
        table.seeds[:] = [Seat(line, seed, player).key for player in range(len(agents))]
        table.dice.state, table.length = Random(seed).state, len(line.moves)
        game: LoadableGame = table.tree.game  # type: ignore[assignment]
        for at, state in enumerate(line.states if len(table.hashes) else ()):
            game.load(state, 0)
            table.hashes[at] = game.hash(0)
        game.load(line.state, 0)
        last = min(max(len(opening.moves) + length, len(line.moves) + 1), GAME_LENGTH)
        try:
            status = self._twin.native(table, -1, last)
            while status == IN_DOUBT:
                status = self._twin.native(table, self._second_opinion(game.read(0)), last)
        except SpecError:  # the referee will meet it too, and knows the moves that led there
            status = GIVEN_UP
        if self._job.budget.exhausted():
            raise Stopped
        has_ended = status == ENDED or (status == CUT_SHORT and game.moves(0) == 0)
        values = scored([game.payoff(0, each) for each in range(len(agents))]) if has_ended else None
        if status == GIVEN_UP or game.faulted():
            self._is_of_use = False
            return None
        moves, movers, widths = table.turns[len(line.moves) : table.length].T.tolist()
        movers[:0], widths[:0] = [turn.mover for turn in turns], [turn.width for turn in turns]
        names, numbers = [agent.name for agent in agents], line.moves[len(opening.moves) :] + moves
        return Played(names, values, None, opening, numbers, movers, widths, game.read(0), table.tree.is_opposed)

    def _is_compiled(self) -> bool:
        """It never waits for the compiler, since the referee can play meanwhile."""
        if not self._twin.is_native:
            self._twin.step(self._table, -1, 0)
        return self._twin.is_native

    def _second_opinion(self, state: Any) -> int:
        tree, nodes = self._table.tree, self._table.nodes
        here, answer = self._job.but(line=Line(self._job.rules, state)), mcts.answer_with(tree, nodes, self._table.best)
        return mcts.hastened(here, answer, tree, nodes, nodes.simulations()).moves[0]


def _search_of(agent: Any) -> tuple[int, float] | None:
    if isinstance(agent, RandomAgent):
        return 0, 0.0
    is_plain_engine = isinstance(agent, EngineAgent) and not agent.effort.model_fields_set
    if is_plain_engine and agent.backend.load().search is mcts.search:
        simulations = agent.options.simulations or mcts.SIMULATIONS
        return (simulations, agent.options.exploration) if simulations <= mcts.SIMULATIONS else None
    return None
