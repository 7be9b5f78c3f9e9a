"""Generated constraint specs, on every complete backend, against brute force."""

from random import Random

import modeling
import solvers
from modeling.constraints.symmetry import generators_of, orbit
from modeling.expressions.values import TooLarge, to_json
from solvers.constraint.collector import as_json
from tests.deep.campaign import campaign
from tests.modeling.constraints.random_specs import brute_force, random_spec

BACKENDS = ["cpsat", "python-constraint", "backtracking"]
SEARCHES = ["bfs", "dfs", "ucs", "iddfs", "greedy", "astar", "idastar"]
LOOKING_BACK = ["learning", "learning", "learning,inference=arc,variable=input", "backjumping"]
STRATEGIES = {
    "inference": ["none", "forward", "arc", "global"],
    "variable": ["input", "smallest", "wdeg"],
    "value": ["min", "max", "random", "split"],
}


def generate(seed):
    return random_spec(Random(seed))


def check(text, seed):
    """Each constraint backend lists the solutions or finds the optimum. Other questions and backends take turns."""
    model, random = modeling.loads(text), Random(f"turns {seed}")
    strategy = ",".join(f"{option}={random.choice(values)}" for option, values in STRATEGIES.items())
    try:
        expected = brute_force(model)
        for backend in BACKENDS:
            (check_best if model.optimises else check_listing)(model, backend, expected)
        question = random.choice([check_count, check_best])
        searches = [random.choice(SEARCHES)] if question is check_best else []
        question(model, random.choice([*BACKENDS, f"backtracking:{strategy}", *searches]), expected)
        check_best(model, f"backtracking:{random.choice(LOOKING_BACK)}", expected)
        if model.spec.symmetries:
            check_classes(model, random.choice(BACKENDS), expected)
    except modeling.SpecError as error:
        if isinstance(error, TooLarge) or "table of cases" in error.message:
            return "past a limit"
        raise
    return "agreed on solutions" if expected else "agreed on none"


def check_listing(model, backend, expected):
    listed = solvers.solve(model, backend, all=True)
    wanted = sorted(str(as_json(model.assignment(codes))) for codes in expected)
    assert (sorted(map(str, listed.solutions)), listed.complete) == (wanted, True), f"{backend} --all"


def check_count(model, backend, expected):
    counted = solvers.solve(model, backend, count=True)
    assert (counted.count, counted.complete) == (len(expected), True), f"{backend} --count"


def check_best(model, backend, expected):
    best = solvers.solve(model, backend)
    assert best.status == ("unsatisfiable" if not expected else "optimal" if model.optimises else "solved"), backend
    if expected and model.optimises:
        assert best.objective == to_json((min if model.sign > 0 else max)(expected.values())), backend


def check_classes(model, backend, expected):
    """True symmetries give the number of classes, and false ones are refuted."""
    try:
        classes = {frozenset([codes, *orbit(generators_of(model), codes)]) for codes in expected}
        wanted = len(classes) if all(members <= expected.keys() for members in classes) else "refuted"
    except modeling.SpecError:
        wanted = "refuted"
    try:
        found = solvers.solve(model, backend, count=True, unique=True).count
    except modeling.SpecError as error:
        found = "refuted" if "is not a symmetry" in error.message else error
    assert found == wanted, f"{backend} --unique gave {found}, not {wanted}"


if __name__ == "__main__":
    campaign(generate, check, seeds=100_000)
