"""Kuhn poker, Leduc and Goofspiel have the trees, chances, payoffs and information sets of OpenSpiel's.

OpenSpiel lists its histories in the peers' environment, and each is then followed here, move by move.
"""

import argparse
import json
import math
import subprocess
import sys
from pathlib import Path

# Our spec and its params, and OpenSpiel's game.
GAMES = [
    ("kuhn", {}, "kuhn_poker"),
    ("kuhn", {"seats": 3}, "kuhn_poker(players=3)"),
    ("leduc", {}, "leduc_poker"),
    ("goofspiel", {"open_bids": False, "cards": 3}, "goofspiel(num_cards=3,imp_info=True)"),
    ("goofspiel", {"open_bids": False}, "goofspiel(num_cards=4,imp_info=True)"),
    (
        "goofspiel",
        {"open_bids": False, "shuffled": False},
        "goofspiel(num_cards=4,imp_info=True,points_order=descending)",
    ),
    ("goofspiel", {"cards": 3}, "goofspiel(num_cards=3)"),
]


def their_tree(name: str) -> dict:
    import pyspiel

    def node(state) -> dict:
        if state.is_terminal():
            return {"payoffs": state.returns()}
        children = [node(state.child(action)) for action in state.legal_actions()]
        if state.is_chance_node():
            return {"chances": [chance for _, chance in state.chance_outcomes()], "children": children}
        return {"mover": state.current_player(), "knows": state.information_state_string(), "children": children}

    return node(pyspiel.load_game_as_turn_based(name).new_initial_state())


class Comparison:
    """Both list moves in the same order, so the trees are walked side by side."""

    def __init__(self, model) -> None:
        self.model, self.histories, self.ends = model, 0, 0
        self.sets: set[tuple] = set()
        """Pairs of our information set and theirs."""

    def visit(self, position, known: list[tuple], theirs: dict) -> None:
        model = self.model
        moves, weights = model.actions(position), model.weights(position)
        self.histories, self.ends = self.histories + 1, self.ends + (not moves)
        if not moves:
            agrees = list(model.payoffs(position)) == theirs.get("payoffs")
        elif weights:
            chances = [weight / sum(weights) for weight in weights]
            agrees = "chances" in theirs and all(map(math.isclose, chances, theirs["chances"]))
        else:
            agrees = position.mover == theirs.get("mover")
            self.sets.add(((position.mover, known[position.mover]), (position.mover, theirs.get("knows"))))
        if not agrees or len(moves) != len(theirs.get("children", ())):
            raise ValueError(f"they differ in {model.describe(position)}")
        for move, child in zip(moves, theirs.get("children", ()), strict=True):
            own = [not weights and player == position.mover and move.label for player in range(len(known))]
            self.visit(move.after, [(k, own[p], model.observation(move.after, p)) for p, k in enumerate(known)], child)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, default=Path(".venv-peers"), help="the environment that has OpenSpiel")
    parser.add_argument("--list", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.list:
        json.dump(their_tree(arguments.list), sys.stdout)
        return 0
    import modeling

    wrong = 0
    for spec, params, name in GAMES:
        listed = subprocess.check_output([arguments.peers / "bin" / "python", __file__, "--list", name])
        found = Comparison(model := modeling.load(spec, params))
        found.visit(model.initial, [()] * len(model.players), json.loads(listed))
        ours, theirs = (len(set(side)) for side in zip(*found.sets, strict=True))
        wrong += not ours == theirs == len(found.sets)
        sets = f"{ours:,} information sets against {theirs:,}"
        print(f"{name}: {found.histories:,} histories, {found.ends:,} ends, {sets}")
    print(f"{len(GAMES)} games, {wrong} wrong")
    return wrong > 0


if __name__ == "__main__":
    sys.exit(main())
