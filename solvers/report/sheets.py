"""Rows and columns, as the terminal and pages show them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from solvers.core.figures import duration, figure
from solvers.report.summary import bindings_of, headline
from solvers.report.terminal import Styled, Terminal, aligned

if TYPE_CHECKING:
    from solvers.api.comparison import Comparison
    from solvers.learning.training import Training

Record = Mapping[str, Any]

_SCALARS = (str, int, float)


@dataclass(frozen=True)
class Sheet:
    """A table for people to read. `aligns` has `<` or `>` for each column."""

    headings: list[str]
    rows: list[list[str]]
    aligns: str

    @classmethod
    def of(cls, columns: Mapping[str, Sequence[str]], words: Iterable[str]) -> Sheet:
        """Empty columns are left out. Those named in `words` are aligned to the left."""
        kept = {heading: cells for heading, cells in columns.items() if any(cells)}
        aligns = "".join("<" if heading in words else ">" for heading in kept)
        return cls([heading.strip() for heading in kept], list(map(list, zip(*kept.values(), strict=True))), aligns)

    def lines(self, terminal: Terminal) -> list[Styled]:
        return aligned([[terminal.styled(heading, "bold") for heading in self.headings], *self.rows], self.aligns)


def column(values: Iterable[Any], write: Callable[[Any], str] = figure) -> list[str]:
    return ["" if value is None else write(value) for value in values]


def param_columns(points: Sequence[Record]) -> dict[str, list[str]]:
    """The space keeps a param apart from another column of the same name."""
    return {f"{name} ": [str(point[name]) for point in points] for name in (points[0] if points else ())}


def comparison_sheet(comparison: Comparison, time: Callable[[float], str] = duration) -> Sheet:
    runs = comparison.runs
    columns = {
        **param_columns([run.params for run in runs]),
        "spec": [run.spec for run in runs] if len({run.spec for run in runs}) > 1 else [],
        "backend": [run.backend for run in runs],
        "with": [run.variant for run in runs],
        "status": [run.outcome for run in runs],
        "answer": ["" if run.refused else headline(run) for run in runs],
        "search": column((run.stats.get("seconds") for run in runs), time),
        "compile": column((run.stats.get("compile_seconds") for run in runs), time),
        "nodes": column(run.stats.get("nodes") for run in runs),
        "note": [run.refused or (run.note if run.status == "unknown" else None) or "" for run in runs],
    }
    return Sheet.of(columns, ("spec", "backend", "with", "status", "answer", "note"))


def result_record(result: Any) -> Record:
    """The params, the fields that hold one value each, and the statistics."""
    fields = result.to_json()
    if isinstance(fields.get("objective"), list):
        fields |= {f"objective {rank}": amount for rank, amount in enumerate(fields["objective"], 1)}
    own = {name: value for name, value in fields.items() if isinstance(value, _SCALARS) and name != "version"}
    record = own | {name: value for name, value in fields.get("stats", {}).items() if name not in own}
    params = fields.get("params", {})
    return {f"param {name}" if name in record else name: value for name, value in params.items()} | record


def broken_sheet(broken: Sequence[dict[str, Any]]) -> Sheet:
    columns = {
        "broken": [str(soft["name"]) for soft in broken],
        "for": [bindings_of(soft) for soft in broken],
        "penalty": column(soft["penalty"] for soft in broken),
    }
    return Sheet.of(columns, ("broken", "for"))


def curves_of(result: Training) -> dict[str, list[tuple[float, float]]]:
    curves: dict[str, list[tuple[float, float]]] = {}
    for point in result.curve:
        for name in filter("games".__ne__, point):
            heading = f"score against {result.opponent}" if name == "score" else f"held-out {name}"
            curves.setdefault(heading, []).append((point["games"], point[name]))
    return curves


def curve_sheet(curves: Mapping[str, Sequence[tuple[float, float]]]) -> Sheet:
    """Each measure of a learner, by the number of games that it had played."""
    games = sorted({played for points in curves.values() for played, _ in points})
    columns = {"games": [figure(played) for played in games]}
    for measure, points in curves.items():
        shown = {played: f"{value:.3f}" for played, value in points}
        columns[measure] = [shown.get(played, "") for played in games]
    return Sheet.of(columns, ())
