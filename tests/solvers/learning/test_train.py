import json
from pathlib import Path

import pytest

import modeling
from solvers.core.budget import Budget
from solvers.games.base.game import FullGame
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.learning.examples import recorded_moves
from solvers.learning.linear import Linear
from solvers.learning.naming import agent_named

TRAIN = "train pile.yaml --learner self-play:depth=1 --test-games 2 --out a.json"


def saved(name="a.json"):
    return json.loads(Path(name).read_text())


def test_the_command_in_a_file_makes_it_again(solve):
    assert "learned from 4 games" in solve(f"{TRAIN} --games 4 --seed 7 --html curve.html --output curve.csv").out
    first = saved()
    assert Path("curve.csv").read_text().count("\n") == 1 + len(first["curve"]) == 6
    assert "learning curve" in Path("curve.html").read_text()
    assert solve(first["command"].removeprefix("solve ") + " --test-games 2").status == 0
    assert saved() == first
    Path("copy.agent").write_text(Path("a.json").read_text())
    assert solve("match pile.yaml copy.agent a.json:rollouts=2 --games 2 --json").json["complete"]


def test_an_interruption_keeps_the_last_whole_games(solve, monkeypatch):
    solve(f"{TRAIN} --games 20")
    whole, lessons, budgets = saved(), [], []
    learn, begin = Linear.learn, Budget.__init__

    def interrupting(*arguments):
        lessons.append(learn(*arguments))
        if len(lessons) == 15:
            budgets[0].interrupted = True
            budgets[0].stop()

    monkeypatch.setattr(Budget, "__init__", lambda self, *given: budgets.append(self) or begin(self, *given))
    monkeypatch.setattr(Linear, "learn", interrupting)
    assert solve(f"{TRAIN} --games 20").status == 130
    assert 0 < saved()["games"] < 20
    assert solve(f"{TRAIN} --games 20 --resume a.json").status == 0
    assert saved() == whole


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ("params: {modulus: 2}", "another definition of remainder"),
        ("define: {side: 1}", "another definition of remainder"),
        ("features: {size: left}", "it knows nothing of size"),
        ("features: {remainder: null, size: left}", "this game has no remainder"),
    ],
)
def test_a_file_for_other_features_is_refused_with_the_reason(solve, change, reason):
    solve(f"{TRAIN} --games 1")
    Path("other.yaml").write_text(f"extends: pile.yaml\n{change}")
    outcome = solve("other.yaml --agent a.json")
    assert outcome.status == 2
    assert "trained for other features" in outcome.err
    assert reason in outcome.err


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-40], "is damaged"),
        (lambda text: "[]", "is not a trained agent"),
        (lambda text: text.replace('"version": 1', '"version": 3'), "has version 3"),
        (lambda text: text.replace('"weights":[', '"weights":[1,'), "weights should be 3 numbers"),
        (lambda text: text.replace('"seed": 0', '"seed": "x"'), "seed"),
    ],
)
def test_a_damaged_file_is_refused(solve, damage, message):
    solve(f"{TRAIN} --games 0")
    Path("a.json").write_text(damage(Path("a.json").read_text()))
    assert message in solve("pile.yaml --agent a.json").err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("pile.yaml --learner zero:hidden=999996", "limit"),
        ("pile.yaml --learner zero:hidden=5", "multiple of 4"),
        ("pile.yaml --learner selfplay", "did you mean 'self-play'"),
        ("pile.yaml --learner td:hidden=0", "td:hidden=0"),
        ("pile.yaml --learner td:hidden=9999999", "limit"),
        ("pile.yaml --learner book", "needs --examples"),
        ("pile.yaml --learner td --opponent nobody", "no agent 'nobody'"),
        ("pile.yaml --learner td --resume a.json", "was trained by self-play"),
        ("pile.yaml --learner self-play:rate=0.5 --resume a.json", "was trained by self-play"),
        ("pile.yaml --resume a.json --games 0", "1 game already"),
        ("pile.yaml --learner supervised --examples bad.jsonl", "bad.jsonl:3:1: left is 14, outside its domain"),
    ],
)
def test_a_mistake_is_named_and_loses_nothing(solve, words, message):
    solve(f"{TRAIN} --games 1")
    before, line = saved(), '{"state": {"left": %d}, "mover": "ann", "score": 1}\r\n'
    Path("bad.jsonl").write_text(line % 2 + "\r\n" + line % 14)
    outcome = solve(f"train {words} --out a.json")
    assert (outcome.status, saved()) == (2, before)
    assert message in outcome.err


def test_a_fault_in_a_feature_is_located(solve):
    Path("other.yaml").write_text("extends: pile.yaml\nfeatures:\n  odd: 1 / (left - 6)")
    assert solve("train other.yaml --learner td:hidden=1 --out a.json").err.startswith("other.yaml:3:")


def test_multiple_jumps_may_be_abridged_and_an_illegal_game_is_named():
    opening = "1. 11-15 23-18 2. 9-14 18x9 3. 5x14 22-17 4. 12-16 24-19 5. 16x23"
    ends = "27x18x9", "27x9", "27-9", "27-24"
    Path("a.pdn").write_text("".join(f'[Event "{end}"]\n{opening} {end} *\n' for end in ends))
    job = GameJob(Line.after(modeling.load("checkers")), Budget())
    corpus = recorded_moves([Path("a.pdn")], job.rules.model, job.machines.new(20), job.budget)
    assert [len(game) for game in corpus.games] == [10] * 3
    assert len({game[-1][1].tobytes() for game in corpus.games}) == 1
    assert corpus.skipped == ["a.pdn:8:67: skipped game 4 (27-24): 27-24 is illegal at move 5"]


@pytest.mark.parametrize(("spec", "name"), [("samuel", "learned"), ("tesauro", "td"), ("tesauro", "supervised")])
def test_shipped_agents_fit_their_specs_and_say_how_they_were_made(spec, name):
    model = modeling.load(spec)
    assert agent_named(name, FullGame(model)).name == name
    record = saved(model.agents[name].trained)
    assert record["command"].startswith(f"solve train {spec} ")
    assert f"--games {record['games']} --seed {record['seed']}" in record["command"]
