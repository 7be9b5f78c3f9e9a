"""The user's own agents and evaluations."""

import json
import random
import sys
import threading
import time
from pathlib import Path

import pytest

import modeling
import solvers
from modeling import SpecError
from solvers.cli.app import run
from tests.solvers.games.sample_games import ENGINES
from tests.solvers.games.test_own_classes import Subtraction

MINE = """
from pathlib import Path
Path("ran").touch()
print("loading")

def first(game, state):
    print("thinking")
    return game.actions(state)[0]

def broken(game, state):
    return 1 / 0

def centre(game, state):
    return {"x": 1, "o": -1}.get(game.values(state)["board"][1][1], 0)
"""
OTHER = """
extends: tictactoe
params: {bonus: 2}
define: {middle: "board[1, 1]"}
evaluations: {centre: bonus * (middle == x)}
agents: {keen: {backend: alphabeta, depth: 1, evaluation: centre}}
"""


@pytest.fixture(scope="module")
def game():
    return modeling.load("tictactoe")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(MINE)
    Path("other.yaml").write_text(OTHER)


def status(command):
    return run(command.split())


def perfect(game, state):
    return state[0] % 4 or 1


class Chooser:
    def choose(self, game, state):
        return perfect(game, state)

    def other(self):
        return 0


class OneMethod:
    def __init__(self, game):
        self.game = game

    def best_move(self, state):
        return perfect(self.game, state)


@pytest.mark.parametrize(
    "agent",
    [
        perfect,
        lambda state: str(perfect(None, state)),
        lambda state, game, depth=3: perfect(game, state),
        Chooser(),
        Chooser,
        OneMethod(None),
        OneMethod,
    ],
)
def test_the_shapes_of_an_agent(agent):
    assert solvers.solve(Subtraction(), agent=agent).move == 2
    assert solvers.verify(Subtraction(), agent).won == 1


def loops(game, state):
    while True:
        try:  # noqa: SIM105
            sum(range(100))
        except Exception:
            pass


@pytest.mark.parametrize(
    ("agent", "reason"),
    [
        (lambda game, state: {}["a"], "raised KeyError"),
        (lambda game, state: sys.exit(3), "raised SystemExit"),
        (lambda game, state: "z9", "'z9' is illegal"),
        (lambda game, state: None, "'None' is illegal"),
        (loops, "no answer in 0.2 s"),
        (lambda game, state: time.sleep(0.5), "no answer in 0.2 s"),
        (solvers.Engine("alphabeta", depth=1, evaluation=loops), "no answer in 0.2 s"),
        (solvers.Engine("alphabeta", depth=1, evaluation=lambda state: "good"), "must give a number, not 'good'"),
    ],
)
def test_a_failing_agent_loses_each_game_with_the_reason(game, agent, reason):
    result = solvers.match(game, "random", agent, games=2, move_time=0.2 if "no answer" in reason else None)
    assert (result.complete, result.wins, [each.value for each in result.games]) == (True, 2, [1, -1])
    assert [(each["game"], each["player"]) for each in result.forfeits] == [(1, "o"), (2, "x")]
    assert all(reason in each["reason"] and each["agent"] == result.agents[1] for each in result.forfeits)
    saved = result.to_json(games=True)
    assert solvers.check(game, saved).valid
    saved["games"][0]["forfeit"]["player"] = "x"
    assert "cannot forfeit" in solvers.check(game, saved).faults[0]


def test_an_engine_forfeits_only_if_it_has_no_move_in_time():
    result = solvers.match(modeling.load("connect4"), "retrograde", "alphabeta:depth=40", games=1, move_time=0.2)
    assert result.forfeits[0]["reason"].startswith("retrograde gave no answer in 0.2 s")
    assert solvers.match(Subtraction(), "minimax", "random", games=1, move_time=60).wins == 1


@pytest.mark.parametrize("evaluation", [loops, lambda state: time.sleep(0.2) or 0])
def test_without_a_time_for_each_move_a_call_still_has_a_limit(game, monkeypatch, evaluation):
    monkeypatch.setattr("solvers.api.game_jobs.CALL_SECONDS", 0.1)
    result = solvers.match(game, solvers.Engine("alphabeta", depth=1, evaluation=evaluation), "random", games=1)
    assert "no answer in 0.1 s" in result.forfeits[0]["reason"]


def test_a_loop_is_ended_and_not_only_left_behind(game):
    threads = []
    solvers.match(
        game, lambda state: threads.append(threading.current_thread()) or loops(0, 0), "random", games=1, move_time=0.05
    )
    threads[0].join(5)
    assert not threads[0].is_alive()


def test_the_time_limit_of_the_whole_is_no_forfeit(game):
    result = solvers.match(game, loops, "random", time_limit=0.2)
    assert (result.status, result.forfeits) == ("unknown", [])
    assert solvers.solve(game, agent=loops, time_limit=0.2).status == "unknown"
    assert solvers.solve(game, depth=1, evaluation=loops, time_limit=0.2).value is None


def test_a_time_for_each_move_does_not_lengthen_a_search():
    plain, timed = (solvers.match(Subtraction(), "mcts", "random", games=1, move_time=time) for time in (None, 600))
    assert (plain.games, plain.stats["nodes"]) == (timed.games, timed.stats["nodes"])


