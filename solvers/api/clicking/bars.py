"""The clicks of a move in a bar chart: the bars that its rule binds, by their number or their lane."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from modeling.rules.model import Move
from modeling.views.drawings import Chart, Picture
from solvers.api.clicking.effects import Effect, Route, Spot


def bar_routes(pictures: Sequence[Picture], moves: Sequence[Move], effects: Sequence[Effect]) -> list[list[Route]]:
    """For the moves of one rule. A binding is believed if every move changes its bar."""
    for number, (_, chart) in enumerate(pictures):
        if not isinstance(chart, Chart):
            continue
        lanes = [bar.lane for bar in chart.bars]
        changes = [effect.changed_bars(number, chart) for effect in effects]
        readings: list[Callable[[object], int]] = [partial(_nth, 0), partial(_nth, 1), partial(_named, lanes)]
        routes: list[list[int]] = [[] for _ in moves]
        for name in moves[0].bindings:
            for read in readings:
                bars = [read(move.bindings[name]) for move in moves]
                if all(bar in changed - set(route) for bar, changed, route in zip(bars, changes, routes, strict=True)):
                    routes = [[*route, bar] for route, bar in zip(routes, bars, strict=True)]
                    break
        if routes[0]:
            return [[tuple(Spot(number, (bar,)) for bar in route)] for route in routes]
    return [[] for _ in moves]


def _named(lanes: list[str], value: object) -> int:
    return lanes.index(str(value)) if lanes.count(str(value)) == 1 else -1


def _nth(first: int, value: object) -> int:
    return value - first if isinstance(value, int) else -1
