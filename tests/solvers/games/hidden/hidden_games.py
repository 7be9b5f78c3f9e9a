"""Small games with hidden state, each built to trip one thing up."""

import modeling
from solvers.core.primitives import Random
from solvers.games.base.line import Line

# Two rules give each label, in an order that depends on the hidden hand. Heads is three times as dear to miss.
GUESSING = """
kind: game
players: [hider, guesser]
state:
  coin: {domain: [unset, heads, tails], start: unset, visible: viewer == hider}
  gain: {domain: -3..3, start: 0}
moves:
  hide: {when: coin == unset, for: "side in (heads, tails)", do: coin = side}
  hit:
    when: coin != unset and side == coin
    for: side in (heads, tails)
    do: gain = -1
    label: "guess {side}"
  miss:
    when: coin != unset and side != coin
    for: side in (heads, tails)
    do: gain = 3 if coin == heads else 1
    label: "guess {side}"
end:
  - {when: gain != 0, value: gain}
"""

LEAKING = GUESSING.replace("when: coin != unset and side != coin", "when: coin == heads and side != coin")

# The second player sees only whether the loaded dice add up to an even number.
LOADED = """
kind: game
players: [a, b]
params: {dice: 2}
state:
  die: {shape: dice, domain: 0..3, start: 0, visible: false}
  even: {domain: bool, start: false}
  called: {domain: 0..3, start: 0}
chance:
  roll:
    when: 0 in die
    for: n in range(1, 4)
    weight: n * n
    do: |
      die[find(die, 0)] = n
      even = 0 not in die and sum(die) % 2 == 0
    label: roll
moves:
  call: {for: "n in range(1, 4)", do: called = n}
end:
  - {when: called > 0, value: "called == die[0]"}
"""

# Twelve dice are shown all at once, which no blind search would hit upon.
SHOWDOWN = """
kind: game
players: [a, b]
state:
  die: {shape: 14, domain: 0..6, start: 0, visible: turns > 0 and index < 12}
  turns: {domain: 0..3, start: 0}
chance:
  roll: {when: 0 in die, for: "n in range(1, 7)", do: "die[find(die, 0)] = n"}
moves:
  wait: {do: turns += 1}
end:
  - {when: turns == 3, winner: draw}
"""

# Either player may stall for ever, but for the rule on repetition.
STALLING = """
kind: game
players: [a, b]
repetition: 2
state:
  coin: {domain: 0..2, start: 0, visible: viewer == a}
  called: {domain: 0..2, start: 0}
chance:
  toss: {when: coin == 0, for: "n in (1, 2)", weight: n, do: coin = n}
moves:
  stall: {do: called = 0}
  call: {when: mover == b, for: "n in (1, 2)", do: called = n}
end:
  - {when: called > 0, value: -1 if called == coin else 5}
"""


class Kuhn:
    """A state is the cards dealt and the bets made."""

    initial = ((), "")

    def mover(self, state):
        return len(state[1]) % 2

    def actions(self, state):
        return [card for card in (1, 2, 3) if card not in state[0]] if len(state[0]) < 2 else ["p", "b"]

    def weights(self, state):
        return [1] * len(self.actions(state)) if len(state[0]) < 2 else None

    def result(self, state, action):
        return (state[0], state[1] + action) if isinstance(action, str) else ((*state[0], action), "")

    def value(self, state):
        cards, bets = state
        if bets in ("pp", "bb", "pbb"):
            return (1 + ("b" in bets)) * (1 if cards[0] > cards[1] else -1)
        return {"bp": 1, "pbp": -1}.get(bets)

    def observation(self, state, player):
        return state[0][player : player + 1], state[1]


def loaded(text, folder, **params):
    (path := folder / "game.yaml").write_text(text)
    return modeling.load(path, params)


def random_line(game, moves, seed):
    line, random = Line.after(game), Random(seed)
    while len(line.moves) < moves:
        line.play(random.below(len(line.legal())))
    return line
