"""Helpers as a modeller writes them: only in the direction that is relied on, and in place if they are read once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, product
from math import prod
from typing import Any, Literal, assert_never

import numpy as np

from modeling import limits
from modeling.constraints import flat
from solvers.constraint.cpsat.ceilings import Ceilings
from solvers.constraint.cpsat.proto import AT_LEAST, AT_MOST, EXACT, ProtoWriter, alone, less, mirrored, negated
from solvers.constraint.cpsat.values import Values

_MOST_CONDITIONS = 4  # on a constraint that is written in place of its literal
_MOST_CLAUSES = 8  # that one clause is multiplied out to
_RELATIONS: dict[int, Literal["<=", ">=", "=="]] = {AT_MOST: "<=", AT_LEAST: ">=", EXACT: "=="}


def _readers(model: flat.FlatModel) -> list[int]:
    """How many definitions, rows and clauses read each variable."""
    read = [np.fromiter(chain.from_iterable(d.inputs for d in model.definitions.values()), np.int64)]
    for constraint in model.constraints:
        if isinstance(constraint, flat.Linear):
            read.append(constraint.variables.ravel())
        elif isinstance(constraint, flat.Clauses):
            read.append(np.maximum(constraint.literals, ~constraint.literals).ravel())
    return list(np.bincount(np.concatenate(read), minlength=len(model.low)).tolist())


class Definitions:
    def __init__(self, model: flat.FlatModel, writer: ProtoWriter, values: Values) -> None:
        self.model, self.writer, self.values = model, writer, values
        self.ceilings = Ceilings(writer, values)
        self._readers = _readers(model) if model.definitions else []

    def _private(self, variable: int) -> flat.Definition | None:
        """Its definition, if its one reader may as well spell that out."""
        if variable not in self.model.definitions or self.writer.needs[variable] or variable in self.values.tests:
            return None
        return self.model.definitions[variable] if self._readers[variable] <= 1 else None

    def total(self, variables: Iterable[int], weights: Iterable[int], constant: int, fully: bool = False) -> flat.Sum:
        """The weighted sum, with the sums and tables in it spelled out: all of them, or those that only it reads."""
        given = list(zip(variables, weights, strict=True))
        terms: defaultdict[int, int] = defaultdict(int)
        pending, offset, has_grown = given[::-1], constant, False
        while pending:
            variable, weight = pending.pop()
            low, high = self.writer.bounds[variable]
            if low == high or self.values.tests.get(variable) == []:
                offset += weight * low
            elif parts := self._parts(variable, fully):
                pending += [(v, weight * c) for v, c in zip(parts.inputs, parts.coefficients, strict=True)][::-1]
                offset, has_grown = offset + weight * parts.constant, True
                self.writer.check_budget()
            else:
                terms[variable] += weight
        found = _sum_of(terms, offset)
        if has_grown and max(self.writer.reach(found), *map(abs, found.coefficients), 0) > limits.MAGNITUDE // 2:
            terms.clear()
            for variable, weight in given:
                terms[variable] += weight
            return _sum_of(terms, constant)
        return found

    def _parts(self, variable: int, fully: bool) -> flat.Sum | None:
        definition = self.model.definitions.get(variable)
        if isinstance(definition, flat.Sum):
            is_shallow = fully and all(
                not isinstance(self.model.definitions.get(v), flat.Sum) or self._readers[v] == 1
                for v in definition.inputs
            )
            return definition if len(definition.inputs) == 1 or is_shallow or self._private(variable) else None
        if isinstance(definition, flat.Lookup) and len(definition.inputs) == 1 and (fully or self._private(variable)):
            return self._by_cases(variable)
        return None

    def _by_cases(self, view: int) -> flat.Sum:
        outcomes = self.values.outcomes(view)
        constant = least = min(value for value, _ in outcomes)
        terms: defaultdict[int, int] = defaultdict(int)
        for value, literal in outcomes:
            terms[max(literal, ~literal)] += value - least if literal >= 0 else least - value
            constant += value - least if literal < 0 else 0
        return _sum_of(terms, constant)

    def affine(self, variable: int) -> flat.Sum:
        """The variable in one term at most."""
        low, high = self.writer.bounds[variable]
        definition = self.model.definitions.get(variable)
        if low == high:
            return flat.Sum((), (), low)
        return definition if isinstance(definition, flat.Sum) and len(definition.inputs) == 1 else alone(variable)

    def require_any(self, literals: Sequence[int], when: Sequence[int] = ()) -> None:
        """A clause. One of its literals may give way to what it stands for, under the negations of the others."""
        pending = [(literals, when)]
        while pending:
            literals, when = pending.pop()
            options = self._spliced(literals)
            ways = [self._clauses(literal) for literal in options]
            if any(ways) and prod(len(way) or 1 for way in ways) <= _MOST_CLAUSES:
                for picked in product(*(way or [[literal]] for way, literal in zip(ways, options, strict=True))):
                    clause = dict.fromkeys(chain.from_iterable(picked))
                    if not any(~literal in clause for literal in clause):
                        self.writer.any_of(list(clause), when)
                continue
            inner = [(len(d.inputs), literal) for literal in options if (d := self._condition(literal))]
            if inner and len(options) + len(when) <= _MOST_CONDITIONS + 1:
                chosen = max(inner)[1]
                pending += self._spell_out(chosen, [*when, *(~literal for literal in options if literal != chosen)])
            else:
                self.writer.any_of(options, when)

    def _spliced(self, literals: Sequence[int]) -> list[int]:
        found, pending = [], list(literals)[::-1]
        while pending:
            definition = self._private(literal := pending.pop())
            if isinstance(definition, flat.Disjunction):
                pending += reversed(definition.literals)
            else:
                found.append(literal)
        return list(dict.fromkeys(found))

    def _clauses(self, literal: int) -> list[list[int]]:
        """The clauses that say as much, if it compares two booleans."""
        test = self.model.definitions.get(max(literal, ~literal))
        if not isinstance(test, flat.Comparison) or len(test.inputs) != 2:
            return []
        a, b = test.inputs
        if not (self.writer.is_boolean(a) and self.writer.is_boolean(b)):
            return []
        failing = [(x, y) for x in (0, 1) for y in (0, 1) if test.value({a: x, b: y}) != (literal >= 0)]
        return [[~a if x else a, ~b if y else b] for x, y in failing]

    def _condition(self, literal: int) -> flat.Definition | None:
        definition = self._private(max(literal, ~literal))
        return definition if definition and self._is_condition(definition) else None

    def _is_condition(self, definition: flat.Definition) -> bool:
        if isinstance(definition, flat.Element):
            return all(map(self.writer.is_boolean, definition.inputs[1:]))
        if isinstance(definition, flat.Product):
            return all(map(self.writer.is_boolean, definition.inputs))
        return isinstance(definition, flat.Comparison | flat.Disjunction)

    def _spell_out(self, literal: int, when: Sequence[int]) -> list[tuple[Sequence[int], Sequence[int]]]:
        """Require what the literal stands for. The clauses among that are left to the caller."""
        definition, holds = self.model.definitions[max(literal, ~literal)], literal >= 0
        if isinstance(definition, flat.Comparison):
            total = self.total(definition.inputs, definition.coefficients, -definition.bound)
            opposite: Literal[">", "!="] = ">" if definition.relation == "<=" else "!="
            self.writer.compare(total, definition.relation if holds else opposite, when)
            return []
        if isinstance(definition, flat.Element):
            items = [
                (self._literal(definition.inputs[1 + at]), case)
                for at, case in self.values.outcomes(definition.inputs[0])
            ]
            return [([item if holds else ~item], [*when, case]) for item, case in items]
        if isinstance(definition, flat.Disjunction):
            options = list(definition.literals)
        else:
            options, holds = [~self._literal(factor) for factor in definition.inputs], not holds
        if holds:
            return [(options, when)]
        if plain := [~option for option in options if not self._condition(option)]:
            self.writer.all_of(plain, when)
        return [([~option], when) for option in options if ~option not in plain]

    def _literal(self, boolean: int) -> int:
        match self.model.definitions.get(boolean):
            case flat.Sum((variable,), (-1,), 1) if self.writer.is_boolean(variable):
                return ~variable
        return boolean

    def define(self, target: int, need: int) -> None:
        definition, writer = self.model.definitions[target], self.writer
        if target in self.values.tests:
            writer.exactly_one([*self.values.tests[target], ~target])
        elif self._is_condition(definition) and writer.is_boolean(target):
            for literal in [target] * bool(need & AT_MOST) + [~target] * bool(need & AT_LEAST):
                for clause in self._spell_out(literal, [literal]):
                    self.require_any(*clause)
        else:
            self._define_number(target, definition, need)

    def _define_number(self, target: int, definition: flat.Definition, need: int) -> None:
        writer = self.writer
        match definition:
            case flat.Sum(inputs, coefficients, constant):
                total = self.total(inputs, coefficients, constant)
                writer.compare(less(total, target), "==", need=need)
            case flat.Lookup((_,)) if writer.reach(total := self._by_cases(target)) <= limits.MAGNITUDE // 2:
                writer.compare(less(total, target), "==")
            case flat.Lookup((_,)):
                for value, literal in self.values.outcomes(target):
                    writer.compare(alone(target, 1, -value), "==", [literal])
            case flat.Lookup(inputs, table):
                writer.table([*inputs, target], [value for key, entry in table.items() for value in (*key, entry)])
            case flat.Element(inputs):  # 9.15's presolve may drop its own `element` once the target is tied to an item
                for at, literal in self.values.outcomes(inputs[0]):
                    self.follow(target, self.affine(inputs[1 + at]), need, [literal])
            case flat.Product(inputs) if any(map(writer.is_boolean, inputs)):
                factor, switch = sorted(inputs, key=writer.is_boolean)
                self.follow(target, self.affine(factor), need, [self._literal(switch)])
                self.follow(target, flat.Sum((), (), 0), need, [~self._literal(switch)])
            case flat.Product(inputs):
                self._function(writer.constraint().int_prod, target, inputs)
            case flat.Quotient((dividend, divisor)):
                self._quotient(target, dividend, divisor)
            case flat.Absolute((variable,)):
                self._greatest(alone(target), [(variable, 1), (variable, -1)], need)
            case flat.Extremum(inputs, True) if need == AT_LEAST and self.ceilings.suits_steps(target, inputs):
                self.ceilings.by_steps(target, inputs)
            case flat.Extremum(inputs, largest):
                sign = 1 if largest else -1
                self._greatest(alone(target, sign), [(v, sign) for v in inputs], need if largest else mirrored(need))
            case flat.Comparison() | flat.Disjunction():
                raise AssertionError("a condition has the domain 0..1")
            case _:
                assert_never(definition)

    def follow(self, target: int, total: flat.Sum, need: int, when: Sequence[int]) -> None:
        self.writer.compare(negated(less(total, target)), _RELATIONS[need], when)

    def _greatest(self, target: flat.Sum, terms: Sequence[tuple[int, int]], need: int) -> None:
        """Of some variables, each with a sign."""
        if need == AT_LEAST:
            for item in self.ceilings.undominated([self.total([variable], [sign], 0) for variable, sign in terms]):
                self.writer.compare(less(item, *target.inputs, *target.coefficients), "<=")
        else:  # longer sums in a `lin_max` make presolve many times slower
            items = [self.affine(variable) if sign > 0 else negated(self.affine(variable)) for variable, sign in terms]
            largest = self.writer.constraint().lin_max
            self.writer.expression(largest.target, target)
            self.writer.expressions(largest.exprs, items, need)

    def _function(self, arguments: Any, target: int, inputs: Iterable[int]) -> None:
        self.writer.expression(arguments.target, alone(target))
        self.writer.expressions(arguments.exprs, map(alone, inputs))

    def _quotient(self, target: int, dividend: int, divisor: int) -> None:
        writer = self.writer
        least, greatest = writer.bounds[dividend]
        if least >= 0:
            self._function(writer.constraint().int_div, target, [dividend, divisor])
            return
        # CP-SAT's division rounds toward zero, so say instead that the remainder lies in 0..divisor - 1.
        multiple = writer.variable(least - writer.bounds[divisor][1], greatest, flat.Product((target, divisor)).value)
        self._function(writer.constraint().int_prod, multiple, [target, divisor])
        writer.compare(flat.Sum((multiple, dividend), (1, -1), 0), "<=")
        writer.compare(flat.Sum((dividend, multiple, divisor), (1, -1, -1), 1), "<=")


def _sum_of(terms: dict[int, int], constant: int) -> flat.Sum:
    kept = {variable: weight for variable, weight in terms.items() if weight}
    return flat.Sum(tuple(kept), tuple(kept.values()), constant)
