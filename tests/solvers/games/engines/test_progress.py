"""Every engine makes progress in a won game and resists in a lost one."""

from itertools import islice
from random import Random

import pytest

import modeling
from solvers import solve, train, verify
from solvers.core.budget import Budget
from solvers.games.analysis.referee import referee
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.games.engines import mcts, progress
from solvers.learning.naming import agent_named
from tests.solvers.games.sample_games import ENGINES, PROVERS, GraphGame

SIZE, DEPTH = 8, 7
SEARCHES = [name for name in PROVERS if ENGINES[name].uses_depth] + ["alphabeta:textbook", "alphabeta:textbook,table"]
AGENTS = [f"{name}{',' if ':' in name else ':'}depth={DEPTH}" for name in [*SEARCHES, "alphabeta:deepening=false"]]
AGENTS += [
    "alphabeta:nodes=500",
    "mcts:simulations=60",
    "retrograde",
    f"rollout:depth={DEPTH - 1},rollouts=1,horizon=1",
]
ENDS = {
    "winner": "[{when: 'ends[at] > 0', winner: a}, {when: 'ends[at] < 0', winner: b}]",
    "constant": "[{when: 'ends[at] == 3', value: 3}, {when: 'ends[at] != 0', value: '0.1 if ends[at] > 0 else -2'}]",
    "formula": "[{when: 'ends[at] != 0', value: 'ends[at] / 3'}]",
}
GRAPH = """
kind: game
players: [a, b]
params: {{edges: {edges}, movers: {movers}, ends: {ends}}}
first: players[movers[0]]
state:
  at: {{domain: 0..{last}, start: 0}}
moves:
  go: {{for: 'to in edges[at]', do: at = to, next: 'players[movers[at]]'}}
end: {end}
"""
RACE = """
kind: game
players: [a, b]
state:
  at: {{domain: 0..4, start: 0}}
  wind: {{domain: 0..2, start: 1}}
moves:
  back: {{when: mover == a and at > 0, do: at -= 1, next: {next}}}
  rest: {{when: mover == b, do: wind = {wind}}}
  on: {{when: mover == a, do: at += 1, next: {next}}}
end:
  - {{when: at == 4, {end}}}
evaluations: {{hope: "{hope}"}}
"""
WIND = "chance: {blow: {when: wind == 0, for: 'w in (1, 2)', weight: 0.1 * w, do: wind = w}}\n"


def tangle(seed, end):
    """A game with cycles and extra turns."""
    random = Random(seed)
    edges = [random.sample(range(SIZE), 2) for _ in range(SIZE)]
    movers = [random.randrange(2) for _ in range(SIZE)]
    ends = [0] * (SIZE - 3) + [random.choice([-2, -1, 1, 3]) for _ in range(3)]
    return modeling.loads(GRAPH.format(edges=edges, movers=movers, ends=ends, last=SIZE - 1, end=ENDS[end]))


def played(game, agents, moves):
    line = Line.after(game)
    job = GameJob(line, Budget())
    for _ in zip(range(moves), referee(job, [agent_named(name, line.rules) for name in agents]), strict=False):
        pass
    return line


@pytest.fixture(autouse=True)
def short_second_opinions(monkeypatch):
    """These games have a handful of positions, so a search that proves nothing only goes round them."""
    for module in (progress, mcts.engine):
        monkeypatch.setattr(module, "NODES", 400)


@pytest.fixture(scope="module", params=ENDS)
def decided(request):
    """Games that one side wins, though not at once, each with its solution."""
    games = ((game, solve(game, "retrograde")) for game in (tangle(seed, request.param) for seed in range(30)))
    found = list(islice(((game, truth) for game, truth in games if truth.stats.get("distance", 0) > 1), 5))
    assert len(found) == 5
    return found


@pytest.mark.parametrize("agent", AGENTS)
def test_the_winner_beats_a_perfect_defender_who_cannot_beat_it_sooner(decided, agent):
    for game, truth in decided:
        sides = [agent, "retrograde"][:: 1 if truth.value > 0 else -1]
        won, lost = (played(game, agents, 3 * SIZE) for agents in (sides, sides[::-1]))
        assert (won.value() or 0) * truth.value > 0, game.spec.params
        if not agent.startswith(("mcts", "rollout")):
            assert (won.value(), len(won.moves)) == (lost.value(), len(lost.moves))
            assert (won.value(), len(won.moves)) == (truth.value, truth.stats["distance"])
        else:
            assert lost.value() != truth.value or len(lost.moves) == truth.stats["distance"], game.spec.params


@pytest.mark.parametrize("backend", SEARCHES)
def test_hurrying_leaves_the_value_exact(decided, backend):
    for game, truth in decided:
        result = solve(game, backend, depth=DEPTH)
        assert {result.value, result.estimate} == {truth.value, None}


@pytest.mark.parametrize("agent", AGENTS)
@pytest.mark.parametrize("end", ["winner: a", "value: 1", "value: at / 12"])
@pytest.mark.parametrize("by", ["move", "turn"])
def test_a_race_is_finished(agent, end, by):
    game = modeling.loads(RACE.format(next="b", wind=1, end=end, hope=0))
    assert verify(game, f"{agent}{',' if ':' in agent else ':'}by={by}").longest == 4


