import numpy as np
import pytest

import modeling
from modeling.rules.label_keys import label_key
from solvers.core.primitives import Random
from solvers.native.rules import native_game

LABELS = """
kind: game
players: [a, b]
state:
  secret: {shape: players, domain: 0..3, start: 0, visible: index == viewer}
  purse: {domain: -1000000..1000000, start: -1200}
  flag: {domain: bool, start: false}
  turns: {domain: 0..6, start: 0}
moves:
  plain:
    for: n in range(4) for side in players for on in (true, false)
    do: |
      secret[mover] = n
      turns += 1
  cell:
    for: at in [(row, secret[mover]) for row in range(2)]
    do: turns += 1
  told:
    for: n in range(2) for unused in range(2)
    label: "{mover} → {purse + 600 * n} {flag} {secret[mover]:02d} {[k for k in range(3) if k >= n]}{unused}"
    do: |
      purse += 600
      flag = not flag
      turns += 1
  fixed:
    label: rest
    do: turns += 1
end:
  - {when: turns == 6, winner: draw}
"""


@pytest.mark.parametrize("name", ["labels", "whist"])
def test_machine_code_knows_labels_and_observations_as_the_interpreter_does(name, tmp_path):
    (tmp_path / "labels.yaml").write_text(LABELS, encoding="utf-8")
    model = modeling.load(tmp_path / "labels.yaml") if name == "labels" else modeling.load(name, {"ranks": 2})
    game, random = native_game(model, 2), Random(1)
    words, compared = np.zeros(game.observation_words, np.int64), 0
    for _ in range(12):
        state = model.initial
        while actions := model.actions(state):
            game.load(state, 0)
            keys = [game.move_key(0, move) for move in range(game.moves(0))]
            assert len(set(keys)) == len(actions)
            if not game.is_chance(0):
                assert keys == [label_key(str(action)) for action in actions]
                compared += 1
            for player in range(game.players):
                game.observe(0, player, words)
                assert words.tolist() == game.words_of(model.observation(state, player)).tolist()
            state = model.result(state, actions[-1 - random.below(min(len(actions), 6))])
    assert compared > 50
