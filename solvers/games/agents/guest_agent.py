"""An agent of another spec, which may play if that spec has the same rules."""

from __future__ import annotations

from dataclasses import dataclass, replace

from modeling.rules.agents import DeclaredAgent
from solvers.games.agents.base import Agent
from solvers.games.agents.spec_agent import SpecAgent
from solvers.games.base.game import FullGame
from solvers.games.base.job import Answer, GameJob


@dataclass(frozen=True)
class GuestAgent:
    name: str
    agent: Agent
    home: FullGame
    """Its own spec, where its evaluations are. The same rules give the same positions, and moves in the same order."""

    def choose(self, job: GameJob) -> Answer:
        line = job.line.copy()
        line.rules = self.home
        known = job.knowledge and replace(job.knowledge, rules=self.home)
        return self.agent.choose(replace(job, line=line, knowledge=known))


def declaration_of(agent: Agent | None) -> DeclaredAgent | None:
    """The entry of `agents` that it plays by, in this spec or another."""
    agent = agent.agent if isinstance(agent, GuestAgent) else agent
    return agent.declared if isinstance(agent, SpecAgent) else None
