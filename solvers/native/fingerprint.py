"""A digest of all the source that a kernel can reach, so that any edit to it gives another cache key."""

from __future__ import annotations

import hashlib
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from solvers.native.layout import BundleKind, Kind, hints, is_frozen


def fingerprint(kernel: Callable[..., object], kinds: Sequence[Kind]) -> str:
    classes = list(dict.fromkeys(_classes(kinds)))
    facts = [repr(kinds), repr([is_frozen(cls) for cls in classes]), _compiler_digest()]
    functions: list[Any] = [kernel]
    for function in functions:  # the list grows as callees are found
        defaults = (*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values())
        facts += _code_facts(function.__code__), _constant(defaults)
        facts += (repr(vars(function).get(advice)) for advice in ("inlining", "has_short_loops"))
        with suppress(NameError):  # a function that only shares its name with a callee
            facts.append(repr(hints(function)))
        for name, value in _referents(function, classes):
            if isinstance(value, FunctionType):
                if value not in functions:
                    functions.append(value)
                facts.append(f"{name} calls {functions.index(value)}")
            elif constant := _constant(value):
                facts.append(f"{name} is {constant}")
    return hashlib.sha256("\n".join(facts).encode()).hexdigest()


def _classes(kinds: Sequence[Kind]) -> Iterator[type]:
    for kind in kinds:
        if isinstance(kind, BundleKind):
            yield kind.cls
            yield from _classes([field for _, field in kind.fields])


def _referents(function: FunctionType, classes: list[type]) -> Iterator[tuple[str, object]]:
    """Whatever a name in the function may stand for: a global, or an attribute of a module or a bundle's class."""
    names = function.__code__.co_names
    named = {name: function.__globals__[name] for name in names if name in function.__globals__}
    yield from named.items()
    modules = [each for each in named.values() if isinstance(each, ModuleType) and each is not np]
    for place, owner in enumerate((*modules, *classes)):
        for name in names:
            value = inspect.getattr_static(owner, name, None)
            yield f"{place}.{name}", value.fget if isinstance(value, property) else value


def _constant(value: object) -> str:
    """The text of a value that the compiler would build in, and nothing for any other."""
    if isinstance(value, tuple):
        return repr([_constant(each) for each in value])
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.tolist()}"
    return repr(value) if isinstance(value, int | float | np.generic) else ""


def _code_facts(code: CodeType) -> str:
    """Sets never compile, and print in another order in each process."""
    constants = [
        _code_facts(each) if isinstance(each, CodeType) else repr(each)
        for each in code.co_consts
        if not isinstance(each, frozenset)
    ]
    return repr((code.co_code, code.co_names, code.co_varnames, constants))


def _compiler_digest() -> str:
    here = Path(__file__).parent
    sources = [here / "layout.py", *sorted(here.glob("compiler/*.py"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
