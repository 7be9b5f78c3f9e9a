"""A trained file as an agent: one of the game engines, with what was learned at its leaves."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from modeling.errors import SpecError
from modeling.expressions.lookaround import hindsight
from solvers.core.budget import Budget
from solvers.games.agents.base import Agent
from solvers.games.agents.engine_agent import built_in
from solvers.games.base.game import FullGame
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.line import Line
from solvers.learning.base import Learner, extension_of, for_learning
from solvers.learning.trained import Trained


@dataclass(frozen=True)
class TrainedAgent:
    name: str
    engine: Agent
    learner: Learner

    def choose(self, job: GameJob) -> Answer:
        return self.engine.choose(for_learning(job, type(self.learner)).but(evaluator=self.learner.on))


def trained_agent(name: str, path: Path, rules: FullGame, settings: str) -> Agent:
    if not rules.model:
        raise SpecError("a trained agent is for a spec, and cannot play a game that is written in Python")
    record = Trained.load(path)
    kind, _ = record.recipe(path, rules)
    game = for_learning(GameJob(Line(rules), Budget()), kind).machines.new(2)
    return playing(name, record.restored(path, rules, game), settings)


def playing(name: str, learner: Learner, settings: str) -> Agent:
    """It searches as its learner says, unless the settings, which are its engine's, say otherwise."""
    given = {setting.partition("=")[0].strip() for setting in settings.split(",")}
    if "evaluation" in given:
        raise SpecError(f"{name} plays by what it has learned, so it takes no evaluation")
    engine = "rollout:by=turn" if "rollouts" in given else learner.engine(bool(given & {"seconds", "nodes"}))
    extension = extension_of(learner.model)
    table = "table=false" if engine.startswith("alphabeta") and extension and hindsight(extension) > 2 else ""
    backend, _, own = engine.partition(":")
    text = f"{backend}:{','.join(filter(None, [own, table, settings]))}".rstrip(":")
    return TrainedAgent(name, built_in(text, learner.rules), learner)
