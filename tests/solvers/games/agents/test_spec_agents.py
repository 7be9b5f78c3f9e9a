"""Agents that a spec declares, their verification, and the tabulation of starts."""

import math

import numpy as np
import pytest

import modeling
import solvers
from modeling.errors import SpecError
from solvers.core.budget import Budget
from solvers.games.analysis.tabulate import tabulate
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.learning.naming import agent_named

HEAP = """
kind: game
players: [a, b]
state:
  heap: {domain: 0..30, start: 17}
moves:
  take:
    for: n in (1, 2, 3) if n <= heap
    do: heap -= n
    label: "{n}"
end: {when: stuck, winner: opponent}
starts:
  size: {for: "n in range(1, 13)", do: heap = n}
define:
  taken: before(heap) - heap
features:
  seen: >
    (mobility(a), mobility(b, sqrt(taken)), mobility(a, stuck), mobility(a, mobility(b, before(before(heap)) - heap)))
evaluations:
  ragged: heap * 7 % 5 - 2
agents:
  perfect:
    table:
      - {when: heap % 4 > 0, play: "{heap % 4}"}
      - play: 1
  greedy: {prefer: taken}
  careless: {table: [play: 2]}
  booked: {table: [{when: heap == 17, play: 3}], backend: retrograde}
  odd: {prefer: [taken % 2, taken]}
  deep:
    backend: alphabeta
    depth: 2
    extend: taken >= before(taken)
    prefer: [taken == 2, taken]
"""


def heap(size=17, more=""):
    return modeling.loads(HEAP.replace("start: 17", f"start: {size}") + more)


def job_of(model, is_native=True):
    job = GameJob(Line.after(model), Budget())
    job.rules.why_interpreted = None if is_native else "the test says so"
    return job


@pytest.fixture(scope="module")
def model():
    return heap()


def from_heap(model, size):
    return " ".join(["1"] * (17 - size))


@pytest.mark.parametrize("is_native", [True, False])
def test_formulas_look_ahead_and_back(model, is_native):
    game, numbers = job_of(model, is_native).machines.new(1), np.zeros(4)
    game.load(model.initial._replace(values=(3,)), 0)
    game.formula(model.features["seen"]).fill(0, numbers)
    assert numbers.tolist() == pytest.approx([3, 1 + math.sqrt(2) + math.sqrt(3), 1, 2 + 3 + 3])


def test_the_table_comes_first_and_criteria_go_in_order(model):
    def move(agent, moves=""):
        return solvers.solve(model, agent=agent, moves=moves).move

    assert [move("booked"), move("booked", "3")] == ["3", "2"]
    assert [move("odd"), move("odd", from_heap(model, 2))] == ["3", "1"]


def score(size, depth, last, sign):
    """Minimax for `deep`, with no pruning. A win counts for more the sooner it is."""
    if size == 0:
        return -sign * (1000 + depth)
    takes = [n for n in (1, 2, 3) if n <= size and (depth > 0 or n >= last)]
    scores = [score(size - n, depth - 1, n, -sign) for n in takes] + [size * 7 % 5 - 2] * (depth <= 0)
    return sign * max(sign * each for each in scores)


@pytest.mark.parametrize("depth", [1, 2, 3])
@pytest.mark.parametrize("size", [17, 16, 13, 10, 9, 7, 6, 5, 3])
def test_extension_and_preferences_equal_plain_minimax(model, size, depth):
    sign = 1 if size % 2 else -1
    scores = {n: sign * score(size - n, depth - 1, n, -sign) for n in (2, 3, 1)}
    best = max(scores, key=scores.get)
    result = solvers.solve(model, agent=f"deep:depth={depth}", moves=from_heap(model, size))
    assert result.move == str(best)
    if abs(scores[best]) < 100:
        assert result.estimate == sign * scores[best]
    else:
        assert result.value == math.copysign(1, sign * scores[best])


def test_the_interpreter_extends_and_prefers_alike(model):
    jobs = [job_of(model, is_native) for is_native in (True, False)]
    native, plain = (agent_named("deep", job.rules).choose(job) for job in jobs)
    assert native == plain
    assert len(native.moves) > 2


