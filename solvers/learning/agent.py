"""A trained file as an agent: one of the game engines, with what was learned at its leaves."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from modeling.errors import SpecError
from modeling.expressions.lookaround import hindsight
from solvers.core.budget import Budget
from solvers.games.agents.base import Agent
from solvers.games.agents.engine_agent import built_in
from solvers.games.base.game import FullGame
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.line import Line
from solvers.learning.learners import Learner, extension_of, for_learning
from solvers.learning.trained import Trained


@dataclass(frozen=True)
class TrainedAgent:
    name: str
    engine: Agent
    learner: Learner

    def choose(self, job: GameJob) -> Answer:
        return self.engine.choose(replace(for_learning(job), evaluator=self.learner.on))


def trained_agent(name: str, path: Path, rules: FullGame, settings: str) -> Agent:
    game = for_learning(GameJob(Line(rules), Budget())).machines.new(2)
    return playing(name, Trained.load(path).restored(path, rules, game), settings)


def playing(name: str, learner: Learner, settings: str) -> Agent:
    """It searches as it did in training, unless the settings, which are its engine's, say otherwise."""
    given = {setting.partition("=")[0].strip() for setting in settings.split(",")}
    if "evaluation" in given:
        raise SpecError(f"{name} plays by what it has learned, so it takes no evaluation")
    backend = "rollout" if "rollouts" in given else "expectiminimax" if learner.rules.has_chance else "alphabeta"
    depth = "" if given & {"seconds", "nodes", "rollouts"} else f"depth={learner.options.depth}"
    extension = extension_of(learner.model)
    table = "table=false" if backend == "alphabeta" and extension and hindsight(extension) > 2 else ""
    return TrainedAgent(name, built_in(f"{backend}:by=turn,{depth},{table},{settings}", learner.rules), learner)
