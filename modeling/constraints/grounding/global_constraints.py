"""The global constraints on values: each one's native form, if it has one, and its decomposition."""

from __future__ import annotations

from collections.abc import Sequence, Sized
from itertools import combinations, pairwise

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.flat import AllDifferent, Automaton, Circuit, Inverse, Table
from modeling.constraints.grounding import linear
from modeling.constraints.grounding.access import index
from modeling.constraints.grounding.cases import tabulated
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.merging import codes
from modeling.constraints.grounding.numeric import clamped, numeric
from modeling.constraints.grounding.relations import contained, fixed_leaves, leaves, ordered, same, truth
from modeling.constraints.grounding.terms import (
    Affine,
    Condition,
    GlobalCall,
    NoEncoding,
    Term,
    all_of,
    any_of,
    is_plain,
    negation,
)
from modeling.expressions.declarations import Domain
from modeling.expressions.pairing import paired_throughout, rows_for
from modeling.expressions.predicates import rows_of
from modeling.expressions.sequences import hashable, unique
from modeling.expressions.values import Keys, Value, items_of, keys_of
from modeling.meter import METER, STEPS_A_TERM

_FEW_LETTERS = 256


def variables(encoder: Encoder, affines: Sequence[Affine]) -> Ints:
    return encoder.builder.numbers([linear.variable_of(encoder.builder, affine) for affine in affines])


