import json
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest

import modeling
import solvers
from modeling.rules.encoding import Encoding
from modeling.rules.lines import numbers_of
from modeling.rules.visibility import UNSEEN
from solvers.core.budget import Budget
from solvers.core.primitives import Random
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.learning import schedules
from solvers.learning.inputs import Inputs, encoding_of
from solvers.learning.learners import Zero, find_learner

# Every sort of state: numbers on both sides of zero, far from it and with holes, joined symbols, cells, named indices.
MIXED = """
kind: game
players: [ann, bob]
state:
  debt: {domain: -3..4, start: 0}
  purse: {shape: players, domain: 5..100000, start: 5}
  coin: {domain: [1, 5, 10], start: 5}
  piece: {shape: [2, 1..3], domain: [none, man, king], start: none}
  seen: {shape: [2, 1..3], domain: bool, start: false}
  last: {domain: cells(piece), start: "(0, 1)"}
  nothing: {shape: 0, domain: bool, start: false}
  turn: {domain: 0..12, start: 0}
moves:
  put:
    for: cell in cells(piece) for what in (none, man, king) for owed in range(-3, 5)
    do: |
      piece[cell], seen[cell], last, debt, turn = what, owed > 0, cell, owed, turn + 1
      purse[mover], coin = 5 + (owed + 3) ** 5, (1, 5, 10)[owed % 3]
end:
  - {when: turn == 12, value: debt}
"""
# Each player has one move, and must name its own number to gain.
THREE = """
kind: game
players: [ann, bob, cy]
state:
  named: {shape: players, domain: [none, a, b, c], start: none}
  turn: {domain: 0..4, start: 0}
chance:
  wait: {when: turn == 3, for: face in range(2), do: turn = 4}
moves:
  name:
    for: letter in (a, b, c)
    do: named[mover], turn = letter, turn + 1
    label: "{letter}"
end:
  - when: turn == 4
    values: "[int(named[ann] == b), 2 * (named[bob] == c), int(named[cy] == b)]"
evaluations:
  mistaken: "[int(named[who] == a) for who in players]"
"""


def walk(model, moves):
    state, random = model.initial, Random(1)
    for _ in range(moves):
        yield state
        actions = model.actions(state)
        state = model.result(state, actions[random.below(len(actions))])


def untrained(model, settings="hidden=8"):
    job = GameJob(Line.after(model), Budget())
    game = job.machines.new(2)
    return Zero(job.rules, model, game, find_learner(f"zero:{settings}", job.rules)[1], 0), game


def test_the_encoding_is_as_described():
    model = modeling.loads(MIXED)
    encoding, values = Encoding(model), {**model.values(model.initial), "debt": -2}
    assert encoding.vector(values, 1)[:8].tolist() == [0, 1, 1, 1, 0, 0, 0, 0]
    assert encoding.vector({**values, "debt": UNSEEN}, 1)[:8].tolist() == [0] * 8
    assert encoding.vector(values, 1)[-2:].tolist() == [0, 1]
    assert encoding.planes[1].codes < 300
    assert [plane.codes for plane in encoding_of(model).planes if len(plane.parts) > 1] == [6]


def test_machines_read_the_state_as_the_encoding_does():
    model = modeling.loads(MIXED)
    encoding, (_, game) = encoding_of(model), untrained(model)
    inputs, read = Inputs.of(encoding, game), np.zeros(encoding.size)
    for state in walk(model, 12):
        game.load(state, 0)
        inputs.fill(0, read)
        expected = encoding.vector(model.values(state), state.mover)
        expected[inputs.first + inputs.zero] = 0
        assert read.tolist() == expected.tolist()
        assert inputs.numbers.tolist() == numbers_of(model, encoding.formula, [state])


def test_following_changes_gives_exactly_what_starting_afresh_does():
    model = modeling.loads(MIXED)
    learner, game = untrained(model)
    for array in learner.arrays.values():
        array[:] = np.random.default_rng(0).uniform(-0.05, 0.05, array.shape)
    following, estimates = learner.on(game), set()
    for state in walk(model, 12):
        game.load(state, 0)
        estimates.add(estimate := following.estimate(game, 0))
        assert estimate == learner.on(game).estimate(game, 0)
    assert len(estimates) == 12


def test_every_four_in_a_line_lie_in_one_group():
    tuples = untrained(modeling.load("connect4"))[0].evaluator.tuples
    groups = [set(tuples.uses[start:stop, 0]) for start, stop in pairwise(tuples.first_use)]
    for row, column, (down, across) in product(range(6), range(7), [(0, 1), (1, 0), (1, 1), (1, -1)]):
        if row + 3 * down < 6 and 0 <= column + 3 * across < 7:
            assert set.intersection(*(groups[7 * (row + i * down) + column + i * across] for i in range(4)))


