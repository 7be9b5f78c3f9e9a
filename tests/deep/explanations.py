"""Generated flat models, on which every reason and every learned clause must hold in every solution."""

from random import Random
from unittest.mock import patch

from solvers.constraint.backtracking import network
from solvers.constraint.backtracking.clause_learning import posting
from tests.deep.campaign import campaign
from tests.solvers.constraint.backtracking.audit import audit
from tests.solvers.constraint.backtracking.knots import KNOTS, knot
from tests.solvers.constraint.flat_models import random_model, solutions


def audited(random, kind, dives):
    """With no kind, the model mixes them all. Small limits bring what large models have, such as wide domains."""
    model, widest = knot(random, kind) if kind else random_model(random), random.choice([1, 3, 1024, 1024])
    limits = random.choice([{"_PART": 2, "_LONGEST_SUM": 2}, {"_MOST_RECTANGLES": 0}])
    with patch.object(network, "widest_narrow", lambda variables: widest), patch.multiple(posting, **limits):
        return audit(model, solutions(model), random.random(), dives)


def generate(seed):
    return KNOTS[seed // 2 % len(KNOTS)] if seed % 2 else None


def check(kind, seed):
    return "learned" if audited(Random(seed), kind, dives=8)["clauses"] else "only explained"


if __name__ == "__main__":
    campaign(generate, check, seeds=20_000)
