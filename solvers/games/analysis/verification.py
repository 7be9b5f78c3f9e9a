"""Plays an agent against every defence, and against every outcome of chance."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from modeling.errors import SpecError
from modeling.meter import METER, Stopped
from solvers.core.refusals import check_takes
from solvers.core.result import NOT_IN_JSON
from solvers.games.agents.base import FORFEITS, Agent, RandomAgent
from solvers.games.agents.guest_agent import declaration_of
from solvers.games.agents.user_agent import UserAgent
from solvers.games.analysis.report import GameReport
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.games.base.plain import OutOfMemory
from solvers.games.base.starts import Starts

_BYTES_PER_NODE = 1024


@dataclass(kw_only=True, repr=False)
class Verification(GameReport):
    """`line` is the best defence: one that beats the agent, or else one that draws, or else the longest."""

    agent: str
    side: str
    starts: int
    won: int
    drawn: int
    """The starts where it cannot be beaten, but a defence draws or goes on for ever."""
    lost: int
    longest: int | None
    """The most moves of its own that it needs, over the starts that it wins."""
    start: int | None = None
    """The number of the declared start that `line` begins at."""
    positions: int
    defence: Line | None = field(default=None, metadata=NOT_IN_JSON)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"defence": None}


@dataclass(eq=False, slots=True)
class Node:
    words: bytes
    children: dict[int, Node] | None = None
    """By move: the agent's one, or all that the other side or chance has. None until they are needed."""
    is_own: bool = False
    value: float | None = None
    """For the agent, where the game has ended."""
    forfeit: str | None = None
    """Why the agent has no legal move to give."""
    is_safe: bool = False
    """No defence from here beats the agent."""
    length: int | None = None
    """The agent's moves to the end, if it wins against everything."""


class StrategyGraph:
    """The positions that an agent can be led into. Its move in each is taken as fixed, and it is shown no history."""

    def __init__(self, job: GameJob, agent: Agent, side: int) -> None:
        self.job, self.agent, self.side = job, agent, side
        self.game = job.machines.new(2)
        self.nodes: dict[bytes, Node] = {}
        self.draws = {job.rules.key(state) for state in job.line.drawing_states()}

    def node(self, state: Any) -> Node:
        self.game.load(state, 1)
        return self._node_in(1)

    def refutation(self, start: Node) -> list[int] | None:
        """The moves of a defence that beats the agent. If there is none, all that the start leads to is settled."""
        ways: dict[Node, tuple[Node, int] | None] = {start: None}
        stack = [start]
        while stack:
            node = stack.pop()
            for move, child in self._children(node).items():
                if child not in ways and not child.is_safe:
                    ways[child] = node, move
                    stack.append(child)
            if node.forfeit or (node.value or 0) < 0:
                moves = []
                while way := ways[node]:
                    node = way[0]
                    moves.append(way[1])
                return moves[::-1]
        _settle(list(ways))
        return None

    def may_repeat_in_a_win(self) -> bool:
        """Whether a key may come round again, as positions that differ in `in_key: false` state allow."""
        keys, width = TopologicalSorter[bytes](), 8 * self.game.key_words
        for node in self.nodes.values():
            if node.length is not None and node.children:
                keys.add(node.words[:width], *(child.words[:width] for child in node.children.values()))
        with suppress(CycleError):
            keys.prepare()
            return False
        return True

    def _children(self, node: Node) -> dict[int, Node]:
        if node.children is None:
            game, budget = self.game, self.job.budget
            game.unpack(np.frombuffer(node.words, np.int64).copy(), 0)
            with self.job.machines.explaining(game, lambda: [game.read(0)]):
                moves: Sequence[int] = range(game.moves(0))
            node.value = None if moves else game.value(0) * (1 - 2 * self.side)
            if self.draws and self.job.rules.key(game.read(0)) in self.draws:
                moves, node.value = (), 0
            node.is_own = bool(moves) and not game.is_chance(0) and game.mover(0) == self.side
            moves = self._choice(node) if node.is_own else moves
            if budget.exhausted():
                raise Stopped
            with self.job.machines.explaining(game, lambda: [game.read(0)]):
                node.children = {move: self._child(move) for move in moves}
            budget.pulse.add(1)
            budget.note = f"{len(self.nodes):,} positions"
        return node.children

    def _choice(self, node: Node) -> list[int]:
        job = replace(self.job, line=Line(self.job.rules, self.game.read(0)))
        try:
            choice = self.agent.choose(job).moves[:1]
            again = self.agent.choose(job).moves if isinstance(self.agent, UserAgent) else choice
        except FORFEITS as error:
            node.forfeit = error.message
            return []
        if again != choice and not job.budget.exhausted():
            raise SpecError(f"{self.agent.name} gave two moves in one position, so there is no fixed play to verify")
        return choice

    def _child(self, move: int) -> Node:
        self.game.play(0, move, 1)
        return self._node_in(1)

    def _node_in(self, slot: int) -> Node:
        if len(self.nodes) * _BYTES_PER_NODE > self.job.budget.memory_bytes:
            raise OutOfMemory(f"{len(self.nodes):,} positions fill the memory")
        self.game.pack(slot, words := np.zeros(self.game.state_words, np.int64))
        return self.nodes.setdefault(words.tobytes(), Node(words.tobytes()))


