"""The assignments that one would have to try without any reasoning."""

import math

import numpy as np

from modeling import limits
from modeling.constraints.flat import FlatModel
from modeling.errors import SpecError
from solvers.constraint.permutations import permutations
from solvers.constraint.presolve.cliques import with_cliques


def candidates(flat: FlatModel) -> int:
    """n! for each permutation of n variables, (n - 1)! for each tour, and the domain's size for every other."""
    sizes = (flat.high - flat.low + 1)[: flat.decisions]
    for variable, values in flat.listed.items():
        if variable < flat.decisions:
            sizes[variable] = len(values)
    # Disequalities count as a permutation only if they make the whole model one.
    merged = (each for each in permutations(with_cliques(flat)) if len(each.variables) == flat.decisions)
    for permutation in permutations(flat) or merged:
        sizes[permutation.variables] = (np.arange(len(permutation.variables)) + (not permutation.is_tour)).clip(min=1)
    if np.log10(sizes).sum() > limits.CANDIDATE_DIGITS:
        raise SpecError(f"the number of candidates has more digits than the limit of {limits.CANDIDATE_DIGITS:,}")
    return math.prod(sizes.tolist())
