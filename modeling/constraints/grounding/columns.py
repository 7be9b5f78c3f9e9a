"""The fast way to ground an entry: all its bindings at once, as NumPy columns.

It knows linear comparisons, alternatives of them, clauses and the all-different family. On anything else, mistakes
included, it gives up before adding to the model, and the entry is grounded binding by binding.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from modeling import limits
from modeling.arrays import Ints
from modeling.constraints.flat import AllDifferent, Clauses, Linear, Relation
from modeling.constraints.grounding import linear
from modeling.constraints.grounding.bindings import SAFE, Bindings, DataColumns, NotColumnar, checked
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.terms import Affine, Condition, any_of, negation
from modeling.constraints.grounding.written_pairs import WrittenPairs
from modeling.constraints.model import ConstraintModel, Entry
from modeling.expressions.nodes import Apply, Compare, Comprehension, Logic, Node, Variable, reads

_WIDEST_ROW = 1024  # defines that call each other twice could double it without end
_MANY_BINDINGS = 100_000


@dataclass(frozen=True)
class Sums:
    """For each binding, `sum(weight * x[variable] for weight, variable in terms) + constant`."""

    terms: Sequence[tuple[Ints, Ints]]
    constant: Ints

    def times(self, factor: Ints | int) -> Sums:
        return Sums([(checked(w * factor), variable) for w, variable in self.terms], checked(self.constant * factor))

    def plus(self, other: Sums, sign: int = 1) -> Sums:
        signed = other if sign == 1 else other.times(-1)
        return Sums([*self.terms, *signed.terms], checked(self.constant + signed.constant))


@dataclass(frozen=True)
class Alternatives:
    """For each binding, the row of some block holds, or fails if the block's flag is false."""

    blocks: Sequence[tuple[Linear, bool]]


Block = Linear | Clauses | AllDifferent | Alternatives


def _size(block: Block) -> int:
    if isinstance(block, Alternatives):
        return sum(_size(rows) for rows, _ in block.blocks)
    return (block.literals if isinstance(block, Clauses) else block.variables).size


