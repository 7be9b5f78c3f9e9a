"""Search specs over data of any size: each gives a spec's text and its params, for about so many items."""

import json
import math
from random import Random

import modeling

STEPS = {"up": [-1, 0], "down": [1, 0], "left": [0, -1], "right": [0, 1]}
LAST = "goal: at == (side - 1, side - 1)"


def _spec(state, rule, rest):
    return f"kind: search\nstate: {{at: {{{state}}}}}\nmoves: {{go: {{{rule}}}}}\n{rest}"


def _maze(size):
    side, random = math.isqrt(size), Random(size)
    rows = [
        ["#" if c > 0 and r < side - 1 and random.random() < 0.2 else "." for c in range(side)] for r in range(side)
    ]
    return side, rows


def _walking(domain, condition, rest="", cost=1):
    rule = f"for: 'way in steps if {condition}', do: 'at += steps[way]', cost: '{cost}'"
    return _spec(f"domain: '{domain}', start: '(0, 0)'", rule, f"{rest}\n{LAST}")


def maze(size):
    side, rows = _maze(size)
    condition = 'inside(maze, at + steps[way]) and maze[at + steps[way]] != "#"'
    params = {"side": side, "steps": STEPS, "text": "\n".join(map("".join, rows))}
    return _walking("cells(maze)", condition, "define: {maze: grid(text)}"), params


def open_cells(size):
    side, rows = _maze(size)
    define = """define: {free: '[c for c in cells(rows) if rows[c] == "."]'}"""
    return _walking("free", "at + steps[way] in free", define), {"side": side, "steps": STEPS, "rows": rows}


def walls(size):
    side, rows = _maze(size)
    listed = [[r, c] for r in range(side) for c in range(side) if rows[r][c] == "#"]
    condition = "0 <= min(at + steps[way]) and max(at + steps[way]) < side and at + steps[way] not in walls"
    text = _walking("[(r, c) for r in range(side) for c in range(side)]", condition)
    return text, {"side": side, "steps": STEPS, "walls": listed}


def terrain(size):
    side, random = math.isqrt(size), Random(size)
    heights = [[random.randrange(4, 400) / 4 for _ in range(side)] for _ in range(side)]
    text = _walking("cells(heights)", "inside(heights, at + steps[way])", cost="heights[at + steps[way]]")
    return text, {"side": side, "steps": STEPS, "heights": heights}


def _graph(size):
    random = Random(size)
    return [sorted({(at + 1) % size, random.randrange(size), random.randrange(size)}) for at in range(size)]


def _roads(size, name):
    roads = {name(at): {name(to): 1 + (at + to) % 9 for to in near} for at, near in enumerate(_graph(size))}
    rule = "for: 'to in roads[at]', do: at = to, cost: 'roads[at][to]'"
    text = _spec("domain: roads, start: first", rule, "goal: at == last")
    return text, {"roads": roads, "first": name(0), "last": name(size - 1)}


def named_roads(size):
    return _roads(size, "town{}".format)


def numbered_roads(size):
    return _roads(size, lambda at: at * at * 7 + at)


def neighbours(size):
    near = {f"n{at}": [f"n{to}" for to in each] for at, each in enumerate(_graph(size))}
    toll = {name: 1 + len(name) % 3 for name in reversed(near)}
    rule = "for: 'to in near[at] if to not in shut', do: at = to, cost: 'toll[to]'"
    text = _spec("domain: near, start: first", rule, "goal: at == last")
    return text, {"near": near, "toll": toll, "shut": list(near)[5:-5:17], "first": "n0", "last": f"n{size - 1}"}


def dense_roads(size):
    towns = range(math.isqrt(size))
    roads = {f"t{at}": {f"t{to}": 1 + at * to % 97 for to in towns if (at + to) % 5} for at in towns}
    rule = "for: 'to in stops if to in roads[at]', do: at = to, cost: 'roads[at][to]'"
    text = _spec("domain: roads, start: t0", rule, "goal: at == 't1'")
    return text, {"roads": roads, "stops": list(roads)[:9]}


def records(size):
    places = [{"near": near, "toll": 1 + at % 5} for at, near in enumerate(_graph(size))]
    rule = "for: 'to in places[at].near', do: at = to, cost: 'places[to].toll'"
    return _spec("domain: 0..len(places) - 1, start: 0", rule, "goal: at == len(places) - 1"), {"places": places}


def pairs(size):
    edges = [
        [at, to] for at in range(size) for to in (at + 1, at * 2, at * 3) if to < size and (to == at + 1 or to % 7)
    ]
    rule = "for: 'to in [at + 1, at * 2, at * 3] if (at, to) in edges', do: at = to"
    return _spec("domain: 0..n - 1, start: 1", rule, "goal: at == n - 1"), {"edges": edges, "n": size}


def searched(size):
    order = Random(size).sample(range(0, 5 * size, 5), size)
    rule = "for: 'k in [1, 7] if count(order, at + 5 * k) == 1', do: at += 5 * k, cost: '1 + find(order, at) % 3'"
    return _spec("domain: order, start: 0", rule, "goal: at == max(order)"), {"order": order}


KINDS = [
    maze,
    open_cells,
    walls,
    terrain,
    named_roads,
    numbered_roads,
    dense_roads,
    neighbours,
    records,
    pairs,
    searched,
]


def model_of(kind, size):
    text, params = kind(size)
    defaults = {name: type(value)() for name, value in params.items()}
    return modeling.loads(f"{text}\nparams: {json.dumps(defaults)}", params)
