"""Instances in the format of TSPLIB, with distances as Reinelt's "TSPLIB 95" defines them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from modeling.errors import SpecError, did_you_mean
from modeling.formats.lines import Line, check_size, lines_of
from modeling.source import Place, Source
from modeling.spec.values import number

_Floats = NDArray[np.float64]
_Points = tuple[tuple[int | Fraction, ...], ...]

_KEYWORDS = (
    *("NAME", "TYPE", "COMMENT", "DIMENSION", "EDGE_WEIGHT_TYPE", "EDGE_WEIGHT_FORMAT", "NODE_COORD_TYPE"),
    *("DISPLAY_DATA_TYPE", "NODE_COORD_SECTION", "EDGE_WEIGHT_SECTION", "DISPLAY_DATA_SECTION"),
    *("CAPACITY", "VEHICLES", "DEMAND_SECTION", "DEPOT_SECTION"),
)


def _nearest(lengths: _Floats) -> _Floats:
    return np.floor(lengths + 0.5)


def _squares(a: _Floats, b: _Floats) -> Any:
    return ((a - b) ** 2).sum(axis=-1)


def _radians(degrees_and_minutes: _Floats) -> Any:
    degrees = np.trunc(degrees_and_minutes)
    return 3.141592 * (degrees + 5 * (degrees_and_minutes - degrees) / 3) / 180  # the standard's own pi


def _geographical(a: _Floats, b: _Floats) -> Any:
    (latitude, longitude), (latitudes, longitudes) = _radians(a), _radians(b).T
    q1, q2, q3 = np.cos(longitude - longitudes), np.cos(latitude - latitudes), np.cos(latitude + latitudes)
    return np.floor(6378.388 * np.arccos(np.clip(((1 + q1) * q2 - (1 - q1) * q3) / 2, -1, 1)) + 1)


# From one point to all points.
_METRICS: dict[str, Callable[[_Floats, _Floats], _Floats]] = {
    **dict.fromkeys(("EUC_2D", "EUC_3D"), lambda a, b: _nearest(np.sqrt(_squares(a, b)))),
    **dict.fromkeys(("MAN_2D", "MAN_3D"), lambda a, b: _nearest(abs(a - b).sum(axis=-1))),
    **dict.fromkeys(("MAX_2D", "MAX_3D"), lambda a, b: _nearest(abs(a - b).max(axis=-1))),
    "CEIL_2D": lambda a, b: np.ceil(np.sqrt(_squares(a, b))),
    "ATT": lambda a, b: np.ceil(np.sqrt(_squares(a, b) / 10)),
    "GEO": _geographical,
}

# The rows and columns that the weights fill, in order. A triangle by columns is the other triangle by rows.
_LAYOUTS: dict[str, Callable[[int], Any]] = {
    "FULL_MATRIX": lambda n: np.divmod(np.arange(n * n), n),
    **dict.fromkeys(("UPPER_ROW", "LOWER_COL"), lambda n: np.triu_indices(n, 1)),
    **dict.fromkeys(("LOWER_ROW", "UPPER_COL"), lambda n: np.tril_indices(n, -1)),
    **dict.fromkeys(("UPPER_DIAG_ROW", "LOWER_DIAG_COL"), np.triu_indices),
    **dict.fromkeys(("LOWER_DIAG_ROW", "UPPER_DIAG_COL"), np.tril_indices),
}


@dataclass
class _Entry:
    """A keyword's line, what follows its colon, and the lines of numbers under it."""

    line: Line
    value: str
    rows: list[Line] = field(default_factory=list)


class _Instance(dict[str, _Entry]):
    def __init__(self, source: Source) -> None:
        self.source = source
        section = None
        for line in lines_of(source, comments=("#",)):
            if section and not line.words[0][0].isalpha():
                section.rows.append(line)
                continue
            word, *value = re.split(r" ?: ?| ", " ".join(line.words), maxsplit=1)
            if (keyword := word.upper()) == "EOF":
                break
            if keyword not in _KEYWORDS:
                raise SpecError(f"the keyword '{word}' is not supported", line.place(), did_you_mean(word, _KEYWORDS))
            if keyword in self and keyword != "COMMENT":
                raise line.error(f"{keyword} is repeated")
            self[keyword] = _Entry(line, "".join(value).upper())
            section = self[keyword] if keyword.endswith("_SECTION") else None

    def __missing__(self, keyword: str) -> _Entry:
        raise SpecError(f"the file has no {keyword}", Place(self.source, 0))

    def amount(self, keyword: str) -> int | Fraction:
        if (value := number(self[keyword].value)) is None:
            raise self[keyword].line.error(f"{keyword} is a number")
        return value

    def choice(self, keyword: str, *choices: str) -> str:
        entry = self[keyword]
        if (value := entry.value.partition(" ")[0]) not in choices:
            raise SpecError(f"{keyword} '{value}' is not supported", entry.line.place(), f"use {', '.join(choices)}")
        return value


