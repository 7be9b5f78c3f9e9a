"""The builtins on grids. Row 0 is on top."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import chain, product, takewhile

from modeling.errors import SpecError
from modeling.expressions.arithmetic import candidates, compared_with
from modeling.expressions.indexing import index, position
from modeling.expressions.membership import index_of
from modeling.expressions.sequences import hashable
from modeling.expressions.values import (
    LEAVES,
    Cell,
    Column,
    Undefined,
    Value,
    check_length,
    depth_of,
    describe,
    is_array,
    items_of,
    keys_of,
    walked,
    whole,
)
from modeling.meter import METER

_LARGEST_BOARD = 4096


def _paths(array: Value, leaf_depth: int) -> Iterator[tuple[Value, ...]]:
    for key, item in zip(keys_of(array), array, strict=True):
        if is_array(item) and depth_of(item) > leaf_depth:
            yield from ((key, *path) for path in _paths(item, leaf_depth))
        else:
            yield (key,)


def cells(array: Value, leaf_depth: int = 0) -> tuple[Value, ...]:
    """All indices: cells, or single indices where there is one dimension."""
    if isinstance(array, dict):
        return tuple(array)
    if not leaf_depth and _is_board(array):
        METER.charge(sum(widths := tuple(map(len, array))))
        return _board_cells(widths)
    found = []
    for path in _paths(items_of(array), leaf_depth):
        found.append(Cell(path) if len(path) > 1 else path[0])
        METER.charge(1)
        check_length(len(found))
    return tuple(found)


def _is_board(array: Value) -> bool:
    """Whether it is a small array of two dimensions, each indexed from 0."""
    if type(array) is not tuple or set(map(type, array)) != {tuple} or sum(map(len, array)) > _LARGEST_BOARD:
        return False
    return LEAVES.issuperset(map(type, chain.from_iterable(array)))


@lru_cache(maxsize=32)
def _board_cells(widths: tuple[int, ...]) -> tuple[Cell, ...]:
    return tuple(Cell((row, column)) for row, width in enumerate(widths) for column in range(width))


def find(array: Value, value: Value) -> Value:
    if isinstance(array, str) and isinstance(value, str) and value in array:
        return array.index(value)
    index = index_of(array, value, candidates)
    if index and index.items is array and type(array) in (tuple, Column) and value in index.first:
        return index.first[value]
    items = candidates(array, value)
    places = keys_of(array) if items is array else cells(array, depth_of(value))
    for cell, item in zip(places, compared_with(value, items), strict=False):
        if item == value:
            return cell
    raise Undefined(f"`find` met {describe(value)} nowhere")


def inside(array: Value, cell: Value) -> bool:
    for key in cell if isinstance(cell, tuple) else [cell]:
        if type(key) is int and type(array) is tuple:
            if not 0 <= key < len(array):
                return False
            array = array[key]
            continue
        keys = array if isinstance(array, dict) else keys_of(items_of(array))
        if (whole(key, "this index") if isinstance(keys, range) else hashable(key)) not in keys:
            return False
        array = index(array, key)
    return True


def shifted(cell: Value, step: Value) -> Value:
    if not (isinstance(cell, tuple) or isinstance(step, tuple)):
        return whole(cell, "a cell") + whole(step, "a step")
    if not (isinstance(cell, tuple) and isinstance(step, tuple) and len(cell) == len(step)):
        raise SpecError(f"{describe(step)} is not a step from {describe(cell)}")
    if len(cell) == 2 and type(cell[0]) is type(cell[1]) is type(step[0]) is type(step[1]) is int:
        return Cell((cell[0] + step[0], cell[1] + step[1]))
    return Cell(whole(a, "a coordinate") + whole(b, "a step") for a, b in zip(cell, step, strict=True))


def by_position(array: Sequence[Value]) -> Iterator[tuple[tuple[int, ...], Value]]:
    for at, item in enumerate(array):
        yield from (((at, *path), leaf) for path, leaf in by_position(item)) if is_array(item) else [((at,), item)]


def sides(array: Sequence[Value]) -> list[tuple[int, int]]:
    """The pairs of items that touch by a side, by their positions once the array is flattened."""
    places = {cell: at for at, (cell, _) in enumerate(by_position(array))}
    METER.charge(len(places))
    return [
        (at, places[beside])
        for cell, at in places.items()
        for axis in range(len(cell))
        if (beside := (*cell[:axis], cell[axis] + 1, *cell[axis + 1 :])) in places
    ]


def runs(cells: Collection[tuple[int, ...]], length: Value) -> Iterator[list[tuple[int, ...]]]:
    """Every straight run of so many of these cells, in any number of dimensions."""
    size = whole(length, "the length of a line")
    if size <= 0:
        yield []
    for start in cells if 0 < size <= len(cells) else ():
        METER.charge(3 ** len(start))
        for step in product((-1, 0, 1), repeat=len(start)):
            if step > (0,) * len(step):
                ahead = (tuple(a + k * b for a, b in zip(start, step, strict=True)) for k in range(size))
                if len(run := list(takewhile(cells.__contains__, ahead))) == size:
                    yield run


def line(array: Value, value: Value, length: Value) -> bool:
    held = {cell for cell, item in by_position(items_of(array)) if item == value}
    return next(runs(held, length), None) is not None


def ray(array: Value, cell: Value, step: Value, through: Value = None, limit: Value = None) -> tuple[Value, ...]:
    if shifted(cell, step) == cell:
        raise Undefined("a ray's step cannot be zero")
    most = None if limit is None else whole(limit, "a ray's limit")
    found: list[Value] = []
    while (most is None or len(found) < most) and inside(array, cell := shifted(cell, step)):
        found.append(cell)
        if through is not None and index(array, cell) != through:
            break
    return tuple(found)


def region(array: Value, cell: Value, steps: Value) -> tuple[Value, ...]:
    """The cell and those joined to it, in the order of `cells`."""
    held = index(array, cell)
    frontier = [Cell(cell) if isinstance(cell, tuple) else cell]
    found = set(frontier)
    for reached in frontier:
        for step in walked(steps):
            near = shifted(reached, step)
            if near not in found and inside(array, near) and index(array, near) == held:
                found.add(near)
                frontier.append(near)
    return tuple(sorted(found))


def square(array: Value, cell: Value) -> str:
    if not isinstance(cell, tuple) or len(cell) != 2:
        raise SpecError(f"`square` needs a row and a column, not {describe(cell)}")
    rows = items_of(array)
    row = position(rows, cell[0])
    return file_name(position(items_of(rows[row]), cell[1])) + str(len(rows) - row)


def file_name(column: int) -> str:
    """a to z, then aa, as spreadsheets go on."""
    return (file_name(column // 26 - 1) if column >= 26 else "") + chr(ord("a") + column % 26)
