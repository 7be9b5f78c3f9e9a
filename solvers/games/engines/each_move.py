"""The value of every legal move, by any engine: it is asked about the position after each."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import takewhile
from statistics import fmean
from typing import TypeAlias

from modeling.meter import METER
from solvers.core.figures import plain_number
from solvers.core.result import MoveValue
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.knowledge import Knowledge
from solvers.games.base.line import Line

Think: TypeAlias = Callable[[GameJob], Answer]

_GLANCE_SECONDS, _GROWTH = 0.02, 5
"""An engine that deepens has rounds of growing length, so that every move has a value whenever it is stopped."""
_UNKNOWN = Answer(None, False, [])


def each_move(job: GameJob, think: Think, deepens: bool) -> tuple[Answer, list[MoveValue]]:
    """The position's answer, and a row for each move, with the mover's best first. The moves share the time equally."""
    children = [_child(job, move) for move in range(len(job.line.legal()))]
    answers = {move: _final(child.line) or _UNKNOWN for move, child in enumerate(children)}

    def ask(moves: Sequence[int], seconds: float, depth: int | None = None) -> dict[int, Answer]:
        """About these moves, which have so many seconds together."""
        found: dict[int, Answer] = {}
        due = job.budget.search_seconds() + seconds
        for move in takewhile(lambda _: not job.budget.exhausted(), moves):
            share = (due - job.budget.search_seconds()) / (len(moves) - len(found))
            with job.budget.portion(None if math.isinf(share) else share, counts_compiling=False) as budget:
                found[move] = think(replace(children[move], budget=budget, depth=depth or children[move].depth))
            job.budget.note = f"{len(found):,} of {len(moves):,} moves"
        return found

    def pending() -> list[int]:
        return [move for move, answer in answers.items() if not answer.is_proved]

    seconds, is_last = _GLANCE_SECONDS * len(children), not deepens or job.depth is not None
    if is_last:
        answers |= ask(pending(), _seconds_left(job))
    while pending() and not is_last and not job.budget.exhausted():
        is_last = _seconds_left(job) < 2 * (1 + _GROWTH) * seconds
        found = ask(pending(), _seconds_left(job) / 2 if is_last else seconds)
        answers |= {move: answer for move, answer in found.items() if answer.is_proved or answers[move].value is None}
        # Estimates swing with the depth, so those that looked further are made again where all have reached.
        depths = {move: int(found.get(move, _UNKNOWN).stats.get("depth", 0)) for move in pending()}
        if least := min(depths.values(), default=0):
            found |= ask([move for move in depths if depths[move] > least], math.inf, least)
            if not job.budget.exhausted():
                answers |= found
        seconds *= _GROWTH
    with METER.stopping_when(None):
        return _gathered(job.line, list(answers.values()))


def _seconds_left(job: GameJob) -> float:
    budget = job.budget
    spent = budget.elapsed() if budget.counts_compiling else budget.search_seconds()
    return math.inf if budget.seconds is None else budget.seconds - spent


def _child(job: GameJob, move: int) -> GameJob:
    """The move itself uses up as much of the depth as it would inside a search."""
    line = job.line.extended([move])
    is_free = line.mover() == job.line.mover() if job.by_turn else bool(line.rules.weights(job.line.state))
    return replace(job, line=line, depth=job.depth and job.depth - (not is_free))


def _final(line: Line) -> Answer | None:
    payoffs = line.payoffs()
    return None if payoffs is None else Answer(payoffs[0], True, [], values=payoffs)


def through_chance(think: Think) -> Think:
    """For an engine that answers only where a player is to move."""

    def expected(job: GameJob) -> Answer:
        if final := _final(job.line):
            return final
        if not (weights := job.rules.weights(job.line.state)):
            return think(job)
        return _mean(job.line, [expected(_child(job, move)) for move in range(len(weights))], weights)

    return expected


def _payoffs(line: Line, answer: Answer) -> Sequence[float] | None:
    if answer.values is None and answer.value is not None and len(line.rules.players) == 2:
        return answer.value, 0 - answer.value
    return answer.values


def _mean(line: Line, answers: Sequence[Answer], weights: Sequence[float]) -> Answer:
    payoffs = [each for answer in answers if (each := _payoffs(line, answer))]
    if len(payoffs) < len(answers):
        return _UNKNOWN
    means = [round(fmean(own, weights), 12) for own in zip(*payoffs, strict=True)]
    return Answer(means[0], all(answer.is_proved for answer in answers), [], values=means)


def _gathered(line: Line, answers: Sequence[Answer]) -> tuple[Answer, list[MoveValue]]:
    rules, mover = line.rules, line.mover()
    rows = [_row(line, action, answer) for action, answer in zip(line.legal(), answers, strict=True)]
    if weights := rules.weights(line.state):
        for row, weight in zip(rows, weights, strict=True):
            row["probability"] = float(weight / sum(weights))
        return _mean(line, answers, weights), rows
    is_mirrored = rules.traits.opposed and mover == 1
    least, most = (-rules.highest, -rules.lowest) if is_mirrored else (rules.lowest, rules.highest)

    def merit(move: int) -> tuple[int, float, float]:
        """A sure result that could not be greater outranks every estimate, and the winner hurries."""
        payoff, answer = rows[move].get("payoff"), answers[move]
        if payoff is None:
            return -2, 0, 0
        if not (answer.is_proved and payoff and rules.traits.opposed):
            return 0, payoff, 0
        length = math.inf if answer.note else len(answer.moves)  # a note says that the line is not the whole
        return (payoff >= most) - (payoff <= least), payoff, math.copysign(length, -payoff)

    order = sorted(range(len(rows)), key=merit, reverse=True)
    best = answers[order[0]]
    is_proved = all(answer.is_proved for answer in answers) or merit(order[0])[0] > 0
    whole = Answer(best.value, is_proved, order[:1] if best.value is not None else [], values=best.values)
    return whole, [rows[move] for move in order]


def _row(line: Line, action: object, answer: Answer) -> MoveValue:
    row = MoveValue(move=line.rules.shown(action), proved=answer.is_proved)
    if payoffs := _payoffs(line, answer):
        numbers = list(map(plain_number, payoffs))
        row["payoff"] = numbers[line.mover()]
        if len(numbers) == 2:
            row["value" if answer.is_proved else "estimate"] = numbers[0]
        if not line.rules.traits.opposed:
            row["values" if answer.is_proved else "estimates"] = numbers
    return row


def known_moves(line: Line, answer: Answer) -> list[MoveValue]:
    """With hidden state, the position after a move would tell too much. So the engine values the moves itself."""
    actions, legal, rows = {str(action): action for action in line.legal()}, Knowledge.of(line).legal, []
    for at, label in enumerate(legal):
        row = MoveValue(move=line.rules.shown(actions[label]), proved=False)
        if answer.move_values and (payoff := answer.move_values[at]) is not None:
            row["payoff"] = plain_number(payoff)
            if line.rules.traits.opposed:
                row["estimate"] = 0 - row["payoff"] if line.mover() else row["payoff"]
        if answer.policy:
            row["probability"] = plain_number(answer.policy[at])
        rows.append(row)
    return sorted(rows, key=lambda row: -row.get("payoff", -math.inf))
