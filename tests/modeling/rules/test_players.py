"""More than two players, a value for each, and hidden state."""

import pickle
from itertools import count

import pytest

import modeling
from modeling.errors import SpecError
from modeling.rules.discretion import discreet, why_illegal_to_mover
from modeling.rules.lines import positions, read_moves
from modeling.rules.traits import Traits
from modeling.rules.visibility import UNSEEN


def game(players="[a, b, c]", end="winner: b", state="", rest="", move=""):
    return modeling.loads(
        f"kind: game\nplayers: {players}\nstate:\n  n: {{domain: 0..9, start: 0}}\n  {state}\n"
        f"moves:\n  go: {{do: n += 1, {move}}}\nend:\n  when: n == 4\n  {end}\n{rest}"
    )


def after(model, moves):
    return positions(model, read_moves(model, moves))


def payoffs(model):
    return model.payoffs(after(model, "go go go go")[-1])


def test_the_players_move_in_turn():
    model = game()
    assert [position.mover for position in after(model, "go go go go")] == [0, 1, 2, 0, 1]
    assert model.payoffs(model.initial) is None and model.traits == Traits(players=3)


@pytest.mark.parametrize(
    ("end", "expected"),
    [
        ("winner: b", (-0.5, 1, -0.5)),
        ("winner: draw", (0, 0, 0)),
        ("values: [1, n, -0.5]", (1, 4, -0.5)),
        ("values: '[who == mover for who in players]'", (0, 1, 0)),
        ("values: '{c: 3, a: 1, b: 2}'", (1, 2, 3)),
        ("values: backwards", (1, 2, 3)),
    ],
)
def test_payoffs(end, expected):
    assert payoffs(game(end=end, state="backwards: {shape: [[c, b, a]], domain: 0..3, start: [3, 2, 1]}")) == expected


def test_next_player_goes_round():
    model = game(move="next: next_player(next_player(mover))")
    assert [position.mover for position in after(model, "go go go")] == [0, 2, 1, 0]
    older = game("[a, b]", "value: next_player()", rest="define: {next_player(): n + 1}")
    assert payoffs(older) == (5, -5)


def test_a_start_cannot_be_a_secret():
    with pytest.warns(modeling.SpecWarning, match="every player knows"):
        game(state="x: {domain: 0..1, start: 0, visible: false}", rest="starts: {dealt: {do: x = 1}}")


def test_the_players_may_come_from_params():
    assert modeling.load("ludo", {"seats": 2}).players == ("red", "yellow")
    assert pickle.loads(pickle.dumps(modeling.load("kuhn", {"seats": 3}))).players == ("p", "q", "r")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"players": "[a]"}, "2 to 8 players"),
        ({"players": "[b, b]"}, "different names"),
        ({"players": "[a, b, c, d, e, f, g, h, i]"}, "2 to 8 players"),
        ({"players": "3"}, "a sequence of names, not 3"),
        ({"players": "a, b"}, "list their names"),
        ({"move": "next: opponent"}, "`opponent` needs exactly two players, and this game has 3"),
        ({"end": "value: 1"}, "`value` needs exactly two players"),
        ({"end": "values: [1, 2]"}, "a number for each of the 3 players"),
        ({"end": "values: players"}, "a number for each of the 3 players"),
        ({"end": "values: n"}, "a number for each of the 3 players"),
        ({"end": "values: [n for who in players]"}, "YAML reads"),
        ({"state": "x: {domain: bool, start: true, visible: index == 0}"}, "no `shape`, so it has no `index`"),
        ({"state": "x: {domain: bool, start: true, visible: stuck}"}, "`visible` cannot depend on it"),
        ({"state": "x: {domain: bool, start: true, hidden: true}"}, "did you mean 'visible'"),
        ({"rest": "define: {mine: viewer == a}"}, "can pass it to a define"),
    ],
)
def test_mistakes(keys, message):
    with pytest.raises(SpecError, match=message) as caught:
        payoffs(game(**keys))
    assert caught.value.place


def test_older_specs_may_use_the_new_words_as_names():
    state = "viewer: {domain: 0..1, start: 1}\n  index: {domain: 0..1, start: 1}"
    assert payoffs(game("[a, b]", "value: viewer + index", state, "view: {text: '{viewer}'}")) == (2, -2)


@pytest.mark.parametrize(
    ("values", "is_proved"),
    [
        ("[1, -1]", True),
        ("'[s[a] - s[b], s[b] - s[a]]'", True),
        ("'[2 * (lead - 1) / n, (2 - lead * 2) / n]'", True),
        ("'[lead if who == a else -lead for who in players]'", True),
        ("'[n if who == mover else -n for who in players]'", True),
        ("'[total(who) - total(other(who)) for who in players]'", True),
        ("'(1, -1) if s[a] > s[b] else (0, 0) if n else (-n, n)'", True),
        ("[1, 0]", False),
        ("s", False),
        ("'[s[a] - s[b], s[a] - s[b]]'", False),
        ("'[n // 2, -n // 2]'", False),
        ("'[total(a), -total(b)]'", False),
        ("'[1 if n else 0, -1 if lead else 0]'", False),
        ("'[n if mover == a else 0, -n]'", False),
        ("'[n * n, -n]'", False),
    ],
)
def test_two_players_are_opposed_only_if_their_values_cancel(values, is_proved):
    defines = "define:\n  lead: s[a] - s[b]\n  other(w): b if w == a else a\n  total(w): sum(s[w] for i in range(n))"
    model = game("[a, b]", f"values: {values}", "s: {shape: players, domain: 0..9, start: [5, 2]}", defines)
    assert model.traits.opposed == is_proved == (sum(payoffs(model)) == 0 and is_proved)