def test_elsewhere_a_failure_is_an_error_or_a_lost_game(game):
    with pytest.raises(SpecError, match=r"mine.py:11: .*ZeroDivisionError"):
        solvers.solve(game, agent="mine.py:broken")
    with pytest.raises(SpecError, match="ZeroDivisionError"):
        solvers.solve(game, depth=1, evaluation="mine.py:broken")
    assert "ZeroDivisionError" in solvers.verify(game, "mine.py:broken").note
    play = solvers.play(game, "mine.py:broken", side="o")
    assert (play.advance(), play.value, play.forfeit.player) == ([], -1, "x")


def test_an_agent_that_plays_at_random_is_not_verified(game):
    dice = random.Random(0)
    with pytest.raises(SpecError, match="no fixed play"):
        solvers.verify(game, lambda game, state: dice.choice(game.actions(state)))


@pytest.mark.parametrize("backend", [name for name, row in ENGINES.items() if row.uses_evaluation and row.traces])
def test_an_engine_searches_with_a_function_as_with_the_same_formula(backend):
    def centre(game, state):
        return 2 * (game.values(state)["board"][1][1] == "x")

    model = modeling.load("other.yaml")
    runs = solvers.compare(model, [backend], evaluations=["centre", centre], depth=2).runs
    assert [(run.move, run.estimate) for run in runs] == [("b2", 2)] * 2
    for agent in (solvers.Engine(backend, depth=1, evaluation=centre), f"{backend}:evaluation=mine.py:centre,depth=1"):
        assert solvers.solve(model, agent=agent).move == "b2"


def test_the_command_line_keeps_json_clean_and_saves_the_reasons(capsys):
    assert status("match tictactoe mine.py:first mine.py:broken --games 2 --json -o games.json") == 0
    printed = capsys.readouterr()
    assert (json.loads(printed.out)["wins"], "thinking" in printed.err) == (2, True)
    assert "ZeroDivisionError" in json.loads(Path("games.json").read_text())["games"][0]["forfeit"]["reason"]
    assert status("check tictactoe --solution games.json") == 0
    assert status("match tictactoe random mine.py:broken --games 2 -o games.csv --html game.html") == 0
    assert "mine.py:broken forfeited 2 games: mine.py:11" in capsys.readouterr().out
    assert "ZeroDivisionError" in Path("games.csv").read_text()


def test_another_specs_agent_plays_by_its_own_evaluation(game):
    assert solvers.solve(game, agent="other.yaml:keen").move == "b2"
    assert solvers.match(game, "other.yaml:keen", "random", games=2).agents[0] == "other.yaml:keen"
    with pytest.raises(SpecError, match="has no agent 'kean'"):
        solvers.solve(game, agent="other.yaml:kean")


def test_another_spec_gets_the_params_that_were_given_and_is_refused_for_other_rules():
    Path("heaps.yaml").write_text("extends: nim\nparams: {heaps: [1, 2]}\nagents: {best: retrograde}")
    assert solvers.solve(modeling.load("nim", {"heaps": [3]}), agent="heaps.yaml:best").value == 1
    with pytest.raises(SpecError, match=r"other rules.*the param 'heaps'"):
        solvers.solve(modeling.load("nim"), agent="heaps.yaml:best")
    with pytest.raises(SpecError, match=r"other rules.*`moves`"):
        solvers.solve(modeling.load("nim"), agent="other.yaml:keen")


@pytest.mark.parametrize(
    "entry",
    [
        "a: mine.py:first",
        "a: 'alphabeta:depth=1,evaluation=mine.py:centre'",
        "a: {backend: alphabeta, options: {evaluation: 'mine.py:centre'}}",
        "a: {backend: alphabeta, evaluation: 'mine.py:centre'}",
        "a: {trained: 'mine.py:first'}",
        "a: other.yaml:keen",
    ],
)
def test_a_spec_cannot_name_python(entry):
    Path("sly.yaml").write_text(f"extends: tictactoe\nagents:\n  {entry}\n")
    for command in ("check sly.yaml", "play sly.yaml", "sly.yaml --agent a", "match tictactoe sly.yaml:a random"):
        assert status(command) == 2
    assert not Path("ran").exists()


def test_an_agent_that_is_called_like_a_file_is_still_the_specs():
    model = modeling.loads("extends: tictactoe\nagents: {mine.py: 'alphabeta:depth=1'}")
    assert solvers.play(model, side="o").advance()
    assert solvers.solve(model, agent="mine.py").move
    assert not Path("ran").exists()


def test_saved_files_cannot_name_python(game):
    model = modeling.loads("extends: tictactoe\nfeatures: {centre: 'board[1, 1] == x'}")
    trained = solvers.train(model, "self-play", games=0, out="a.json", opponent="mine.py:first", test_games=2)
    assert (trained.opponent, len(trained.curve)) == ("mine.py:first", 1)
    saved = solvers.match(game, "mine.py:first", "random", games=2).to_json(games=True)
    Path("ran").unlink()
    Path("mine.py").write_text(f"{MINE}\n# changed, so that it would be run again")
    with pytest.raises(SpecError, match="give it again as `opponent`"):
        solvers.train(model, games=1, out="a.json", resume="a.json")
    assert solvers.solve(model, agent="a.json").move
    assert solvers.check(game, saved).valid
    assert not Path("ran").exists()


def test_a_timed_agent_has_compiled_rules_from_its_first_move(monkeypatch):
    monkeypatch.delenv("QUEENSIDE_KERNELS")
    makers = []

    def agent(game, state):
        move = game.actions(state)[0]
        makers.append(game.result(state, move).maker)
        return move

    result = solvers.match(modeling.load("tictactoe"), agent, agent, games=1)
    assert (result.forfeits, len(makers), all(makers)) == ([], 7, True)
