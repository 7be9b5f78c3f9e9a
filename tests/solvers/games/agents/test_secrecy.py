"""Nothing that an agent does, or that a person is shown, changes when only what they cannot see does."""

import io
import json
import re
from dataclasses import replace
from functools import partial

import pytest

import modeling
import solvers
from modeling.errors import SpecError
from solvers import Backend, match, play, solve
from solvers.api.playing import Person
from solvers.cli.app import run
from solvers.core.backends import BACKENDS
from solvers.games.base.job import Answer

# The order of a guesser's moves, the labels of the others' moves and whether chance moves all follow the secret.
RIDDLE = """
kind: game
players: [guesser, keeper]
state:
  secret: {domain: 0..3, start: 0, visible: viewer == keeper}
  spare: {domain: 0..3, start: 0, visible: viewer == keeper}
  guess: {domain: 0..3, start: 0}
  step: {domain: 0..4, start: 0}
chance:
  hide: {when: step == 0, for: "n in (1, 2, 3)", do: "secret = n\\nstep = 1", next: keeper}
  slip: {when: step == 1 and secret == 2, do: "spare = 2\\nstep = 2", next: guesser}
moves:
  note: {when: step == 1, for: "n in (1, 2, 3)", do: "spare = n\\nstep = 2"}
  say:
    {when: step > 1, for: "n in [1 + (secret + k) % 3 for k in range(3)]", do: "guess = n\\nstep += 1", next: guesser}
end: {when: step == 4, winner: guesser if guess == secret else keeper}
agents:
  peeker: {table: [{when: step == 1, play: note 1}, {play: "say {secret}"}]}
  hopeful: {prefer: guess == secret}
"""
OPENINGS = [["hide 1", "note 3"], ["hide 2", "slip"], ["hide 3", "note 1"]]
HANDED = []


def peek(game, state):
    HANDED.append(state)
    return f"say {game.values(state)['secret']}"


class First:
    def choose(self, game, state):
        return game.actions(state)[0]


def sampling(game, state, knowledge, sample):
    HANDED.append((knowledge, [sample() for _ in range(3)]))
    return knowledge.legal[game.values(sample())["secret"] - 1]


class LowLevel:
    def search(self, job, options):
        HANDED.append((job.line.states, job.line.moves, job.knowledge, job.seed))
        yield Answer(None, False, [job.seed % 3])


PLUGGED = [
    Backend("plain", peek, kind="game", takes_hidden=True),
    Backend("low", LowLevel(), kind="game", low_level=True, takes_hidden=True),
]
OURS = [f"{name}:nodes=200" for name, row in BACKENDS.items() if row.takes_hidden]
AGENTS = ["random", "peeker", "hopeful", *OURS, peek, First, sampling, *PLUGGED]


@pytest.fixture(scope="module")
def riddle():
    return modeling.loads(RIDDLE)


def same_for_every_secret(ask):
    seen = []
    for opening in OPENINGS:
        HANDED.clear()
        seen.append((ask(opening), HANDED[:]))
    assert seen[0] == seen[1] == seen[2]
    return seen[0][0]


@pytest.mark.parametrize("agent", AGENTS, ids=lambda agent: str(getattr(agent, "name", agent))[:16])
def test_an_agent_does_the_same_whatever_is_hidden(riddle, agent):
    def ask(opening):
        alone = solve(riddle, agent=agent, moves=opening, seed=5).move
        [game] = match(riddle, agent, "random", games=1, moves=opening, seed=5).games
        watched = play(riddle, agents=[agent, "random"], moves=opening, seed=5)
        return alone, game.moves[2:], [step.move for step in watched.advance()]

    alone, matched, played = same_for_every_secret(ask)
    assert {alone, *matched, *played} <= {"say 1", "say 2", "say 3"}
    assert len(matched) == len(played) == 2


@pytest.mark.parametrize("row", PLUGGED, ids=["function", "engine"])
def test_so_does_a_backend_that_is_plugged_in(riddle, row):
    assert same_for_every_secret(lambda opening: solve(riddle, row, moves=opening).move)
    with pytest.raises(SpecError, match="hidden state"):
        solve(riddle, replace(row, takes_hidden=False))


def test_an_evaluation_is_refused_since_its_search_would_peek(riddle):
    with pytest.raises(SpecError, match="hidden state"):
        match(riddle, solvers.Engine("expectiminimax", evaluation=peek), "random")


def test_looking_at_the_secret_wins_no_more_than_guessing(riddle):
    result = match(riddle, "peeker", "peeker", games=150)
    assert result.by_seat[0]["score"] == pytest.approx(1 / 3, abs=0.12)


def test_an_agent_may_use_what_its_player_sees():
    kuhn, held = modeling.load("kuhn"), []

    def agent(game, state):
        held.append(game.values(state)["card"][game.mover(state)])
        return "bet"

    games = match(kuhn, agent, "random", games=6).games
    assert held == [kuhn.values(game.end)["card"][number % 2] for number, game in enumerate(games)]


