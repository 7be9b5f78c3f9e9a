"""Words, and what LLVM is told about the loads and stores of them."""

from typing import Any

from llvmlite import ir

WORD = ir.IntType(64)


def set_apart(access: Any, region: str) -> None:
    """Tell LLVM that a load or store touches no other region, so that fields can stay in registers."""
    describe = access.module.add_metadata
    kind = describe([region, describe(["regions"]), WORD(0)])
    access.set_metadata("tbaa", describe([kind, kind, WORD(0)]))
