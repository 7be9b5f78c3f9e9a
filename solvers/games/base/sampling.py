"""Kernels that find the histories which agree with what a player knows. They know nothing of any game.

A history's probability is that of its chance moves, times that of the other players' if they moved at random. Few
histories are listed. Of many, one is built move by move, and changed until its next move can agree too. The same
changes then make it wander among them all, by the rule of Metropolis and Hastings. See docs/engines/hidden-state.md.
"""

from __future__ import annotations

import math

from modeling.arrays import Ints
from solvers.games.base.histories import Chain, Histories
from solvers.games.base.positions import ABSENT

EXCHANGE, ROTATE, REDRAW_ONE, REDRAW_TWO, REDRAW_SOME, REDRAW_BETWEEN = range(6)
_CHANGES = (
    EXCHANGE,
    EXCHANGE,
    EXCHANGE,
    ROTATE,
    ROTATE,
    REDRAW_ONE,
    REDRAW_ONE,
    REDRAW_TWO,
    REDRAW_SOME,
    REDRAW_BETWEEN,
)
_PAIRED = 64
_FIRST_TRIES = 64
_TELLING_TRIES = 512  # enough to show which steps can change
_FIRST_RESTART = 2**14  # nodes for each step
_BURN_IN = 16  # changes for each loose step, before the first history is taken


def list_all(chain: Chain, found: Histories, step: int, log_weight: float, until: int) -> bool:
    """Depth first. It gives up when they do not fit, or when the pulse has counted `until` nodes."""
    evidence = chain.evidence
    if step == len(evidence.own_keys):
        if found.count == len(found.log_weights):
            return False
        found.add(chain.numbers[:step], log_weight)
        return True
    moves = evidence.moves(step, step)
    total = evidence.total_weight(step, moves)
    for move in range(moves):
        if evidence.pulse.tick() or evidence.pulse.nodes() > until:
            return False
        if evidence.distance(step, step, move, step + 1) == 0:
            chain.numbers[step], chain.hashes[step + 1] = move, evidence.game.hash(step + 1)
            share = math.log(evidence.weight(step, move)) - math.log(total)
            if chain.has_gone_on(step + 1, step + 1) and not list_all(
                chain, found, step + 1, log_weight + share, until
            ):
                return False
    return True


def propose(chain: Chain) -> float:
    """Put a changed history on trial. Gives the Metropolis-Hastings ratio, which is 0 if it disagrees.

    Two or three moves trade places, or some are drawn again. Every later move is kept if it can be. If not, it gives
    way to one that only the change has made possible: so a card that was given up goes where the one taken was.
    """
    change, one = _CHANGES[chain.random.below(len(_CHANGES))], chain.some_step()
    other = one if change == REDRAW_ONE else chain.some_step()
    third = chain.some_step() if change == ROTATE else other
    first, last, is_trade = min(one, other, third), max(one, other, third), change <= ROTATE
    if (is_trade and chain.keys[one] == chain.keys[other]) or (change == ROTATE and third in (one, other)):
        chain.evidence.pulse.add(1)
        return 0.0
    chain.evidence.game.copy(first, chain.trial + first)
    chain.changed_from, ratio = first, 1.0
    for step in range(first, chain.length):
        at, is_picked = chain.trial + step, step in (one, other, third)
        if is_trade and is_picked:
            source = other if step == one else one if step == third else third
            is_kept = chain.follow(at, step, int(chain.keys[source]))
            ratio *= float(chain.chances[at]) / float(chain.chances[step]) if is_kept else 0.0
        elif is_picked or (step < last and is_redrawn_between(chain, change, step)):
            ratio *= redraw(chain, step, False)
        elif chain.follow(at, step, int(chain.keys[step])):
            ratio *= float(chain.chances[at]) / float(chain.chances[step])
        else:
            ratio *= redraw(chain, step, True)
        if ratio == 0 or not chain.has_gone_on(at + 1, step + 1):
            return 0.0
        chain.changed_to = step + 1
        if step >= last and chain.has_rejoined(step + 1):
            break
    return ratio


