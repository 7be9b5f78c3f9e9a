"""Which agent plays a game competently in the time that there is, and which think less and more than it does."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from solvers.core.backends import BACKENDS
from solvers.games.agents.engine_agent import Effort, EngineAgent, think
from solvers.games.analysis.shape import Shape
from solvers.games.base.game import FullGame
from solvers.games.base.job import GameJob

USUAL_SECONDS = 30.0
_MANY_GAMES, _SEVERAL_GAMES, _FEW_GAMES = 1500, 600, 80
"""What the usual time should buy, the games of the rivals included; what a verdict needs, even if play is then weak;
and what it must buy, even if play is then aimless."""
LEAST_EFFORT, _AMPLE_EFFORT = 4, 1024
_MOVE_SECONDS, _CHOICE_SECONDS = 2e-7, 2e-8
"""About what machine code takes to play a move, and to list one. They only rank costs where nothing may be timed."""
_INTERPRETED = 300  # times as slow
_NODE_MOVES = 2  # a node of a search, with its evaluation, costs about so many moves of a playout
_FACTOR = 4
_SHORT = 16  # moves, so few that the tree of mcts reaches the end
_TABLE_BYTES = 2**28
_CFR_HISTORIES = 10**7  # walked for each second of the analysis, which takes a small part of that second
_LEAST_ITERATIONS, _MOST_ITERATIONS = 50, 4096


@dataclass(frozen=True)
class Style:
    """A kind of agent, whose effort is a number of simulations or of nodes for each move."""

    setting: str
    enough: int
    """With less effort it cannot be called competent."""
    cost: float
    """The seconds that a game takes for each unit of effort."""
    is_random: bool
    """It varies its games by itself."""
    least: int = LEAST_EFFORT
    """With less it hardly looks at its moves."""
    overhead: float = 0
    """The seconds that a game takes with next to no effort."""

    def agent(self, effort: int) -> str:
        return f"{self.setting}={effort}"

    def effort(self, seconds: float) -> int:
        """Time beyond the usual goes in equal parts to more games and to better ones."""
        scale = seconds / USUAL_SECONDS
        scale, root = min(scale, math.sqrt(scale)), math.sqrt(scale)
        many = (USUAL_SECONDS * scale / _MANY_GAMES - self.overhead) / self.cost
        # To think for less than half the overhead would weaken play, and buy hardly any more games.
        several, few = (
            max(USUAL_SECONDS * root / games - self.overhead, self.overhead / 2) / self.cost
            for games in (_SEVERAL_GAMES, _FEW_GAMES)
        )
        ample = max(_AMPLE_EFFORT, _FACTOR * self.enough) * max(scale, 1)
        return _power_of_two(max(min(many, ample), min(several, self.enough), min(few, self.least), LEAST_EFFORT))

    def is_like(self, other: Style) -> bool:
        return self.setting == other.setting and 1 / _FACTOR < self.cost / other.cost < _FACTOR

    def timed(self, effort: int, seconds: float, overhead: float) -> Style:
        """Given that a game took so long. Games differ, so the effort is never taken to have been free."""
        overhead = min(overhead, 0.8 * seconds)
        return replace(self, cost=(seconds - overhead) / effort, overhead=overhead)


def _power_of_two(number: float) -> int:
    return 1 << round(math.log2(number))


def styles_for(rules: FullGame, shape: Shape) -> list[Style]:
    """Those worth trying. Sampling needs no evaluation, and so has none of its bias, but it is dear in a long game.

    There are none if no agent could tell one move from another, since playouts never end.
    """
    is_compiled = rules.model and not rules.why_interpreted
    step = (_MOVE_SECONDS + _CHOICE_SECONDS * shape.width) * (1 if is_compiled else _INTERPRETED)
    step *= max(shape.decisions, 1)
    engine = "ismcts" if rules.traits.hidden else "mcts"
    enough = _power_of_two(max(64, 8 * shape.width))
    sampling = Style(f"{engine}:simulations", enough, step * max(shape.length / 2, 1), True, enough // 8)
    games = 0 if shape.longest is None else USUAL_SECONDS / (sampling.cost * enough)
    if games >= _MANY_GAMES or not rules.has_evaluation or rules.traits.misfit():
        return [sampling] if games else []
    engine = "expectiminimax" if rules.has_chance else "alphabeta"
    nodes = _power_of_two(max(256, 2 * shape.width**2))
    search = Style(f"{engine}:nodes", nodes, step * _NODE_MOVES, False, nodes)
    return [search, sampling] if games >= _FEW_GAMES else [search]


def perfect_player(job: GameJob, shape: Shape, seconds: float | None) -> tuple[EngineAgent, float] | None:
    """With the game's value. Playouts and shallow searches both misjudge a long game of chance, so it is solved."""
    rules, backend = job.rules, BACKENDS["retrograde"]
    if not rules.has_chance or shape.length <= _SHORT or rules.repetition or rules.traits.misfit():
        return None
    if job.machines.new(1).key_words > 1:  # then there are far too many positions
        return None
    agent = EngineAgent(backend.name, backend, backend.options(), Effort.model_validate({}))
    with job.budget.portion(seconds, counts_compiling=False) as budget:
        budget.memory_bytes = min(budget.memory_bytes, _TABLE_BYTES)
        answer = think(backend, agent.options, replace(job, budget=budget, memory=agent.memory))
    return (agent, answer.value or 0) if answer.is_proved else None


