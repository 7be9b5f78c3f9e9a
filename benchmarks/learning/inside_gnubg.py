"""Run by GNU Backgammon's own Python, for `label_backgammon.py`. It prints a line for each position of some games."""

import json
import os
import random

import gnubg

BAR = 24
CUBE = gnubg.cubeinfo(1, -1, 1, 0, (0, 0), 0, 0)  # money play
EXPERT = dict(gnubg.evalcontext(), plies=0, cubeful=0)
NOISE = (0.0, 0.05, 0.2, 1.0)  # a learner has to see the results of bad moves too


def play(seed):
    """A board is the waiting side's men and then the mover's, each counted from its own first point to the bar."""
    dice = random.Random(seed)
    start = [0] * 5 + [5, 0, 3] + [0] * 4 + [5] + [0] * 10 + [2, 0]
    waiting, moving, mover = start[:], start[:], dice.randrange(2)
    while True:
        player = dict(EXPERT, noise=dice.choice(NOISE))
        steps = gnubg.findbestmove((waiting, moving), CUBE, player, (dice.randint(1, 6), dice.randint(1, 6)))
        for source, target in zip(steps[::2], steps[1::2], strict=True):
            move(moving, waiting, source - 1, target - 1)
        if not any(moving):
            return
        waiting, moving, mover = moving, waiting, 1 - mover
        equity = gnubg.evaluate((waiting, moving), CUBE, EXPERT)[5]
        men = [[15 - sum(side), *side] for side in ((waiting, moving) if mover else (moving, waiting))]
        state = {"men": men, "opening": False}
        yield {"state": state, "mover": ("white", "black")[mover], "score": round(equity * (1 - 2 * mover), 4)}


def move(own, other, source, target):
    if source >= 0:
        own[source] -= 1
    if target >= 0:
        own[target] += 1
        other[BAR] += other[23 - target]
        other[23 - target] = 0


for seed in os.environ["GAME_SEEDS"].split():
    for position in play(seed):
        print(json.dumps(position, separators=(",", ":")), flush=True)
