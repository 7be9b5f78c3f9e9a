"""Whole models: machine code and the interpreter agree, and machines keep the promises of `solvers.core.machine`."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

import modeling
import solvers
from modeling.errors import SpecError
from modeling.loading.reading import bundled_specs
from modeling.rules.lines import raise_fault
from modeling.source import Text
from solvers.core.machine import MOVE_IDS
from solvers.core.primitives import Random
from solvers.native.rules import NotLowered, native_game, native_problem
from tests.solvers.native.rules.agreement import key_of, machine_for, walk
from tests.solvers.native.rules.generated import rule_set

BUNDLED = [spec.name for spec in bundled_specs() if spec.kind != "constraints"]
UNUSUAL = sorted(Path(__file__).with_name("specs").glob("*.yaml"))
GENERATED = int(os.environ.get("QUEENSIDE_RULE_SETS", "8"))


def game(state, rule, end="[{when: stuck, winner: draw}]"):
    return modeling.loads(f"{{kind: game, players: [p, q], state: {{{state}}}, moves: {{go: {{{rule}}}}}, end: {end}}}")


@pytest.mark.parametrize("spec", [*BUNDLED, *UNUSUAL], ids=lambda spec: Path(spec).stem)
def test_agrees_along_random_games(spec):
    walk(modeling.load(spec))


@pytest.mark.parametrize("seed", range(GENERATED))
def test_agrees_on_generated_rules(seed):
    walk(modeling.loads(rule_set(seed)), seed, moves=40)


N = "n: {domain: 0..5, start: 0}, xs: {shape: 3, domain: [a, b], start: a}"


@pytest.mark.parametrize(
    ("rule", "end", "message", "line"),
    [
        ("do: 'xs[n], n = b, n + 1'", "[]", "index 3 is out of range", "go, go, go"),
        ("do: n += 2", "[]", "n is 6, outside its domain", "go, go"),
        ("do: 'xs[0], n = mover if n else a, 1'", "[]", r"xs\[0\] is q, outside", "go"),
        ("when: n < 2, do: n += 1", "[]", "no legal move", "go, go"),
        ("when: 6 // (2 - n), do: n += 1", "[]", "division by zero", "go, go"),
        ("do: n += 1, ensure: n ** 62 > 0", "[]", "64 bits", "go, go"),
        ("do: n += 1, next: mover if n < 2 else a", "[]", "`next` must be", "go"),
        ("do: n += 1", "[{when: n == 1, winner: 'xs[0]'}]", "`winner`", "go"),
    ],
)
def test_a_fault_leads_to_the_interpreters_error(rule, end, message, line):
    model = game(N, rule, end)
    machine, at = native_game(model, 8), 0
    while machine.moves(at):
        machine.play(at, 0, at := at + 1)
    assert machine.faulted() and machine.ended(0) and machine.moves(0) == 0
    with pytest.raises(SpecError, match=message) as caught:
        raise_fault(model, machine.fault_line())
    assert f"after the moves: {line}" in caught.value.notes


def test_a_fault_beyond_unused_slots_still_gives_its_position():
    model = game("n: {domain: [1, 5, 10], start: 1}", "when: 1 // (n - 1)")
    machine = native_game(model, 4)
    machine.copy(0, 3)
    assert machine.moves(3) == 0 and machine.fault_line() == [model.initial]


def test_a_value_may_stray_far_if_the_move_is_illegal_or_brings_it_back():
    rule = 'for: k in range(4), do: "n += k * 10 ** 12\\nif k == 2:\\n  n = n // 10 ** 12", ensure: n < 6'
    machine = native_game(game(N, rule), 2)
    assert machine.moves(0) == 2
    machine.play(0, 1, 1)
    assert machine.read(1).values[0] == 2 and not machine.faulted()


def test_a_rule_that_cannot_be_lowered_is_named():
    with pytest.raises(NotLowered, match="decimal") as caught:
        native_game(game(N, "do: n = n / 2"), 2)
    assert caught.value.place.line_text[caught.value.place.column - 1 :].startswith("n = n / 2")


def test_every_slot_takes_as_many_moves_as_the_interpreter():
    model = game("n: {domain: 0..10 ** 7, start: 100000}", "for: k in range(n), do: n = k")
    machine = native_game(model, 20_000)
    machine.copy(0, 19_999)
    assert machine.moves(0) == machine.moves(19_999) == 100_000
    machine.play(0, 70_000, 1)
    assert machine.moves(1) == 70_000 and machine.play_random(1, 2, Random(0)) and not machine.ended(1)
    machine.play(0, 99_999, 1)
    assert machine.read(1).values[0] == 99_999 and not machine.faulted()


def test_bindings_that_fail_ensure_and_moves_that_are_only_counted_find_room_too():
    rule = "for: k in range(150000), do: n = k, ensure: n >= 149000"
    model = game("n: {domain: 0..10 ** 7, start: 0}", rule)
    machine = native_game(model, 12_000, model.scope.expression(Text("mobility(mover)")))
    assert not machine.ended(0) and machine.evaluate(0) == machine.moves(0) == 1_000


def test_a_full_row_does_not_count_as_a_move():
    end = "[{when: stuck, winner: p}, {when: n == 0, winner: q}]"
    model = game("n: {domain: 0..5000, start: 0}", "for: k in range(5000), do: n = k, ensure: n < 0", end)
    for has_ended in (lambda m: m.ended(0), lambda m: not m.moves(0), lambda m: not m.play_random(0, 1, Random(0))):
        machine = native_game(model, 2)
        assert has_ended(machine) and machine.value(0) == 1 and not machine.faulted()


def test_moves_are_never_dropped_for_lack_of_memory():
    model = game("n: {domain: 0..10 ** 7, start: 100000}", "for: k in range(n), do: n = k")
    crowded = native_game(model, 4, memory=2**20)
    assert crowded.moves(0) == 0 and crowded.faulted()
    with pytest.raises(SpecError, match="do not fit in memory"):
        crowded.fault_line()


def looping(*lines):
    body = "".join(f"    {line}\n" for line in lines)
    return modeling.loads(
        "kind: search\nstate: {n: {domain: 0..30, start: 30}, xs: {shape: 20, domain: 0..3, start: 1}}\n"
        f"define:\n  built: |\n    found = []\n{body}    return found\n"
        "moves: {go: {for: k in built, do: 'n, xs[k % 20] = k % 31, k % 4', cost: k}}\ngoal: n == 0"
    )


@pytest.mark.parametrize(
    "lines",
    [
        ["for i in range(n):", "  found = concat(found, [i])"],
        ["for i in range(n):", "  found = concat([i, i + 1], found, [len(found)])"],
        ["for i in range(n):", "  if xs[i % 20] and i // 2 not in found:", "    found = concat(found, [i // 2])"],
        [
            "for i in range(n % 7):",
            "  for j in range(n):",
            "    if not xs[j % 20]:",
            "      break",
            "    found = concat(found, [i + j])",
        ],
        ["for i in range(n):", "  found = concat(found, [j for j in range(4) if xs[j] > i % 2])"],
        ["seen = []", "for i in range(n % 8):", "  seen = concat(seen, [i])", "  found = concat(found, seen)"],
        ["for i in range(n * 10 ** 5):", "  found = concat([i], found)[:4]", "  if i > 9:", "    break"],
        ["ys = []", "for i in range(n):", "  ys = concat(ys, [i])", "  if xs[i % 20]:", "    found = ys"],
        ["found = xs", "for i in range(n // 2):", "  found = found[1:]"],
        [
            "rows = [[], []]",
            "for i in range(n):",
            "  rows = [concat(rows[0], [i]), concat(rows[1], [1, 2])]",
            "found = concat(rows[0], rows[1])",
        ],
    ],
)
def test_a_list_that_changes_its_length_in_a_loop(lines):
    walk(looping(*lines), moves=300)


def test_a_list_that_doubles_is_left_to_the_interpreter():
    with pytest.raises(NotLowered, match="sequence") as caught:
        native_problem(looping("for i in range(n):", "  found = concat(found, found, [i])"), 2)
    assert caught.value.place.line == 7


@pytest.mark.parametrize(
    ("section", "shares"),
    [
        ("moves: {go: {for: k in range(6), do: n = k, ensure: n % 2}}", {1: 1 / 3, 3: 1 / 3, 5: 1 / 3}),
        ("moves: {go: {}}, chance: {roll: {for: k in range(4), weight: k, do: n = k}}", {1: 1 / 6, 2: 1 / 3, 3: 1 / 2}),
    ],
)
def test_random_moves_are_fair(section, shares):
    machine = native_game(modeling.loads(f"{{kind: game, players: [p, q], state: {{{N}}}, {section}, end: []}}"), 2)
    random = Random(1)
    drawn = Counter(machine.play_random(0, 1, random) and machine.read(1).values[0] for _ in range(3000))
    assert {value: times / 3000 for value, times in drawn.items()} == pytest.approx(shares, abs=0.03)


def test_keys_and_hashes_follow_identity():
    model = modeling.load("checkers")
    machine, reached = machine_for(model), [model.initial]
    for position in reached[:1] + [move.after for move in model.actions(model.initial)]:
        reached += [move.after for move in model.actions(position)]
    reached += [model.initial._replace(mover=1), model.initial._replace(values=(*model.initial.values[:-1], 9))]
    keys = {(model.key(position), key_of(machine, position), machine.hash(0)) for position in reached}
    assert len(keys) == len(reached) - 1 and all(len(set(column)) == len(keys) for column in zip(*keys, strict=True))
    assert machine.state_words == machine.key_words + 1


def test_a_move_keeps_its_id_in_other_positions():
    model = modeling.load("tictactoe")
    machine, ids = machine_for(model), set()
    for position in [model.initial, *(move.after for move in model.actions(model.initial))]:
        machine.load(position, 0)
        ids |= {(model.actions(position)[i].label, machine.move_id(0, i)) for i in range(machine.moves(0))}
    assert len(ids) == len({number for _, number in ids}) == 9 and all(0 <= number < MOVE_IDS for _, number in ids)


def test_a_second_process_takes_the_code_from_the_cache():
    native_problem(modeling.load("pancakes"), 2)
    script = (
        "import modeling, solvers.native.rules.machines as m; m.lowered = None;"
        "print(m.native_problem(modeling.load('pancakes'), 2).moves(0))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "4\n"


def test_a_puzzles_moves_are_bounded_by_the_memory_option(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")
    moves = "moves: {go: {for: k in range(n), do: n = 500000 if n == 1 else 0}}"
    model = modeling.loads(f"kind: search\nstate: {{n: {{domain: 0..500000, start: 1}}}}\n{moves}\ngoal: n == 7")
    with pytest.raises(SpecError, match="do not fit in memory"):
        solvers.solve(model, "dfs", memory=4)
