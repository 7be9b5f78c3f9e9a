"""Traces of explicit graphs, against searches that keep their frontier in a list, as one does by hand."""

import json
import math
import random
from fractions import Fraction
from itertools import pairwise

import pytest

import modeling
from solvers import solve
from solvers.report.steps import trace_lines

TIES = [None, "first", "last", "alphabetical", "path"]


@pytest.fixture(autouse=True)
def plain(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")


class Graph:
    """With many ties, in tenths, and with a heuristic that is neither admissible nor consistent."""

    initial = "S"

    def __init__(self, seed, has_cycles):
        draw, inner = random.Random(seed), list("ABCDEF")
        draw.shuffle(inner)
        names = ["S", *inner, "G"]
        self.h = {name: Fraction(draw.randint(0, 6) * (name != "G"), 10) for name in names}
        self.edges = {}
        for at, name in enumerate(names):
            heads = [head for head in (names if has_cycles else names[at + 1 :]) if draw.random() < 0.4]
            draw.shuffle(heads)
            self.edges[name] = {head: Fraction(draw.randint(1, 3), 10) for head in heads}

    def successors(self, state):
        return [(head, head) for head in self.edges[state]]

    def step_cost(self, state, action, after):
        return float(self.edges[state][after])

    def heuristic(self, state):
        return float(self.h[state])

    def is_goal(self, state):
        return state == "G"

    def g(self, path):
        return sum(self.edges[tail][head] for tail, head in pairwise(path))

    def children(self, path, ties):
        heads = list(self.edges[path[-1]])
        return [path + head for head in {"last": heads[::-1], "alphabetical": sorted(heads)}.get(ties, heads)]


def best_first(graph, backend, ties, tree, reopen):
    """The path, and each expansion with the frontier after it. A path is a string of states."""

    def key(path):
        g, h = graph.g(path) * (backend != "greedy"), graph.h[path[-1]] * (backend != "ucs")
        return (
            g + h,
            {None: h, "first": 0, "last": -ages[path], "alphabetical": path[-1], "path": path}[ties],
            ages[path],
        )

    frontier, ages, reached, closed, steps = ["S"], {"S": 0}, {"S": 0}, set(), []
    while frontier:
        if (path := frontier.pop(0))[-1] == "G":
            return path, steps
        closed.add(path[-1])
        for child in graph.children(path, None):
            state, g = child[-1], graph.g(child)
            is_better = backend != "greedy" and g < reached.get(state, 0) and (reopen or state not in closed)
            if tree or state not in reached or is_better:
                frontier = [*(other for other in frontier if tree or other[-1] != state), child]
                reached[state], ages[child] = g, len(ages)
        frontier.sort(key=key)
        steps.append((path, [(each[-1], float(graph.g(each))) for each in frontier]))
    return None, steps


def uninformed(graph, backend, ties, tree, late):
    frontier, seen, steps = ["S"], set() if late else {"S"}, []
    while frontier:
        path = frontier.pop(0)
        if path[-1] == "G":
            return path, steps
        if late and not tree and path[-1] in seen:
            continue
        seen.add(path[-1])
        steps.append(path)
        children = [child for child in graph.children(path, ties) if tree or child[-1] not in seen]
        if backend == "bfs" and not late and path + "G" in children:
            return path + "G", steps
        seen |= set() if late else {child[-1] for child in children}
        frontier = frontier + children if backend == "bfs" else children + frontier
    return None, steps


def deepening(graph, backend, ties, tree):
    """The path, and the states that each iteration visits."""
    iterations, limit = [], graph.h["S"] if backend == "idastar" else 0

    def visit(path):
        iterations[-1].append(path[-1])
        if path[-1] == "G":
            return path
        if backend == "iddfs" and len(path) > limit:
            beyond.extend(limit + 1 for _ in graph.edges[path[-1]])
            return None
        for child in (child for child in graph.children(path, ties) if tree or child[-1] not in path):
            if backend == "idastar" and (f := graph.g(child) + graph.h[child[-1]]) > limit:
                beyond.append(f)
            elif found := visit(child):
                return found
        return None

    while True:
        iterations.append([])
        beyond = []
        if (found := visit("S")) or not beyond:
            return found, iterations
        limit = min(beyond)


def traced(graph, backend, ties, **switches):
    options = [f"ties={ties}"] * bool(ties) + [f"{name}={value}" for name, value in switches.items()]
    result = solve(graph, f"{backend}:{','.join(options)}", trace=True)
    path = "".join(result.trace.summary.get("path", "")) or None
    return result, path, [step for step in result.trace if step["event"] == "expand"]


def cheapest(graph):
    path = best_first(graph, "ucs", "first", False, True)[0]
    return path and float(graph.g(path))


@pytest.mark.parametrize("ties", TIES)
@pytest.mark.parametrize("backend", ["ucs", "greedy", "astar"])
def test_best_first_keeps_the_frontier_as_by_hand(backend, ties):
    for seed in range(60):
        tree, reopen = seed % 3 == 0, seed % 3 == 1
        graph = Graph(seed, has_cycles=not tree)
        result, path, steps = traced(
            graph, backend, ties, tree=tree, **{"reopen": reopen} if backend != "greedy" else {}
        )
        told = [("".join(s["path"]), [(each["name"], each["g"]) for each in s["frontier"]]) for s in steps]
        assert (path, told) == best_first(graph, backend, ties, tree, reopen)
        assert result.status != "optimal" or result.cost == cheapest(graph)
        assert (result.status == "unsatisfiable") == (path is None)


@pytest.mark.parametrize("ties", TIES[:4])
@pytest.mark.parametrize("backend", ["bfs", "dfs"])
def test_a_queue_and_a_stack_go_as_by_hand(backend, ties):
    for seed in range(60):
        tree, late = seed % 3 == 0, seed % 2 == 0
        graph = Graph(seed, has_cycles=not tree)
        _, path, steps = traced(graph, backend, ties, tree=tree, late=late)
        assert (path, ["".join(step["path"]) for step in steps]) == uninformed(graph, backend, ties, tree, late)


@pytest.mark.parametrize("ties", TIES[:4])
@pytest.mark.parametrize("backend", ["iddfs", "idastar"])
def test_each_iteration_visits_states_as_by_hand(backend, ties):
    for seed in range(40):
        graph = Graph(seed, has_cycles=True)
        tree = seed % 2 == 0 and cheapest(graph) is not None
        result, path, _ = traced(graph, backend, ties, tree=tree)
        visited = [each["visited"] for each in result.trace.summary["iterations"]]
        assert result.trace.truncated or (path, visited) == deepening(graph, backend, ties, tree)


def test_without_reopening_a_dearer_plan_is_given_and_not_called_optimal():
    edges = [["S", "A", 1], ["S", "B", 1], ["A", "C", 1], ["B", "C", 2], ["C", "G", 3]]
    model = modeling.load("graph", {"edges": edges, "h": {"S": 2, "A": 4, "B": 1, "C": 1, "G": 0}})
    closed, reopened = solve(model, "astar:reopen=false"), solve(model, "astar", trace=True)
    assert (closed.status, closed.cost, reopened.status, reopened.cost) == ("solved", 6, "optimal", 5)
    assert "another plan costs 5" in closed.note
    assert [each["name"] for step in reopened.trace for each in step.get("reopened", ())] == ["C"]


def test_romania_as_in_the_textbook():
    model = modeling.load("romania")
    assert solve(model, "greedy", trace=True).trace.summary["expanded"] == ["Arad", "Sibiu", "Fagaras"]
    trace = solve(modeling.load("romania", {"origin": "Sibiu"}), "ucs", trace=True).trace
    costs = [each["g"] for step in trace for each in step.get("frontier", ()) if each["name"] == "Bucharest"]
    assert list(dict.fromkeys(costs)) == [310, 278]


def test_a_star_on_romania_with_the_textbooks_distances():
    h = {"Arad": 366, "Bucharest": 0, "Craiova": 160, "Drobeta": 242, "Fagaras": 176, "Lugoj": 244, "Mehadia": 241}
    h |= {"Oradea": 380, "Pitesti": 100, "Rimnicu Vilcea": 193, "Sibiu": 253, "Timisoara": 329, "Zerind": 374}
    roads = modeling.load("romania").spec.params["roads"]
    data = {"edges": roads, "h": h, "origin": "Arad", "goals": ["Bucharest"], "directed": False}
    trace = solve(modeling.load("graph", data), "astar:tree", trace=True).trace
    assert [(step["name"], step["f"]) for step in trace[1:]] == [
        *[("Arad", 366), ("Sibiu", 393), ("Rimnicu Vilcea", 413)],
        *[("Fagaras", 415), ("Pitesti", 417), ("Bucharest", 418)],
    ]
    assert [each["f"] for each in trace[-2]["frontier"]] == [418, 447, 449, 450, 526, 553, 591, 607, 615, 646, 671]


def test_both_sides_of_a_bidirectional_search_are_told():
    result = solve(modeling.load("romania"), "bidirectional:ties=alphabetical", trace=True)
    assert {step.get("backward", False) for step in result.trace if step["event"] == "expand"} == {False, True}
    assert result.trace.summary["path"] == ["Arad", "Sibiu", "Rimnicu Vilcea", "Pitesti", "Bucharest"]


def test_an_exercise_needs_neither_estimates_nor_costs():
    data = {"edges": [[1, 10], [1, 2], [2, 12, 3], [10, 12, 3]], "origin": 1, "goals": [12]}
    with pytest.raises(modeling.SpecError, match="no estimate for 1;"):
        modeling.load("graph", data)
    result = solve(modeling.load("graph", data | {"h": {}}), "ucs:ties=alphabetical", trace=True)
    assert (result.trace.summary["expanded"], result.cost) == (["1", "2", "10"], 4)


def test_a_trace_that_is_cut_short_says_so():
    result = solve(modeling.load("graph", {"directed": False}), "dfs:tree", trace=True, memory=1)
    assert (result.status, result.to_json()["trace_summary"]["complete"]) == ("unknown", False)
    assert list(trace_lines(result.trace))[-1].startswith("the trace is cut short")


def test_an_infinite_estimate_is_valid_json():
    result = solve(Graph(1, True), "astar", heuristic=lambda state: math.inf if state != "G" else 0, trace=True)
    assert json.loads(json.dumps(result.to_json(), allow_nan=False))["trace"][1]["h"] == "Infinity"
