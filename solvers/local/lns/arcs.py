"""Reads a model with a circuit or routes as a graph: what each arc costs, and what grows along it.

What cannot be read so is left out. That is safe, since every proposal is searched with all the constraints.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from modeling.arrays import Floats, Ints
from modeling.constraints import flat
from solvers.local.lns.structure import Structure, Terms, weighted_terms
from solvers.local.lns.tours import UNLINKED

Arc: TypeAlias = tuple[int, int]

_LARGEST = 2**40


class Dimension(NamedTuple):
    transits: Ints
    opens: Ints
    closes: Ints


class Arcs:
    """The nodes count from 0. `Routes` has one more, the depot."""

    def __init__(self, structure: Structure, tour: flat.Tour) -> None:
        self._structure, self._model = structure, structure.model
        self._function = structure.function
        successors = tour.successors.tolist()
        self.depot = len(successors) if isinstance(tour, flat.Routes) else None
        self.nodes = len(successors) + (self.depot is not None)
        self.decisions = [min(structure.sources([successor]), default=-1) for successor in successors]
        """The one that settles each node's successor."""
        self._tails = {decision: tail for tail, decision in enumerate(self.decisions)}
        self.is_readable = len(self._tails) == len(successors) and all(
            len(structure.sources([successor])) == 1 and len(self._model.domain(decision)) <= 2 * self.nodes
            for successor, decision in zip(successors, self.decisions, strict=True)
        )
        self.ranks: list[dict[int, int]] = []
        """For each tail and head, the place in the decision's domain of the value that takes the arc."""
        for tail, successor in enumerate(successors if self.is_readable else ()):
            heads = enumerate(self._function(successor).tolist())
            may_loop = isinstance(tour, flat.Subcircuit)
            self.ranks.append({h: rank for rank, h in heads if 0 <= h < self.nodes and (may_loop or h != tail)})

    def costs(self) -> Floats:
        """Infinite where there is no arc."""
        costs = np.full((self.nodes, self.nodes), np.inf)
        for tail, heads in enumerate(self.ranks):
            costs[tail, list(heads)] = 0
        if self.depot is not None:
            costs[self.depot] = 0
        for term, weight in self._structure.costs.items():
            if (node := self._tail_of(term)) is not None:
                heads = self.ranks[node]
                costs[node, list(heads)] += weight * self._function(term)[list(heads.values())].astype(float)
            else:
                for arc in self._arcs_of(~term):
                    costs[arc] -= weight
        return costs

    def most_routes(self) -> int:
        """By a row that adds up the arcs into the depot."""
        most = len(self.decisions)
        for terms, relation, bound in self._structure.rows():
            written, constant = weighted_terms(self._model, terms)
            returns = [(self._arcs_of(term), weight) for term, weight in written.items()]
            if (
                relation != "!="
                and len(returns) == len(self.decisions)
                and all(weight == 1 and [head for _, head in arcs] == [self.depot] for arcs, weight in returns)
            ):
                most = min(most, bound - constant)
        return most

    def dimensions(self) -> list[Dimension]:
        """Each has one variable at some of the nodes. A variable that shrinks along the routes stands negated."""
        links = list(self._links())
        met: dict[int, Counter[int]] = defaultdict(Counter)
        for arc, terms, _ in links:
            for variable in terms:
                met[variable].update(arc)
        node_of = {variable: nodes.most_common(1)[0][0] for variable, nodes in met.items()}
        groups: dict[int, set[int]] = {}  # of literals: ~variable is the variable negated
        growths = []
        for (tail, head), terms, bound in links:
            ends = {node_of[v]: v if (weight > 0) == (node_of[v] == tail) else ~v for v, weight in terms.items()}
            if len(ends) == len(terms) and ends.keys() <= {tail, head} and len({end < 0 for end in ends.values()}) == 1:
                first, *others = (groups.setdefault(end, {end}) for end in ends.values())
                for other in (other for other in others if other is not first):
                    first |= other
                    groups.update(dict.fromkeys(other, first))
                growths.append((next(iter(ends.values())), tail, head, -bound, ends.keys()))
        found: dict[int, Dimension] = {}
        for end, tail, head, growth, ends_used in growths:
            own = {node_of[max(each, ~each)] for each in groups[end]} if len(ends_used) == 1 else set()
            if len(groups[end]) > 1 and own & {tail, head} <= ends_used:
                if id(groups[end]) not in found:
                    found[id(groups[end])] = self._dimension({node_of[max(e, ~e)]: e for e in groups[end]})
                transits = found[id(groups[end])].transits
                transits[tail, head] = max(transits[tail, head], growth)
        return list(found.values())

    def _dimension(self, ends: dict[int, int]) -> Dimension:
        """A node without a variable has the value 0."""
        opens, closes = np.zeros((2, self.nodes), np.int64)
        for node, end in ends.items():
            low, high = np.clip(
                [self._model.low[max(end, ~end)], self._model.high[max(end, ~end)]], -_LARGEST, _LARGEST
            )
            opens[node], closes[node] = (low, high) if end >= 0 else (-high, -low)
        return Dimension(np.full((self.nodes, self.nodes), UNLINKED), opens, closes)

    def _links(self) -> Iterator[tuple[Arc, Terms, int]]:
        """What taking an arc demands of one or two other decisions: that their sum or difference is at most a bound."""
        for arcs, terms, relation, bound in self._conditional_rows():
            written, constant = weighted_terms(self._model, terms)
            for arc in arcs:
                rest, known = self._along(arc, written)
                slack = bound - constant - known
                is_simple = all(v < self._model.decisions and abs(weight) == 1 for v, weight in rest.items())
                if is_simple and 0 < len(rest) <= 2 and abs(slack) < _LARGEST:
                    yield arc, rest, slack
                    if relation == "==":
                        yield arc, {variable: -weight for variable, weight in rest.items()}, -slack

    def _conditional_rows(self) -> Iterator[tuple[list[Arc], Terms, str, int]]:
        """`implies(next[i] == j, ...)`, and rows such as `time[next[i]] >= ...`, which hold on all arcs from a node."""
        definitions = self._model.definitions
        for block in self._model.constraints:
            if isinstance(block, flat.Clauses) and block.literals.shape[1] == 2:
                for unless, then in (*block.literals.tolist(), *block.literals[:, ::-1].tolist()):
                    test = definitions.get(max(then, ~then))
                    if isinstance(test, flat.Comparison) and self._tail_of(then) is None:
                        terms = dict(zip(test.inputs, test.coefficients, strict=True))
                        if then >= 0:
                            yield self._arcs_of(~unless), terms, test.relation, test.bound
                        elif test.relation == "<=":
                            yield self._arcs_of(~unless), {v: -c for v, c in terms.items()}, "<=", -test.bound - 1
        for terms, relation, bound in self._structure.rows(widest=6):
            picks = (definitions.get(term) for term in terms)
            tails = {self._tail_of(pick.inputs[0]) for pick in picks if isinstance(pick, flat.Element)}
            if relation != "!=" and len(tails) == 1 and (tail := tails.pop()) is not None:
                yield [(tail, head) for head in self.ranks[tail]], terms, relation, bound

    def _along(self, arc: Arc, terms: Terms) -> tuple[Terms, int]:
        """The sum when the arc is taken: the terms that are left, and a constant."""
        (tail, head), constant = arc, 0
        rest: Terms = defaultdict(int)
        for term, weight in terms.items():
            definition = self._model.definitions.get(term)
            if self._tail_of(term) == tail:
                constant += weight * int(self._function(term)[self.ranks[tail][head]])
            elif isinstance(definition, flat.Element) and self._tail_of(definition.inputs[0]) == tail:
                item = definition.inputs[1 + int(self._function(definition.inputs[0])[self.ranks[tail][head]])]
                written, known = weighted_terms(self._model, {item: weight})
                constant += known
                for variable, factor in written.items():
                    rest[variable] += factor
            else:
                rest[term] += weight
        return {variable: weight for variable, weight in rest.items() if weight}, constant

    def _arcs_of(self, literal: int) -> list[Arc]:
        """The arcs that make a literal true, where it says no more than that one of them is taken."""
        variable = max(literal, ~literal)
        if (tail := self._tail_of(variable)) is not None:
            values = self._function(variable)
            return [(tail, head) for head, rank in self.ranks[tail].items() if values[rank] == (literal >= 0)]
        definition = self._model.definitions.get(variable)
        if literal < 0 and self.depot is not None and isinstance(definition, flat.Disjunction):
            entries = {arc for each in definition.literals for arc in self._arcs_of(each)}
            head = next(iter(entries), (0, self.depot))[1]
            if head != self.depot and entries == {(t, head) for t, heads in enumerate(self.ranks) if head in heads}:
                return [(self.depot, head)]  # no node leads to it
        return []

    def _tail_of(self, literal: int) -> int | None:
        """The node whose successor alone settles a variable."""
        sources = self._structure.sources_of(max(literal, ~literal))
        return self._tails.get(next(iter(sources))) if len(sources) == 1 else None
