"""Lowers the result of an `end` rule."""

from __future__ import annotations

from modeling.expressions.values import Value
from modeling.rules.game import shares
from modeling.rules.rules import Ending
from solvers.native.rules.code import placed
from solvers.native.rules.expressions import Frame
from solvers.native.rules.flow import branch, by_sort
from solvers.native.rules.indexing import item
from solvers.native.rules.inference import as_run, example
from solvers.native.rules.numbers import Number, equals, require
from solvers.native.rules.operators import is_sequence, same
from solvers.native.rules.rule import player
from solvers.native.rules.values import choose, number


def payoffs(frame: Frame, ending: Ending) -> list[Number]:
    """In the players' order."""
    players, node = frame.program.players, ending.winner or ending.value or ending.values
    assert node
    with placed(node):
        result = frame.value(node)
        if ending.value:
            return [number(result), 0 - number(result)]
        if ending.values:
            return [_payoff(result, players, at) for at in range(len(players))]
        rows = [*(shares(winner, len(players)) for winner in range(len(players))), (0,) * len(players)]
        row = branch(same(result, "draw"), lambda: len(players), lambda: player(frame.program, result))
        return [number(choose(row, column)) for column in zip(*rows, strict=True)]


@by_sort
def _payoff(values: Value, players: tuple[str, ...], at: int) -> Number:
    if not is_sequence(values):
        is_named = isinstance(named := values if isinstance(values, dict) else example(values), dict)
        require(is_named and named.keys() == set(players))
        return number(item(values, players[at]))
    run = as_run(values)
    require(equals(run.length, len(players)))
    return number(item(run, players[at]) if set(run.keys or ()) == set(players) else run.item(at))
