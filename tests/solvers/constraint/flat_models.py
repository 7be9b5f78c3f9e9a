"""Small random flat models over every definition and constraint, and what brute force says about them."""

import itertools
import math
from typing import get_args

import numpy as np
from hypothesis import strategies as st

from modeling.constraints import flat
from solvers.constraint.job import Job
from solvers.core.budget import Budget

GLOBALS = frozenset(get_args(flat.Global))


def flat_models(native=GLOBALS, objective=False):
    """Models whose global constraints are among `native`. Most have some solutions, and few have all."""
    return st.randoms(use_true_random=True).map(lambda random: random_model(random, native, objective))


def ints(values):
    return np.array(values, dtype=np.int64)


def model_of(domains, constraints=(), definitions=None, decisions=None, **rest):
    """A flat model from a list of domains. The decisions are, by default, the variables before any definition."""
    definitions = definitions or {}
    return flat.FlatModel(
        low=ints([domain[0] for domain in domains]),
        high=ints([domain[-1] for domain in domains]),
        listed={v: ints(domain) for v, domain in enumerate(domains) if len(domain) <= domain[-1] - domain[0]},
        decisions=min(definitions, default=len(domains)) if decisions is None else decisions,
        definitions=definitions,
        constraints=list(constraints),
        **rest,
    )


def queens(n):
    rows = np.arange(n)
    return model_of([range(1, n + 1)] * n, [flat.AllDifferent(rows, slope * rows) for slope in (0, 1, -1)])


def run(backend, model, goal, options=None, budget=None, wanted=math.inf, **job):
    """The backend's outcome, and the solutions that it reported, in order."""
    found, budget = [], budget or Budget()

    def report(rows):
        found.extend(map(tuple, rows.tolist()))
        return goal != "first" and len(found) < wanted

    work = Job(model, goal, report, budget, **job)
    return budget.supervise(lambda: backend.run(work, backend.Options(**(options or {})))), found


# The oracle


def solutions(model):
    """Every solution, as a tuple of the decisions' values, in lexicographic order."""
    candidates = itertools.product(*(model.domain(v) for v in range(model.decisions)))
    return [candidate for candidate in candidates if is_solution(model, candidate)]


def is_solution(model, decisions):
    values = ints(model.completed(decisions))
    in_domain = all(value in model.domain(v) for v, value in enumerate(decisions))
    return in_domain and all(holds(constraint, values) for constraint in model.constraints)


def cost(model, decisions):
    return model.completed(decisions)[model.objective]


def holds(constraint, x):
    match constraint:
        case flat.Linear(variables, coefficients, relation, bounds):
            totals = (coefficients * x[variables]).sum(axis=1)
            return all(flat.related(total, relation, bound) for total, bound in zip(totals, bounds, strict=True))
        case flat.Clauses(literals):
            return all(any(flat.truth(literal, x) for literal in row) for row in literals)
        case flat.Member(variable, values):
            return x[variable] in values
        case flat.AllDifferent(variables, offsets):
            return len(set((x[variables] + offsets).tolist())) == len(variables)
        case flat.Table(variables, rows):
            return x[variables].tolist() in rows.tolist()
        case flat.Circuit(successors):
            following = dict(enumerate(x[successors].tolist()))
            tour = _walk(following, 0)
            return tour[-1] == 0 and set(tour) == set(following)
        case flat.Subcircuit(successors):
            following = {node: after for node, after in enumerate(x[successors].tolist()) if node != after}
            return all(set(_walk(following, node)[1:]) == set(following) for node in following)
        case flat.Routes(successors):
            following, depot = dict(enumerate(x[successors].tolist())), len(successors)
            entered = [node for node in following.values() if node != depot]
            return len(set(entered)) == len(entered) and all(depot in _walk(following, node) for node in following)
        case flat.OptionalNoOverlap(starts, durations, present):
            return _peak(x[starts], x[durations], _truths(present, x)) <= 1
        case flat.OptionalCumulative(starts, durations, demands, capacity, present):
            return _peak(x[starts], x[durations], x[demands] * _truths(present, x)) <= x[capacity]
        case flat.NoOverlap2D(xs, ys, widths, heights, present):
            boxes = zip(x[xs], x[ys], x[widths], x[heights] * _truths(present, x), strict=True)
            cells = [cell for a, b, w, h in boxes for cell in itertools.product(range(a, a + w), range(b, b + h))]
            return len(set(cells)) == len(cells)
        case flat.Inverse(forward, backward):
            return set(enumerate(x[forward].tolist())) == {(i, j) for j, i in enumerate(x[backward].tolist())}
        case flat.Automaton(variables, transitions, state, accepting):
            step = {(source, value): target for source, value, target in transitions.tolist()}
            for value in x[variables].tolist():
                state = step.get((state, value))
            return state in accepting.tolist()
        case flat.NoOverlap(starts, durations):
            return _peak(x[starts], x[durations], np.ones_like(starts)) <= 1
        case flat.Cumulative(starts, durations, demands, capacity):
            return _peak(x[starts], x[durations], x[demands]) <= x[capacity]


