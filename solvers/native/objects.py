"""From LLVM's IR to callable addresses: optimise for this processor, cache and load. Importing this loads LLVM."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite
from llvmlite import binding as llvm

from solvers.native.cache import read_or_build

llvm.initialize_native_target()
llvm.initialize_native_asmprinter()

_loaded: dict[str, Library] = {}


class Library:
    """Machine code in memory. Its addresses are valid for as long as it lives."""

    def __init__(self, code: bytes) -> None:
        self._code = code
        # The garbage collector might free a context of its own before the engine, which ends the process.
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly("", llvm.get_global_context()), _machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def address(self, name: str) -> int:
        if address := self._engine.get_function_address(name):
            return int(address)
        raise LookupError(f"no function is named {name}")


def load(key: str, build: Callable[[], object], level: int = 2) -> Library:
    """The library of the IR that `build` gives, kept for the life of the process.

    The key must cover all that the IR depends on, since `build` is called only when nothing is cached under it.
    """

    key = f"{key} O{level} {host()}"
    return _loaded.get(key) or _loaded.setdefault(
        key, Library(read_or_build(key, lambda: machine_code(str(build()), level)))
    )


def machine_code(text: str, level: int) -> bytes:
    """Optimise a module of IR, and give its object file."""
    machine, tuning = _machine(), llvm.create_pipeline_tuning_options(speed_level=level)
    tuning.loop_vectorization = tuning.slp_vectorization = True
    with llvm.parse_assembly(text, llvm.create_context()) as module:  # freed before its context, even after an error
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        module.verify()
        with llvm.create_pass_builder(machine, tuning) as passes:
            passes.getModulePassManager().run(module, passes)
        return bytes(machine.emit_object(module))


def host() -> str:
    """What machine code depends on, apart from its source."""
    return f"{llvmlite.__version__} {llvm.get_process_triple()} {llvm.get_host_cpu_name()} {features()}"


@cache
def features() -> str:
    """The processor's features, as in `+avx2,-avx512f`."""
    try:
        return str(llvm.get_host_cpu_features().flatten())
    except RuntimeError:  # on some systems LLVM cannot tell, and goes by the processor's name
        return ""


def _machine() -> Any:
    target = llvm.Target.from_triple(llvm.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"  # as the loader needs
    return target.create_target_machine(
        llvm.get_host_cpu_name(), features(), opt=2, reloc=relocation, codemodel="jitdefault", jit=True
    )
