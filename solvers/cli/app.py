"""Finds the command that was asked for, imports it alone, and runs it."""

from __future__ import annotations

import dataclasses
import importlib
import inspect
import io
import pkgutil
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from modeling.errors import SpecError, did_you_mean
from modeling.meter import Stopped
from modeling.spelling import options_spelled
from solvers.cli import commands
from solvers.cli.named_files import check_distinct
from solvers.cli.options import as_flag, declared
from solvers.cli.printing import Status, discard, say, warn
from solvers.constraint.collector import WrongSolution
from solvers.core.question import DECLARATIONS, Question

DEFAULT = "run"
_SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 110}
_OWN_OPTIONS = ("-h", "--help", "--version", "--install-completion", "--show-completion")


class Commands(TyperGroup):
    """The modules of `commands`. What does not start with the name of one goes to the default command."""

    def list_commands(self, ctx: Any) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        module = importlib.import_module(f"{commands.__name__}.{cmd_name}")
        examples = "\n".join(f"  {line}" for line in module.EXAMPLES.strip().splitlines())
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        app.command(cmd_name, epilog=f"\b\nExamples:\n{examples}")(_for_typer(module.command))
        return typer.main.get_command(app)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if args and args[0] not in (*_OWN_OPTIONS, *self.list_commands(ctx)):
            has_two_words = len(args) > 1 and not any(word.startswith("-") for word in args[:2])
            if (
                has_two_words
                and not ctx.resilient_parsing
                and (close := did_you_mean(args[0], self.list_commands(ctx)))
            ):
                raise SpecError(f"there is no command '{args[0]}'", None, close)
            args = [DEFAULT, *args]
        with _ending_well():  # not only in `run`, or Typer would give a closed pipe the status of a failed check
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _ending_well():
            return super().invoke(ctx)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        default = self.get_command(ctx, DEFAULT)
        options = [option for option in (*default.params, *self.get_params(ctx)) if option.opts[0].startswith("-")]
        self.format_commands(ctx, formatter)
        with formatter.section("Options"):
            formatter.write_dl([option.get_help_record(ctx) for option in options])
        formatter.write_paragraph()
        formatter.write_text(default.epilog)

    def shell_complete(self, ctx: Any, incomplete: str) -> list[Any]:
        default = self.get_command(ctx, DEFAULT)
        first = default if incomplete.startswith("-") else default.params[0]
        return [*super().shell_complete(ctx, incomplete), *first.shell_complete(ctx, incomplete)]


def _for_typer(command: Callable[..., None]) -> Callable[..., None]:
    """The command, with each parameter that stands for several options spread out into one for each."""
    own = inspect.signature(command, eval_str=True).parameters
    groups: dict[str, Any] = {name: p.annotation for name, p in own.items() if dataclasses.is_dataclass(p.annotation)}
    members = {name: dict(inspect.signature(group, eval_str=True).parameters) for name, group in groups.items()}
    if "asked" in own:
        groups["asked"] = dict
        members = {"asked": {name: _parameter(name) for name in own["asked"].annotation.__metadata__}, **members}

    def spread(**values: Any) -> None:
        check_distinct(values)
        for name, group in groups.items():
            values[name] = group(**{field: values.pop(field) for field in members[name]})
        try:
            command(**values)
        except Stopped:
            values["common"].give_up()

    flat = [p for name, p in own.items() if name not in groups] + [p for m in members.values() for p in m.values()]
    spread.__signature__ = inspect.Signature([p.replace(kind=p.KEYWORD_ONLY) for p in flat])  # type: ignore[attr-defined]
    spread.__annotations__ = {p.name: p.annotation for p in flat}
    spread.__doc__ = command.__doc__
    return spread


def _parameter(name: str) -> inspect.Parameter:
    default, written_as = getattr(Question, name), DECLARATIONS[name].written_as
    annotation = Annotated[written_as | None if default is None else written_as, declared(name)]  # type: ignore[valid-type]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


@contextmanager
def _ending_well() -> Iterator[None]:
    """Give each way in which a command can go wrong its message and its exit status."""
    try:
        yield
    except SpecError as error:
        warn(str(error))
        raise SystemExit(Status.MISTAKE) from None
    except WrongSolution as error:
        warn(str(error))
        raise SystemExit(Status.FAILED) from None
    except (MemoryError, ChildProcessError) as error:
        warn("out of memory" if isinstance(error, MemoryError) else str(error))
        raise SystemExit(Status.UNKNOWN) from None
    except OSError as error:
        discard(sys.stdout)
        if isinstance(error, BrokenPipeError):
            raise SystemExit(Status.CLOSED_PIPE) from None
        warn(": ".join(map(str, filter(None, [error.filename, error.strerror or error]))))
        raise SystemExit(Status.MISTAKE) from None


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        say(f"queenside {version('queenside')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    """Solve a constraint problem, a puzzle or a game that is described in a YAML spec.

    SPEC is a path, or a name from `solve examples`. `solve COMMAND --help` describes a command.
    """


def run(arguments: list[str]) -> int:
    """Do what the arguments ask, and give the exit status."""
    for name in ("stdin", "stdout", "stderr"):
        stream = getattr(sys, name) or io.StringIO()  # None when closed
        setattr(sys, name, stream)
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    app = typer.Typer(cls=Commands, rich_markup_mode=None, context_settings=_SETTINGS, no_args_is_help=True)
    app.callback(subcommand_metavar="[COMMAND] SPEC")(_root)
    try:
        with options_spelled(as_flag), _ending_well():
            typer.main.get_command(app).main(arguments, prog_name="solve")
    except SystemExit as end:
        return int(end.code or 0)
    return Status.ANSWERED