def test_an_evaluation_gives_a_number_for_each_player():
    model = game(rest="evaluations: {all: '[n, 2, 3]', one: n}")
    assert (model.estimates(model.initial), model.evaluate(model.initial)) == ((0, 2, 3), 0)
    with pytest.raises(SpecError, match="a number for each of the 3 players"):
        model.estimates(model.initial, model.evaluations["one"])


def test_visible_is_asked_of_each_element_in_each_position():
    state = "g: {shape: [2, players], domain: 0..1, start: 1, visible: 'sees(viewer, index) or n > 1'}"
    model = game(state=state, rest="define:\n  sees(who, cell): cell == (1, who)")
    start, _, later = after(model, "go go")
    assert model.seen_by(start, 1) == {"n": 0, "g": ((UNSEEN,) * 3, (UNSEEN, 1, UNSEEN))}
    assert model.seen_by(later, 1)["g"] == ((1, 1, 1), (1, 1, 1))
    assert not game(state="x: {domain: bool, start: true, visible: true}").traits.hidden


def tree_of(model):
    """The histories, those that have ended, and the information sets."""
    nodes, ends, sets, numbers = count(), count(), set(), {}

    def visit(position, known):
        next(nodes)
        moves, decider = model.actions(position), None if model.weights(position) else position.mover
        if not moves:
            next(ends)
        elif decider is not None:
            sets.add(known[decider])
        for move in moves:
            steps = ((k, p == decider and str(move), model.observation(move.after, p)) for p, k in enumerate(known))
            visit(move.after, [numbers.setdefault(step, len(numbers)) for step in steps])

    visit(model.initial, [-1 - player for player in range(len(model.players))])
    return next(nodes), next(ends), len(sets)


@pytest.mark.parametrize(
    ("name", "params", "counts"),
    [
        ("kuhn", {}, (58, 30, 12)),
        ("kuhn", {"seats": 3}, (617, 312, 48)),
        ("leduc", {}, (9457, 5520, 936)),
        ("goofspiel", {"open_bids": False, "shuffled": False}, (1077, 576, 162)),
        ("goofspiel", {"open_bids": False, "cards": 3}, (418, 216, 90)),
        ("goofspiel", {"cards": 3}, (418, 216, 114)),
    ],
)
def test_the_bundled_games_have_the_trees_of_openspiels(name, params, counts):
    assert tree_of(modeling.load(name, params)) == counts


def test_whist_follows_suit_and_trumps():
    model = modeling.load("whist", {"ranks": 2})
    deal = ", ".join(f"deal {who}" for who in model.players * 2)
    assert list(map(str, model.actions(after(model, f"{deal}, AS")[-1]))) == ["KS"]
    assert model.payoffs(after(model, f"{deal}, AS, KS, AH, KC, AC, KH, AD, KD")[-1]) == (0, 0, 0, 0)
    assert model.payoffs(after(model, f"{deal}, AS, KS, AH, KH, AC, KC, AD, KD")[-1]) == (2, -2, 2, -2)


def test_ludo_sends_a_man_back_but_not_from_a_starting_square():
    model = modeling.load("ludo", {"seats": 2, "men": 1})
    chase = "roll 6, 0-1, roll 6, 1-7, roll 6, 7-13, roll 6, 13-19, roll 5, 19-24, roll 6, 0-1"
    assert after(model, f"{chase}, roll 1, 1-2, roll 4, 24-28")[-1].values[0] == ((28,), (0,))
    assert after(model, f"{chase}, roll 6, 1-7, roll 1, 7-8, roll 3, 24-27")[-1].values[0] == ((27,), (8,))
    assert after(model, "roll 5, pass")[-1].mover == 1


def test_a_player_is_told_why_a_move_is_illegal_only_if_it_could_know():
    rules = "  bet: {when: 'card[mover] > 1', do: 'did[mover] = paid'}\n  peek: {when: 'card[opponent] > 5'}"
    model = modeling.loads(f"extends: kuhn\nmoves:\n{rules}")
    deals = [after(model, f"deal p 1, deal q {card}")[-1] for card in (2, 3)]
    assert "the `when` of the rule 'bet' does not hold" in str(why_illegal_to_mover(model, deals[0], "bet"))
    for label in ("peek", "deal q 3"):
        told = {str(why_illegal_to_mover(model, position, label)) for position in deals}
        assert told == {f"'{label}' is illegal\n  the legal moves are: pass"}


def test_a_fault_can_be_told_without_the_state():
    model = modeling.loads("extends: kuhn\nmoves:\n  bet: {do: 'card[opponent] += 70'}")
    with pytest.raises(SpecError, match="72") as caught:
        after(model, "deal p 1, deal q 2, pass")
    assert "72" not in (told := str(discreet(caught.value))) and "deal" not in told and "<spec>:3" in told
