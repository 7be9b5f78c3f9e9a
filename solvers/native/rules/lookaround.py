"""Lowers what looks beyond the state of one position: `stuck`, `mobility` and `before`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from modeling.expressions.nodes import Node
from modeling.expressions.values import Value
from solvers.native.rules import code
from solvers.native.rules.code import NotLowered
from solvers.native.rules.context import SPARE_ROWS
from solvers.native.rules.control import repeat
from solvers.native.rules.expressions import Frame, Program
from solvers.native.rules.flow import Body, Stream, branch
from solvers.native.rules.moves import Group, by_rule
from solvers.native.rules.numbers import Number, assumed, negation
from solvers.native.rules.rule import player, record_at
from solvers.native.rules.sequences import total
from solvers.native.rules.state import State


@dataclass(frozen=True)
class Moment:
    """A position in a line of play."""

    program: Program
    moves: Group
    chance: Group
    spare: Callable[[int], tuple[str, Number]]
    """A spare row of records, and its room."""
    state: Callable[[int], State]
    """The position so many moves back."""
    rows_in_use: int = 0
    """Each `mobility` that this lies inside holds a row."""

    def is_stuck(self) -> Number:
        listing = self.state(0).address, *self._free_row()
        return branch(self.chance.any(*listing), bool, lambda: negation(self.moves.any(*listing)))

    def before(self, frame: Frame, value: Node) -> Value:
        return replace(self, state=lambda back: self.state(back + 1))._seen_from(frame).value(value)

    def mobility(self, frame: Frame, who: Node, amount: Node | None = None) -> Number:
        supposed, after, (records, room) = self._new_state(), self._new_state(), self._free_row()
        code.copy(supposed.address, self.state(0).address, self.program.layout.size)
        supposed.set_mover(player(self.program, frame.value(who)))
        most = min(sum(rule.most for rule in self.moves.rules), 2**31)
        count = assumed(self.moves.legal(supposed.address, records, room), 0, most)
        if amount is None:
            return count
        later = replace(
            self, state=lambda back: self.state(back - 1) if back else after, rows_in_use=self.rows_in_use + 1
        )

        def visit(body: Body, move: Number) -> None:
            record = record_at(records, move)
            by_rule(self.moves.rules, record, lambda rule: rule.play(supposed.address, record, after.address))
            body(later._seen_from(frame).value(amount))

        return total(Stream(lambda body: repeat(count, lambda move: visit(body, move))))

    def _seen_from(self, frame: Frame) -> Frame:
        return replace(frame, state=self.state(0), stuck=self.is_stuck, moment=self)

    def _new_state(self) -> State:
        return State(self.program.layout, code.reserve(self.program.layout.size))

    def _free_row(self) -> tuple[str, Number]:
        if self.rows_in_use == SPARE_ROWS:
            raise NotLowered(f"this looks more than {SPARE_ROWS} moves ahead")
        return self.spare(self.rows_in_use)
