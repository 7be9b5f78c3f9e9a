"""The clicks of each legal move.

Cells that a rule binds are believed if its moves change them in the picture. The rest is read off the changes alone.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from math import prod
from typing import Any, NamedTuple

from modeling.rules.model import Move, Position
from modeling.views.drawings import Chart, Graph, Grid, Mark, Picture, Table
from solvers.api.clicking.bars import bar_routes
from solvers.api.clicking.effects import Effect, Route, Spot, amount, is_counter, marks_of
from solvers.api.clicking.piles import piles_of

_SAMPLE = 16  # of a rule's moves, to test a reading of its bindings
_MOST_DRAWN = 200_000  # cells, in the pictures after all of a rule's moves

Reading = Callable[[Move], Spot | None]


class Clicks(NamedTuple):
    routes: list[Route]
    """Any of them makes the move. There is none if it has no cell, and several moves may share one."""
    piece: Mark | None = None
    """What the move leaves on its last cell, where that tells it from another with the same route."""
    piles: tuple[tuple[Spot, ...], ...] = ()
    """Where pieces are stacked: for each click of the route, all the cells that stand for it."""


def clicks_for(moves: Sequence[Move], draw: Callable[[Position], Sequence[Picture]]) -> list[Clicks]:
    """For the legal moves of one position."""
    if not moves:
        return []
    position = moves[0].before
    pictures = draw(position)
    before = marks_of(pictures)
    # With the mover kept, a view from the mover's side does not turn round.
    effects = [Effect(before, partial(draw, move.after._replace(mover=position.mover))) for move in moves]
    routes: list[list[Route]] = []
    for _, group in groupby(zip(moves, effects, strict=True), lambda pair: pair[0].rule):
        rule = _RuleClicks(pictures, *zip(*group, strict=True))
        found = rule.routes()
        routes += found if any(found) or rule.is_large else bar_routes(pictures, rule.moves, rule.effects)
    routes = _most_telling(routes, effects)
    if moves[0].model.spec.kind == "search":
        routes = _without_common_end(routes)
    shared = Counter(route for own in routes for route in own)
    piles = piles_of([route for own in routes for route in own], pictures)
    return [
        Clicks(
            own,
            effect.becomes(own[0][-1]) if own and shared[own[0]] > 1 else None,
            tuple(piles[spot] for spot in own[0]) if own and piles else (),
        )
        for own, effect in zip(routes, effects, strict=True)
    ]


class _RuleClicks:
    """The moves of one rule are made in one way, so each says something about the others."""

    def __init__(self, pictures: Sequence[Picture], moves: Sequence[Move], effects: Sequence[Effect]) -> None:
        self.pictures, self.moves, self.effects = pictures, moves, effects
        self.sample = list(zip(moves, effects, strict=True))[:: -(-len(moves) // _SAMPLE)]
        self.sizes = {number: size for number, picture in enumerate(pictures) if (size := _size(picture))}
        bars = sum(len(drawing.bars) for _, drawing in pictures if isinstance(drawing, Chart))
        self.is_large = len(moves) * (bars + sum(map(prod, self.sizes.values()))) > _MOST_DRAWN

    def routes(self) -> list[list[Route]]:
        readings, has_more = self._bound_cells()
        if not readings and not self.is_large and all(cards := list(map(self._from_hand, self.effects))):
            return cards if _differ(cards) else [[] for _ in cards]
        if not readings and self._sows():
            return _sowing(self.effects)
        readings = readings or self._numbered_cell()
        if len(readings) > 1:
            return [[route] if route else [] for route in self._through(readings)]
        if readings:
            spots = zip(map(readings[0], self.moves), self.effects, strict=True)
            is_plain = not has_more and not any(effect.carried for _, effect in self.sample)
            return [[] if not at else [(at,) if is_plain else _around(at, effect, has_more)] for at, effect in spots]
        return [[] for _ in self.moves] if self.is_large else self._named_pieces() or self._inferred()

    def _named_pieces(self) -> list[list[Route]]:
        """For a rule that binds only names, of which the first is written on a piece that the move changes."""
        marks = {spot: mark.text for spot, mark in marks_of(self.pictures).items() if spot.picture in self.sizes}
        counts = Counter(marks.values())
        spots = {text: spot for spot, text in marks.items() if counts[text] == 1}
        routes = []
        for move, effect in zip(self.moves, self.effects, strict=True):
            names = [name for name in move.bindings.values() if isinstance(name, str)]
            if not names or len(names) < len(move.bindings) or spots.get(names[0]) not in effect.changed:
                return []
            routes.append(tuple(spots[name] for name in names if name in spots))
        return [[route] for route in routes] if len(set(routes)) == len(routes) else []

    def _inferred(self) -> list[list[Route]]:
        """A table keeps the score, and is left out, unless it is the only board and the rule has a choice."""
        if any(effect.scatters for effect in self.effects):
            return [[] for _ in self.moves]
        changes = Counter(spot for effect in self.effects for spot in effect.changed)
        is_board = self.moves[0].bindings and not any(isinstance(drawing, Grid | Graph) for _, drawing in self.pictures)
        tables = {at for at, (_, drawing) in enumerate(self.pictures) if isinstance(drawing, Table) and not is_board}
        found = (_from_changes(effect, changes) for effect in self.effects)
        routes = [[route for route in own if route[0].picture not in tables] for own in found]
        return self._dropping(routes) if _differ(routes) else [[] for _ in routes]

    def _is_borne_out(self, reading: Reading) -> bool:
        return all(reading(move) in effect.changed for move, effect in self.sample)

    def _bound_cells(self) -> tuple[list[Reading], bool]:
        """The bindings that are cells, alone or as a row and a column, and whether the rule binds anything else."""
        found: list[Reading] = []
        names, has_more = list(self.moves[0].bindings), False
        while names:
            ways = [(names[:count], first, at) for count in (1, 2) for first in (0, 1) for at in self.sizes]
            if way := next((way for way in ways if self._is_borne_out(partial(_cell, *way))), None):
                found.append(partial(_cell, *way))
            has_more |= way is None
            names = names[len(way[0]) if way else 1 :]
        return found, has_more

    def _numbered_cell(self) -> list[Reading]:
        """For a rule that binds one number, which counts the cells row by row."""
        if len(self.moves) > 1 and len(self.moves[0].bindings) == 1:
            ways: list[Reading] = [partial(_nth, n, at, size[1]) for n in (0, 1) for at, size in self.sizes.items()]
            return [way for way in ways if self._is_borne_out(way)][:1]
        return []

    def _through(self, readings: list[Reading]) -> list[Route]:
        """A piece is picked up first, and a cell that it only passes over needs no click."""
        routes = [tuple(spot for spot, _ in groupby(read(move) for read in readings) if spot) for move in self.moves]
        ends = [(route[0], route[-1]) if len(route) > 2 else route for route in routes]
        routes = ends if len(set(ends)) == len(set(routes)) else routes
        if self.is_large:
            return routes
        pairs = zip(routes, (effect.carried for effect in self.effects), strict=True)
        return [route[::-1] if route[::-1] in carried and route not in carried else route for route, carried in pairs]

    def _sows(self) -> bool:
        """Whether its moves take from counters and give to others, as in mancala, rather than move numbered tiles."""
        effects = [effect for _, effect in self.sample]
        marks = (mark for e in effects for spot in e.changed for mark in (e.was(spot), e.becomes(spot)))
        if self.is_large or not all(effect.lowered for effect in effects) or not all(map(is_counter, marks)):
            return False
        return any(effect.taken() for effect in effects)

    def _from_hand(self, effect: Effect) -> list[Route]:
        """The card that is played, and not those that close up behind it. A row beside a board is a hand too."""
        grids = {at: grid for at, (_, grid) in enumerate(self.pictures) if isinstance(grid, Grid)}
        hands = [at for at, grid in grids.items() if grid.cards or (grid.height == 1 and len(grids) > 1)]
        far = (way for way in effect.carried if way[0].distance(way[1]) > 1 and effect.keeps_text(*way))
        played = [source for source, _ in far if source.picture in hands]
        played = played or [spot for hand in hands for spot in effect.taken(hand)]
        shown = (spot for spot in effect.filled if spot.picture in hands and grids[spot.picture].cards)
        return [(spot,) for spot in played or (twin for spot in shown for twin in effect.twins(spot))]

    def _dropping(self, routes: list[list[Route]]) -> list[list[Route]]:
        """A piece that is given only its column falls to its cell, so the whole column makes the move."""
        offsets = set()
        for move, own in zip(self.moves, routes, strict=True):
            match list(move.bindings.values()), own:
                case [int(number)], [(Spot(picture, (_, column)),)]:
                    offsets.add((picture, number - column))
                case _:
                    return routes
        (picture, offset), *others = offsets
        if others or offset not in (0, 1) or not any(own[0][0].at[0] for own in routes):
            return routes
        rows = range(self.sizes[picture][0])
        columns = [[(Spot(picture, (row, own[0][0].at[1])),) for row in rows] for own in routes]
        return [list(dict.fromkeys([*own, *column])) for own, column in zip(routes, columns, strict=True)]


def _differ(routes: list[list[Route]]) -> bool:
    """A cell that all the moves share chooses none of them."""
    return len(routes) == 1 or any(own != routes[0] for own in routes)


def _size(picture: Picture) -> tuple[int, int] | None:
    match drawing := picture.drawing:
        case Grid():
            return drawing.height, drawing.width
        case Table():
            return len(drawing.rows), len(drawing.columns)
    return None


def _cell(names: list[str], first: int, picture: int, move: Move) -> Spot | None:
    values: list[Any] = [move.bindings[name] for name in names]
    match values:
        case [(int(row), int(column))] | [int(row), int(column)]:
            return Spot(picture, (row - first, column - first))
    return None


def _nth(first: int, picture: int, width: int, move: Move) -> Spot | None:
    [number] = move.bindings.values()
    return Spot(picture, divmod(number - first, width)) if isinstance(number, int) and width else None


def _around(spot: Spot, effect: Effect, has_more: bool) -> Route:
    """The rule binds this one cell. With a direction or the like, it is one end of a piece's way."""
    others = [other for other in effect.changed if other != spot]
    if not others or (len(others) > 1 and not has_more):
        return (spot,)
    if ways := [way for way in effect.carried if spot in way]:
        return min(ways, key=lambda way: way[0] != spot)
    return (spot, max(others, key=spot.distance)) if has_more and amount(effect.was(spot)) else (spot,)


