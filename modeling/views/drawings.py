"""What a view comes to for one solution or position: plain shapes and text, with no expressions left in them."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

Cell: TypeAlias = tuple[int, int]

EMPTY_WORDS = frozenset(["empty", "none", "nobody", "blank", "gap", "free", "space", "vacant"])
"""What specs call a cell that holds nothing."""


class Colour(NamedTuple):
    """`name` is the value that the colour stands for, and `rgb` is written `#rrggbb`."""

    name: str
    rgb: str

    @property
    def is_dark(self) -> bool:
        red, green, blue = bytes.fromhex(self.rgb[1:])
        return 0.299 * red + 0.587 * green + 0.114 * blue < 140


class Numeral(str):
    """Text that spells a number, which a spreadsheet should hold as one."""

    @property
    def number(self) -> float:
        return int(self) if self.lstrip("-").isdigit() else float(self)


class Mark(NamedTuple):
    """How one cell, piece, bar or node looks."""

    text: str
    colour: Colour | None = None
    bold: bool = False


class Grid(NamedTuple):
    """Squares, of which those that hold something are in `marks`. `boxes` is the size of the blocks ruled apart."""

    height: int
    width: int
    marks: dict[Cell, Mark]
    rows: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    boxes: tuple[int, int] | None = None
    checkered: bool = False
    background: Colour | None = None
    hexagons: str | None = None
    """Which way the rows are shifted, if the cells are hexagons."""
    edges: tuple[Colour | None, ...] = ()
    """The colours of the top, right, bottom and left sides."""
    holes: frozenset[Cell] = frozenset()
    """The cells that are no part of the board."""
    cards: bool = False
    changed: frozenset[Cell] = frozenset()
    """What the last move did."""
    affected: frozenset[Cell] = frozenset()
    """Those of `changed` that followed from putting one piece down, like the discs that it turns over."""

    def shifts(self) -> list[int]:
        """How far each row lies to the right, in half cells."""
        rows = range(self.height)
        match self.hexagons:
            case "right":
                return list(rows)
            case "left":
                return list(reversed(rows))
            case "odd" | "even":
                return [(row + (self.hexagons == "even")) % 2 for row in rows]
        return [0] * self.height


class Table(NamedTuple):
    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: list[list[Mark]]
    changed: frozenset[Cell] = frozenset()


class Bar(NamedTuple):
    lane: str
    start: float
    end: float
    mark: Mark


class Chart(NamedTuple):
    """Bars along one axis, in lanes: a Gantt chart, or a bar chart when each has its own lane and starts at 0."""

    bars: list[Bar]
    changed: frozenset[int] = frozenset()
    """Positions in `bars`."""
    span: tuple[float, float] | None = None
    """What the axis covers, where several charts share one."""

    @property
    def lanes(self) -> list[str]:
        return list(dict.fromkeys(bar.lane for bar in self.bars))

    @property
    def extent(self) -> tuple[float, float]:
        if self.span:
            return self.span
        low = min((bar.start for bar in self.bars), default=0)
        high = max((bar.end for bar in self.bars), default=0)
        return low, high if high > low else low + max(1, abs(low))

    def rows(self) -> list[tuple[str, list[Bar]]]:
        """Each lane's bars in order, on as many rows as it takes to keep them apart. Only its first row is named."""
        lanes: dict[str, list[list[Bar]]] = {lane: [] for lane in self.lanes}
        for bar in sorted(self.bars, key=lambda bar: (bar.start, bar.end)):
            if free := next((row for row in lanes[bar.lane] if row[-1].end <= bar.start), None):
                free.append(bar)
            else:
                lanes[bar.lane].append([bar])
        return [("" if at else lane, row) for lane, rows in lanes.items() for at, row in enumerate(rows)]


class Edge(NamedTuple):
    """Joins two nodes, given by their positions in the graph's list."""

    tail: int
    head: int
    text: str = ""


class Graph(NamedTuple):
    """`points` has an (x, y) for each node, with y upwards, or is empty. A tour's edges are in travelling order."""

    nodes: list[Mark]
    edges: list[Edge]
    points: list[tuple[float, float]]
    is_tour: bool = False
    depot: int | None = None
    changed: frozenset[int] = frozenset()
    """Positions in `nodes`."""

    def trips(self) -> list[list[Edge]]:
        """A tour's edges, parted where one does not follow on from the last, and at the depot."""
        trips: list[list[Edge]] = []
        for edge in self.edges:
            if not trips or edge.tail != trips[-1][-1].head or edge.tail == self.depot:
                trips.append([])
            trips[-1].append(edge)
        return trips


class Lines(NamedTuple):
    lines: list[str]
    changed: frozenset[int] = frozenset()


Drawing: TypeAlias = Grid | Table | Chart | Graph | Lines


class Picture(NamedTuple):
    """A view's title and drawing. There is no drawing when it would be too large to read."""

    title: str
    drawing: Drawing | None
