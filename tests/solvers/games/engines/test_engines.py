from random import Random

import pytest

import modeling
from modeling.errors import SpecError
from solvers import solve
from solvers.games.engines.alphabeta import proving
from tests.solvers.games.sample_games import ENGINES, FAULTY, PROVERS, RACE, TANGLE, GraphGame, written

REFINEMENTS = ["deepening", "table", "table_move", "killers", "history", "lookahead", "quickest", "proving"]
MATE_IN_TWO = {"fen": "k7/8/2K5/8/8/8/8/7R w - - 0 1"}


@pytest.mark.parametrize("backend", [*PROVERS, "alphabeta:textbook", "alphabeta:deepening=false"])
def test_every_engine_proves_the_value_of_random_games(backend):
    for seed in range(25):
        game = GraphGame(seed)
        result = solve(game, "mcts:exploration=50" if backend == "mcts" else backend)
        assert (result.status, result.value) == ("optimal", game.truth()), seed
        assert game.truth((0, result.move)) == result.value, seed


@pytest.mark.parametrize("backend", [name for name, row in ENGINES.items() if row.takes_chance and row.complete])
def test_chance_is_averaged(backend):
    for seed in range(25):
        game = GraphGame(seed, chance=True)
        assert solve(game, backend).value == pytest.approx(game.truth()), seed


@pytest.mark.parametrize("backend", ["alphabeta", "retrograde"])
def test_repetition_counts_the_moves_already_played(backend):
    for seed in range(60):
        game, path, random = GraphGame(seed, size=6, cycles=True, repetition=2 + seed % 2), [0], Random(seed)
        while len(path) < 4 and path[-1] not in game.ends and path.count(path[-1]) < game.repetition:
            path.append(random.choice(game.edges[path[-1]]))
        assert solve(game, backend, moves=path[1:]).value == game.truth(tuple(path)), seed


@pytest.mark.parametrize("depth", [1, 2, 3, 5])
def test_at_a_given_depth_alphabeta_equals_minimax_and_claims_no_false_proof(depth):
    for seed in range(20):
        game = GraphGame(seed, size=25)
        plain, pruned = (solve(game, backend, depth=depth) for backend in ("minimax", "alphabeta"))
        assert {plain.value, plain.estimate} == {pruned.value, pruned.estimate}, seed
        assert {plain.value, pruned.value} <= {None, game.truth()}, seed


@pytest.mark.parametrize("refinement", REFINEMENTS)
def test_no_refinement_changes_the_value(refinement):
    game = modeling.load("nim", {"heaps": [1, 2, 4]})
    assert solve(game, f"alphabeta:{refinement}=false").value == 1
    assert solve(game, f"alphabeta:textbook,{refinement}").value == 1


@pytest.mark.parametrize(("name", "params"), [("connect4", {"rows": 3, "columns": 4}), ("nim", {"heaps": [2, 3, 4]}),
                                              ("tictactoe", {})])  # fmt: skip
def test_a_proof_in_many_short_slices_agrees_with_retrograde(monkeypatch, name, params):
    monkeypatch.setattr(proving, "TUNING", proving.Tuning(head_start=3, far_share=10**6, quickest_nodes=0))
    game, notes = modeling.load(name, params), []
    for seed in range(8):
        random, position, moves = Random(seed), game.initial, []
        while len(moves) < (1 if name == "nim" else 3):
            move = random.choice(game.actions(position))
            position, moves = move.after, [*moves, str(move)]
        result = solve(game, "alphabeta", moves=moves)
        values = {solve(game, "retrograde", moves=line).value for line in (moves, [*moves, result.move])}
        assert (result.status, {result.value}) == ("optimal", values), moves
        notes.append(result.value == 0 or "not its length" in (result.note or ""))
    assert any(notes)


def test_a_proof_among_cycles_gives_a_move_that_keeps_the_value(monkeypatch):
    monkeypatch.setattr(proving, "TUNING", proving.Tuning(head_start=3, far_share=1000, quickest_nodes=0))
    game = modeling.loads(TANGLE)
    result = solve(game, "alphabeta")
    assert result.move
    assert {solve(game, "retrograde", moves=line).value for line in ([], [result.move])} == {result.value}


def test_the_quickest_win_follows_a_proof_where_it_is_cheap(monkeypatch):
    monkeypatch.setattr(proving, "TUNING", proving.Tuning(head_start=3, far_share=10**6))
    result = solve(modeling.load("tictactoe"), "alphabeta", moves="a3 b3")
    assert (result.value, len(result.line), result.note) == (1, 5, None)


def test_mcts_on_several_workers_proves_only_true_values():
    for seed in range(15):
        game = GraphGame(seed)
        result = solve(game, "mcts:exploration=50", workers=3)
        assert (result.status, result.value) == ("optimal", game.truth()), seed
        assert game.truth((0, result.move)) == result.value, seed


@pytest.mark.parametrize("simulations", [2, 100])
def test_mcts_shares_its_simulations_among_workers_and_repeats(simulations):
    game, backend = modeling.load("connect4"), f"mcts:simulations={simulations}"
    first, again, alone = (solve(game, backend, workers=workers, seed=5) for workers in (3, 3, 1))
    assert (first.move, first.estimate, first.stats["tree"]) == (again.move, again.estimate, again.stats["tree"])
    assert first.stats["simulations"] == first.stats["nodes"] == simulations
    assert first.stats["tree"] != alone.stats["tree"]


def test_the_figures_of_tictactoe():
    game = modeling.load("tictactoe")
    assert solve(game, "alphabeta:textbook").stats["nodes"] == 18_297
    assert solve(game, "retrograde").stats["positions"] == 5_478


