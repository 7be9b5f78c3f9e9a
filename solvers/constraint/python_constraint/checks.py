"""A flat model as functions of its decisions. Helpers are worked out inside each function, never searched."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from modeling.constraints import flat

Bounds: TypeAlias = dict[int, int]


@dataclass(frozen=True)
class Check:
    """Given the least and greatest value that each variable may yet take, `may_hold` is false when all is lost.

    It is exact once every variable is fixed.
    """

    variables: Sequence[int]
    may_hold: Callable[[Bounds, Bounds], bool]


def checks(constraint: flat.Constraint) -> Iterator[Check]:
    match constraint:
        case flat.Linear(variables, coefficients, relation, bounds):
            for row, weights, bound in zip(variables.tolist(), coefficients.tolist(), bounds.tolist(), strict=True):
                yield Check(row, partial(_may_relate, row, weights, relation, bound))
        case flat.Clauses(literals):
            for row in literals.tolist():
                yield Check(flat.Disjunction(row).inputs, partial(_may_be_true, row))
        case flat.Member(variable, values):
            allowed = set(values.tolist())
            yield Check([variable], lambda low, high: low[variable] < high[variable] or low[variable] in allowed)
        case flat.AllDifferent(variables, offsets):
            yield Check(variables.tolist(), partial(_may_differ, variables.tolist(), offsets.tolist()))
        case flat.Table(variables, rows):
            yield Check(variables.tolist(), partial(_may_match, variables.tolist(), rows.tolist()))
        case flat.Circuit(successors) | flat.Subcircuit(successors) | flat.Routes(successors):
            yield Check(successors.tolist(), partial(_may_tour, type(constraint), successors.tolist()))
        case _:
            raise TypeError(f"{type(constraint).__name__} should have been decomposed")


class Folded:
    """A check as a function of the decisions that it depends on. Those not assigned yet are anything but an int."""

    def __init__(self, model: flat.FlatModel, check: Check) -> None:
        reached, frontier = set(check.variables), list(check.variables)
        while frontier:
            if definition := model.definitions.get(frontier.pop()):
                frontier += set(definition.inputs) - reached
                reached.update(definition.inputs)
        self.check = check
        self.low = {v: int(model.low[v]) for v in reached}
        self.high = {v: int(model.high[v]) for v in reached}
        self.scope = sorted(v for v in reached if v < model.decisions)
        self.steps = [(v, model.definitions[v]) for v in sorted(reached) if v in model.definitions]

    def __call__(self, *values: object) -> bool:
        low, high, is_partial = self.low.copy(), self.high.copy(), False
        for variable, value in zip(self.scope, values, strict=True):
            if isinstance(value, int):
                low[variable] = high[variable] = value
            else:
                is_partial = True
        for target, definition in self.steps:
            if not is_partial or all(low[v] == high[v] for v in definition.inputs):
                low[target] = high[target] = definition.value(low)
            elif bounds := _bounds(definition, low, high):
                low[target], high[target] = max(low[target], bounds[0]), min(high[target], bounds[1])
        return self.check.may_hold(low, high)


def _bounds(definition: flat.Definition, low: Bounds, high: Bounds) -> tuple[int, int] | None:
    """What the definition can give while some input is open, where that says more than its domain."""
    match definition:
        case flat.Sum(inputs, coefficients, constant):
            least, greatest = _span(inputs, coefficients, low, high)
            return least + constant, greatest + constant
        case flat.Product((x, y)):
            corners = [a * b for a in (low[x], high[x]) for b in (low[y], high[y])]
            return min(corners), max(corners)
        case flat.Extremum(inputs, largest):
            pick = max if largest else min
            return pick(low[v] for v in inputs), pick(high[v] for v in inputs)
        case flat.Element((index, *choices)):
            open_choices = choices[low[index] : high[index] + 1]
            return min(low[v] for v in open_choices), max(high[v] for v in open_choices)
        case flat.Comparison(inputs, coefficients, relation, bound):
            least, greatest = _span(inputs, coefficients, low, high)
            if relation == "<=":
                return int(greatest <= bound), int(least <= bound)
            return 0, int(least <= bound <= greatest)
        case flat.Disjunction(literals):
            return int(_may_be_true(literals, high, low)), int(_may_be_true(literals, low, high))
    return None


def _span(variables: Sequence[int], coefficients: Sequence[int], low: Bounds, high: Bounds) -> tuple[int, int]:
    least = greatest = 0
    for variable, coefficient in zip(variables, coefficients, strict=True):
        least += coefficient * (low if coefficient > 0 else high)[variable]
        greatest += coefficient * (high if coefficient > 0 else low)[variable]
    return least, greatest


def _may_relate(
    variables: Sequence[int],
    coefficients: Sequence[int],
    relation: flat.Relation,
    bound: int,
    low: Bounds,
    high: Bounds,
) -> bool:
    least, greatest = _span(variables, coefficients, low, high)
    if relation == "!=":
        return not least == bound == greatest
    return least <= bound and (relation == "<=" or bound <= greatest)


def _may_be_true(literals: Sequence[int], low: Bounds, high: Bounds) -> bool:
    return any(high[literal] if literal >= 0 else not low[~literal] for literal in literals)


def _may_differ(variables: Sequence[int], offsets: Sequence[int], low: Bounds, high: Bounds) -> bool:
    taken = [low[v] + offset for v, offset in zip(variables, offsets, strict=True) if low[v] == high[v]]
    return len(set(taken)) == len(taken)


def _may_match(variables: Sequence[int], rows: Sequence[Sequence[int]], low: Bounds, high: Bounds) -> bool:
    return any(all(low[v] <= value <= high[v] for v, value in zip(variables, row, strict=True)) for row in rows)


def _may_tour(kind: type[flat.Tour], successors: Sequence[int], low: Bounds, high: Bounds) -> bool:
    """The arcs chosen so far lead to different nodes, and close no cycle that leaves out a node that it needs."""
    size = len(successors)
    arcs = {node: low[v] for node, v in enumerate(successors) if low[v] == high[v]}
    heads = [head for head in arcs.values() if not (kind is flat.Routes and head == size)]
    if len(set(heads) & set(range(size))) < len(heads):
        return False
    if kind is flat.Subcircuit:
        arcs = {node: head for node, head in arcs.items() if node != head}
        size = len(arcs)
    while arcs:
        start = node = next(iter(arcs))
        length = 0
        while node in arcs:
            node, length = arcs.pop(node), length + 1
        if node == start and (length < size or kind is flat.Routes):
            return False
    return True
