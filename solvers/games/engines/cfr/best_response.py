"""What a policy is worth, and what each player could gain by its exact best response to it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Floats, Ints
from solvers.games.base.information_sets import CHANCE
from solvers.games.engines.cfr.regrets import Sets, each_in_proportion
from solvers.games.engines.cfr.unfolding import GameTree


@dataclass(frozen=True)
class Appraisal:
    policy: Floats
    """Each action's probability."""
    gains: Floats
    """For each action, its counterfactual value if its player responds best from there on."""
    best: Ints
    """That response: an action for each set."""
    values: Floats
    """Each player's, under the policy."""
    arrivals: Floats
    """For each set, the probability that chance and the other players lead there."""
    set_values: Floats
    """For each set and player. These and `action_values` are still to be divided by `arrivals`."""
    action_values: Floats

    @staticmethod
    def empty(sets: Sets, players: int) -> Appraisal:
        count, (policy, gains, action_values) = len(sets.players), np.zeros((3, len(sets.reach)))
        best, set_values = np.zeros(count, np.int64), np.zeros((count, players))
        return Appraisal(policy, gains, best, np.zeros(players), np.zeros(count), set_values, action_values)

    def improvements(self) -> Floats:
        """Each player's gain by its best response. Its empty action comes before all its others."""
        return np.maximum(self.gains[: len(self.values)] - self.values, 0.0)

    def exploitability(self) -> float:
        return float(self.improvements().mean())


def others_reach(tree: GameTree, sets: Sets, player: int, chance: float) -> float:
    for other in range(len(tree.last)):
        if other != player:
            chance *= float(sets.reach[tree.last[other]])
    return chance


def credit(tree: GameTree, sets: Sets, found: Appraisal, node: int, chance: float) -> None:
    """Credit each end of the game to each player's last action before it."""
    child, children, actor = int(tree.first_child[node]), int(tree.children[node]), int(tree.actors[node])
    if children == 0:
        for player in range(len(tree.last)):
            gain = others_reach(tree, sets, player, chance) * float(tree.payoffs[node, player])
            found.gains[tree.last[player]] += gain
            found.values[player] += gain * float(sets.reach[tree.last[player]])
    elif actor == CHANCE:
        for i in range(children):
            credit(tree, sets, found, child + i, chance * float(tree.chances[child + i]))
    else:
        for i in range(children):
            tree.last[actor] = sets.first[tree.sets[node]] + i
            credit(tree, sets, found, child + i, chance)
        tree.last[actor] = sets.parents[tree.sets[node]]


def respond(tree: GameTree, sets: Sets, found: Appraisal, weights: Floats) -> None:
    """Take the policy that is in proportion to the weights. A set's best action is known once all later sets' are."""
    each_in_proportion(sets.first, weights, found.policy)
    for number in range(len(sets.players)):
        for action in range(int(sets.first[number]), int(sets.first[number + 1])):
            sets.reach[action] = float(sets.reach[sets.parents[number]]) * float(found.policy[action])
    found.gains[:] = 0.0
    found.values[:] = 0.0
    credit(tree, sets, found, 0, 1.0)
    for number in range(len(sets.players) - 1, -1, -1):
        first, end = int(sets.first[number]), int(sets.first[number + 1])
        if first < end:
            best = first
            for action in range(first + 1, end):
                best = action if found.gains[action] > found.gains[best] else best
            found.best[number] = best
            found.gains[sets.parents[number]] += found.gains[best]


def expect(tree: GameTree, sets: Sets, found: Appraisal, player: int, node: int, chance: float) -> float:
    """The player's expected payoff from a history, which is added to its set's. It must follow `respond`."""
    child, children, actor = int(tree.first_child[node]), int(tree.children[node]), int(tree.actors[node])
    if children == 0:
        return float(tree.payoffs[node, player])
    number, value = int(tree.sets[node]), 0.0
    mover, action = int(sets.players[number]), int(sets.first[number])
    arrival = others_reach(tree, sets, mover, chance)
    for i in range(children):
        if actor == CHANCE:
            share = float(tree.chances[child + i])
            value += share * expect(tree, sets, found, player, child + i, chance * share)
        else:
            tree.last[actor] = action + i
            worth = expect(tree, sets, found, player, child + i, chance)
            value += float(found.policy[action + i]) * worth
            found.action_values[action + i] += arrival * worth if actor == player else 0.0
    tree.last[mover] = sets.parents[number]
    found.set_values[number, player] += arrival * value
    found.arrivals[number] += arrival if mover == player else 0.0
    return value
