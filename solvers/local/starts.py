"""Where a run starts. These write the network's values directly, so it has to be recounted afterwards."""

from __future__ import annotations

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.flat import FlatModel
from solvers.constraint.permutations import Permutation
from solvers.core.budget import Pulse
from solvers.local.moves import Moves


def scatter(moves: Moves, draws: int, pulse: Pulse) -> None:
    """Give each part in turn the random value, of so many, that clashes least with the parts before it."""
    moves.network.counters.clear()
    for part in range(len(moves.variables)):
        group = moves.group(part)
        if group >= 0 and moves.is_tour[group]:
            _join_tour(moves, part, group)
        elif pulse.stopped():  # only a tour is invalid when left half done
            return
        elif group < 0:
            _draw_value(moves, int(moves.variables[part]), draws)
        else:
            _draw_from_rest(moves, part, int(moves.first[group + 1]), draws)
        variable = int(moves.variables[part])
        moves.network.counters.enter(variable, moves.network.step(variable))


def _draw_value(moves: Moves, variable: int, draws: int) -> None:
    network, fewest = moves.network, -1
    size, low = network.domains.size(variable), int(network.domains.low[variable])
    for _ in range(min(draws, size)):
        value = network.domains.value(variable, moves.random.below(size))
        clashes = network.counters.crowded(variable, value - low, 1)
        if fewest < 0 or clashes < fewest:
            network.values[variable], fewest = value, clashes
        if clashes == 0:
            return


def _draw_from_rest(moves: Moves, part: int, end: int, draws: int) -> None:
    """A step of the Fisher-Yates shuffle."""
    network, variable = moves.network, int(moves.variables[part])
    low, chosen, fewest = int(network.domains.low[variable]), part, -1
    for _ in range(min(draws, end - part)):
        other = part + moves.random.below(end - part)
        clashes = network.counters.crowded(variable, moves.value(other) - low, 1)
        if fewest < 0 or clashes < fewest:
            chosen, fewest = other, clashes
        if clashes == 0:
            break
    network.values[variable], network.values[moves.variables[chosen]] = moves.value(chosen), moves.value(part)


def _join_tour(moves: Moves, part: int, tour: int) -> None:
    """Insert the node after a random one of those before it."""
    values, first = moves.network.values, int(moves.first[tour])
    before = first + moves.random.below(max(part - first, 1))
    values[moves.variables[part]] = moves.value(before)
    values[moves.variables[before]] = part + moves.naming(tour)


def hinted(model: FlatModel, kept: list[Permutation], random: np.random.Generator) -> Ints:
    """Values for the decisions that follow the hints, as far as the permutations allow. Others are random."""
    values = random.integers(model.low[: model.decisions], model.high[: model.decisions], endpoint=True)
    for variable, domain in model.listed.items():
        if variable < model.decisions:
            values[variable] = random.choice(domain)
    is_hinted = np.zeros(model.decisions, dtype=bool)
    usable = [v for v in model.hints if model.low[v] <= model.hints[v] <= model.high[v]]
    values[usable], is_hinted[usable] = [model.hints[v] for v in usable], True
    for permutation in kept:
        variables = permutation.variables
        follow = _follow_tour if permutation.is_tour else _share_out
        values[variables] = follow(values[variables], is_hinted[variables], permutation.values, random)
    return values


def _share_out(wishes: Ints, is_hinted: Ints, values: Ints, random: np.random.Generator) -> Ints:
    asking = np.flatnonzero(is_hinted & np.isin(wishes, values))
    granted = asking[np.unique(wishes[asking], return_index=True)[1]]
    wishes[np.delete(np.arange(len(wishes)), granted)] = random.permutation(np.setdiff1d(values, wishes[granted]))
    return wishes


def _follow_tour(wishes: Ints, is_hinted: Ints, names: Ints, random: np.random.Generator) -> Ints:
    unvisited = dict.fromkeys(random.permutation(np.arange(1, len(names))).tolist())
    node = 0
    while unvisited:
        wish = int(wishes[node] - names[0])
        following = wish if is_hinted[node] and wish in unvisited else next(iter(unvisited))
        del unvisited[following]
        wishes[node], node = names[following], following
    wishes[node] = names[0]
    return wishes
