"""Every backend, on a user's class, the interpreter and machine code, against Floyd and Warshall's distances."""

import math
from dataclasses import dataclass
from itertools import product
from random import Random

import pytest

import modeling
import solvers
from modeling.rules.lines import check_plan
from solvers.core import backends

BACKENDS = {name: row for name, row in backends.BACKENDS.items() if row.family == "search"}
NODES = 7

SPEC = """
kind: search
params: {edges: [], estimates: [], ends: []}
state:
  at: {domain: 0..len(estimates) - 1, start: 0}
moves:
  edge:
    for: i in range(len(edges)) if edges[i][0] == at
    do: at = edges[i][1]
    cost: edges[i][2]
backward:
  edge:
    for: i in range(len(edges)) if edges[i][1] == at
    do: at = edges[i][0]
    cost: edges[i][2]
goal:
  - at: ends[0]
  - at: ends[1]
heuristics:
  table: estimates[at]
"""


def distances(edges):
    far = {(a, b): 0 if a == b else math.inf for a, b in product(range(NODES), repeat=2)}
    for a, b, cost in edges:
        far[a, b] = min(far[a, b], cost)
    for via, a, b in product(range(NODES), repeat=3):
        far[a, b] = min(far[a, b], far[a, via] + far[via, b])
    return far


@dataclass
class Network:
    """Directed, with loops, parallel edges, free cycles and a heuristic that is admissible but not consistent."""

    edges: list
    goals: list
    estimates: list
    initial = 0

    def successors(self, node):
        return [(f"edge {i}", b) for i, (a, b, _) in enumerate(self.edges) if a == node]

    def predecessors(self, node):
        return [(f"edge {i}", a) for i, (a, b, _) in enumerate(self.edges) if b == node]

    def step_cost(self, node, action, after):
        return self.edges[int(action.split()[1])][2]

    def is_goal(self, node):
        return node in self.goals

    def heuristic(self, node):
        return self.estimates[node]

    def as_spec(self):
        return modeling.loads(SPEC, {"edges": self.edges, "estimates": self.estimates, "ends": self.goals})

    def least(self, edges):
        return min(distances(edges)[0, goal] for goal in self.goals)


def network(seed):
    random = Random(seed)
    costs = random.choice([[0, 0, 1, 3], [1, 2, 5, 9], [0.1, 0.2, 0.3, 0.0]])
    edges = [[*random.choices(range(NODES), k=2), random.choice(costs)] for _ in range(random.randint(6, 22))]
    goals, far = [NODES - 1, random.choice([0, *[NODES - 2, NODES - 1] * 8])], distances(edges)
    exact = [min(100, *(far[node, goal] for goal in goals)) for node in range(NODES)]
    return Network(edges, goals, [random.choice([h, h, 0, h / 2, -3]) for h in exact])


def answer(model, backend):
    return solvers.solve(model, backend, depth=NODES if backend == "dls" else None)


def course(result):
    return result.status, result.plan, result.cost, *map(result.stats.get, ("nodes", "generated", "peak_frontier"))


@pytest.mark.parametrize("backend", BACKENDS)
def test_answers_are_right(backend):
    for problem in map(network, range(100)):
        result, cheapest = answer(problem, backend), problem.least(problem.edges)
        if cheapest == math.inf:
            assert (result.status, result.plan) == ("unsatisfiable", None)
            continue
        assert problem.is_goal(solvers.replay(problem, result.plan)[-1])
        assert solvers.plan_cost(problem, result.plan) == result.cost
        assert result.status == ("optimal" if BACKENDS[backend].optimal == "yes" or result.cost == 0 else "solved")
        if result.status == "optimal":
            assert result.cost == pytest.approx(cheapest)
        if BACKENDS[backend].optimal == "with equal costs":
            assert len(result.plan) == problem.least([(a, b, 1) for a, b, _ in problem.edges])


@pytest.mark.parametrize("seed", range(6))
def test_the_twins_take_one_course(seed, monkeypatch):
    problem = network(seed)
    spec = problem.as_spec()
    expected = [course(answer(problem, backend)) for backend in BACKENDS]
    assert [course(answer(spec, backend)) for backend in BACKENDS] == expected
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")
    natively = [answer(spec, backend) for backend in BACKENDS]
    assert list(map(course, natively)) == expected
    for result in natively:
        assert result.note is None
        assert result.plan is None or check_plan(spec, result.plan) == pytest.approx(result.cost)


@pytest.mark.parametrize("backend", ["dls", "iddfs"])
def test_a_depth_limit_finds_exactly_the_plans_within_it(backend):
    for problem, depth in product(map(network, range(40)), range(4)):
        fewest = problem.least([(a, b, 1) for a, b, _ in problem.edges])
        result = solvers.solve(problem, backend, depth=depth)
        assert (result.plan is not None and len(result.plan) <= depth) == (fewest <= depth)
        assert result.status != "unsatisfiable" or fewest == math.inf
