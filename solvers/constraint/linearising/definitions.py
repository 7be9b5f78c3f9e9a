"""The rows that define each helper."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import assert_never

from modeling.constraints import flat
from solvers.constraint.linearising.encodings import Encodings, grouped, size_of, weighted
from solvers.constraint.linearising.program import ONE, TRUE, Terms, combination, minus, total

_VALUES_AN_EQUALITY = 4


def often_compared(model: flat.FlatModel) -> set[int]:
    """The variables that are compared with so many of their values that each value is worth a column."""
    equalities = Counter(
        definition.inputs[0]
        for definition in model.definitions.values()
        if isinstance(definition, flat.Comparison) and definition.relation == "==" and len(definition.inputs) == 1
    )
    return {v for v, count in equalities.items() if size_of(model, v) <= _VALUES_AN_EQUALITY * count}


class Definitions(Encodings):
    def define_all(self) -> None:
        self._often_compared = often_compared(self.model)
        for target, definition in self.model.definitions.items():
            self._define(target, definition)

    def _define(self, target: int, definition: flat.Definition) -> None:
        match definition:
            case flat.Sum(inputs, coefficients, constant):
                self._alias(target, linear(inputs, coefficients, constant))
            case flat.Product((left, right)) if left == right and self.is_small(left):
                self._by_cases(target, [(value**2, terms) for value, terms in self.indicators(left).items()])
            case flat.Product((left, right)):
                self._alias(target, self._product(left, right))
            case flat.Quotient((dividend, divisor)):
                remainder = minus({dividend: 1}, self._product(divisor, target))
                self.at_most({}, remainder)
                self.at_most(remainder, {divisor: 1, ONE: -1})
            case flat.Absolute((source,)):
                self.halves[target] = partial(self._extremum, target, [{source: 1}, {source: -1}], 1)
            case flat.Extremum(inputs, largest):
                self.halves[target] = partial(self._extremum, target, [{v: 1} for v in inputs], 1 if largest else -1)
            case flat.Element(inputs):
                picks = [(inputs[1 + at], terms) for at, terms in self.indicators(inputs[0]).items()]
                if all(self.model.low[item] == self.model.high[item] for item, _ in picks):
                    self._by_cases(target, [(self.low[item], terms) for item, terms in picks])
                else:
                    self.halves[target] = partial(self._element, target, grouped(picks))
            case flat.Lookup((key,), table):
                self._by_cases(target, [(table[value,], terms) for value, terms in self.indicators(key).items()])
            case flat.Lookup(inputs, table):
                self._by_cases(target, list(zip(table.values(), self.one_row(inputs, list(table)), strict=True)))
            case flat.Comparison((variable,), _, "==") if self.is_small(variable) or variable in self._often_compared:
                self._alias(target, self._where_true(definition))
            case flat.Comparison():
                self.halves[target] = partial(self._comparison, target, definition)
            case flat.Disjunction(literals):
                self.halves[target] = partial(self._disjunction, target, list(map(self.literal, literals)))
            case _:
                assert_never(definition)

    def one_row(self, variables: Sequence[int], rows: Sequence[Sequence[int]]) -> list[Terms]:
        """Require the variables to equal one of the rows, and say which."""
        chosen = self.one_of(len(rows))
        for place, variable in enumerate(variables):
            supports = grouped((row[place], terms) for row, terms in zip(rows, chosen, strict=True))
            indicators = self.indicators(variable, supports)
            for value, terms in supports.items():
                self.equate(terms, indicators.get(value, {}))
        return chosen

    def differ(self, condition: Terms, inputs: Sequence[int], coefficients: Sequence[int], bound: int) -> None:
        """Where the 0/1 condition holds, the weighted sum is not the bound."""
        if len(inputs) <= 2 and all(map(self.is_small, inputs)):
            for first, second in self._matches(inputs, coefficients, bound):
                self.at_most(total([condition, first, second]), {ONE: 2})
        else:
            excess = linear(inputs, coefficients, -bound)
            self.implies_any(condition, [minus(excess, {}, 1), minus({}, excess, 1)])

    def _matches(self, inputs: Sequence[int], coefficients: Sequence[int], bound: int) -> list[tuple[Terms, Terms]]:
        """For each value of the first of at most two variables, its indicator and that of the rest making the bound."""
        sides = [
            grouped((coefficient * value, terms) for value, terms in self.indicators(variable).items())
            for variable, coefficient in zip(inputs, coefficients, strict=True)
        ]
        first, second, *_ = *sides, {0: TRUE}, {0: TRUE}
        return [(terms, second.get(bound - value, {})) for value, terms in first.items()]

    def _alias(self, target: int, terms: Terms) -> None:
        self.aliases[target] = self.expanded(terms)

    def _by_cases(self, target: int, cases: list[tuple[int, Terms]]) -> None:
        self.indicated[target] = grouped(cases)
        self._alias(target, weighted(self.indicated[target]))

    def _where_true(self, comparison: flat.Comparison) -> Terms:
        (variable,) = comparison.inputs
        indicators = self.indicators(variable)
        if comparison.relation == "==" and comparison.coefficients == (1,):
            return indicators.get(comparison.bound, {})
        return total(terms for value, terms in indicators.items() if comparison.value({variable: value}))

    def _comparison(self, target: int, comparison: flat.Comparison, sign: int) -> None:
        inputs, coefficients, bound = comparison.inputs, comparison.coefficients, comparison.bound
        holds, fails, excess = self.literal(target), self.literal(~target), linear(inputs, coefficients, -bound)
        if len(inputs) == 1 and inputs[0] in self.indicated:
            self.at_most(combination([(sign, self._where_true(comparison))]), {target: sign})
        elif comparison.relation == "<=":
            self.implies(*((fails, minus({}, excess, 1)) if sign > 0 else (holds, excess)))
        elif sign > 0:
            self.differ(fails, inputs, coefficients, bound)
        elif len(inputs) == 2 and all(map(self.is_small, inputs)):
            for first, second in self._matches(inputs, coefficients, bound):
                self.at_most(total([holds, first]), total([TRUE, second]))
        else:
            self.implies(holds, excess)
            self.implies(holds, minus({}, excess))

    def _disjunction(self, target: int, options: list[Terms], sign: int) -> None:
        if sign < 0:
            self.at_most({target: 1}, total(options))
        else:
            for option in options:
                self.at_most(option, {target: 1})

    def _extremum(self, target: int, items: list[Terms], direction: int, sign: int) -> None:
        excesses = [combination([(sign, item), (-sign, {target: 1})]) for item in items]
        if sign == direction:
            for excess in excesses:
                self.at_most(excess, {})
        else:
            self.implies_any(TRUE, excesses)

    def _element(self, target: int, picks: dict[int, Terms], sign: int) -> None:
        for item, picked in picks.items():
            self.implies(picked, {item: sign, target: -sign})
        floors = {item: self.span({item: sign})[0] for item in picks}
        if len(set(floors.values())) > 1:  # what the rows above lose when the pick is fractional
            self.at_most(combination((floors[item], picked) for item, picked in picks.items()), {target: sign})

    def _product(self, left: int, right: int) -> Terms:
        """Long multiplication, by the binary digits of the narrower factor."""
        narrow, wide = sorted((left, right), key=lambda v: int(self.model.high[v]) - int(self.model.low[v]))
        parts: list[tuple[int, Terms]] = [(int(self.model.low[narrow]), {wide: 1})]
        for weight, digit in self.digits(narrow):
            part = self.column(min(self.low[wide], 0), max(self.high[wide], 0))
            self.halves[part] = partial(self._switched, part, digit, wide)
            parts.append((weight, {part: 1}))
        return combination(parts)

    def _switched(self, target: int, switch: Terms, variable: int, sign: int) -> None:
        """McCormick's envelope of the product of a 0/1 switch and a variable."""
        least, greatest = self.span({variable: sign})
        self.at_most(combination([(least, switch)]), {target: sign})
        self.at_most(combination([(sign, {variable: 1}), (-greatest, minus(TRUE, switch))]), {target: sign})


def linear(variables: Sequence[int], coefficients: Sequence[int], constant: int) -> Terms:
    return combination([(constant, TRUE), *((c, {v: 1}) for v, c in zip(variables, coefficients, strict=True))])
