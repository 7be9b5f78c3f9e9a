"""Large-neighbourhood search: what it reads from a model, and what each of its parts finds alone."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

import modeling
import solvers
from modeling.constraints.grounding import ground
from solvers.constraint.backtracking import branch_and_bound, turns
from solvers.constraint.backtracking.posting import network_of
from solvers.constraint.collector import as_json
from solvers.constraint.job import Job
from solvers.constraint.presolve import presolve
from solvers.core.budget import Budget
from solvers.local import lns
from solvers.local.lns.neighbourhoods import Draw, neighbourhoods
from solvers.local.lns.routing import routing_of
from solvers.local.lns.scheduling import scheduling_of
from solvers.local.lns.search import Lns
from solvers.local.lns.structure import Structure
from solvers.local.lns.subproblems import Solver, Subproblem
from solvers.local.lns.windows import schedule_neighbourhoods
from tests.solvers.constraint.backtracking.test_search import ruler
from tests.solvers.constraint.flat_models import cost, random_model, solutions

random = Random(1)
PLACES = [(random.randrange(40), random.randrange(40)) for _ in range(9)]
DATA = {
    "dist": [[abs(a - c) + abs(b - d) for c, d in PLACES] for a, b in PLACES],
    "demand": [0, 3, 5, 2, 4, 6, 1, 3, 4],
}
HEAD = "kind: constraints\nparams: {dist: [[0]], demand: [0]}\n"
VANS = """
variables:
  next: {shape: 1..8, domain: 0..8}
  load: {shape: 1..8, domain: "demand[1:]..12"}
constraints:
  - routes(next, 0)
  - count(next, 0) <= 3
  - for: i in range(1, 9) for j in range(1, 9) if i != j
    require: implies(next[i] == j, LINK)
minimize: sum(dist[i, next[i]] + dist[0, i] * (i not in next) for i in range(1, 9))
"""
TOURS = {
    "a load that grows": VANS.replace("LINK", "load[j] >= load[i] + demand[j]"),
    "a load that shrinks": VANS.replace("LINK", "load[i] >= load[j] + demand[i]"),
    "a load that is exact": VANS.replace("LINK", "load[j] == load[i] + demand[j]"),
    "windows, by the successor": """
variables:
  next: {shape: 9, domain: 0..8}
  time: {shape: 9, domain: 0..400}
constraints:
  - circuit(next)
  - time[5] <= 30 and time[2] >= 90
  - for: i in range(9)
    require: implies(next[i] != 0, time[next[i]] >= time[i] + dist[i, next[i]])
minimize: sum(dist[i, next[i]] for i in range(9))
""",
    "places that may be left out": """
variables:
  next: {shape: 9, domain: 0..8}
constraints: [subcircuit(next), "next[0] != 0"]
minimize: sum(dist[i, next[i]] + 4 * demand[i] * (next[i] == i) for i in range(9))
""",
}
SHOP = """
kind: constraints
params: {dist: [[0]], demand: [0], time: [[3, 5], [2, 0], [4, 1], [0, 6], [3, 3], [5, 2], [1, 4], [2, 2], [4, 0]]}
variables:
  start: {shape: 9, domain: 0..40}
  machine: {shape: 9, domain: 0..1}
define:
  end(t): start[t] + time[t, machine[t]]
constraints:
  - for: t in range(9)
    require: time[t, machine[t]] > 0
  - for: t in range(8) if t % 3 != 2
    require: end(t) <= start[t + 1]
  - for: m in range(2)
    require: >
      no_overlap([start[t] for t in range(9) if machine[t] == m],
        [time[t, m] for t in range(9) if machine[t] == m])
"""
SCHEDULES = {
    "makespan": SHOP + "minimize: max(end(t) for t in range(9))",
    "tardiness": SHOP + "minimize: sum(demand[t] * max(0, end(t) - 7) for t in (2, 5, 8))",
    "set-up times": SHOP
    + """
  - for: m in range(2) for a in range(9) for b in range(a) if a // 3 != b // 3
    require: >
      implies(machine[a] == m and machine[b] == m,
        start[a] + time[a, m] + a % 2 <= start[b] or start[b] + time[b, m] + 2 <= start[a])
minimize: max(end(t) for t in range(9))
""",
    "a shared crew": """
kind: constraints
params: {dist: [[0]], demand: [0], time: [2, 3, 1, 4, 2, 3, 2, 1, 3]}
variables:
  start: {shape: 9, domain: 0..30}
  finish: {domain: 0..30}