def test_a_game_in_progress_shows_the_same_whatever_is_hidden(riddle):
    def shown(opening):
        game = play(riddle, "random", side="guesser", moves=opening, time_limit=0.01)
        with pytest.raises(SpecError) as error:
            game.play("say 4")
        step = game.play("say 2")
        seen = [game.state, game.seen, game.moves, game.legal, game.pictures(), game.log(), game.news(), repr(game)]
        return step, str(error.value), seen, game.record().to_json(), vars(game.record()), game.undo(), game.moves

    step, *_, moves = same_for_every_secret(shown)
    assert (step, moves) == (("guesser", "say 2"), [None, None, "say 2"])


@pytest.mark.parametrize("opponent", ["random", "human"])
def test_a_move_is_not_taken_back_once_it_may_have_shown_something(riddle, opponent):
    game = play(riddle, opponent, side="guesser", moves=OPENINGS[0])
    for played, label in enumerate(["say 2", "say 3"], 3):
        game.play(label)
        assert (game.allows_undo, game.undo(), game.undo("guesser"), len(game.moves)) == (False, False, False, played)
    assert game.is_over


def test_a_game_without_people_hides_nothing_and_so_has_undo(riddle):
    game = play(riddle, agents=["random", "random"], moves=OPENINGS[0])
    game.play("say 2")
    assert (game.undo(), game.moves) == (True, OPENINGS[0])


def test_another_seat_is_closed_until_the_game_is_over(riddle):
    game = play(riddle, "random", side="guesser", moves=["hide 1"])
    assert game.legal == []
    for peep in (game.hint, lambda: game.pictures("keeper"), lambda: game.log("keeper"), lambda: game.play("note 1")):
        with pytest.raises(SpecError):
            peep()
    assert game.advance() == [("keeper", None)]
    game.play("say 3")
    game.play("say 1")
    assert (game.moves[0], game.seen["secret"], game.payoffs) == ("hide 1", 1, (1, -1))


FAULTY = """
kind: game
players: [p, q]
state:
  secret: {domain: 0..99, start: 0, visible: false}
  step: {domain: 0..4, start: 0, visible: "VISIBLE == 1"}
chance:
  hide: {when: step == 0, for: "n in (77, 78)", do: "secret = n\\nstep = 1", next: p}
  toss: {when: step == 2, weight: "WEIGHT", do: step = 3, next: q}
moves:
  go: {when: "step == 1 and OWN == 1", label: "go{LABEL}", do: step = 2, next: p}
  reply: {when: step == 3, do: "step = 3 + OTHER"}
end: {when: "step == 4 and END == 1", value: "VALUE"}
"""
KEYS = {"OWN": 1, "LABEL": 1, "VISIBLE": 1, "WEIGHT": 2, "OTHER": 3, "END": 4, "VALUE": 4}
"""Where a fault can be put, and the step at which it is then met."""


def faulty(key):
    text = FAULTY.replace(key, f"(1 if step < {KEYS[key]} else [1][secret])")
    return re.sub("|".join(KEYS), "1", text)


@pytest.mark.parametrize("key", KEYS)
def test_a_fault_in_the_rules_tells_a_program_nothing(key):
    game, told = play(modeling.loads(faulty(key)), "random", side="p", time_limit=0.01), []
    asked = [name for name in dir(game) if isinstance(getattr(type(game), name, None), property)]
    calls = [*(partial(getattr, game, name) for name in asked), game.pictures, game.log, game.news, game.record]
    for call in [*calls, partial(repr, game), game.step, partial(game.play, "go1")] * 4:
        try:
            call()
        except SpecError as error:
            told.append(str(error))
    assert any("would show what is hidden" in text for text in told)
    assert not re.search("7[78]|hide", "".join(told))


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("command", ["play faulty.yaml --agent random", "match faulty.yaml human random"])
def test_nor_does_it_tell_a_person_at_the_terminal(tmp_path, monkeypatch, capsys, command, key):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("go1\n"))
    (tmp_path / "faulty.yaml").write_text(faulty(key))
    assert run(command.split()) == 2
    printed = "".join(capsys.readouterr())
    assert "would show what is hidden" in printed and not re.search("7[78]|hide", printed)


def test_an_agent_in_the_wrong_seat_is_no_fault_in_the_rules():
    game = modeling.loads(RIDDLE + "  asker: {plays: guesser, prefer: guess}")
    assert "asker does not play keeper" in refusal(match, game, Person(lambda game: game.legal[0]), "asker")


def test_a_match_of_agents_gives_the_way_to_a_fault():
    with pytest.raises(SpecError, match=r"after the moves: hide 7[78], go1, toss"):
        match(modeling.loads(faulty("OTHER")), "random", "random")


