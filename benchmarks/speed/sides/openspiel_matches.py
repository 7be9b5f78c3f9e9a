"""OpenSpiel's matches. Each search is one call into C++."""

import pyspiel

from benchmarks.speed.worker import Measurement, Stopwatch


def connect_four(games: int, simulations: int) -> Measurement:
    """As ours do, the bots make one playout a simulation, and pass proved results up their trees."""
    game, moves = pyspiel.load_game("connect_four"), 0
    evaluators = [pyspiel.RandomRolloutEvaluator(1, seed) for seed in range(2)]
    bots = [pyspiel.MCTSBot(game, evaluators[seed], 1.4, simulations, 1000, True, seed, False) for seed in range(2)]
    with (watch := Stopwatch()):
        for _ in range(games):
            state = game.new_initial_state()
            while not state.is_terminal():
                state.apply_action(bots[state.current_player()].step(state))
                moves += 1
    return Measurement(watch.seconds, games, note=f"{moves / games:.1f} moves a game")
