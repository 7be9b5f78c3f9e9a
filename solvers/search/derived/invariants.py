"""What holds in every state that the start leads to: facts that exclude each other, and values that are conserved.

A *fact* is an element with one of its values. Sets of facts are bit masks, with a stretch of bits for each element.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate
from operator import or_

from modeling.meter import METER
from solvers.search.derived.bits import image, mask_of, members
from solvers.search.derived.task import Condition, Element, Operator

_MOST_PAIRED = 4096  # facts; among more, all pairs count as possible


class Mutexes:
    """The pairs of facts that can hold at once, by the h² reachability analysis of Haslum and Geffner."""

    def __init__(self, elements: Sequence[Element], operators: Sequence[Operator], start: Sequence[int]) -> None:
        sizes = [len(element.values) for element in elements]
        self._first = list(accumulate(sizes, initial=0))
        self._full = [(1 << size) - 1 for size in sizes]
        self.reached = sum(self.facts(number, element.allowed) for number, element in enumerate(elements))
        self.together = [self.reached] * sum(sizes)
        """For each fact, those that may hold beside it."""
        self.is_paired = sum(sizes) <= _MOST_PAIRED
        if self.is_paired:
            self.reached = sum(self.facts(element, 1 << value) for element, value in enumerate(start))
            self.together = [self.reached * (self.reached >> fact & 1) for fact in range(sum(sizes))]
            while sum(map(self._apply, operators)):
                pass

    def __repr__(self) -> str:
        return " ".join(map(hex, self.together if self.is_paired else [self.reached]))

    def facts(self, element: int, values: int) -> int:
        return values << self._first[element]

    def values(self, element: int, facts: int) -> int:
        return facts >> self._first[element] & self._full[element]

    def beside(self, element: int, values: int) -> int:
        """The facts that may hold while the element has one of these values."""
        if not self.is_paired:
            return self.reached if values else 0
        first = self._first[element]
        return reduce(or_, (self.together[first + value] for value in members(values)), 0)

    def narrowed(self, condition: Condition) -> Condition | None:
        """The values that every element may have under a condition, or None if it never holds."""
        facts = self._possible(condition)
        narrow = {element: self.values(element, facts) for element in range(len(self._full))}
        return narrow if all(narrow.values()) else None

    def strengthened(self, operators: Sequence[Operator]) -> list[Operator]:
        """Those that can apply, each with its needs of every element."""
        return [replace(operator, needs=needs) for operator in operators if (needs := self.narrowed(operator.needs))]

    def _possible(self, condition: Condition) -> int:
        METER.poll()
        facts = self.reached
        for element, values in condition.items():
            facts &= ~self.facts(element, self._full[element] & ~values)
        for element in condition:
            facts &= self.beside(element, self.values(element, facts))
        return facts

    def _apply(self, operator: Operator) -> bool:
        """Add the pairs that an operator can bring about. True if any is new."""
        if not (before := self._possible(operator.needs)) or not all(self.values(e, before) for e in operator.needs):
            return False
        unchanged = ~sum(self.facts(element, self._full[element]) for element in operator.changed)
        is_new = False
        for element, value, companions in self._outcomes(operator, before):
            after = companions & unchanged | sum(self.facts(*pair) for pair in operator.sets.items())
            for target, (source, table) in operator.copies.items():
                after |= self.facts(target, image(table, self.values(source, companions)))
            after = after & ~self.facts(element, self._full[element]) | self.facts(element, 1 << value)
            fact = self._first[element] + value
            if news := after & ~self.together[fact]:
                is_new, self.reached = True, self.reached | 1 << fact
                self.together[fact] |= news
                for other in members.__wrapped__(news):
                    self.together[other] |= 1 << fact
        return is_new

    def _outcomes(self, operator: Operator, before: int) -> Iterator[tuple[int, int, int]]:
        """Each fact that an operator may make, with the facts that may have held just before it did."""
        for element, values in operator.sets.items():
            yield from ((element, value, before) for value in members(values))
        for element, (source, table) in operator.copies.items():
            for value in members(self.values(source, before)):
                yield element, table[value], before & self.together[self._first[source] + value]


def conserved(elements: Sequence[Element], operators: Sequence[Operator], reached: Condition) -> list[Condition]:
    """Sets of facts, of which no operator changes how many hold: a tile in any cell, say, or the red stickers.

    The operators are strengthened. An array yields such sets only if it has at least two.
    """
    found: list[Condition] = []
    for family in _families(elements, operators):
        if not any(element in tokens for tokens in found for element in family):
            orbits = _orbits(family, elements, operators, reached)
            kept = [orbit for orbit in orbits if len(orbit) > 1 and all(_conserves(o, orbit) for o in operators)]
            found += kept if len(kept) > 1 else []
    return found


def _families(elements: Sequence[Element], operators: Sequence[Operator]) -> Iterator[list[int]]:
    """The elements of each variable, and then those of variables that pass values to one another."""
    groups = _Partition()
    for operator in operators:
        for target, copy in operator.copies.items():
            groups.join(elements[target].declaration, elements[copy.source].declaration)
    for key in (lambda declaration: declaration, groups.find):
        families = defaultdict(list)
        for number, element in enumerate(elements):
            families[key(element.declaration)].append(number)
        yield from families.values()


def _orbits(
    family: Sequence[int], elements: Sequence[Element], operators: Sequence[Operator], reached: Condition
) -> list[Condition]:
    """The family's facts by value. Values that copying turns into each other, like two sides, stay together."""
    alike, values = _Partition(), {number: elements[number].values for number in family}
    links = {
        (target, copy, operator.needs[copy.source])
        for operator in operators
        for target, copy in operator.copies.items()
        if target in values and copy.source in values
    }
    for target, (source, table), possible in links:
        METER.poll()
        for value in members(possible):
            alike.join(values[source][value], values[target][table[value]])
    orbits: dict[object, dict[int, int]] = defaultdict(lambda: defaultdict(int))
    for number in family:
        for value in members(reached[number]):
            orbits[alike.find(values[number][value])][number] |= 1 << value
    return list(map(dict, orbits.values()))


def _conserves(operator: Operator, facts: Condition) -> bool:
    """The change in how many hold is a sum with a term for each element. Each must be constant, and the sum 0."""
    METER.poll()
    terms: dict[int, dict[int, int]] = {}
    total = 0

    def add(element: int, counted: int, sign: int) -> None:
        term = terms.setdefault(element, dict.fromkeys(members(operator.needs[element]), 0))
        for value in term:
            term[value] += sign * (counted >> value & 1)

    for element in filter(facts.__contains__, operator.changed):
        add(element, facts[element], -1)
        if copy := operator.copies.get(element):
            add(copy.source, mask_of(old for old, new in enumerate(copy.table) if facts[element] >> new & 1), 1)
        elif operator.sets[element] & facts[element]:
            if operator.sets[element] & ~facts[element]:
                return False
            total += 1
    changes = [set(term.values()) for term in terms.values()]
    return all(len(change) == 1 for change in changes) and total + sum(map(min, changes)) == 0


class _Partition:
    """Union-find."""

    def __init__(self) -> None:
        self._parents: dict[object, object] = {}

    def find(self, item: object) -> object:
        while item in self._parents:
            item = self._parents[item]
        return item

    def join(self, one: object, other: object) -> None:
        if (one := self.find(one)) != (other := self.find(other)):
            self._parents[one] = other
