"""The objective's share of a state's cost."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from modeling import limits
from modeling.arrays import Ints
from modeling.constraints.flat import Extremum, FlatModel, Sum

_PRESSURE_RANGE = 1e4


@dataclass
class Objective:
    """It is weighed against the conflicts by `pressure`, which the search adjusts as it goes."""

    variable: int = -1
    floor: int = 0
    usual_pressure: float = 0.0
    pressure: float = 0.0
    total: int = -1
    """When the objective is the greatest of several terms, a helper that holds their sum."""
    terms: int = 0

    def excess(self, values: Ints) -> int:
        return int(values[self.variable]) - self.floor if self.variable >= 0 else 0

    def cost(self, values: Ints) -> float:
        """Few moves change a maximum, so the mean of its terms counts too, and shows the way across the plateau."""
        mean = float(values[self.total]) / self.terms if self.terms else 0.0
        return self.pressure * (float(self.excess(values)) + mean)

    def press(self, factor: float) -> None:
        lowest, highest = self.usual_pressure / _PRESSURE_RANGE, self.usual_pressure * _PRESSURE_RANGE
        self.pressure = min(max(self.pressure * factor, lowest), highest)


def with_objective(model: FlatModel) -> tuple[FlatModel, Objective]:
    """The model, with any helper that the objective needs."""
    if model.objective is None:
        return model, Objective()
    floor, ceiling = int(model.low[model.objective]), int(model.high[model.objective])
    pressure = model.decisions / (ceiling - floor + 1)  # one decision's share of the objective weighs as one conflict
    objective = Objective(model.objective, floor, pressure, pressure)
    match model.definitions.get(model.objective):
        case Extremum(terms, largest=True):
            reach = sum(max(-int(model.low[v]), int(model.high[v])) for v in terms)
            if reach <= limits.MAGNITUDE:
                objective.total, objective.terms = len(model.low), len(terms)
                definitions = {**model.definitions, objective.total: Sum(terms, (1,) * len(terms), 0)}
                low, high = np.append(model.low, -reach), np.append(model.high, reach)
                model = replace(model, low=low, high=high, definitions=definitions)
    return model, objective
