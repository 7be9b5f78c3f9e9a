"""Intervals, verdicts and ratings, against distributions whose truth is known."""

import math
from collections import Counter
from random import Random

import numpy as np
import pytest

from solvers.games.analysis.fairness import judge
from solvers.games.analysis.intervals import mean_interval, score_interval, student_quantile, wilson_interval
from solvers.games.analysis.meetings import meetings_of, score_of
from solvers.games.analysis.ratings import core, is_stronger, ratings

WON, DRAWN, LOST = (1, -1), (0, 0), (-1, 1)


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (2, 4.303), (3, 3.182), (10, 2.228), (120, 1.980)])
def test_students_t_is_that_of_the_tables(freedom, t):
    assert student_quantile(0.95, freedom) == pytest.approx(t, abs=5e-4)


@pytest.mark.parametrize(
    ("win", "draw"), [(0.5, 0), (0.1, 0), (0.3, 0.4), (0.02, 0.96), (0.05, 0.95), (0, 0.03), (0.6, 0.39)]
)
def test_a_scores_interval_covers_the_truth(win, draw):
    games, covered = 30, 0
    for wins in range(games + 1):
        for draws in range(games - wins + 1):
            losses = games - wins - draws
            ways = math.comb(games, wins) * math.comb(games - wins, draws)
            low, high = score_interval([1] * wins + [0.5] * draws + [0] * losses)
            covered += (
                ways * win**wins * draw**draws * max(1 - win - draw, 0) ** losses * (low <= win + draw / 2 <= high)
            )
    assert covered > 0.93


def test_a_scores_interval_covers_the_truth_among_three_who_mostly_draw():
    random = Random(0)
    intervals = [score_interval(random.choices([0, 1 / 3], [2, 3], k=60)) for _ in range(400)]
    assert sum(low <= 0.2 <= high for low, high in intervals) >= 380


def test_draws_narrow_an_interval_and_nothing_else_does():
    assert score_interval([1] * 7 + [0] * 13) == pytest.approx(wilson_interval(0.35, 20))
    low, high = score_interval([0.5] * 200)
    assert 0.48 < low < 0.5 < high < 0.52


def test_a_means_interval_covers_the_truth():
    random = Random(0)
    intervals = [mean_interval([random.gauss(3, 2) for _ in range(5)]) for _ in range(1000)]
    assert 930 < sum(low < 3 < high for low, high in intervals) < 970
    assert mean_interval([1]) is None


def verdicts(results, weights, games, runs=200):
    random, players = Random(1), "abcd"[: len(results[0])]
    return Counter(judge(random.choices(results, weights, k=games), players).fairness for _ in range(runs))


def test_an_even_game_is_seldom_called_uneven():
    found = verdicts([WON, LOST], [1, 1], 150)
    assert found["uneven"] + found["unfair"] <= 18 and found["unfair"] <= 2
    winners = [tuple(1 if seat == winner else -1 / 3 for seat in range(4)) for winner in range(4)]
    found = verdicts(winners, [1] * 4, 80)
    assert found["uneven"] + found["unfair"] <= 18


def test_a_game_past_the_margin_is_seldom_called_fair():
    assert verdicts([WON, LOST], [56, 44], 600, runs=60)["fair"] <= 2


def test_enough_games_settle_the_verdict():
    assert verdicts([WON, DRAWN, LOST], [2, 1, 2], 2000, runs=5) == {"fair": 5}
    assert verdicts([WON, LOST], [7, 3], 300, runs=20) == {"unfair": 20}
    assert judge([WON] * 54 + [LOST] * 46, "ab").fairness == "unclear"
    assert judge([WON] * 450 + [LOST] * 550, "ab")[::3] == ("uneven", "b")
    assert judge([WON] * 3, "ab").fairness == "unclear"


def test_a_game_for_stakes_is_judged_by_value():
    often_but_little = [(1, -1)] * 1600 + [(-4, 4)] * 400
    assert judge(often_but_little, "ab").fairness == "fair"
    assert judge([(3, -3), (-1, 1)] * 100, "ab")[::3] == ("unfair", "a")
    assert judge([(3, -3), (2, -2)] * 2, "ab").fairness == "unclear"


def test_the_seat_that_is_behind_is_named():
    winners = [tuple(int(seat == winner) for seat in range(4)) for winner in range(3)]
    assert judge(winners * 100, "abcd").verdict == "d scores 0.0%, where 25% is even"


def test_two_agents_differ_by_the_elo_formula():
    first, second = ratings(np.array([[0, 7500.0], [2500, 0]]))
    assert first.elo - second.elo == pytest.approx(400 * math.log10(3), abs=0.2)
    assert first.elo == pytest.approx(-second.elo) and first.low < first.elo < first.high


def test_a_perfect_score_has_a_finite_rating_and_no_upper_limit():
    points = np.array([[0, 40, 40.0], [0, 0, 25], [0, 15, 0]])
    best, second, third = ratings(points)
    assert 400 < best.low < best.elo < 2000 and best.high is None
    assert second.elo == pytest.approx(-third.elo) and second.high - second.low < 150
    assert core(points).tolist() == [False, True, True]
    assert ratings(points.T)[0].low is None
    assert is_stronger(points, 0, 1, 3) and not is_stronger(points, 1, 2, 3) and not is_stronger(points, 1, 0, 3)
    assert ratings(points * 10)[0].low > best.low


def points_of(results, agents, by_value=False):
    points = np.zeros((agents, agents))
    for pair, meetings in meetings_of(results).items():
        points[pair] = math.prod(score_of(meetings, by_value))
    return points


@pytest.mark.parametrize(("seats", "is_ranked"), [((0, 1, 2), False), ((0, 1, 2), True), ((0, 1, 2, 0), False)])
def test_ratings_cover_the_truth_with_more_than_two_seats(seats, is_ranked):
    """The players finish in the order of their strengths plus Gumbel noise, so each pair follows the Elo formula."""
    random, elo, covered, errors = np.random.default_rng(0), np.array([120, 0, -120]), 0, []
    for _ in range(25):
        form = elo[list(seats)] * math.log(10) / 400 + random.gumbel(size=(60, len(seats)))
        payoffs = form if is_ranked else form == form.max(axis=1, keepdims=True)
        found = ratings(points_of([(seats, each) for each in payoffs.astype(float).tolist()], 3))
        covered += sum(rating.low < true < rating.high for rating, true in zip(found, elo, strict=True))
        errors.append(found[0].elo - elo[0])
    assert covered >= 68 and abs(np.mean(errors)) < 20


def test_for_stakes_the_agent_that_gains_is_rated_higher():
    results = [((0, 1), (1, -1))] * 60 + [((0, 1), (-5, 5))] * 40
    assert points_of(results, 2)[0, 1] == pytest.approx(60)
    assert points_of(results, 2, by_value=True)[0, 1] < 40