def read_distances(source: Source) -> dict[str, Any]:
    """`distance`, a matrix with zeros on its diagonal; and each city's `position` as (x, y), if the file has them.

    A file of deliveries gives other params: see `_deliveries`.
    """
    instance = _Instance(source)
    kind = instance.choice("TYPE", "TSP", "ATSP", "CVRP", "ACVRP") if "TYPE" in instance else ""
    dimension = instance["DIMENSION"]
    if not re.fullmatch(r"0*[1-9][0-9]{0,17}", dimension.value):
        raise dimension.line.error("DIMENSION is the number of cities")
    size = int(dimension.value)
    check_size(size * size, f"the distances between {size:,} cities", dimension.line.place())
    metric = instance.choice("EDGE_WEIGHT_TYPE", "EXPLICIT", *_METRICS)
    axes = 3 if metric.endswith("3D") else 2
    if metric == "EXPLICIT":
        distance = _explicit(instance, size)
    else:
        distance = _measured(instance["NODE_COORD_SECTION"], size, axes, metric)
    np.fill_diagonal(distance, 0)
    position: _Points = ()
    if "DISPLAY_DATA_SECTION" in instance:
        position = _points(instance["DISPLAY_DATA_SECTION"], size, 2)
    elif "NODE_COORD_SECTION" in instance:
        points = _points(instance["NODE_COORD_SECTION"], size, axes)
        position = tuple(point[::-1] if metric == "GEO" else point[:2] for point in points)
    if kind.endswith("CVRP") or "DEMAND_SECTION" in instance:
        return _deliveries(instance, distance, position)
    return {"distance": tuple(tuple(row.tolist()) for row in distance), "position": position}


def _deliveries(instance: _Instance, distance: NDArray[np.int64], position: _Points) -> dict[str, Any]:
    """The depot comes first. Unless the file limits the vehicles, there is one for each customer."""
    size, depot = len(distance), 1
    if "DEPOT_SECTION" in instance:
        section = instance["DEPOT_SECTION"]
        depots = [city for row in section.rows for city in row.integers() if city != -1]
        if len(depots) != 1 or not 1 <= (depot := depots[0]) <= size:
            raise section.line.error(f"expected one depot, a city from 1 to {size}")
    order = sorted(range(size), key=lambda city: city != depot - 1)
    demands = _points(instance["DEMAND_SECTION"], size, 1, "demand")
    return {
        "dist": tuple(tuple(row.tolist()) for row in distance[np.ix_(order, order)]),
        "demand": tuple(demands[city][0] for city in order),
        "capacity": instance.amount("CAPACITY"),
        "vehicles": instance.amount("VEHICLES") if "VEHICLES" in instance else size - 1,
        "position": position and tuple(position[city] for city in order),
    }


def _explicit(instance: _Instance, size: int) -> NDArray[np.int64]:
    layout, section = instance.choice("EDGE_WEIGHT_FORMAT", *_LAYOUTS), instance["EDGE_WEIGHT_SECTION"]
    weights = [weight for row in section.rows for weight in row.integers()]
    rows, columns = _LAYOUTS[layout](size)
    if len(weights) != len(rows):
        raise section.line.error(f"{layout} for {size} cities has {len(rows)} weights, but {len(weights)} follow")
    distance = np.zeros((size, size), np.int64)
    distance[columns, rows] = weights  # the mirror image, which a full matrix overwrites
    distance[rows, columns] = weights
    return distance


def _measured(section: _Entry, size: int, axes: int, metric: str) -> NDArray[np.int64]:
    points = np.array(_points(section, size, axes), float)
    if abs(points).max() > 2**53:
        raise section.line.error("the coordinates are too large to measure exactly")
    return np.array([_METRICS[metric](point, points).astype(np.int64) for point in points])


def _points(section: _Entry, size: int, axes: int, what: str = "") -> _Points:
    points = {}
    for row in section.rows:
        if len(row.words) != 1 + axes:
            raise row.error(f"expected a city's number and its {what or f'{axes} coordinates'}")
        city, *point = _numbers(row)
        if city not in range(1, size + 1) or city in points:
            raise row.error(f"cities count from 1 to {size}, each once")
        points[city] = tuple(point)
    if len(points) != size:
        raise section.line.error(f"DIMENSION is {size}, but {len(points)} cities follow")
    return tuple(points[city] for city in sorted(points))


def _numbers(row: Line) -> Iterator[int | Fraction]:
    for index, word in enumerate(row.words):
        try:
            value = number(word)
        except SpecError as error:
            raise error.at(row.place(index)) from None
        if value is None:
            raise row.error(f"expected a number, found '{word[:40]}'", index)
        yield value
