"""What each kind of view draws."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import partial

from modeling import limits
from modeling.errors import SpecError
from modeling.expressions.evaluator import Names
from modeling.expressions.values import Value, describe, is_array, items_of, keys_of, number, spelled, whole
from modeling.views.drawings import Bar, Cell, Chart, Colour, Drawing, Edge, Graph, Grid, Lines, Mark, Table
from modeling.views.reading import Reading, TooLarge, text_of, within_limit


def _grid(view: Reading) -> Grid:
    rows, columns, marks = view.get("grid", partial(_cells, view))
    if not columns:
        return _squares(view, 1, len(rows), {(0, at): row[0] for at, row in enumerate(marks)})
    placed = {(r, c): mark for r, row in enumerate(marks) for c, mark in enumerate(row)}
    return _squares(view, len(rows), len(columns), placed)


def _board(view: Reading) -> Grid:
    height, width = view.get("board", _size)
    if (
        height * width if view.written.cards else max(height, width)
    ) > limits.DRAWN_MARKS:  # an empty place is drawn too
        raise TooLarge
    on_board = partial(_cell, height, width)
    marks = dict(view.each(lambda names: (view.get("at", on_board, names=names), view.mark(names, "●"))))
    return _squares(view, height, width, marks)


def _squares(view: Reading, height: int, width: int, marks: dict[Cell, Mark]) -> Grid:
    holes = view.get("holes", lambda cells: frozenset(_cell(height, width, cell) for cell in items_of(cells)), ())
    return Grid(
        height,
        width,
        {cell: mark for cell, mark in marks.items() if mark.text and cell not in holes},
        view.get("rows", partial(_headings, height)),
        view.get("columns", partial(_headings, width)),
        view.get("boxes", _size) if view.written.boxes else None,
        view.written.checkered,
        view.view.palette.colour(view.written.background or False),
        view.written.hexagons,
        view.get("edges", partial(_sides, view)) if view.written.edges else (),
        holes,
        view.written.cards,
    )


def _cell(height: int, width: int, value: Value) -> Cell:
    row, column = (whole(part, "a row or column") for part in _pair(value, "(row, column)"))
    if not (0 <= row < height and 0 <= column < width):
        raise SpecError(f"({row}, {column}) is off the {height} by {width} board", None, "the first cell is (0, 0)")
    return row, column


def _sides(view: Reading, value: Value) -> tuple[Colour | None, ...]:
    if not isinstance(value, tuple) or len(value) not in (2, 4):
        forms = "(top and bottom, left and right) or (top, right, bottom, left)"
        raise SpecError(f"expected the colours of {forms}, not {describe(value)}")
    return tuple(map(view.view.palette.colour, value)) * (4 // len(value))


def _table(view: Reading) -> Table:
    rows, columns, marks = view.get("table", partial(_cells, view))
    columns = columns or [""]
    return Table(
        view.get("rows", partial(_headings, len(rows)), tuple(rows)),
        view.get("columns", partial(_headings, len(columns)), tuple(columns)),
        marks,
    )


def _cells(view: Reading, array: Value) -> tuple[list[Value], list[Value], list[list[Mark]]]:
    """The indices of the rows and of the columns, and the marks. An array of one dimension has no columns."""
    if len(rows := _entries(array)) > view.most_cells:
        raise TooLarge
    is_flat = not all(is_array(row) or isinstance(row, dict) for row in rows.values())
    cells = {key: {0: row} if is_flat else _entries(row) for key, row in rows.items()}
    columns = list(dict.fromkeys(column for row in cells.values() for column in row))
    if len(rows) * len(columns) > view.most_cells:
        raise TooLarge

    def mark(row: Value, column: Value) -> Mark:
        if column not in cells[row]:
            return Mark("")
        return view.mark({"row": row, "column": column, "value": cells[row][column]}, cells[row][column])

    return list(rows), [] if is_flat else columns, [[mark(row, column) for column in columns] for row in rows]


def _gantt(view: Reading) -> Chart:
    def bar(names: Names) -> Bar:
        start, end = view.get("gantt", _interval, names=names)
        label = view.get("label", spelled, _bound(names), names)
        return Bar(view.get("lane", str, label, names), start, end, view.mark(names, label, label))

    return Chart(view.each(bar))


def _bars(view: Reading) -> Chart:
    def bar(names: Names) -> Bar:
        length, lane = view.get("bars", _real, names=names), view.get("lane", str, _bound(names), names)
        return Bar(lane, min(length, 0), max(length, 0), view.mark(names, f"{length:.12g}", "blue"))

    return Chart(view.each(bar))


def _graph(view: Reading) -> Graph:
    edges = view.get("graph", lambda listed: within_limit(map(_edge, items_of(listed))))
    nodes = view.get("nodes", lambda listed: within_limit(map(_node, items_of(listed))), ())
    return _network(view, [*nodes, *(node for edge in edges for node in edge[:2])], edges, is_tour=False)


def _tour(view: Reading) -> Graph:
    """With a depot, each node that is nobody's successor starts a route from there."""
    depot = view.get("depot", _node)
    successors = view.get("tour", lambda array: _successors(array, depot))
    followers, left = set(successors.values()), dict(successors)
    firsts = [] if depot is None else [node for node in successors if node not in followers]
    steps: list[tuple[Value, Value, str]] = []
    for node in (*firsts, *successors):
        if depot is not None and node in left and node not in followers:
            steps.append((depot, node, ""))
        while node in left:
            steps.append((node, node := left.pop(node), ""))
    tour = _network(view, successors if depot is None else [depot, *successors], steps, is_tour=True)
    return tour._replace(depot=None if depot is None else 0)


