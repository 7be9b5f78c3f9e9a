import pytest

import modeling
from modeling import SpecError
from modeling.rules.lines import read_moves
from modeling.rules.protocols import Game


def puzzle(moves, rest="goal: n == 9"):
    return modeling.loads(f"kind: search\nstate:\n  n: {{domain: 0..9, start: 1}}\nmoves:\n{moves}\n{rest}")


def game(moves, rest="end: {when: n == 9, winner: mover}"):
    head = "kind: game\nplayers: [a, b]\nstate:\n  n: {domain: 0..9, start: 1}"
    return modeling.loads(f"{head}\nmoves:\n{moves}\n{rest}")


def labels(model, position=None):
    return [move.label for move in model.actions(position or model.initial)]


def perft(model, position, depth):
    return sum(perft(model, move.after, depth - 1) for move in model.actions(position)) if depth else 1


@pytest.mark.parametrize(
    ("name", "depth", "count"),
    [
        ("tictactoe", 3, 504),
        ("connect4", 3, 343),
        ("othello", 3, 56),
        ("checkers", 3, 302),
        ("kalah", 3, 185),
        ("backgammon", 3, 379),
        ("chess", 2, 400),
    ],
)
def test_move_counts(name, depth, count):
    model = modeling.load(name)
    assert isinstance(model, Game)
    assert perft(model, model.initial, depth) == count


def test_moves_come_in_rule_order_then_binding_order_with_default_labels():
    model = puzzle("  up: {for: i in range(2) for j in 'xy', do: n += i}\n  rest: {}")
    assert labels(model) == ["up 0 x", "up 0 y", "up 1 x", "up 1 y", "rest"]


def test_label_and_cost_see_the_state_before_and_ensure_sees_it_after():
    model = puzzle("""
  up:
    for: k in range(1, 20)
    do: |
      n += k
      k = 0
      total = n + k
    cost: n + k
    ensure: total in (3, 4)
    label: "{n}+{k}"
""")
    assert [(m.label, m.amount, m.after.values) for m in model.actions(model.initial)] == [
        ("1+2", 3, (3,)),
        ("1+3", 4, (4,)),
    ]


def test_priority_counts_only_among_moves_that_pass_ensure():
    model = puzzle("  up: {for: k in range(5), do: n += k, priority: n // 2, ensure: n < 4}\n  rest: {}")
    assert labels(model) == ["up 1", "up 2"]


def test_a_local_does_not_leak_between_bindings():
    model = puzzle("  up:\n    for: k in range(2)\n    do: |\n      if k == 0:\n        m = 2\n      n = m")
    with pytest.raises(SpecError, match="'m' is read before it is assigned"):
        labels(model)


def test_leaving_the_domain_names_the_assignment_and_the_binding():
    with pytest.raises(SpecError, match=r"(?s)<spec>:7:9: after this move, n is 10, outside its domain 0\.\.9.*k = 9"):
        labels(puzzle("  up:\n    for: k in range(12)\n    do: n += k"))


@pytest.mark.parametrize(("cost", "message"), [("-n", "cannot be negative"), ("\"'dear'\"", "must be a number")])
def test_bad_costs(cost, message):
    with pytest.raises(SpecError, match=message):
        labels(puzzle(f"  up: {{cost: {cost}}}"))


def test_an_unread_local_draws_a_warning():
    assert [w.message for w in puzzle("  up: {do: m = n + 1}").warnings] == ["the local 'm' is never read"]


def test_hidden_state_is_no_part_of_the_key():
    model = modeling.loads("""
kind: search
state:
  lit: {domain: bool, start: false}
  clock: {domain: 0..9, start: 0, in_key: false}
moves: {wait: {do: clock += 1}}
goal: {lit: true}
""")
    after = model.actions(model.initial)[0].after
    assert after != model.initial and model.key(after) == model.key(model.initial)
    assert [goal.values for goal in model.goals] == [(True, 0)]


def test_a_goal_may_be_a_list_of_mappings():
    model = puzzle("  up: {do: n += 1}", "goal: [{n: 2}, {n: 1 + 2}]")
    assert [model.is_goal(move.after) for move in read_moves(model, "up up up")] == [True, True, False]


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        ("goal: {m: 2}", "'m', which is not state"),
        ("goal: {n: 12}", "outside its domain"),
        ("goal: {n: 2}\nreversible: true\nbackward: {down: {}}", "not both"),
    ],
)
def test_bad_goals(rest, message):
    with pytest.raises(SpecError, match=message):
        puzzle("  up: {}", rest)


def test_chance_moves_before_the_mover_and_keeps_the_turn():
    model = game("  up: {}", "chance:\n  die: {when: n == 1, for: k in range(3), weight: k, do: n += k}")
    assert labels(model) == ["die 1", "die 2"] and model.weights(model.initial) == [1, 2]
    rolled = model.actions(model.initial)[0].after
    assert model.weights(rolled) is None
    assert (rolled.mover, model.actions(rolled)[0].after.mover) == (0, 1)


def test_values_are_from_the_first_players_side():
    model = game("  win: {do: n = 9, next: mover}", "first: b\nend: {when: n == 9, winner: mover}")
    won = model.actions(model.initial)[0].after
    assert (model.value(model.initial), model.value(won), model.actions(won)) == (None, -1, ())


def test_stuck_is_worked_out_only_when_read_and_afresh_in_each_position():
    rest = "define: {over: n == 9 or stuck}\nend: {when: over, value: n}"
    model = game("  up: {for: 'k in (7, 8)', when: n != 8, do: n += k}", rest)
    assert model.value(model.initial) is None
    assert [model.value(move.after) for move in model.actions(model.initial)] == [8, 9]
    only_stuck = game("  up: {when: n == 1, do: n = 2}", "define: {over: stuck}\nend: {when: over, value: 5}")
    assert only_stuck.value(only_stuck.actions(only_stuck.initial)[0].after) == 5


@pytest.mark.parametrize(
    ("moves", "rest", "message"),
    [
        ("  up: {when: n > 5}", "", "a has no legal move, and no `end` rule holds"),
        ("  up: {when: stuck}", "", "a move cannot depend on it"),
        ("  up: {next: n}", "", "`next` must be a or b, not 1"),
        ("  up: {}", "end: {when: n == 1, winner: n}", "must be a or b"),
        ("  up: {}", "first: draw", "`first` must be a or b"),
    ],
)
def test_faults_in_games(moves, rest, message):
    with pytest.raises(SpecError, match=message):
        labels(game(moves, rest))
