"""OpenSpiel's playouts. A tree search of one simulation keeps the whole loop in C++."""

import random

import pyspiel

from benchmarks.speed import textbook
from benchmarks.speed.worker import Measurement, Stopwatch

NAMES = {"tictactoe": "tic_tac_toe", "connect4": "connect_four"}
SAMPLE = 500  # games that are played again from Python, untimed, for their length


def playouts(spec: str, games: int) -> Measurement:
    game = pyspiel.load_game(NAMES.get(spec, spec))
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(games, 0), 2.0, 1, 1000, False, 0, False)
    start = game.new_initial_state()
    if start.is_chance_node():  # the search crashes on such a root, so every game has the same opening roll
        start.apply_action(start.legal_actions()[0])
    with (watch := Stopwatch()):
        bot.mcts_search(start)
    random.seed(0)
    mean_length = sum(_random_length(game.new_initial_state()) for _ in range(SAMPLE)) / SAMPLE
    return Measurement(watch.seconds, units=games, note=f"{mean_length:.1f} moves a game")


class _ConnectFour:
    """Its Python API as a `Game`. Only `value` costs a call more than a search written for OpenSpiel would."""

    initial = pyspiel.load_game("connect_four").new_initial_state()
    mover = staticmethod(pyspiel.State.current_player)
    actions = staticmethod(pyspiel.State.legal_actions)
    result = staticmethod(pyspiel.State.child)

    def value(self, state: pyspiel.State) -> float | None:
        return state.player_return(0) if state.is_terminal() else None


def plain_alphabeta(depth: int) -> Measurement:
    return textbook.measured_alphabeta(_ConnectFour(), depth)


def _random_length(state: pyspiel.State) -> int:
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(random.choices(*zip(*state.chance_outcomes(), strict=True))[0])
        else:
            state.apply_action(random.choice(state.legal_actions()))
    return len(state.history())