def _settle(nodes: Sequence[Node]) -> None:
    """Work backwards from the wins. What lies on a cycle, or leads to one, never becomes ready."""
    children = {node: list((node.children or {}).values()) for node in nodes}
    order = TopologicalSorter(children)
    with suppress(CycleError):
        order.prepare()
    while ready := order.get_ready():
        order.done(*ready)
        for node in filter(children.__contains__, ready):
            lengths = [child.length for child in children[node] if child.length is not None]
            if node.value != 0 and len(lengths) == len(children[node]):
                node.length = max(lengths, default=0) + node.is_own
    for node in nodes:
        node.is_safe = True


def _stubborn(node: Node) -> Iterator[int]:
    """The moves of a defence that draws, up to where it goes round, or else of the one that holds out longest."""
    met = set()
    while node.children and node not in met:
        met.add(node)
        move, node = max(node.children.items(), key=lambda edge: _resistance(edge[1]))
        yield move


def _resistance(node: Node) -> float:
    return np.inf if node.length is None else node.length


def verification(job: GameJob, agent: Agent, side: str | None) -> Verification:
    check_takes("verify", job.rules.game)
    if isinstance(agent, RandomAgent):
        raise SpecError("`random` has no fixed move in a position, so there is nothing to verify")
    strategy = StrategyGraph(job, agent, _side_of(agent, side, job))
    starts: Sequence[Any] = ()
    safe: dict[int, Node] = {}
    beaten: dict[int, list[int]] = {}
    note = None
    try:
        with METER.stopping_when(job.budget.exhausted):
            starts = Starts.of(job) or [job.line.state]
            for number, start in enumerate(map(strategy.node, starts)):
                job.budget.fraction = number / len(starts)
                if (refutation := strategy.refutation(start)) is None:
                    safe[number] = start
                else:
                    beaten[number] = refutation
    except (Stopped, OutOfMemory) as reason:
        note = str(reason) or "stopped before every defence was tried"
    if not note and job.rules.repetition and strategy.may_repeat_in_a_win():
        note = "positions recur in its wins with other `in_key: false` state, so repetition may draw some of them"
    lengths = [node.length for node in safe.values() if node.length is not None]
    result = Verification(
        status="unknown" if note else "optimal",
        backend="verify",
        complete=not note,
        note=note,
        agent=agent.name,
        side=job.rules.players[strategy.side],
        starts=len(starts),
        won=len(lengths),
        drawn=len(safe) - len(lengths),
        lost=len(beaten),
        longest=max(lengths, default=None),
        positions=len(strategy.nodes),
    )
    if beaten or safe:
        number = min(beaten, key=lambda n: len(beaten[n])) if beaten else max(safe, key=lambda n: _resistance(safe[n]))
        with METER.stopping_when(None):
            result.defence = Line(job.rules, starts[number]).extended(
                beaten[number] if beaten else _stubborn(safe[number])
            )
            result.line = list(map(str, result.defence.actions()))
            result.start = number + 1 if isinstance(starts, Starts) else None
            result.note = note or strategy.node(result.defence.state).forfeit
    return result


def _side_of(agent: Agent, side: str | None, job: GameJob) -> int:
    """The side that is asked for, or else the one that the agent is written for, or else the one to move."""
    if side is not None:
        return job.rules.player_named(side)
    declared = declaration_of(agent)
    return declared.plays if declared and declared.plays is not None else job.line.mover()
