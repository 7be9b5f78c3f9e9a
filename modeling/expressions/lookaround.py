"""The builtins that look at other positions of a game: `mobility` one move on, and `before` one move back.

Each is an `Apply` whose first argument is a `Variable` of the same name, so what uses one is seen to read the state.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from modeling.errors import SpecError
from modeling.expressions import sequences
from modeling.expressions.nodes import Apply, Call, Define, Tree, located, parts

if TYPE_CHECKING:
    from modeling.expressions.evaluator import Names, Run, State
    from modeling.expressions.values import Value

MOBILITY = "mobility()"
"""In a state: a function from a player to the states after that player's legal moves."""
BEFORE = "before()"
"""In a state: the state one move earlier."""
SPELLINGS: dict[str, Callable[..., object]] = {"mobility": lambda player, amount=1: None, "before": lambda x: None}
BEYOND_THE_STATE = frozenset(["stuck", MOBILITY, BEFORE])


def before(previous: Run, value: Run) -> Run:
    return lambda names, state: value(names, previous(names, state))


def mobility(node: Apply, successors: Run, player: Run, amount: Run = lambda names, state: 1) -> Run:
    def run(names: Names, state: State) -> Value:
        try:
            states = successors(names, state)(player(names, state))
            return sequences.total(tuple([amount(names, after) for after in states]))
        except SpecError as error:
            raise located(error, node, names) from None

    return run


def hindsight(*trees: Tree) -> int:
    """How many moves back the trees look."""

    @cache
    def of(tree: Tree | Define) -> int:
        match tree:
            case Define():
                return max(map(of, tree.body), default=0)
            case Apply(function=function, arguments=(_, value)) if function == BEFORE:
                return of(value) + 1
            case Apply(function=function, arguments=(_, player, amount)) if function == MOBILITY:
                return max(of(player), of(amount) - 1)
        return max([of(tree.define) if isinstance(tree, Call) else 0, *map(of, parts(tree))])

    return max(map(of, trees), default=0)


def of_one_position(tree: Tree) -> None:
    """Searches remember what a position is worth, so that may not depend on how it was reached."""
    if hindsight(tree):
        note = "it belongs in the amount of `mobility`, or in an agent's `prefer` or `extend`"
        raise SpecError("this uses `before` where no move has just been made", tree.place, note)
