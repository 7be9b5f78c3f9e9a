"""Agents: whatever chooses moves. One is named as `random`, a backend, an agent of the spec or a trained file.

Options follow a colon: `alphabeta:depth=4`.
"""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Protocol

from pydantic import Field

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.meter import Stopped
from modeling.expressions.moments import hindsight
from modeling.rules.agents import DeclaredAgent
from solvers.backends import BACKENDS, Backend, check_applies, find_backend
from solvers.budget import NO_LIMIT
from solvers.games.declared import SpecAgent
from solvers.games.job import Answer, Job
from solvers.games.line import Rules
from solvers.games.plain import OutOfMemory
from solvers.games.progress import out_of_circles, with_progress
from solvers.native.primitives import Random
from solvers.options import BackendOptions, read_options
from solvers.question import Question

DEFAULT_NODES = 200_000
"""For a search that would deepen for ever. Unlike seconds, nodes give the same move on every machine."""


class Agent(Protocol):
    @property
    def name(self) -> str: ...

    def choose(self, job: Job) -> Answer:
        """Answer with at least one move, unless the job's budget runs out. A player is to move, not chance."""


class RandomAgent:
    name = "random"

    def choose(self, job: Job) -> Answer:
        game = job.machine(1)
        game.load(job.line.state, 0)
        return Answer(None, False, [Random(job.seed).below(game.moves(0))])


class Options(BackendOptions):
    """What an agent takes on top of its backend's options."""

    depth: int | None = Field(None, ge=1)
    by: Literal["move", "turn"] = "move"
    evaluation: str | None = None
    seconds: float | None = Field(None, gt=0)
    nodes: int | None = Field(None, ge=1, le=NO_LIMIT)


@dataclass
class EngineAgent:
    name: str
    backend: Backend
    options: Any
    """The backend's."""
    effort: Options
    memory: dict[str, Any] = field(default_factory=dict)

    def choose(self, job: Job) -> Answer:
        effort = self.effort
        is_endless = self.backend.name in ("alphabeta", "expectiminimax") and not (effort.depth or effort.seconds)
        nodes = effort.nodes or (DEFAULT_NODES if is_endless else NO_LIMIT)
        with job.budget.portion(effort.seconds, counts_compiling=False) as budget, budget.node_limit(nodes):
            settings = replace(job, depth=effort.depth, by_turn=effort.by == "turn", evaluation=effort.evaluation)
            answer = think(self.backend, self.options, replace(settings, budget=budget, memory=self.memory))
        if answer.moves and answer.note and not answer.is_proved:  # it may not have looked at every move
            answer = with_progress(replace(job, depth=1), answer)
        if not job.rules.is_decisive:  # where a win outranks every estimate, nothing better is hoped for
            answer = out_of_circles(settings, answer)
        if not answer.moves and not job.budget.exhausted():
            raise SpecError(f"{self.name} found no move: {answer.note}", None, "give it a depth, or more to spend")
        return answer


def agent_named(text: str, rules: Rules) -> Agent:
    """A spec's agent hides a backend of the same name."""
    name, _, settings = (part.strip() for part in text.partition(":"))
    if rules.model and (declared := rules.model.agents.get(name)):
        try:
            return SpecAgent(text, rules.model, declared, _searcher(text, declared, rules, settings))
        except SpecError as error:
            raise error.at(declared.name.start) from None
    if file := re.fullmatch(r"(.+\.json)(?::(.*))?", text, re.IGNORECASE):
        return _trained(text, Path(file[1]), rules, file[2] or "")
    if name not in (*BACKENDS, "random", "human") and os.path.isfile(name):  # noqa: PTH113 (it never raises)
        return _trained(text, Path(name), rules, settings)
    return built_in(text, rules)


def _searcher(name: str, declared: DeclaredAgent, rules: Rules, overrides: str) -> Agent | None:
    engine, _, own = (declared.backend or "").partition(":")
    settings = [own, declared.settings, overrides]
    if declared.extend and hindsight(declared.extend) > 2:
        settings.append("table=false")  # a score above the horizon would depend on how its position was reached
    text, searcher = ",".join(filter(None, settings)), None
    if declared.trained:
        searcher = _trained(name, declared.trained, rules, text)
    elif declared.backend:
        searcher = built_in(f"{engine}:{text}".rstrip(":"), rules)
    elif overrides:
        raise SpecError(f"{declared.name} does not search, so it takes no options")
    is_alphabeta = engine.strip().lower() == "alphabeta" if engine else not rules.has_chance
    if searcher and (declared.extend or declared.prefer) and not is_alphabeta:
        raise SpecError("only alphabeta can be combined with `extend` or `prefer`")
    return searcher


def _trained(name: str, path: Path, rules: Rules, settings: str) -> Agent:
    from solvers.learning.agent import trained_agent

    return trained_agent(name, path, rules, settings)


def built_in(text: str, rules: Rules) -> Agent:
    name = text.partition(":")[0].strip().lower()
    if text.strip().lower() == "random":
        return RandomAgent()
    if name == "human":
        raise SpecError("a person plays only in `solve play` and `solve match`")
    if name not in (engines := [backend.name for backend in BACKENDS.values() if backend.family == "game"]):
        known = [*rules.agents, "random", "human", *engines]
        raise SpecError(f"there is no agent '{text}'", None, did_you_mean(name, known), f"try {', '.join(known)}")
    backend, settings = find_backend(text)
    given = settings.split(",")
    own = [setting for setting in given if setting.partition("=")[0].strip() in Options.model_fields]
    effort = read_options(Options, backend.name, ",".join(own))
    options = backend.options(",".join(setting for setting in given if setting not in own))
    check_applies(backend, rules.game, Question(depth=effort.depth, evaluation=effort.evaluation))
    rules.formula(effort.evaluation)
    return EngineAgent(text, backend, options, effort)


def default_backend(job: Job) -> Backend:
    if not job.rules.has_chance:
        return BACKENDS["alphabeta"]
    return BACKENDS["expectiminimax" if job.has_evaluation or job.depth is not None or job.trace else "mcts"]


def think(backend: Backend, options: Any, job: Job) -> Answer:
    """Run an engine until it is done or out of budget, and give its last answer."""
    best = Answer(None, False, [], note="stopped before it had an answer")
    try:
        for best in backend.load().search(job, options):
            job.budget.note = ", ".join(f"{name} {number:,}" for name, number in best.stats.items())
    except OutOfMemory as error:
        return replace(best, note=f"{error}; --memory allows {job.budget.memory_bytes >> 20:,} MB")
    except Stopped:
        pass
    return best
