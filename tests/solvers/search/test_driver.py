import pytest

import modeling
import solvers
from modeling import SpecError
from solvers.native import rules
from solvers.search.runner import effective_branching_factor

ODD_TILES = {"tiles": [0, 2, 1, 3, 4, 5, 6, 7, 8]}


def counter(moves, rest="goal: {n: 5}", top=5):
    state = f"  n: {{domain: 0..{top}, start: 0}}\n  clock: {{domain: 0..9, start: 0, in_key: false}}"
    return modeling.loads(f"kind: search\nstate:\n{state}\nmoves:\n{moves}\n{rest}")


UP = "  up: {when: n < 5, do: n += 1}"


@pytest.mark.parametrize(
    ("name", "params", "cost"),
    [
        ("romania", {}, 418),
        ("romania", {"origin": "Oradea", "destination": "Mehadia"}, 445),
        ("romania", {"roads": [["Arad", "Cluj", 2], ["Cluj", "Bucharest", 3]]}, 5),
        ("pancakes", {}, 5),
        ("hanoi", {}, 15),
        ("river_crossing", {}, 11),
        ("river_crossing", {"each": 4}, None),
        ("river_crossing", {"each": 5, "seats": 3}, 11),
        ("water_jugs", {}, 6),
        ("water_jugs", {"capacity": [2, 6], "amount": 3}, None),
        ("doubling", {"target": 100}, 8),
    ],
)
def test_bundled_puzzles(name, params, cost):
    result = solvers.solve(modeling.load(name, params))
    assert (result.status, result.cost) == ("unsatisfiable" if cost is None else "optimal", cost)


def test_the_textbooks_course_through_romania():
    result = solvers.solve(modeling.load("romania"), "astar", trace=True)
    expanded = sorted((n.facts["expanded"], n.state.values[0]) for n in result.trace.nodes if "expanded" in n.facts)
    assert {city for _, city in expanded} == {"Arad", "Sibiu", "Rimnicu Vilcea", "Fagaras", "Pitesti"}
    on_plan = [node for node in result.trace.nodes if node.mark in ("best", "solution")]
    assert [node.label for node in on_plan[1:]] == result.plan
    assert [node.facts["g"] for node in on_plan] == [0, 140, 220, 317, 418]
    assert on_plan[0].facts["h"] == pytest.approx(350.3, abs=0.1)


def test_a_trace_is_capped_and_changes_no_answer():
    model = modeling.load("sliding")
    traced, plain = solvers.solve(model, "astar", trace=True), solvers.solve(model, "astar")
    assert traced.trace.truncated and 1990 < len(traced.trace.nodes) <= 2000
    assert (traced.plan, traced.stats["nodes"]) == (plain.plan, plain.stats["nodes"])


def test_exhausting_a_space_visits_each_state_once():
    result = solvers.solve(modeling.load("sliding", ODD_TILES), "bfs")
    assert (result.status, result.stats["nodes"], result.stats["generated"]) == ("unsatisfiable", 181440, 483840)


def test_running_out_of_memory():
    result = solvers.solve(modeling.load("sliding", ODD_TILES), "bfs", memory=1)
    assert result.status == "unknown" and "1 MB of memory" in result.note and result.stats["nodes"] > 10_000


def test_running_out_of_time():
    result = solvers.solve(modeling.load("sliding", ODD_TILES), "iddfs", time_limit=0.3)
    assert result.status == "unknown" and "time limit" in result.note


def test_rules_that_cannot_be_lowered_run_in_the_interpreter(monkeypatch):
    def refuse(*_, **__):
        raise rules.NotLowered("they are too large")

    monkeypatch.setattr("solvers.search.derived.machines.native_problem", refuse)
    result = solvers.solve(modeling.load("doubling"), "bfs")
    assert (result.cost, result.note) == (14, "the rules ran in the interpreter, since they are too large")


def test_a_path_outgrows_its_slots():
    model = counter("  up: {when: n < 900, do: n += 1}\n  leap: {when: n == 10, do: n = 999}", "goal: {n: 999}", 999)
    result = solvers.solve(model, "dls", depth=2000)
    assert (result.plan, result.stats["nodes"]) == (["up"] * 10 + ["leap"], 901)


@pytest.mark.parametrize("kernels", ["plain", "native"])
@pytest.mark.parametrize(
    ("backend", "rest", "message"),
    [
        ("bfs", "goal: n == 9", r"n is 6.*in the position n = 5.*moves: up, up, up, up, up$"),
        ("iddfs", "goal: n == 9", r"n is 6.*moves: up, up, up, up, up$"),
        ("astar", "goal: n == 5\nheuristics: {h: 0 // (n - 2)}", r"zero.*moves: up, up$"),
        ("idastar", "goal: n == 5\nheuristics: {h: 0 // n}", r"zero.*at the start$"),
        ("ucs", "goal: 1 // (n - 3) == 7", r"zero.*moves: up, up, up$"),
    ],
)
def test_a_fault_names_the_moves_that_led_there(backend, rest, message, kernels, monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", kernels)
    with pytest.raises(SpecError, match=f"(?s){message}"):
        solvers.solve(counter("  up: {do: n += 1}", rest), backend)


def test_hidden_state_spoils_a_proof_only_if_the_rules_depend_on_it():
    ticking = "  up:\n    when: n < 5\n    do: |\n      n += 1\n      clock = min(clock + 1, 9)"
    assert solvers.solve(counter(ticking)).status == "optimal"
    result = solvers.solve(counter(ticking + "\n  wait: {do: clock = 9}", "goal: n == 5 and clock == 9"))
    assert result.status == "unknown" and "clock" in result.note


@pytest.mark.parametrize(
    ("backend", "rest", "reason"),
    [
        ("bidirectional", "goal: n == 5\nreversible: true", "this goal is a condition"),
        ("bidirectional", "goal: {clock: 5}\nreversible: true", "does not give n"),
        ("bidirectional", "goal: {n: 5}", "needs predecessors"),
        ("dls", "goal: {n: 5}", "needs a `depth`"),
    ],
)
def test_refusals(backend, rest, reason):
    with pytest.raises(SpecError, match=reason):
        solvers.solve(counter(UP, rest), backend)


def test_choosing_a_heuristic():
    model = modeling.load("sliding", {"tiles": [1, 4, 2, 6, 0, 8, 7, 5, 3]})
    nodes = [solvers.solve(model, "astar", heuristic=name).stats["nodes"] for name in (None, "manhattan", "misplaced")]
    assert nodes[0] == nodes[1] < nodes[2]
    with pytest.raises(SpecError, match="did you mean 'manhattan'"):
        solvers.solve(model, heuristic="manhatan")


@pytest.mark.parametrize(("generated", "depth", "factor"), [(52, 5, 1.92), (14, 3, 2), (7, 1, 7), (10**5, 10**5, 1)])
def test_effective_branching_factor(generated, depth, factor):
    assert effective_branching_factor(generated, depth) == pytest.approx(factor, abs=0.005)
