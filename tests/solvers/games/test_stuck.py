import pytest

import modeling
from modeling.errors import SpecError
from solvers import solve
from solvers.core.budget import Budget
from solvers.core.primitives import Random
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.games.base.plain import PlainGame

GAME = """
kind: game
players: [a, b]
state:
  turns: {{domain: 0..3, start: 0}}
moves:
  go: {move}
end:
  - {{when: stuck, winner: opponent}}
  - {{when: turns == {last}, winner: draw}}
evaluations:
  ahead: mobility(mover, stuck)
"""
MOVES = ["{do: turns += 1}", "{do: turns += 1, ensure: turns > 0}", "{when: '(1, 1, 1)[turns] > 0', do: turns += 1}"]


@pytest.mark.parametrize("move", MOVES)
def test_a_faulty_move_after_the_end_is_no_fault(move):
    model = modeling.loads(GAME.format(move=move, last=3))
    line = Line.after(model, "go go go")
    assert (line.value(), solve(model).value, model.evaluate(line.states[2])) == (0, 0, 0)
    game = GameJob(line, Budget()).machines.new(2, evaluates=True)
    assert not isinstance(game, PlainGame)
    game.load(line.state, 0)
    assert (game.ended(0), game.value(0), game.moves(0), game.play_random(0, 1, Random(0))) == (True, 0, 0, False)
    game.load(line.states[2], 1)
    assert (game.evaluate(1), game.faulted()) == (0, False)


@pytest.mark.parametrize("move", MOVES)
@pytest.mark.parametrize("backend", ["alphabeta", "mcts"])
def test_a_faulty_move_before_the_end_still_is(move, backend):
    with pytest.raises(SpecError, match="after the moves: go, go, go"):
        solve(modeling.loads(GAME.format(move=move, last="3 and mover == a")), backend)
