"""OpenSpiel's CFR+ and information set search, both in C++, on its own Leduc."""

import pyspiel

from benchmarks.speed.worker import Measurement, Stopwatch

CHECK_EVERY = 10  # iterations. Measuring the exploitability is not timed.


def cfr(exploitability: float) -> Measurement:
    game, iterations = pyspiel.load_game("leduc_poker"), 0
    with (watch := Stopwatch()):
        solver = pyspiel.CFRPlusSolver(game)
    while not iterations or pyspiel.exploitability(game, solver.average_policy()) > exploitability:
        with watch:
            for _ in range(CHECK_EVERY):
                solver.evaluate_and_update_policy()
        iterations += CHECK_EVERY
    return Measurement(watch.seconds, True, note=f"{iterations} iterations")


def ismcts(simulations: int, searches: int) -> Measurement:
    state, watch = pyspiel.load_game("leduc_poker").new_initial_state(), Stopwatch()
    state.apply_action(2)
    state.apply_action(0)
    for seed in range(searches):
        evaluator, choice = pyspiel.RandomRolloutEvaluator(1, seed), pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
        bot = pyspiel.ISMCTSBot(seed, evaluator, 1.4 * 13, simulations, -1, choice, False, False)
        with watch:
            bot.step(state)
    return Measurement(watch.seconds, units=simulations * searches)