def _network(view: Reading, nodes: Iterable[Value], edges: list[tuple[Value, Value, str]], is_tour: bool) -> Graph:
    order = {node: at for at, node in enumerate(dict.fromkeys(nodes))}
    points = [view.get("at", _point, (), {"node": node}) for node in order]
    return Graph(
        [view.mark({"node": node}, node) for node in order],
        [Edge(order[tail], order[head], text) for tail, head, text in edges],
        [point for point in points if point] if all(points) else [],
        is_tour,
    )


def _text(view: Reading) -> Lines:
    texts = view.each(lambda names: view.get("text", str, names=names))
    return Lines([line for text in texts for line in text.splitlines()])


KINDS: dict[str, Callable[[Reading], Drawing]] = {
    "grid": _grid,
    "board": _board,
    "table": _table,
    "gantt": _gantt,
    "bars": _bars,
    "graph": _graph,
    "tour": _tour,
    "text": _text,
}


def _bound(names: Names) -> str:
    return " ".join(map(spelled, names.values()))


def _entries(array: Value) -> dict[Value, Value]:
    if not isinstance(array, tuple | dict):
        raise SpecError(f"expected an array, not {describe(array)}")
    return array if isinstance(array, dict) else dict(zip(keys_of(array), array, strict=True))


def _headings(count: int, value: Value) -> tuple[str, ...]:
    """Any that are left over are dropped, so that one alphabet serves boards of several sizes."""
    names = tuple(map(text_of, () if value is None else items_of(value)[:count]))
    return names + ("",) * (count - len(names)) if names else ()


def _pair(value: Value, form: str) -> tuple[Value, Value]:
    if not isinstance(value, tuple) or len(value) != 2:
        raise SpecError(f"expected {form}, not {describe(value)}")
    return value[0], value[1]


def _size(value: Value) -> Cell:
    rows, columns = (whole(part, "a size") for part in _pair(value, "(rows, columns)"))
    if min(rows, columns) < 0:
        raise SpecError(f"a size cannot be negative, but this is ({rows}, {columns})")
    return rows, columns


def _real(value: Value) -> float:
    if not math.isfinite(real := float(number(value, "a length or a coordinate"))):
        raise SpecError(f"{real} cannot be drawn")
    return real


def _interval(value: Value) -> tuple[float, float]:
    start, end = map(_real, _pair(value, "(start, end)"))
    if end < start:
        raise SpecError(f"this bar ends at {end:g}, before its start at {start:g}", None, "write (start, end)")
    return start, end


def _point(value: Value) -> tuple[float, float] | None:
    if value == ():
        return None
    x, y = map(_real, _pair(value, "(x, y)"))
    return x, y


def _node(value: Value) -> Value:
    try:
        hash(value)
    except TypeError:
        raise SpecError(f"a node is a number, a symbol or a cell, not {describe(value)}") from None
    return value


def _edge(value: Value) -> tuple[Value, Value, str]:
    parts = tuple(value.values()) if isinstance(value, dict) else value
    if not isinstance(parts, tuple) or len(parts) < 2:
        raise SpecError(f"an edge is two nodes and perhaps a label, not {describe(value)}")
    return _node(parts[0]), _node(parts[1]), " ".join(map(spelled, parts[2:]))


def _successors(array: Value, depot: Value) -> dict[Value, Value]:
    successors = _entries(array)
    for node, following in within_limit(successors.items()):
        if _node(following) not in successors and following != depot:
            message = f"a tour holds each node's successor, but {spelled(node)} goes to {describe(following)}"
            raise SpecError(message, None, "if routes end there, name it under `depot`")
    return successors
