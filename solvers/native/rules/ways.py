"""All the bindings of a rule, as bitboards: they can be counted, and one can be picked, without listing them.

The first clause gives the lanes. Each turn of the other clauses is a *way*, such as a direction, and has a mask of the
lanes that can go that way. The interpreter's order is by lane, and then by way.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from operator import or_

import numpy as np

from modeling.expressions.nodes import Apply, Clause, Unpack
from modeling.expressions.values import Value
from solvers.native.rules import code, control, masks
from solvers.native.rules.analysis import facts
from solvers.native.rules.control import shifted
from solvers.native.rules.expressions import Frame, Program
from solvers.native.rules.filters import are_lanes, attempted
from solvers.native.rules.flow import branch
from solvers.native.rules.formulas import Formula, bitboards, gate
from solvers.native.rules.lanes import Column, Lanes, Names, Unknown, is_column, looked_up
from solvers.native.rules.masks import Mask
from solvers.native.rules.numbers import Number, assumed, pick
from solvers.native.rules.state import State
from solvers.native.rules.values import GAP
from solvers.native.rules.verdicts import Judge

_MOST_WAYS = 32
_MOST_INTERLEAVED = 8


@dataclass(frozen=True)
class Ways:
    function: str
    """Writes the masks of a position."""
    count: int
    span: int
    """One past the last lane's bit."""
    width: int
    tables: Sequence[Column]
    """For each name, its value by way, mover and lane."""

    def values(self, *recorded: Number) -> list[Value]:
        return [looked_up(table, recorded) for table in self.tables]

    @property
    def room(self) -> int:
        return 1 << (self.count - 1).bit_length()


