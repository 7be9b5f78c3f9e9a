"""Answers a `kind: game` spec or a user's `Game` with its value and best move."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from modeling.errors import SpecError
from modeling.meter import METER
from modeling.spelling import option
from solvers.core.backends import BACKENDS, Backend
from solvers.core.budget import Budget
from solvers.core.figures import plain_number
from solvers.core.foreign import name_of
from solvers.core.question import Question
from solvers.core.refusals import check_applies, refusal
from solvers.core.request import Request
from solvers.core.result import Result
from solvers.games.agents.base import Agent
from solvers.games.agents.engine_agent import default_backend, playing_backend, think
from solvers.games.agents.user_evaluation import UserEvaluation
from solvers.games.agents.veil import Guesses, veiled
from solvers.games.base.game import AnyGame, FullGame
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.knowledge import Knowledge
from solvers.games.base.line import Line
from solvers.games.engines.each_move import each_move, known_moves, through_chance

THINKING_SECONDS = 4.0
_PROVING_SECONDS = 30.0
_CIRCLING_DEPTH = 40
_GUESSES = 16


def answer(game: AnyGame, request: Request) -> Result:
    job, backend = _job(game, request.question, request.budget), request.backend
    ask = _each_move if request.question.each_move else _thought
    return _ended(backend, job) or ask(backend, request.options, job)


def answer_as(agent_for: Callable[[FullGame], Agent], game: AnyGame, question: Question, budget: Budget) -> Result:
    """The move that an agent plays."""
    job = replace(_job(game, question, budget), workers=1)
    agent, line = agent_for(job.rules), job.line
    if ended := _ended(None, job):
        return ended
    if line.rules.weights(line.state):
        note = f"add its move to {option('moves')}"
        raise SpecError("chance moves next, so an agent has nothing to choose", None, note)
    return as_result(agent.name, line, agent.choose(veiled(job)))


def _job(game: AnyGame, question: Question, budget: Budget) -> GameJob:
    line, evaluation = Line.after(game, question.moves), question.evaluation
    job = GameJob(line, budget, question.depth, question.by == "turn")
    if isinstance(evaluation, str | None):
        line.rules.formula(evaluation)
        job = replace(job, evaluation=evaluation)
    else:
        job = replace(job, evaluator=UserEvaluation(evaluation, name_of(evaluation), line.rules))
    job = replace(job, trace=question.trace, is_exercise=question.trace and not question.agent)
    return replace(job, seed=question.seed, workers=question.workers or 1)


def _ended(backend: Backend | None, job: GameJob) -> Result | None:
    if (payoffs := job.line.payoffs()) is None:
        return None
    answer = Answer(payoffs[0], True, [], note="the game is over", values=payoffs)
    return as_result((backend or default_backend(job)).name, job.line, answer)


def answer_unprompted(game: AnyGame, question: Question, budget: Budget) -> Result:
    """With no backend named. Without a depth or a time limit either, it thinks for a few seconds."""
    job = _job(game, question, budget)
    if ended := _ended(None, job):
        return ended
    return (_each_move_unprompted if question.each_move else _unprompted)(job, question)


def _unprompted(job: GameJob, question: Question) -> Result:
    backend = default_backend(job)
    if job.rules.traits.hidden:
        return _unprompted_unseeing(backend, job, question)
    if job.trace:
        check_applies(backend, job.rules.game, question)
    retrograde, seconds = BACKENDS["retrograde"], job.budget.seconds
    may_tabulate = not refusal(retrograde, job.rules.game, question)
    # Only retrograde can prove much about chance, and positions that fit in one word may be few enough for it.
    if job.rules.has_chance and may_tabulate and job.machines.new(1).key_words == 1:
        result = _think_for(seconds / 2 if seconds else 2 * THINKING_SECONDS, retrograde, job)
        if result.status != "unknown":
            return result
    is_limited = job.depth is not None or seconds is not None
    # With no evaluation, a search that does not reach the end has nothing to go by, and playouts have.
    if (player := playing_backend(job)) is not backend:
        result = _think_for(seconds / 2 if seconds else THINKING_SECONDS, backend, job)
        if result.status == "optimal" or job.budget.exhausted():
            return result
        backend = player
    result = _think_for(None if is_limited else THINKING_SECONDS, backend, job)
    # A search gets this deep without a proof by going round cycles among few positions, which retrograde settles.
    if may_tabulate and result.status != "optimal" and int(result.stats.get("depth", 0)) >= _CIRCLING_DEPTH:
        exact = _think_for(None if is_limited else THINKING_SECONDS, retrograde, job)
        result = exact if exact.status == "optimal" else result
    if result.status != "optimal" and not is_limited and not job.budget.interrupted:
        further = f"{option('time_limit')} or {option('depth')} lets it see further"
        result.note = result.note or f"thought for {THINKING_SECONDS:g} s; {further}"
    return result


def _unprompted_unseeing(backend: Backend, job: GameJob, question: Question) -> Result:
    """A backend that solves the whole game knows when to stop."""
    from solvers.games.engines.cfr.whole_game import fits

    check_applies(backend, job.rules.game, question)
    if fits(job) or job.budget.seconds is not None:
        return _think_for(None, backend, job)
    result = _think_for(THINKING_SECONDS, backend, job)
    if not job.budget.interrupted:
        thought = f"the tree is too large for cfr, so it thought for {THINKING_SECONDS:g} s"
        result.note = result.note or f"{thought}; {option('time_limit')} lets it think longer"
    return result


def _each_move_unprompted(job: GameJob, question: Question) -> Result:
    """The position itself is solved first. That finds the backend for it, and shows whether proofs are in reach."""
    limit, began = job.budget.seconds, job.budget.search_seconds()
    if job.rules.traits.hidden:
        check_applies(backend := default_backend(job), job.rules.game, question)
        return _each_move(backend, backend.options(""), job)
    with job.budget.portion(limit and (limit - job.budget.elapsed()) / 3) as budget:
        whole = _unprompted(replace(job, budget=budget), question)
    backend, seconds = BACKENDS[whole.backend], THINKING_SECONDS
    if whole.status == "optimal":  # a bad move may take longer to value than the best one did
        seconds = min(2 * seconds + (job.budget.search_seconds() - began) * len(job.line.legal()), _PROVING_SECONDS)
    with job.budget.portion(seconds, counts_compiling=False) if limit is job.depth is None else nullcontext() as budget:
        each = _each_move(backend, backend.options(""), replace(job, budget=budget or job.budget))
    result = each
    if whole.status == "optimal" or each.status == "unknown":
        rows = sorted(each.each_move or (), key=lambda row: row["move"] != whole.move)
        result = replace(whole, each_move=rows, mover=each.mover)
    if limit is job.depth is None and not all(row["proved"] for row in each.each_move or ()):
        result.note = (
            f"the moves shared {seconds:.0f} s; {option('time_limit')} or {option('depth')} lets it see further"
        )
    return result


def _each_move(backend: Backend, options: Any, job: GameJob) -> Result:
    line, rules = job.line, job.rules

    def ask(job: GameJob) -> Answer:
        return _decided(think(backend, options, veiled(job)))

    if not rules.traits.hidden:
        is_plain_function = backend.family == "own" and not backend.low_level
        answer, rows = each_move(job, through_chance(ask) if is_plain_function else ask, backend.anytime)
    elif rules.weights(line.state):  # the outcomes are seen by other eyes than the mover's, so their mean is no answer
        guessed = replace(job, line=_as_the_mover_knows(job))
        with job.budget.portion(job.budget.seconds and job.budget.seconds / 2) as budget:
            answer = ask(replace(job, budget=budget))
        _, rows = each_move(guessed, ask, deepens=False)
    else:
        rows = known_moves(line, answer := ask(job))
    return replace(as_result(backend.name, line, answer), each_move=rows, mover=rules.players[line.mover()])


def _as_the_mover_knows(job: GameJob) -> Line:
    """A line that stands for all that the mover cannot tell apart, where chance moves next."""

    def outlook(line: Line) -> dict[str, tuple[float, Knowledge]]:
        weights = line.rules.weights(line.state) or ()
        return {
            str(action): (round(weight / sum(weights), 12), Knowledge.of(line.extended([move])))
            for move, (action, weight) in enumerate(zip(line.legal(), weights, strict=False))
        }

    known = Knowledge.of(job.line)
    guesses = (Guesses().draw(job, known, seed)[0] for seed in range(_GUESSES if job.line.moves else 0))
    expected = outlook(first := next(guesses, job.line))
    if not expected or any(outlook(other) != expected for other in guesses):
        unseen = f"what {job.rules.players[known.player]} cannot see"
        message = f"chance moves next, and its outcomes or their values depend on {unseen}"
        raise SpecError(message, None, f"add its move to {option('moves')}")
    return first


def _think_for(seconds: float | None, backend: Backend, job: GameJob) -> Result:
    if seconds is None:
        return _thought(backend, backend.options(""), job)
    with job.budget.portion(seconds, counts_compiling=False) as budget:
        return _thought(backend, backend.options(""), replace(job, budget=budget))


def _thought(backend: Backend, options: Any, job: GameJob) -> Result:
    return as_result(backend.name, job.line, _decided(think(backend, options, veiled(job).but(wants_first=True))))


def _decided(answer: Answer) -> Answer:
    """Of a policy, it names the likeliest move. An agent would draw one."""
    return replace(answer, moves=[answer.policy.index(max(answer.policy))]) if answer.policy else answer


def as_result(name: str, line: Line, answer: Answer) -> Result:
    """`line` is the true one. With hidden state, the answer numbers its moves as the mover's knowledge does."""
    rules, policy = line.rules, None
    with METER.stopping_when(None):
        if answer.moves and (answer.policy or rules.traits.hidden):
            known = Knowledge.of(line)
            policy = dict(zip(known.legal, map(plain_number, answer.policy), strict=True)) if answer.policy else None
            answer = replace(answer, moves=[known.move_in(line, answer.moves[0])])
        moves = list(map(line.rules.shown, _foreseen(line, answer)))
        trace = answer.visits.trace(line, answer.moves) if answer.visits else None
    value = None if answer.value is None else plain_number(answer.value)
    # Between two opposed players who see everything, one number says it all.
    has_values = answer.values is not None and (rules.traits.hidden or not rules.traits.opposed)
    values = list(map(plain_number, answer.values or ())) if has_values else None
    value = value if len(rules.players) == 2 else None
    return Result(
        status="optimal" if answer.is_proved else "solved" if moves or answer.value is not None else "unknown",
        backend=name,
        value=value if answer.is_proved else None,
        estimate=None if answer.is_proved else value,
        values=values if answer.is_proved else None,
        estimates=None if answer.is_proved else values,
        information_sets=answer.information_sets,
        exploitability=answer.exploitability,
        policy=policy,
        move=moves[0] if moves else None,
        line=moves or None,
        note="; ".join(filter(None, [answer.note, line.rules.why_interpreted])) or None,
        stats=dict(answer.stats),
        trace=trace,
    )


def _foreseen(line: Line, answer: Answer) -> list[Any]:
    """The answer's moves. Unless they prove something, they end where they come back to a position."""
    ahead = line.copy()
    for move in answer.moves:
        ahead.play(move)
        if not answer.is_proved and ahead.occurrences[line.rules.key(ahead.state)] > 1:
            break
    return ahead.actions(since=len(line.moves))
