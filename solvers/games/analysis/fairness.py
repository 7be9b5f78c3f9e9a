"""How a seat or an agent has fared, and what that shows."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, NamedTuple, TypeAlias, TypedDict

from solvers.core.figures import counted
from solvers.games.analysis.intervals import CONFIDENCE, mean_interval, score_interval, wilson_interval
from solvers.games.analysis.played import DRAWN, WON, shares_of, verdict

Payoffs: TypeAlias = Sequence[float]
Outing: TypeAlias = tuple[Payoffs, int]
"""A finished game, and the seat that is of interest."""
Fairness: TypeAlias = Literal["fair", "uneven", "unfair", "unclear"]

SCORE_MARGIN = 0.05
"""A seat is near enough to even within this much of its share of the wins."""
_VALUE_MARGIN = 2 * SCORE_MARGIN  # of a typical result, which comes to the same where games are won by 1
_NEGLIGIBLE = 0.02  # of the margin: an equilibrium is no more exact than this
_FEWEST_VALUES = 20  # below it, skewed results make Student's interval too narrow to judge by


class Record(TypedDict):
    """Of finished games. Every interval has 95% confidence."""

    games: int
    wins: int
    """Games in which nobody had more, and somebody had less."""
    win_interval: list[float]
    score: float
    """Its share of the wins, when those who tie for first split the game."""
    interval: list[float]
    mean_value: float
    value_interval: list[float] | None


def is_draw(payoffs: Payoffs) -> bool:
    return verdict(payoffs, 0) == DRAWN


def _shares(outings: Sequence[Outing]) -> list[float]:
    return [shares_of(payoffs)[seat] for payoffs, seat in outings]


def record_of(outings: Sequence[Outing]) -> Record:
    games, values = len(outings), [payoffs[seat] for payoffs, seat in outings]
    wins = sum(verdict(*outing) == WON for outing in outings)
    shares = _shares(outings)
    return Record(
        games=games,
        wins=wins,
        win_interval=wilson_interval(wins / games, games),
        score=fmean(shares),
        interval=score_interval(shares),
        mean_value=fmean(values),
        value_interval=mean_interval(values),
    )


class Lead(NamedTuple):
    """How far above even, with the ends of an interval."""

    amount: float
    low: float
    high: float

    @property
    def least(self) -> float:
        """The smallest distance from even that the interval allows."""
        return max(self.low, -self.high, 0)

    @property
    def most(self) -> float:
        return max(self.high, -self.low)


@dataclass(frozen=True)
class Measure:
    """What the players are after: their share of the wins, or value, where results differ in size."""

    players: int
    by_value: bool
    margin: float

    @staticmethod
    def of(games: Sequence[Payoffs]) -> Measure:
        results = {tuple(sorted(payoffs)) for payoffs in games if not is_draw(payoffs)}
        if len(results) <= 1 and all(len(set(payoffs)) == 2 for payoffs in results):
            return Measure(len(games[0]), False, SCORE_MARGIN)
        typical = math.sqrt(fmean((payoff - fmean(payoffs)) ** 2 for payoffs in games for payoff in payoffs))
        return Measure(len(games[0]), True, _VALUE_MARGIN * typical)

    def lead(self, outings: Sequence[Outing], claims: int = 1) -> Lead:
        """So many `claims` rest on intervals like this, and all hold together with 95% confidence (Bonferroni)."""
        confidence = 1 - (1 - CONFIDENCE) / claims
        if self.by_value:
            gains = [payoffs[seat] - fmean(payoffs) for payoffs, seat in outings]
            ends = mean_interval(gains, confidence) if len(gains) >= _FEWEST_VALUES else None
            return Lead(fmean(gains), *(ends or (-math.inf, math.inf)))
        shares, even = _shares(outings), 1 / self.players
        return Lead(fmean(shares) - even, *(end - even for end in score_interval(shares, confidence)))

    def exact_leads(self, means: Payoffs, games: Sequence[Payoffs]) -> list[Lead] | None:
        """A score follows from a mean value if every game that is won has the same results."""
        won = next((payoffs for payoffs in games if not is_draw(payoffs)), None)
        if won is None or len(games) < _FEWEST_VALUES:
            return None
        unit = 1 if self.by_value else (max(won) - min(won)) * list(won).count(max(won))
        leads = [(mean - fmean(means)) / unit for mean in means]
        return [Lead(*[lead if abs(lead) > _NEGLIGIBLE * self.margin else 0] * 3) for lead in leads]

    def standing(self, lead: Lead) -> str:
        if self.by_value:
            return f"gets {_rounded(abs(lead.amount))} {'more' if lead.amount > 0 else 'less'} than the players' mean"
        even = 1 / self.players
        return f"scores {even + lead.amount:.1%}, where {100 * even:.3g}% is even"

    def distance(self, amount: float) -> str:
        return f"{_rounded(amount)} in value" if self.by_value else f"{100 * amount:.2g} points".replace("1e+02", "100")


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


class Judgement(NamedTuple):
    fairness: Fairness
    verdict: str
    imbalance: float | None = None
    """How far from even the farthest seat is, in margins."""
    favoured: str | None = None


def judge(games: Sequence[Payoffs], players: Sequence[str], means: Payoffs | None = None) -> Judgement:
    """Each of the first three verdicts is a claim with 95% confidence, and `unclear` is what remains.

    Where the exact `means` of this play are known, the games only show how large its results are.
    """
    measure, seats = Measure.of(games), range(len(players))
    claims = 1 if len(players) == 2 else len(players)  # one of two seats is as far ahead as the other is behind
    leads = [measure.lead([(payoffs, seat) for payoffs in games], claims) for seat in seats]
    if exact := means and measure.exact_leads(means, games):
        leads = exact
    ahead = max(seats, key=lambda seat: leads[seat].amount)
    seat = ahead if len(players) == 2 else max(seats, key=lambda seat: (leads[seat].least, leads[seat].amount))
    lead, widest, margin = leads[seat], max(lead.most for lead in leads), measure.distance(measure.margin)
    standing = f"{players[seat]} {measure.standing(lead)}"
    fairness: Fairness
    if widest <= measure.margin:
        fairness, words = "fair", f"every seat is within {margin} of even"
        words += f"; a small difference is real: {standing}" if lead.least else ""
    elif lead.least > measure.margin:
        fairness, words = "unfair", standing
    elif lead.least:
        fairness, words = "uneven", f"{standing}; that is more than luck, but it may be within {margin}"
    elif math.isinf(widest):
        fairness, words = "unclear", f"{counted(len(games), 'game')} cannot tell"
    else:
        words = f"no seat has a clear lead, but {counted(len(games), 'game')} cannot rule out one of "
        fairness, words = "unclear", words + measure.distance(widest)
    words += ", by exact calculation" if exact else ""
    imbalance = max(abs(lead.amount) for lead in leads) / measure.margin
    return Judgement(fairness, words, imbalance, players[ahead] if leads[ahead].low > 0 else None)