def _sowing(effects: Sequence[Effect]) -> list[list[Route]]:
    """The counter that is taken from. Where it goes is clicked only if there is a choice."""
    alone = [effect.lowered[0] for effect in effects if len(effect.lowered) == 1]
    rows = {spot.at[0] for spot in alone}

    def routes(effect: Effect) -> Iterator[Route]:
        for spot in [spot for spot in effect.lowered if spot.at[0] in rows] or effect.lowered:
            others = [other for other in effect.changed if other != spot]
            yield (spot, *others) if len(others) == 1 and alone.count(spot) > 1 else (spot,)

    return [list(routes(effect)) for effect in effects]


def _from_changes(effect: Effect, changes: Counter[Spot]) -> list[Route]:
    """`changes` has how many of the rule's moves change each cell."""
    changed, lowered, filled = effect.changed, effect.lowered, effect.filled
    if len(changed) <= 1:
        return [tuple(changed)] if changed else []
    if effect.carried:
        return effect.carried
    if len(changed) == 2 and len(lowered) == 1:
        return [(lowered[0], changed[changed[0] == lowered[0]])]
    if len(filled) == 1:
        return [(filled[0],)]
    if len(changed) == len(filled) == 2:
        return [tuple(changed), tuple(changed[::-1])]
    return [(spot,) for spot in _least(changed, changes.__getitem__)]  # as the corner of a bite in Chomp


def _most_telling(routes: list[list[Route]], effects: Sequence[Effect]) -> list[list[Route]]:
    """Of several routes, those that fewest other moves have; then the piece that pushes; then the rarer piece."""
    shared = Counter(route for own in routes for route in own)

    def best(own: list[Route], effect: Effect) -> list[Route]:
        own = _least(own, shared.__getitem__)
        if len(own) > 1 and all(route in effect.carried for route in own):
            arrivals = {route[-1] for route in effect.carried}
            return _least(own, lambda route: (route[0] in arrivals, effect.rarity(route[0])))
        return own

    return list(map(best, routes, effects))


def _without_common_end(routes: list[list[Route]]) -> list[list[Route]]:
    """Where every piece would go to the same gap, clicking the piece is enough."""
    every = [route for own in routes for route in own]
    if len(routes) > 1 and all(len(route) == 2 for route in every) and len({route[1] for route in every}) == 1:
        return [[route[:1] for route in own] for own in routes]
    return routes


def _least(items: Iterable[Any], key: Callable[[Any], Any]) -> list[Any]:
    keyed = [(key(item), item) for item in items]
    least = min((rank for rank, _ in keyed), default=None)
    return [item for rank, item in keyed if rank == least]
