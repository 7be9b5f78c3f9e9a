"""The same question put to several backends, formulations or specs, side by side."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, fields, replace
from typing import Any

from modeling.errors import SpecError
from modeling.meter import Stopped
from modeling.rules.traits import traits_of
from solvers.api.agreement import agreement
from solvers.api.solving import answer, options_of
from solvers.api.sweeps import Loader, Sweep, model_at, point_in, sweep_points
from solvers.api.user_code import backend_of, resolved
from solvers.constraint.collector import WrongSolution
from solvers.core.backends import Backend
from solvers.core.budget import Budget
from solvers.core.display import Displayable
from solvers.core.foreign import UserCodeError, name_of
from solvers.core.inputs import Kind, is_spec, kind_of
from solvers.core.question import Question, instance_of
from solvers.core.refusals import refusal
from solvers.core.registry import known_backends, split_backends
from solvers.core.result import NOT_IN_JSON, Result
from solvers.core.saved import RESULT_VERSION
from solvers.native.twins import would_run_faster

UNASKED_SECONDS = 10.0
"""The time limit of a run when no backends are named, since some that apply would never finish."""

_BRIEF = 5.0  # seconds of search, of which an engine's start as Python may be a large part
_FAMILIES = {"constraints": "constraint", "search": "search", "game": "game"}


@dataclass(kw_only=True, repr=False)
class Run(Result):
    """A result, and what it is the result of."""

    spec: str
    params: dict[str, Any]
    """The point of the sweep."""
    formulation: str | None = None
    heuristic: str | None = None
    evaluation: str | None = None
    refused: str | None = None
    """Why the backend could not be applied. The status is then `unknown`."""
    error: Exception | None = field(default=None, compare=False, metadata=NOT_IN_JSON)

    @property
    def outcome(self) -> str:
        """The status, or why there is none."""
        if isinstance(self.error, WrongSolution):
            return "wrong"
        return "failed" if isinstance(self.error, UserCodeError) else "refused" if self.refused else self.status

    @property
    def variant(self) -> str:
        return " ".join(filter(None, (self.formulation, self.heuristic, self.evaluation)))

    @property
    def name(self) -> str:
        point = " ".join(f"{name}={value}" for name, value in self.params.items())
        return " ".join(filter(None, (self.backend, self.variant, "on", self.spec, point)))


@dataclass(frozen=True)
class Comparison(Displayable):
    runs: list[Run]
    disagreements: list[str]
    compared: int
    """How many of the answers were held against another, where at least one of the two is proved."""

    @property
    def agree(self) -> bool | None:
        """Whether no run contradicts what another has proved. None if no two answers could be compared."""
        return False if self.disagreements else True if self.compared else None

    def to_json(self) -> dict[str, Any]:
        verdict = {} if self.agree is None else {"agree": self.agree}
        found = {"compared": self.compared, "disagreements": self.disagreements}
        return {"version": RESULT_VERSION, **verdict, **found, "runs": [run.to_json() for run in self.runs]}


@dataclass(frozen=True)
class Contest:
    """What is to be compared. Every combination that makes sense is one run."""

    subjects: Sequence[Any]
    question: Question
    backends: Sequence[Any]
    formulations: Sequence[str]
    heuristics: Sequence[Any]
    evaluations: Sequence[Any]
    points: list[dict[str, Any]]
    model_at: Loader

    @property
    def time_limit(self) -> float | None:
        return self.question.time_limit

    @property
    def variants(self) -> dict[str, Sequence[Any]]:
        return {"formulation": self.formulations, "heuristic": self.heuristics, "evaluation": self.evaluations}


def compare(
    models: Any,
    backends: Any = (),
    *,
    formulations: Sequence[str] = (),
    heuristics: Sequence[Any] = (),
    evaluations: Sequence[Any] = (),
    sweep: Sweep | None = None,
    loader: Loader = model_at,
    **options: Any,
) -> Comparison:
    """Run a model, or each of a list, on each backend. A model may also be given by its path or bundled name.

    Backends, heuristics and evaluations are names, or functions and objects of your own.
    `sweep` maps a param to its values. `time_limit` is for each run. The other keywords are those of `solve`.
    `loader(subject, params)` gives the model at a point of the sweep.
    A run that times out or does not apply is kept, with the status `unknown`.
    """
    subjects = models if isinstance(models, list | tuple) else [models]
    if not subjects:
        raise SpecError("there are no models to compare")
    instance_of("a function", Callable)("loader", loader)
    named = split_backends(backends) if isinstance(backends, str) else _names(backends)
    question = Question.of("compare", options)
    variants = _names(formulations), _names(heuristics), _names(evaluations)
    contest, budget = Contest(subjects, question, named, *variants, sweep_points(sweep), loader), question.spending()
    budget.seconds = None  # the limit is for each run
    return budget.supervise(lambda: _hold(contest, budget))


def _names(given: Any) -> Sequence[Any]:
    if isinstance(given, str):
        return [name.strip() for name in given.split(",")]
    return [] if given is None else list(given) if isinstance(given, Iterable) else [given]


def _hold(contest: Contest, budget: Budget) -> Comparison:
    for given in contest.backends:
        options_of(*backend_of(given))
    for given in (*contest.heuristics, *contest.evaluations):
        resolved(given)
    points = contest.points
    workers = contest.question.workers or 1  # so that times can be compared, a run has one core unless given more
    threads = workers if len(points) > 1 else 1
    contest = replace(contest, question=replace(contest.question, workers=workers // threads))
    done: list[tuple[Run, Any, Budget]] = []

    def at(point: dict[str, Any]) -> list[Run]:
        entries = [entry for subject in contest.subjects for entry in _entries(subject, point, contest, budget)]
        for run, backend in entries:
            budget.note = run.name
            if run.model is not None and not run.refused and not budget.exhausted():
                done.append((run, backend, _fill_in(run, backend, contest, budget)))
            budget.fraction = (budget.fraction or 0) + 1 / len(entries) / len(points)
        return [run for run, _ in entries]

    def supervised(point: dict[str, Any]) -> list[Run]:
        """A supervised thread has the deep stack that engines need."""
        try:
            return [] if budget.exhausted() else Budget().supervise(lambda: at(point))
        except BaseException:
            budget.stop()
            raise

    with ThreadPoolExecutor(threads) as pool:
        rounds = list(pool.map(supervised, points))
    for run, backend, spent in done:
        if would_run_faster(spent):
            _time_again(run, backend, contest, budget)
    return _judged(rounds)


def _time_again(run: Run, backend: Any, contest: Contest, budget: Budget) -> None:
    """An engine starts as Python and goes on as machine code, which would count against the runs that came first."""
    if float(run.stats.get("seconds", _BRIEF)) < _BRIEF and not (run.question.on_solution or budget.exhausted()):
        budget.note, again = run.name, replace(run)
        _fill_in(again, backend, contest, budget)
        if not budget.exhausted():
            vars(run).update(vars(again))


def _judged(rounds: list[list[Run]]) -> Comparison:
    runs = [run for rivals in rounds for run in rivals]
    error = runs[0].error if runs and all(run.refused == runs[0].refused for run in runs) else None
    if isinstance(error, SpecError) and not isinstance(error, UserCodeError):
        raise error  # what every run says alike is a mistake in the spec or the options
    wrong = [f"{run.name}: {run.error}" for run in runs if isinstance(run.error, WrongSolution)]
    found = [agreement((run.name, run) for run in rivals) for rivals in rounds]
    clashes = [text for point in found for text in point.contradictions]
    return Comparison(runs, wrong + clashes, sum(point.compared for point in found))


def _entries(subject: Any, point: dict[str, Any], contest: Contest, budget: Budget) -> Iterator[tuple[Run, Any]]:
    """The runs of one subject at one point of the sweep, still without their answers, and the backend of each."""
    blank = Run(status="unknown", backend="none", spec=_name_of(subject), params=point)
    try:
        with budget.portion(contest.time_limit) as portion:
            model = portion.abandoning(lambda: contest.model_at(subject, point))
    except Stopped:
        yield replace(blank, note="stopped while loading"), None
        return
    except SpecError as error:
        if point == contest.points[0]:
            raise
        yield replace(blank, refused=_in_short(error)), None
        return
    _check_suits(kind_of(model), contest)
    blank = replace(blank, model=model, params=point_in(model, point))
    for given in contest.backends or _usual_backends(model, contest):
        backend = backend_of(given)[0]
        blank = replace(blank, backend=given if isinstance(given, str) else backend.name)
        for variant in _variants(backend, kind_of(model), contest):
            question = replace(contest.question, **variant)
            refused = refusal(backend, model, question)
            if contest.backends or not refused:
                names: dict[str, Any] = {key: name_of(choice) for key, choice in variant.items()}
                yield replace(blank, question=question, refused=refused, stats={}, **names), given


def _check_suits(kind: Kind, contest: Contest) -> None:
    for key, choices in contest.variants.items():
        for choice in choices or [None]:
            replace(contest.question, **{key: choice}).check_suits(kind)


def _usual_backends(model: object, contest: Contest) -> list[str]:
    kind = kind_of(model)
    families = ("search", "local") if kind == "constraints" and contest.formulations else (_FAMILIES[kind],)
    usual = (backend for backend in known_backends().values() if backend.family in (*families, "own"))
    usual = (backend for backend in usual if backend.uses_evaluation or not contest.evaluations)
    if kind == "game" and not traits_of(model).hidden:  # those for hidden state would only be slow
        usual = (backend for backend in usual if backend.family == "own" or not backend.takes_hidden)
    return [backend.name for backend in usual if not (contest.question.enumerates and backend.counts_slowly)]


def _variants(backend: Backend, kind: str, contest: Contest) -> list[dict[str, Any]]:
    """A backend runs once for each formulation, heuristic or evaluation that could make a difference to it."""
    uses = {
        "formulation": kind == "constraints" and bool(backend.formulations),
        "heuristic": backend.uses_heuristic,
        "evaluation": backend.uses_evaluation,
    }
    return [{key: choice} for key, choices in contest.variants.items() if uses[key] for choice in choices] or [{}]


def _fill_in(run: Run, backend: Any, contest: Contest, budget: Budget) -> Budget:
    """Gives the portion that it spent."""
    seconds = contest.time_limit if contest.backends or contest.time_limit else UNASKED_SECONDS
    try:
        with budget.portion(seconds) as portion:
            result = answer(run.model, backend, run.question, portion)
    except SpecError as error:
        run.error, run.refused = error, _in_short(error)
    except WrongSolution as error:
        run.error, run.note = error, str(error)
    else:
        for shared in fields(Result):
            setattr(run, shared.name, getattr(result, shared.name))
    return portion


def _in_short(error: SpecError) -> str:
    return f"{error.place}: {error.message}" if error.place else error.message


def _name_of(subject: Any) -> str:
    if isinstance(subject, str | os.PathLike):
        return os.fspath(subject)
    if isinstance(subject, Mapping):
        return str(subject.get("name", "<spec>"))
    return str(subject.spec.name or subject.spec.place.source.name) if is_spec(subject) else type(subject).__name__
