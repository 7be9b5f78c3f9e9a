"""Lets an engine for two opposed players take a game whose values add up to a constant, such as [1, 0] and [0, 1]."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from solvers.games.base.game import FullGame
from solvers.games.base.job import Answer, GameJob


def about_par(job: GameJob, ask: Callable[[GameJob], Answer]) -> Answer:
    """Ask about the same game with each value measured from par, and give the answer in the game's own values."""
    rules, line = job.rules, job.line.copy()
    assert rules.model
    par = rules.traits.par
    line.rules = rules.shared.get(about_par) or rules.shared.setdefault(about_par, FullGame(rules.model.centred()))
    answer = ask(job.but(line=line, trace=False))
    if answer.value is None:
        return answer
    values = [round(par + lead, 12) for lead in (answer.value, -answer.value)]
    return replace(answer, value=values[0], values=values)
