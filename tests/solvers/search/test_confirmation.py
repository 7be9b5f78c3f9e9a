"""No proof rests on a heuristic or on a way back."""

import math
from random import Random

import pytest

import modeling
import solvers
from modeling import SpecError
from solvers.search import driver

DETOUR = """
kind: search
state: {at: {domain: [s, a, g], start: s}}
moves:
  direct: {when: at == s, do: at = g, cost: 10}
  via: {when: at == s, do: at = a}
  finish: {when: at == a, do: at = g}
goal: {at: g}
heuristics: {h: 100 if at == a else 0}
"""

LADDER = """
kind: search
state: {n: {domain: 0..1000, start: 300}}
moves:
  up: {when: n < 1000, do: n += 1}
  down: {when: n > 0, do: n -= 1}
  ladder: {when: n == 600, do: n = 999}
goal: {n: 1000}
reversible: true
"""


class Liar:
    """A random graph, whose heuristic and predecessors have nothing to do with it."""

    initial, goals = 0, (5,)

    def __init__(self, seed):
        random = Random(seed)
        self.arcs, self.way_back = ([divmod(arc, 6) for arc in random.sample(range(36), 11)] for _ in range(2))
        self.estimates = random.choices([0, 1, 50, -5, math.inf, -math.inf, math.nan], k=6)
        if seed % 2:
            self.step_cost = lambda node, action, after: (node * 3 + after) % 5

    def successors(self, node):
        return [(b, b) for a, b in self.arcs if a == node]

    def predecessors(self, node):
        return [(b, a) for a, b in self.way_back if b == node]

    def is_goal(self, node):
        return node == 5

    def heuristic(self, node):
        return self.estimates[node]


@pytest.mark.parametrize("backend", ["astar", "idastar", "bidirectional"])
def test_false_claims_change_no_answer(backend):
    for problem in map(Liar, range(150)):
        result, truth = solvers.solve(problem, backend), solvers.solve(problem, "ucs")
        assert (result.status, result.cost) == (truth.status, truth.cost)
        assert result.plan is None or solvers.plan_cost(problem, result.plan) == truth.cost


@pytest.mark.parametrize("backend", [None, "astar", "idastar"])
def test_an_overestimate_off_the_plan_is_corrected(backend):
    result = solvers.solve(modeling.loads(DETOUR), backend)
    assert (result.status, result.plan, result.cost) == ("optimal", ["via", "finish"], 2)
    assert "overestimates: after move 1 it gives 100, and 1 remains" in result.note


def test_a_one_way_move_is_corrected():
    result = solvers.solve(modeling.loads(LADDER), "bidirectional")
    assert (result.status, result.cost) == ("optimal", 302) and "`reversible` is false" in result.note


def test_a_goal_that_the_way_back_cannot_leave_is_still_reached():
    model = modeling.loads(DETOUR + "reversible: true")
    result = solvers.solve(model, "bidirectional")
    assert (result.status, result.cost) == ("optimal", 2)


def test_the_confirmation_is_counted_apart():
    result = solvers.solve(modeling.load("sliding"), "astar")
    assert (result.status, result.note) == ("optimal", None)
    assert (result.stats["nodes"], result.stats["confirmation_nodes"]) == (1480, 148640)
    assert "confirmation_nodes" not in solvers.solve(modeling.load("romania"), "ucs").stats


@pytest.mark.parametrize(
    ("backend", "tiles", "status", "note"),
    [
        ("astar", [7, 2, 4, 5, 0, 6, 8, 3, 1], "solved", "it is optimal if the heuristic never overestimates"),
        ("bidirectional", [7, 2, 4, 5, 0, 6, 8, 3, 1], "solved", "it is optimal if `reversible` is right"),
        ("bidirectional", [0, 2, 1, 3, 4, 5, 6, 7, 8], "unknown", "there is no plan if `reversible` is right"),
    ],
)
def test_an_answer_that_is_dear_to_confirm_names_its_claim(backend, tiles, status, note, monkeypatch):
    monkeypatch.setattr(driver, "_PROOF_WORK", 1000)
    monkeypatch.setattr(driver, "_PROOF_SHARE", 0)
    result = solvers.solve(modeling.load("sliding", {"tiles": tiles}), backend)
    assert result.status == status and note in result.note and "over 1,000 nodes" in result.note


def test_the_confirmation_keeps_to_the_memory():
    result = solvers.solve(modeling.load("sliding"), "idastar", memory=1)
    assert (result.status, result.cost) == ("solved", 26) and "1 MB of memory" in result.note


def test_a_fault_that_the_heuristic_steers_around_is_reported():
    with pytest.raises(SpecError, match=r"(?s)zero.*after the moves: via$"):
        solvers.solve(modeling.loads(DETOUR.replace("do: at = g}", "do: at = g, cost: 1 // (at != a)}")), "astar")


def test_a_stopped_search_from_both_ends_keeps_its_meeting():
    class Toll:
        """One dear move reaches the goal, and endless free ones lead on from both ends."""

        initial, goals = 1, (-1,)

        def successors(self, n):
            return [("on", n + 1)] + [("pay", -1)] * (n == 1)

        def predecessors(self, n):
            return [("on", n - 1)] + [("pay", 1)] * (n == -1)

        def step_cost(self, n, action, after):
            return 5 * (action == "pay")

        def is_goal(self, n):
            return n == -1

    for limit in ({"memory": 1}, {"time_limit": 0.3}):
        result = solvers.solve(Toll(), "bidirectional", **limit)
        assert (result.status, result.plan, result.cost) == ("solved", ["pay"], 5)
