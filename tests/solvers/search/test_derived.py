"""Heuristics that are worked out from the rules."""

import json
import math
from itertools import count, product

import pytest

import modeling
import solvers
from modeling import SpecError
from modeling.meter import METER, Stopped
from solvers.core.budget import Budget
from solvers.search.derived import databases, deadlines, derivation, ranking, record, translation
from solvers.search.derived.analysis import Analysis
from solvers.search.escalation import Escalation, Guide
from tests.solvers.search.puzzles import check_admissible, explored, puzzle

KORF_79 = {"size": 4, "tiles": [0, 1, 9, 7, 11, 13, 5, 3, 14, 12, 4, 2, 8, 6, 10, 15]}
COUNTERS = """
kind: search
params: {top: [3, 900, 900, 900, 900, 900]}
state:
  a: {shape: 6, domain: 0..top, start: 0}
moves:
  up: {for: i in range(2), when: "a[i] < 3", do: "a[i] += 1"}
goal: a[0] == 2
"""
DISCS = "extends: hanoi\nparams: {discs: 7}\n"
HALVES = """
extends: sliding
patterns:
  halves:
    - values: {board: [0, 1, 2, 3, 4]}
    - values: {board: "range(5, 9)"}
"""


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """However slow the machine is."""
    for name in ("_PATIENCE", "_LEAST_PATIENCE"):
        monkeypatch.setattr(deadlines, name, 1000.0)


@pytest.mark.parametrize("first", range(0, 32, 8))
def test_it_never_overestimates_on_generated_puzzles(first):
    shares = [share for seed in range(first, first + 8) for share in check_admissible(modeling.loads(puzzle(seed)))]
    assert any(0 < share < 0.99 for share in shares) and any(share > 0.99 for share in shares)


def test_that_test_catches_costs_that_are_counted_twice(monkeypatch):
    def greedy(builder, patterns):
        return [builder.database(pattern, builder.analysis.reached) for pattern in patterns]

    monkeypatch.setattr(derivation, "added", greedy)
    with pytest.raises(AssertionError):
        check_admissible(modeling.load("pancakes"))


def test_rules_that_take_too_many_cases_are_relaxed_and_not_lost(monkeypatch):
    for name in ("_MOVE_SPLITS", "_LEAST_SPLITS", "_GOAL_SPLITS"):
        monkeypatch.setattr(translation, name, 4)
    assert sum(sum(check_admissible(modeling.loads(puzzle(seed)))) for seed in range(2, 20, 4)) > 0


@pytest.mark.parametrize("backend", ["astar", "idastar"])
@pytest.mark.parametrize(
    "name", ["sliding", "hanoi", "pancakes", "sokoban", "water_jugs", "romania", "bridge_and_torch"]
)
def test_its_plans_are_optimal_without_a_second_search(name, backend):
    model = modeling.load(name)
    result = solvers.solve(model, backend, heuristic="derived")
    assert (result.status, result.cost, result.note) == ("optimal", solvers.solve(model, "ucs").cost, None)
    assert result.patterns and "confirmation_nodes" not in result.stats


@pytest.mark.parametrize(("name", "cost"), [("blocks", 17), ("pocket_cube", 9)])
def test_the_default_derives_one_after_a_short_try(name, cost):
    result = solvers.solve(modeling.load(name))
    assert (result.status, result.cost, result.backend) == ("optimal", cost, "astar") and result.patterns


def test_a_goal_of_being_sorted_is_taken_apart():
    model = modeling.loads("extends: pancakes\ngoal: sorted(stack) == stack", {"pile": [3, 8, 1, 5, 2, 7, 4, 6]})
    result = solvers.solve(model, heuristic="derived")
    assert (result.cost, result.note) == (solvers.solve(model, "ucs").cost, None) and result.patterns


def test_a_small_puzzle_derives_nothing():
    result = solvers.solve(modeling.load("water_jugs"))
    assert (result.backend, result.patterns) == ("ucs", None) and "table_seconds" not in result.stats


def test_it_proves_the_plan_of_a_written_heuristic():
    result = solvers.solve(modeling.load("sliding", KORF_79))
    assert (result.status, result.cost) == ("optimal", 42) and result.patterns


