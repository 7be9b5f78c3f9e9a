"""Building the network of a flat model, a block of like nodes at a time."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from typing import assert_never, get_args

import numpy as np
from numpy.typing import ArrayLike

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.evaluation import nodes as kind
from solvers.constraint.evaluation.arrays import Indices, joined, starts_of
from solvers.constraint.evaluation.counters import counters_of, suits_counters
from solvers.constraint.evaluation.domains import domains_of
from solvers.constraint.evaluation.network import Agenda, Network, Readers, Violations

# The decompositions of the other global constraints are already graded, row by row.
NATIVE: frozenset[type] = frozenset(
    {flat.AllDifferent, flat.Table, flat.Automaton, flat.NoOverlap, flat.OptionalNoOverlap, *get_args(flat.Tour)}
)

_VIOLATION = {"==": kind.MAGNITUDE, "!=": kind.IS_ZERO, "<=": kind.EXCESS}


@dataclass(frozen=True)
class _Block:
    """Nodes of one kind, with a row of inputs each. Only a block of one node has data."""

    kind: int
    inputs: ArrayLike
    coefficients: ArrayLike = 0
    constants: ArrayLike = 0
    data: ArrayLike = ()


def wire(model: flat.FlatModel) -> Network:
    """Every variable starts at its least value. Nothing is counted before the first `recount`."""
    counted, blocks = [], [_definition(definition, model) for definition in model.definitions.values()]
    for constraint in model.constraints:
        if isinstance(constraint, flat.AllDifferent) and suits_counters(constraint, model):
            counted.append(constraint)
        else:
            blocks.append(_constraint(constraint))
    counters = counters_of(counted, model)
    nodes, readers = _assemble(blocks, len(model.low))
    size = len(nodes.kinds)
    return Network(
        values=model.low.copy(),
        domains=domains_of(model),
        counters=counters,
        nodes=nodes,
        targets=np.array(list(model.definitions), dtype=np.int32),
        readers=readers,
        agenda=Agenda(_zeros(1 << size.bit_length()), _zeros(size)),
        violations=Violations(np.zeros(size, np.int64), np.ones(size, np.int64), _zeros(size), _zeros(size)),
    )


def _definition(definition: flat.Definition, model: flat.FlatModel) -> _Block:
    inputs = [definition.inputs]
    match definition:
        case flat.Sum(_, coefficients, constant):
            return _Block(kind.TOTAL, inputs, coefficients, constant)
        case flat.Comparison(_, coefficients, relation, bound):
            return _Block(kind.IS_ZERO if relation == "==" else kind.IS_NOT_POSITIVE, inputs, coefficients, -bound)
        case flat.Disjunction(literals):
            return _shortfall(kind.IS_NOT_POSITIVE, np.array([literals], dtype=np.int64))
        case flat.Absolute():
            return _Block(kind.MAGNITUDE, inputs, 1)
        case flat.Product():
            return _Block(kind.PRODUCT, inputs)
        case flat.Quotient():
            return _Block(kind.QUOTIENT, inputs)
        case flat.Extremum(_, largest):
            return _Block(kind.GREATEST if largest else kind.LEAST, inputs)
        case flat.Element():
            return _Block(kind.ELEMENT, inputs)
        case flat.Lookup(_, table):
            keys = itertools.product(*map(model.domain, definition.inputs))
            return _Block(kind.LOOKUP, inputs, data=[table.get(key, 0) for key in keys])
        case _:
            assert_never(definition)


def _constraint(constraint: flat.Constraint) -> _Block:
    match constraint:
        case flat.Linear(variables, coefficients, relation, bounds):
            return _Block(_VIOLATION[relation], variables, coefficients, -bounds)
        case flat.Clauses(literals):
            return _shortfall(kind.EXCESS, literals)
        case flat.Member(variable, values):
            return _Block(kind.MEMBER, [[variable]], data=values)
        case flat.AllDifferent(variables, offsets):
            pairs = _pairs(len(variables))
            return _Block(kind.IS_ZERO, variables[pairs], [1, -1], offsets[pairs] @ [1, -1])
        case flat.Table(variables, rows):
            return _Block(kind.TABLE, [variables], data=rows)
        case flat.Circuit(successors):
            return _Block(kind.CIRCUIT, [successors])
        case flat.Subcircuit(successors):
            return _Block(kind.SUBCIRCUIT, [successors])
        case flat.Routes(successors):
            return _Block(kind.ROUTES, [successors])
        case flat.OptionalNoOverlap(starts, durations, present):
            pairs = _pairs(len(starts))
            absent = _shortfall(kind.EXCESS, present[pairs])
            inputs = np.hstack([starts[pairs], durations[pairs], absent.inputs])
            weights = np.pad(absent.coefficients, [(0, 0), (4, 0)])
            return _Block(kind.OPTIONAL_OVERLAP, inputs, weights, np.add(absent.constants, 1))
        case flat.Automaton():
            return _automaton(constraint)
        case flat.NoOverlap(starts, durations):
            pairs = _pairs(len(starts))
            return _Block(kind.OVERLAP, np.hstack([starts[pairs], durations[pairs]]))
    raise TypeError(f"{type(constraint).__name__} should have been decomposed")


def _shortfall(node_kind: int, literals: Ints) -> _Block:
    """Nodes whose total is 1 less the number of true literals."""
    negated = literals < 0
    return _Block(node_kind, np.maximum(literals, ~literals), 2 * negated - 1, 1 - negated.sum(axis=1))


def _automaton(automaton: flat.Automaton) -> _Block:
    rows = automaton.transitions.copy()
    states = np.union1d(rows[:, ::2], [automaton.start])
    rows[:, ::2] = states.searchsorted(rows[:, ::2])
    data = joined([len(states), states.searchsorted(automaton.start), np.isin(states, automaton.accepting), rows])
    return _Block(kind.AUTOMATON, [automaton.variables], data=data)


def _pairs(count: int) -> Ints:
    return np.column_stack(np.triu_indices(count, 1))


def _assemble(blocks: list[_Block], variables: int) -> tuple[kind.Nodes, Readers]:
    tables = [np.asarray(block.inputs, dtype=np.int64) for block in blocks]
    heights = joined([[len(table) for table in tables]])
    widths = joined([[table.shape[1] for table in tables]]).repeat(heights)
    data = [np.ravel(block.data) for block in blocks]
    data_lengths = joined([list(map(len, data))]).repeat(heights)
    coefficients = joined([np.full(t.shape, block.coefficients) for block, t in zip(blocks, tables, strict=True)])
    constants = joined([np.full(len(t), block.constants) for block, t in zip(blocks, tables, strict=True)])
    inputs = joined(tables).astype(np.int32)
    nodes = kind.Nodes(
        kinds=np.array([block.kind for block in blocks], dtype=np.int32).repeat(heights),
        first_input=starts_of(widths),
        inputs=inputs,
        first_datum=starts_of(data_lengths),
        data=joined(data),
        constants=constants,
        totals=constants.copy(),
        scratch=np.zeros(max(widths.max(initial=0), 2 * data_lengths.max(initial=0)), dtype=np.int64),
    )
    order = inputs.argsort(kind="stable")
    first = starts_of(np.bincount(inputs, minlength=variables)) if len(inputs) else _zeros(variables + 1)
    return nodes, Readers(first, np.arange(len(widths), dtype=np.int32).repeat(widths)[order], coefficients[order])


def _zeros(size: int) -> Indices:
    return np.zeros(size, dtype=np.int32)
