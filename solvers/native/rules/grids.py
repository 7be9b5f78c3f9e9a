"""The builtins on grids, as `modeling.expressions.grids` defines them."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import product
from operator import add, and_, or_

from modeling.expressions import grids as plain
from modeling.expressions.values import Cell, Value, keys_of
from solvers.native.rules import code, masks
from solvers.native.rules.code import Block, NotLowered
from solvers.native.rules.control import Register, Scratch, leave_if, loop, provided, repeat
from solvers.native.rules.flow import Body, Result, Stream, branch, by_sort, collected, each, every, exists, positions
from solvers.native.rules.indexing import fixed_items, index, item, offset_of, place_among
from solvers.native.rules.inference import as_lists, as_run, example, type_of
from solvers.native.rules.lookups import position_among
from solvers.native.rules.numbers import Int, Number, assumed, bounds, greatest, is_below, negation, nonzero, require
from solvers.native.rules.operators import constant_candidates, depth, is_array, is_sequence, same
from solvers.native.rules.sequences import length
from solvers.native.rules.types import Lists, Tuples, Type
from solvers.native.rules.values import (
    Choice,
    Run,
    are_integers,
    choose,
    is_constant,
    item_at,
    rebuilt,
    tabulate,
    whole,
)


def is_rigid(kind: Type) -> bool:
    """Whether every member of the type has the same shape."""
    if isinstance(kind, Lists):
        return kind.is_fixed and is_rigid(kind.item)
    if isinstance(kind, Tuples):
        return all(map(is_rigid, kind.items))
    return not any(
        isinstance(option, tuple) and not isinstance(option, Cell) for option in getattr(kind, "options", ())
    )


def _placed(array: Value, leaf_depth: int, by_position: bool = False, path: tuple[Value, ...] = ()) -> Stream:
    """Each element, after the keys that lead to it."""

    def visit(body: Body) -> None:
        run = as_run(array)

        @by_sort
        def descend(at: Number, part: Value) -> None:
            key = at if by_position or run.keys is None else choose(at, list(run.keys))
            if is_array(part) and depth(part) > leaf_depth:
                each(_placed(part, leaf_depth, by_position, (*path, key)), body)
            else:
                body((Cell((*path, key)) if path or by_position else key, part))

        each(positions(run.length), lambda at: descend(at, run.item(at)))

    return Stream(visit)


def cells(array: Value) -> Value:
    if isinstance(array, Choice):
        return tabulate(plain.cells, array)
    if isinstance(array, dict) or is_rigid(type_of(array)):
        return tabulate(plain.cells, example(array))
    return collected(Stream(lambda body: each(_placed(array, 0), lambda pair: body(pair[0]))))


@by_sort
def find(array: Value, value: Value) -> Value:
    if not is_sequence(array):
        return tabulate(plain.find, array, value)
    if (place := position_among(value, items := constant_candidates(array, value))) is not None:
        require(place >= 0)
        return choose(place, list(keys_of(array) if items is array else plain.cells(array, depth(value))))
    found = Result()

    def search() -> None:
        each(_placed(array, depth(value)), lambda pair: found.give_if(same(pair[1], value), pair[0]))
        code.fault()

    return found.of(search)


@by_sort
def inside(array: Value, cell: Value) -> Number:
    keys = fixed_items(cell) if is_sequence(cell) else (cell,)
    if not keys:
        return True
    if isinstance(array, Choice) and isinstance(array.options[0], dict):
        return tabulate(plain.inside, array, keys)
    if isinstance(array, dict):
        is_there = place_among(array, keys[0]) >= 0
    else:
        run = as_run(array)
        is_there = is_below(offset_of(run, keys[0]), run.length)
        if keys[1:] and run.memory and isinstance(row := run.memory[1], Lists) and row.is_fixed and not keys[2:]:
            return is_there & inside(row.example, keys[1:])
    return branch(is_there, lambda: inside(item(array, keys[0]), keys[1:]), bool) if keys[1:] else is_there


def _extents(array: Value, dimensions: int) -> list[range]:
    """For each dimension, a range that holds all its indices."""
    extents, kind = [], type_of(array)
    for _ in range(dimensions):
        if not (rows := as_lists(kind)) or not isinstance(keys := rows.keys or range(rows.length.high), range):
            raise NotLowered("this needs an array whose indices are ranges of integers")
        extents.append(keys)
        kind = rows.item
    return extents


def _coordinates(cell: Value) -> list[Number]:
    return list(map(whole, fixed_items(cell) if is_sequence(cell) else [cell]))


def _moved(cell: Value, step: Value, times: Number = 1) -> list[Number]:
    start, by = _coordinates(cell), _coordinates(step)
    require(is_sequence(cell) == is_sequence(step) and len(start) == len(by))
    return [a + times * b for a, b in zip(start, by, strict=True)]


def _within(cell: Value, coordinates: Sequence[Number], extents: Sequence[range]) -> Value:
    """Coordinates that are known to be inside, in the form of the cell."""
    narrowed = [assumed(each, keys.start, keys.stop - 1) for each, keys in zip(coordinates, extents, strict=True)]
    return Cell(narrowed) if is_sequence(cell) else narrowed[0]


def ray_stream(array: Value, cell: Value, step: Value, through: Value = None, limit: Value = None) -> Stream:
    def visit(body: Body) -> None:
        extents = _extents(array, len(_moved(cell, step)))
        require(reduce(or_, map(nonzero, _coordinates(step)), False))
        most = max(map(len, extents))
        allowed = most if limit is None else whole(limit)
        if (most := min(most, bounds(allowed)[1])) <= 0:
            return
        taken = Register()

        def turn(done: Block) -> None:
            if limit is not None:
                leave_if(taken.get() >= allowed, done)
            taken.add(1)
            coordinates = _moved(cell, step, taken.get(1, most + 1))
            leave_if(negation(inside(array, tuple(coordinates))), done)
            reached = _within(cell, coordinates, extents)
            is_last = through is not None and negation(same(index(array, reached), through))
            body(reached)
            leave_if(is_last, done)

        loop(most, turn, stays_rolled=through is not None)  # it mostly ends at once, and there are many

    return Stream(visit)


def ray(array: Value, cell: Value, step: Value, through: Value = None, limit: Value = None) -> Run:
    size = length(ray_stream(array, cell, step, through, limit))
    origin, by = (tuple(_coordinates(each)) for each in (cell, step))
    extents = _extents(array, len(origin))
    return Run(size, lambda at: _within(cell, _moved(origin, by, at + 1), extents), is_stable=True)


@dataclass(frozen=True)
class Marked(Stream):
    """The cells of a grid whose bits are set."""

    mask: masks.Mask
    extents: Sequence[range]


def region(array: Value, cell: Value, steps: Value) -> Value:
    return collected(region_stream(array, cell, steps))


def region_stream(array: Value, cell: Value, steps: Value) -> Stream:
    held, extents = index(array, cell), _extents(array, len(_coordinates(cell)))
    size = math.prod(map(len, extents))
    strides = [math.prod(map(len, extents[level + 1 :])) for level in range(len(extents))]

    def cell_at(place: Number) -> Value:
        coordinates = [place // stride % len(keys) + keys.start for stride, keys in zip(strides, extents, strict=True)]
        return _within(cell, coordinates, extents)

    def place_of(coordinates: Sequence[Number]) -> Number:
        near = _within(Cell(), coordinates, extents)
        return sum((each - keys.start) * stride for each, keys, stride in zip(near, extents, strides, strict=True))

    if (moves := _shifts(extents, cell, steps)) and not is_array(held) and (alike := masks.matches(array, "==", held)):
        found = alike.flooded(place_of(_coordinates(cell)), moves, size)
        return Marked(lambda body: found.each(lambda at: body(cell_at(assumed(at, 0, size - 1))), size), found, extents)
    is_found, frontier, waiting = Scratch(size), Scratch(size, size - 1), Register()

    def reach(coordinates: Sequence[Number]) -> None:
        near, place = _within(Cell(), coordinates, extents), place_of(coordinates)

        def join() -> None:
            is_found.set(place, 1)
            frontier.set(waiting.get(0, size - 1), place)
            waiting.add(1)

        provided(negation(is_found.get(place)) & same(index(array, near), held), join)

    def spread(done: Block) -> None:
        leave_if(negation(waiting.get()), done)
        waiting.add(-1)
        reached = cell_at(frontier.get(waiting.get(0, size - 1)))
        each(steps, lambda step: provided(inside(array, tuple(near := _moved(reached, step))), lambda: reach(near)))

    reach(_coordinates(cell))
    loop(size, spread)
    return Stream(lambda body: repeat(size, lambda at: provided(is_found.get(at), lambda: body(cell_at(at)))))


def _shifts(extents: Sequence[range], cell: Value, steps: Value) -> dict[int, int]:
    """For each distance that a step goes in a bitboard, the cells where it may land. Empty unless all are known."""
    if not (isinstance(steps, tuple) and is_constant(steps)) or math.prod(map(len, extents)) > masks.MOST_BITS:
        return {}
    places, landings = {path: at for at, path in enumerate(product(*extents))}, defaultdict[int, int](int)
    for step in steps:
        by = step if isinstance(step, tuple) else (step,)
        if is_sequence(step) != is_sequence(cell) or len(by) != len(extents) or not are_integers(by):
            return {}
        for path, at in places.items():
            if (to := places.get(tuple(map(add, path, by)))) is not None:
                landings[to - at] |= 1 << to
    return landings


def known_inside(array: Value, cell: Value) -> Value:
    """A cell that `inside` has passed, with the ranges that follow from that."""
    parts = cell if isinstance(cell, tuple) else [cell]
    if is_constant(cell) or not all(isinstance(part, Int | int) for part in parts) or not isinstance(array, Run):
        return cell
    try:
        narrowed = _within(Cell(), parts, _extents(array, len(parts)))
    except NotLowered:
        return cell
    return rebuilt(cell, narrowed) if isinstance(cell, tuple) else narrowed[0]


def line(array: Value, value: Value, size: Value) -> Number:
    size = whole(size)
    if isinstance(size, int) and size > 1 and (mask := masks.matches(array, "==", value)):
        return _line_in(mask, example(array), size)

    def holds(part: Value, place: Sequence[Number]) -> Number:
        if not place or not is_array(part):
            return not place and not is_array(part) and same(part, value)
        run = as_run(part)
        deeper = by_sort(lambda inner: holds(inner, place[1:]))
        return branch(is_below(place[0], run.length), lambda: deeper(item_at(run, place[0])), bool)

    def starts_line(pair: tuple[Cell, Value]) -> Number:
        start, run = pair[0], positions(greatest(size, 0))
        steps = tuple(step for step in product((-1, 0, 1), repeat=len(start)) if step > (0,) * len(step))
        return exists(steps, lambda step: every(run, lambda k: holds(array, _moved(start, step, k))))

    return branch(size <= 0, lambda: True, lambda: exists(_placed(array, 0, by_position=True), starts_line))


def _line_in(mask: masks.Mask, shape: Value, size: int) -> Number:
    """For each direction, shift the mask onto itself and keep the bits at which a whole run fits."""
    bits = {cell: at for at, (cell, _) in enumerate(plain.by_position(shape))}
    starts: dict[int, int] = defaultdict(int)
    for first, second, *_ in plain.runs(bits, size):
        starts[bits[second] - bits[first]] |= 1 << bits[first]
    runs = [reduce(and_, (mask >> k * stride for k in range(1, size)), mask & fits) for stride, fits in starts.items()]
    return reduce(or_, runs).any() if runs else False


def square(array: Value, cell: Value) -> Value:
    return tabulate(plain.square, example(array) if is_rigid(type_of(array)) else array, cell)