def test_it_corrects_the_plan_of_a_written_heuristic(monkeypatch):
    monkeypatch.setattr("solvers.search.driver.SHORT_TRY", 1000)
    model = modeling.loads(
        "extends: sliding\nheuristics: {manhattan: '9 * sum(board[r, c] != 3 * r + c for r, c in cells(board))'}"
    )
    result = solvers.solve(model, "astar")
    assert (result.status, result.cost) == ("optimal", 26) and result.patterns and "overestimates" in result.note


def test_the_default_goes_over_to_idastar_when_memory_runs_out(monkeypatch):
    monkeypatch.setattr(derivation, "SIZES", (2**6, 2**7))
    result = solvers.solve(modeling.loads("extends: sliding\nheuristics: null", KORF_79), memory=1)
    assert (result.status, result.cost, result.backend) == ("optimal", 42, "idastar")
    assert 2 * result.stats["table_entries"] < 2**20


@pytest.mark.parametrize("backend", ["astar", "idastar"])
def test_a_dead_end_is_not_searched(backend):
    level = "########\n#$     #\n#  $ . #\n# .    #\n#@     #\n########"
    result = solvers.solve(modeling.load("sokoban", {"level": level}), backend, heuristic="derived")
    assert result.status == "unsatisfiable" and result.stats["nodes"] <= 1


@pytest.mark.parametrize(
    ("spec", "why"),
    [
        ("extends: doubling\nparams: {target: 5000}", "only state with more than 1,024 values"),
        ("extends: hanoi\nmoves: {move: {for: d in range(discs), do: 'peg[d] = 3', cost: 0}}", "at no distance"),
        (
            'extends: water_jugs\ndefine: {spill(j): "water[j] = 0\\nreturn 1"}\n'
            "moves: {empty: {for: j in jugs, do: 'water[j] = spill(j) - 1'}}",
            "'spill' assigns state inside a larger expression",
        ),
    ],
)
def test_where_nothing_can_be_derived_it_is_zero_and_says_why(spec, why):
    model = modeling.loads(spec)
    result = solvers.solve(model, heuristic="derived")
    assert (result.status, result.cost, result.patterns) == ("optimal", solvers.solve(model, "ucs").cost, None)
    assert "the derived heuristic is 0, since" in result.note and why in result.note


def test_a_heuristic_of_the_spec_keeps_that_name():
    result = solvers.solve(modeling.loads("extends: hanoi\nheuristics: {derived: 0}"), heuristic="derived")
    assert (result.cost, result.patterns) == (15, None)


def test_a_spec_names_its_own_patterns():
    model = modeling.loads(HALVES)
    runs = solvers.compare(model, ["astar"], heuristics="manhattan,halves,derived").runs
    assert [(run.status, run.cost) for run in runs] == [("optimal", 26)] * 3
    assert runs[1].stats["nodes"] < runs[0].stats["nodes"]
    assert json.loads(json.dumps(runs[1].to_json()))["patterns"] == [
        {
            "sum": 1,
            "kept": f"where board has {tiles}",
            "forgotten": "the other values of board; gap",
            "entries": entries,
        }
        for tiles, entries in [("0, 1, 2, 3, 4", math.perm(9, 5)), ("5, 6, 7, 8", math.perm(9, 4))]
    ]


def test_patterns_that_overlap_still_never_overestimate():
    patterns = "[{elements: {peg: 'range(3)'}}, {elements: {peg: [1, 2, 3]}}, {values: {peg: [3]}}]"
    model = modeling.loads(f"extends: hanoi\npatterns: {{mine: {patterns}}}")
    assert [claim["holds"] for claim in solvers.check(model, heuristic="mine").claims[:2]] == [True, True]


@pytest.mark.parametrize(
    ("patterns", "message"),
    [
        ("{mine: [{values: {bored: [1]}}]}", "'bored', which is not state"),
        ("{mine: [{values: {board: [9]}}]}", "'board' has no value 9"),
        ("{mine: [{elements: {board: [[3, 0]]}}]}", "'board' has no index"),
        ("{mine: [{elements: {gap: [0]}}]}", "'gap' has no elements"),
        ("{mine: [{values: {board: size}}]}", "must be a list"),
        ("{mine: [{}]}", "keeps nothing"),
        ("{manhattan: [{variables: [gap]}]}", "both in `heuristics` and in `patterns`"),
    ],
)
def test_a_wrong_pattern_is_refused_at_its_place(patterns, message):
    with pytest.raises(SpecError, match=message) as refusal:
        modeling.loads(f"extends: sliding\npatterns: {patterns}")
    assert refusal.value.place.line == 2