@pytest.mark.parametrize("agent", ["alphabeta:depth=1,by=turn", "expectiminimax:depth=1,by=turn", "retrograde"])
@pytest.mark.parametrize("end", ["winner: a", "value: at / 12"])
def test_a_turn_that_can_go_round_is_finished(agent, end):
    assert verify(modeling.loads(RACE.format(next="a", wind=1, end=end, hope=0)), agent).longest == 4


@pytest.mark.parametrize("agent", ["expectiminimax:depth=7", "expectiminimax:nodes=2000", "mcts:simulations=200",
                                   "retrograde"])  # fmt: skip
@pytest.mark.parametrize("end", ["winner: a", "value: at / 12"])
def test_a_race_with_chance_is_finished(agent, end):
    assert verify(modeling.loads(RACE.format(next="b", wind=0, end=end, hope=0) + WIND), agent).longest == 4


@pytest.mark.parametrize("agent", AGENTS)
def test_a_win_outranks_an_estimate_that_no_result_can_match(agent):
    game = modeling.loads(RACE.format(next="b", wind=1, end="value: 1", hope="5 - at"))
    assert solve(game, agent=agent, moves="on rest on rest on rest").move == "on"


@pytest.mark.parametrize("agent", AGENTS)
def test_a_hope_that_never_comes_true_is_given_up_for_a_win(agent):
    game = modeling.loads(RACE.format(next="b", wind=1, end="value: at / 4", hope="5 - at"))
    assert played(game, [agent, "random"], 20).value() == 1


@pytest.mark.parametrize("agent", [*AGENTS[:-1], "mcts:simulations=1", "rollout", "rollout:candidates=1"])
def test_a_win_in_one_is_taken_by_a_game_in_python(agent):
    game = GraphGame(0, size=4)
    game.edges, game.movers, game.ends, game.guesses = [[1, 2, 3], [0], [0], []], [0, 1, 1, 0], {3: 2}, [0, 2, 2, 0]
    assert solve(game, agent=agent).move == 3


def test_retrograde_gets_the_value_that_it_proves_among_chance_and_cycles():
    """Its moves are made the only ones, which would lower the value if they went round in a circle."""
    for seed in range(40):
        game = GraphGame(seed, size=9, cycles=True, chance=True)
        game.ends = {8: 1, **({7: 0.5} if seed % 2 else {})}
        promise = solve(game, "retrograde")
        chosen = {}
        for start in set(range(9)) - {*game.ends, *game.odds}:
            game.initial = start
            chosen[start] = solve(game, "retrograde").move
        game.initial = 0
        game.edges = [[chosen[n]] if n in chosen and not game.movers[n] else game.edges[n] for n in range(9)]
        kept = solve(game, "retrograde")
        assert (kept.value or kept.estimate or 0) == pytest.approx(promise.value or promise.estimate or 0), seed


def test_a_search_that_is_cut_short_still_takes_a_win_in_one():
    game = GraphGame(0, size=4)
    game.edges, game.movers, game.ends = [[1, 2, 3], [], [0, 2], []], [0] * 4, {1: 0, 3: 2}
    for name in ("minimax", "alphabeta:textbook"):
        assert solve(game, agent=f"{name}{',' if ':' in name else ':'}nodes=50").move == 3


def test_verify_counts_the_repetitions_in_the_moves_so_far():
    game = GraphGame(0, size=4, repetition=2)
    game.edges, game.movers, game.ends = [[1, 3], [0, 3], [], []], [0, 1, 0, 0], {3: 1}
    result = verify(game, "retrograde", side="first", moves=[1])
    assert (result.won, result.drawn, result.line) == (0, 1, ["0"])


@pytest.mark.parametrize("agent", ["mcts", "alphabeta:textbook", "rollout:candidates=1,rollouts=2", "expectiminimax"])
def test_a_lost_side_still_blocks(agent):
    assert solve(modeling.load("tictactoe"), agent=agent, moves="a3 b3 a2").move == "a1"


def test_mcts_keeps_a_forced_win_that_its_tree_cannot_prove():
    game = GraphGame(36, size=9, cycles=True)
    assert played(game, ["mcts:simulations=40", "retrograde"], 10).value() == 2


@pytest.mark.parametrize("end", ["winner: a", "value: at / 12"])
def test_a_preference_does_not_put_off_a_win(end):
    shy = "agents: {shy: {backend: alphabeta, depth: 7, prefer: -at}}"
    assert verify(modeling.loads(RACE.format(next="b", wind=1, end=end, hope=0) + shy), "shy").longest == 4


@pytest.mark.parametrize("end", ["winner: a", "value: at / 12"])
def test_a_trained_agent_finishes_a_race(tmp_path, end):
    game = modeling.loads(RACE.format(next="b", wind=1, end=end, hope=0) + "features: {none: wind - 1}")
    train(game, "self-play:openings=0,depth=1", games=1, test_games=0, out=tmp_path / "it.json")
    assert verify(game, f"{tmp_path / 'it.json'}:depth=7").longest == 4
