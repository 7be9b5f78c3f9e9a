"""Runs a learner's loop: in batches, with pauses to measure and to save."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, cast

import numpy as np

from modeling.errors import SpecError
from modeling.limits import GAME_LENGTH
from modeling.meter import METER, Stopped
from modeling.spelling import option
from solvers.core.figures import counted
from solvers.core.files import check_writable
from solvers.core.machine import LoadableGame
from solvers.core.primitives import mix
from solvers.core.refusals import check_takes
from solvers.core.result import Result
from solvers.games.agents.base import Agent
from solvers.games.analysis.match import match
from solvers.games.base.job import GameJob
from solvers.games.base.tree import Evaluator
from solvers.learning.agent import playing
from solvers.learning.base import for_learning
from solvers.learning.examples import Examples
from solvers.learning.generators import Sparring
from solvers.learning.learners import DEFAULT_LEARNER, LEARNERS, find_learner
from solvers.learning.loop import Feedback, learn
from solvers.learning.measures import Arbitrary, Stated, duel
from solvers.learning.naming import agent_named
from solvers.learning.performers import check_turns
from solvers.learning.schedules import BATCH_SECONDS, GAMES, ByGames, ByTime, Stop
from solvers.learning.trained import Trained
from solvers.native.twins import Twin

_NO_EXAMPLES = Examples(np.zeros((0, 0), np.int64), np.zeros(0))


@dataclass(frozen=True)
class Course:
    """What `solve train` is asked for."""

    learner: str | None
    games: int | None
    out: Path
    examples: Sequence[Path] = ()
    resume: Path | None = None
    opponent: str | None = None
    test_games: int = 100
    spec: str | None = None
    """The words that name the model on a command line."""
    rival: Agent | None = None
    """The opponent, if the caller has made it. A name in a saved file never leads to the user's own code."""


@dataclass(kw_only=True, repr=False)
class Training(Result):
    games: int
    """In all, those before a resumption included."""
    games_per_second: float | None = None
    """Of learning alone."""
    file: str
    """Where the agent is saved."""
    opponent: str
    curve: list[dict[str, float]]
    """After so many `games`: the `score` against the opponent, and the figures for held-out examples."""
    weights: dict[str, float] | None = None
    """Of a weighted sum whose features are single numbers."""
    skipped: list[str] = field(default_factory=list)
    """The recorded games that could not be replayed, and why."""


def run_course(job: GameJob, course: Course) -> Training:
    check_writable(course.out)
    if course.out.resolve() in [path.resolve() for path in course.examples]:
        raise SpecError(f"{option('out')} would overwrite the examples in {course.out}")
    try:
        with METER.stopping_when(job.budget.exhausted):
            trainer = _Trainer(job, course)
    except Stopped:
        note, name = "stopped before training began", course.learner or DEFAULT_LEARNER
        nothing: dict[str, Any] = {"games": 0, "file": "", "opponent": "", "curve": []}
        return Training(status="unknown", backend=name, complete=False, note=note, **nothing)
    return trainer.run()