def test_a_pattern_past_the_memory_is_refused():
    model = modeling.loads("extends: sliding\npatterns: {whole: [{variables: [board]}]}", KORF_79)
    with pytest.raises(SpecError, match="need more than"):
        solvers.solve(model, heuristic="whole")


def test_patterns_that_fit_only_as_a_sum_are_built(monkeypatch):
    monkeypatch.setattr(derivation.Derivation, "_room", lambda self: math.perm(9, 5) + math.perm(9, 4))
    assert solvers.solve(modeling.loads(HALVES), heuristic="halves").cost == 26


class TestCache:
    @pytest.fixture(autouse=True)
    def filled(self, monkeypatch):
        """The sizes of the tables that are filled. Only the tables get a cache of their own."""
        stored, sizes, fill = {}, [], databases.fill

        class Cache:
            read, write = stored.get, lambda key, content: stored.update({key: bytes(content)})

        self.stored = stored
        monkeypatch.setattr(derivation, "CACHED_FROM", 1)
        for module in (databases, record):
            monkeypatch.setattr(module, "CACHED_FROM", 1)
            monkeypatch.setattr(module, "cache", Cache)
        monkeypatch.setattr(databases, "fill", lambda search, *rest: sizes.append(1) or fill(search, *rest))
        return sizes

    def test_another_start_builds_nothing(self, filled):
        solvers.solve(modeling.load("sliding"), heuristic="derived")
        assert filled
        filled.clear()
        result = solvers.solve(modeling.load("sliding", {"tiles": [8, 0, 6, 5, 4, 7, 2, 3, 1]}), heuristic="derived")
        assert (result.status, result.cost, filled) == ("optimal", 31, [])

    @pytest.mark.parametrize(
        "change", ["goal: {peg: 2}", "params: {pegs: 4}", "moves: {jump: {do: peg = pegs, cost: 3}}\nreversible: false"]
    )
    def test_other_rules_or_another_goal_get_their_own_tables(self, change):
        solvers.solve(modeling.load("hanoi"), heuristic="derived")
        assert check_admissible(modeling.loads(f"extends: hanoi\n{change}"))[-1] == 1

    @pytest.fixture
    def stages(self, monkeypatch, filled):
        """The entries at each of three stages that an earlier run has left. Only the first counts as small."""
        monkeypatch.setattr(derivation, "SIZES", (2**4, 2**8, 2**12))
        sizes = self.climb(insists=True)
        monkeypatch.setattr(derivation, "_READ_UNASKED", sizes[0])
        filled.clear()
        assert sizes[0] < sizes[1] < sizes[2]
        return sizes

    def climb(self, insists):
        heuristic, sizes = derivation.Derivation(modeling.loads(DISCS), Budget()), []
        while not heuristic.is_final:
            heuristic.grow(insists=insists)
            sizes.append(len(heuristic.tables.distances))
        return sizes

    def test_large_tables_are_read_at_once_only_when_they_are_asked_for(self, stages, filled):
        assert (self.climb(insists=False), self.climb(insists=True), filled) == (stages, stages[-1:], [])

    def test_a_confirmation_that_small_tables_finish_reads_no_others(self, monkeypatch, stages, filled):
        monkeypatch.setattr("solvers.search.driver.SHORT_TRY", 100)
        monkeypatch.setattr(derivation, "_LEAST_ALLOWANCE", 10**7)
        result = solvers.solve(modeling.loads(DISCS + "heuristics: {mine: sum(p != pegs for p in peg)}"))
        assert (result.status, result.stats["table_entries"], filled) == ("optimal", stages[0], [])

    def test_tables_that_the_cache_has_lost_are_built_again(self, stages, filled):
        del self.stored[max(self.stored, key=lambda key: len(self.stored[key]))]
        assert (self.climb(insists=True), len(filled) > 0) == (stages[1:], True)
        assert self.climb(insists=True) == stages[-1:]

    def test_small_tables_of_the_last_stage_serve_when_larger_ones_are_lost(self, stages):
        kept = record.Record(Analysis(modeling.loads(DISCS)))
        small, *larger = kept.stages
        small.next_size = len(derivation.SIZES)  # as a run with little memory leaves it
        kept.drop(larger[0])
        del self.stored[max(self.stored, key=lambda key: len(self.stored[key]))]
        assert self.climb(insists=False)[-1] == stages[0]

    def test_searches_from_other_starts_count_towards_larger_tables(self):
        def grown():
            heuristic = derivation.Derivation(modeling.load("sliding"), Budget())
            heuristic.grow()
            return heuristic

        first = grown()
        first.spend(-(10**6))
        grown().spend(1000)
        assert grown().allowance == first.allowance - 1000


