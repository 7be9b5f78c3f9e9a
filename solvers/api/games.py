"""Questions about a whole game, or about agents. Each function takes a loaded spec or a `Game`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack

from modeling.errors import SpecError
from modeling.meter import METER, Stopped
from solvers.api.agents import agent_of, check_seats, runs_user_code
from solvers.api.game_jobs import prepared, timed, with_clock
from solvers.api.playing import Person, dealt, seated
from solvers.api.running import Resources
from solvers.api.user_code import is_reference, resolved
from solvers.core.figures import plain_number
from solvers.core.foreign import name_of
from solvers.core.question import flag, whole
from solvers.games.agents.user_evaluation import UserEvaluation
from solvers.games.analysis import bench as benching
from solvers.games.analysis import match as matching
from solvers.games.analysis import perft as counting
from solvers.games.analysis.evaluation import Evaluation, by_terms
from solvers.games.analysis.sight import discreetly
from solvers.games.analysis.verification import Verification, verification
from solvers.games.base.game import AnyGame
from solvers.games.base.job import GameJob
from solvers.scaling.pieces import Scale

if TYPE_CHECKING:
    from solvers.games.analysis.tabulate import Tabulation

Moves = str | Sequence[Any]


def perft(
    game: AnyGame,
    depth: int,
    *,
    by: Literal["move", "turn"] = "move",
    moves: Moves = (),
    split: bool = False,
    cluster: str | None = None,
    checkpoint: str | Path | None = None,
    **resources: Unpack[Resources],
) -> counting.Perft:
    """Count the sequences of exactly `depth` moves or turns. `split` also gives the count after each first move."""
    depth, split = whole(0, 2**31)("depth", depth), flag("split", split)
    job, question = prepared("perft", game, resources, moves=moves, by=by, cluster=cluster, checkpoint=checkpoint)
    job = replace(job, depth=depth, by_turn=by == "turn")
    scale = Scale(question.workers or 1, cluster, Path(checkpoint) if checkpoint else None)
    result = timed(job, question, lambda: counting.perft(job, scale))
    result.split = result.split if split else None
    return result


def bench(
    game: AnyGame, playouts: int = 10_000, *, moves: Moves = (), **resources: Unpack[Resources]
) -> benching.Bench:
    """Play uniformly random games, and give their rate, length and results."""
    playouts = whole(1, 2**48)("playouts", playouts)
    job, question = prepared("bench", game, resources, moves=moves)
    return timed(job, question, lambda: benching.bench(job, playouts, question.workers or 1))


def match(
    game: AnyGame,
    a: Any,
    b: Any = None,
    *others: Any,
    games: int = 100,
    openings: int = 0,
    moves: Moves = (),
    move_time: float | None = None,
    **resources: Unpack[Resources],
) -> matching.Match:
    """Play an agent for each seat, or a list of them, who take the seats in turn. The first figures are those of `a`.

    An agent that raises, plays an illegal move or overruns `move_time` loses that game, and the match goes on.
    """
    games, openings = whole(1, 2**31)("games", games), whole(0)("openings", openings)
    job, question = prepared("match", game, resources, moves=moves)
    job = with_clock(job, move_time)
    given = [a, b, *others] if b is not None else list(a) if isinstance(a, list | tuple) else [a]
    check_seats(given, job.rules)
    if any(isinstance(each, Person) for each in given):
        agents = [seated(each, job) for each in given]
        with discreetly(job.rules):
            return matching.match(dealt(job, resources), lambda: agents, games, openings)
    # Python runs one thread at a time, so more would only spend each other's time, and share the user's objects.
    workers = 1 if any(map(runs_user_code, given)) else question.workers or 1
    return timed(
        job,
        question,
        lambda: matching.match(job, lambda: [agent_of(each, job.rules) for each in given], games, openings, workers),
    )


def verify(
    model: AnyGame,
    agent: Any,
    *,
    side: str | None = None,
    moves: Moves = (),
    start: int | None = None,
    move_time: float | None = None,
    **resources: Unpack[Resources],
) -> Verification:
    """Play an agent against every defence: from each of a spec's `starts`, or from the position after `moves`."""
    job, question = prepared("verify", model, resources, start, moves=moves)
    job = with_clock(job, move_time)
    return timed(job, question, lambda: verification(job, agent_of(agent, job.rules), side))


def tabulate(game: AnyGame, *, moves: Moves = (), **resources: Unpack[Resources]) -> Tabulation:
    """Solve a game from all its starts, and count them by result and length. Without starts, count every position."""
    from solvers.games.analysis import tabulate as tabulating

    job, question = prepared("tabulate", game, resources, moves=moves)
    return timed(job, question, lambda: tabulating.tabulate(job))


def evaluate(
    game: AnyGame,
    expression: Any = None,
    *,
    moves: Moves = (),
    start: int | None = None,
    **resources: Unpack[Resources],
) -> Evaluation:
    """What an evaluation makes of a position. It is a name, an expression or a function; by default the first."""
    job, _ = prepared("evaluate", game, resources, start, moves=moves)

    def work() -> Evaluation:
        with METER.stopping_when(job.budget.exhausted):
            if job.rules.model and isinstance(expression, str | None) and not is_reference(expression):
                return by_terms(job.rules.model, job.line, expression)
            return _by_function(job, expression)

    try:
        return job.budget.supervise(work)
    except Stopped:
        return Evaluation(name_of(expression or ""), None)


def _by_function(job: GameJob, given: Any) -> Evaluation:
    given = getattr(job.rules.game, "evaluate", None) if given is None else given
    if isinstance(function := resolved(given), str | None):
        raise SpecError("a class has no expressions: give a function, or give the class a method `evaluate`")
    own = UserEvaluation(function, name_of(given), job.rules)
    return Evaluation(own.name, plain_number(own.watching(lambda: own.of(job.line.state), job)))
