"""Queenside's engines for hidden state, on the bundled Leduc."""

import modeling
import solvers
from benchmarks.speed.sides.library import warmed
from benchmarks.speed.worker import Measurement, Stopwatch


@warmed
def cfr(exploitability: float) -> Measurement:
    """The time includes building the tree, and every measurement of the exploitability on the way."""
    result = solvers.solve(modeling.load("leduc"), f"cfr:exploitability={exploitability}")
    note = f"{result.stats['iterations']} iterations"
    return Measurement(result.stats["seconds"], result.exploitability <= exploitability, note=note)


@warmed
def ismcts(simulations: int, searches: int) -> Measurement:
    """The first decision, with the time of the whole call."""
    model, watch = modeling.load("leduc"), Stopwatch()
    for seed in range(searches):
        with watch:
            solvers.solve(model, f"ismcts:simulations={simulations}", moves=["deal 3", "deal 1"], seed=seed)
    return Measurement(watch.seconds, units=simulations * searches)