def test_building_stops_with_the_budget(monkeypatch):
    budget, database = Budget(), databases.Builder.database
    monkeypatch.setattr(databases.Builder, "database", lambda *given: budget.interrupt() or database(*given))
    result = solvers.solve(modeling.load("sliding"), heuristic="derived", budget=budget)
    assert (result.status, result.note) == ("unknown", "interrupted")


def test_check_refutes_a_heuristic_in_a_space_too_large_to_list(monkeypatch):
    monkeypatch.setattr("solvers.checking.puzzles._MOST_MOVES", 1000)
    monkeypatch.setattr("solvers.checking.puzzles._WIDER_SAMPLE", 300)
    monkeypatch.setattr("solvers.checking.puzzles._GLANCE", 30)
    at_the_start = "18 if all(on[b] == initial[b] for b in blocks) else 0"
    model = modeling.loads(f"extends: blocks\nheuristics:\n  one_too_many: {at_the_start}")
    assert solvers.check(model).claims[0]["holds"] is False
    monkeypatch.setattr("solvers.checking.puzzles.add_cheapest_plans", lambda *given: None)
    assert solvers.check(model).claims[0]["holds"] is None


def test_elements_keep_their_own_bounds_among_too_many_facts_to_pair():
    model = modeling.loads(COUNTERS)
    assert not Analysis(model).mutexes.is_paired
    result = solvers.solve(model, heuristic="derived")
    assert (result.status, result.cost, result.note) == ("optimal", 2, None) and result.patterns


def test_the_cache_key_of_a_wide_state_does_not_list_every_pair():
    assert len(repr(Analysis(modeling.loads(COUNTERS)).mutexes)) < 6 * 901


def test_too_many_cases_for_a_wide_state_are_refused(monkeypatch):
    monkeypatch.setattr(translation, "_MOST_NEEDS", 6)
    result = solvers.solve(modeling.loads(COUNTERS), heuristic="derived")
    assert (result.status, result.cost) == ("optimal", 2) and "too many for a state of this size" in result.note


def test_a_count_of_moves_outside_the_key_is_forgotten():
    counted = """
extends: hanoi
state: {clock: {domain: 0..500, start: 0, in_key: false}}
moves: {wait: {do: clock += 1}}
reversible: false
"""
    result = solvers.solve(modeling.loads(counted), heuristic="derived")
    assert result.cost == 15 and [(each["forgotten"], each["entries"]) for each in result.patterns] == [("clock", 81)]
    with pytest.raises(SpecError, match="a pattern cannot keep it"):
        solvers.solve(modeling.loads(counted + "patterns: {mine: [{variables: [clock]}]}"), heuristic="mine")


def test_machine_code_reads_every_kind_of_domain_as_the_tables_expect():
    model = modeling.loads("""
kind: search
params: {ways: [[0, 1], [1, 0], [0, -1]]}
state:
  none: {shape: 0, domain: 0..1, start: 0}
  way: {shape: [[p, q]], domain: ways, start: "ways[0]"}
  large: {domain: 0..99999, start: 7}
  stepped: {shape: [1..2, [u, v]], domain: -10..10, step: 5, start: 0}
  mixed: {domain: [off, 1, 5], start: off}
  lit: {domain: bool, start: true}
  low: {domain: -7..-5, start: -5}
moves:
  turn: {for: k in range(3), do: "way['p'], way['q'] = way['q'], ways[k]"}
  step: {when: "stepped[2, 'u'] > -10", do: "stepped[2, 'u'] -= 5\\nlit = not lit"}
  mix: {do: mixed = 5 if lit else 1}
  sink: {when: low > -7, do: low -= 1}
goal: way['p'] == (0, -1) and stepped[2, 'u'] == -10 and mixed == 1 and low == -7
""")
    guide = Guide(model, Budget())
    guide.derive()
    machine = guide.large(None, model.initial, math.inf, None).space(1)
    for position in explored(model):
        machine.load(position, 0)
        assert machine.heuristic(0) == guide.derivation.estimate(position)
    assert guide.derivation.estimate(model.initial) == 7


