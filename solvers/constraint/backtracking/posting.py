"""Turn a flat model's definitions and constraints into propagators."""

from itertools import product
from math import prod

from modeling.constraints import flat
from solvers.constraint.backtracking.agenda import DOMAIN
from solvers.constraint.backtracking.network import ABSOLUTE, ELEMENT, EXTREMUM, PRODUCT, QUOTIENT, Network
from solvers.constraint.backtracking.options import Strength
from solvers.constraint.backtracking.pairs import post_pair_tables
from solvers.constraint.backtracking.propagators import (
    all_different,
    circuit,
    clauses,
    comparison,
    cumulative,
    linear,
    no_overlap,
    table,
)
from solvers.core.budget import Budget

NATIVE: frozenset[type] = frozenset({flat.AllDifferent, flat.Table, flat.Circuit, flat.NoOverlap, flat.Cumulative})

_MOST_TABULATED = 1024


def network_of(model: flat.FlatModel, strength: Strength, budget: Budget) -> Network:
    network = Network(model, strength, budget)
    for variable, values in model.listed.items():
        if not network.is_narrow(variable):
            _post_constraint(network, flat.Member(variable, values))
    network.domain_keepers = len(network)
    for target, definition in model.definitions.items():
        _post_definition(network, target, definition)
    for constraint in model.constraints:
        _post_constraint(network, constraint)
    clauses.post_watches(network)
    post_pair_tables(network)
    return network


def _post_definition(network: Network, target: int, definition: flat.Definition) -> None:
    inputs = definition.inputs
    match definition:
        case flat.Sum(_, coefficients, constant):
            linear.post(network, (*inputs, target), (*coefficients, -1), "==", -constant)
        case flat.Comparison():
            comparison.post(network, target, definition)
        case flat.Disjunction(literals):
            clauses.post_disjunction(network, target, literals)
        case flat.Lookup(_, entries):
            table.post(network, (*inputs, target), [(*key, value) for key, value in entries.items()])
        case flat.Absolute():
            values_scanned = _width(network, inputs[0]) if network.is_narrow(inputs[0]) else 1
            network.add(ABSOLUTE, (*inputs, target), on=DOMAIN, cost=values_scanned)
        case _ if network.strength != "global" and prod(_width(network, v) for v in inputs) <= _MOST_TABULATED:
            _tabulate(network, target, definition)
        case flat.Product():
            network.add(PRODUCT, (*inputs, target))
        case flat.Quotient():
            network.add(QUOTIENT, (*inputs, target))
        case flat.Extremum(_, largest):
            network.add(EXTREMUM, (target, *inputs), constant=1 if largest else -1)
        case flat.Element():
            network.add(ELEMENT, (target, *inputs), on=DOMAIN)


def _tabulate(network: Network, target: int, definition: flat.Definition) -> None:
    """The textbook prunes every value that has no support, where bounds would leave some."""
    inputs = list(dict.fromkeys(definition.inputs))
    keys = product(*map(network.flat.domain, inputs))
    rows = [(*key, definition.value(dict(zip(inputs, key, strict=True)))) for key in keys]
    table.post(network, (*inputs, target), rows)


def _width(network: Network, variable: int) -> int:
    return network.high[variable] - network.low[variable] + 1


def _post_constraint(network: Network, constraint: flat.Constraint) -> None:
    match constraint:
        case flat.Linear(variables, coefficients, relation, bounds):
            for row, weights, bound in zip(variables, coefficients, bounds.tolist(), strict=True):
                linear.post(network, row.tolist(), weights.tolist(), relation, bound)
        case flat.Clauses(literals):
            for clause in literals.tolist():
                clauses.post(network, clause)
        case flat.Member(variable, values):
            table.post(network, (variable,), values[:, None].tolist())
        case flat.Table(variables, rows):
            table.post(network, variables.tolist(), rows.tolist())
        case flat.AllDifferent(variables, offsets):
            all_different.post(network, variables.tolist(), offsets.tolist())
        case flat.Circuit(successors):
            circuit.post(network, successors.tolist())
        case flat.NoOverlap(starts, durations):
            no_overlap.post(network, starts.tolist(), durations.tolist())
        case flat.Cumulative(starts, durations, demands, capacity):
            cumulative.post(network, starts.tolist(), durations.tolist(), demands.tolist(), capacity)
        case _:
            raise TypeError(f"{type(constraint).__name__} should have been decomposed")
