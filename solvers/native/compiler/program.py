"""A kernel and all that it calls, as one module. A function is written once for each combination of argument types."""

from __future__ import annotations

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from types import FunctionType
from typing import Any

from solvers.native.compiler.arithmetic import cast, whole
from solvers.native.compiler.memory import words
from solvers.native.compiler.source import Sources
from solvers.native.compiler.statements import RESULT, Statements, Widened, result_type
from solvers.native.compiler.values import NOTHING, OutsideSubset, Tuple, Type, Value, annotated, part_types
from solvers.native.compiler.writing import Body, Module
from solvers.native.layout import Kind, hints, result_kinds, width

_signature = cache(inspect.signature)


def translate(kernel: Any, kinds: Sequence[Kind], entry: str) -> str:
    """IR with a C function `entry`, which takes the words of the arguments and room for those of the results."""
    program = _Program()
    program.module.has_short_loops = vars(kernel).get("has_short_loops", False)
    body = Body(program.module)
    offsets = accumulate(map(width, kinds), initial=0)
    arguments = [words(body, kind, "%arguments", offset).load() for kind, offset in zip(kinds, offsets, strict=False)]
    result = program.call(body, kernel, arguments, {})
    results = result.items if isinstance(result.type, Tuple) else [result]
    for place, kind in enumerate(result_kinds(kernel)):
        words(body, kind, "%results", place, "results").store(results[place])
    body.write("ret void")
    body.define(f"void @{entry}(ptr %arguments, ptr %results)")
    while program.unwritten:
        program.write(program.unwritten.pop())
    return str(program.module)


@dataclass
class _Routine:
    function: FunctionType
    parameters: dict[str, Type]
    symbol: str
    result: Type | None


class _Program:
    def __init__(self) -> None:
        self.module = Module()
        self.unwritten: list[_Routine] = []
        self._routines: dict[object, _Routine] = {}
        self._sources = Sources()

    def call(self, body: Body, function: FunctionType, given: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
        arguments = _bound(body, function, given, keywords)
        routine = self._routine(function, {name: value.type for name, value in arguments.items()})
        if routine.result is None:
            raise OutsideSubset(f"{function.__qualname__} recurses, so its annotation must say what it returns")
        kind, parts = result_type(routine.result), part_types(routine.result)
        result = body.call(kind, routine.symbol, ", ".join(str(each) for each in arguments.values() if each.parts))
        if len(parts) > 1:
            return Value(
                routine.result, tuple(body.emit(f"extractvalue {kind} {result}, {i}") for i in range(len(parts)))
            )
        return Value(routine.result, (result,) if parts else ())

    def _routine(self, function: FunctionType, parameters: dict[str, Type]) -> _Routine:
        if routine := self._routines.get(key := (function, *parameters.values())):
            return routine
        symbol = f'@"{function.__qualname__}.{len(self._routines)}"'
        routine = self._routines[key] = _Routine(function, parameters, symbol, annotated(hints(function).get("return")))
        if routine.result:
            self.unwritten.append(routine)
        else:
            self.write(routine)  # to learn what it returns, such as a row of an array
        return routine

    def write(self, routine: _Routine) -> None:
        types: dict[str, Type] = {}
        while True:
            body = Body(self.module)
            statements = Statements(routine.function, body, self.call, types)
            parameters = {
                name: Value(kind, tuple(body.register() for _ in part_types(kind)))
                for name, kind in routine.parameters.items()
            }
            try:
                for name, value in parameters.items():
                    statements.bind(name, value)
                statements.run(self._sources.tree(routine.function.__code__).body)
                break
            except Widened:
                continue
        routine.result = routine.result or types.get(RESULT, NOTHING.type)
        kind = result_type(routine.result)
        body.write("ret void" if kind == "void" else "unreachable")
        listed = ", ".join(str(each) for each in parameters.values() if each.parts)
        body.define(f"internal {kind} {routine.symbol}({listed})", vars(routine.function).get("inlining", ""))


def _bound(
    body: Body, function: FunctionType, given: Sequence[Value], keywords: Mapping[str, Value]
) -> dict[str, Value]:
    """Each parameter's argument, as the type that its annotation asks for."""
    signature, arguments = _signature(function), {}
    passed = signature.bind(*given, **keywords).arguments
    for name, parameter in signature.parameters.items():
        value = passed.get(name) or body.module.constant(parameter.default)
        kind = annotated(hints(function).get(name)) or value.type
        arguments[name] = whole(body, value) if kind is int else cast(body, value, kind)
    return arguments