class _Trainer:
    """`record` always holds the state after a whole number of games, so that a resumed run repeats an unbroken one."""

    def __init__(self, job: GameJob, course: Course) -> None:
        assert job.rules.model
        self.job, self.course, self.model, self.budget = job, course, job.rules.model, job.budget
        self.record = record = self._resumed(course.resume) if course.resume else self._begun()
        kind, options = record.recipe(course.resume or course.out, job.rules)
        self.job = job = for_learning(job, kind)
        with job.but(by_turn=True).tree(evaluates=True) as tree:
            self.game = game = cast(LoadableGame, tree.game)
        if course.resume:
            self.learner = record.restored(course.resume, job.rules, game)
        else:
            self.learner = kind(job.rules, self.model, game, options, record.seed)
            record.features = kind.fingerprints(self.model, game)
            record.keep(self.learner.stored())
        self.tree = replace(tree, evaluator=self.learner.evaluator, times_by_depth=True)
        self.lessons, self.tests, self.skipped = self._examples(game)
        self._rival()
        self.seconds = 0.0
        self.schedule = self._schedule()

    def _schedule(self) -> ByGames | ByTime:
        games, done = self.course.games, self.record.games
        if games is None and self.learner.encodes(self.model):
            return ByTime(self.budget)
        if (games := GAMES if games is None else games) < done:
            message = f"{self.course.resume} has had {counted(done, 'game')} already"
            raise SpecError(message, None, f"{option('games')} counts them too")
        return ByGames(games)

    def _rival(self) -> Agent | None:
        """None if the opponent is an evaluation."""
        name = self.record.opponent
        if self.course.rival or name in ("", *self.model.evaluations):
            return self.course.rival
        try:
            return agent_named(name, self.job.rules)
        except SpecError as error:
            if not self.course.opponent:
                error.notes.append(
                    f"it was the opponent in {self.course.resume}; give it again as {option('opponent')}"
                )
            raise

    def _begun(self) -> Trained:
        name, options = find_learner(self.course.learner or DEFAULT_LEARNER, self.job.rules)
        check_takes(f"the learner {name}", self.model, any_players=LEARNERS[name].takes_any_players)
        return Trained(
            game=str(self.model.spec.name or "unnamed"),
            command=None,
            learner=f"{name}:{','.join(f'{option}={value}' for option, value in options)}",
            seed=self.job.seed,
            games=0,
            features={},
            examples=None,
            opponent=self.course.opponent or next(iter(self.model.evaluations), ""),
            curve=[],
            arrays={},
        )

    def _resumed(self, path: Path) -> Trained:
        record, course, rules = Trained.load(path), self.course, self.job.rules
        if course.learner:
            name, _, settings = course.learner.partition(":")
            asked = f"{name}:{record.learner.partition(':')[2]},{settings}"
            if not record.learner.startswith(f"{find_learner(name, rules)[0]}:") or (
                find_learner(asked, rules) != find_learner(record.learner, rules)
            ):
                raise SpecError(
                    f"{path} was trained by {record.learner}", None, f"leave out {option('learner')} to go on with it"
                )
        if course.opponent not in (None, record.opponent) or self.job.seed not in (0, record.seed):
            own = f"{option('seed')}, {record.seed}, and {option('opponent')}, {record.opponent}"
            raise SpecError(f"{path} goes on with its own {own}")
        return record

    def _examples(self, game: LoadableGame) -> tuple[Examples, Examples, list[str]]:
        read, paths, name = type(self.learner).read, self.course.examples, self.record.learner.partition(":")[0]
        if bool(read) != bool(paths):
            raise SpecError(
                f"{name} needs {option('examples', 'FILE')}"
                if read
                else f"{name} learns by playing, not from {option('examples')}"
            )
        if not read:
            return _NO_EXAMPLES, _NO_EXAMPLES, []
        with self.budget.compiling("reading examples"):
            corpus = read(paths, self.model, game, self.budget)
        lessons, tests = corpus.split(self.record.seed)
        found = sha256(lessons.positions.tobytes() + lessons.answers.tobytes()).hexdigest()[:12]
        if self.record.examples not in (None, found):
            raise SpecError(f"{self.course.resume} learned from other examples", None, "give the same files, in order")
        self.record.examples = found
        return lessons, tests, corpus.skipped

    def run(self) -> Training:
        first, testing, is_complete = self.record.games, list[float](), False
        with METER.stopping_when(None):
            for stop in self.schedule.stops(first, testing):
                is_complete = self._learn_until(stop) and stop.is_last
                if stop.tests:
                    began = self.budget.search_seconds()
                    self._measure()
                    testing.append(self.budget.search_seconds() - began)
                # An earlier file of this name is kept until there is something to put in its place.
                if self.record.games > first or is_complete or not self.course.out.exists():
                    self._save()
                if self.budget.exhausted():
                    break
        games = self.record.games - first
        has_had_its_time = isinstance(self.schedule, ByTime) and games > 0 and not self.budget.interrupted
        return self._result(games, is_complete or has_had_its_time)

    def _call(self, kernel: Callable[..., Any], *arguments: Any) -> Any:
        with self.job.machines.explaining(self.game, lambda: self.game.fault_line()[1:]):
            result = Twin(kernel, self.budget).native(*arguments)
        check_turns(self.learner.turns)
        return result

    def _learn_until(self, stop: Stop) -> bool:
        """Say whether the stop was reached."""
        loop, feedback, batch = self.learner.loop(self.tree, self.lessons), Feedback.empty(GAME_LENGTH), 1
        half_pace, reached = getattr(self.learner.options, "half_pace", 1), None
        while not (has_arrived := self._has_reached(stop)):
            began, done = self.budget.search_seconds(), self.record.games
            last = min(done + batch, stop.games)
            self._call(learn, self.tree, loop, feedback, done, last, half_pace)
            if self.budget.exhausted():
                break
            spent = self.budget.search_seconds() - began
            reached = {name: array.copy() for name, array in self.learner.stored().items()}
            if not all(np.isfinite(array).all() for array in reached.values()):
                raise SpecError("the weights grew without bound", None, "try a smaller rate, or smaller features")
            self.record.games, self.seconds, batch = last, self.seconds + spent, batch * (1 + (spent < BATCH_SECONDS))
            self.budget.fraction, self.budget.activity = self.schedule.fraction(last), "training"
            scores = [f"score {point['score']:.0%}" for point in self.record.curve[-1:] if "score" in point]
            self.budget.note = ", ".join([f"{last:,} games", *scores])
        if reached:
            self.record.keep(reached)
        return has_arrived

    def _has_reached(self, stop: Stop) -> bool:
        return self.record.games >= stop.games or self.budget.search_seconds() >= stop.seconds

    def _measure(self) -> None:
        if self.budget.exhausted() or any(point["games"] == self.record.games for point in self.record.curve):
            return
        score = {"score": self._score()} if self.course.test_games else {}
        point = {"games": self.record.games, **score, **self.learner.held_out(self.tree, self.tests, self._call)}
        if not self.budget.exhausted():
            self.record.curve.append({name: round(figure, 4) for name, figure in point.items()})

    def _score(self) -> float:
        """Every point of the curve has the same openings and dice, and none of them are those of training."""
        name, learner, seed = self.record.opponent, self.learner, mix(~self.record.seed)
        games, openings = self.course.test_games, learner.options.openings
        if rival := self._rival():
            job = GameJob(self.job.line, self.budget, seed=seed, call_time=self.job.call_time)
            own = playing("the learner", learner, f"depth={getattr(learner.options, 'depth', 1)}")
            result = match(job, lambda: [own, *[rival] * (len(self.model.players) - 1)], games, openings)
            if result.forfeits:  # a score made of them would say nothing of the learner
                self.budget.remark(f"the scores include games lost by forfeit: {result.forfeits[0]['reason']}")
            return result.score or 0.0
        game, tree = self.game, self.tree
        game.load(self.model.initial, tree.root)  # examples are posed in that slot
        evaluator: Evaluator = Arbitrary(seed)
        if node := self.model.evaluations.get(name):
            evaluator = Stated(game.formula(node), game.formula(self.model.for_all_players.get(node, node)))
        sparring = Sparring(learner.tests(tree, seed), learner.opponent(replace(tree, evaluator=evaluator)))
        return float(self._call(duel, sparring, learner.performer(tree), games))

    def _save(self) -> None:
        record, course = self.record, self.course
        words = ["--learner", record.learner, "--games", str(record.games), "--seed", str(record.seed)]
        words += [word for path in course.examples for word in ("--examples", path.name)]
        record.command = course.spec and f"solve train {course.spec} {shlex.join([*words, '--out', course.out.name])}"
        record.save(course.out)

    def _result(self, games: int, is_complete: bool) -> Training:
        record, names = self.record, list(self.model.features)
        weights = cast(list[float], record.arrays["weights"]) if "largest" in record.arrays else []
        return Training(
            status="solved",
            backend=record.learner,
            complete=is_complete,
            games=record.games,
            games_per_second=games / self.seconds if games else None,
            file=str(self.course.out),
            opponent=record.opponent or "arbitrary estimates",
            curve=record.curve,
            weights=dict(zip(names, weights, strict=True)) if weights and len(weights) == len(names) else None,
            skipped=self.skipped,
            model=self.model,
            interrupted=self.budget.interrupted,
        )
