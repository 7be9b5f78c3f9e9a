"""A flat model in FlatZinc's standard predicates. FlatZinc is also MiniZinc."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import assert_never

from modeling.constraints import flat
from modeling.meter import METER

_SUFFIXES = {"==": "eq", "!=": "ne", "<=": "le"}


def array(items: Iterable[object]) -> str:
    return f"[{', '.join(map(str, items))}]"


def set_of(values: Sequence[int]) -> str:
    if values and len(values) == values[-1] - values[0] + 1:
        return f"{values[0]}..{values[-1]}"
    return f"{{{', '.join(map(str, values))}}}"


class FlatZinc:
    """Every variable is an integer. One that serves as a literal has a Boolean twin. Helpers are named `X_...`."""

    def __init__(self, model: flat.FlatModel, decisions: Sequence[str]) -> None:
        self.model = model
        self.declarations: list[str] = []
        self.constraints: list[str] = []
        self._twins: dict[int, str] = {}
        self.names = [self.declare(model.domain(variable), name) for variable, name in enumerate(decisions)]
        for helper in range(model.decisions, len(model.low)):
            is_constant = helper not in model.definitions
            self.names.append(str(model.low[helper]) if is_constant else self.declare(model.domain(helper)))
        for target, definition in model.definitions.items():
            self._define(target, definition)
        for constraint in model.constraints:
            self.require(constraint)

    def declare(self, domain: Sequence[int] | None, name: str | None = None) -> str:
        """With no domain it is a Boolean, and with no name a helper."""
        annotation = "" if name else " :: var_is_introduced"
        name = name or f"X_{len(self.declarations)}"
        self.declarations.append(f"var {'bool' if domain is None else set_of(domain)}: {name}{annotation};")
        return name

    def show(self, declaration: int) -> None:
        """Have the solver print a variable. The decisions are declared first."""
        self.declarations[declaration] = self.declarations[declaration].replace(";", " :: output_var;")

    def post(self, predicate: str, *arguments: object) -> None:
        METER.poll()
        self.constraints.append(f"constraint {predicate}({', '.join(map(str, arguments))});")

    def array_of(self, variables: Iterable[int]) -> str:
        return array(self.names[variable] for variable in variables)

    def require(self, constraint: flat.Constraint) -> None:
        match constraint:
            case flat.Linear(variables, coefficients, relation, bounds):
                for row, weights, bound in zip(variables.tolist(), coefficients.tolist(), bounds.tolist(), strict=True):
                    self.post(f"int_lin_{_SUFFIXES[relation]}", weights, self.array_of(row), bound)
            case flat.Clauses(literals):
                for row in literals.tolist():
                    self._clause(row)
            case flat.Member(variable, values):
                self.post("set_in", self.names[variable], set_of(values.tolist()))
            case flat.Table(variables, rows):
                self.table(variables.tolist(), rows.tolist())
            case _:
                raise TypeError(f"{type(constraint).__name__} was to be decomposed")

    def table(self, variables: Sequence[int], rows: Sequence[Sequence[int]]) -> None:
        chosen = self.declare(range(1, len(rows) + 1))
        for place, variable in enumerate(variables):
            self.post("array_int_element", chosen, [row[place] for row in rows], self.names[variable])

    def _define(self, target: int, definition: flat.Definition) -> None:
        result, inputs = self.names[target], [self.names[variable] for variable in definition.inputs]
        match definition:
            case flat.Sum(_, coefficients, constant):
                self.post("int_lin_eq", [*coefficients, -1], array([*inputs, result]), -constant)
            case flat.Product():
                self.post("int_times", *inputs, result)
            case flat.Quotient((dividend, divisor)):
                self._quotient(result, dividend, divisor)
            case flat.Absolute():
                self.post("int_abs", *inputs, result)
            case flat.Extremum(_, largest):
                self.post("array_int_maximum" if largest else "array_int_minimum", result, array(inputs))
            case flat.Element():
                place = self.declare(range(1, len(inputs)))
                self.post("int_lin_eq", [1, -1], array([place, inputs[0]]), 1)
                self.post("array_var_int_element", place, array(inputs[1:]), result)
            case flat.Lookup(keys, table):
                self.table([*keys, target], [(*key, entry) for key, entry in table.items()])
            case flat.Comparison(_, (1,), relation, bound):
                self.post(f"int_{_SUFFIXES[relation]}_reif", *inputs, bound, self._twin(target))
            case flat.Comparison(_, coefficients, relation, bound):
                predicate = f"int_lin_{_SUFFIXES[relation]}_reif"
                self.post(predicate, list(coefficients), array(inputs), bound, self._twin(target))
            case flat.Disjunction(literals):
                self._clause([~target, *literals])
                for literal in literals:
                    self._clause([target, ~literal])
            case _:
                assert_never(definition)

    def _quotient(self, result: str, dividend: int, divisor: int) -> None:
        above, below = self.names[dividend], self.names[divisor]
        least, greatest = int(self.model.low[dividend]), int(self.model.high[dividend])
        if least >= 0:
            self.post("int_div", above, below, result)
            return
        # `int_div` rounds toward zero, so say instead that the remainder lies in 0..divisor - 1.
        multiple = self.declare(range(least - int(self.model.high[divisor]), greatest + 1))
        self.post("int_times", result, below, multiple)
        self.post("int_le", multiple, above)
        self.post("int_lin_le", [1, -1, -1], array([above, multiple, below]), -1)

    def _clause(self, literals: Sequence[int]) -> None:
        positive = [self._twin(literal) for literal in literals if literal >= 0]
        self.post("bool_clause", array(positive), array([self._twin(~literal) for literal in literals if literal < 0]))

    def _twin(self, variable: int) -> str:
        if variable not in self._twins:
            self._twins[variable] = self.declare(None)
            self.post("bool2int", self._twins[variable], self.names[variable])
        return self._twins[variable]
