"""Where loops are replaced by bitboards, or cut short by them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from itertools import product, starmap
from operator import and_, or_
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

import numpy as np

from modeling.expressions.lookaround import BEYOND_THE_STATE
from modeling.expressions.nodes import Apply, Clause, Comprehension, Node
from modeling.expressions.values import Cell, Value
from solvers.native.rules import code, masks
from solvers.native.rules.analysis import Facts, facts
from solvers.native.rules.flow import Stream, branch, is_unrolled
from solvers.native.rules.formulas import Shifted, Term, Uniform, bitboards, terms
from solvers.native.rules.grids import Marked
from solvers.native.rules.lanes import Lanes, Unknown, column, is_column
from solvers.native.rules.masks import Mask
from solvers.native.rules.numbers import Number, assumed
from solvers.native.rules.values import GAP, Choice, are_integers, choose, enumerated, is_constant, possibilities
from solvers.native.rules.verdicts import Judge

if TYPE_CHECKING:
    from solvers.native.rules.expressions import Frame

T = TypeVar("T")
_Needs: TypeAlias = tuple[tuple[Mask | Uniform, bool], ...]

FEWEST_LANES = 6
_MOST_TERMS = 400
_HEAVIEST = 2**12
_FEWEST_TERMS = 4
_FEWEST_TERMS_TO_GUARD = 16


def attempted(known: Facts, write: Callable[[], T]) -> T | None:
    """What `write` gives, for trees with these facts. If that is unknown, its code is taken back."""
    if known.has_effects or known.variables & BEYOND_THE_STATE or known.variables <= {"mover", "opponent"}:
        return None
    trial = code.Trial()
    try:
        result = write()
    except (Unknown, OverflowError, RecursionError, code.Unreachable):
        trial.discard()
        return None
    trial.keep()
    return result


def are_lanes(items: Value) -> bool:
    return isinstance(items, tuple) and FEWEST_LANES <= len(items) <= masks.MOST_BITS and is_constant(items)


def sifted(frame: Frame, clause: Clause, items: Value, cost: int) -> tuple[Value, Sequence[Node]]:
    """The items, less some that fail the clause's filters, and the filters that must still be tested.

    In `for cell in cells(board) if board[cell] == mover`, the loop then runs over the bits of a mask.
    """
    known = facts(*clause.filters)

    def write() -> tuple[Value, Sequence[Node]]:
        judge = Judge(lanes := Lanes(frame, items, known.variables))
        verdict = judge.all_of(clause.filters, judge.bound(clause.target, lanes.items, frame.names))
        wanted = lanes.present & (verdict.holds | verdict.doubt)
        if not any(each.is_selective or not is_unrolled(items, cost) for each in bitboards(wanted)):
            raise Unknown
        mask, by_bit = lanes.written(wanted), dict(zip(lanes.bits, items, strict=True))
        table = [by_bit.get(bit, GAP) for bit in range(lanes.bits[-1] + 1)]
        stream = Stream(lambda body: mask.each(lambda bit: body(choose(bit, table)), len(items)))
        return stream, () if (lanes.present & verdict.doubt).is_empty else clause.filters

    return (are_lanes(items) and attempted(known, write)) or (items, clause.filters)


def weighed(frame: Frame, clause: Clause, weight: Node) -> Number | None:
    """The sum of a weight that depends only on the lane, over the lanes that pass the clause's filters.

    In `sum(worth[cell] for cell in cells(board) if board[cell] == who)`, it counts a mask for each binary digit.
    """

    def write() -> Number:
        if not are_lanes(items := frame.items(clause.sequence, has_effects=False)):
            raise Unknown
        judge = Judge(lanes := Lanes(frame, items, facts(*clause.filters).variables))
        weights = lanes.value(weight, names := judge.bound(clause.target, lanes.items, frame.names))
        if not (is_column(weights) and are_integers(weights.flat)):
            raise Unknown
        low, high = int(weights.min()), int(weights.max())
        verdict = judge.all_of(clause.filters, names)
        if max(-low, high) > _HEAVIEST or not (lanes.present & verdict.doubt).is_empty:
            raise Unknown
        passed = lanes.written(lanes.present & verdict.holds)
        total = passed.count() * low
        for digit in range((high - low).bit_length()):
            total += (passed & lanes.written(lanes.where((weights - low) >> digit & 1 == 1))).count() * 2**digit
        return assumed(total, len(items) * min(low, 0), len(items) * max(high, 0))

    return attempted(facts(clause, weight), write) if clause.filters else None


def foreseen(frame: Frame, node: Apply) -> tuple[Number, bool] | None:
    """For an `any` or an `all` that looks around a cell: whether some turn may settle it, and whether it then does.

    The cell is taken for the lane. Each way to settle it names a place, relative to the cell, and what must stand
    there. Ways that ask for the same are gathered in a table, which gives all their places as one mask.
    """
    known = facts(node)
    match node.arguments[0]:
        case Comprehension(clauses=[Clause(sequence=Apply(function="region")) as clause], element=element):
            return attempted(known, lambda: (_in_region(frame, clause, element, node.function == "any"), True))
    given = {name: frame.names[name] for name in sorted(known.locals_read) if name in frame.names}
    sizes = {name: possibilities(value) for name, value in given.items() if not isinstance(value, Choice)}
    sizes = {name: size for name, size in sizes.items() if FEWEST_LANES <= size <= 64}

    def write() -> tuple[Number, bool]:
        lane, cells = enumerated(given[name := max(sizes, key=sizes.__getitem__)])
        judge = Judge(lanes := Lanes(frame, cells, known.variables))
        verdict = judge.test(node, {**frame.names, name: lanes.items})
        if not (lanes.present & verdict.doubt).is_empty:
            raise Unknown
        ways = terms(lanes.present & (verdict.holds if node.function == "any" else ~verdict.holds), True, _MOST_TERMS)
        is_exact = all(len({each.places for each, _ in needs if isinstance(each, Shifted)}) == 1 for _, needs in ways)
        if len(ways) < (_FEWEST_TERMS if is_exact else _FEWEST_TERMS_TO_GUARD):
            raise Unknown
        tables = _gathered(ways, lanes.bits)

        def found(tables: Mapping[_Needs, Any]) -> Number:
            looks = ((lanes.table(places, lane), *starmap(_wanted, needs)) for needs, places in tables.items())
            return reduce(or_, (reduce(and_, look) for look in looks)).any()

        shared = tuple(need for need in next(iter(tables)) if all(need in needs for needs in tables))
        if not (shared and is_exact):
            return found(tables), is_exact
        # Such as whose piece it is. That seldom holds, and then the other masks need not be made.
        return branch(found({shared[:1]: reduce(or_, tables.values())}), lambda: found(tables), bool), is_exact

    return attempted(known, write) if sizes else None


def _in_region(frame: Frame, clause: Clause, element: Node, is_wanted: bool) -> Number:
    """Whether the element is as wanted for some cell of a region, which is a mask already."""
    if not isinstance(region := frame.items(clause.sequence, has_effects=False), Marked):
        raise Unknown
    cells = [Cell(path) for path in product(*region.extents)]
    judge = Judge(lanes := Lanes(frame, cells, frozenset()))
    names = judge.bound(clause.target, lanes.items, frame.names)
    verdict = judge.all_of(clause.filters, names).and_then(lambda: judge.settles(element, names, is_wanted))
    if len(region.extents) < 2 or not (lanes.present & verdict.doubt).is_empty:
        raise Unknown
    return (lanes.written(verdict.holds) & region.mask).any()


def _gathered(ways: Sequence[Term], bits: Sequence[int]) -> dict[_Needs, Any]:
    """The places that each lane must look at, by what it looks for. A way along a ray is known only by its end."""
    tables: dict[_Needs, Any] = {}
    for lanes, needs in ways:
        boards = [each for each, _ in needs if isinstance(each, Shifted)]
        if not boards or any(each.mask.width > 64 for each in boards):
            raise Unknown
        shifts = [each.places for each in boards]
        shift = max(reversed(shifts), key=shifts.count)
        kept = [(each, holds) for each, holds in needs if isinstance(each, Uniform) or each.places == shift]
        key = tuple(dict.fromkeys((each if isinstance(each, Uniform) else each.mask, holds) for each, holds in kept))
        places = np.left_shift(lanes >> column(bits) & 1, column([max(bit + shift, 0) for bit in bits]))
        tables[key] = tables.get(key, 0) | places
    return tables


def _wanted(what: Mask | Uniform, holds: bool) -> Mask:
    mask = Mask.filled(what.condition, 64) if isinstance(what, Uniform) else what
    return mask if holds else ~mask
