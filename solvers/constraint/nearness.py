"""An earlier solution, as values for those decisions of a model that it still has."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from modeling.constraints.model import ConstraintModel, code_of, value_from_json
from modeling.errors import SpecError
from modeling.expressions.declarations import Declaration
from modeling.expressions.steps import Steps
from modeling.expressions.values import Keys, Value
from modeling.spelling import option


def codes_near(model: ConstraintModel, solution: Mapping[str, Any]) -> dict[int, int | None]:
    """A value that has left its domain gives None, since it must change. New elements are left out, and so are free."""
    codes: dict[int, int | None] = {}
    for name, variable in model.variables.items():
        for element, given in enumerate(_elements(solution.get(name), variable.dimensions)):
            if given is not None:
                codes[model.starts[name] + element] = _code(variable, element, value_from_json(given, (), name))
    if not codes:
        has = ", ".join(map(str, list(solution)[:8])) or "no variables"
        note = f"it has {has}, and the spec has {', '.join(list(model.variables)[:8])}"
        raise SpecError(f"the solution for {option('near')} gives no element of this spec's variables", None, note)
    return codes


def _elements(given: Any, dimensions: Sequence[Keys]) -> list[Any]:
    """Row by row, with None for those that are missing. A mapping is read by its keys, and a list by position."""
    if not dimensions:
        return [None if isinstance(given, Mapping) else given]
    keys = dimensions[0]
    if isinstance(given, Mapping):
        by_text = {str(key): value for key, value in given.items()}
        parts = [by_text.get(str(key)) for key in keys]
    else:
        parts = list(given[: len(keys)]) if isinstance(given, list | tuple) else []
        parts += [None] * (len(keys) - len(parts))
    return [element for part in parts for element in _elements(part, dimensions[1:])]


def _code(variable: Declaration, element: int, value: Value) -> int | None:
    if isinstance(steps := variable.domain.values, Steps):
        value = steps.meant_by(value)
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    return code_of(variable.domain, value) if value in variable.element_domain(element) else None
