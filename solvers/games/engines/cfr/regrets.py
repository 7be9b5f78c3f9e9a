"""Counterfactual regret minimisation on a whole tree, with the players updated in turn."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from modeling.arrays import Floats, Ints
from solvers.core.budget import Pulse
from solvers.games.base.information_sets import CHANCE
from solvers.games.base.lots import in_proportion
from solvers.games.engines.cfr.unfolding import GameTree

VANILLA, PLUS, DISCOUNTED, PREDICTIVE = range(4)
_TRUST = 1 / 3  # in the prediction that the latest regrets will come again


@dataclass
class Regrets:
    """Each array has a number for each action."""

    regrets: Floats
    latest: Floats
    strategy: Floats
    """These two are of this iteration."""
    totals: Floats
    """The strategies so far, each times its own chance of coming here. In proportion, they are the average strategy."""
    variant: int
    iterations: int = 0

    @staticmethod
    def empty(actions: int, variant: int) -> Regrets:
        return Regrets(np.zeros(actions), np.zeros(actions), np.zeros(actions), np.zeros(actions), variant)


@dataclass(frozen=True)
class Sets:
    """Those of a whole tree. Each comes after all that lead to it."""

    first: Ints
    players: Ints
    parents: Ints
    reach: Floats
    """For each action: the probability that its player makes all its own moves up to and including this one."""


def walk(tree: GameTree, sets: Sets, table: Regrets, player: int, node: int, others: float) -> float:
    """The player's expected payoff from a history, which chance and the others reach with this probability."""
    child, children, actor = int(tree.first_child[node]), int(tree.children[node]), int(tree.actors[node])
    if children == 0:
        return float(tree.payoffs[node, player])
    value, action = 0.0, int(sets.first[tree.sets[node]])
    if actor != player:
        for i in range(children):
            share = float(tree.chances[child + i] if actor == CHANCE else table.strategy[action + i])
            if share > 0:
                value += share * walk(tree, sets, table, player, child + i, others * share)
        return value
    for i in range(children):
        worth = walk(tree, sets, table, player, child + i, others)
        table.latest[action + i] += others * worth
        value += float(table.strategy[action + i]) * worth
    for i in range(children):
        table.latest[action + i] -= others * value
    return value


def discounts(variant: int, t: float) -> tuple[float, float, float]:
    """What is left of positive regrets and of negative ones after iteration t, and its weight in the average."""
    if variant == VANILLA:
        return 1.0, 1.0, 1.0
    if variant == PLUS:
        return 1.0, 0.0, t
    return t * math.sqrt(t) / (t * math.sqrt(t) + 1), 0.5, t * t if variant == DISCOUNTED else t * t * t * t


def update(sets: Sets, table: Regrets, player: int) -> None:
    """Add the player's strategy to its average and its latest regrets to the rest, and match those."""
    positive, negative, weight = discounts(table.variant, float(table.iterations))
    trust = _TRUST if table.variant == PREDICTIVE else 0.0
    for number in range(len(sets.players)):
        if sets.players[number] == player:
            first, end = int(sets.first[number]), int(sets.first[number + 1])
            for action in range(first, end):
                sets.reach[action] = reach = float(sets.reach[sets.parents[number]]) * float(table.strategy[action])
                table.totals[action] += weight * reach
                regret = float(table.regrets[action]) + float(table.latest[action])
                table.regrets[action] = regret = regret * (positive if regret > 0 else negative)
                table.strategy[action], table.latest[action] = regret + trust * float(table.latest[action]), 0.0
            in_proportion(table.strategy[first:end], table.strategy[first:end])


def each_in_proportion(first: Ints, weights: Floats, shares: Floats) -> None:
    for number in range(len(first) - 1):
        in_proportion(weights[first[number] : first[number + 1]], shares[first[number] : first[number + 1]])


def iterate(tree: GameTree, sets: Sets, table: Regrets, pulse: Pulse, until: int) -> None:
    if table.iterations == 0:
        each_in_proportion(sets.first, table.regrets, table.strategy)
    while table.iterations < until and not pulse.stopped():
        table.iterations += 1
        for player in range(len(tree.last)):
            walk(tree, sets, table, player, 0, 1.0)
            update(sets, table, player)
            pulse.add(tree.count)
