"""Queenside's engines for hidden state, on the bundled Leduc."""

import modeling
import solvers
from benchmarks.speed.sides.library import warmed
from benchmarks.speed.worker import Measurement


@warmed
def cfr(exploitability: float) -> Measurement:
    """The time includes building the tree, and every measurement of the exploitability on the way."""
    result = solvers.solve(modeling.load("leduc"), f"cfr:exploitability={exploitability}")
    note = f"{result.stats['iterations']} iterations"
    return Measurement(result.stats["seconds"], result.exploitability <= exploitability, note=note)


@warmed
def ismcts(simulations: int, searches: int) -> Measurement:
    """The first decision. Each search makes its tables and finds its histories anew."""
    model, backend = modeling.load("leduc"), f"ismcts:simulations={simulations}"
    results = [solvers.solve(model, backend, moves=["deal 3", "deal 1"], seed=seed) for seed in range(searches)]
    return Measurement(sum(result.stats["seconds"] for result in results), units=simulations * searches)
