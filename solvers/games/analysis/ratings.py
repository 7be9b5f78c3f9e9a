"""Bradley-Terry ratings on the Elo scale, with intervals from the profile likelihood.

An agent that is d points above another is expected to score 1 / (1 + 10 ** (-d / 400)) against it.
"""

from __future__ import annotations

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Floats
from solvers.games.analysis.intervals import CONFIDENCE

_ELO = 400 / math.log(10)  # points in one unit of log-odds
_DROP = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) ** 2 / 2  # of the log-likelihood, at either end of an interval
_RIDGE = 1e-7  # keeps the fit finite where a perfect score would send a rating to infinity
_FARTHEST = 64.0  # in log-odds: what the games have not ruled out by then, they never will
_PRECISION = 0.1 / _ELO


class Rating(NamedTuple):
    """An end of the interval is None where the games set no limit, as above an agent that has won them all."""

    elo: float
    low: float | None
    high: float | None


def ratings(points: Floats) -> list[Rating]:
    """`points[a, b]` is what a has scored against b, with a draw as half a point to each.

    Zero is the mean of the `core`. Each agent is given about one more game, drawn, so that a perfect score has a
    finite rating. The intervals rest on the real games alone.
    """
    size = len(points)
    weights = core(points) / core(points).sum()
    best = _fitted(points + (1 - np.eye(size)) / (2 * (size - 1)), np.zeros(size), np.eye(size))
    best -= weights @ best
    peak = _likelihood(points, _fitted(points, best, np.eye(size)))

    def rating(agent: int) -> Rating:
        contrast = np.eye(size)[agent] - weights
        if not contrast.any():
            return Rating(0.0, 0.0, 0.0)
        low, high = (_limit(points, best, sign * contrast, peak - _DROP) for sign in (-1, 1))
        elo = float(best[agent]) * _ELO
        return Rating(elo, None if low is None else elo - low * _ELO, None if high is None else elo + high * _ELO)

    return list(map(rating, range(size)))


def is_stronger(points: Floats, agent: int, other: int, claims: int) -> bool:
    """By the likelihood ratio to a fit in which the two are equal. Any of so many `claims` might have been made."""
    size = len(points)
    free = _fitted(points, np.zeros(size), np.eye(size))
    level = _fitted(points, np.zeros(size), _across(np.eye(size)[agent] - np.eye(size)[other]))
    drop = NormalDist().inv_cdf(1 - (1 - CONFIDENCE) / claims) ** 2 / 2
    return bool(free[agent] > free[other]) and _likelihood(points, free) - _likelihood(points, level) > drop


def core(points: Floats) -> NDArray[np.bool_]:
    """The largest group in which each has taken points from each, directly or by way of others.

    Their ratings lie a finite way apart. Of equally large groups it is the one nearest to the middle of the field.
    """
    reaches = (points > 0) | np.eye(len(points), dtype=bool)
    for by in range(len(points)):
        reaches |= np.outer(reaches[:, by], reaches[by])
    groups, lead = reaches & reaches.T, reaches.sum(axis=1) - reaches.sum(axis=0)
    has_played = (points + points.T).sum(axis=1) > 0
    member = max(range(len(points)), key=lambda a: (groups[a].sum(), has_played[a], -abs(lead[a]), -lead[a]))
    return np.asarray(groups[member])


def _likelihood(points: Floats, strengths: Floats) -> float:
    surprise = np.logaddexp(0, strengths[None, :] - strengths[:, None])
    return float(-(points * surprise).sum() - _RIDGE * (strengths @ strengths) / 2)


def _fitted(points: Floats, strengths: Floats, directions: Floats) -> Floats:
    """The likeliest strengths that differ from these only along the columns of `directions`, by Newton's method."""
    games, likelihood = points + points.T, _likelihood(points, strengths)
    while True:
        expected = (1 + np.tanh((strengths[:, None] - strengths[None, :]) / 2)) / 2
        slope = (points - games * expected).sum(axis=1) - _RIDGE * strengths
        variances = games * expected * (1 - expected)
        curvature = np.diag(variances.sum(axis=1) + _RIDGE) - variances
        step = directions @ np.linalg.solve(directions.T @ curvature @ directions, directions.T @ slope)
        while (gain := _likelihood(points, strengths + step) - likelihood) < 0 and abs(step).max() > 1e-9:
            step /= 2
        strengths, likelihood = strengths + step, likelihood + gain
        if gain < 1e-7:
            return strengths


def _across(contrast: Floats) -> Floats:
    """As columns, the directions in which `contrast @ strengths` stays as it is."""
    return np.linalg.svd(contrast[None, :])[2][1:].T


def _limit(points: Floats, best: Floats, contrast: Floats, least: float) -> float | None:
    """How far `contrast @ strengths` can rise from its best, with the rest refitted, before it is too unlikely."""
    along, across = contrast / (contrast @ contrast), _across(contrast)
    inside, strengths = 0.0, best

    def is_plausible(rise: float) -> bool:
        nonlocal inside, strengths
        tried = _fitted(points, strengths + (rise - inside) * along, across)
        if _likelihood(points, tried) >= least:
            inside, strengths = rise, tried
        return inside == rise

    outside = 0.25
    while is_plausible(outside):
        if (outside := 2 * outside) > _FARTHEST:
            return None
    while outside - inside > _PRECISION:
        if not is_plausible(middle := (inside + outside) / 2):
            outside = middle
    return inside
