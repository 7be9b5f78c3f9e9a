"""From a grown tree to a move, and whether that needs a second opinion. These are kernels too."""

from __future__ import annotations

import math

from solvers.core.primitives import mix, scaled
from solvers.games.base.tree import Tree
from solvers.games.engines.mcts.uct import Nodes

NONE, GLANCE, SHORT, THOROUGH = range(4)
_NO_FLUKE = 16  # playouts
_ONE_SIDED = 0.9  # of the largest result: a mean beyond it says that one side wins nearly every playout


def best_child(tree: Tree, nodes: Nodes, mover: int, seed: int) -> int:
    """The seed decides between moves that nothing tells apart, or a match would be one game many times over."""
    moves = int(nodes.children[0])
    best, sure, first = 0, 0, scaled(mix(seed), moves)
    for tried in range(moves):
        child = 1 + (first + tried) % moves
        if nodes.is_proved[0]:
            is_best = nodes.is_proved[child] and tree.same_payoffs(nodes.mean[child], nodes.mean[0])
            best = child if is_best and (best == 0 or nodes.is_better(tree, child, best, mover)) else best
            continue
        best = child if best == 0 or _is_likelier(tree, nodes, child, best, mover) else best
        if nodes.is_proved[child] and nodes.mean[child, mover] > 0:
            sure = child if sure == 0 or nodes.is_better(tree, child, sure, mover) else sure
    # A proved move is rarely tried again, so its visits say little.
    return sure if sure > 0 and nodes.mean[sure, mover] >= nodes.mean[best, mover] else best


def _is_likelier(tree: Tree, nodes: Nodes, child: int, other: int, mover: int) -> bool:
    """The most visited move is best, unless it is proved to lose. Of those that are, the slowest is."""
    is_lost = _is_lost(tree, nodes, child, mover)
    if is_lost != _is_lost(tree, nodes, other, mover):
        return not is_lost
    if is_lost:
        return bool(nodes.length[child] > nodes.length[other])
    if nodes.visits[child] != nodes.visits[other]:
        return bool(nodes.visits[child] > nodes.visits[other])
    return bool(nodes.mean[child, mover] > nodes.mean[other, mover])


def _is_lost(tree: Tree, nodes: Nodes, child: int, mover: int) -> bool:
    return bool(nodes.is_proved[child]) and tree.is_worst(float(nodes.mean[child, mover]), mover)


def second_opinion(tree: Tree, nodes: Nodes, best: int, mover: int) -> int:
    """Playouts cannot tell a near end from a far one, and the first proof need not be the shortest. A search can."""
    if not (tree.is_opposed or tree.names_winners):
        return NONE  # the search takes an unfinished game for a draw, and here nothing says what that is worth
    value, is_proved, has_untried = float(nodes.mean[best, mover]), bool(nodes.is_proved[0]), False
    for child in range(1, 1 + int(nodes.children[0])):
        has_untried = has_untried or int(nodes.visits[child]) == 0
    is_whole = tree.lowest == -math.inf and tree.highest == math.inf  # with no best result, a proof skips no move
    if is_proved and (is_whole or nodes.length[0] <= (1 if has_untried else 2)):
        return NONE  # the tree has seen every quicker end
    is_decisive = tree.names_winners and not tree.has_chance
    is_one_sided = abs(value) >= _ONE_SIDED * (nodes.stake(tree, 0) if tree.is_opposed else tree.highest)
    is_one_sided = is_one_sided and (int(nodes.visits[best]) >= _NO_FLUKE or not tree.has_chance)
    if value != 0 and (is_proved or (is_one_sided and not is_decisive)):
        return THOROUGH
    if has_untried:
        return GLANCE
    # Where a greater result is always conceivable, one winning move proves nothing to the tree.
    return NONE if tree.names_winners or tree.has_chance else SHORT
