"""Traces of explicit game trees, against alpha-beta as Russell and Norvig write it."""

import json
import math
import random
from functools import cache

import pytest

import modeling
from modeling.errors import SpecError
from solvers import match, solve, tabulate
from solvers.report.steps import trace_lines
from solvers.report.streams import as_json

INF = math.inf
ORDERS = {"first": list, "last": lambda names: names[::-1], "alphabetical": sorted}


@pytest.fixture(autouse=True)
def plain(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")


def random_tree(seed):
    """Of uneven depth, with many ties, and with names in no order."""
    draw = random.Random(seed)
    names = [a + b for a in "abcdefghijklm" for b in "nopqrstuvwxyz"]
    draw.shuffle(names)
    children, leaf, worths = {}, {}, [-2, -1, 0, 1, 1.5, 2, 3] + [INF, -INF] * (seed % 2)

    def grow(name, depth):
        if depth == 4 or (depth and draw.random() < 0.25):
            leaf[name] = draw.choice(worths)
            return
        children[name] = [names.pop() for _ in range(draw.randint(1, 3))]
        for child in children[name]:
            grow(child, depth + 1)

    grow("A", 0)
    return {"children": children, "leaf": leaf}


@cache
def model_of(seed):
    return modeling.load("tree", random_tree(seed))


def by_hand(children, leaf, order):
    """The value, the move, the leaves evaluated, the pruned moves, and the window after each child."""
    evaluated, pruned, windows, best = [], [], [], {}

    def value(node, maximises, alpha, beta):
        if node in leaf:
            evaluated.append(node)
            return leaf[node]
        v, left = None, order(children[node])
        while left:
            worth = value(child := left.pop(0), not maximises, alpha, beta)
            if v is None or (worth > v if maximises else worth < v):
                v, best[node] = worth, child
            if v >= beta if maximises else v <= alpha:
                windows.append((node, v, alpha, beta))
                pruned.extend(left)
                break
            alpha, beta = (max(alpha, v), beta) if maximises else (alpha, min(beta, v))
            windows.append((node, v, alpha, beta))
        return v

    return value("A", True, -INF, INF), best["A"], evaluated, pruned, windows


@pytest.mark.parametrize("ties", [None, *ORDERS])
def test_a_generated_tree_is_searched_as_by_hand(ties):
    for seed in range(20):
        data = random_tree(seed)
        value, move, evaluated, pruned, windows = by_hand(**data, order=ORDERS[ties or "first"])
        model, options = model_of(seed), f":ties={ties}" * bool(ties)
        result = solve(model, f"alphabeta{options}", trace=True)
        summary, updates = result.trace.summary, [step for step in result.trace if step["event"] == "update"]
        assert (result.status, result.value, result.move, summary["leaves"]) == ("optimal", value, move, evaluated)
        assert sorted(summary["pruned"]) == sorted(pruned)
        assert sorted(summary["pruned_leaves"]) == sorted(data["leaf"].keys() - evaluated)
        assert [(step["name"], step["value"], step["alpha"], step["beta"]) for step in updates] == windows
        assert all(step["comparison"] for step in result.trace if step["event"] == "prune")
        whole = solve(model, f"minimax{options}", trace=True)
        assert (whole.value, whole.move, sorted(whole.trace.summary["leaves"])) == (value, move, sorted(data["leaf"]))


def test_figure_5_2_needs_no_options():
    result = solve(modeling.load("tree"), trace=True)
    [prune] = [step for step in result.trace if step["event"] == "prune"]
    assert (result.value, result.move, result.stats["nodes"]) == (3, "B", 11)
    assert (prune["name"], prune["value"], prune["alpha"], prune["pruned"]) == ("C", 2, 3, ["c2", "c3"])
    assert list(trace_lines(result.trace))[-3:] == [
        "leaves evaluated: b1, b2, b3, c1, d1, d2, d3",
        "pruned: c2, c3",
        "pruned leaves: c2, c3",
    ]


@pytest.mark.parametrize("backend", [None, "minimax", "alphabeta:textbook", "expectiminimax", "retrograde", "mcts"])
def test_every_engine_takes_infinite_leaves(backend):
    for seed in range(1, 16, 2):
        data = random_tree(seed)
        result = solve(model_of(seed), backend)
        assert (result.status, result.value) == ("optimal", by_hand(**data, order=list)[0])


@pytest.mark.parametrize("written", [".inf", "inf", "+inf", "Infinity", "∞"])
def test_infinity_may_be_spelled_in_several_ways_and_is_valid_json(written):
    text = f"extends: tree\nparams:\n  children: {{A: [x, y]}}\n  leaf: {{x: -{written.lstrip('+')}, y: {written}}}"
    result = solve(modeling.loads(text), trace=True)
    data = json.loads(as_json(result.to_json()), parse_constant=pytest.fail)
    assert (result.value, data["value"], data["trace"][1]["value"]) == (INF, "Infinity", "-Infinity")


@pytest.mark.parametrize("value", ["-.inf", "-inf", "inf if node == 'c1' else -inf"])
def test_an_end_rule_may_name_infinity(value):
    model = modeling.loads(f"extends: tree\nend: [{{when: node in leaf, value: {value}}}]")
    assert solve(model).value == -INF


def test_a_match_counts_an_infinite_result_as_a_win_by_one():
    model = modeling.load("tree", {"children": {"A": ["x", "y"]}, "leaf": {"x": INF, "y": -INF}})
    played = match(model, "random", "random", games=12)
    assert {game.value for game in played.games} == {1, -1}
    assert {row["value"] for row in tabulate(model).outcomes} == {INF, -INF}


def test_chance_cannot_average_an_infinite_value():
    text = """
kind: game
players: [a, b]
state: {n: {domain: 0..2, start: 0}}
chance: {toss: {for: "k in (1, 2)", when: n == 0, do: n = k}}
moves: {wait: {do: n = n}}
end: [{when: n > 0, value: inf if n == 1 else -inf}]
"""
    with pytest.raises(SpecError, match="infinite only"):
        solve(modeling.loads(text), "expectiminimax")
    result = solve(modeling.loads(text.replace("inf if n == 1 else -inf", "n")), "expectiminimax", trace=True)
    assert [(step["probability"], step["value"]) for step in result.trace if "probability" in step] == [
        (0.5, 0.5),
        (0.5, 1.5),
    ]


def test_a_class_may_give_an_infinite_value():
    class Choice:
        initial = "root"
        mover = staticmethod(lambda state: 0)
        actions = staticmethod(lambda state: ["lose", "win", "unseen"])
        result = staticmethod(lambda state, action: action)
        value = staticmethod({"lose": -INF, "win": INF, "unseen": 0}.get)

    result = solve(Choice(), trace=True)
    assert (result.value, result.move, result.trace.summary["pruned_leaves"]) == (INF, "win", ["unseen"])


def test_a_search_too_large_for_the_textbook_keeps_its_refinements():
    model = modeling.load("tictactoe")
    traced, untraced = (solve(model, "alphabeta", depth=6, trace=trace) for trace in (True, False))
    assert (traced.move, traced.stats["nodes"], traced.note) == (untraced.move, untraced.stats["nodes"], None)


def test_ties_go_with_no_refinement():
    with pytest.raises(SpecError, match="no refinement"):
        solve(modeling.load("tree"), "alphabeta:ties=last,table")