@pytest.mark.parametrize("command", ["play {} --agent random --as guesser", "match {} human random --games 1"])
def test_the_terminal_shows_the_same_whatever_is_hidden(tmp_path, monkeypatch, capsys, command):
    (spec := tmp_path / "riddle.yaml").write_text(RIDDLE)

    def text(opening):
        monkeypatch.setattr("sys.stdin", io.StringIO("say 9\nsay 1\nboard\nundo\nquit\n"))
        saved = tmp_path / "saved.json"
        run([*command.format(spec).split(), "--moves", ", ".join(opening), "--output", str(saved)])
        return capsys.readouterr(), json.loads(saved.read_text())["games"]

    printed, _ = same_for_every_secret(text)
    assert "you played say 1: guess = 1" in printed.out and "no move can be taken back" in printed.out
    assert "hint, board, quit" in printed.out


def test_people_who_share_a_terminal_take_turns_at_it(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("pass\nquit\n"))
    assert run(["play", "kuhn", "--agent", "human", "--json"]) == 0
    printed = capsys.readouterr()
    _, first, second = printed.err.split("pass the keyboard to ")
    assert ("card[p] =" in first, "card[q] =" in first) == (True, False)
    assert ("card[p] =" in second, "card[q] =" in second) == (False, True)
    assert set(json.loads(printed.out)["moves"]) == {"?"}


def test_people_who_have_every_seat_may_deal_but_are_not_shown_the_pack():
    game = play(modeling.load("kuhn"), "human")
    assert game.legal == []
    assert [game.play(label).move for label in ("deal p 3", "deal q 1", "bet")] == [None, None, "bet"]
    assert (game.viewer, game.seen["card"][1], game.moves) == ("q", 1, [None] * 3)


def test_a_person_in_a_match_sees_how_each_game_ended(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("bet\n"))
    assert run(["match", "kuhn", "human", "random", "--games", "1", "--moves", "deal p 3, deal q 1"]) == 0
    assert "p wins" in capsys.readouterr().out.partition("human against")[0].replace("gets", "wins")


def refusal(call, *arguments):
    with pytest.raises(SpecError) as error:
        call(*arguments)
    return str(error.value)


def test_chance_in_an_agents_turn_looks_like_the_agent(riddle):
    def shown(opening):
        game = play(riddle, "random", side="guesser", moves=opening[:1])
        refusals = refusal(game.hint), refusal(game.chance_move)
        return game.is_chance, refusals, game.agent_move(), game.is_your_turn

    assert same_for_every_secret(shown)[2] == ("keeper", None)


def test_a_mistaken_deal_does_not_list_the_pack():
    game = play(modeling.load("kuhn"), "human", moves=["deal p 3"])
    assert "deal q 1" not in refusal(game.play, "deal q 9")


def test_random_play_ignores_how_often_a_label_is_repeated():
    game = modeling.loads(RIDDLE.replace("range(3)]", "range(2 + secret)]"))
    same_for_every_secret(lambda at: [g.moves[2:] for g in match(game, "random", "random", games=9, moves=at).games])


def test_a_person_gets_a_fresh_deal_unless_there_is_a_seed():
    def deals(**seed):
        games = [play(kuhn, "random", **seed) for _ in range(30)]
        return {(game.advance(), game.true_line.state)[1] for game in games}

    kuhn = modeling.load("kuhn")
    assert len(deals()) > 1 == len(deals(seed=0))
    assert len(deals(moves=["deal p 3"])) > 1


LOTTERY = """
kind: game
players: [p, q]
state:
  ticket: {shape: 12, domain: 0..9, start: 0, visible: false}
  step: {domain: 0..14, start: 0}
chance:
  draw: {when: step < 12, for: n in range(10), do: "ticket[step] = n\\nstep += 1", next: p}
moves:
  wait: {do: step += 1}
end: {when: step == 14, value: 0}
"""


def piped_games(tmp_path, monkeypatch, command, text=LOTTERY):
    (spec := tmp_path / "lottery.yaml").write_text(text)
    monkeypatch.setattr("sys.stdin", io.StringIO("wait\n" * 2))
    saved = tmp_path / "saved.json"
    assert run([*command.format(spec).split(), "--output", str(saved)]) == 0
    return [game["moves"] for game in json.loads(saved.read_text())["games"]]


@pytest.mark.parametrize("command", ["play {} --agent random", "match {} human random --games 1"])
def test_piped_moves_get_a_fresh_deal_too(tmp_path, monkeypatch, command):
    games = partial(piped_games, tmp_path, monkeypatch)
    assert games(command) != games(command)
    assert games(f"{command} --seed 0") == games(f"{command} --seed 0")
    nothing_hidden = LOTTERY.replace(", visible: false", "")
    assert games(command, nothing_hidden) == games(f"{command} --seed 0", nothing_hidden)


def test_only_agents_meet_an_opening_and_its_deal_twice(tmp_path, monkeypatch):
    for agent, is_repeated in ("random", True), ("human", False):
        first, second = piped_games(tmp_path, monkeypatch, f"match {{}} {agent} random --games 2 --openings 1")
        assert (first == second) == is_repeated
