"""The global constraints on sequences whose items are indices."""

from __future__ import annotations

from collections.abc import Sequence

from modeling.constraints.flat import Circuit, Inverse, Routes, Subcircuit
from modeling.constraints.grounding import linear
from modeling.constraints.grounding.access import index
from modeling.constraints.grounding.cases import tabulated
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.filters import closed_up, counts
from modeling.constraints.grounding.global_constraints import (
    all_different,
    all_different_except,
    foresee_pairs,
    variables,
    within,
)
from modeling.constraints.grounding.merging import either
from modeling.constraints.grounding.numeric import clamped, extremum
from modeling.constraints.grounding.relations import ordered, present_items, same
from modeling.constraints.grounding.terms import (
    Affine,
    Condition,
    Filtered,
    GlobalCall,
    NoEncoding,
    all_of,
    any_of,
    is_plain,
    negation,
)
from modeling.expressions.predicates import check_depot
from modeling.expressions.sequences import hashable
from modeling.expressions.values import Keys, Value, items_of, keys_of


def _keys(sequence: Value) -> Keys:
    size = len(present_items(sequence))
    return range(size) if isinstance(sequence, Filtered) else keys_of(items_of(sequence))


def _position(encoder: Encoder, item: Value, keys: Keys) -> Affine:
    """The item's position among the keys, or a number outside them."""
    if isinstance(keys, range) and isinstance(item, Affine) and linear.denominator(item) == 1:
        return linear.scaled(item, 1, -keys.start)
    places = {key: at for at, key in enumerate(keys)}
    found: Affine = tabulated(encoder, lambda value: places.get(hashable(value), -1), item)
    return found


def _positions(encoder: Encoder, sequence: Value, keys: Keys) -> list[Affine]:
    """Of each item. Past the end of a filtered sequence, each index leads to itself."""
    items = enumerate(closed_up(encoder, present_items(sequence)))
    return [either(encoder, present, _position(encoder, item, keys), Affine({}, at)) for at, (present, item) in items]


def inverse(encoder: Encoder, a: Value, b: Value) -> Condition:
    lengths = [counts(encoder, present_items(side))[-1] for side in (a, b)]
    equally_long, indices = same(encoder, *lengths), range(min(len(_keys(a)), len(_keys(b))))
    if equally_long is False or not indices:
        return equally_long
    forward, backward = (_positions(encoder, x, _keys(y))[: len(indices)] for x, y in ((a, b), (b, a)))

    def native() -> Inverse:
        return Inverse(variables(encoder, forward), variables(encoder, backward))

    def decomposition() -> Condition:
        foresee_pairs(forward + backward)
        links = [(same(encoder, forward[i], j), same(encoder, backward[j], i)) for i in indices for j in indices]
        both_ways = [any_of([negation(p), q]) for link in links for p, q in (link, link[::-1])]
        return all_of([*(within(encoder, affine, indices) for affine in forward + backward), *both_ways])

    return all_of([equally_long, GlobalCall(Inverse, native, decomposition)])


def circuit(encoder: Encoder, successor: Value) -> Condition:
    nexts = _positions(encoder, successor, _keys(successor))
    if isinstance(successor, Filtered):
        length = counts(encoder, successor.items)[-1]
        stays = (
            all_of([same(encoder, x, at), ordered(encoder, ">", length, max(at, 1))]) for at, x in enumerate(nexts)
        )
        return all_of([_subcircuit(encoder, nexts), negation(any_of(stays))])
    if len(nexts) < 2:
        return all_of(same(encoder, affine, 0) for affine in nexts)

    def decomposition() -> Condition:
        no_loops = [negation(same(encoder, affine, at)) for at, affine in enumerate(nexts)]
        return all_of([*no_loops, _cycle(encoder, nexts, Affine({}), Affine({}, len(nexts)))])

    return GlobalCall(Circuit, lambda: Circuit(variables(encoder, nexts)), decomposition)


def subcircuit(encoder: Encoder, successor: Value) -> Condition:
    return _subcircuit(encoder, _positions(encoder, successor, _keys(successor)))


