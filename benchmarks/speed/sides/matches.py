"""Queenside's matches, through its Python API."""

import modeling
import solvers
from benchmarks.speed.sides.library import warmed
from benchmarks.speed.worker import Measurement, Stopwatch


@warmed
def connect_four(games: int, simulations: int) -> Measurement:
    """The time is that of the whole call, with making the agents and summing up."""
    model, agent = modeling.load("connect4"), f"mcts:simulations={simulations}"
    with (watch := Stopwatch()):
        result = solvers.match(model, agent, agent, games=games)
    moves = sum(len(game.numbers) for game in result.games)
    return Measurement(watch.seconds, len(result.games), note=f"{moves / games:.1f} moves a game")