def is_redrawn_between(chain: Chain, change: int, step: int) -> bool:
    if change == REDRAW_SOME:
        return bool(chain.loose.has[step]) and chain.random.below(chain.loose.count) < 4
    return change == REDRAW_BETWEEN


def redraw(chain: Chain, step: int, only_new: bool) -> float:
    """Draw the trial's move among those that agree. Gives this step's factor of the ratio."""
    at, old, new = chain.trial + step, chain.old, chain.new
    chain.list_candidates(new, at, step)
    if new.count == 0:
        return 0.0
    chain.list_candidates(old, step, step)
    if only_new:
        new.strike(old)
        old.strike(new)
    if new.mass() == 0 or old.mass() == 0 or not chain.follow(at, step, new.draw(chain.random)):
        return 0.0
    return new.mass() / old.mass()


def extend(chain: Chain, key: int) -> int:
    """Add a move that agrees, this one if it does. Gives 0, or else the distance of the nearest."""
    step, candidates = chain.length, chain.new
    chain.list_candidates(candidates, step, step)
    if candidates.count == 0:
        return candidates.nearest
    if candidates.index(key) == ABSENT:
        key = candidates.draw(chain.random)
        if candidates.count > 1:
            chain.loose.add(step)
    if not (chain.follow(step, step, key) and chain.has_gone_on(step + 1, step + 1)):
        return 1
    chain.length += 1
    return 0


def repair(chain: Chain, distance: int, until: int) -> bool:
    """Change the history until it can be extended.

    It descends on the distance, which finds many things that are revealed at once. That may mislead, so it takes
    turns with a blind walk, and both get ever longer.
    """
    evidence, tries, left, is_descending = chain.evidence, _FIRST_TRIES, _FIRST_TRIES, chain.is_guided
    chain.changed.clear()
    while distance > 0 and chain.length > 0 and evidence.pulse.nodes() < until and not evidence.halted():
        if propose(chain) > 0:
            step = chain.length
            if chain.changed_to < step:
                chain.accept()
            else:
                chain.list_candidates(chain.new, chain.trial + step, step)
                if chain.new.nearest <= distance or not is_descending:
                    chain.accept()
                    distance = extend(chain, ABSENT) if chain.new.nearest == 0 else chain.new.nearest
        left -= 1
        if left == 0:
            if tries >= _TELLING_TRIES:
                chain.focus()
            tries += tries // 2
            left, is_descending = tries, chain.is_guided and not is_descending
    return distance == 0


def build(chain: Chain, hint: Ints) -> None:
    """Find a whole history, starting with as many of the hinted keys as agree. Ever more seldom, it starts afresh."""
    evidence, hinted, patience = chain.evidence, len(hint), _FIRST_RESTART * len(chain.evidence.own_keys)
    while chain.length < len(evidence.own_keys) and not evidence.halted():
        distance = extend(chain, int(hint[chain.length]) if chain.length < hinted else ABSENT)
        if not repair(chain, distance, evidence.pulse.nodes() + patience):
            chain.length, hinted, patience = 0, 0, min(2 * patience, 2**60)


def wander(chain: Chain, changes: int) -> None:
    for _ in range(changes):
        if chain.evidence.halted():
            return
        if chain.random.uniform() < propose(chain):
            chain.accept()


def sample(chain: Chain, found: Histories, wanted: int, hint: Ints, listing_nodes: int) -> bool:
    """Find every history, and say so, if that takes only `listing_nodes`. Otherwise draw the `wanted` number."""
    evidence, steps = chain.evidence, len(chain.evidence.own_keys)
    found.count = 0
    if listing_nodes > 0 and list_all(chain, found, 0, 0.0, evidence.pulse.nodes() + listing_nodes):
        return True
    found.count = 0
    if chain.length < steps:
        build(chain, hint)
        chain.changed.clear()
        if len(hint) == 0:  # long enough to try each pair of steps, and so learn which are loose
            wander(chain, 6 * min(chain.forks.count, _PAIRED) * chain.forks.count)
            chain.focus()
        wander(chain, _BURN_IN * (chain.loose.count + 4))
    while found.count < wanted and not evidence.halted():
        found.add(chain.numbers[:steps], 0.0)
        wander(chain, 4 + chain.loose.count // 2)
    return False
