"""Generated rule sets: the interpreter against machine code, along random lines."""

import os
from tempfile import TemporaryDirectory

import modeling
from solvers.native.rules import NotLowered
from tests.deep.campaign import campaign
from tests.solvers.native.rules.agreement import walk
from tests.solvers.native.rules.generated import card_game, rule_set


def check(text, seed):
    try:
        walk(modeling.loads(text), seed, moves=40)
    except NotLowered:
        return "left to the interpreter"
    return "agreed"


if __name__ == "__main__":
    with TemporaryDirectory() as os.environ["QUEENSIDE_CACHE"]:
        campaign(lambda seed: card_game(seed) if seed % 3 == 2 else rule_set(seed), check, seeds=10_000)
