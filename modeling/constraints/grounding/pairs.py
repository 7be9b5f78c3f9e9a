"""Arithmetic on two variables that few pairs of values satisfy, as a table of those pairs.

Quotients and products pass on little but bounds, whereas a table rules out every value that has no partner.
"""

from __future__ import annotations

from functools import reduce

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Ints
from modeling.constraints.flat import Absolute, Extremum, Product, Quotient, Sum, Table
from modeling.constraints.grounding.terms import Among, Condition, Junction, Literal, Not, Row
from modeling.constraints.grounding.wide import WideBuilder
from modeling.meter import METER

_FEWEST_PAIRS, _MOST_PAIRS = 256, 250_000  # that the two domains make
_PAIRS_IN_ALL = 50_000_000  # that are tried for one model
_MOST_PARTNERS = 16  # of a value, on average
_MOST_PARTS = 100


class PairTables:
    def __init__(self, builder: WideBuilder) -> None:
        self.builder = builder
        self._left = _PAIRS_IN_ALL

    def table_of(self, condition: Condition) -> Table | None:
        if not (scope := self._scope(condition)):
            return None
        first, second = map(self.builder.domain, scope)
        if not _FEWEST_PAIRS <= len(first) * len(second) <= min(_MOST_PAIRS, self._left):
            return None
        self._left -= len(first) * len(second)
        METER.charge(len(first) + len(second))
        xs, ys = np.array(first, dtype=np.int64), np.array(second, dtype=np.int64)
        holds = self._holds(condition, {scope[0]: xs[:, np.newaxis], scope[1]: ys[np.newaxis, :]})
        across, down = np.nonzero(holds)
        if not 0 < len(across) <= min(_MOST_PARTNERS * max(holds.shape), holds.size // 4):
            return None
        self.builder.grow(2 * len(across))
        return Table(self.builder.numbers(scope), np.column_stack([xs[across], ys[down]]))

    def _scope(self, condition: Condition) -> list[int]:
        """Its two decisions, if it is arithmetic on them and not all linear."""
        decisions: set[int] = set()
        parts: list[Condition | int] = [condition]
        is_linear, helpers = True, set()
        for part in parts:  # the list grows as they are opened
            match part:
                case Row(variables):
                    parts += variables[:_MOST_PARTS]
                case Junction(_, inner):
                    parts += inner[:_MOST_PARTS]
                case Not(inner_part):
                    parts.append(inner_part)
                case Among(variable):
                    parts.append(variable)
                case Literal(literal):
                    parts.append(max(literal, ~literal))
                case int() if not isinstance(part, bool) and part < self.builder.decisions:
                    decisions.add(part)
                case int() if not isinstance(part, bool) and part not in self.builder.wide:
                    definition = self.builder.definition(part)
                    if not isinstance(definition, Sum | Product | Quotient | Absolute | Extremum | None):
                        return []
                    if definition and part not in helpers:
                        helpers.add(part)
                        parts += definition.inputs[:_MOST_PARTS]
                        is_linear &= not isinstance(definition, Product | Quotient)
                case _:
                    return []
            if len(decisions) > 2 or len(parts) > _MOST_PARTS:
                return []
        return sorted(decisions) if len(decisions) == 2 and not is_linear else []

    def _holds(self, condition: Condition, values: dict[int, Ints]) -> NDArray[np.bool_]:
        match condition:
            case Row(variables, coefficients, relation, bound):
                total = sum(c * self._value(v, values) for v, c in zip(variables, coefficients, strict=True))
                return np.asarray(total <= bound if relation == "<=" else (total == bound) == (relation == "=="))
            case Junction(conjunction, parts):
                return reduce(np.logical_and if conjunction else np.logical_or, (self._holds(p, values) for p in parts))
            case Not(part):
                return ~self._holds(part, values)
            case Among(variable, members):
                return np.isin(self._value(variable, values), list(members))
        assert isinstance(condition, Literal)
        literal = condition.literal
        return np.asarray(self._value(max(literal, ~literal), values) == int(literal >= 0))

    def _value(self, variable: int, values: dict[int, Ints]) -> Ints:
        if variable not in values:
            definition = self.builder.definition(variable)
            inputs = [self._value(v, values) for v in definition.inputs] if definition else []
            if definition is None:
                values[variable] = np.array(self.builder.bounds(variable)[0])
            elif isinstance(definition, Extremum):
                values[variable] = reduce(np.maximum if definition.largest else np.minimum, inputs)
            else:
                values[variable] = np.asarray(definition.value(values))  # type: ignore[arg-type]
        return values[variable]