@pytest.mark.parametrize("backend", ["minimax", "alphabeta"])
def test_a_mate_is_proved_only_within_the_depth(backend):
    game = modeling.load("chess", MATE_IN_TWO)
    short, enough = (solve(game, backend, depth=depth) for depth in (2, 3))
    assert (short.status, short.value) == ("solved", None)
    assert (enough.status, enough.value, len(enough.line)) == ("optimal", 1, 3)


@pytest.mark.parametrize("backend", ["minimax", "alphabeta", "retrograde"])
def test_the_winner_hurries_and_the_loser_delays(backend):
    game = modeling.load("tictactoe")
    assert solve(game, backend, moves="a1 b1 b2 c1").line == ["c3"]
    assert solve(game, backend, moves="a1 b1 b2").move == "c3"


@pytest.mark.parametrize("backend", ["alphabeta", "retrograde"])
@pytest.mark.parametrize(("limit", "value"), [(5, 0), (6, 0), (7, 1), (15, 1)])
def test_a_counter_outside_the_key_is_heeded(tmp_path, backend, limit, value):
    result = solve(written(tmp_path, RACE.format(limit=limit)), backend)
    assert (result.status, result.value) == ("optimal", value)


def test_value_iteration_solves_cycles_with_chance():
    assert solve(modeling.load("pig", {"target": 10}), "retrograde").value == pytest.approx(0.418848646)


def test_values_in_cycles_with_chance_are_a_fixed_point():
    for seed in range(15):
        game = GraphGame(seed, cycles=True, chance=True)
        game.odds.update({n: [*[1, 2, 1][: len(game.edges[n])], 1] for n in range(14)})
        game.edges = [[*targets, 13] for targets in game.edges]
        after = [solve(game, "retrograde", moves=[n]).value for n in game.edges[0]]
        mean = sum(weight * value for weight, value in zip(game.odds[0], after, strict=True)) / sum(game.odds[0])
        assert solve(game, "retrograde").value == pytest.approx(mean, abs=1e-9), seed


def test_value_iteration_proves_nothing_where_play_can_go_on_for_ever():
    game = GraphGame(0, size=3, chance=True)
    game.edges, game.ends, game.movers = [[0, 1], [2], []], {2: -1}, [0, 0, 0]
    game.odds.clear()
    result = solve(game, "retrograde")
    assert (result.status, result.estimate) == ("solved", 0)


@pytest.mark.parametrize("backend", ["minimax", "alphabeta", "expectiminimax"])
def test_depth_by_turn_takes_in_an_extra_move(backend):
    game = modeling.load("kalah")
    assert solve(game, backend, depth=1).estimate == 1
    by_turn = solve(game, backend, depth=1, by="turn")
    assert (by_turn.estimate, by_turn.move, len(by_turn.line)) == (2, "sow 2", 2)


@pytest.mark.parametrize("backend", PROVERS)
@pytest.mark.parametrize("workers", [1, 2])
def test_a_fault_names_its_line_and_the_moves_to_it(tmp_path, backend, workers):
    with pytest.raises(SpecError, match=r"(?s)game.yaml:9:.*total = [45].*after the moves: add \d, add \d"):
        solve(written(tmp_path, FAULTY), backend, workers=workers)


@pytest.mark.parametrize("backend", ["alphabeta", "expectiminimax", "mcts"])
def test_a_time_limit_leaves_the_best_so_far(backend):
    game = GraphGame(1, size=400, cycles=True)
    game.ends = {399: 1}
    result = solve(game, backend, time_limit=0.5)
    assert result.status == "solved"
    assert result.move in game.edges[0]


def test_running_out_of_memory_is_a_clear_message():
    result = solve(modeling.load("connect4"), "retrograde", memory=1)
    assert result.status == "unknown"
    assert "fill the memory" in result.note


def test_a_game_longer_than_a_search_can_go_is_not_called_solved():
    game = GraphGame(0, size=1500)
    game.edges, game.ends = [[n + 1] for n in range(1500)], {1499: 2}
    assert solve(game, "minimax").status == "solved"
    assert solve(game, "retrograde").value == 2


def test_a_trace_shows_windows_and_pruned_moves():
    result = solve(modeling.load("tictactoe"), "alphabeta:textbook", moves="a3 b3 c3 a2", trace=True)
    visited = [node for node in result.trace.nodes if node.mark != "pruned"]
    assert len(visited) == result.stats["nodes"] < len(result.trace.nodes)
    assert [node.label for node in visited if node.mark == "best"][1:] == result.line
    assert visited[0].facts == {"mover": "x", "value": 1, "alpha": -float("inf"), "beta": float("inf")}


def test_a_large_trace_keeps_its_top_levels_whole():
    trace = solve(modeling.load("tictactoe"), "minimax", depth=4, trace=True).trace
    assert (trace.truncated, len(trace.nodes)) == (True, 1 + 9 + 72 + 504)


def test_minimax_refuses_chance():
    with pytest.raises(SpecError, match="these can: expectiminimax, maxn, mcts"):
        solve(modeling.load("pig"), "minimax")


@pytest.mark.parametrize("backend", ENGINES)
def test_every_engine_takes_a_win_in_one_and_claims_only_what_its_row_allows(backend):
    result = solve(modeling.load("tictactoe"), backend, moves="a1 b1 a2 b2")
    assert result.move == "a3"
    assert result.value in ((1,) if ENGINES[backend].optimal == "yes" else (1, None) if backend in PROVERS else (None,))


def test_an_agent_with_fewer_nodes_than_moves_still_plays():
    few, shallow = (
        solve(modeling.load("pig"), agent=f"expectiminimax:{limit}", moves="roll, die 6")
        for limit in ("nodes=1", "depth=1")
    )
    assert few.move == shallow.move and few.estimate == shallow.estimate
