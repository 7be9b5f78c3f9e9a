"""The patterns that a puzzle's spec names for its pattern databases."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.declarations import Declaration
from modeling.expressions.scope import Scope
from modeling.expressions.values import Value, describe, spelled
from modeling.source import Place, Text
from modeling.spec import schema
from modeling.spec.fields import Listed


@dataclass(frozen=True)
class Kept:
    """Some elements of one variable, or else where some values lie in it."""

    declaration: Declaration
    place: Place
    elements: Sequence[int] = ()
    values: Sequence[Value] = ()


def parse_pattern(scope: Scope, written: schema.Pattern) -> list[Kept]:
    kept = list(_parts(scope, written))
    if not any(part.elements or part.values for part in kept):
        raise SpecError("this pattern keeps nothing", written.place, "give it `variables`, `elements` or `values`")
    return kept


def _parts(scope: Scope, written: schema.Pattern) -> Iterator[Kept]:
    for name in written.variables:
        declaration = _declared(scope, name)
        yield Kept(declaration, name.start, elements=range(declaration.size))
    for name, given in written.elements.items():
        declaration = _declared(scope, name)
        if not declaration.dimensions:
            raise SpecError(f"'{name}' has no elements", name.start, f"write `variables: [{name}]`")
        places = {keys if len(keys) > 1 else keys[0]: at for at, keys in enumerate(declaration.indices())}
        chosen = _among(scope, name, given, list(places), "index")
        yield Kept(declaration, name.start, elements=[places[index] for index in chosen])
    for name, given in written.values.items():
        declaration = _declared(scope, name)
        yield Kept(declaration, name.start, values=_among(scope, name, given, declaration.domain.values, "value"))


def _declared(scope: Scope, name: Text) -> Declaration:
    if name not in scope.declarations:
        message = f"the pattern names '{name}', which is not state"
        raise SpecError(message, name.start, did_you_mean(name, scope.declarations))
    return scope.declarations[name]


def _among(scope: Scope, name: Text, given: Text | Listed, known: Sequence[Value], what: str) -> list[Value]:
    place = given.start if isinstance(given, Text) else given.place
    items = scope.declarations.constant(scope.expression(given)) if isinstance(given, Text) else given.values
    if not isinstance(items, tuple | range):
        raise SpecError(f"this must be a list, not {describe(items)}", place)
    for item in items:
        if item not in known:
            raise SpecError(f"'{name}' has no {what} {spelled(item)}", place)
    return list(items)
