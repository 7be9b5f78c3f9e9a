"""The global constraints on values: each one's native form, if it has one, and its decomposition."""

from __future__ import annotations

import operator
from collections.abc import Sequence, Sized
from functools import cache, partial
from itertools import combinations, pairwise

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.flat import AllDifferent, Automaton, Table
from modeling.constraints.grounding import linear
from modeling.constraints.grounding.bindings import block_of
from modeling.constraints.grounding.cases import tabulated
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.filters import closed_up, counts, is_whole, numbers_in, of_length
from modeling.constraints.grounding.merging import codes, either
from modeling.constraints.grounding.numeric import numeric
from modeling.constraints.grounding.relations import contained, fixed_leaves, leaves, ordered, same, truth
from modeling.constraints.grounding.terms import (
    Affine,
    Condition,
    Filtered,
    GlobalCall,
    NoEncoding,
    Term,
    all_of,
    any_of,
    has_open_shape,
    is_plain,
    negation,
)
from modeling.expressions.declarations import Domain
from modeling.expressions.pairing import paired_throughout, rows_for
from modeling.expressions.predicates import rows_of
from modeling.expressions.sequences import hashable, unique
from modeling.expressions.values import Value, flattened, items_of
from modeling.meter import METER, STEPS_A_TERM

_FEW_LETTERS = 256


def variables(encoder: Encoder, affines: Sequence[Affine]) -> Ints:
    return encoder.builder.numbers([linear.variable_of(encoder.builder, affine) for affine in affines])


