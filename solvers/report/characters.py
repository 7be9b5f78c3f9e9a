"""Drawings as lines of characters."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

from modeling.views.drawings import Bar, Chart, Colour, Drawing, Graph, Grid, Lines, Mark, Picture, Table
from solvers.core.figures import DARK_SQUARE, DISCS, LIGHT_SQUARE, figure, ticks
from solvers.report.terminal import Styled, Terminal, aligned, joined, padded, safe, wrapped

_MOST_LINES = 200
_CHART_WIDTH = 100
_BLANK = Mark("")
_CHANGED = Colour("", "#e0c040")


def picture_lines(pictures: Iterable[Picture], terminal: Terminal) -> list[str]:
    """The pictures that fit the terminal, each under its title."""
    shown: list[str] = []
    for picture in pictures:
        lines = list(_lines(picture.drawing, terminal)) if picture.drawing else []
        if len(lines) > _MOST_LINES:
            lines[_MOST_LINES:] = [f"... and {len(lines) - _MOST_LINES:,} more lines"]
        if lines:
            if shown:
                shown.append("")
            if picture.title:
                shown.append(terminal.styled(picture.title, "bold"))
            shown += lines
    return shown


def _lines(drawing: Drawing, terminal: Terminal) -> Iterable[str]:
    match drawing:
        case Grid():
            return _grid(drawing, terminal)
        case Table():
            return _table(drawing, terminal)
        case Chart():
            return _chart(drawing, terminal)
        case Graph():
            return _tour(drawing, terminal) if drawing.is_tour else _graph(drawing, terminal)
        case Lines():
            return drawing.lines


def _filled(colour: Colour | None) -> str:
    return f"{'#ffffff' if colour.is_dark else '#000000'} on {colour.rgb}" if colour else ""


def _style(mark: Mark) -> str:
    return f"{'bold ' * mark.bold}{_filled(mark.colour)}"


def _grid(grid: Grid, terminal: Terminal) -> Iterator[str]:
    margin = max((safe(name).width + 1 for name in grid.rows), default=0)
    box_height, box_width = (step or grid.height + grid.width or 1 for step in grid.boxes or (0, 0))
    shifts, (top, right, bottom, left) = grid.shifts(), grid.edges or (None,) * 4
    flanks = [terminal.styled(f" {edge.name} ", _filled(edge)) if edge else safe("") for edge in (left, right)]
    room = terminal.width - margin - (grid.width - 1) // box_width - sum(flank.width for flank in flanks)
    if not (widths := _column_widths(grid, room)):
        return

    def across(row: int, cells: list[str], between: str, name: str = "", flank: str = "") -> Styled:
        boxes = [joined(*cells[at : at + box_width]) for at in range(0, len(cells), box_width)]
        indent = joined(" " * (shifts[row] * widths[0] // 2 if shifts else 0), padded(flank, flanks[0].width))
        return joined(indent, terminal.styled(padded(name, margin), "dim"), joined(*boxes, between=between))

    def along(row: int, edge: Colour) -> Styled:
        return across(row, [terminal.styled(padded(edge.name, sum(widths), "^"), _filled(edge))], "")

    if top:
        yield along(0, top)
    for row in range(grid.height):
        if row and row % box_height == 0:
            yield across(row, ["─" * width for width in widths], "┼")
        squares: list[str] = [_square(grid, (row, column), width, terminal) for column, width in enumerate(widths)]
        before, after = flanks if row == grid.height // 2 else ("", "")
        yield joined(across(row, squares, "│", grid.rows[row] if grid.rows else "", before), after)
    if grid.columns:
        names = zip(grid.columns, widths, strict=False)
        yield across(-1, [terminal.styled(padded(name, width, "^"), "dim") for name, width in names], " ")
    if bottom:
        yield along(-1, bottom)


def _column_widths(grid: Grid, room: int) -> list[int]:
    """All alike if that fits, or else each as wide as it needs to be. There are none if even that is too wide."""
    needs = [max(safe(name).width, 1) for name in grid.columns or [""] * grid.width]
    for (_, column), mark in grid.marks.items():
        needs[column] = max(needs[column], safe(mark.text).width)
    widest, halves = max(needs, default=1), 2 * grid.width + max(grid.shifts(), default=0)
    width = min(widest + 2 + bool(grid.hexagons), 2 * room // max(halves, 1))
    width -= width % 2 * bool(grid.hexagons)  # a row is shifted by half a cell
    if width >= widest + (widest > 1) and not grid.cards:
        return [width] * grid.width
    spaced = ([need + gap for need in needs] for gap in (2, 1) if not grid.hexagons)
    return next((widths for widths in spaced if sum(widths) <= room), [])


def _square(grid: Grid, cell: tuple[int, int], width: int, terminal: Terminal) -> Styled:
    if cell in grid.holes:
        return padded("", width)
    mark, ground = grid.marks.get(cell, _BLANK), grid.background
    if grid.checkered:
        ground = Colour("", DARK_SQUARE if sum(cell) % 2 else LIGHT_SQUARE)
    if cell in grid.changed:
        ground = _CHANGED
    text, style = mark.text or "·", _style(mark if mark.colour else Mark("", ground, mark.bold))
    if terminal.has_colour and grid.checkered and not mark.text:
        text = " "
    if terminal.has_colour and mark.colour and mark.text in DISCS:
        text, style = DISCS[mark.text], f"{_filled(ground)} {mark.colour.rgb}"
    elif mark.colour and cell in grid.changed:
        style += " bold underline"
    return terminal.styled(padded(text, width, "^"), style)


def _table(table: Table, terminal: Terminal) -> Iterator[str]:
    """A table that is wider than the terminal is continued below."""
    names = [terminal.styled(name, "bold") for name in ("", *table.rows)]
    room = terminal.width - max(name.width for name in names)
    blocks: list[list[list[Styled]]] = []
    used = room
    for heading, marks in zip(table.columns, zip(*table.cells, strict=True), strict=False):
        width = max(safe(text).width for text in (heading, *(mark.text for mark in marks)))
        if used + width + 2 > room:
            blocks, used = [*blocks, []], 0
        used += width + 2
        cells = [terminal.styled(padded(mark.text, width, ">"), _style(mark)) for mark in marks]
        blocks[-1].append([terminal.styled(padded(heading, width, ">"), "bold"), *cells])
    for number, columns in enumerate(blocks):
        if number:
            yield ""
        yield from aligned(list(zip(names, *columns, strict=True)))


def _chart(chart: Chart, terminal: Terminal) -> Iterator[str]:
    low, high = chart.extent
    margin = max((safe(lane).width + 1 for lane in chart.lanes), default=0)
    room = max(min(terminal.width, _CHART_WIDTH) - margin - len(figure(high)), 10)
    scale = room / (high - low)
    if scale >= 1 and high - low >= 1:  # whole columns keep equal bars equal
        wanted = [(safe(bar.mark.text).width + 2) / (bar.end - bar.start) for bar in chart.bars if bar.end > bar.start]
        scale = min(int(scale), math.ceil(max([6, *wanted])))

    def column(value: float) -> int:
        return round((value - low) * scale)

    def fits(bar: Bar) -> bool:
        return safe(bar.mark.text).width + 2 * (not terminal.has_colour) <= column(bar.end) - column(bar.start)

    for lane, bars in (rows := chart.rows()):
        parts, reached = [padded(lane, margin)], 0
        for bar in bars:
            parts += [
                safe(" " * (column(bar.start) - reached)),
                _bar(bar, column(bar.end) - column(bar.start), terminal),
            ]
            reached = column(bar.end)
        yield joined(*parts)
    axis = ""
    for tick in ticks(low, high, max(column(high) // (len(figure(round(high))) + 4), 2)):
        axis = f"{axis:<{column(tick)}}{figure(tick)} "
    yield terminal.styled(" " * margin + axis.rstrip(), "dim")
    for lane, bars in rows:  # the labels that had no room
        missing = [f"{bar.mark.text} at {figure(bar.start)}" for bar in bars if bar.mark.text and not fits(bar)]
        listed = ", ".join(missing) if len(bars) > 1 else bars[0].mark.text * len(missing)
        for number, line in enumerate(wrapped(listed, max(terminal.width - margin - 1, 20))):
            yield joined(padded("" if number or not lane else f"{lane}:", margin + 1), line)


def _bar(bar: Bar, width: int, terminal: Terminal) -> Styled:
    text = safe(bar.mark.text)
    if terminal.has_colour:
        return terminal.styled(padded(text if text.width <= width else "", width, "^"), _style(bar.mark))
    if width < 2:
        return safe("|" * width)
    text = text if text.width <= width - 2 else safe("")
    return joined("[", text, "=" * (width - 2 - text.width), "]")


def _tour(tour: Graph, terminal: Terminal) -> list[str]:
    trips = ([trip[0].tail, *(edge.head for edge in trip)] for trip in tour.trips())
    texts = (" → ".join(tour.nodes[stop].text for stop in stops) for stops in trips)
    return [line for text in texts for line in wrapped(text, terminal.width)]


def _graph(graph: Graph, terminal: Terminal) -> Iterator[str]:
    """The nodes of each colour, or else the neighbours of each bold node, or else of every node."""
    groups: dict[Mark, list[str]] = defaultdict(list)
    for node in graph.nodes:
        if node.colour:
            groups[Mark(node.colour.name, node.colour)].append(node.text)
    if not groups:
        is_plain = not any(node.bold for node in graph.nodes)
        for edge in graph.edges:
            for near, far in ((edge.tail, edge.head), (edge.head, edge.tail)):
                if is_plain or graph.nodes[near].bold:
                    groups[graph.nodes[near]].append(graph.nodes[far].text + (f" ({edge.text})" if edge.text else ""))
    margin = max((safe(mark.text).width + 1 for mark in groups), default=0)
    for mark, members in groups.items():
        heading = terminal.styled(padded(f"{mark.text}:", margin), _style(mark))
        for number, line in enumerate(wrapped(", ".join(members), max(terminal.width - margin - 1, 20))):
            yield joined(" " * margin if number else heading, " ", line)