def test_each_of_three_players_learns_its_own_gain():
    model = modeling.loads(THREE)
    result = solvers.train(model, "zero:hidden=4,explore=0.5,rate=0.3", games=120, out="a.json", test_games=6)
    assert result.curve[-1]["score"] > result.curve[0]["score"]
    for moves, best in {"": "b", "a": "c", "a a": "b"}.items():
        assert solvers.solve(model, agent="a.json:depth=1", moves=moves).move == best
    with pytest.raises(modeling.SpecError, match="the learner td cannot take this game: the game has 3 players"):
        solvers.train(model, "td", out="b.json")


def test_hidden_state_is_refused_in_training_and_in_play(solve):
    Path("secret.yaml").write_text("extends: pile.yaml\nstate:\n  left: {domain: 0..13, start: 13, visible: left < 5}")
    assert solve("train pile.yaml --games 0 --test-games 0 --out a.json").status == 0
    for command in ("train secret.yaml", "secret.yaml --agent a.json"):
        outcome = solve(command)
        assert outcome.status == 2 and "hidden state" in outcome.err


def test_without_options_it_trains_for_a_time_and_overwrites_nothing(solve, monkeypatch):
    monkeypatch.setattr(schedules, "SECONDS", 0.3)
    monkeypatch.setattr(Budget, "search_seconds", lambda budget: budget.pulse.nodes() / 1000)
    assert "name the same file" in solve("train pile.yaml --output pile-agent.json").err
    first = solve("train pile.yaml --test-games 1 --json").json
    assert first["complete"] and first["games"] > 0 and first["file"] == "pile-agent.json"
    kept = Path("pile-agent.json").read_text()
    assert "--resume pile-agent.json" in solve("train pile.yaml").err
    assert Path("pile-agent.json").read_text() == kept

    assert solve("train pile.yaml --resume pile-agent.json --test-games 1 --json").json["games"] > first["games"]
    resumed = json.loads(Path("pile-agent.json").read_text())
    Path("pile-agent.json").unlink()
    assert solve(resumed["command"].removeprefix("solve ") + " --test-games 0").status == 0
    assert json.loads(Path("pile-agent.json").read_text())["arrays"] == resumed["arrays"]


def test_a_time_limit_is_filled_but_for_the_last_test(monkeypatch):
    clock, testing = [0.0], []
    monkeypatch.setattr(Budget, "elapsed", lambda budget: clock[0])
    for stop in schedules.ByTime(Budget(100)).stops(0, testing):
        clock[0] = max(clock[0], stop.seconds) if stop.games else clock[0]
        testing += [5.0] * stop.tests
        clock[0] += 5.0 * stop.tests
    assert stop.is_last and stop.tests and 95 < clock[0] < 100
    assert 2 < len(testing) < 7


@pytest.mark.parametrize("learner", ["td:hidden=2", "self-play:depth=1"])
@pytest.mark.parametrize("spec", ["tictactoe", "pig"])
def test_other_learners_read_the_state_where_there_are_no_features(solve, spec, learner):
    assert solve(f"train {spec} --learner {learner} --games 1 --test-games 0 --out a.json").status == 0
    assert solve(f"match {spec} a.json random --games 1 --json").json["complete"]


@pytest.mark.parametrize(
    ("spec", "damage", "message"),
    [
        ("hex -p size=3", str, "trained for another state: this game has another definition of board"),
        ("hex -p size=2", lambda text: text.replace('"tuples":"', '"tuples":"AAAA'), "its tuples should be"),
        ("hex -p size=2", lambda text: text.replace('"outputs":"', '"outputs":"é'), "its outputs should be"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(solve, spec, damage, message):
    solve("train hex -p size=2 --games 0 --test-games 0 --out a.json")
    Path("a.json").write_text(damage(Path("a.json").read_text()), encoding="utf-8")
    outcome = solve(f"{spec} --agent a.json")
    assert outcome.status == 2 and message in outcome.err


@pytest.mark.parametrize("agent", ["a.json", "mcts"])
def test_an_agent_moves_however_short_its_time(solve, agent):
    solve("train pile.yaml --games 0 --test-games 0 --out a.json")
    assert (
        solve("pile.yaml", "--moves", "13-11 11-9 9-7 7-5 5-4 4-2", "--agent", f"{agent}:seconds=1e-9", "--json").json[
            "move"
        ]
        == "2-0"
    )
