"""Seeded random puzzles, small enough to list, and the test that a derived heuristic must pass on them."""

import heapq
import json
import math
from collections import defaultdict
from itertools import count
from random import Random
from unittest.mock import patch

import yaml

import modeling
from modeling.meter import METER
from solvers.core.budget import Budget
from solvers.search.derived import derivation

COSTS = ["1", "1", "1", "2", "0", "0.3", "7", "1500"]


def permutations(random):
    """Values, some of them alike, that moves carry about, turn over, test or pay for."""
    size = random.randint(4, 6)
    signed = random.random() < 0.25 and size < 6
    values = [random.randint(1, 4) for _ in range(size)] if random.random() < 0.5 else list(range(1, size + 1))
    moves = {}
    for name in "abc"[: random.randint(2, 3)]:
        i, j = random.sample(range(size), 2)
        order = random.sample(range(size), size)
        effects = [
            f"x = [x[i] for i in {order}]",
            f"x[{i}], x[{j}] = x[{j}], x[{i}]",
            f"x = concat({'-' * signed}x[:{i + 1}][::-1], x[{i + 1}:])",
            f"x[{i}], held = held, x[{i}]",
            f"k = find(x, x[{i}])\nx[k], x[{j}] = x[{j}], x[k]",
        ]
        moves[name] = {"do": random.choice(effects + [f"x[{i}] = x[{j}]"] * (random.random() < 0.2))}
        if random.random() < 0.3:
            moves[name]["when"] = random.choice([f"x[{i}] < x[{j}]", f"x[{i}] != 2", f"sum(x[:{i + 1}]) % 2 == 0"])
        moves[name]["cost"] = random.choice([*COSTS, f"abs(x[{i}])"])
    domain = "-6..6" if signed else "1..6"
    state = {"x": {"shape": size, "domain": domain, "start": random.sample(values, size)}}
    state["held"] = {"domain": domain, "start": values[0]}
    goals = [{"x": values}, "all(x[i] <= x[i + 1] for i in range(len(x) - 1))", f"x[0] == {values[0]} and x[-1] > 1"]
    return {
        "state": state,
        "moves": moves,
        "goal": random.choice([*goals, "x == sorted(x)", f"x[:2] == {values[:2]} or x[1] == 4"]),
    }


def tiles(random):
    rows, columns = random.choice([(2, 2), (2, 3), (3, 2)])
    values = [0, *(random.choice([n, n, 1]) for n in range(1, rows * columns))]
    start = random.sample(values, len(values))
    state = {"b": {"shape": [rows, columns], "domain": "0..5", "start": f"reshape({start}, {rows}, {columns})"}}
    spec = {"state": state, "goal": f"b == reshape({values}, {rows}, {columns})"}
    do = "b[gap], b[gap + step] = b[gap + step], 0"
    if random.random() < 0.5:
        state["gap"], do = {"domain": "cells(b)", "start": "find(b, 0)"}, do + "\ngap += step"
    else:
        spec["define"], do = {"gap": "find(b, 0)"}, "at = gap\n" + do.replace("gap", "at")
    steps = random.sample(["(0, 1)", "(1, 0)", "(0, -1)", "(-1, 0)", "(1, 1)"], random.choice([3, 4, 5]))
    slide = {"for": f"step in ({', '.join(steps)}) if inside(b, gap + step)", "do": do}
    return spec | {"moves": {"slide": slide | {"cost": random.choice([*COSTS, "b[gap + step]"])}}}


def statements(random):
    """Counters, switches and symbols under guards and effects of no particular kind."""
    state = {
        "x": {"shape": 3, "domain": "0..2", "start": [random.randrange(3) for _ in range(3)]},
        "n": {"domain": "1..3", "start": 1},
        "on": {"domain": "bool", "start": "false"},
        "hue": {"domain": ["red", "green"], "start": "red"},
    }
    if random.random() < 0.2:
        state["n"] = {"domain": "1..5000", "start": 1}
    if random.random() < 0.2:
        state["n"]["in_key"] = False
    tests = ["x[i] < 2", "on", "not on", "hue == red", "n > i", "x[i] != x[n - 1]", "sum(x) % 3 != 1", "2 not in x"]
    tests += ["max(x) > x[i]", "count(x, 0) <= n", "x[i] * n < 4", "all_different(x)", "min(x[:i], default=1) > 0"]
    effects = ["x[i] = (x[i] + 1) % 3", "x[i] = min(x[i] + 1, 2)", "on = not on", "n = n % 3 + 1", "x[n - 1] = i"]
    effects += ["hue = green if on else red", "n = x[i] + 1", "x[i] = sum(x) % 3", "on = x[0] < x[i]", "x = x[::-1]"]
    effects += ["if hue == green:\n  x[i] = 0\nelse:\n  hue = green", "for k in range(i):\n  x[k] = 2 - x[k]"]

    def condition(most):
        return random.choice([" and ", " or "]).join(random.sample(tests, random.randint(1, most)))

    def rule():
        keys = {"when": condition(2), "ensure": condition(2), "priority": "i % 2"}
        keys = {key: text for key, text in keys.items() if random.random() < (0.6 if key == "when" else 0.15)}
        do = "\n".join(random.sample(effects, random.randint(1, 2)))
        return {"for": "i in range(3)", "do": do, "cost": random.choice([*COSTS, "n", "x[i] + i / 2"]), **keys}

    goals = [f"x == {random.choices(range(3), k=3)}", f"x[0] == 2 and any({condition(2)} for i in (1, 2))"]
    goals += ["x[1] == 1 and on and hue == green and n == 2", "sum(x) + n == 6", "(x[0] == 2 or on) and x[2] == 0"]
    return {"state": state, "moves": {name: rule() for name in "abc"}, "goal": random.choice(goals)}


