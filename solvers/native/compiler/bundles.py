"""Numba's types for bundles and for the functions that kernels call."""

from __future__ import annotations

import inspect
from collections.abc import Mapping, Sequence
from functools import cache, reduce
from types import FunctionType
from typing import Any, get_args, get_origin

from llvmlite import ir
from numba.core import cgutils, errors, types, typing
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import lower_getattr_generic, lower_setattr_generic, models, register_model, typeof_impl
from numba.np import numpy_support

from solvers.native.compiler.memory import WORD, set_apart
from solvers.native.compiler.routines import call, inferred_result
from solvers.native.layout import ArrayKind, BundleKind, Kind, hints, is_frozen, width

_SCALARS = {int: types.int64, float: types.float64, bool: types.boolean, type(None): types.none}


class Bundle(types.Type):  # type: ignore[misc]
    """A pointer to the words of a dataclass's fields."""

    def __init__(self, kind: BundleKind) -> None:
        super().__init__(kind.cls.__name__)
        self.kind = kind
        self.fields = dict(kind.fields)
        self.offsets = dict(zip(self.fields, offsets(list(self.fields.values())), strict=True))
        self._key = repr(kind), kind.cls  # Numba hashes types very often, and a string remembers its hash

    @property
    def key(self) -> object:
        return self._key

    def member(self, name: str) -> Any:
        return inspect.getattr_static(self.kind.cls, name, None)


class Callee(types.Callable, types.Opaque):  # type: ignore[misc]
    """A Python function, typed by its annotations. A method's value is the bundle that it is bound to."""

    def __init__(self, function: FunctionType, owner: Bundle | None = None) -> None:
        self.function = function
        self.owner = owner
        super().__init__(function.__qualname__)

    @property
    def key(self) -> object:
        return self.function, self.owner

    def bind(self, positional: Sequence[Any], keywords: Mapping[str, Any]) -> list[tuple[Any, Any]]:
        """Each parameter's annotation and argument. A default comes as its `inspect.Parameter`."""
        signature = _signature(self.function)
        given = signature.bind(*positional, **keywords).arguments
        bound = []
        for name, parameter in signature.parameters.items():
            values = given.get(name, ()) if parameter.kind is parameter.VAR_POSITIONAL else [given.get(name, parameter)]
            bound += [(hints(self.function).get(name), value) for value in values]
        return bound

    def get_call_type(self, context: Any, args: Sequence[Any], kws: Mapping[str, Any]) -> Any:
        parameters = []
        for hint, given in self.bind([self.owner, *args] if self.owner else args, dict(kws)):
            actual = context.resolve_value_type(given.default) if isinstance(given, inspect.Parameter) else given
            if hint is int and isinstance(actual, types.Float):
                raise errors.TypingError(f"{self} is given a float for an int")
            parameters.append(_annotated(hint) or types.unliteral(actual))
        result = _annotated(hints(self.function).get("return")) or inferred_result(self.function, tuple(parameters))
        return typing.signature(result, *parameters)

    def get_call_signatures(self) -> tuple[list[Any], bool]:
        return [], True

    def get_impl_key(self, signature: Any) -> object:
        return self.function


register_model(Bundle)(models.OpaqueModel)
register_model(Callee)(models.OpaqueModel)
_signature = cache(inspect.signature)


@typeof_impl.register(FunctionType)  # type: ignore[untyped-decorator]
def _type_of_function(function: FunctionType, context: Any) -> Callee | None:
    is_numbas = function.__module__.partition(".")[0] in ("numba", "numpy")
    return None if is_numbas else Callee(function)


def _annotated(hint: Any) -> Any:
    """The type that an annotation fixes, or None where the actual value decides."""
    if get_origin(hint) is tuple:
        items = [_annotated(each) for each in get_args(hint)]
        return None if None in items else types.Tuple(items)
    return _SCALARS.get(hint) if isinstance(hint, type) else None