def test_verify_counts_the_starts_and_gives_a_line_that_beats_the_agent(model):
    result = solvers.verify(model, "perfect")
    assert (result.starts, result.won, result.drawn, result.lost, result.longest) == (12, 9, 0, 3, 3)
    assert (result.start, result.line) == (4, ["1", "3"])
    assert solvers.verify(model, "greedy").won == 4  # from 1, 2, 3 and 7
    assert solvers.verify(model, "perfect", side="b").won == 3


def test_verify_gives_the_longest_win_after_moves(model):
    result = solvers.verify(model, "perfect", moves="3")
    assert (result.side, result.starts, result.won, result.longest, result.start) == ("b", 1, 1, 4, None)
    assert len(result.line) == 7


def test_an_illegal_move_from_a_table_forfeits(model):
    assert "'2' is illegal" in solvers.verify(model, "careless").note
    with pytest.raises(SpecError, match="careless's move '2' is illegal") as raised:
        solvers.solve(model, agent="careless", moves=from_heap(model, 1))
    assert "play: 2" in raised.value.place.line_text


def test_a_defence_that_goes_on_for_ever_draws():
    text = HEAP.replace("\nend:", "\n  wait: {when: mover == b, next: mover}\nend:")
    result = solvers.verify(modeling.loads(text), "perfect", moves="1 3")
    assert (result.won, result.drawn, result.lost, result.line[-1]) == (0, 1, 0, "wait")


def test_verify_takes_every_outcome_of_chance():
    text = HEAP.replace("\nend:", "\nchance:\n  slip: {when: heap == 4, for: 'n in (1, 3)', do: heap = n}\nend:")
    assert solvers.verify(modeling.loads(text), "perfect").won == 4  # from 5 on, a slip hands the other side a win


def test_a_win_that_repeats_a_key_is_not_called_proved():
    text = """
    kind: game
    players: [a, b]
    state: {turns: {domain: 0..9, start: 0, in_key: false}}
    moves: {wait: {do: turns += 1}}
    end: {when: turns == 9, winner: a}
    repetition: 3
    agents: {it: {table: [play: wait]}}
    """
    assert solvers.verify(modeling.loads(text), "it").status == "unknown"


def test_verify_stops_at_its_time_limit(model):
    result = solvers.verify(model, "perfect", time_limit=0)
    assert (result.status, result.complete, result.won) == ("unknown", False, 0)


@pytest.mark.parametrize("is_native", [True, False])
def test_tabulate_counts_the_starts(model, is_native):
    counted = tabulate(job_of(model, is_native))
    found = {(row["value"], row["distance"]): row["count"] for row in counted.outcomes}
    assert found == {(1, 1): 3, (1, 3): 3, (1, 5): 3, (-1, 2): 1, (-1, 4): 1, (-1, 6): 1}


def test_tabulate_of_many_starts():
    text = HEAP.replace("0..30", "0..4000").replace("range(1, 13)", "range(1, 4001)")
    counted = tabulate(job_of(modeling.loads(text)))
    assert counted.starts == 4000
    assert sum(row["count"] for row in counted.outcomes if row["value"] < 0) == 1000


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{backend: alfabeta}", "did you mean 'alphabeta'"),
        ("{backend: mcts, prefer: taken}", "only alphabeta"),
        ("{backend: alphabeta, options: {tabel: false}}", "no option 'tabel'"),
        ("{table: [{when: heap == 0, play: 1}]}", "no row"),
        ("{prefer: taken, plays: b}", "does not play a"),
        ("{prefer: 1 // (taken - 2)}", "division by zero"),
        ("{backend: alphabeta, depth: 1, extend: 1 // (heap - 13)}", "division by zero"),
    ],
)
def test_an_agents_mistake_is_placed_in_its_entry(entry, message):
    with pytest.raises(SpecError, match=message) as raised:
        solvers.solve(heap(more=f"  it: {entry}"), agent="it")
    assert raised.value.place.line_text.startswith("  it:")