def _walk(following, start):
    return list(itertools.accumulate(following, lambda node, _: following.get(node), initial=start))


def _truths(literals, x):
    return ints([flat.truth(literal, x) for literal in literals])


def _peak(starts, durations, demands):
    return max(demands[(starts <= time) & (time < starts + durations)].sum() for time in starts)


# The generator


def random_model(random, native=GLOBALS, objective=False):
    kinds = [flat.Linear, flat.Clauses, flat.Member, *sorted(native, key=lambda kind: kind.__name__)]
    chosen, may_fail = random.choices(kinds, k=random.randint(1, 3)), random.random() < 0.25
    for _ in range(12):
        draft = _Draft(random)
        for _ in range(random.randint(0, 5)):
            draft.define(draft.definition())
        constraints = [draft.constraint(kind) for kind in chosen]
        hinted = [v for v in range(draft.decisions) if random.random() < 0.2]
        model = model_of(
            draft.domains,
            constraints,
            draft.definitions,
            draft.decisions,
            objective=draft.variable() if objective else None,
            hints={v: random.choice(draft.domains[v]) for v in hinted},
        )
        if may_fail or solutions(model):
            break
    return model


class _Draft:
    def __init__(self, random):
        self.random = random
        self.decisions = random.randint(1, 4)
        self.domains = [self.decision_domain() for _ in range(self.decisions)]
        self.definitions = {}

    def numbers(self, count, low, high):
        return [self.random.randint(low, high) for _ in range(count)]

    def decision_domain(self):
        low = self.random.randint(-3, 2)
        shifted = range(low, low + self.random.randint(1, 4))
        with_holes = sorted(set(self.numbers(4, -4, 5)))
        return self.random.choice([range(2), range(3), range(self.decisions), shifted, shifted, with_holes])

    def add(self, domain):
        self.domains.append(domain)
        return len(self.domains) - 1

    def define(self, definition):
        inputs = sorted(set(definition.inputs))
        combinations = itertools.product(*(self.domains[v] for v in inputs))
        values = sorted({definition.value(dict(zip(inputs, chosen, strict=True))) for chosen in combinations})
        target = self.add(self.random.choice([values, range(values[0], values[-1] + 1)]))
        self.definitions[target] = definition
        return target

    def variable(self, low=-12, high=12):
        """A variable whose domain lies within the bounds."""
        fitting = [v for v, domain in enumerate(self.domains) if low <= domain[0] and domain[-1] <= high]
        if fitting and self.random.random() < 0.85:
            return self.random.choice(fitting)
        low, high = max(low, -2), min(high, 3)
        if self.random.random() < 0.5:
            return self.add(self.numbers(1, low, high))
        return self.define(self.lookup([self.random.randrange(self.decisions)], low, high))

    def variables(self, count, low=-12, high=12):
        return [self.variable(low, high) for _ in range(count)]

    def scope(self, count):
        """Variables that mostly differ."""
        if count <= self.decisions and self.random.random() < 0.5:
            return self.random.sample(range(self.decisions), count)
        return self.variables(count)

    def literals(self, count):
        return [self.random.choice([v, ~v]) for v in self.variables(count, 0, 1)]

    def coefficients(self, count):
        return self.random.choices([-3, -1, -1, 1, 1, 1, 2], k=count)

    def lookup(self, inputs, low, high):
        keys = itertools.product(*(self.domains[v] for v in inputs))
        return flat.Lookup(tuple(inputs), {key: self.random.randint(low, high) for key in keys})

    def definition(self):
        random, size = self.random, self.random.randint(1, 3)
        inputs = tuple(dict.fromkeys(self.variables(size)))
        coefficients, number = tuple(self.coefficients(len(inputs))), random.randint(-3, 3)
        makers = [
            lambda: flat.Sum(inputs, coefficients, number),
            lambda: flat.Product(tuple(self.variables(2))),
            lambda: flat.Quotient((self.variable(), self.variable(low=1))),
            lambda: flat.Absolute(inputs[:1]),
            lambda: flat.Extremum(inputs, largest=random.random() < 0.5),
            lambda: flat.Element((self.variable(0, size - 1), *self.variables(size))),
            lambda: self.lookup(inputs[:2], -3, 5),
            lambda: flat.Comparison(inputs, coefficients, random.choice(["==", "<="]), number),
            lambda: flat.Comparison(inputs[:1], (1,), "==", random.choice(self.domains[inputs[0]])),
            lambda: flat.Disjunction(tuple(self.literals(size))),
        ]
        return random.choice(makers)()

    def linear(self):
        rows, size = self.random.randint(1, 2), self.random.randint(1, min(3, len(self.domains)))
        variables = [self.random.sample(range(len(self.domains)), size) for _ in range(rows)]
        coefficients = [self.coefficients(size) for _ in range(rows)]
        relation = self.random.choice(get_args(flat.Relation))
        return flat.Linear(ints(variables), ints(coefficients), relation, ints(self.numbers(rows, -2, 4)))

    def automaton(self, size):
        keys = self.random.sample(list(itertools.product(range(3), range(-1, 4))), self.random.randint(1, 15))
        transitions = [(source, value, self.random.randrange(4)) for source, value in keys]
        accepting = sorted(set(self.numbers(2, 0, 3)))
        return flat.Automaton(ints(self.scope(size)), ints(transitions), self.random.randrange(3), ints(accepting))

    def constraint(self, kind):
        size = self.random.randint(1, 4)
        match kind:
            case flat.Linear:
                return self.linear()
            case flat.Clauses:
                return kind(ints([self.literals(size - 1) for _ in range(2)]))
            case flat.Member:
                return kind(self.variable(), ints(sorted(set(self.numbers(2 * size - 2, -3, 4)))))
            case flat.AllDifferent:
                spread = self.random.choice([0, 2])
                return kind(ints(self.scope(size)), ints(self.numbers(size, -spread, spread)))
            case flat.Table:
                scope = self.scope(size)
                rows = {tuple(self.random.choice([*self.domains[v], 1]) for v in scope) for _ in range(2 * size)}
                return kind(ints(scope), ints(sorted(rows)))
            case flat.Circuit | flat.Subcircuit:
                return kind(ints(self.scope(max(size, 2))))
            case flat.Routes:
                return kind(ints(self.scope(size)))
            case flat.OptionalNoOverlap:
                return kind(ints(self.scope(size)), ints(self.variables(size, low=1)), ints(self.literals(size)))
            case flat.OptionalCumulative:
                tasks = self.constraint(flat.Cumulative)
                present = ints(self.literals(len(tasks.starts)))
                return kind(tasks.starts, tasks.durations, tasks.demands, tasks.capacity, present)
            case flat.NoOverlap2D:
                widths, heights = ints(self.variables(size, low=1)), ints(self.variables(size, low=1))
                return kind(ints(self.scope(size)), ints(self.scope(size)), widths, heights, ints(self.literals(size)))
            case flat.Inverse:
                size = min(size, 3)
                return kind(ints(self.scope(size)), ints(self.scope(size)))
            case flat.Automaton:
                return self.automaton(size)
            case flat.NoOverlap:
                return kind(ints(self.scope(size)), ints(self.variables(size, low=1)))
            case flat.Cumulative:
                durations, demands = ints(self.variables(size, low=0)), ints(self.variables(size, low=0))
                return kind(ints(self.scope(size)), durations, demands, self.variable(low=0))