def foresee_pairs(items: Sized) -> None:
    """Of a decomposition that compares every two items."""
    METER.foresee(STEPS_A_TERM * len(items) ** 2 // 2)


def all_different(encoder: Encoder, xs: Value) -> Condition:
    items = list(leaves(xs))
    if not is_whole(items):
        return _differ_where_present(encoder, items)
    sums = codes(encoder, [item for _, item in items])

    def native() -> AllDifferent:
        if (decisions := _decisions(encoder, sums)) is not None:
            return AllDifferent(encoder.builder.numbers(decisions), np.zeros(len(sums), dtype=np.int64))
        offsets = [int(s.constant) if len(s.weights) == 1 else 0 for s in sums]
        for affine in sums:
            linear.check_size(encoder.builder, affine)
        shifted = [linear.scaled(affine, 1, -offset) for affine, offset in zip(sums, offsets, strict=True)]
        return AllDifferent(variables(encoder, shifted), np.array(offsets, dtype=np.int64))

    def decomposition() -> Condition:
        return _differ_where_present(encoder, [(True, affine) for affine in sums])

    return len(sums) < 2 or GlobalCall(AllDifferent, native, decomposition)


def _decisions(encoder: Encoder, sums: Sequence[Affine]) -> list[int] | None:
    """The commonest case, in which each sum is just a decision."""
    found = [
        v for s in sums if len(s.weights) == 1 and not s.constant for v, weight in s.weights.items() if weight == 1
    ]
    return found if len(found) == len(sums) and max(found) < encoder.builder.decisions else None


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
    items = list(leaves(xs))
    if len(items) != len(domain) and is_whole(items):
        return not items

    def is_member(item: Value) -> Condition:
        if isinstance(domain.values, range):
            return within(encoder, numeric(encoder, item), domain.values)
        if isinstance(item, Affine):
            return contained(encoder, item, domain.values)
        return any_of(same(encoder, item, value) for value in domain)

    members = [any_of([negation(present), encoder.under([present], is_member, item)]) for present, item in items]
    length = linear.combination((1, encoder.indicator(present)) for present, _ in items)
    has_length = any_of(same(encoder, length, size) for size in (0, len(domain)))
    return all_of([has_length, *members, all_different(encoder, Filtered(items))])


def within(encoder: Encoder, affine: Affine, values: range) -> Condition:
    if linear.denominator(affine) > 1:
        raise NoEncoding
    return all_of([ordered(encoder, "<=", values.start, affine), ordered(encoder, "<", affine, values.stop)])


def diagonal(encoder: Encoder, xs: Value) -> Condition:
    items = numbers_in(encoder, xs)
    places = [Affine({}, at) for at in range(len(items))] if is_whole(items) else counts(encoder, items)

    def shifted(sign: int) -> Filtered:
        rows = zip(items, places, strict=False)
        return Filtered([(present, linear.combination([(1, x), (sign, at)])) for (present, x), at in rows])

    return all_of(all_different(encoder, shifted(sign)) for sign in (1, -1))


def increasing(encoder: Encoder, xs: Value) -> Condition:
    """An absent item stands in as a copy of the one before."""
    items = numbers_in(encoder, xs)
    sums = [Affine({}, min((linear.bounds(encoder.builder, x)[0] for _, x in items), default=0))]
    for present, x in items:
        sums.append(either(encoder, present, x, sums[-1]))
    return all_of(ordered(encoder, "<=", a, b) for a, b in pairwise(sums[1:]))


def lex_le(encoder: Encoder, first: Value, second: Value) -> Condition:
    sides = (first, second) if has_open_shape((first, second)) else paired_throughout(first, second)
    left, right = (closed_up(encoder, numbers_in(encoder, side)) for side in sides)
    holds: Condition = len(left) <= len(right) or negation(left[len(right)][0])
    for (has_a, a), (has_b, b) in reversed(list(zip(left, right, strict=False))):
        rest = any_of([ordered(encoder, "<", a, b), encoder.named(holds)])
        holds = any_of([negation(has_a), all_of([has_b, ordered(encoder, "<=", a, b), rest])])
    return holds


def _coded_with(
    encoder: Encoder, items: Sequence[Value], values: Sequence[Value]
) -> tuple[list[Affine], dict[Value, int]]:
    """Codes for the items, and the code of each plain value."""
    distinct = unique(tuple(values))
    sums = codes(encoder, [*items, *distinct])
    return sums[: len(items)], {hashable(v): int(s.constant) for v, s in zip(distinct, sums[len(items) :], strict=True)}


def _whole_rows(encoder: Encoder, rows: Value) -> Ints | None:
    """The distinct rows, if they are a block of whole numbers. One table often serves many constraints."""
    if id(rows) not in encoder.tables:
        block = block_of(rows)
        encoder.tables[id(rows)] = rows, np.unique(block, axis=0) if block is not None and block.ndim == 2 else None
    return encoder.tables[id(rows)][1]


def _table_of_whole_numbers(encoder: Encoder, items: Sequence[Affine], rows: Ints) -> Condition:
    def native() -> Table:
        encoder.builder.grow(rows.size)
        return Table(variables(encoder, items), rows)

    def decomposition() -> Condition:
        tests = [cache(partial(same, encoder, item)) for item in items]
        return any_of(all_of(map(operator.call, tests, row)) for row in METER.paced(rows.tolist()))

    return GlobalCall(Table, native, decomposition)


def table(encoder: Encoder, xs: Value, allowed: Value) -> Condition:
    if type(xs) is tuple and xs and all(isinstance(x, Affine) for x in xs) and linear.denominator(*xs) == 1:
        block = _whole_rows(encoder, allowed)
        if block is not None and block.shape[1] == len(xs):
            return _table_of_whole_numbers(encoder, xs, block)
    if isinstance(allowed, Filtered) and not has_open_shape(xs):
        return any_of(
            all_of([there, encoder.under([there], table, encoder, xs, (row,))]) for there, row in allowed.items
        )
    if has_open_shape(allowed) or isinstance(allowed, Term):
        raise NoEncoding
    if has_open_shape(xs):
        if not (listed := items_of(allowed)):
            return False
        xs = of_length(encoder, list(leaves(xs)), len(flattened(listed[0])))
    items = fixed_leaves(xs)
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
    items = list(leaves(xs))
    if not is_plain((transitions, start, accepting)):
        raise NoEncoding
    arcs = rows_of(transitions, 3, "the transitions")
    letters, letter_code = _coded_with(encoder, [item for _, item in items], [value for _, value, _ in arcs])
    state_code = {
        hashable(state): at for at, state in enumerate(unique((start, *(s for arc in arcs for s in arc[::2]))))
    }
    moves = sorted(
        {(state_code[hashable(a)], letter_code[hashable(value)], state_code[hashable(b)]) for a, value, b in arcs}
    )
    if not is_whole(items):  # an absent item is a letter of its own, which leaves every state as it is
        blank = 1 + max([*letter_code.values(), *(int(linear.bounds(encoder.builder, x)[1]) for x in letters)])
        letters = [
            either(encoder, present, x, Affine({}, blank)) for (present, _), x in zip(items, letters, strict=True)
        ]
        moves += [(state, blank, state) for state in state_code.values()]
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
