"""What the page is given of a game with hidden state."""

import modeling
from solvers.core.budget import Budget
from solvers.web.messages import PERSON
from solvers.web.worker.playing.game import Game
from tests.solvers.games.agents.test_secrecy import OPENINGS, RIDDLE


def test_the_page_cannot_tell_chance_from_another_players_move():
    def shown(opening):
        sitting = Game(modeling.loads(RIDDLE), {"guesser": PERSON, "keeper": "random"}, 1, Budget())
        line = sitting._game.true_line
        for label in opening:
            line.play(line.find(label))
        return sitting.view() | {"serial": 0}

    first, *others = map(shown, OPENINGS)
    assert first["log"] == [(1, "keeper", "…")] and others == [first, first]


def test_the_page_takes_no_move_back():
    sitting = Game(modeling.load("kuhn"), {"p": PERSON, "q": "random"}, 1, Budget())
    while (view := sitting.view())["waits"]:
        sitting.act("step", Budget())
    played = sitting.act("move", Budget(), view["serial"], 0)
    assert (view["has_begun"], played["has_begun"], played["can_undo"]) == (False, True, False)
    assert sitting.act("undo", Budget())["log"] == played["log"] != view["log"]
