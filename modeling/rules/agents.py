"""The players that a spec describes, with their expressions parsed."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.lookaround import of_one_position
from modeling.expressions.nodes import Apply, Node
from modeling.expressions.scope import Scope
from modeling.source import Text
from modeling.spec import schema


@dataclass(frozen=True)
class Row:
    when: Node | None
    play: Node


@dataclass(frozen=True)
class DeclaredAgent:
    """It plays from its table where a row holds, and otherwise by search, by its preferences, or by both."""

    name: Text
    table: tuple[Row, ...]
    backend: Text | None
    trained: Path | None
    settings: str
    """The depth, evaluation and options, as the command line writes them."""
    extend: Node | None
    prefer: tuple[Node, ...]
    plays: int | None
    illegal_moves: int | None


def parse_agent(scope: Scope, name: Text, written: schema.Agent, evaluations: Collection[str]) -> DeclaredAgent:
    players = scope.constants["players"]
    if ":" in name or name.lower() in ("random", "human"):
        raise SpecError(f"an agent cannot be called '{name}'", name.start, "avoid `random`, `human` and `:`")
    _check_among(written.evaluation, evaluations, "evaluation")
    _check_among(written.plays, players, "player")
    settings = [("depth", written.depth), ("evaluation", written.evaluation), *written.options.items()]
    extend = scope.expression(written.extend) if written.extend else None
    return DeclaredAgent(
        name,
        tuple(_parse_row(scope, row) for row in written.table),
        written.backend,
        Path(written.trained.start.source.name).parent / written.trained if written.trained else None,
        ",".join(f"{key}={value}" for key, value in settings if value is not None),
        Apply(extend.text, extend.index, "truth", (extend,)) if extend else None,
        tuple(map(scope.expression, written.prefer)),
        players.index(written.plays) if written.plays else None,
        written.illegal_moves,
    )


def _parse_row(scope: Scope, written: schema.TableRow) -> Row:
    row = Row(scope.expression(written.when) if written.when else None, scope.frame().template(written.play))
    for node in filter(None, (row.when, row.play)):
        of_one_position(node)
    return row


def _check_among(name: Text | None, known: Collection[str], role: str) -> None:
    if name is not None and name not in known:
        listed = f"the {role}s are {', '.join(known)}" if known else ""
        raise SpecError(f"there is no {role} '{name}'", name.start, did_you_mean(name, known) or listed)