constraints:
  - cumulative(start, time, demand, 8)
  - start[1] + time[1] <= start[4]
  - all(start[t] + time[t] <= finish for t in range(9))
minimize: finish
""",
}


@pytest.mark.parametrize(
    ("read", "text"),
    [*((routing_of, HEAD + text) for text in TOURS.values()), *((scheduling_of, text) for text in SCHEDULES.values())],
    ids=[*TOURS, *SCHEDULES],
)
def test_annealing_on_a_reading_proposes_solutions_and_reaches_the_optimum(read, text, monkeypatch):
    monkeypatch.delenv("QUEENSIDE_KERNELS")
    model, budget = modeling.loads(text, DATA), Budget()
    flat = presolve(ground(model, lns.NATIVE))
    proposer, solver = read(Structure(flat), 0, budget), Solver(network_of(flat, "global", budget), 0, budget, False)
    found = [solver.best(proposal)[0] for _ in range(8) if (proposal := proposer.proposal())]
    assert found and all(values is not None for values in found)
    best = solvers.check(model, {"solution": as_json(model.assignment(found[-1][: flat.decisions].tolist()))})
    assert (best.valid, best.objective) == (True, solvers.solve(model, "cpsat", workers=1).objective)


def test_a_constraint_that_the_reading_leaves_out_still_holds(monkeypatch):
    monkeypatch.delenv("QUEENSIDE_KERNELS")
    text = HEAD + TOURS["a load that grows"].replace("  - routes", "  - next[1] + next[2] * next[3] == 11\n  - routes")
    model = modeling.loads(text, DATA)
    ours, theirs = (solvers.solve(model, backend, workers=1) for backend in ("lns", "cpsat"))
    assert (ours.status, ours.objective) == ("optimal", theirs.objective)


def test_generated_models_against_brute_force():
    for seed in range(150):
        model, reported, bounds = random_model(Random(seed), lns.NATIVE, True), [], []
        job = Job(
            model, "optimum", lambda rows, kept=reported: kept.extend(map(tuple, rows.tolist())) or True, Budget()
        )
        outcome = lns.run(replace(job, report_bound=lambda bound, kept=bounds: kept.append(bound) or True), None)
        costs = [cost(model, each) for each in solutions(model)]
        assert outcome.complete and set(reported) <= set(solutions(model))
        assert [cost(model, each) for each in reported[-1:]] == sorted(costs)[:1]
        assert all(bound <= least for bound in bounds for least in costs)


def test_the_search_that_learns_goes_on_from_a_solution_found_elsewhere(monkeypatch):
    monkeypatch.setattr(turns, "_HEAD_START", 1)
    monkeypatch.setattr(branch_and_bound, "_LONGEST_OPENING", 1)
    search = Lns(Job(ruler(6), "optimum", lambda rows: True, Budget()))
    assert search.adopt(np.array([0, 1, 4, 10, 12, 17])) == 17
    while search.advance():
        pass
    assert search.is_complete and search.cost == 17 and search._tree.stats()["learned"] > 0


@pytest.mark.parametrize("spec", ["jobshop", "roster", "knapsack"])
def test_every_neighbourhood_holds_the_solution_that_it_came_from(spec):
    model = modeling.load(spec)
    flat, budget = ground(model, lns.NATIVE), Budget()
    search = Lns(Job(flat, "optimum", lambda rows: True, budget, arrays=model.numbering()))
    while search.values is None:
        search.advance()
    network = network_of(flat := presolve(flat), "global", budget)
    structure, solver = Structure(flat), Solver(network, 0, budget, False)
    values = solver.best(Subproblem(search.values, np.arange(flat.decisions)))[0]
    ways = [*neighbourhoods(structure, model.numbering()), *schedule_neighbourhoods(structure, network)]
    for name, way in ways:
        subproblem = way(Draw(values, 0.1, 0, Random(0)))
        assert 0 < len(subproblem.fixed) < len(values), name
        assert solver.best(subproblem, search.cost, 2000)[0][flat.objective] <= search.cost, name


def test_tasks_whose_lengths_could_overflow_are_not_annealed():
    text = "kind: constraints\nvariables: {s: {shape: 8, domain: 0..9}}\nminimize: sum(s)\n"
    text += "constraints: ['cumulative(s, [LENGTH for i in range(8)], [1 + i % 2 for i in range(8)], 8)']"
    short, long = (Structure(ground(modeling.loads(text.replace("LENGTH", n)), lns.NATIVE)) for n in ("2", "10**15"))
    assert scheduling_of(short, 0, Budget()) and scheduling_of(long, 0, Budget()) is None
