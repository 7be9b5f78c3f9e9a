"""A number for each of a game's players, as `values` and evaluations give them."""

from __future__ import annotations

import math

from modeling.errors import SpecError
from modeling.expressions.values import Indexed, Value, describe

PAYOFFS = "payoffs()"


def in_players_order(given: Value, players: tuple[str, ...], may_be_single: bool = False) -> tuple[float, ...]:
    """Where it is indexed by the players' names, they decide. A single number is one's gain and the other's loss."""
    values = dict(zip(given.keys, given, strict=True)) if isinstance(given, Indexed) else given
    if isinstance(values, dict) and values.keys() == set(players):
        values = tuple(map(values.__getitem__, players))
    else:
        values = (given, 0 - given) if may_be_single and isinstance(given, int | float) else given
    if not (isinstance(values, tuple) and len(values) == len(players) and all(map(_is_number, values))):
        note = 'write them in the order of `players`, as in "[... for who in players]"'
        raise SpecError(f"expected a number for each of the {len(players)} players, not {describe(given)}", None, note)
    return tuple(+value for value in values)  # a boolean counts as 0 or 1


def _is_number(value: Value) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)
