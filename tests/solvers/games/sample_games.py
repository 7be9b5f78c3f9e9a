"""Games for the tests: random graphs as plain classes, with a value worked out by other means, and small specs."""

from functools import cache
from random import Random

import modeling
from solvers.core.backends import BACKENDS

ENGINES = {name: row for name, row in BACKENDS.items() if "game" in row.takes}
PROVERS = [name for name, row in ENGINES.items() if row.optimal != "no"]


class GraphGame:
    """Numbered positions. With `cycles`, a move may lead back; with `chance`, some positions are chance's."""

    initial = 0

    def __init__(self, seed, size=14, cycles=False, chance=False, repetition=None):
        random = Random(seed)
        self.repetition = repetition
        self.ends = {n: random.randint(-3, 3) for n in range(1, size) if n == size - 1 or random.random() < 0.3}
        self.movers = [random.randrange(2) for _ in range(size)]
        self.guesses = [random.uniform(-3, 3) for _ in range(size)]
        reachable = [range(0 if cycles else n + 1, size) for n in range(size)]
        self.edges = [random.sample(targets, min(len(targets), random.randint(1, 3))) for targets in reachable]
        self.odds = {}
        if chance:
            self.odds = {n: [random.randint(1, 4) for _ in self.edges[n]] for n in range(size) if random.random() < 0.4}
            self.weights = self.odds.get

    def mover(self, state):
        return self.movers[state]

    def actions(self, state):
        return self.edges[state]

    def result(self, state, action):
        return action

    def value(self, state):
        return self.ends.get(state)

    def evaluate(self, state):
        return self.guesses[state]

    def truth(self, path=(0,)):
        """The value at the end of a path, by the definition."""

        @cache
        def value(state, met):
            if state in self.ends:
                return self.ends[state]
            if self.repetition and met.count(state) >= self.repetition:
                return 0
            values = [value(n, tuple(sorted((*met, n))) if self.repetition else ()) for n in self.edges[state]]
            if odds := self.odds.get(state):
                return sum(weight * each for weight, each in zip(odds, values, strict=True)) / sum(odds)
            return min(values) if self.movers[state] else max(values)

        return value(path[-1], tuple(sorted(path)))


def written(folder, text):
    path = folder / "game.yaml"
    path.write_text(text)
    return modeling.load(path)


RACE = """
kind: game
players: [runner, watcher]
params: {{limit: {limit}}}
state:
  at: {{domain: 0..4, start: 0}}
  clock: {{domain: 0..20, start: 0, in_key: false}}
moves:
  step:
    for: way in (1, 0, -1) if mover == runner and at + way >= 0 and (way != 0 or at == 0)
    do: |
      at += way
      clock += 1
  dawdle:
    when: mover == watcher
    for: ticks in (0, 1)
    do: clock += ticks
end:
  - when: at == 4
    winner: runner
  - when: clock >= limit
    winner: draw
"""
"""The runner needs four steps, and the watcher can add three ticks to them."""

TANGLE = """
kind: game
players: [A, B]
state:
  x: {domain: 0..399, start: 1}
define:
  scrambled(k): ((x + 7) * (x + 13 * k + 3) * 7919 + k * 104729) % 1000003
moves:
  go:
    for: k in range(3)
    do: x = scrambled(k) % 400
    next: mover if scrambled(5) % 5 == 0 else opponent
end:
  - when: x > 200 and scrambled(9) % 2 == 0
    winner: (A, B, A, B, A, B, draw)[scrambled(8) % 7]
"""
"""Moves lead all over the place, so a deep search comes back to where it began."""

FAULTY = """
kind: game
players: [a, b]
state:
  total: {domain: 0..5, start: 0}
moves:
  add:
    for: n in (1, 2)
    do: total += n
end:
  - when: total == 9
    winner: opponent
"""

WHEEL = """
kind: game
players: [a, b]
repetition: 2
state:
  at: {domain: 0..10, start: 0}
moves:
  turn:
    for: by in (1, 3, 10)
    do: at = (at + by) % 11
    next: mover if at == 5 else opponent
end:
  - {when: at == 8, value: 2 if mover == b else -1}
  - {when: at == 6 and mover == a, value: 0.3}
evaluations:
  near: (at - 4) / 7
chance:
  slip: {when: at == 4, for: "to in (0, 2, 7)", weight: to + 1, do: at = to}
"""
"""Cycles that repetition ends, an extra turn, and results of several sizes. Chance comes last, to be cut off."""
