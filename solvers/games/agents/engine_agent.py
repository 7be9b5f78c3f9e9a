"""A game engine as an agent, as in `alphabeta:depth=4`."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import Field

from modeling.errors import SpecError, did_you_mean
from modeling.meter import Stopped
from modeling.spelling import option
from solvers.core.backends import BACKENDS, Backend
from solvers.core.budget import NO_LIMIT
from solvers.core.options import BackendOptions, read_options
from solvers.core.question import Question
from solvers.core.refusals import check_applies
from solvers.core.registry import find_backend
from solvers.games.agents.base import Agent, Overrun, RandomAgent
from solvers.games.agents.user_evaluation import UserEvaluation
from solvers.games.base.centred import about_par
from solvers.games.base.game import FullGame
from solvers.games.base.job import Answer, GameEngine, GameJob
from solvers.games.base.plain import OutOfMemory
from solvers.games.engines.progress import out_of_circles, with_progress

DEFAULT_NODES = 200_000
"""For a search that would deepen for ever. Unlike seconds, nodes give the same move on every machine."""
_LEAST_NODES = 1_000


class Effort(BackendOptions):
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
    effort: Effort
    evaluation: UserEvaluation | None = None
    memory: dict[str, Any] = field(default_factory=dict)
    spares: dict[Any, Any] = field(default_factory=dict)

    def choose(self, job: GameJob) -> Answer:
        if job.rules.traits.par and not self.backend.takes_any_players:
            return about_par(job, self.choose)
        effort = self.effort
        is_endless = self.backend.anytime and not (effort.depth or effort.seconds)
        nodes = effort.nodes or (DEFAULT_NODES if is_endless else NO_LIMIT)
        seconds = min(filter(None, [effort.seconds, job.move_time]), default=None)
        job = job.but(evaluator=self.evaluation or job.evaluator, memory=self.memory, spares=self.spares)
        settings = job.but(depth=effort.depth, by_turn=effort.by == "turn", evaluation=effort.evaluation)
        settings = settings.but(allowance=(effort.seconds, effort.nodes))
        if unfold := getattr(self.backend.load(), "unfold_game", None):  # once, and off the clock, as compiling is
            unfold(job, self.options)
        with job.portion(seconds) as budget, budget.node_limit(nodes):
            own = settings.but(budget=budget, move_time=None if effort.seconds else seconds)
            answer = think(self.backend, self.options, own)
        is_open = not (job.knowledge or answer.policy)  # the second opinions look at the true position
        if is_open and answer.moves and answer.note and not answer.is_proved:  # it may not have looked at every move
            answer = with_progress(replace(job, depth=1), answer)
        if is_open and not job.rules.is_decisive:  # where a win outranks every estimate, nothing better is hoped for
            answer = out_of_circles(settings, answer)
        if not answer.moves and not job.budget.exhausted():
            if job.move_time and budget.search_seconds() >= job.move_time:
                raise Overrun(self.name, job.move_time)
            if effort.seconds:  # on a busy machine, a short time can pass before the search has begun
                least = {"depth": 1} if self.backend.uses_depth else {"nodes": _LEAST_NODES}
                return replace(self, effort=effort.model_copy(update={"seconds": None, **least})).choose(job)
            if effort.nodes and self.backend.uses_depth and not effort.depth:  # a position may have more moves
                return replace(self, effort=effort.model_copy(update={"nodes": None, "depth": 1})).choose(job)
            raise SpecError(f"{self.name} found no move: {answer.note}", None, "give it a depth, or more to spend")
        return answer


def built_in(text: str, rules: FullGame, evaluation: UserEvaluation | None = None) -> Agent:
    name = text.partition(":")[0].strip().lower()
    if text.strip().lower() == "random":
        if evaluation:
            raise SpecError("`random` takes no evaluation")
        return RandomAgent()
    if name == "human":
        raise SpecError("a person plays only in `solve play` and `solve match`")
    if name not in (engines := [backend.name for backend in BACKENDS.values() if "game" in backend.takes]):
        known = [*rules.agents, "random", "human", *engines]
        raise SpecError(
            f"there is no agent '{text}'", None, did_you_mean(name, known), f"try {', '.join(known)}, or FILE.py:NAME"
        )
    backend, settings = find_backend(text)
    given = settings.split(",")
    own = [setting for setting in given if setting.partition("=")[0].strip() in Effort.model_fields]
    effort = read_options(Effort, backend.name, ",".join(own))
    options = backend.options(",".join(setting for setting in given if setting not in own), Effort.model_fields)
    check_applies(backend, rules.game, Question(depth=effort.depth, evaluation=evaluation or effort.evaluation))
    rules.formula(effort.evaluation)
    return EngineAgent(text, backend, options, effort, evaluation)


def playing_backend(job: GameJob) -> Backend:
    """For an opponent, which must do its best also where it can prove nothing."""
    traits = job.rules.traits
    is_blind = not (traits.opposed or traits.par or traits.hidden or job.has_evaluation or job.depth is not None)
    return BACKENDS["mcts"] if is_blind else default_backend(job)


def default_backend(job: GameJob) -> Backend:
    if job.rules.traits.hidden:
        from solvers.games.engines.cfr.whole_game import fits

        return BACKENDS["cfr" if fits(job) else "ismcts"]
    if not (job.rules.traits.opposed or job.rules.traits.par):
        return BACKENDS["maxn"]
    if not job.rules.has_chance:
        return BACKENDS["alphabeta"]
    return BACKENDS["expectiminimax" if job.has_evaluation or job.depth is not None or job.trace else "mcts"]


def think(backend: Backend, options: Any, job: GameJob) -> Answer:
    """Run an engine until it is done or out of budget, and give its last answer."""
    if job.rules.traits.par and not backend.takes_any_players:
        return about_par(job, lambda centred: think(backend, options, centred))
    best = Answer(None, False, [], note="stopped before it had an answer")
    engine: GameEngine = backend.load()

    def search() -> None:
        nonlocal best
        for best in engine.search(job, options):
            job.budget.note = ", ".join(f"{name} {number:,}" for name, number in best.stats.items())

    try:
        job.evaluator.watching(search, job) if isinstance(job.evaluator, UserEvaluation) else search()
    except OutOfMemory as error:
        return replace(best, note=f"{error}; {option('memory')} allows {job.budget.memory_bytes >> 20:,} MB")
    except Stopped:
        pass
    return best
