"""Arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option


def _specs(incomplete: str) -> list[str]:
    from modeling.spec.bundled import bundled_paths

    names = [name for name in bundled_paths() if name.startswith(incomplete)]
    folder, slash, start = incomplete.rpartition("/")
    files = [folder + slash + file.name for file in Path(folder + slash).glob("*.y*ml") if file.name.startswith(start)]
    return names + files


def _backends(incomplete: str) -> list[str]:
    from solvers.backends import BACKENDS

    return [name for name in BACKENDS if name.startswith(incomplete)]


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
Moves = Annotated[str, Option("--moves", metavar="LABELS", help="Play these moves first.", show_default=False)]
Start = Annotated[int | None, Option("--start", metavar="N", help="Begin at this one of the spec's `starts`.")]
Sweep = Annotated[
    list[str] | None,
    Option("--sweep", metavar="NAME=VALUES", help="Repeat for each value of a param: n=4..12 or n=8,16,32."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object, and nothing else.")]
Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Save the result as .json or .csv.")]
Html = Annotated[Path | None, Option("--html", metavar="FILE", help="Save a page that needs no network.")]
Count = Annotated[bool, Option("--count", help="Count the solutions.")]
Unique = Annotated[bool, Option("--unique", help="Take one solution from each class of the spec's symmetries.")]
Cluster = Annotated[
    str | None, Option("--cluster", metavar="ADDRESS", help="Count on the workers of this Dask scheduler.")
]
Checkpoint = Annotated[
    Path | None, Option("--checkpoint", metavar="FILE", help="Save a count's progress here, and resume from it.")
]
Depth = Annotated[int | None, Option("--depth", metavar="D", help="Look so many moves ahead, and no further.")]
By = Annotated[Literal["move", "turn"], Option("--by", help="What a game's depth counts.")]
