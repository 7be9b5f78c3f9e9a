"""LLVM's IR as text: a module, and the body of one of its functions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any

import numpy as np

from solvers.native.compiler.values import Type, Value, integer, literal, part_types, tuple_of
from solvers.native.layout import ArrayKind


class Module:
    def __init__(self) -> None:
        self.parts: dict[str, None] = {}
        self.has_short_loops = False
        self._names: dict[tuple[str, str], str] = {}

    def __str__(self) -> str:
        return "\n".join([*self.parts, *(f"{name} = {content}" for (_, content), name in self._names.items())])

    def constant(self, thing: Any) -> Value:
        if isinstance(thing, tuple):
            return tuple_of([self.constant(each) for each in thing])
        if not isinstance(thing, np.ndarray):
            return literal(thing)
        escaped = "".join(f"\\{byte:02x}" for byte in thing.tobytes())
        address = self.table(f'[{thing.nbytes} x i8] c"{escaped}", align 8')
        return Value(ArrayKind(thing.dtype, thing.ndim), (address, *map(str, thing.shape)))

    def table(self, content: str) -> str:
        return self._named("@table", f"private unnamed_addr constant {content}")

    def apart(self, region: str) -> str:
        """Tells LLVM that a load or store touches no other region, so that fields can stay in registers."""
        root = self._named("!", '!{!"regions"}')
        kind = self._named("!", f'!{{!"{region}", {root}, i64 0}}')
        return "!tbaa " + self._named("!", f"!{{{kind}, {kind}, i64 0}}")

    def loop_advice(self) -> str:
        """For the jump that closes a loop."""
        if not self.has_short_loops:
            return ""
        advice = '!{!"llvm.loop.unroll.runtime.disable"}, !{!"llvm.loop.isvectorized", i32 1}'
        own = f"!{len(self._names)}"  # LLVM wants a loop's node to begin with itself
        return ", !llvm.loop " + self._named("!", f"distinct !{{{own}, {advice}}}")

    def _named(self, prefix: str, content: str) -> str:
        return self._names.setdefault((prefix, content), f"{prefix}{len(self._names)}")


class Body:
    """Blocks, by their labels. Instructions go to the end of the block `at`."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self._numbers = count()
        self._blocks: dict[str, list[str]] = {}
        self._prologue: list[str] = []
        self.at = self.block()

    def define(self, signature: str, attributes: str = "") -> None:
        lines = [f"define {signature} {attributes} nounwind {{", *self._prologue, "br label %b0"]
        for label, instructions in self._blocks.items():
            lines += [f"{label}:", *instructions]
        self.module.parts["\n".join([*lines, "}"])] = None

    def block(self) -> str:
        self._blocks[label := f"b{next(self._numbers)}"] = []
        return label

    def write(self, line: str) -> None:
        self._blocks[self.at].append(line)

    def register(self) -> str:
        return f"%v{next(self._numbers)}"

    def emit(self, instruction: str) -> str:
        self.write(f"{(register := self.register())} = {instruction}")
        return register

    def external(self, result: str, name: str, *arguments: str) -> str:
        """Call a function of LLVM or of C's library. Each argument is a type and an operand."""
        kinds = ", ".join(argument.partition(" ")[0] for argument in arguments)
        self.module.parts[f"declare {result} @{name}({kinds})"] = None
        return self.call(result, f"@{name}", ", ".join(arguments))

    def call(self, result: str, function: str, arguments: str) -> str:
        instruction = f"call {result} {function}({arguments}) nounwind"
        if result != "void":
            return self.emit(instruction)
        self.write(instruction)
        return ""

    def jump(self, label: str) -> None:
        self.write(f"br label %{label}")

    def fork(self, bit: str, yes: str, no: str) -> None:
        self.write(f"br i1 {bit}, label %{yes}, label %{no}")

    def variable(self, kind: Type) -> Value:
        """Room on the stack, which LLVM turns into registers. The parts are addresses."""
        addresses = tuple(self.register() for _ in part_types(kind))
        self._prologue += [f"{at} = alloca {part}" for at, part in zip(addresses, part_types(kind), strict=True)]
        return Value(kind, addresses)

    def load(self, variable: Value) -> Value:
        pairs = zip(part_types(variable.type), variable.parts, strict=True)
        return Value(variable.type, tuple(self.emit(f"load {part}, ptr {address}") for part, address in pairs))

    def store(self, variable: Value, value: Value) -> None:
        for part, operand, address in zip(part_types(variable.type), value.parts, variable.parts, strict=True):
            self.write(f"store {part} {operand}, ptr {address}")

    def select(self, bit: str, yes: Value, no: Value) -> Value:
        triples = zip(part_types(yes.type), yes.parts, no.parts, strict=True)
        return Value(yes.type, tuple(self.emit(f"select i1 {bit}, {kind} {a}, {kind} {b}") for kind, a, b in triples))

    def merged(self, arms: Sequence[tuple[str, Value]], finish: Callable[[Value], Value]) -> Value:
        """Lead open blocks to a new one, where the value is that of the block that ran."""
        end, arrivals = self.block(), []
        for self.at, value in arms:
            arrivals.append((self.at, result := finish(value)))
            self.jump(end)
        self.at = end
        phis = [
            f"phi {kind} " + ", ".join(f"[{value.parts[place]}, %{label}]" for label, value in arrivals)
            for place, kind in enumerate(part_types(result.type))
        ]
        return Value(result.type, tuple(map(self.emit, phis)))

    @contextmanager
    def counting(self, start: Value, stop: Value, end: str) -> Iterator[tuple[Value, str]]:
        """A loop from `start` up to `stop`, and then to `end`. Gives the counter, and where to go for the next turn."""
        test, turn, counter = self.block(), self.block(), self.variable(int)
        self.store(counter, start)
        self.jump(test)
        self.at = test
        index = self.load(counter).operand
        self.fork(self.emit(f"icmp slt i64 {index}, {stop.operand}"), turn, end)
        self.at, step = turn, self.block()
        yield integer(index), step
        self.jump(step)
        self.at = step
        self.store(counter, integer(self.emit(f"add nsw i64 {index}, 1")))
        self.write(f"br label %{test}{self.module.loop_advice()}")
        self.at = end
