"""The legal moves of a group of rules: all of them, whether there is any, and a random one."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby

from solvers.native.rules import code, control
from solvers.native.rules.code import Block, emit
from solvers.native.rules.control import RealRegister, Register, leave_if, loop, shifted, when
from solvers.native.rules.expressions import Program
from solvers.native.rules.numbers import Int, Number, assumed, equals, is_below, negation, word
from solvers.native.rules.rule import AMOUNT, BINDINGS_AT, NUMBER, NUMBER_AT, LoweredRule, record_at, record_size
from solvers.native.rules.state import State
from solvers.native.rules.ways import Bindings

_ROOM = Int("%room", 1, 2**32)
_SCRAMBLER = 0xD1342543DE82EF95


def by_rule(rules: Sequence[LoweredRule], record: str, body: Callable[[LoweredRule], Number]) -> Number:
    """Do something with the rule that made a record."""
    number, result = NUMBER.load(shifted(record, NUMBER_AT)), Register()
    for rule in rules:
        with when(len(rules) == 1 or equals(number, rule.number)):
            result.set(body(rule))
    return result.get(0, 2**32)


class Group:
    """Rules that compete by priority: a spec's `moves`, its `chance` or its `backward`."""

    def __init__(self, program: Program, name: str, rules: Sequence[LoweredRule]) -> None:
        self._program, self._name, self.rules = program, name, rules
        self._is_ranked = all(rule.priority is not None for rule in rules)
        self._order = sorted(rules, key=lambda rule: -(rule.priority or 0)) if self._is_ranked else rules
        self._define("legal", "", self._write_legal)
        self._define("any", "", self._write_any)
        self._define("random", ", ptr %after, i64 %bits", self._write_random)

    def legal(self, state: str, records: str, room: Number) -> Number:
        """Record the legal moves, and count them."""
        return control.call(f"{self._name}.legal", state, records, room) if self.rules else 0

    def any(self, state: str, records: str, room: Number) -> Number:
        """Not 0 if there is a move, be it a faulty one."""
        return control.attempt(f"{self._name}.any", state, records, room) if self.rules else False

    def random(self, state: str, records: str, room: Number, after: str, bits: Number) -> Number:
        """Play the move that 63 random bits pick, if there is any."""
        return control.call(f"{self._name}.random", state, records, room, after, bits) if self.rules else False

    def _define(self, name: str, parameters: str, body: Callable[[], object]) -> None:
        signature = f"internal i64 @{self._name}.{name}(ptr %state, ptr %out, i64 %room{parameters})"
        with code.function(self._program.module, signature):
            body()

    def _listed(self, rule: LoweredRule, start: Number) -> Number:
        """Record a rule's bindings after so many others, and give the new count.

        A full row is a fault, whose code is minus the row's address.
        """
        count = start + rule.list("%state", record_at("%out", start), _ROOM - start)
        with when(count >= _ROOM):
            code.fault(emit(f"sub i64 0, {emit('ptrtoint ptr %out to i64')}"))
        return count

    def _write_legal(self) -> None:
        count, best, priority = Register(), RealRegister(-math.inf), RealRegister()
        trial = code.reserve(self._program.layout.size)

        def sift(rule: LoweredRule, start: Number, at: Number) -> None:
            record = record_at("%out", start + at)
            priority.set(rule.priority or 0)
            is_tried = rule.rule.ensure or rule.priority is None
            with when(rule.play("%state", record, trial, priority.address, is_trial=True) if is_tried else True):
                with when(priority.get() > best.get()):
                    best.set(priority.get())
                    count.set(0)
                with when(equals(priority.get(), best.get())):
                    code.copy(record_at("%out", count.get(0, 2**32)), record, word(record_size()))
                    count.add(1)

        def keep_if_legal(rule: LoweredRule, start: Number, at: Number) -> None:
            with when(
                rule.play("%state", record := record_at("%out", start + at), trial, priority.address, is_trial=True)
            ):
                code.copy(record_at("%out", count.get(0, 2**32)), record, word(record_size()))
                count.add(1)

        for rule in self._order:
            with when(rule.priority is None or best.get() <= rule.priority):
                end = self._listed(rule, start := count.get(0, 2**32))
                if not self._is_ranked:
                    over(end - start, partial(sift, rule, start))
                    continue
                over(end - start, partial(keep_if_legal, rule, start)) if rule.rule.ensure else count.set(end)
                with when(count.get() > start):
                    best.set(rule.priority)
        control.give(count.get())

    def _write_any(self) -> None:
        """The first binding is nearly always legal, so it is tried before the others are listed."""
        priority, trial = RealRegister(), code.reserve(self._program.layout.size)

        def try_out(rule: LoweredRule, at: Number) -> None:
            with when(
                not rule.rule.ensure
                or rule.play("%state", record_at("%out", at), trial, priority.address, is_trial=True)
            ):
                control.give(True)

        for rule in self.rules:
            with when(rule.list("%state", "%out", 1)):
                try_out(rule, 0)
                if rule.rule.ensure:
                    over(self._listed(rule, 0), partial(try_out, rule))
        control.give(False)

    def _write_random(self) -> None:
        if self._is_ranked and not any(rule.rule.is_chance for rule in self.rules):
            for _, (*rules,) in groupby(self._order, lambda rule: rule.priority):
                is_counted = any(rule.ways for rule in rules) and all(
                    rule.ways or not rule.rule.ensure for rule in rules
                )
                if is_counted:
                    self._draw_once(rules)
                if not is_counted or any(rule.rule.ensure for rule in rules):
                    self._draw_until_legal(rules)
            control.give(False)
        count = self.legal("%state", "%out", _ROOM)
        with when(negation(count)):
            control.give(False)
        is_chance = any(rule.rule.is_chance for rule in self.rules)
        record = record_at("%out", _by_weight(count) if is_chance else _scaled(Int("%bits"), count))
        control.give(by_rule(self.rules, record, lambda rule: rule.play("%state", record, "%after")))

    def _draw_once(self, rules: Sequence[LoweredRule]) -> None:
        """The first draw of `_draw_until_legal`, without listing the bindings that bitboards can count."""
        state, priority, listed = State(self._program.layout, "%state"), RealRegister(), 0
        sources: list[tuple[Number, Bindings | Number]] = []
        for rule in rules:
            if rule.ways:
                sources.append(((bindings := Bindings(rule.ways, state)).count(), bindings))
            else:
                start, listed = listed, assumed(self._listed(rule, listed), 0, 2**32)
                sources.append((listed - start, start))
        n = _scaled(Int("%bits"), sum(count for count, _ in sources))
        for rule, (count, source) in zip(rules, sources, strict=True):
            with when(is_below(n, count)):
                if isinstance(source, Bindings):
                    rule.record(record := code.reserve(BINDINGS_AT + rule.bindings.size), source.nth(n))
                else:
                    record = record_at("%out", source + n)
                with when(rule.play("%state", record, "%after", priority.address)):
                    control.give(True)
            n = n - count

    def _draw_until_legal(self, rules: Sequence[LoweredRule]) -> None:
        """Drawing among the bindings, and striking out those that fail `ensure`, is uniform over the legal moves."""
        count, bits, priority = Register(), Register(Int("%bits")), RealRegister()
        for rule in rules:
            count.set(self._listed(rule, count.get(0, 2**32)))

        def turn(done: Block) -> None:
            leave_if(negation(left := count.get(0, 2**32)), done)
            record = record_at("%out", _scaled(bits.get(), left))
            with when(by_rule(rules, record, lambda rule: rule.play("%state", record, "%after", priority.address))):
                control.give(True)
            code.copy(record, record_at("%out", left - 1), word(record_size()))
            count.add(-1)
            bits.set(Int(emit(f"lshr i64 {word(scrambled(bits.get()))}, 1")))

        loop(1, turn)


