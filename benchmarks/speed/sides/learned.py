"""An agent that has trained without features, against `mcts` at equal time a move."""

from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import modeling
import solvers
from benchmarks.speed.worker import Measurement, Stopwatch
from solvers.api.agents import agent_of
from solvers.api.game_jobs import prepared
from solvers.games.agents.base import Agent
from solvers.games.analysis.match import match

OPENINGS = 2


@dataclass
class Clocked:
    """Keeps the time that each move really took, so that the row shows whether the two had the same."""

    name: str
    agent: Agent
    seconds: list[float] = field(default_factory=list)

    def choose(self, job):
        began = perf_counter()
        answer = self.agent.choose(job)
        self.seconds.append(perf_counter() - began)
        return answer


def against_mcts(spec: str, params: dict, training: float, move_time: float, games: int) -> Measurement:
    model = modeling.load(spec, params)
    with TemporaryDirectory() as folder, (watch := Stopwatch()):
        trained = solvers.train(model, out=Path(folder, "agent.json"), time_limit=training)
        job, _ = prepared("match", model, {})
        names = [f"{name}:seconds={move_time}" for name in (trained.file, "mcts")]
        ours, theirs = agents = [Clocked(name, agent_of(name, job.rules)) for name in names]
        job.budget.supervise(lambda: match(job, lambda: agents, 2))  # loads both engines' machine code
        for agent in agents:
            agent.seconds.clear()
        result = job.budget.supervise(lambda: match(job, lambda: agents, games, OPENINGS))
    low, high = result.interval
    clocks = " and ".join(f"{1000 * median(agent.seconds):.0f}" for agent in (ours, theirs))
    note = f"{low:.0%} to {high:.0%}; {trained.games:,} games of training; moves of {clocks} ms"
    return Measurement(watch.seconds, len(result.games), note=note, score=result.score)
