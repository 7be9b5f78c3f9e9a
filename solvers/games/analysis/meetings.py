"""From games of any number of players to a score for each pair of agents."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from solvers.games.analysis.fairness import Payoffs


class Meeting(NamedTuple):
    """Two agents in one game."""

    leads: list[float]
    """How far each seat of the one finished ahead of each seat of the other."""
    weight: float
    """What each lead counts for, as a share of a game between two."""


def meetings_of(results: Iterable[tuple[Sequence[int], Payoffs]]) -> dict[tuple[int, int], list[Meeting]]:
    """Seats that tie behind the winner say nothing about each other.

    The pairs of one game are not independent: among m agents they vary up to m / 2 times as much.
    So they count for that much less.
    """
    meetings = defaultdict(list)
    for seats, payoffs in results:
        got = {agent: [p for p, each in zip(payoffs, seats, strict=True) if each == agent] for agent in seats}
        for agent, opponent in permutations(got, 2):
            pairs = list(product(got[agent], got[opponent]))
            leads = [own - other for own, other in pairs if own != other or own == max(payoffs)]
            meetings[agent, opponent].append(Meeting(leads, 2 / len(got) / len(pairs)))
    return dict(sorted(meetings.items()))


def score_of(meetings: Sequence[Meeting], by_value: bool) -> tuple[float, float]:
    """The score from 0 to 1, and the number of games that it is worth.

    By value, a lead is measured against the root mean square of the leads. The score then varies as one of wins and
    losses does, and is above a half exactly when the agent has gained on the whole.
    """
    leads = np.array([lead for meeting in meetings for lead in meeting.leads], float)
    weights = np.array([meeting.weight for meeting in meetings for _ in meeting.leads])
    if not leads.any():
        return 0.5, float(weights.sum())
    leads = leads if by_value else np.sign(leads)
    typical = math.sqrt(np.average(leads**2, weights=weights * (leads != 0)))
    return float(np.clip(0.5 + np.average(leads, weights=weights) / typical / 2, 0, 1)), float(weights.sum())
