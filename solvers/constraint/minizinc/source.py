"""A flat model as a MiniZinc model, with its global constraints whole. It holds numbers, and no text of the spec's."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.minizinc.flatzinc import FlatZinc, array, set_of

NATIVE: frozenset[type] = frozenset(
    {flat.AllDifferent, flat.Table, flat.Circuit, flat.Subcircuit, flat.Inverse, flat.Automaton}
    | {flat.NoOverlap, flat.Cumulative, flat.OptionalNoOverlap, flat.OptionalCumulative}
)
OLD_NAMES = {"all_different": "all_different_int", "table": "table_int"}
"""Gecode before 6.3, which Debian has, takes these whole only under names that MiniZinc no longer calls."""


def source_of(model: flat.FlatModel, optimises: bool, renamed: Mapping[str, str]) -> str:
    """It prints each solution as a list of the decisions' values."""
    writer = _MiniZinc(model, renamed)
    goal = f"minimize {writer.names[model.objective]}" if optimises and model.objective is not None else "satisfy"
    start = f":: warm_start({writer.array_of(model.hints)}, {array(model.hints.values())}) " if model.hints else ""
    lines = [
        *(f'include "{name}.mzn";' for name in sorted(writer.included)),  # some solvers' `globals.mzn` does not load
        *writer.declarations,
        f"array [int] of var int: decisions = {writer.array_of(range(model.decisions))};",
        *writer.constraints,
        f"solve {start}{goal};",
        "output [show(decisions)];",
    ]
    return "\n".join(lines)


class _MiniZinc(FlatZinc):
    def __init__(self, model: flat.FlatModel, renamed: Mapping[str, str]) -> None:
        self.renamed = renamed
        self.included: set[str] = set()
        super().__init__(model, [f"x{decision}" for decision in range(model.decisions)])

    def require(self, constraint: flat.Constraint) -> None:
        match constraint:
            case flat.AllDifferent(variables, offsets):
                shifted = zip(variables.tolist(), offsets.tolist(), strict=True)
                self._global("all_different", array(f"{self.names[v]} + {offset}" for v, offset in shifted))
            case flat.Circuit(successors):
                self._global("circuit", self._from_one(successors))
            case flat.Subcircuit(successors):
                self._global("subcircuit", self._from_one(successors))
            case flat.Inverse(forward, backward):
                self._global("inverse", self._from_one(forward), self._from_one(backward))
            case flat.Automaton():
                self._regular(constraint)
            case flat.NoOverlap(starts, durations):
                self._global("disjunctive", self.array_of(starts), self.array_of(durations))
            case flat.Cumulative(starts, durations, demands, capacity):
                self._cumulative(starts, durations, [self.names[v] for v in demands], self.names[capacity])
            case flat.OptionalNoOverlap(starts, durations, present):
                self._cumulative(starts, durations, self._bits(present), "1")
            case flat.OptionalCumulative(starts, durations, demands, capacity, present):
                uses = [f"{self.names[v]} * {bit}" for v, bit in zip(demands, self._bits(present), strict=True)]
                self._cumulative(starts, durations, uses, self.names[capacity])
            case _:
                super().require(constraint)

    def table(self, variables: Sequence[int], rows: Sequence[Sequence[int]]) -> None:
        self._global("table", self.array_of(variables), _matrix(rows))

    def _global(self, name: str, *arguments: object) -> None:
        name = self.renamed.get(name, name)
        self.included.add(name)
        self.post(name, *arguments)

    def _cumulative(self, starts: Ints, durations: Ints, demands: list[str], capacity: str) -> None:
        """Gecode charges a task of no duration its demand, so such a task gets a duration and no demand."""
        lengths = [self.names[duration] for duration in durations]
        for task, duration in enumerate(durations):
            if self.model.low[duration] == 0:
                lengths[task], demands[task] = f"max({lengths[task]}, 1)", f"{demands[task]} * min({lengths[task]}, 1)"
        self._global("cumulative", self.array_of(starts), array(lengths), array(demands), capacity)

    def _bits(self, literals: Ints) -> list[str]:
        return [self.names[literal] if literal >= 0 else f"(1 - {self.names[~literal]})" for literal in literals]

    def _from_one(self, nodes: Ints) -> str:
        for node in nodes:
            self.post("set_in", self.names[node], set_of(range(len(nodes))))
        return array(f"{self.names[node]} + 1" for node in nodes)

    def _regular(self, automaton: flat.Automaton) -> None:
        """MiniZinc numbers states and symbols from 1, and state 0 rejects."""
        steps = {(source, value): target for source, value, target in automaton.transitions.tolist()}
        met = {automaton.start, *(source for source, _ in steps), *steps.values()}
        states = {state: number for number, state in enumerate(sorted(met), 1)}
        values = sorted({value for _, value in steps})
        symbols = [self.declare(range(1, len(values) + 1)) for _ in automaton.variables]
        for symbol, variable in zip(symbols, automaton.variables, strict=True):
            self.post("array_int_element", symbol, values, self.names[variable])
        moves = [[states[steps[s, value]] if (s, value) in steps else 0 for value in values] for s in states]
        accepting = set_of(sorted(states[state] for state in met.intersection(automaton.accepting.tolist())))
        sizes = len(states), len(values)
        self._global("regular", array(symbols), *sizes, _matrix(moves), states[automaton.start], accepting)


def _matrix(rows: Sequence[Sequence[int]]) -> str:
    return f"array2d(1..{len(rows)}, 1..{len(rows[0])}, {array(value for row in rows for value in row)})"
