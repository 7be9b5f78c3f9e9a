"""Lowers what gives a number for each player."""

from __future__ import annotations

from modeling.expressions.values import Value
from solvers.native.rules.flow import by_sort
from solvers.native.rules.indexing import item
from solvers.native.rules.inference import as_run, example
from solvers.native.rules.numbers import Number, equals, require
from solvers.native.rules.operators import is_number, is_sequence
from solvers.native.rules.values import number


@by_sort
def in_players_order(values: Value, players: tuple[str, ...], may_be_single: bool = False) -> tuple[Number, ...]:
    if is_number(values):
        require(may_be_single)
        return number(values), 0 - number(values)
    if not is_sequence(values):
        named = values if isinstance(values, dict) else example(values)
        require(isinstance(named, dict) and named.keys() == set(players))
        return tuple(number(item(values, player)) for player in players)
    run = as_run(values)
    require(equals(run.length, len(players)))
    is_named = set(run.keys or ()) == set(players)
    return tuple(number(item(run, player) if is_named else run.item(at)) for at, player in enumerate(players))
