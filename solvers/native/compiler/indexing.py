"""Array items, without Numba's tests for negative indices, and known to lie apart from bundles' fields."""

from __future__ import annotations

from typing import Any

from numba.core import lowering, types
from numba.core.ir import StaticSetItem

from solvers.native.compiler.memory import set_apart


class IndexingLower(lowering.Lower):  # type: ignore[misc]
    def lower_getitem(self, wanted: Any, expression: Any, array: Any, index: Any, signature: Any) -> Any:
        if (item := self._item(array, index)) is None:
            return super().lower_getitem(wanted, expression, array, index, signature)
        set_apart(data := self.builder.load(item), "items")
        kind = self.typeof(array.name).dtype
        return self.context.cast(self.builder, self._model(kind).from_data(self.builder, data), kind, wanted)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        if (item := self._item(array, index)) is None:
            return super().lower_setitem(array, index, value, signature)
        kind = self.typeof(array.name).dtype
        data = self._model(kind).as_data(self.builder, self._cast_var(value, kind))
        return set_apart(self.builder.store(data, item), "items")

    def _item(self, array: Any, index: Any) -> Any:
        """The address of a single item, if that is what is indexed."""
        kind, index_kind, builder = self.typeof(array.name), self.typeof(index.name), self.builder
        parts = index_kind.types if isinstance(index_kind, types.BaseTuple) else [index_kind]
        if not (isinstance(kind, types.Array) and kind.layout == "C" and len(parts) == kind.ndim):
            return None
        if not all(isinstance(part, types.Integer) for part in parts):
            return None
        whole, given, offset = self.loadvar(array.name), self.loadvar(index.name), None
        for axis, part in enumerate(parts):
            at = given if part is index_kind else builder.extract_value(given, axis)
            at = self.context.cast(builder, at, part, types.int64)
            if axis:
                length = builder.extract_value(self._model(kind).get(builder, whole, "shape"), axis)
                at = builder.add(builder.mul(offset, length, flags=["nsw"]), at, flags=["nsw"])
            offset = at
        return builder.gep(self._model(kind).get(builder, whole, "data"), [offset], inbounds=True)

    def _model(self, kind: Any) -> Any:
        return self.context.data_model_manager[kind]


def refuse_negative_indices(code: Any, typemap: Any) -> None:
    """Natively they would reach outside the array, rather than count from its end."""
    for block in code.blocks.values():
        reads = [(each.value, each) for each in block.find_exprs("static_getitem")]
        for array, access in (*reads, *((each.target, each) for each in block.find_insts(StaticSetItem))):
            parts = access.index if isinstance(access.index, tuple) else [access.index]
            numbers = [n for part in parts for n in ((part.start, part.stop) if isinstance(part, slice) else [part])]
            if isinstance(typemap[array.name], types.Array) and any(number and number < 0 for number in numbers):
                raise IndexError(f"a negative index at {access.loc}")
