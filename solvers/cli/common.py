"""What every command that takes a spec has: its options, one budget from loading to the answer, and a way to end."""

from __future__ import annotations

import shlex
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any, NoReturn, TypeVar

import typer
from typer import Option

import modeling
from modeling.errors import SpecError
from modeling.formats.table_options import TableOptions, parse_table_options
from modeling.loading.params import parse_params
from solvers.api.running import Resources
from solvers.cli.interrupts import CTRL_C
from solvers.cli.options import Json, declared, flag
from solvers.cli.printing import Status, say, warn
from solvers.cli.progress import ProgressBar
from solvers.core.question import Question
from solvers.core.saved import RESULT_VERSION
from solvers.report.streams import as_json

if TYPE_CHECKING:
    from modeling.loading.models import Model

T = TypeVar("T")


def _for_tables(option: str, value: str, help: str) -> Any:
    return Option(flag(option), metavar=f"[NAME=]{value}", help=help)


@dataclass
class Common:
    params: Annotated[
        list[str] | None, Option("--param", "-p", metavar="NAME=VALUE", help="Replace a param. May be repeated.")
    ] = None
    data: Annotated[
        list[str] | None, Option("--data", metavar="[NAME=]FILE", help="Take params from a file. May be repeated.")
    ] = None
    data_format: Annotated[
        str | None,
        Option(
            "--data-format", metavar="FORMAT", help="For --data: yaml, json, csv, tsv, xlsx, jsplib, tsplib or dimacs."
        ),
    ] = None
    header: Annotated[list[str] | None, _for_tables("header", "yes|no", "Whether a table's first row is a header.")] = (
        None
    )
    row_labels: Annotated[
        list[str] | None, _for_tables("row_labels", "yes|no", "Whether its first column holds ids or labels.")
    ] = None
    totals: Annotated[list[str] | None, _for_tables("totals", "yes|no", "Whether it has totals to leave out.")] = None
    skip_rows: Annotated[list[str] | None, _for_tables("skip_rows", "N", "How many rows stand above it.")] = None
    decimal: Annotated[list[str] | None, _for_tables("decimal", "point|comma", "Its decimal mark.")] = None
    sheet: Annotated[list[str] | None, _for_tables("sheet", "TITLE", "Its sheet in a workbook.")] = None
    time_limit: Annotated[float | None, declared("time_limit")] = Question.time_limit
    memory: Annotated[int, declared("memory")] = Question.memory
    seed: Annotated[int | None, declared("seed")] = None
    workers: Annotated[int | None, declared("workers")] = Question.workers
    as_json: Json = False

    def __post_init__(self) -> None:
        if self.time_limit is not None and not self.time_limit > 0:
            raise SpecError(f"--time-limit is a number of seconds above 0, not {self.time_limit:g}")
        self.budget = Question(
            time_limit=self.time_limit, memory=self.memory, seed=self.seed or Question.seed, workers=self.workers
        ).spending()
        CTRL_C.tell(self.budget.interrupt)
        self._warned: set[str] = set()

    @property
    def resources(self) -> Resources:
        """For a function of the API, which then spends the budget that loading has begun."""
        resources: Resources = {"time_limit": self.time_limit, "workers": self.workers, "budget": self.budget}
        return resources if self.seed is None else resources | {"seed": self.seed}  # a deal is fresh without one

    def read(self, spec: str, params: Mapping[str, Any] | None = None) -> Model:
        """The spec's model, with these params over those of the options."""
        params = {**parse_params(self.params or ()), **(params or {})}
        options = parse_table_options(self._table_settings())
        warnings.simplefilter("ignore", modeling.SpecWarning)  # they are printed below
        model = modeling.load(spec, params, data=self.data, data_format=self.data_format, **options)
        for warning in map(str, model.scope.warnings):
            if warning not in self._warned:
                self._warned.add(warning)
                warn(f"warning: {warning}")
        return model

    def _table_settings(self) -> dict[str, list[str] | None]:
        return {option: getattr(self, option) for option in TableOptions.__annotations__}

    def arguments_for(self, spec: str) -> str:
        """What gives the same model to another command."""
        given = {"-p": self.params, "--data": self.data, "--data-format": self.data_format and [self.data_format]}
        given |= {flag(option): values for option, values in self._table_settings().items()}
        return shlex.join(
            [spec, *(word for name, values in given.items() for value in values or () for word in (name, value))]
        )

    def load(self, spec: str) -> Model:
        """`read`, under the budget. When that runs out there is nothing to save, so the work is left behind."""
        with self.budget.compiling("loading"):
            return self.run(lambda: self.budget.abandoning(lambda: self.read(spec)))

    def run(self, work: Callable[[], T]) -> T:
        """Do work that heeds `budget`, while watching the clock and Ctrl-C and showing how it goes."""
        with self.progress():
            return self.budget.supervise(work)

    @contextmanager
    def progress(self, is_shown: bool = True) -> Iterator[None]:
        """Inside, what the user's own code prints is kept out of the JSON."""
        with closing(ProgressBar()) as bar, redirect_stdout(sys.stderr) if self.as_json else nullcontext():
            self.budget.on_progress = bar.show if is_shown else None
            yield
            self.budget.on_progress = None

    def finish(self, fields: Mapping[str, Any], lines: Iterable[str], status: Status = Status.ANSWERED) -> NoReturn:
        """Print the fields as JSON, or else the lines, which may be a generator that is then never run."""
        if remarks := self.budget.unsaid(fields.get("note")):
            fields = {**fields, "note": self.budget.noted(fields.get("note"))}
            lines = chain(lines, (f"note: {text}" for text in remarks))
        say(*([as_json({"version": RESULT_VERSION, **fields})] if self.as_json else lines))
        self.exit(status)

    def give_up(self, **fields: object) -> NoReturn:
        """End a job whose budget ran out before it had anything to show."""
        note = self.budget.why_stopped()
        self.finish({"status": "unknown", **fields, "note": note}, [f"unknown: {note}"], Status.UNKNOWN)

    def exit(self, status: Status) -> NoReturn:
        raise typer.Exit(Status.INTERRUPTED if self.budget.interrupted else status)
