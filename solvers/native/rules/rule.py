"""Lowers one rule to two functions: one lists its bindings as records, and one plays a record."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace

from modeling.expressions.nodes import Clause, Constant, Node, Unpack
from modeling.expressions.values import Value
from modeling.rules.rules import Rule
from solvers.native.rules import code, control, statements
from solvers.native.rules.analysis import facts, live_before
from solvers.native.rules.code import placed
from solvers.native.rules.control import Register, provided, shifted, when
from solvers.native.rules.expressions import Frame, Program
from solvers.native.rules.flow import Deposits
from solvers.native.rules.indexing import fixed_items
from solvers.native.rules.inference import joined, type_of
from solvers.native.rules.labels import key_of_label
from solvers.native.rules.numbers import GREATEST, Flag, Int, Number, assumed, equals, negation, nonzero, require
from solvers.native.rules.slicing import Slice
from solvers.native.rules.state import ChangingState, State
from solvers.native.rules.types import NOTHING, Ints, Reals, Type
from solvers.native.rules.values import choose, number, tabulate
from solvers.native.rules.ways import Bindings, ways_of

# A record holds the move's cost or weight, the number of its rule, and those bindings that playing it needs.
AMOUNT = Reals()
NUMBER = Ints(0, 2**15 - 1, 2)
NUMBER_AT = AMOUNT.size
BINDINGS_AT = NUMBER_AT + NUMBER.size
LABEL_KEY = Ints(0, GREATEST, 8)  # with hidden state, it ends the record of a player's move


def record_at(records: str, position: Number) -> str:
    return shifted(records, position * record_size())


def label_key_at(record: str) -> str:
    return shifted(record, record_size() - LABEL_KEY.size)


def record_size() -> Number:
    """A constant, which is defined once all the rules are lowered."""
    return Int(code.emit("load i64, ptr @record_size"), 1, 2**24)


def player(program: Program, value: Value) -> Number:
    """The number of a player."""
    found = tabulate(lambda name: program.players.index(name) if name in program.players else -1, value)
    require(found >= 0)
    return assumed(found, 0, len(program.players) - 1)


def needed_bindings(rule: Rule) -> list[str]:
    """Those that its records hold."""
    live = live_before(rule.do, facts(rule.ensure, rule.priority, rule.next).locals_read)
    return [name for name in rule.bound if name in live]


class LoweredRule:
    def __init__(self, program: Program, rule: Rule, number_: int, keys_labels: bool) -> None:
        self._program, self.rule, self.number = program, rule, number_
        self.has_label_key = keys_labels and not rule.is_chance
        self._read_after = facts(rule.ensure, rule.priority, rule.next).locals_read
        self._needed = needed_bindings(rule)
        self.bindings: Type = NOTHING
        self.most = 0
        """The most bindings that one position can have."""
        self.priority = 0 if rule.priority is None else _constant(rule.priority)
        """None when it has to be worked out for each move."""
        is_plain = not (rule.amount or self.has_label_key)
        self.ways = ways_of(program, f"masks{number_}", _guarded_clauses(rule), self._needed) if is_plain else None
        self._write_list()
        self._write_play()

    def list(self, state: str, records: str, room: Number) -> Number:
        """Record the bindings that pass `for` and `when`, and count them. It stops when they fill the room."""
        return control.call(f"list{self.number}", state, records, room)

    def play(self, state: str, record: str, after: str, priority: str | None = None, is_trial: bool = False) -> Number:
        """Play a record. Given a place for its priority, also say whether it passes `ensure`.

        After a trial, the position may lack what neither of those reads.
        """
        return control.call(f"play{self.number}", state, record, after, priority or "null", is_trial)

    def record(self, address: str, bound: Value, amount: Number = 1, label_key: Number = 0) -> None:
        AMOUNT.store(address, amount)
        NUMBER.store(shifted(address, NUMBER_AT), self.number)
        self.bindings.store(shifted(address, BINDINGS_AT), bound)
        if self.has_label_key:
            LABEL_KEY.store(label_key_at(address), label_key)

    def _write_list(self) -> None:
        rule, program = self.rule, self._program
        with code.function(program.module, f"internal i64 @list{self.number}(ptr noalias %state, ptr %out, i64 %room)"):
            count, record, deposits = Register(), code.reserve(8), Deposits()
            code.write(f"store ptr %out, ptr {record}")

            def offer(frame: Frame) -> None:
                amount = number(frame.value(rule.amount)) if rule.amount else 1
                require(amount >= 0)
                bound = tuple(frame.names[name] for name in self._needed)
                key = key_of_label(frame, rule) if self.has_label_key else 0
                provided(not rule.is_chance or nonzero(amount), lambda: deposits.make((bound, amount, key)))

            def store(move: Value) -> None:
                address = code.emit(f"load ptr, ptr {record}")
                self.record(address, *move)
                code.write(f"store ptr {record_at(address, 1)}, ptr {record}")
                count.add(1)
                with when(equals(count.get(), Int("%room"))):
                    control.give(count.get())

            try:
                frame = Frame(program, State(program.layout, "%state"))
                if self.ways:
                    Bindings(self.ways, frame.state).each(lambda bound: deposits.make((bound,)))
                else:
                    frame.loops(_guarded_clauses(rule), offer, facts(rule.amount))
                control.give(count.get())
            finally:
                self.most = deposits.most
                self.bindings = joined(type_of(deposit.value[0]) for deposit in deposits.made)
                deposits.settle(store)

    def _write_play(self) -> None:
        rule, program = self.rule, self._program
        parameters = "ptr noalias %before, ptr noalias %record, ptr noalias %after, ptr noalias %priority, i64 %trial"
        with code.function(program.module, f"internal i64 @play{self.number}({parameters})"):
            bound = self.bindings.load(shifted("%record", BINDINGS_AT))
            state = ChangingState(
                State(program.layout, "%before"), "%after", facts(rule.ensure).variables, bool(program.players)
            )
            is_new = Flag(code.emit("icmp ne ptr %priority, null"))
            values = self.ways.values(*bound) if self.ways else fixed_items(bound)
            frame = Frame(program, state, names=dict(zip(self._needed, values, strict=True)))
            with closing(Slice(rule, f"sliced{self.number}", Int("%trial", 0, 1))) as frame.slice:
                statements.run(frame, rule.do, self._read_after)
            if rule.ensure:
                with when(is_new):
                    provided(negation(frame.test(rule.ensure)), lambda: control.give(False))
            state.check_domains()
            if self.priority is None and rule.priority:
                with when(is_new):
                    Reals().store("%priority", frame.value(rule.priority))
            if rule.next:
                with placed(rule.next):
                    state.set_mover(player(program, frame.value(rule.next)))
            elif program.players and not rule.is_chance:
                players = len(program.players)
                state.set_mover(1 - state.mover() if players == 2 else choose(state.mover(), [*range(1, players), 0]))
            control.give(True)


def _guarded_clauses(rule: Rule) -> tuple[Clause, ...]:
    """`when` is one more filter on the last clause, so a rule without any gets a clause with one turn."""
    if not rule.when:
        return rule.clauses
    at = rule.when.text, rule.when.index
    *outer, last = rule.clauses or [Clause(*at, Unpack(*at, ()), Constant(*at, ((),)), ())]
    return (*outer, replace(last, filters=(*last.filters, rule.when)))


def _constant(node: Node) -> float | None:
    return node.value if isinstance(node, Constant) and isinstance(node.value, int | float) else None
