"""A flat model's variables as columns: as a number, as a 0/1 column for each value, or as binary digits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from modeling.constraints import flat
from solvers.constraint.linearising.program import ONE, TRUE, Terms, combination, minus, total
from solvers.constraint.linearising.writer import Writer

SMALL = 128
"""A domain of at most so many values gets a column for each as soon as one is asked about."""


def size_of(model: flat.FlatModel, variable: int) -> int:
    if variable in model.listed:
        return len(model.listed[variable])
    return int(model.high[variable]) - int(model.low[variable]) + 1


def weighted(indicators: Mapping[int, Terms]) -> Terms:
    """The number whose values these indicate. Counting from the least keeps the coefficients small."""
    least = min(indicators, default=0)
    return combination([(least, TRUE), *((value - least, terms) for value, terms in indicators.items())])


def grouped(cases: Iterable[tuple[int, Terms]]) -> dict[int, Terms]:
    groups = defaultdict(list)
    for value, terms in cases:
        groups[value].append(terms)
    return {value: total(group) for value, group in groups.items()}


class Encodings(Writer):
    """The first columns are the flat model's variables."""

    def __init__(self, model: flat.FlatModel) -> None:
        super().__init__(model.low.tolist(), model.high.tolist())
        self.model = model
        self.indicated: dict[int, dict[int, Terms]] = {}
        self.spelled_out: list[int] = []
        """The decisions that their indicators stand for. One is tied to its own column only if a row reads that."""
        self._digits: dict[int, list[tuple[int, Terms]]] = {}
        for variable in range(model.decisions):
            if variable in model.listed:
                self.indicators(variable)

    def is_small(self, variable: int) -> bool:
        return variable in self.indicated or size_of(self.model, variable) <= SMALL

    def literal(self, literal: int) -> Terms:
        return {literal: 1} if literal >= 0 else {ONE: 1, ~literal: -1}

    def indicators(self, variable: int, among: Collection[int] | None = None) -> dict[int, Terms]:
        """For each value that the variable can take, a 0/1 sum that says whether it does.

        With `among`, the variable is also required to take one of those.
        """
        if variable not in self.indicated:
            self.indicated[variable] = self._new_indicators(variable, among)
        known = self.indicated[variable]
        if among is None:
            return known
        for value, terms in known.items():
            if value not in among:
                self.at_most(terms, {})
        return {value: terms for value, terms in known.items() if value in among}

    def _new_indicators(self, variable: int, among: Collection[int] | None) -> dict[int, Terms]:
        low, high = int(self.model.low[variable]), int(self.model.high[variable])
        if high - low <= 1:
            return {low: {ONE: high, variable: -1}, high: {variable: 1, ONE: -low}} if low < high else {low: TRUE}
        match self.model.definitions.get(variable):
            case flat.Sum((source,), (factor,), shift) if factor:
                sources = None if among is None else {(v - shift) // factor for v in among if (v - shift) % factor == 0}
                return {factor * value + shift: terms for value, terms in self.indicators(source, sources).items()}
        domain = self.model.domain(variable)
        if among is not None:
            allowed = domain if isinstance(domain, range) else set(domain)
            domain = sorted(value for value in among if value in allowed)
        indicators = dict(zip(domain, self.one_of(len(domain)), strict=True))
        if variable < self.model.decisions:
            self.spelled_out.append(variable)
        else:
            self.equate({variable: 1}, weighted(indicators))
        return indicators

    def digits(self, variable: int) -> list[tuple[int, Terms]]:
        """Weights and 0/1 sums that add up to the variable, less the low end of its domain."""
        if variable not in self._digits:
            low, high = int(self.model.low[variable]), int(self.model.high[variable])
            if high - low == 1:
                self._digits[variable] = [(1, {variable: 1, ONE: -low})]
            else:
                self._digits[variable] = [(2**place, {self.column(): 1}) for place in range((high - low).bit_length())]
                self.equate(minus({variable: 1}, {}, -low), combination(self._digits[variable]))
        return self._digits[variable]
