"""The result of an analysis, and how it follows from the games."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, quantiles
from typing import Any, TypedDict

from solvers.core.figures import counted
from solvers.core.result import NOT_IN_JSON, Result
from solvers.games.analysis.design.census import EndingCount, RuleCount, Unplayed
from solvers.games.analysis.design.competence import Rival
from solvers.games.analysis.fairness import Fairness, Measure, Outing, Payoffs, Record, is_draw, judge, record_of
from solvers.games.analysis.intervals import wilson_interval
from solvers.games.analysis.played import Played


class Seat(Record):
    player: str


class Challenger(Record):
    """An agent in one seat after another, with the usual agent in the rest."""

    agent: str
    thinks: str


class Length(TypedDict):
    """In moves by the players, of the games that were finished."""

    mean: float
    shortest: int
    longest: int
    usual: list[int]
    """Four games in five lie between these."""


class Branching(TypedDict):
    """The legal moves where a player is to move."""

    mean: float
    most: int
    forced: float
    """The share of those positions that have only one."""


@dataclass(kw_only=True, repr=False)
class Analysis(Result):
    """How a game goes when one agent plays every seat."""

    params: dict[str, Any] = field(default_factory=dict)
    """Those that a sweep has set."""
    verdict: str = "Unclear: no game was played."
    fairness: Fairness = "unclear"
    favoured: str | None = None
    """The seat that is furthest ahead, if that is more than luck."""
    imbalance: float | None = None
    """How far from even the farthest seat is, where 1 is the most that counts as fair."""
    judged_by: str | None = None
    """`score` or `value`."""
    best_play: list[float] | None = None
    """What the game is worth to each player when neither errs, where that could be proved."""
    equilibrium: list[float] | None = None
    """With hidden state, the exact mean values of the policy that played, whose `exploitability` is given too."""
    agent: str | None = None
    openings: int = 0
    games: int = 0
    distinct_games: int = 0
    unfinished: int = 0
    draws: int = 0
    draw_interval: list[float] | None = None
    seats: list[Seat] = field(default_factory=list)
    length: Length | None = None
    branching: Branching | None = None
    endings: list[EndingCount] = field(default_factory=list)
    rules: list[RuleCount] = field(default_factory=list)
    counted_games: int = 0
    """The games that `rules` speaks of: all, unless time was short and every rule had been played."""
    unplayed: list[Unplayed] = field(default_factory=list)
    labelled_games: int = 0
    """The games that `unplayed` speaks of: all, unless the game has very many different moves."""
    thinking: list[Challenger] = field(default_factory=list)
    thinking_verdict: str | None = None
    lengths: dict[int, int] = field(default_factory=dict, metadata=NOT_IN_JSON)
    """How many finished games had each length."""
    names_winners: bool = field(default=True, metadata=NOT_IN_JSON)
    has_luck: bool = field(default=False, metadata=NOT_IN_JSON)

    @property
    def finished(self) -> int:
        return self.seats[0]["games"] if self.seats else 0

    @property
    def is_drawish(self) -> bool:
        return 2 * self.draws > self.finished

    @property
    def variant(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self.params.items())


@dataclass(kw_only=True, repr=False)
class Variants(Result):
    """An analysis for each point of a sweep."""

    verdict: str
    fairest: dict[str, Any] | None = None
    """The params of the variant that came nearest to even."""
    variants: list[Analysis] = field(metadata=NOT_IN_JSON)

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"variants": [variant.to_json() for variant in self.variants]}


def add_games(analysis: Analysis, games: Sequence[Played], players: Sequence[str], means: Payoffs | None) -> None:
    """A forfeit says nothing about the rules, so it counts no more than an unfinished game does."""
    finished = [(game, game.values) for game in games if game.values is not None and not game.forfeit]
    results = [values for _, values in finished]
    analysis.games, analysis.unfinished = len(games), len(games) - len(finished)
    analysis.distinct_games = len({tuple(game.numbers) for game in games})
    if widths := [w for game in games for w, mover in zip(game.widths, game.movers, strict=True) if mover >= 0]:
        analysis.branching = Branching(mean=fmean(widths), most=max(widths), forced=widths.count(1) / len(widths))
    if finished:
        analysis.draws = sum(map(is_draw, results))
        analysis.draw_interval = wilson_interval(analysis.draws / len(results), len(results))
        analysis.seats = [
            {"player": player, **record_of([(values, seat) for values in results])}
            for seat, player in enumerate(players)
        ]
        lengths = [sum(mover >= 0 for mover in game.movers) for game, _ in finished]
        tenths = quantiles(lengths * 2, n=10, method="inclusive")  # it takes two at least
        usual = [round(tenths[0]), round(tenths[-1])]
        analysis.length = Length(mean=fmean(lengths), shortest=min(lengths), longest=max(lengths), usual=usual)
        analysis.lengths = dict(sorted(Counter(lengths).items()))
        analysis.judged_by = "value" if Measure.of(results).by_value else "score"
    if 2 * len(finished) > len(games):
        analysis.fairness, words, analysis.imbalance, analysis.favoured = judge(results, players, means)
        analysis.verdict = f"{analysis.fairness.capitalize()}: {words}.{_reservations(analysis)}"
    elif games:
        analysis.verdict = f"Unclear: {_unfinished(games)}."


def _unfinished(games: Sequence[Played]) -> str:
    if forfeits := [game.forfeit for game in games if game.forfeit]:
        return f"{len(forfeits):,} of {counted(len(games), 'game')} ended by forfeit: {forfeits[0].reason}"
    endless = [len(game.numbers) for game in games if game.values is None]
    return f"{len(endless):,} of {counted(len(games), 'game')} had not ended after {max(endless):,} moves"


def _reservations(analysis: Analysis) -> str:
    said = ""
    if analysis.is_drawish:
        all_or_most = "Every game is" if analysis.draws == analysis.finished else "Most games are"
        said += f" {all_or_most} drawn."
    if analysis.unfinished:
        said += f" That leaves out {counted(analysis.unfinished, 'game')} without a result."
    if analysis.distinct_games == 1 < analysis.games:
        said += " Every game was the same."
    return said


def add_forced_win(analysis: Analysis) -> None:
    """The verdict must not hide that a game is won from the start, even if these agents could not find the way."""
    if analysis.best_play and not analysis.has_luck and (lead := analysis.best_play[0] - analysis.best_play[1]):
        winner = analysis.seats[lead < 0]["player"]
        if (analysis.fairness, analysis.favoured) != ("unfair", winner):
            analysis.verdict += f" With best play, {winner} wins."


def add_challengers(analysis: Analysis, outings: Mapping[Rival, Sequence[Outing]]) -> None:
    if not (outings := {rival: each for rival, each in outings.items() if each}):
        return
    analysis.thinking = [
        {"agent": rival.agent, "thinks": rival.thinks, **record_of(each)} for rival, each in outings.items()
    ]
    measure = Measure.of([payoffs for each in outings.values() for payoffs, _ in each])
    leads = {rival: measure.lead(each, claims=len(outings)) for rival, each in outings.items()}
    more = next((rival for rival in leads if rival.thinks_more), None)
    worse = [rival for rival, lead in leads.items() if rival != more and lead.high < 0]
    if more and leads[more].low > 0:
        said = f"More thinking wins: an agent that thinks {more.thinks} {measure.standing(leads[more])}."
    elif worse:
        who = "a random mover" if worse[-1].agent == "random" else f"an agent that thinks {worse[-1].thinks}"
        said = f"Thinking pays: {who} {measure.standing(leads[worse[-1]])}."
        said += f" Thinking {more.thinks} has shown no gain." if more else ""
    else:
        said = "These games do not show that thinking pays: luck may decide, or the games be too few."
    analysis.thinking_verdict = said


def side_by_side(variants: list[Analysis], is_whole: bool) -> Variants:
    """A variant that is shown to be fair goes before one that only came out nearer to even.

    Among the fair, one that is mostly drawn comes last: a game that nobody can win is perfectly even.
    """
    judged = [each for each in variants if each.imbalance is not None]
    fairest = min(judged, key=lambda v: (v.is_drawish if v.fairness == "fair" else 2, v.imbalance), default=None)
    drawn = [each.variant for each in judged if each.fairness == "fair" and each.is_drawish]
    fair = [each.variant for each in judged if each.fairness == "fair"]
    if fairest is None:
        verdict = "No variant could be judged."
    elif len(fair) > 1:
        among = "those that are mostly won" if drawn and not fairest.is_drawish else "these"
        verdict = f"Fair: {'; '.join(fair)}. Of {among}, {fairest.variant} came nearest to even."
    elif fair:
        verdict = f"Only {fairest.variant} is shown to be fair."
    else:
        but = "but even that is unfair" if fairest.fairness == "unfair" else "and more games would settle it"
        verdict = f"No variant is shown to be fair. {fairest.variant} came nearest to even, {but}."
    return Variants(
        status="solved" if any(each.games for each in variants) else "unknown",
        backend="analyse",
        complete=is_whole,
        verdict=verdict + f" Most games are drawn with {'; '.join(drawn)}." * bool(drawn),
        fairest=fairest.params if fairest else None,
        variants=variants,
    )
