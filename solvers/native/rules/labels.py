"""Lowers a move's label to its `label_key`, piece by piece, without ever making the text."""

from __future__ import annotations

from collections.abc import Sequence

from modeling.expressions.nodes import Apply, Node
from modeling.expressions.text import formatted
from modeling.expressions.values import Value
from modeling.rules.label_keys import BASE, polynomial
from modeling.rules.rules import Rule
from solvers.native.rules.code import emit, placed
from solvers.native.rules.control import Register, provided, repeat, when
from solvers.native.rules.expressions import Frame
from solvers.native.rules.flow import each
from solvers.native.rules.numbers import GREATEST, Int, Number, word
from solvers.native.rules.values import Run, is_constant, possibilities, tabulate

_TABULATED = 4096  # a number with more possible values is spelled digit by digit
_DIGITS = 19


def key_of_label(frame: Frame, rule: Rule) -> Number:
    text = _Text()
    if rule.label is None:
        text.add(str(rule.name))
        for name in rule.bound:
            text.add(" ")
            text.add(frame.names[name])
    else:
        with placed(rule.label):
            for part in _arguments(rule.label, "join"):
                text.add(*map(frame.value, _arguments(part, "format")))
    return _wrapping("and", text.hashed.get(), GREATEST)


def _arguments(node: Node, function: str) -> Sequence[Node]:
    """Of a call of this function. Any other node stands for itself."""
    return node.arguments if isinstance(node, Apply) and node.function == function else [node]


class _Text:
    def __init__(self) -> None:
        self.hashed = Register()

    def add(self, value: Value, style: Value = "") -> None:
        """As `{value:style}` shows it."""
        if style == "" and isinstance(value, Int) and possibilities(value) > _TABULATED:
            self._add_digits(value)
        elif style == "" and isinstance(value, Run | tuple) and not is_constant(value):
            self._add_items(value)
        else:
            self._append(*tabulate(lambda *field: tuple(map(_signed, polynomial(formatted(*field)))), value, style))

    def _add_items(self, sequence: Value) -> None:
        is_begun = Register()

        def add_item(item: Value) -> None:
            with when(is_begun.get(0, 1)):
                self.add(", ")
            is_begun.set(1)
            self.add(item)

        self.add("(")
        each(sequence, add_item)
        self.add(")")

    def _add_digits(self, number: Int) -> None:
        provided(number < 0, lambda: self.add("-"))
        left, digits, power = Register(number), Register(), Register(1)
        provided(number < 0, lambda: left.set(_wrapping("sub", 0, number)))

        def add_digit(place: Number) -> None:
            with when(_wrapping("or", left.get(), place < 1)):
                character = _wrapping("add", _wrapping("urem", left.get(), 10), ord("0"))
                digits.set(_wrapping("add", digits.get(), _wrapping("mul", character, power.get())))
                power.set(_wrapping("mul", power.get(), BASE))
                left.set(_wrapping("udiv", left.get(), 10))

        repeat(_DIGITS, add_digit)
        self._append(digits.get(), power.get())

    def _append(self, hashed: Number, power: Number) -> None:
        self.hashed.set(_wrapping("add", _wrapping("mul", self.hashed.get(), power), hashed))


def _wrapping(operation: str, a: Number, b: Number) -> Int:
    return Int(emit(f"{operation} i64 {word(a)}, {word(b)}"))


def _signed(number: int) -> int:
    return number - (number >> 63 << 64)
