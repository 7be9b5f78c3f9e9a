"""Each way for a user's file to come in, taken as far as the first thing that is done with it."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

import modeling
import solvers
from modeling.constraints.checker import Checker
from modeling.constraints.grounding import ground
from modeling.constraints.symmetry import generators_of, group_of
from modeling.formats.pdn import read_pdn, squares
from modeling.formats.scored import read_scored
from modeling.loading.models import model_of
from modeling.loading.params import overridden
from modeling.meter import METER, Stopped
from modeling.spec.bundled import bundled_paths
from solvers.api.auditing import audit
from solvers.api.saved import read_saved
from solvers.core.budget import Budget
from solvers.games.base.game import FullGame
from solvers.learning.agent import trained_agent
from solvers.report.scenes import painter
from solvers.scaling.checkpoint import Checkpoint
from tests.modeling.constraints.random_specs import random_spec
from tests.solvers.constraint.flat_models import GLOBALS
from tests.solvers.native.rules.generated import rule_set

SAMPLES = Path(__file__).with_name("samples")
SECONDS_AN_INPUT = 1

bundled = cache(modeling.load)


def use(model, native=GLOBALS):
    if model.kind == "constraints":
        flat = ground(model, native)
        group_of(generators_of(model), flat)
        Checker(model).verdict(model.assignment(flat.low[: flat.decisions].tolist()))
        return
    painter(model).pictures(model.values(model.initial))
    for move in model.actions(model.initial)[:2]:
        str(move)
        (model.evaluate if model.kind == "game" else model.heuristic)(move.after)
        (model.value if model.kind == "game" else model.is_goal)(move.after)


def spec(path):
    use(modeling.load(path), GLOBALS if path.stat().st_size % 2 else ())


def data(name, param, path):
    spec = bundled(name).spec
    params = overridden(spec.params, None, f"{param}={path}" if param else path, None)
    use(model_of(spec.model_copy(update={"params": params})))


def result(path):
    audit(bundled("roster"), read_saved(path, "constraints"), [], Budget(0))


def plan(path):
    audit(bundled("water_jugs"), read_saved(path, "search"), [], Budget(0))


def policy(path):
    solvers.exploitability(bundled("kuhn"), str(path))


def records(path):
    return [(record.title, [squares(move.text) for move in record.moves]) for record in read_pdn(path)]


def samples(pattern):
    return lambda: [path.read_text() for path in sorted(SAMPLES.glob(pattern))]


def short_bundled_specs():
    return [text for path in bundled_paths().values() if len(text := path.read_text()) < 2000]


class Reader(NamedTuple):
    suffix: str
    read: Callable[[Path], object]
    samples: Callable[[], list[str]]


def reader(pattern, read):
    return Reader(Path(pattern).suffix, read, samples(pattern))


READERS = {
    "spec": Reader(".yaml", spec, short_bundled_specs),
    "constraints": Reader(".yaml", spec, lambda: [random_spec(Random(seed)) for seed in range(150)]),
    "rules": Reader(".yaml", spec, lambda: [rule_set(seed) for seed in range(20)]),
    "cnf": reader("*.cnf", spec),
    "xcsp": reader("*.xml", spec),
    "yaml": reader("*.yml", partial(data, "roster", "")),
    "json": reader("params.json", partial(data, "roster", "")),
    "csv": reader("*.csv", partial(data, "roster", "wishes")),
    "jsplib": reader("*.jsp", partial(data, "jobshop", "")),
    "tsplib": reader("*.tsp", partial(data, "tsp", "")),
    "dimacs": reader("*.col", partial(data, "colouring", "")),
    "result": reader("result.json", result),
    "plan": reader("plan.json", plan),
    "checkpoint": reader("checkpoint.json", lambda path: Checkpoint(path, "a model").load()),
    "pdn": reader("*.pdn", records),
    "scored": reader("*.jsonl", lambda path: list(read_scored(path, bundled("tictactoe")))),
    "policy": reader("policy.json", policy),
    "agent": reader(
        "agent-*.json", lambda path: trained_agent("agent", path, FullGame(bundled(SAMPLES / "featured.yaml")), "")
    ),
}


def try_reading(reader, path):
    """Raises unless the file gives a result or a mistake that can be shown, or is still at work after a second."""
    deadline = time.monotonic() + SECONDS_AN_INPUT
    try:
        with suppress(Stopped), METER.stopping_when(lambda: time.monotonic() > deadline):
            reader.read(path)
    except modeling.SpecError as error:
        assert error.place or str(path) in error.message, "the mistake names neither a place nor the file"
        str(error).encode()