def ways_of(program: Program, function: str, clauses: Sequence[Clause], names: Sequence[str]) -> Ways | None:
    """None unless formulas settle every filter, and nothing can fault."""

    def write() -> Ways:
        frame, variables = Frame(program, State(program.layout, "%state")), facts(*clauses).variables
        first, items, others = _outermost(frame, clauses)
        judge = Judge(lanes := Lanes(frame, items, variables))
        ways: list[tuple[Formula, Names]] = []
        bound = judge.bound(first.target, lanes.items, {})
        for verdict, inner in judge.bindings(others, bound, judge.all_of(first.filters, bound)):
            if not (lanes.present & verdict.doubt).is_empty or len(ways) > _MOST_WAYS:
                raise Unknown
            if not (holds := lanes.present & verdict.holds).is_empty:
                ways.append((holds, inner))
        if not any(any(bitboards(holds)) for holds, _ in ways):
            raise Unknown
        tables = [_table([inner[name] for _, inner in ways], [holds for holds, _ in ways], lanes) for name in names]
        made = Ways(function, len(ways), lanes.bits[-1] + 1, lanes.width, tables)

        def store(found: Sequence[Formula]) -> None:
            for at in range(made.room):
                mask = lanes.written(found[at]) if at < len(found) else Mask.constant(0, lanes.width)
                mask.store(shifted("%masks", at * lanes.width // 8))

        formulas = [holds for holds, _ in ways]
        branch(reduce(or_, map(gate, formulas)), lambda: store(formulas), lambda: store([]))
        return made

    made = None
    with code.function(
        program.module, f"internal i64 @{function}(ptr noalias %state, ptr noalias %masks) alwaysinline"
    ):
        made = attempted(facts(*clauses), write) if clauses else None
        control.give(0)
    return made


def _outermost(frame: Frame, clauses: Sequence[Clause]) -> tuple[Clause, Sequence[Value], Sequence[Clause]]:
    """The clause that gives the lanes, its items and the other clauses. Rows and columns count as one, over cells."""
    first, *others = clauses
    items = _constant_items(frame, first)
    is_grid = others and all(isinstance(c.sequence, Apply) and c.sequence.function == "range" for c in clauses[:2])
    if is_grid and not first.filters and not facts(others[0].sequence).locals_read:
        second, *others = others
        if len(items) * len(columns := _constant_items(frame, second)) > masks.MOST_BITS:
            raise Unknown
        target = Unpack(first.text, first.index, (first.target, second.target))
        first = Clause(first.text, first.index, target, first.sequence, second.filters)
        items = tuple(product(items, columns))
    if not are_lanes(items):
        raise Unknown
    return first, items, others


def _constant_items(frame: Frame, clause: Clause) -> tuple[Value, ...]:
    items = Lanes(frame, [0], frozenset()).staged(lambda: frame.items(clause.sequence, has_effects=False))
    if not (is_column(items) and isinstance(items[0], tuple)):
        raise Unknown
    return tuple(items[0])


def _table(columns: Sequence[Value], ways: Sequence[Formula], lanes: Lanes) -> Column:
    """It has gaps where no binding can be, so that a cell which has to be inside a board is known to be."""
    if not all(is_column(each) and each.ndim <= 2 for each in columns):
        raise Unknown  # it depends on more of the state than the mover
    if all(each is columns[0] for each in columns):
        columns, ways = columns[:1], [reduce(or_, ways)]
    by_item = np.stack(np.broadcast_arrays(*map(np.atleast_2d, columns)))
    _, movers, length = by_item.shape
    if length == 1:
        return by_item
    by_bit = np.full((len(ways), movers, lanes.bits[-1] + 1), GAP, object)
    for at, way in enumerate(ways):
        may = np.array(way.may, object, ndmin=2)
        for mover in range(movers):
            bits = reduce(or_, (may[..., mover, :] if may.shape[-2] == movers > 1 else may).flat)
            for bit, value in zip(lanes.bits, by_item[at, mover], strict=True):
                by_bit[at, mover, bit] = value if bits >> bit & 1 else GAP
    return by_bit


class Bindings:
    """Those of one position."""

    def __init__(self, ways: Ways, state: State) -> None:
        self._ways, self._state, size = ways, state, ways.width // 8
        self._address = code.reserve(ways.room * size)
        control.call(ways.function, state.address, self._address)
        self._masks = [Mask.load(shifted(self._address, at * size), ways.width) for at in range(ways.count)]
        self._digits = _added(self._masks)

    def count(self, among: Mask | int = -1) -> Number:
        return sum((digit & among).count() * 2**place for place, digit in enumerate(self._digits))

    def each(self, body: Callable[[tuple[Value, ...]], object]) -> None:
        def visit(lane: Number) -> None:
            if self._ways.count == 1:
                body(self._recorded(lane, 0))
            else:
                self._open_to(lane).each(lambda way: body(self._recorded(lane, way)), self._ways.count)

        reduce(or_, self._masks).each(visit, self._ways.span)

    def nth(self, n: Number) -> tuple[Value, ...]:
        if self._ways.count == 1:
            return self._recorded(self._masks[0].nth(n), 0)
        if self._ways.width == 64 and self._ways.room <= _MOST_INTERLEAVED and masks.deposits_quickly():
            return self._nth_interleaved(n)
        lane = masks.last_within(n, self.count, self._ways.width)
        return self._recorded(lane, self._open_to(lane).nth(n - self.count(Mask.below(lane, self._ways.width))))

    def _nth_interleaved(self, n: Number) -> tuple[Value, ...]:
        """Find the group of lanes, and weave the ways of that group into one word, in the interpreter's order."""
        room, first, passed = self._ways.room, 0, 0
        for start in range(64 // room, self._ways.span, 64 // room):
            before = self.count((1 << start) - 1)
            first, passed = pick(is_later := before <= n, start, first), pick(is_later, before, passed)
        combs = (sum(1 << at for at in range(way, 64, room)) for way in range(room))
        woven = reduce(or_, ((mask >> first).deposited(comb) for mask, comb in zip(self._masks, combs, strict=False)))
        place = woven.nth(n - passed)
        return self._recorded(first + place // room, place % room)

    def _open_to(self, lane: Number) -> Mask:
        return masks.across(self._masks, self._address, lane)

    def _recorded(self, lane: Number, way: Number) -> tuple[Value, ...]:
        """What a record holds: the lane, the mover and the way, or 0 for one that no name depends on."""
        lengths = np.broadcast_shapes((1, 1, 1), *(table.shape for table in self._ways.tables))[::-1]
        indices = lane, self._state.mover(), way
        return tuple(
            assumed(at, 0, length - 1) if length > 1 else 0 for at, length in zip(indices, lengths, strict=True)
        )


def _added(addends: Sequence[Mask]) -> list[Mask]:
    """How many of the masks hold each lane, as a mask for each binary digit."""
    digits: list[Mask] = []
    for count, carry in enumerate(addends, 1):
        for place, digit in enumerate(digits):
            digits[place], carry = digit ^ carry, digit & carry
        if count.bit_length() > len(digits):
            digits.append(carry)
    return digits
