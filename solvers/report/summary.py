"""A result in words, for the terminal and for pages alike."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from modeling.rules.traits import players_of
from solvers.core.figures import counted, duration, figure, figures
from solvers.core.inputs import is_spec
from solvers.core.result import PatternUsed, Result
from solvers.core.tallies import rule_of

if TYPE_CHECKING:
    from solvers.api.comparison import Comparison

LISTED_BROKEN = 6
_LISTED_MOVES = 500
_LISTED_PATTERNS = 6
_SELDOM = 0.0005


def is_cut_short(result: Result) -> bool:
    """Whether a count or a list is incomplete. A list that has as many as were asked for is not."""
    return result.complete is False and not (result.question.lists and result.count == result.question.limit)


def headline(result: Result) -> str:
    """The answer in a few words, without its status."""
    if result.count is not None and result.status != "unknown":
        found = counted(result.count, "unique solution" if result.question.unique else "solution")
        return f"at least {found}" if is_cut_short(result) else found
    if result.status == "unsatisfiable":
        return "there is no solution"
    parts = []
    if result.changed is not None:
        parts.append(f"{result.changed:,} changed")
    if result.objective is not None:
        parts.append(f"objective {figures(result.objective)}")
    if result.bound is not None and result.gap and result.status == "solved":
        parts.append(f"bound {figure(result.bound)}, gap {figure(float(f'{100 * result.gap:.3g}'))}%")
    if result.plan is not None:
        parts.append(counted(len(result.plan), "move"))
    if result.cost is not None:
        parts.append(f"cost {figure(result.cost)}")
    if result.values is not None and not _is_opposed(result.values):
        parts.append(f"values {_by_player(result, result.values)}")
    elif result.estimates is not None and not _is_opposed(result.estimates):
        parts.append(f"estimates {_by_player(result, result.estimates)}")
    elif result.value is not None:
        parts.append(f"value {figure(result.value)}")
    elif result.estimate is not None:
        parts.append(f"estimate {figure(round(result.estimate, 4))}")
    if result.exploitability is not None:
        parts.append(f"exploitability {result.exploitability:.2g}")
    if result.move is not None:
        parts.append(f"move {result.move}")
    return ", ".join(parts) or ("no answer" if result.status == "unknown" else "a solution")


def _is_opposed(values: list[float]) -> bool:
    return len(values) == 2 and abs(sum(values)) <= 1e-9 * abs(values[0])


def _by_player(result: Result, values: list[float]) -> str:
    names = players_of(result.model)
    shown = [figure(round(value, 4)) for value in values]
    named = map(" ".join, zip(names, shown, strict=True)) if len(names) == len(shown) else shown
    return f"({', '.join(named)})"


def verdict(comparison: Comparison) -> str:
    if comparison.agree is None:
        return "nothing was compared: that takes two answers to one question, and a proof of one of them"
    if not comparison.agree:
        return "the runs disagree"
    if others := sum(run.status != "unknown" for run in comparison.runs) - comparison.compared:
        return f"{comparison.compared} answers agree, and {others} could not be compared"
    return f"all {comparison.compared} answers agree"


def details(result: Result) -> list[tuple[str, str]]:
    """What else there is to know about the answer, each with a heading."""
    found = [("broken", text) for text in _broken(result)]
    is_one_number = result.value is not None and (result.values is None or _is_opposed(result.values))
    if is_one_number and hasattr(result.model, "players"):
        found.append(("outcome", _outcome(result, players_of(result.model))))
    if result.policy:
        found.append(("policy", shares(result.policy)))
    if result.information_sets is not None:
        found.append(("tree", counted(result.information_sets, "information set")))
    for heading, moves in {"plan": result.plan, "line": None if result.policy else result.line}.items():
        if moves:
            rest = [f"... {len(moves) - _LISTED_MOVES:,} more"] if len(moves) > _LISTED_MOVES else []
            found.append((heading, ", ".join([*map(str, moves[:_LISTED_MOVES]), *rest])))
    found += [("pattern", text) for text in _patterns(result.patterns or [])]
    if result.note:
        found.append(("note", result.note))
    return found


def shares(policy: Mapping[str, float]) -> str:
    """The moves that are played more than very seldom, likeliest first."""
    ranked = sorted(policy.items(), key=lambda pair: -pair[1])
    return ", ".join(f"{label} {share:.1%}" for label, share in ranked if share >= min(_SELDOM, ranked[0][1]))


def _patterns(patterns: list[PatternUsed]) -> Iterator[str]:
    """The tables of the first sum. With one table in each sum, those of the first few."""
    sums = patterns[-1]["sum"] if patterns else 0
    shown = patterns[:_LISTED_PATTERNS] if sums == len(patterns) else [each for each in patterns if each["sum"] == 1]
    for at, pattern in enumerate(shown):
        joint = "" if at == 0 else "or if greater, " if sums == len(patterns) else "plus "
        yield f"{joint}keeps {pattern['kept']}; forgets {pattern['forgotten']} ({pattern['entries']:,} entries)"
    if others := sums - shown[-1]["sum"] if shown else 0:
        yield f"or if greater, {counted(others, 'other choice')} of patterns"


def _broken(result: Result) -> Iterator[str]:
    """Each rule's total. Its constraints are named too, while they are few."""
    broken = result.broken or []
    for rule in result.broken_by_rule or ():
        if rule["count"] > 1:
            yield f"{rule['name']}, {rule['count']:,} times, penalty {figure(rule['penalty'])} in all"
        if rule["count"] == 1 or len(broken) <= LISTED_BROKEN:
            own = (soft for soft in broken if rule_of(soft) == rule_of(rule))
            yield from (f"{constraint_name(soft)}, penalty {figure(soft['penalty'])}" for soft in own)


def _outcome(result: Result, players: tuple[str, ...]) -> str:
    value, model = result.value or 0, result.model
    if is_spec(model) and not model.chance and all(ending.winner for ending in model.endings):
        return f"{players[value < 0]} wins with best play" if value else "a draw with best play"
    return f"worth {figure(value)} to {players[0]} with best play"


def constraint_name(constraint: dict[str, Any]) -> str:
    bindings = bindings_of(constraint)
    return f"{constraint['name']} ({bindings})" if bindings else str(constraint["name"])


def bindings_of(constraint: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {_plain(value)}" for name, value in constraint["bindings"].items())


def _plain(value: object) -> str:
    if isinstance(value, dict):
        fields = [f"{key}: {_plain(item)}" for key, item in value.items()]
        is_named = len(fields) > 1 and next(iter(value)) in ("name", "id")
        return "{" + ", ".join([fields[0], "..."] if is_named else fields) + "}"
    return f"[{', '.join(map(_plain, value))}]" if isinstance(value, list) else str(value)


def statistics(result: Result) -> list[tuple[str, str]]:
    found = []
    for name, value in result.stats.items():
        if isinstance(value, str):
            found.append((name.replace("_", " "), value))
        elif name.endswith("seconds"):
            found.append((name.removesuffix("seconds").replace("_", " ").strip() or "search", duration(value)))
        else:
            found.append((name.replace("_", " "), figure(round(value, 3))))
    return found
