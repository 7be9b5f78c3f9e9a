"""One literal for each value of a small domain.

A *view* is a helper that is a function of one variable; following views down ends at a *root*. Only roots get
literals, and all their views share them, which is what ties an arc's cost to the arc in the linear relaxation.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

from modeling.constraints import flat
from solvers.constraint.cpsat.proto import EXACT, ProtoWriter, alone

_FEW_VALUES = 64


class NoValueLeft(Exception):
    """The constraints on one variable rule out its whole domain."""


class Values:
    """Use it in this order: `narrow`, `choose_roots`, `keep`, `share_tests`, and then the rest."""

    def __init__(self, model: flat.FlatModel, writer: ProtoWriter) -> None:
        self.model, self.writer = model, writer
        self.narrowed: dict[int, list[int]] = {}
        self.literals: dict[int, dict[int, int]] = {}
        """For each root that has them, by value."""
        self.settled: set[int] = set()
        """The helpers whose definitions need no writing, since other constraints say as much."""
        self.tests: dict[int, list[int]] = {}
        """The other helpers that test a root, each with the literals of the values that pass."""
        self._chosen_by_tours: set[int] = set()

    def domain(self, variable: int) -> Sequence[int]:
        return self.narrowed.get(variable) or self.model.domain(variable)

    def _views(self, variable: int) -> tuple[int, list[flat.Sum | flat.Lookup]]:
        """The root, and the definitions that lead down to it."""
        chain = []
        while isinstance(view := self.model.definitions.get(variable), flat.Sum | flat.Lookup):
            if len(view.inputs) != 1:
                break
            chain.append(view)
            variable = view.inputs[0]
        return variable, chain

    def root(self, variable: int) -> int:
        return self._views(variable)[0]

    def _images(self, variable: int) -> tuple[int, dict[int, int]]:
        """The root, and the variable's value at each of the root's."""
        root, chain = self._views(variable)
        images = {value: value for value in self.domain(root)}
        for view in reversed(chain):
            if isinstance(view, flat.Lookup):
                images = {value: view.table[image,] for value, image in images.items()}
            else:
                images = {value: view.coefficients[0] * image + view.constant for value, image in images.items()}
        return root, images

    def narrow(self, variable: int, values: Collection[int]) -> None:
        root, chain = self._views(variable)
        kept = set(values)
        for view in chain:
            if isinstance(view, flat.Lookup):
                kept = {key for (key,), entry in view.table.items() if entry in kept}
            else:
                steps = (divmod(value - view.constant, view.coefficients[0]) for value in kept)
                kept = {step for step, rest in steps if not rest}
        domain = self.domain(root)
        self._restrict(root, filter(domain.__contains__, kept) if isinstance(domain, range) else kept & set(domain))

    def keep(self, variable: int, passes: Callable[[int], bool]) -> bool:
        """Narrow it to the values that pass, if its root is to have literals."""
        if self.root(variable) not in self.literals:
            return False
        root, images = self._images(variable)
        self._restrict(root, (value for value, image in images.items() if passes(image)))
        return True

    def _restrict(self, root: int, values: Iterable[int]) -> None:
        self.writer.check_budget()
        self.narrowed[root] = kept = sorted(values)
        if not kept:
            raise NoValueLeft
        if root >= self.model.decisions:
            self.writer.needs[root] = EXACT

    def choose_roots(self, successors: Iterable[int]) -> None:
        """Those that tours, tables and indexing take case by case, and those with half their values asked about."""
        self._chosen_by_tours = set(map(self.root, successors))
        roots, asked = set(self._chosen_by_tours), Counter[int]()
        for definition in self.model.definitions.values():
            match definition:
                case flat.Lookup((key,)) | flat.Element((key, *_)):
                    roots.add(self.root(key))
                case flat.Comparison((variable,), _, "=="):
                    asked[variable] += 1
        for variable, count in asked.items():
            if 2 * count >= len(self.domain(root := self.root(variable))):
                roots.add(root)
        self.literals = {root: {} for root in sorted(roots)}

    def share_tests(self) -> None:
        """Make the literals. Where the model has a helper for `root == value`, that is the one."""
        domains = {root: set(self.domain(root)) for root in self.literals}
        for root, domain in domains.items():
            if self.writer.is_boolean(root):
                self.literals[root] = {value: root if value else ~root for value in domain}
        passing: dict[int, tuple[int, list[int]]] = {}
        for target, test in self.model.definitions.items():
            if not isinstance(test, flat.Comparison) or len(test.inputs) != 1:
                continue
            (variable,), root = test.inputs, self.root(test.inputs[0])
            if root == variable and root in domains and (test.coefficients, test.relation) == ((1,), "=="):
                values = [test.bound] if test.bound in domains[root] else []
            elif root in domains and len(domains[root]) <= _FEW_VALUES:
                values = [value for value, image in self._images(variable)[1].items() if test.value({variable: image})]
            else:
                continue
            if len(values) == 1 and self.literals[root].setdefault(values[0], target) == target:
                self.settled.add(target)
            else:
                passing[target] = root, values
        for root, known in self.literals.items():
            self.writer.check_budget()
            for value in sorted(domains[root] - known.keys()):
                known[value] = self.writer.variable(0, 1, flat.Comparison((root,), (1,), "==", value).value)
            self.writer.literals(list(known.values()))
            if root >= self.model.decisions:
                self.writer.needs[root] = EXACT
        self.tests = {target: [self.literals[root][v] for v in values] for target, (root, values) in passing.items()}

    def outcomes(self, view: int) -> list[tuple[int, int]]:
        """For each value of its root, the view's value and the root's literal."""
        root, images = self._images(view)
        return [(image, self.literals[root][value]) for value, image in images.items()]

    def cases(self, view: int) -> dict[int, int]:
        """A literal for each value that it can take."""
        groups = defaultdict(list)
        for value, literal in self.outcomes(view):
            groups[value].append(literal)
        return {value: group[0] if len(group) == 1 else self._union(group) for value, group in groups.items()}

    def _union(self, literals: Sequence[int]) -> int:
        union = self.writer.variable(0, 1, flat.Disjunction(tuple(literals)).value)
        self.writer.exactly_one([*literals, ~union])
        return union

    def link(self) -> None:
        """Tie each root to its literals. Where nothing reads it as a number, they stand alone."""
        writer = self.writer
        for root, literals in self.literals.items():
            if writer.is_boolean(root):
                continue
            if root not in self._chosen_by_tours:  # a tour takes one arc, and saying so twice costs a round of presolve
                writer.exactly_one(list(literals.values()))
            for value, literal in literals.items() if writer.needs[root] else ():
                writer.compare(alone(root, 1, -value), "==", [literal])
                writer.compare(alone(root, 1, -value), "!=", [~literal])
