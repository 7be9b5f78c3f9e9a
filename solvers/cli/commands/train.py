from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Option

from solvers.api.training import new_file, train
from solvers.cli.common import Common
from solvers.cli.games import load_game, status_of, working
from solvers.cli.named_files import check_distinct
from solvers.cli.options import Spec
from solvers.cli.printing import terminal, warn
from solvers.cli.saving import Saving
from solvers.core.figures import counted
from solvers.learning.training import Training
from solvers.report.sheets import curve_sheet, curves_of
from solvers.report.terminal import aligned

EXAMPLES = """
solve train othello --time-limit 300 --out mine.json
solve train samuel --learner self-play --games 500 --out mine.json
solve train samuel --learner book --examples masters.pdn --games 2000 --out book.json
solve train tesauro --learner td:hidden=80 --games 50000 --out td.json --html curve.html
solve train tesauro --resume td.json --games 100000 --out td.json
"""
_LEARNER = "zero (the default), self-play, rote, book, supervised or td, with options as in td:hidden=80."
_OUT = "Where to save the agent, also on Ctrl-C. By default NAME-agent.json, or the file of --resume."
_GAMES = "Games to learn from, in all. By default all that fit the time limit or a minute; 1,000 with features."
_EXAMPLES = "Games in PDN for book, or scored positions for supervised. May be repeated."
_OPPONENT = "An evaluation or an agent, for the learning curve. By default, the first evaluation."


def command(
    spec: Spec,
    common: Common,
    saving: Saving,
    out: Annotated[Path | None, Option("--out", metavar="FILE", help=_OUT)] = None,
    learner: Annotated[str | None, Option("--learner", metavar="L", help=_LEARNER)] = None,
    games: Annotated[int | None, Option(metavar="N", min=0, max=2**53, help=_GAMES)] = None,
    examples: Annotated[list[Path] | None, Option("--examples", metavar="FILE", help=_EXAMPLES)] = None,
    resume: Annotated[Path | None, Option("--resume", metavar="FILE", help="Go on from a saved agent.")] = None,
    opponent: Annotated[str | None, Option("--opponent", metavar="NAME", help=_OPPONENT)] = None,
    test_games: Annotated[int, Option(metavar="N", min=0, max=2**31, help="Games for each point of the curve.")] = 100,
) -> None:
    """Learn an agent for a game. --output saves the learning curve, and --html draws it."""
    game = load_game(common, spec)
    if not (out or resume):
        check_distinct({"out": (out := new_file(game)), "output": saving.output, "html": saving.html})
    with working(common):
        result = train(
            game,
            learner,
            games=games,
            out=out,
            examples=examples or (),
            resume=resume,
            opponent=opponent,
            test_games=test_games,
            spec=common.arguments_for(spec),
            **common.resources,
        )
    for skipped in result.skipped:
        warn(f"warning: {skipped}")
    saving.save(result)
    common.finish(result.to_json(), _lines(result), status_of(result))


def _lines(result: Training) -> Iterator[str]:
    if result.status == "unknown":
        yield f"unknown: {result.note}"
        return
    if curves := curves_of(result):
        yield from [*curve_sheet(curves).lines(terminal()), ""]
    if result.weights:
        ranked = sorted(result.weights.items(), key=lambda item: -abs(item[1]))
        yield from [*aligned([["feature", "weight"], *([name, f"{w:+.4f}"] for name, w in ranked)], "<>"), ""]
    rate = f", {result.games_per_second:,.0f} a second" if result.games_per_second else ""
    yield f"learned from {counted(result.games, 'game')}{rate}; {result.note or f'saved in {result.file}'}"
    if not result.complete and not result.note:
        yield f"it was stopped early; --resume {result.file} goes on from there"