def _subcircuit(encoder: Encoder, nexts: Sequence[Affine]) -> Condition:
    if len(nexts) < 2:
        return all_of(same(encoder, affine, 0) for affine in nexts)

    def decomposition() -> Condition:
        moves = [negation(same(encoder, affine, at)) for at, affine in enumerate(nexts)]
        last = extremum(encoder.builder, [linear.scaled(encoder.indicator(m), at) for at, m in enumerate(moves)], True)
        length = linear.combination((1, encoder.indicator(move)) for move in moves)
        return _cycle(encoder, nexts, last, linear.unit(linear.variable_of(encoder.builder, length)))

    return GlobalCall(Subcircuit, lambda: Subcircuit(variables(encoder, nexts)), decomposition)


def _cycle(encoder: Encoder, nexts: Sequence[Affine], start: Affine, length: Affine) -> Condition:
    """With distinct successors, the walk from the start comes back; it must not do so before `length` steps."""
    foresee_pairs(nexts)
    safe = tuple(clamped(encoder.builder, affine, 0, len(nexts) - 1) for affine in nexts)
    node, early = start, []
    for steps in range(1, len(nexts)):
        node = index(encoder, safe, node)
        early.append(all_of([same(encoder, node, start), ordered(encoder, "<", steps, length)]))
    in_range = [within(encoder, affine, range(len(nexts))) for affine in nexts]
    return all_of([*in_range, all_different(encoder, tuple(nexts)), negation(any_of(early))])


def routes(encoder: Encoder, successor: Value, depot: Value) -> Condition:
    keys = _keys(successor)
    if not is_plain(depot):
        raise NoEncoding
    check_depot(tuple(keys) if isinstance(successor, Filtered) else successor, depot)
    items, home = closed_up(encoder, present_items(successor)), Affine({}, len(keys))
    nexts = [either(encoder, present, _stop(encoder, item, keys, depot), home) for present, item in items]
    to_absent = (
        all_of([negation(present), same(encoder, x, at)])
        for at, (present, _) in enumerate(items)
        if present is not True
        for x in nexts
    )
    call = GlobalCall(Routes, lambda: Routes(variables(encoder, nexts)), lambda: _walk_of_routes(encoder, nexts))
    return not nexts or all_of([call, negation(any_of(to_absent))])


def _stop(encoder: Encoder, item: Value, keys: Keys, depot: Value) -> Affine:
    """The item's position among the keys and then the depot, or a number outside them."""
    if isinstance(keys, range) and depot == keys.stop:
        return _position(encoder, item, range(keys.start, keys.stop + 1))
    stops = {key: at for at, key in enumerate([*keys, hashable(depot)])}
    if isinstance(item, Affine) and linear.denominator(item) == 1:
        low, high = linear.bounds(encoder.builder, item)
        known = [stop for stop in stops if isinstance(stop, int)] or [0]
        if high - low > 2 * len(stops):
            item = clamped(encoder.builder, item, min(known) - 1, max(known) + 1)
    return _position(encoder, item, stops)


def _walk_of_routes(encoder: Encoder, nexts: Sequence[Affine]) -> Condition:
    """Walk the routes in the order of their first nodes. A cycle is never entered, so the walk would end too soon."""
    foresee_pairs([*nexts, *nexts])
    depot = len(nexts)
    safe = (*(clamped(encoder.builder, affine, 0, depot) for affine in nexts), Affine({}, depot))
    first_from = [Affine({}, depot)]  # for each node, the least one from there on that starts a route
    for at in reversed(range(depot)):
        is_entered = any_of(same(encoder, affine, at) for affine in nexts)
        first_from.insert(0, either(encoder, is_entered, first_from[0], Affine({}, at)))
    first_after = (*first_from[1:], first_from[-1])
    node = start = first_from[0]
    for _ in range(depot - 1):
        ahead = index(encoder, safe, node)
        is_home = same(encoder, ahead, depot)
        start = either(encoder, is_home, index(encoder, first_after, start), start)
        node = either(encoder, is_home, start, ahead)
    in_range = [within(encoder, affine, range(depot + 1)) for affine in nexts]
    no_loops = [negation(same(encoder, affine, at)) for at, affine in enumerate(nexts)]
    entered_once = all_different_except(encoder, tuple(nexts), depot)
    return all_of([*in_range, *no_loops, entered_once, negation(same(encoder, node, depot))])