@cache
def type_of(kind: Kind) -> Any:
    if isinstance(kind, ArrayKind):
        return types.Array(numpy_support.from_dtype(kind.dtype), kind.dimensions, "C")
    return Bundle(kind) if isinstance(kind, BundleKind) else _SCALARS[kind]


def offsets(kinds: Sequence[Kind]) -> list[int]:
    return [sum(map(width, kinds[:count])) for count in range(len(kinds))]


@infer_getattr
class _Attributes(AttributeTemplate):  # type: ignore[misc]
    key = Bundle

    def generic_resolve(self, bundle: Bundle, name: str) -> Any:
        if name in bundle.fields:
            return type_of(bundle.fields[name])
        member = bundle.member(name)
        if isinstance(member, property):
            return Callee(member.fget, bundle).get_call_type(self.context, (), {}).return_type  # type: ignore[arg-type]
        return Callee(member, bundle) if isinstance(member, FunctionType) else None


@lower_getattr_generic(Bundle)  # type: ignore[untyped-decorator]
def _get(context: Any, builder: Any, bundle: Bundle, pointer: Any, name: str) -> Any:
    if name in bundle.fields:
        kind = bundle.fields[name]
        varies = isinstance(kind, type) and not is_frozen(bundle.kind.cls)
        return read(context, builder, kind, pointer, bundle.offsets[name], f"{bundle}.{name}" if varies else None)
    member = bundle.member(name)
    if isinstance(member, property):
        signature = Callee(member.fget, bundle).get_call_type(context.typing_context, (), {})  # type: ignore[arg-type]
        return call(context, builder, member.fget, signature, [pointer])
    return pointer


@lower_setattr_generic(Bundle)  # type: ignore[untyped-decorator]
def _set(context: Any, builder: Any, signature: Any, arguments: Sequence[Any], name: str) -> None:
    (bundle, given), (pointer, value) = signature.args, arguments
    kind = bundle.fields[name]
    if not isinstance(kind, type) or is_frozen(bundle.kind.cls):
        raise errors.TypingError(f"{bundle}.{name} cannot be assigned")
    value = context.cast(builder, value, given, type_of(kind))
    set_apart(write(builder, kind, value, pointer, bundle.offsets[name]), f"{bundle}.{name}")


def read(context: Any, builder: Any, kind: Kind, block: Any, offset: int, region: str | None = None) -> Any:
    """The value at an offset in a block of words. Without a region, it is promised never to change."""

    def load(what: Any, place: int = 0) -> Any:
        value = builder.load(_slot(builder, block, offset + place, what))
        if region:
            set_apart(value, region)
        else:
            value.set_metadata("invariant.load", builder.module.add_metadata([]))
        return value

    if kind is bool:
        return builder.trunc(load(WORD), ir.IntType(1))
    if not isinstance(kind, ArrayKind):
        return load(context.get_value_type(type_of(kind)))
    shape = [load(WORD, 1 + axis) for axis in range(kind.dimensions)]
    strides = [WORD(kind.dtype.itemsize)]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    model = context.data_model_manager[type_of(kind)]
    fields = {
        "data": load(context.get_data_type(type_of(kind).dtype).as_pointer()),
        "nitems": reduce(builder.mul, shape),
        "itemsize": strides[-1],
        "shape": cgutils.pack_array(builder, shape),
        "strides": cgutils.pack_array(builder, strides),
    }
    array = model.get_value_type()(None)
    for name, value in fields.items():
        array = model.set(builder, array, value, name)
    return array


def write(builder: Any, kind: type, value: Any, block: Any, offset: int) -> Any:
    value = builder.zext(value, WORD) if kind is bool else value
    return builder.store(value, _slot(builder, block, offset, value.type))


def _slot(builder: Any, block: Any, offset: int, what: Any) -> Any:
    words = builder.bitcast(block, WORD.as_pointer())
    return builder.bitcast(builder.gep(words, [WORD(offset)], inbounds=True), what.as_pointer())
