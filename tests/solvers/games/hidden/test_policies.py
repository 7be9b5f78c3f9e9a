import json
from random import Random

import pytest

import modeling
import solvers
from modeling import SpecError
from tests.solvers.cli.conftest import solve as solve
from tests.solvers.games.hidden.hidden_games import GUESSING, Kuhn, loaded


@pytest.fixture
def kuhn():
    return modeling.load("kuhn")


@pytest.fixture
def saved(kuhn, tmp_path):
    solvers.save(solvers.policy(kuhn), path := tmp_path / "kuhn.json")
    return path


def always_bets(state):
    return "bet"


@pytest.mark.parametrize(("name", "known"), [("kuhn", 11 / 24), ("leduc", 2.373611111111111)])
def test_the_uniform_policy_is_as_exploitable_as_in_openspiel(name, known):
    result = solvers.exploitability(modeling.load(name), "random")
    assert result.exploitability == pytest.approx(known) and result.exact


def test_an_agent_that_never_varies_is_measured_exactly(kuhn):
    """Against one who always bets, a king wins 2, a queen breaks even, and a jack gives up 1."""
    result = solvers.exploitability(kuhn, always_bets, samples=2)
    assert result.gains == pytest.approx([1 / 3, 1 / 3])
    assert (result.exact, result.samples, result.varied, result.held_out) == (False, 2, 0, None)


def test_an_agent_that_varies_gets_a_figure_on_each_side_of_the_truth(tmp_path):
    """This one plays the equilibrium, so all that the first figure finds is noise."""
    random = Random(0)

    def mixes(state):
        usual, rare = ("guess heads", "guess tails") if state.mover else ("hide tails", "hide heads")
        return rare if random.random() < 1 / 3 else usual

    few, many = (solvers.exploitability(loaded(GUESSING, tmp_path), mixes, samples=count) for count in (20, 200))
    assert few.varied == many.varied == 2 and not many.exact
    assert 0 <= many.held_out < many.exploitability < min(few.exploitability, 0.1)


def test_each_seat_may_have_its_own_agent(kuhn):
    result = solvers.exploitability(kuhn, "cfr", always_bets, samples=2)
    assert result.estimates[1] + result.gains[1] == pytest.approx(1 / 18, abs=0.002)
    assert result.estimates[0] + result.gains[0] == pytest.approx(1 / 3)
    with pytest.raises(SpecError, match="one for each of p, q, and not 3"):
        solvers.exploitability(kuhn, "cfr", "cfr", "cfr")


def test_a_game_that_is_too_large_is_refused():
    with pytest.raises(SpecError, match="needs the game's whole tree"):
        solvers.exploitability(modeling.load("whist"), "random")


def test_the_table_is_in_the_words_of_the_spec(kuhn):
    table = {(row["player"], row["knows"]): row["moves"] for row in solvers.policy(kuhn).table}
    assert len(table) == 12
    assert table["q", "card[q]=2; did[p]=paid"] == pytest.approx({"bet": 1 / 3, "pass": 2 / 3}, abs=0.01)
    assert table["p", "card[p]=1; [pass]; did[q]=paid"]["pass"] > 0.999


@pytest.mark.parametrize("game", [modeling.load("kuhn"), Kuhn()], ids=["spec", "class"])
def test_a_saved_policy_is_the_same_policy(game, tmp_path):
    policy = solvers.policy(game)
    solvers.save(policy, path := tmp_path / "policy.json")
    for agent in (policy, str(path)):
        again = solvers.exploitability(game, agent)
        assert again.exact and again.exploitability == pytest.approx(policy.exploitability, abs=1e-7)


def test_a_saved_policy_plays_as_cfr_does(kuhn, saved):
    games = (solvers.match(kuhn, agent, "random", games=30).games for agent in ("cfr", str(saved)))
    by_engine, by_file = ([game.moves for game in played] for played in games)
    assert by_engine == by_file


def test_a_policy_is_refused_for_another_game_or_other_params(saved, tmp_path):
    with pytest.raises(SpecError, match="other rules") as refused:
        solvers.match(modeling.load("leduc"), str(saved), "random")
    assert "Kuhn poker" in str(refused.value)
    solvers.save(solvers.policy(modeling.load("goofspiel", {"cards": 2})), path := tmp_path / "two.json")
    with pytest.raises(SpecError, match="other rules") as refused:
        solvers.match(modeling.load("goofspiel", {"cards": 3}), str(path), "random")
    assert "the param 'cards'" in str(refused.value)


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda file: file.update(version=2), "version 2"),
        (lambda file: file["sets"].pop(), "11 different sets"),
        (lambda file: file["sets"][0][3].update(bet=0.9), "add up to"),
        (lambda file: file["sets"][0][3].update(bet="much"), "sets.0"),
        (lambda file: file["sets"][0][2].append(99), "not there"),
        (lambda file: file["sets"][0].__setitem__(1, 5), "not there"),
        (lambda file: file["steps"][0][1].append("luck=1"), "lacks an information set"),
        (lambda file: file["sets"][0].__setitem__(3, {"fold": 1}), "lacks the moves bet, pass"),
        (lambda file: file.pop("steps"), "steps"),
    ],
)
def test_a_damaged_policy_is_refused(kuhn, saved, damage, complaint):
    damage(file := json.loads(saved.read_text()))
    saved.write_text(json.dumps(file))
    with pytest.raises(SpecError, match=complaint):
        solvers.exploitability(kuhn, str(saved))


def test_the_commands(solve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "card[q]=3; did[p]=paid" in solve("policy kuhn").out
    assert "saved in kuhn.json" in solve("policy kuhn --output kuhn.json").out
    assert solve("exploitability kuhn kuhn.json --json").json["exploitability"] <= 0.001
    assert solve("policy kuhn kuhn.json --output kuhn.csv").status == 0
    assert len((tmp_path / "kuhn.csv").read_text().splitlines()) == 1 + 24
    assert "this command reads it" in solve("policy kuhn kuhn.json --output kuhn.json").err
    assert "errs high" in solve("exploitability kuhn ismcts:simulations=2 --samples 4").out