def over(count: Number, body: Callable[[Number], object]) -> None:
    """A loop over records. Their number is bounded by their room, so its turns need not be counted."""
    counter = Register()

    def turn(done: Block) -> None:
        leave_if(counter.get() >= count, done)
        counter.add(1)
        body(counter.get(1, 2**32) - 1)

    loop(1, turn)


def scrambled(number: Number, other: Number = 0) -> Number:
    """A hash of one or two words: the halves of a wide product, folded together."""
    both = emit(f"xor i64 {word(number)}, {word(other)}")
    salted = emit(f"xor i64 {both}, {_SCRAMBLER >> 3}")
    wide = emit(f"mul i128 {emit(f'zext i64 {salted} to i128')}, {_SCRAMBLER}")
    high = emit(f"trunc i128 {emit(f'lshr i128 {wide}, 64')} to i64")
    return Int(emit(f"xor i64 {high}, {emit(f'trunc i128 {wide} to i64')}"))


def _scaled(bits: Number, count: Number) -> Number:
    """As `primitives.scaled`."""
    a, b = (emit(f"zext i64 {each} to i128") for each in (emit(f"shl i64 {word(bits)}, 1"), word(count)))
    product = emit(f"lshr i128 {emit(f'mul i128 {a}, {b}')}, 64")
    return Int(emit(f"trunc i128 {product} to i64"), 0, 2**32)


def _by_weight(count: Number) -> Number:
    """The first record at which the running weight passes a random share of the total."""
    total, running, passed = RealRegister(), RealRegister(), Register()
    over(count, lambda at: total.set(total.get() + AMOUNT.load(record_at("%out", at))))
    share = Int("%bits", 0, 2**63 - 1) // 2**10 / 2.0**53 * total.get()

    def weigh(at: Number) -> None:
        running.set(running.get() + AMOUNT.load(record_at("%out", at)))
        passed.add(running.get() <= share)

    over(count - 1, weigh)
    return passed.get(0, 2**32)
