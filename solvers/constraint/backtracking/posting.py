"""Turn a flat model's definitions and constraints into propagators."""

from collections.abc import Callable, Mapping
from itertools import product
from math import prod
from typing import get_args

from modeling.constraints import flat
from solvers.constraint.backtracking.kinds import POSTERS
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.options import Strength
from solvers.constraint.backtracking.pairs import post_pair_tables
from solvers.constraint.backtracking.propagators import clauses, table
from solvers.core.budget import Budget

POSTED: frozenset[type] = frozenset(POSTERS.keys() & get_args(flat.Global))
NATIVE = POSTED - {flat.Inverse, flat.Automaton}
"""The mask table and the textbook's inference can read the decompositions of those two."""

_BY_BOUNDS = (flat.Product, flat.Quotient, flat.Extremum, flat.Element)
_MOST_TABULATED = 1024


def network_of(model: flat.FlatModel, strength: Strength, budget: Budget) -> Network:
    network = Network(model, strength, budget)
    post_model(network, POSTERS)
    post_pair_tables(network)
    network.post_gathered()
    clauses.post_watches(network)
    return network


def post_model(network: Network, posters: Mapping[type, Callable[..., None]]) -> None:
    model, strength = network.flat, network.strength
    for variable, values in model.listed.items():
        if not network.is_narrow(variable):
            table.post_member(network, flat.Member(variable, values))
    network.domain_keepers = len(network)
    for target, definition in model.definitions.items():
        if strength != "global" and _is_worth_a_table(network, definition):
            _tabulate(network, target, definition)
        else:
            posters[type(definition)](network, definition, target)
    for constraint in model.constraints:
        posters[type(constraint)](network, constraint)


def _is_worth_a_table(network: Network, definition: flat.Definition) -> bool:
    """The textbook prunes every value that has no support, where bounds would leave some."""
    return isinstance(definition, _BY_BOUNDS) and prod(map(network.width, definition.inputs)) <= _MOST_TABULATED


def _tabulate(network: Network, target: int, definition: flat.Definition) -> None:
    inputs = list(dict.fromkeys(definition.inputs))
    keys = product(*map(network.flat.domain, inputs))
    rows = [(*key, definition.value(dict(zip(inputs, key, strict=True)))) for key in keys]
    table.post(network, (*inputs, target), rows)
