"""Compiles a kernel and all that it calls as one program.

Numba types and lowers each function alone, and LLVM then optimises the whole once. Numba's usual pipeline would
optimise and load every function, with its callees, again and again.
"""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from functools import cache
from typing import Any

from llvmlite import binding as llvm
from llvmlite import ir
from numba.core import compiler, funcdesc, targetconfig, types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from solvers.native import objects
from solvers.native.compiler.bundles import Callee, offsets, read, type_of, write
from solvers.native.compiler.indexing import IndexingLower
from solvers.native.compiler.routines import CALLED, call, descriptor_of, typed
from solvers.native.kernels import ENTRY
from solvers.native.layout import SCALARS, Kind, hints, result_kinds

_typing = cpu_target.typing_context
_target = cpu_target.target_context


def compile_kernel(kernel: Any, kinds: Sequence[Kind]) -> bytes:
    _remember_builtin_signatures()
    flags = compiler.Flags()
    flags.nrt, flags.error_model = False, "numpy"
    _target.refresh()
    context = compiler._make_subtarget(_target, flags)
    program = _Program()
    with global_compiler_lock, targetconfig.ConfigStack().enter(flags), context.push_code_library(program):
        program.add_ir_module(_entry(context, kernel, kinds))
        for function, signature in CALLED:  # the list grows as calls are lowered
            _lower(context, program, function, signature)
        module = program.linked()
    code = objects.machine_code(module, level=3)
    for symbol in (*module.functions, *module.global_variables):
        if symbol.is_declaration and symbol.name.startswith(("NRT_", "numba_", "Py", "_Py", "_ZN")):
            raise TypeError(f"the kernel needs {symbol.name}, from Numba's or Python's runtime")
    return code


class _Program:
    """Stands in for Numba's code library, and only collects."""

    def __init__(self) -> None:
        self._module = llvm.parse_assembly("")
        self._libraries: list[Any] = []

    def create_ir_module(self, name: str) -> Any:
        return _target.create_module(name)

    def add_ir_module(self, module: Any) -> None:
        self._module.link_in(llvm.parse_assembly(str(module)))

    def add_linking_library(self, library: Any) -> None:
        self._libraries.append(library)

    def linked(self) -> Any:
        for library in dict.fromkeys(self._libraries):
            self._module.link_in(library._get_module_for_linking(), preserve=True)
        for symbol in (*self._module.functions, *self._module.global_variables):
            if not symbol.is_declaration and symbol.name != ENTRY:
                symbol.linkage = "internal"
        return self._module


class _Lower(IndexingLower):
    def _lower_call_normal(self, callee: Any, expression: Any, signature: Any) -> Any:
        if not isinstance(callee, Callee):
            return super()._lower_call_normal(callee, expression, signature)
        given = [expression.func, *expression.args] if callee.owner else expression.args
        arguments = []
        for (_, argument), wanted in zip(callee.bind(given, dict(expression.kws)), signature.args, strict=True):
            if isinstance(argument, inspect.Parameter):
                arguments.append(self.context.get_constant(wanted, argument.default))
            elif argument is expression.func:
                arguments.append(self.loadvar(argument.name))
            else:
                arguments.append(self._cast_var(argument, wanted))
        return call(self.context, self.builder, callee.function, signature, arguments)


def _remember_builtin_signatures() -> None:
    """Numba tries every overload of an operator each time that it meets one."""
    resolve = _typing.resolve_function_type
    remembered = cache(lambda function, arguments: resolve(function, arguments, {}))

    def resolve_once(function: Any, arguments: Sequence[Any], keywords: Any) -> Any:
        if isinstance(function, types.Function) and not keywords:
            return remembered(function, tuple(arguments))
        return resolve(function, arguments, keywords)

    _typing.resolve_function_type = resolve_once


def _lower(context: Any, program: _Program, function: Any, signature: Any) -> None:
    code, typing = typed(function, signature.args, signature.return_type)
    descriptor = funcdesc.PythonFunctionDescriptor.from_specialized_function(
        code, typing.typemap, signature.return_type, typing.calltypes, None, inline=False, noalias=False, abi_tags=()
    )
    descriptor.mangled_name = descriptor_of(function, signature).mangled_name
    _Lower(context, program, descriptor, code, metadata={}).lower()


def _entry(context: Any, kernel: Any, kinds: Sequence[Kind]) -> Any:
    """The C function that the parent calls, with the words of the arguments and room for those of the results."""
    module = context.create_module(ENTRY)
    block = ir.IntType(8).as_pointer()
    entry = ir.Function(module, ir.FunctionType(ir.IntType(32), [block, block]), ENTRY)
    builder = ir.IRBuilder(entry.append_basic_block())
    arguments = [
        read(context, builder, kind, entry.args[0], at) for kind, at in zip(kinds, offsets(kinds), strict=True)
    ]
    signature = Callee(kernel).get_call_type(_typing, [type_of(kind) for kind in kinds], {})
    status, result = context.call_internal_no_propagate(builder, descriptor_of(kernel, signature), signature, arguments)
    for place, kind in enumerate(result_kinds(kernel)):
        value = result if hints(kernel)["return"] in SCALARS else builder.extract_value(result, place)
        write(builder, kind, value, entry.args[1], place)
    builder.ret(builder.zext(status.is_error, ir.IntType(32)))
    return module
