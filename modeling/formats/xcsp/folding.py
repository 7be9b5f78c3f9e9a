"""Constraints that differ only in their numbers, folded into one entry with a `for` over a table."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

from modeling.formats.generated import placed
from modeling.formats.xcsp.elements import Element
from modeling.formats.xcsp.terms import Terms

_NUMBER = re.compile(r"(?<![\w-])-?[0-9]+")  # not part of a name, or of a symbol such as 'b-52'
_FEW = 50  # up to so many alike, each keeps an entry and a line of its own
_MOST_COLUMNS = 16


class Translated(NamedTuple):
    """One constraint of the file."""

    name: str
    element: Element
    expression: str
    detail: str = ""


def entries(constraints: Iterable[Translated], read: Terms) -> list[Any]:
    """The entries of `constraints`. Each tells its line in the file, by its name or by its binding."""
    alike = defaultdict(list)
    for constraint in constraints:
        alike[constraint.name, _NUMBER.sub("{}", constraint.expression)].append(constraint)
    found = []
    for (_, pattern), family in alike.items():
        folded = _folded(pattern, family, read) if len(family) > _FEW else None
        found += [folded] if folded else [_entry(constraint) for constraint in family]
    return sorted(found, key=lambda entry: entry.start.offset)


def _entry(constraint: Translated) -> Any:
    name = f"{constraint.name}{constraint.detail} on line {constraint.element.line}"
    return placed({"name": name, "require": constraint.expression}, constraint.element.place)


def _folded(pattern: str, family: list[Translated], read: Terms) -> Any:
    taken = {array.name for array in read.arrays.values()}
    line = "_line" if "line" in taken else "line"
    fresh = (name for number in count(1) if (name := f"n{number}") not in taken)
    names = {tuple(constraint.element.line for constraint in family): line}
    fillings = []
    for column in zip(*(map(int, _NUMBER.findall(constraint.expression)) for constraint in family), strict=True):
        if len(set(column)) > 1 and column not in names:
            names[column] = next(fresh)
        fillings.append(names[column] if len(set(column)) > 1 else str(column[0]))
    if len(names) > _MOST_COLUMNS:
        return None
    table = read.param(list(zip(*names, strict=True)))
    bindings = f"({', '.join(names.values())},) in {table}"
    entry = {"name": family[0].name, "for": bindings, "require": pattern.format(*fillings)}
    return placed(entry, family[0].element.place)
