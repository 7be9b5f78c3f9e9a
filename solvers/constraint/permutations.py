"""The `swap` formulation: finding the permutations and tours that moves can keep valid."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.evaluation.arrays import are_distinct, joined


@dataclass(frozen=True, eq=False)
class Permutation:
    """Decisions that share out these sorted values. In a tour, `values[i]` names the node `variables[i]`."""

    variables: Ints
    values: Ints
    constraint: flat.Constraint
    """What holds as long as they do."""

    @property
    def is_tour(self) -> bool:
        return isinstance(self.constraint, flat.Circuit)


def permutations(model: flat.FlatModel) -> list[Permutation]:
    """Permutations with no variable in common: the tours first, and then in the model's order."""
    found, taken = [], np.zeros(model.decisions, dtype=bool)
    for constraint in sorted(model.constraints, key=lambda constraint: not isinstance(constraint, flat.Circuit)):
        permutation = None
        if isinstance(constraint, flat.Circuit):
            permutation = _tour(constraint, model)
        elif isinstance(constraint, flat.AllDifferent):
            permutation = _permutation(constraint, model)
        if permutation and not taken[permutation.variables].any():
            taken[permutation.variables] = True
            found.append(permutation)
    return found


def _tour(circuit: flat.Circuit, model: flat.FlatModel) -> Permutation | None:
    variables, first_names = circuit.successors.copy(), set()
    for node, successor in enumerate(variables.tolist()):
        match model.definitions.get(successor):
            case flat.Sum((source,), (1,), shift):  # the nodes are not numbered from 0
                variables[node] = source
                first_names.add(-shift)
            case _:
                first_names.add(0)
    if len(first_names) > 1 or variables.max() >= model.decisions or not are_distinct(variables):
        return None
    return Permutation(variables, first_names.pop() + np.arange(len(variables)), circuit)


def _permutation(constraint: flat.AllDifferent, model: flat.FlatModel) -> Permutation | None:
    """The variables that are not fixed, if there are only as many values left for them."""
    variables = constraint.variables
    if np.ptp(constraint.offsets) or variables.max() >= model.decisions or not are_distinct(variables):
        return None
    low, high = model.low[variables], model.high[variables]
    if int(high.max()) - int(low.min()) + 1 == len(variables):
        values = np.arange(low.min(), high.max() + 1)
    elif all(len(model.domain(v)) <= len(variables) for v in variables):
        values = np.unique(joined([model.domain(v) for v in variables]))
    else:
        return None
    is_fixed = low == high
    if len(values) != len(variables) or not are_distinct(low[is_fixed]):
        return None
    if is_fixed.any():
        variables, values = variables[~is_fixed], np.delete(values, values.searchsorted(low[is_fixed]))
    return Permutation(variables, values, constraint)


def relaxed(model: flat.FlatModel, kept: list[Permutation]) -> flat.FlatModel:
    """The model as swaps see it: what they keep needs no checking, but the domains that they may leave do."""
    low, high, listed = model.low, model.high, dict(model.listed)
    implied = {permutation.constraint for permutation in kept}
    constraints = [constraint for constraint in model.constraints if constraint not in implied]
    for permutation in kept:
        variables, values = permutation.variables, permutation.values
        if len(variables) == 0:
            continue
        if (low[variables] != values[0]).any() or (high[variables] != values[-1]).any():
            low, high = low.copy(), high.copy()
            low[variables], high[variables] = values[0], values[-1]
        constraints += _domain_constraints(model, permutation)
        if values[-1] - values[0] >= len(values):
            listed.update(dict.fromkeys(variables.tolist(), values))
        else:
            for variable in np.intersect1d(variables, joined([list(listed)]), assume_unique=True) if listed else ():
                del listed[variable]
    return replace(model, low=low, high=high, listed=listed, constraints=constraints)


def _domain_constraints(model: flat.FlatModel, permutation: Permutation) -> Iterator[flat.Constraint]:
    variables, values = permutation.variables, permutation.values
    for sign, bounds, is_narrower in (
        (-1, model.low, model.low[variables] > values[0]),
        (1, model.high, model.high[variables] < values[-1]),
    ):
        narrower = variables[is_narrower]
        yield flat.Linear(narrower[:, np.newaxis], np.full((len(narrower), 1), sign), "<=", sign * bounds[narrower])
    for node in np.flatnonzero(np.isin(variables, list(model.listed))):
        domain = model.listed[variables[node]]
        if not np.isin(np.delete(values, node) if permutation.is_tour else values, domain).all():
            yield flat.Table(variables[node : node + 1], domain[:, np.newaxis])