class Equilibrium(NamedTuple):
    agent: str
    values: list[float]
    """At the start of the game."""
    exploitability: float


def equilibrium(job: GameJob, seconds: float) -> Equilibrium | None:
    """With hidden state nothing is safer to play, where the tree is small enough. It may raise `Stopped`."""
    from solvers.games.engines.cfr.engine import TARGET, Options, solution
    from solvers.games.engines.cfr.whole_game import whole_game

    whole = whole_game(job)
    affordable = _CFR_HISTORIES * seconds / whole.tree.count if whole else 0
    if affordable < _LEAST_ITERATIONS:
        return None
    iterations = _power_of_two(min(affordable, _MOST_ITERATIONS))
    solved = solution(job, Options(exploitability=TARGET, iterations=iterations))  # the agents will find it solved
    assert solved.appraisal
    agent = f"cfr:exploitability={TARGET},iterations={iterations}"
    return Equilibrium(agent, list(solved.values), solved.appraisal.exploitability())


class Rival(NamedTuple):
    agent: str
    thinks: str
    """How it compares with the agent of the other seats, in words."""
    thinks_more: bool = False


def rivals_of(agent: Any) -> list[Rival]:
    """A random mover, and the same agent with less and with more to spend, where its text says what it spends."""
    rivals = [] if agent == "random" else [Rival("random", "not at all")]
    text = agent if isinstance(agent, str) else ""
    if "exploitability" in text and (engine := text.partition(":")[0]):  # its effort is whatever that takes
        return [*rivals, *(Rival(f"{engine}:iterations={few}", f"for {few} iterations") for few in (4, 32))]
    spent = re.search(r"\b(simulations|nodes|seconds|depth|iterations) *= *([0-9]*\.?[0-9]+)", text)
    if not spent:
        return rivals
    measure, amount = spent[1], float(spent[2])

    def rival(other: float, thinks: str) -> list[Rival]:
        written = f"{other:g}" if measure == "seconds" else str(int(other))
        changed = text[: spent.start(2)] + written + text[spent.end(2) :]
        return [Rival(changed, thinks, other > amount)] if float(written) > 0 else []

    if measure == "depth":
        return [*rivals, *rival(amount - 1, "a move less deep"), *rival(amount + 1, "a move deeper")]
    return [*rivals, *rival(amount / _FACTOR, "a quarter as much"), *rival(amount * _FACTOR, "four times as much")]
