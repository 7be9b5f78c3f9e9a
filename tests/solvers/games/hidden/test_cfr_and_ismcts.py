import pytest

import modeling
import solvers
from modeling import SpecError, limits
from solvers.core.budget import Budget
from solvers.games.agents.engine_agent import built_in, default_backend
from solvers.games.agents.veil import Seat
from solvers.games.base.belief import sample_line
from solvers.games.base.job import GameJob
from solvers.games.base.knowledge import Knowledge
from solvers.games.base.line import Line
from solvers.games.engines.cfr import whole_game
from tests.solvers.games.hidden.hidden_games import GUESSING, LEAKING, LOADED, STALLING, Kuhn, loaded, random_line


@pytest.fixture
def native(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")


@pytest.mark.parametrize(
    ("name", "sets", "value"), [("kuhn", 12, -1 / 18), ("leduc", 936, -0.085606), ("rock_paper_scissors", 2, 2 / 15)]
)
def test_cfr_is_the_default_and_finds_the_known_value(name, sets, value, native):
    result = solvers.solve(modeling.load(name))
    assert (result.backend, result.status, result.information_sets) == ("cfr", "solved", sets)
    assert 0 < result.exploitability <= 0.001
    assert result.estimates == pytest.approx([value, -value], abs=2 * result.exploitability)
    assert result.estimate == result.estimates[0]


def test_the_variants_converge_and_vanilla_most_slowly(native):
    leduc, variants = modeling.load("leduc"), ("vanilla", "plus", "discounted", "predictive")
    vanilla, *others = (solvers.solve(leduc, f"cfr:variant={name},iterations=100") for name in variants)
    assert vanilla.exploitability == pytest.approx(0.09571635, rel=1e-4)  # as OpenSpiel's CFRSolver
    assert others[0].exploitability == pytest.approx(0.01341599, rel=1e-4)  # and its CFRPlusSolver
    assert all(other.exploitability < 0.02 and other.stats["iterations"] == 100 for other in others)


@pytest.mark.parametrize("sampling", ["external", "outcome"])
def test_sampling_converges(sampling, native):
    result = solvers.solve(modeling.load("kuhn"), f"cfr:sampling={sampling},exploitability=0.005")
    assert result.exploitability <= 0.005 and result.estimate == pytest.approx(-1 / 18, abs=0.01)


def test_a_tree_that_does_not_fit_is_sampled_or_left_to_ismcts(monkeypatch, native):
    monkeypatch.setattr(limits, "WHOLE_TREE", 1000)
    leduc = modeling.load("leduc")
    assert default_backend(GameJob(Line.after(leduc), Budget())).name == "ismcts"
    sampled = solvers.solve(leduc, "cfr:iterations=30000")
    assert sampled.exploitability is None and "external sampling" in sampled.note
    assert sampled.estimate == pytest.approx(-0.0856, abs=0.12)
    assert solvers.exploitability(leduc, "cfr:iterations=30000").exploitability < 0.25


def test_three_players_each_get_a_value(native):
    result = solvers.solve(modeling.load("kuhn", {"seats": 3}))
    assert (result.information_sets, result.estimate) == (48, None) and result.exploitability <= 0.001
    assert result.estimates[1] == pytest.approx(-1 / 48, abs=0.002) and sum(result.estimates) == pytest.approx(0)


def test_a_position_is_valued_by_what_its_mover_knows():
    kuhn = modeling.load("kuhn")
    answers = [solvers.solve(kuhn, moves=[f"deal p {card}", "deal q 2", "bet"]) for card in (1, 3)]
    assert answers[0].policy == answers[1].policy == pytest.approx({"bet": 1 / 3, "pass": 2 / 3}, abs=0.01)
    assert answers[0].estimate == answers[1].estimate == pytest.approx(1, abs=0.02)
    assert solvers.solve(kuhn, moves=["deal p 3"]).estimate == pytest.approx(7 / 6, abs=0.01)


def test_moves_are_matched_by_label_whatever_their_order_or_rule(tmp_path):
    game = loaded(GUESSING, tmp_path)
    result = solvers.solve(game, moves=["hide tails"])
    assert result.policy == pytest.approx({"guess heads": 2 / 3, "guess tails": 1 / 3}, abs=0.01)
    assert solvers.solve(game).estimate == pytest.approx(1 / 3, abs=0.002)
    assert solvers.solve(game, "ismcts:simulations=200", moves=["hide tails"]).move == "guess heads"


@pytest.mark.parametrize("backend", ["cfr", "cfr:sampling=outcome", "ismcts:simulations=100"])
@pytest.mark.parametrize("side", ["heads", "tails"])
def test_legal_moves_that_depend_on_the_unseen_are_an_error(backend, side, tmp_path):
    with pytest.raises(SpecError, match="legal moves of guesser depend on what it cannot see"):
        solvers.solve(loaded(LEAKING, tmp_path), backend, moves=[f"hide {side}"])


def test_moves_may_share_a_label_only_if_they_do_the_same(tmp_path):
    twice = GUESSING.replace('for: "side in (heads, tails)", do', 'for: "side in (heads, tails, heads)", do')
    assert solvers.solve(loaded(twice, tmp_path)).policy == pytest.approx(
        {"hide heads": 1 / 3, "hide tails": 2 / 3}, abs=0.01
    )
    with pytest.raises(SpecError, match="different moves of one position are labelled 'hide'"):
        solvers.solve(loaded(GUESSING.replace("do: coin = side", "do: coin = side, label: hide"), tmp_path))


@pytest.mark.parametrize("backend", ["cfr", "ismcts:simulations=300"])
def test_repetition_draws(backend, tmp_path):
    """Calling costs the second player 1 on average, so it takes the draw."""
    result = solvers.solve(loaded(STALLING, tmp_path), backend, moves=["toss 1", "stall"])
    assert result.move == "stall" and result.estimate == pytest.approx(0, abs=0.005)


def test_a_class_is_solved_too():
    assert solvers.solve(Kuhn()).estimate == pytest.approx(-1 / 18, abs=0.002)
    assert solvers.solve(Kuhn(), "ismcts:simulations=200", moves=[1, 3, "b"]).move == "b"


def test_ismcts_weighs_histories_by_chance(tmp_path, native):
    game = loaded(LOADED.replace("    label: roll\n", ""), tmp_path)
    result = solvers.solve(game, "ismcts", moves=["roll 1", "roll 1"])
    assert result.move == "call 3" and result.estimate == pytest.approx(90 / 116, abs=0.02)


@pytest.mark.parametrize(
    ("backend", "name", "params", "moves"),
    [("cfr", "leduc", {}, 3), ("ismcts", "leduc", {}, 3), ("ismcts:simulations=500", "whist", {"ranks": 5}, 26)],
)
def test_an_answer_does_not_change_with_what_the_mover_cannot_see(backend, name, params, moves, native):
    game = modeling.load(name, params)
    line = random_line(game, moves, seed=2)
    lines = [sample_line(Knowledge.of(line), GameJob(line, Budget()).machines, seed) for seed in range(4)]
    assert len({each.state for each in lines}) > 1
    results = [solvers.solve(game, backend, moves=list(map(str, each.actions()))) for each in (line, *lines)]
    assert len({(result.move, str(result.policy), str(result.estimates)) for result in results}) == 1


@pytest.mark.parametrize("agent", ["cfr", "ismcts:simulations=300"])
def test_they_beat_random_play(agent, native):
    assert solvers.match(modeling.load("leduc"), agent, "random", games=200, seed=1).mean_value > 0.3


def test_cfr_solves_once_in_a_match(monkeypatch):
    unfolded, calls = whole_game.unfolded, []
    monkeypatch.setattr(whole_game, "unfolded", lambda *arguments: calls.append(1) or unfolded(*arguments))
    match = solvers.match(modeling.load("kuhn"), "cfr:iterations=50", "cfr:iterations=50", games=20, workers=2)
    assert len(calls) == 1 and match.stats["nodes"] < 2 * 58 * 200


@pytest.mark.parametrize("backend", ["cfr:iterations=9", "cfr:sampling=outcome,iterations=40", "ismcts:simulations=90"])
def test_both_twins_agree(backend, monkeypatch):
    answers = []
    for twin in ("plain", "native"):
        monkeypatch.setenv("QUEENSIDE_KERNELS", twin)
        result = solvers.solve(modeling.load("kuhn"), backend, moves=["deal p 2", "deal q 1"])
        answers.append((result.move, result.estimates, result.policy, result.exploitability))
    assert answers[0] == answers[1]


@pytest.mark.parametrize("backend", ["cfr", "ismcts:simulations=200"])
def test_a_fault_in_the_rules_is_named(backend, tmp_path):
    with pytest.raises(SpecError, match="gain"):
        solvers.solve(loaded(GUESSING.replace("3 if coin", "4 if coin"), tmp_path), backend, moves=["hide tails"])


def test_a_game_that_hides_nothing_is_not_compared_on_them_unasked():
    runs = solvers.compare(modeling.load("tictactoe"), moves="a1 b1 a2 b2 c3 c1").runs
    assert runs and not {"cfr", "ismcts"} & {run.backend for run in runs}


def test_agents_of_different_effort_do_not_share_a_solution(native):
    leduc = modeling.load("leduc")
    weak, strong = "cfr:nodes=1000", "cfr:nodes=3000000"  # the first is less than building the tree takes
    mixed = solvers.exploitability(leduc, weak, strong).gains
    assert mixed[0] != pytest.approx(solvers.exploitability(leduc, weak).gains[0], abs=0.1)
    assert solvers.match(leduc, strong, weak, games=200, seed=1).mean_value > 0.3


def test_a_timed_agent_goes_on_solving_at_its_later_moves(native):
    line, iterations = Line.after(modeling.load("kuhn"), ["deal p 1", "deal q 2"]), []
    agent, seat = built_in("cfr:seconds=600,nodes=1000,iterations=30", line.rules), Seat(line, 0, 0)
    for _ in range(8):
        answer = seat.answer(agent, GameJob(line, Budget()))
        iterations.append(answer.stats["iterations"])
    assert iterations[0] < iterations[1] < iterations[-1] == 30
    assert answer.exploitability == solvers.solve(line.rules.game, "cfr:iterations=30").exploitability