def piles(random):
    """Discs on pegs, blocks on blocks, and boxes that may get stuck."""
    size, cost = random.randint(3, 4), random.choice(COSTS)
    pegs = {
        "state": {"peg": {"shape": size, "domain": "0..2", "start": random.choices(range(3), k=size)}},
        "define": {"top(p)": f"min((d for d in range({size}) if peg[d] == p), default={size})"},
        "moves": {
            "move": {"for": "a in range(3) for b in range(3) if top(a) < top(b)", "do": "peg[top(a)] = b"}
            | {"cost": random.choice([cost, "top(a) + 1"]), "when": random.choice(["true", "(b - a) % 3 == 1"])}
        },
        "goal": {"peg": random.choices(range(3), k=size)},
    }
    blocks = {
        "state": {"on": {"shape": size, "domain": f"0..{size}", "start": list(range(1, size + 1))}},
        "moves": {
            "move": {"for": f"b in range({size}) if b not in on for to in range({size + 1}) if to not in (b, on[b])"}
            | {"when": f"to == {size} or to not in on", "do": "on[b] = to", "cost": cost}
        },
        "goal": " and ".join(f"on[{a}] == {b}" for a, b in [random.sample(range(size), 2) for _ in range(2)]),
    }
    floor = random.sample([(row, column) for row in range(3) for column in range(4)], 10)
    boxes = {
        "params": {"steps": [[0, 1], [1, 0], [0, -1], [-1, 0]]},
        "define": {"floor": str(tuple(floor)), "free(c)": "c in floor and c not in boxes"},
        "state": {
            "me": {"domain": "floor", "start": "floor[0]"},
            "boxes": {"shape": 2, "domain": "floor", "start": "floor[1:3]"},
        },
        "moves": {
            "walk": {"for": "s in steps if free(me + s)", "do": "me += s", "cost": cost},
            "push": {"for": "s in steps if me + s in boxes and free(me + 2 * s)"}
            | {"do": "me += s\nboxes[find(boxes, me)] = me + s"},
        },
        "goal": "all(box in floor[2:6] for box in boxes)",
    }
    return random.choice([pegs, blocks, boxes])


def puzzle(seed):
    """The text of a spec. Few random goals can be reached, so most give way to one that can."""
    random = Random(seed)
    spec = {"kind": "search", **(permutations, tiles, statements, piles)[seed % 4](random)}
    if random.random() < 0.6:
        model = modeling.loads(yaml.safe_dump(spec, sort_keys=False))
        name, far = next(iter(model.state)), list(explored(model, 150))[-1]
        spec["goal"] = f"{name} == {json.dumps(far.values[0])}"
    return yaml.safe_dump(spec, sort_keys=False, width=1000)


def explored(model, most=math.inf):
    """The moves of each position that the start leads to, breadth first."""
    moves, queue = {}, [model.initial]
    for position in queue:
        if position not in moves and len(moves) < most:
            moves[position] = model.actions(position)
            queue += [move.after for move in moves[position]]
    return moves


def true_costs(model, moves):
    """By Dijkstra's algorithm, of each position that has a plan."""
    into, order = defaultdict(list), count()
    for each in moves.values():
        for move in each:
            into[move.after].append(move)
    frontier, costs = [(0, next(order), position) for position in moves if model.is_goal(position)], {}
    while frontier:
        cost, _, position = heapq.heappop(frontier)
        if position not in costs:
            costs[position] = cost
            for move in into[position]:
                heapq.heappush(frontier, (cost + move.amount, next(order), move.before))
    return costs


def stages(model, sizes=(4, 16, 64, 256, 2048)):
    """The derived heuristic as it grows, from tables so small that they must forget nearly everything."""
    with patch.object(derivation, "SIZES", sizes), patch.object(derivation, "_MOST_STALLS", len(sizes)):
        heuristic = derivation.Derivation(model, Budget())
        while not heuristic.is_final:
            heuristic.grow()
            yield heuristic


@METER.interpreting()
def check_admissible(model):
    """At every stage and in every position. Gives the share of the true costs that each stage accounts for."""
    moves = explored(model)
    costs = true_costs(model, moves)
    shares, total = [], sum(costs.values())
    for heuristic in stages(model):
        h = {position: heuristic.estimate(position) for position in moves}
        for position, each in moves.items():
            assert h[position] <= costs.get(position, math.inf) + 1e-9, model.describe(position)
            assert all(h[position] <= move.amount + h[move.after] + 1e-9 for move in each), model.describe(position)
        shares += [sum(h[position] for position in costs) / total] if total else []
    return shares
