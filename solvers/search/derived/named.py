"""Between the spec's words and units: the patterns that a spec names, and what a result says of those it used."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from modeling.errors import SpecError
from modeling.expressions.declarations import Declaration
from modeling.expressions.values import spelled
from modeling.rules.patterns import Kept
from solvers.search.derived.abstraction import kept_by
from solvers.search.derived.analysis import Analysis, Unit
from solvers.search.derived.bits import members
from solvers.search.derived.task import MOST_VALUES

_LISTED = 12


def units_of(analysis: Analysis, pattern: Sequence[Kept]) -> list[Unit]:
    units = [unit for kept in pattern for unit in _units(analysis, kept)]
    return [unit for at, unit in enumerate(units) if unit.facts and unit not in units[:at]]


def _units(analysis: Analysis, kept: Kept) -> Iterator[Unit]:
    declaration = kept.declaration
    if len(declaration.domain) > MOST_VALUES:
        raise SpecError(f"'{declaration.name}' has over {MOST_VALUES:,} values, too many for a pattern", kept.place)
    numbers = _numbers(analysis, declaration)
    if not all(analysis.elements[number].is_tracked for number in numbers):
        raise SpecError(f"'{declaration.name}' is `in_key: false`, so a pattern cannot keep it", kept.place)
    yield from (analysis.wholes[numbers[at]] for at in kept.elements)
    for value in kept.values:
        bit = 1 << declaration.domain.positions[value]
        conserved = (unit for unit in analysis.values if any(unit.facts.get(number, 0) & bit for number in numbers))
        yield next(conserved, Unit({number: bit for number in numbers if analysis.reached[number] & bit}))


def described(analysis: Analysis, units: Sequence[Unit]) -> tuple[str, str]:
    """What a pattern keeps, and what it forgets."""
    facts, kept, forgotten = kept_by(units), list[str](), list[str]()
    for declaration in dict.fromkeys(element.declaration for element in analysis.elements):
        numbers, name = _numbers(analysis, declaration), str(declaration.name)
        whole = [at for at, number in enumerate(numbers) if analysis.wholes[number] in units]
        partly = (number for at, number in enumerate(numbers) if at not in whole)
        values = {value for number in partly for value in members(facts.get(number, 0))}
        if len(whole) == len(numbers):
            kept.append(name)
            continue
        if whole:
            kept.append(_listed([declaration.element_name(at) for at in whole]))
        if values:
            spellings = [spelled(declaration.domain.values[value]) for value in sorted(values)]
            kept.append(f"where {name} has {_listed(spellings)}")
        forgotten.append(f"the other values of {name}" if values else f"the rest of {name}" if whole else name)
    return "; ".join(kept), "; ".join(forgotten) or "nothing"


def _numbers(analysis: Analysis, declaration: Declaration) -> list[int]:
    return [number for number, element in enumerate(analysis.elements) if element.declaration is declaration]


def _listed(words: Sequence[str]) -> str:
    return ", ".join(words[:_LISTED]) + (f" and {len(words) - _LISTED} more" if len(words) > _LISTED else "")