def foresee_pairs(items: Sized) -> None:
    """Of a decomposition that compares every two items."""
    METER.foresee(STEPS_A_TERM * len(items) ** 2 // 2)


def all_different(encoder: Encoder, xs: Value) -> Condition:
    items = list(leaves(xs))
    if not all(present is True for present, _ in items):
        return _differ_where_present(encoder, items)
    sums = codes(encoder, [item for _, item in items])

    def native() -> AllDifferent:
        offsets = [int(s.constant) if len(s.weights) == 1 else 0 for s in sums]
        for affine in sums:
            linear.check_size(encoder.builder, affine)
        shifted = [linear.scaled(affine, 1, -offset) for affine, offset in zip(sums, offsets, strict=True)]
        return AllDifferent(variables(encoder, shifted), np.array(offsets, dtype=np.int64))

    def decomposition() -> Condition:
        return _differ_where_present(encoder, [(True, affine) for affine in sums])

    return len(sums) < 2 or GlobalCall(AllDifferent, native, decomposition)


def _differ_where_present(encoder: Encoder, items: Sequence[tuple[Condition, Value]]) -> Condition:
    """Pair by pair, or where the values are few, at most one item for each."""
    sums = codes(encoder, [item for _, item in items])
    pairs = [(present, affine) for (present, _), affine in zip(items, sums, strict=True)]
    ends = [int(end) for affine in sums for end in linear.bounds(encoder.builder, affine)] or [0]
    if len(pairs) < 12 or max(ends) - min(ends) > len(pairs):
        foresee_pairs(pairs)
        return all_of(negation(all_of([p, q, same(encoder, a, b)])) for (p, a), (q, b) in combinations(pairs, 2))
    values = range(min(ends), max(ends) + 1)
    takers = ([all_of([p, same(encoder, a, value)]) for p, a in pairs] for value in METER.paced(values))
    counts = (linear.combination(((1, encoder.indicator(takes)) for takes in column), -1) for column in takers)
    return all_of(linear.compared(encoder.builder, excess, "<=") for excess in counts)


def all_different_except(encoder: Encoder, xs: Value, value: Value) -> Condition:
    items = [(all_of([present, negation(same(encoder, item, value))]), item) for present, item in leaves(xs)]
    return _differ_where_present(encoder, items)


def permutation(encoder: Encoder, xs: Value, domain: Domain) -> Condition:
    items = fixed_leaves(xs)
    if len(items) != len(domain):
        return not items
    if isinstance(domain.values, range):
        sums = [numeric(encoder, item) for item in items]
        members = [_within(encoder, affine, domain.values) for affine in sums]
    else:
        members = [
            any_of(same(encoder, item, value) for value in domain)
            if not isinstance(item, Affine)
            else contained(encoder, item, domain.values)
            for item in items
        ]
    return all_of([*members, all_different(encoder, tuple(items))])


def _within(encoder: Encoder, affine: Affine, values: range) -> Condition:
    if linear.denominator(affine) > 1:
        raise NoEncoding
    return all_of([ordered(encoder, "<=", values.start, affine), ordered(encoder, "<", affine, values.stop)])


def diagonal(encoder: Encoder, xs: Value) -> Condition:
    sums = [numeric(encoder, item) for item in fixed_leaves(xs)]
    shifted = (tuple(linear.scaled(affine, 1, sign * at) for at, affine in enumerate(sums)) for sign in (1, -1))
    return all_of(all_different(encoder, items) for items in shifted)


def increasing(encoder: Encoder, xs: Value) -> Condition:
    sums = [numeric(encoder, item) for item in fixed_leaves(xs)]
    return all_of(ordered(encoder, "<=", a, b) for a, b in pairwise(sums))


def lex_le(encoder: Encoder, first: Value, second: Value) -> Condition:
    left, right = ([numeric(encoder, item) for item in fixed_leaves(side)] for side in paired_throughout(first, second))
    holds: Condition = len(left) <= len(right)
    for a, b in reversed(list(zip(left, right, strict=False))):
        holds = all_of([ordered(encoder, "<=", a, b), any_of([ordered(encoder, "<", a, b), encoder.named(holds)])])
    return holds


def _positions(encoder: Encoder, items: Value, keys: Keys) -> list[Affine]:
    """Each item's position among the keys, or a number outside them."""
    found = []
    for item in items_of(items):
        if isinstance(keys, range) and isinstance(item, Affine) and linear.denominator(item) == 1:
            found.append(linear.scaled(item, 1, -keys.start))
        else:
            places = {key: at for at, key in enumerate(keys)}
            found.append(tabulated(encoder, lambda value, places=places: places.get(hashable(value), -1), item))
    return found


def inverse(encoder: Encoder, a: Value, b: Value) -> Condition:
    if isinstance(a, Term) or isinstance(b, Term):
        raise NoEncoding
    if len(items_of(a)) != len(items_of(b)) or not a:
        return len(a) == len(b)
    forward, backward = _positions(encoder, a, keys_of(b)), _positions(encoder, b, keys_of(a))
    indices = range(len(forward))

    def decomposition() -> Condition:
        foresee_pairs(forward + backward)
        links = [(same(encoder, forward[i], j), same(encoder, backward[j], i)) for i in indices for j in indices]
        both_ways = [any_of([negation(p), q]) for link in links for p, q in (link, link[::-1])]
        return all_of([*(_within(encoder, affine, indices) for affine in forward + backward), *both_ways])

    return GlobalCall(
        Inverse, lambda: Inverse(variables(encoder, forward), variables(encoder, backward)), decomposition
    )


def circuit(encoder: Encoder, successor: Value) -> Condition:
    if isinstance(successor, Term):
        raise NoEncoding
    nexts = _positions(encoder, successor, keys_of(items_of(successor)))
    if len(nexts) < 2:
        return all_of(same(encoder, affine, 0) for affine in nexts)

    def decomposition() -> Condition:
        """With distinct successors, the walk from node 0 comes back; it must not do so early."""
        foresee_pairs(nexts)
        safe = tuple(clamped(encoder.builder, affine, 0, len(nexts) - 1) for affine in nexts)
        walk = [safe[0]]
        while len(walk) < len(nexts) - 1:
            walk.append(index(encoder, safe, walk[-1]))
        in_range = [_within(encoder, affine, range(len(nexts))) for affine in nexts]
        no_loops = [negation(same(encoder, affine, at)) for at, affine in enumerate(nexts)]
        away = [negation(same(encoder, node, 0)) for node in walk]
        return all_of([*in_range, *no_loops, all_different(encoder, tuple(nexts)), *away])

    return GlobalCall(Circuit, lambda: Circuit(variables(encoder, nexts)), decomposition)


def _coded_with(
    encoder: Encoder, items: Sequence[Value], values: Sequence[Value]
) -> tuple[list[Affine], dict[Value, int]]:
    """Codes for the items, and the code of each plain value."""
    distinct = unique(tuple(values))
    sums = codes(encoder, [*items, *distinct])
    return sums[: len(items)], {hashable(v): int(s.constant) for v, s in zip(distinct, sums[len(items) :], strict=True)}


def table(encoder: Encoder, xs: Value, allowed: Value) -> Condition:
    items = fixed_leaves(xs)
    if isinstance(allowed, Term):
        raise NoEncoding
    rows = rows_of(rows_for(xs, allowed), len(items), "the table")

    def decomposition() -> Condition:
        return any_of(same(encoder, tuple(items), row) for row in METER.paced(rows))

    def native() -> Table:
        columns = [
            _coded_with(encoder, [item], column) for item, column in zip(items, zip(*rows, strict=True), strict=True)
        ]
        coded = [[code[hashable(value)] for (_, code), value in zip(columns, row, strict=True)] for row in rows]
        encoder.builder.grow(len(rows) * len(items))
        return Table(
            variables(encoder, [sums[0] for sums, _ in columns]), np.unique(np.array(coded, dtype=np.int64), axis=0)
        )

    return GlobalCall(Table, native, decomposition) if items and rows and is_plain(allowed) else decomposition()


def regular(encoder: Encoder, xs: Value, transitions: Value, start: Value, accepting: Value) -> Condition:
    items = fixed_leaves(xs)
    if not is_plain((transitions, start, accepting)):
        raise NoEncoding
    arcs = rows_of(transitions, 3, "the transitions")
    letters, letter_code = _coded_with(encoder, items, [value for _, value, _ in arcs])
    state_code = {
        hashable(state): at for at, state in enumerate(unique((start, *(s for arc in arcs for s in arc[::2]))))
    }
    moves = sorted(
        {(state_code[hashable(a)], letter_code[hashable(value)], state_code[hashable(b)]) for a, value, b in arcs}
    )
    final = sorted({state_code[key] for state in items_of(accepting) if (key := hashable(state)) in state_code})
    step = {(source, letter): target for source, letter, target in moves}
    spans = [linear.bounds(encoder.builder, letter) for letter in letters]

    def by_state() -> Condition:
        """A helper for the state after each letter, or -1."""
        state: Value = 0
        for letter in METER.paced(letters):
            state = tabulated(encoder, lambda *key: step.get(key, -1), state, letter)
        return truth(encoder, tabulated(encoder, final.__contains__, state))

    def by_reachable_states() -> Condition:
        reached: list[Condition] = [at == 0 for at in range(len(state_code))]
        for letter in METER.paced(letters):
            ways: list[list[Condition]] = [[] for _ in reached]
            for source, value, target in moves:
                ways[target].append(all_of([reached[source], same(encoder, letter, value)]))
            reached = [encoder.named(any_of(way)) for way in ways]
        return any_of(reached[state] for state in final)

    def native() -> Automaton:
        return Automaton(
            variables(encoder, letters), np.array(moves, dtype=np.int64), 0, np.array(final, dtype=np.int64)
        )

    if len(step) < len(moves) or not (letters and moves and final):
        return by_reachable_states()
    few = all(high - low < _FEW_LETTERS for low, high in spans)
    return GlobalCall(Automaton, native, by_state if few else by_reachable_states)
