"""The functions that a kernel calls: typing each, and listing those that the program has to hold."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from types import FunctionType, SimpleNamespace
from typing import Any

from numba.core import compiler, funcdesc, rewrites, typed_passes, types
from numba.core.ir import Assign, Const, Global
from numba.core.registry import cpu_target

from solvers.native.compiler.forms import BUILTINS, FORMS
from solvers.native.compiler.indexing import refuse_negative_indices

CALLED: list[tuple[Any, Any]] = []
"""Each function that is called, with a signature. A routine's symbol is its place here."""


def call(context: Any, builder: Any, function: Any, signature: Any, arguments: Sequence[Any]) -> Any:
    if function in FORMS:
        values = [_operand(context, builder, *each) for each in zip(signature.args, arguments, strict=True)]
        return FORMS[function](builder, *values) or context.get_dummy_value()
    return context.call_internal(builder, descriptor_of(function, signature), signature, arguments)


def inferred_result(function: FunctionType, parameters: tuple[Any, ...]) -> Any:
    """The result of a function whose annotation leaves it open, such as a row of an array."""
    return types.unliteral(typed(function, parameters, None)[1].return_type)


@cache
def typed(function: Any, parameters: tuple[Any, ...], result: Any) -> tuple[Any, Any]:
    code = compiler.run_frontend(FunctionType(function.__code__, BUILTINS | function.__globals__))
    _inline_numbers(code)
    rewrites.rewrite_registry.apply("before-inference", SimpleNamespace(func_ir=code, typemap=None, calltypes=None))
    typing = typed_passes.type_inference_stage(
        cpu_target.typing_context, cpu_target.target_context, code, parameters, result
    )
    refuse_negative_indices(code, typing.typemap)
    return code, typing


def _inline_numbers(code: Any) -> None:
    """Numba would tie a local that starts as a module's constant to that one value."""
    for block in code.blocks.values():
        for statement in block.find_insts(Assign):
            if isinstance(statement.value, Global) and isinstance(statement.value.value, int | float):
                statement.value = Const(statement.value.value, statement.loc)


@cache
def descriptor_of(function: Any, signature: Any) -> Any:
    CALLED.append((function, signature))
    name = f"{function.__qualname__}.{len(CALLED)}"
    return funcdesc.ExternalFunctionDescriptor(name, signature.return_type, signature.args)


def _operand(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        return context.make_array(kind)(context, builder, value)
    return context.cast(builder, value, kind, types.float64 if isinstance(kind, types.Float) else types.int64)
