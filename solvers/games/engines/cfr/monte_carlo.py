"""Monte Carlo CFR, which runs the rules as it goes and stores only the information sets that it meets.

Chance and the other players each make one sampled move. The player whose regrets are updated tries all of its own
(external sampling), or one (outcome sampling).
"""

from __future__ import annotations

from dataclasses import dataclass

from modeling.arrays import Floats
from modeling.limits import SEARCH_DEPTH
from solvers.core.primitives import Random
from solvers.games.base.information_sets import CHANCE, actor_at
from solvers.games.base.lots import draw_weighted, in_proportion
from solvers.games.base.positions import ABSENT
from solvers.games.base.tree import draw_outcome
from solvers.games.engines.cfr.regrets import Regrets
from solvers.games.engines.cfr.survey import Survey

_EXPLORATION = 0.6
_RAREST = 1e-100  # a history that is sampled more seldom would get a weight that overflows


@dataclass
class Sampler:
    survey: Survey
    table: Regrets
    random: Random
    is_external: bool
    result: Floats
    values: Floats
    """Each player's mean payoff in games by the average strategy. Later games count for more."""
    is_full: bool = False
    """The sets may take no more memory. Below those that are missing, play is random."""


def walk(sampler: Sampler, player: int, at: int, sampled: float) -> float:
    """An unbiased estimate of the player's payoff. Its own moves so far were sampled with this probability."""
    survey, table, tree, game = sampler.survey, sampler.table, sampler.survey.tree, sampler.survey.tree.game
    moves = 0 if tree.pulse.tick() or at >= SEARCH_DEPTH or tree.is_repeated(at) else game.moves(at)
    if moves == 0:
        return finish(sampler, player, at)
    survey.path.show_all(game, at)
    actor = actor_at(game, at)
    if actor == CHANCE:
        survey.play(at, actor, draw_outcome(game, at, moves, sampler.random))
        return walk(sampler, player, at + 1, sampled)
    number = survey.enter(at, actor, moves)
    if number == ABSENT or sampled < _RAREST:
        return finish(sampler, player, at)
    first, end = int(survey.sets.first[number]), int(survey.sets.first[number + 1])
    strategy, actions = table.strategy[first:end], end - first
    in_proportion(table.regrets[first:end], strategy)
    weight = table.iterations / sampled  # later iterations count for more, as in linear CFR
    if actor != player:
        for i in range(actions if actor == (player + 1) % game.players else 0):
            table.totals[first + i] += weight * float(strategy[i])
        is_played = survey.take(at, actor, moves, number, first + draw_weighted(strategy, sampler.random))
        return walk(sampler, player, at + 1, sampled) if is_played else 0.0
    explores = sampler.random.uniform() < _EXPLORATION
    chosen, value = sampler.random.below(actions) if explores else draw_weighted(strategy, sampler.random), 0.0
    for i in range(actions):
        is_tried = (sampler.is_external or i == chosen) and not survey.halted()
        if is_tried and survey.take(at, actor, moves, number, first + i):
            share = 1.0 if sampler.is_external else _EXPLORATION / actions + (1 - _EXPLORATION) * float(strategy[i])
            worth = walk(sampler, player, at + 1, sampled * share) / share
            table.regrets[first + i] += weight * worth
            value += float(strategy[i]) * worth
    for i in range(actions):
        table.regrets[first + i] -= weight * value
    return value


def finish(sampler: Sampler, player: int, at: int) -> float:
    sampler.survey.tree.random_results(at, sampler.random, sampler.result)
    return float(sampler.result[player])


def play_average(sampler: Sampler) -> None:
    """One game, for as long as it stays in sets that have been met."""
    survey, table, tree, game = sampler.survey, sampler.table, sampler.survey.tree, sampler.survey.tree.game
    at, moves = 0, game.moves(0)
    while moves > 0:
        survey.path.show_all(game, at)
        actor = actor_at(game, at)
        if actor == CHANCE:
            survey.play(at, actor, draw_outcome(game, at, moves, sampler.random))
        else:
            number = survey.sets.find(int(survey.path.digests[at, actor]))
            if number == ABSENT:
                break
            first, end = int(survey.sets.first[number]), int(survey.sets.first[number + 1])
            in_proportion(table.totals[first:end], table.strategy[first:end])
            if not survey.take(
                at, actor, moves, number, first + draw_weighted(table.strategy[first:end], sampler.random)
            ):
                return
        at += 1
        moves = 0 if at >= SEARCH_DEPTH or tree.is_repeated(at) else game.moves(at)
    finish(sampler, 0, at)
    for player in range(game.players):
        change = float(sampler.result[player]) - float(sampler.values[player])
        sampler.values[player] += 2 * change / (table.iterations + 1)


def iterate(sampler: Sampler, until: int) -> None:
    """It returns early when the sets need more room."""
    survey, table = sampler.survey, sampler.table
    while table.iterations < until and not survey.halted() and (sampler.is_full or not survey.sets.is_short):
        table.iterations += 1
        for player in range(survey.tree.game.players):
            if not survey.halted():
                walk(sampler, player, 0, 1.0)
        if not survey.halted():
            play_average(sampler)
