"""Arguments and options that several commands take."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from solvers.core.question import DECLARATIONS, Question


def _specs(incomplete: str) -> list[str]:
    from modeling.spec.bundled import bundled_paths

    names = [name for name in bundled_paths() if name.startswith(incomplete)]
    folder, slash, start = incomplete.rpartition("/")
    files = [folder + slash + file.name for file in Path(folder + slash).glob("*.y*ml") if file.name.startswith(start)]
    return names + files


def _backends(incomplete: str) -> list[str]:
    from solvers.core.registry import backend_names

    return [name for name in backend_names() if name.startswith(incomplete)]


def flag(name: str) -> str:
    return _IRREGULAR.get(name, "--" + name.replace("_", "-"))


def as_flag(name: str, value: object) -> str:
    """How messages spell an option here."""
    if isinstance(value, Mapping):
        return " ".join(f"{flag(name)} {key}={each}" for key, each in value.items())
    return flag(name) if value is None or value is True else f"{flag(name)} {value}"


def declared(name: str) -> Any:
    """The option for one of a question's keywords."""
    declaration = DECLARATIONS[name]
    shows_default = getattr(Question, name) != ""
    return Option(flag(name), metavar=declaration.placeholder, help=declaration.help, show_default=shows_default)


Asked = dict[str, Any]
"""Some of a question's keywords. A command annotates it with their names, and each becomes an option."""

_IRREGULAR = {"side": "--as", "params": "-p"}
_SPEC_HELP = "A path, or a name from `solve examples`."

Spec = Annotated[str, Argument(metavar="SPEC", help=_SPEC_HELP, autocompletion=_specs)]
OptionalSpec = Annotated[str | None, Argument(metavar="[SPEC]", help=_SPEC_HELP, autocompletion=_specs)]
Specs = Annotated[list[str], Argument(metavar="SPEC...", help=_SPEC_HELP, autocompletion=_specs)]

Backend = Annotated[
    str | None,
    Option(
        "--backend",
        "-b",
        metavar="NAME[:OPTIONS]",
        help="One of `solve backends`, as in backtracking:inference=forward. By default, one that suits the spec.",
        autocompletion=_backends,
    ),
]
Moves = Annotated[str, declared("moves")]
Start = Annotated[int | None, Option("--start", metavar="N", help="Begin at this one of the spec's `starts`.")]
Sweep = Annotated[
    list[str] | None,
    Option("--sweep", metavar="NAME=VALUES", help="Repeat for each value of a param: n=4..12 or n=8,16,32."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object, and nothing else.")]
Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Save it as .json, .csv or .xlsx.")]
Html = Annotated[Path | None, Option("--html", metavar="FILE", help="Save a page that needs no network.")]
Count = Annotated[bool, declared("count")]
Cluster = Annotated[str | None, declared("cluster")]
Checkpoint = Annotated[Path | None, declared("checkpoint")]
By = Annotated[str, declared("by")]