class ColumnGrounder:
    def __init__(self, model: ConstraintModel, encoder: Encoder) -> None:
        self.model, self.builder, self.native = model, encoder.builder, encoder.native
        self.encoder = encoder
        self.data = DataColumns(model.scope.declarations)

    def ground(self, entry: Entry) -> bool:
        if entry.penalty:
            return False
        try:
            bindings = self.data.expanded(Bindings(1, {}), entry.clauses)
            bindings = self.data.filtered(bindings, entry.when) if entry.when else bindings
            if bindings.size > _MANY_BINDINGS:
                self._foresee(entry.condition, bindings)
            constraints = list(self._constraints(entry.condition, bindings))
        except NotColumnar:
            return False
        if WrittenPairs in self.native and any(isinstance(constraint, Alternatives) for constraint in constraints):
            return False  # the domains may settle some of them
        for constraint in constraints:
            if isinstance(constraint, Alternatives):
                for options in zip(*(self._conditions(*block) for block in constraint.blocks), strict=True):
                    self.encoder.require(any_of(options))
            else:
                self.builder.add(constraint)
                self.builder.grow(_size(constraint))
        return True

    def _conditions(self, block: Linear, holds: bool) -> Iterator[Condition]:
        for variables, weights, bound in zip(block.variables, block.coefficients, block.bounds.tolist(), strict=True):
            gap = Affine(dict(zip(variables.tolist(), weights.tolist(), strict=True)), -bound)
            condition = linear.compared(self.builder, gap, block.relation)
            yield condition if holds else negation(condition)

    def _foresee(self, condition: Node, bindings: Bindings) -> None:
        """Refuse too large a model before it takes the memory, going by the smallest of a few bindings."""
        samples = (bindings.taken(np.array([row])) for row in np.linspace(0, bindings.size - 1, 5, dtype=int))
        self.builder.foresee(bindings.size * min(sum(map(_size, self._constraints(condition, s))) for s in samples))

    def _constraints(self, node: Node, bindings: Bindings) -> Iterator[Block]:
        node, bindings = self.data.inlined(node, bindings)
        match node:
            case _ if bindings.size == 0:
                return
            case Logic(conjunction=True, operands=operands):
                for operand in operands:
                    yield from self._constraints(operand, bindings)
            case Logic():
                yield Alternatives(list(self._alternatives(node, bindings, True)))
            case Apply(function="all", arguments=(Comprehension() as items,)):
                yield from self._constraints(items.element, self.data.expanded(bindings, items.clauses))
            case Apply(function="any", arguments=(Comprehension() as items,)):
                yield from self._clauses(items, bindings)
            case Compare():
                for left, symbol, right in zip(node.operands, node.operators, node.operands[1:], strict=False):
                    yield from self._comparison(left, symbol, right, bindings)
            case Apply(function="all_different" | "permutation" | "diagonal") if bindings.size == 1:
                yield from self._all_different(node, bindings)
            case _:
                raise NotColumnar

    def _alternatives(self, node: Node, bindings: Bindings, holds: bool) -> Iterator[tuple[Linear, bool]]:
        node, bindings = self.data.inlined(node, bindings)
        match node:
            case Logic(conjunction=conjunction, operands=operands) if conjunction != holds:
                for operand in operands:
                    yield from self._alternatives(operand, bindings, holds)
            case Apply(function="not" | "truth" as name, arguments=(operand,)):
                yield from self._alternatives(operand, bindings, holds == (name == "truth"))
            case Compare(operators=(symbol,), operands=(left, right)):
                rows, *more = self._comparison(left, symbol, right, bindings)
                if more and holds:
                    raise NotColumnar
                yield from ((block, holds) for block in (rows, *more))
            case _:
                yield self._rows(self._sums(node, bindings), "!=", bindings), holds

    def _clauses(self, items: Comprehension, bindings: Bindings) -> Iterator[Clauses]:
        """A block for each length of clause."""
        numbered = Bindings(bindings.size, {**bindings.columns, "#clause": np.arange(bindings.size)})
        inner = self.data.expanded(numbered, items.clauses)
        literals, owners = inner.spread(self._literals(items.element, inner)), inner.columns["#clause"]
        widths = np.bincount(owners, minlength=bindings.size)
        for width, count in zip(*np.unique(widths, return_counts=True), strict=True):
            yield Clauses(literals[widths[owners] == width].reshape(count, width))

    def _literals(self, node: Node, bindings: Bindings) -> Ints:
        match node:
            case Apply(function="not", arguments=(operand,)):
                return ~self._literals(operand, bindings)
            case Compare(operators=("==",), operands=(operand, data)) if not reads(data):
                literals, wanted = self._literals(operand, bindings), self.data.numbers(data, bindings)
                if np.isin(wanted, (0, 1)).all():
                    return np.where(wanted, literals, ~literals)
            case Apply(function="index", arguments=(Variable(name=name), *keys)):
                if self.model.variables[name].domain.is_boolean:
                    return self._element(name, keys, bindings).terms[0][1]
        raise NotColumnar

    def _comparison(self, left: Node, symbol: str, right: Node, bindings: Bindings) -> Iterator[Linear]:
        if symbol == "!=" and isinstance(left, Apply) and left.function == "abs":
            inner, distance = self._sums(left.arguments[0], bindings), self.data.numbers(right, bindings)
            if np.any(distance <= 0):
                raise NotColumnar
            yield from (self._rows(inner.plus(Sums([], distance), sign), "!=", bindings) for sign in (-1, 1))
            return
        if "in" in symbol:
            raise NotColumnar
        sides = [self._sums(side, bindings) for side in ((right, left) if ">" in symbol else (left, right))]
        gap = sides[0].plus(sides[1], -1).plus(Sums([], np.array(int(symbol in "<>"))))
        yield self._rows(gap, "==" if symbol == "==" else "!=" if symbol == "!=" else "<=", bindings)

    def _rows(self, sums: Sums, relation: Relation, bindings: Bindings) -> Linear:
        if not sums.terms or bindings.size * len(sums.terms) > limits.GROUND_SIZE:
            raise NotColumnar
        weights, variables = (np.stack([bindings.spread(term[part]) for term in sums.terms], axis=1) for part in (0, 1))
        ordered = np.sort(variables, axis=1)
        if not weights.all() or np.any(ordered[:, 1:] == ordered[:, :-1]) or np.abs(weights).sum(axis=1).max() >= SAFE:
            raise NotColumnar
        return Linear(variables, weights, relation, bindings.spread(-sums.constant).copy())

    def _all_different(self, node: Apply, bindings: Bindings) -> Iterator[Block]:
        variables, offsets = self._items(node.arguments[0], bindings)
        if AllDifferent not in self.native or len(variables) < 2:
            raise NotColumnar
        if node.function == "permutation":
            whole = isinstance(node.arguments[0], Variable) and self.model.variables[node.arguments[0].name]
            if not whole or len(whole.domain) != len(variables):
                raise NotColumnar
        if node.function == "diagonal":
            steps = np.arange(len(variables))
            yield from (AllDifferent(variables, offsets + steps), AllDifferent(variables, offsets - steps))
        else:
            yield AllDifferent(variables, offsets)

    def _items(self, node: Node, bindings: Bindings) -> tuple[Ints, Ints]:
        """The variables of a sequence, and what is added to each."""
        if isinstance(node, Variable) and self.model.variables[node.name].dimensions:
            start, size = self._start(node.name), self.model.variables[node.name].size
            return np.arange(start, start + size), np.zeros(size, dtype=np.int64)
        if isinstance(node, Apply) and node.function in ("+", "-") and isinstance(array := node.arguments[0], Variable):
            (variables, _), shifts = self._items(array, bindings), self.data.array(node.arguments[1])
            if shifts.shape == tuple(map(len, self.model.variables[array.name].dimensions)):
                return variables, shifts.reshape(-1) * (1 if node.function == "+" else -1)
        if isinstance(node, Comprehension):
            inner = self.data.expanded(bindings, node.clauses)
            sums = self._sums(node.element, inner)
            if len(sums.terms) == 1 and np.all(sums.terms[0][0] == 1):
                return inner.spread(sums.terms[0][1]).copy(), inner.spread(sums.constant).copy()
        raise NotColumnar

    def _start(self, name: str) -> int:
        domain = self.model.variables[name].domain
        if (
            not (domain.is_integer or domain.is_boolean)
            or not domain
            or max(-domain.values[0], domain.values[-1]) >= SAFE
        ):
            raise NotColumnar
        return self.model.starts[name]

    def _sums(self, node: Node, bindings: Bindings) -> Sums:
        if not reads(node):
            return Sums([], self.data.numbers(node, bindings))
        node, bindings = self.data.inlined(node, bindings)
        match node:
            case Variable(name=name):
                return self._element(name, [], bindings)
            case Apply(function="index", arguments=(Variable(name=name), *keys)):
                return self._element(name, keys, bindings)
            case Apply(function="+" | "-", arguments=(left, right)):
                total = self._sums(left, bindings).plus(self._sums(right, bindings), 1 if node.function == "+" else -1)
                if len(total.terms) < _WIDEST_ROW:
                    return total
            case Apply(function="*", arguments=(left, right)):
                factor, other = (right, left) if reads(left) else (left, right)
                return self._sums(other, bindings).times(self.data.numbers(factor, bindings))
        return Sums([], self.data.numbers(node, bindings))

    def _element(self, name: str, keys: Sequence[Node], bindings: Bindings) -> Sums:
        offsets = self.data.positions(self.model.variables[name].dimensions, keys, bindings)
        return Sums([(np.array(1), self._start(name) + offsets)], np.array(0))