def test_the_first_tables_shrink_to_fit_the_memory():
    heuristic = derivation.Derivation(model := modeling.load("sliding", KORF_79), Budget(memory_mb=1), stage=1)
    heuristic.grow()
    assert heuristic.estimate(model.initial) > 0 and 12 * len(heuristic.tables.distances) <= 2**20


def test_a_failure_of_idastar_says_that_memory_was_the_cause(monkeypatch):
    budget = Budget(memory_mb=1)
    monkeypatch.setattr(derivation, "SIZES", (2**6, 2**7))
    monkeypatch.setattr(budget, "allow_at_most", lambda seconds: budget.stop())
    result = solvers.solve(modeling.loads("extends: sliding\nheuristics: null", KORF_79), budget=budget)
    assert result.status == "unknown" and "astar ran out of memory" in result.note


def test_a_search_that_ran_out_of_memory_is_not_repeated_unguided(monkeypatch):
    searches, search = [], Escalation._search
    monkeypatch.setattr(Escalation, "_search", lambda *given: searches.append(1) or search(*given))
    result = solvers.solve(modeling.load("doubling", {"target": 10**7 - 1}), memory=1)
    assert (result.status, len(searches)) == ("unknown", 1) and "raise" in result.note


@pytest.mark.parametrize("polls", [300, 3000])
def test_slow_first_tables_are_put_off_and_taken_up_again(monkeypatch, polls):
    model, clock = modeling.load("sliding"), count()
    heuristic, undisturbed = (derivation.Derivation(model, Budget()) for _ in range(2))
    with monkeypatch.context() as patch:
        patch.setattr(deadlines.Deadline, "has_passed", lambda self: next(clock) >= polls)
        heuristic.grow()
    assert not heuristic.is_final and "took too long" in heuristic.note and heuristic.allowance > 10**6
    heuristic.grow()
    undisturbed.grow()
    assert (heuristic.note, heuristic.patterns()) == (None, undisturbed.patterns())


def test_the_default_searches_on_while_its_tables_are_put_off(monkeypatch):
    monkeypatch.setattr("solvers.search.driver.SHORT_TRY", 100)
    monkeypatch.setattr(deadlines.Deadline, "has_passed", lambda self: True)
    result = solvers.solve(modeling.loads("extends: sliding\nheuristics: null"))
    assert (result.status, result.cost, result.backend) == ("optimal", 26, "ucs") and "took too long" in result.note


def test_invariants_stop_within_one_pass_over_the_operators():
    analysis = Analysis(modeling.load("hanoi"))
    with pytest.raises(Stopped), METER.stopping_when(lambda: True):
        analysis.mutexes.strengthened(analysis.operators)


def test_goals_are_listed_in_batches(monkeypatch):
    monkeypatch.setattr(ranking, "_BATCH", 4)
    batches = list(ranking.ranking([3] * 4, 0, lambda *given: 0).within([[0, 1, 2], [0, 2], [1], [0, 1, 2]]))
    expected = [27 * a + 9 * b + 3 + d for a, b, d in product(range(3), (0, 2), range(3))]
    assert sorted(rank for batch in batches for rank in batch) == expected and max(map(len, batches)) <= 4


def test_a_stage_with_nothing_new_survives_the_end_of_the_time(monkeypatch):
    heuristic = derivation.Derivation(modeling.load("hanoi"), Budget())
    heuristic.grow()
    monkeypatch.setattr(derivation, "seconds_left", lambda budget: -1.0)
    heuristic.grow()
    assert heuristic.is_final and heuristic.sums


def test_compiling_is_not_charged_to_a_budget_that_leaves_it_out():
    budget = Budget(1000)
    budget.counts_compiling, budget.compile_seconds, budget._started = False, 2000, budget._started - 2000
    heuristic = derivation.Derivation(modeling.load("hanoi"), budget)
    heuristic.grow()
    assert heuristic.sums


def test_check_says_when_the_heuristic_that_it_tested_is_zero():
    result = solvers.check(modeling.load("doubling", {"target": 2000}), heuristic="derived")
    assert "the derived heuristic is 0" in result.note
