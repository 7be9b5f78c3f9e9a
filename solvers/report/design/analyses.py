"""An analysis, or several side by side."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from modeling.views.colours import NAMED, nth_colour
from solvers.core.figures import counted, duration, figure
from solvers.games.analysis.design.findings import Analysis, Variants
from solvers.games.analysis.fairness import SCORE_MARGIN, Record
from solvers.report.console import headed
from solvers.report.design.panels import (
    GREY,
    Dot,
    Panel,
    Scale,
    amount,
    between,
    histogram,
    listed,
    percent,
    round_percent,
)
from solvers.report.sheets import Sheet, param_columns
from solvers.report.terminal import Terminal, wrapped

if TYPE_CHECKING:
    from solvers.report.pages import Page

_STYLES = {"fair": "bold green", "uneven": "bold yellow", "unfair": "bold red", "unclear": "bold"}
_INTERVAL = "95% interval"
_FOLDED_VARIANTS = 40
_EFFORT_COLOURS = (GREY, "#b48fdc", "#5b2d96")  # darker with more thinking


def analysis_lines(result: Analysis | Variants, terminal: Terminal) -> Iterator[str]:
    """The verdict comes last, so that it stays in sight."""
    if isinstance(result, Variants):
        yield from [*_variants_panel(result, not _has_one_agent(result)).lines(terminal), ""]
        facts = _sweep_facts(result, _warnings)
        facts += [("played by", _players(each)) for each in result.variants if each.games][: _has_one_agent(result)]
        style = "bold"
    else:
        yield from [_who_played(result), ""] if result.games else ()
        for panel in _panels(result):
            yield from [*panel.lines(terminal), ""] if panel.sheet else ()
        facts = [*_course(result), *_unmet(result), *_unused(result), *_skill(result)]
        style = _STYLES[result.fairness]
    facts += [("note", result.note)] if result.note else []
    yield from [*headed(facts, terminal), ""] if facts else ()
    yield from (terminal.styled(line, style) for line in wrapped(result.verdict, terminal.width))


def analysis_page(result: Analysis | Variants) -> Page:
    from solvers.report.pages import Page, page_of

    page = Page("Analysis") if result.model is None else page_of(result.model)
    page = replace(page, facts=[("note", result.note)] if result.note else [])
    spent = [("time", duration(float(result.stats["seconds"])))] if result.stats else []
    if isinstance(result, Variants):
        params = [param for param in page.params if param.name not in result.variants[0].params]
        figures = [("games", figure(sum(each.games for each in result.variants))), *spent]
        return replace(page, headline=result.verdict, params=params, panels=_sweep_panels(result), figures=figures)
    figures = [("games", figure(result.games)), ("different games", figure(result.distinct_games)), *spent]
    headline = result.verdict.partition(": ")[2]
    return replace(page, status=result.fairness, headline=headline, panels=_panels(result), figures=figures)


def _who_played(found: Analysis) -> str:
    games = counted(found.games, "game") + f" ({found.distinct_games:,} different)" * (
        found.distinct_games < found.games
    )
    return f"{games}, with every seat played by {_players(found)}"


def _players(found: Analysis) -> str:
    return (found.agent or "") + (f", after {counted(found.openings, 'random move')}" if found.openings else "")


def _panels(found: Analysis) -> list[Panel]:
    if not found.games:
        return []
    course = Panel("Length, in moves", remarks=_sentences(_course(found)), is_wide=False)
    return [
        *([_seats_panel(found)] if found.seats else ()),
        replace(course, bins=histogram(found.lengths)) if found.lengths else course,
        _endings_panel(found),
        _rules_panel(found),
        *([_thinking_panel(found)] if found.thinking else ()),
    ]


def _sentences(facts: Sequence[tuple[str, str]]) -> list[str]:
    return [f"{heading.capitalize()}: {text}" for heading, text in facts]


def _colours(players: Sequence[str]) -> dict[str, str]:
    """Players who are all named after colours keep them, unless one would vanish on the page."""
    are_named = all(player in NAMED and player != "white" for player in players)
    return {player: NAMED[player] if are_named else nth_colour(number) for number, player in enumerate(players)}


def _dot(record: Record, by_value: bool, colour: str) -> Dot:
    if by_value:
        low, high = record["value_interval"] or (None, None)
        return Dot(record["mean_value"], low, high, colour)
    return Dot(record["score"], record["interval"][0], record["interval"][1], colour)


def _scale(found: Analysis, rows: Sequence[Sequence[Dot]], by_value: bool, is_of_seats: bool = True) -> Scale:
    if by_value:
        return Scale.around("mean value", rows, "{:,.6g}".format, _total(found) / max(len(found.seats), 1))
    even = 1 / len(found.seats) if found.seats else None
    return Scale.around("score", rows, round_percent, even, SCORE_MARGIN * is_of_seats)


def _record_columns(records: Sequence[Record], has_scores: bool, has_values: bool) -> dict[str, list[str]]:
    """Spaces keep the headings of the intervals apart."""
    return {
        "score": [percent(each["score"]) for each in records] * has_scores,
        f"{_INTERVAL} ": [between(each["interval"]) for each in records] * has_scores,
        "mean value": [amount(each["mean_value"]) for each in records] * has_values,
        f"{_INTERVAL}  ": [between(each["value_interval"], amount) for each in records] * has_values,
    }


def _seats_panel(found: Analysis) -> Panel:
    seats, by_value = found.seats, found.judged_by == "value"
    has_ties = any(abs(seat["score"] - seat["wins"] / seat["games"]) > 1e-9 for seat in seats)
    wins = [*(seat["wins"] for seat in seats), found.draws]
    records = _record_columns(seats, has_ties, not found.names_winners)
    columns = {
        "seat": [*(seat["player"] for seat in seats), "(draw)"],
        "wins": list(map(figure, wins)),
        "share": [percent(count / found.finished) for count in wins],
        _INTERVAL: [*(between(seat["win_interval"]) for seat in seats), between(found.draw_interval)],
        **{heading: [*cells, ""] for heading, cells in records.items()},
    }
    colours = _colours([seat["player"] for seat in seats])
    dots = [[_dot(seat, by_value, colours[seat["player"]])] for seat in seats]
    remarks = [f"{_who_played(found)}.", *_sentences(_best_play(found))]
    return Panel("Results by seat", Sheet.of(columns, ["seat"]), _scale(found, [*dots, []], by_value), remarks=remarks)


def _endings_panel(found: Analysis) -> Panel:
    shares = [ending["games"] / found.games for ending in found.endings]
    columns = {
        "ended by": [_shortened(ending["ending"]) for ending in found.endings],
        "line": [str(ending["line"] or "") for ending in found.endings],
        "games": [figure(ending["games"]) for ending in found.endings],
        "share": [percent(share) if share else "never" for share in shares],
    }
    sheet, remarks = Sheet.of(columns, ["ended by"]), _sentences(_unmet(found))
    return Panel("How games end", sheet, Scale.of_shares("", shares), remarks=remarks, is_wide=False)


def _unmet(found: Analysis) -> list[tuple[str, str]]:
    unmet = [
        _shortened(each["ending"]) + " (except against a challenger)" * bool(each["challenged"])
        for each in found.endings
        if not each["games"]
    ]
    return [("never ended by", "; ".join(unmet))] if unmet else []


def _shortened(text: str, width: int = 60) -> str:
    return text if len(text) <= width else f"{text[: width - 3]}..."


def _rules_panel(found: Analysis) -> Panel:
    """Where a game has one rule for the players, it is played whenever they move."""
    rules, remarks = [rule for rule in found.rules if not rule["is_chance"]], _sentences(_unused(found))
    if len(rules) < 2:
        return Panel("Moves", remarks=remarks)
    if found.counted_games < found.games:
        remarks.append(f"The counts are from the first {counted(found.counted_games, 'game')}.")
    shares = [rule["played"] / max(rule["legal"], 1) for rule in rules]
    columns = {
        "rule": [rule["rule"] for rule in rules],
        "legal": [figure(rule["legal"]) for rule in rules],
        "played": [figure(rule["played"]) for rule in rules],
        "share": [percent(share) if share else "never" for share in shares],
    }
    return Panel("Moves", Sheet.of(columns, ["rule"]), Scale.of_shares("played when legal", shares), remarks=remarks)


def _thinking_panel(found: Analysis) -> Panel:
    rivals, by_value = found.thinking, found.judged_by == "value"
    columns = {
        "challenger": [rival["agent"] for rival in rivals],
        "thinks": [rival["thinks"] for rival in rivals],
        "games": [figure(rival["games"]) for rival in rivals],
        **_record_columns(rivals, not by_value, not found.names_winners or by_value),
    }
    dots = [[_dot(rival, by_value, colour)] for rival, colour in zip(rivals, _EFFORT_COLOURS, strict=False)]
    remarks = [f"Each takes one seat after another, against {found.agent}.", found.thinking_verdict or ""]
    sheet, scale = Sheet.of(columns, ["challenger", "thinks"]), _scale(found, dots, by_value, is_of_seats=False)
    return Panel("How much more thinking wins", sheet, scale, remarks=remarks)


def _course(found: Analysis) -> list[tuple[str, str]]:
    facts = []
    if length := found.length:
        usual = f", mostly {between(length['usual'], figure)}; the shortest {length['shortest']:,}, and the longest "
        spread = f" on average{usual}{length['longest']:,}" if length["shortest"] < length["longest"] else ", always"
        facts.append(("length", f"{figure(round(length['mean'], 1))} moves{spread}"))
    if branching := found.branching:
        forced = f"; {percent(branching['forced'])} of the moves are forced" if branching["forced"] else ""
        facts.append(
            ("branching", f"{branching['mean']:.1f} legal moves on average, {branching['most']:,} at most{forced}")
        )
    return facts


def _idle_rules(found: Analysis) -> list[str]:
    return [rule["rule"] + " (never legal)" * (not rule["legal"]) for rule in found.rules if not rule["played"]]


def _unused(found: Analysis) -> list[tuple[str, str]]:
    facts = [("rules never played", listed(idle))] if (idle := _idle_rules(found)) else []
    if found.games and 2 * found.labelled_games < found.games:
        return [*facts, ("moves never chosen", "there was no time to follow so many different moves")]
    labels = [each["move"] for each in found.unplayed]
    within = f", in {counted(found.labelled_games, 'game')}" if found.labelled_games < found.games else ""
    return [*facts, ("moves never chosen", (listed(labels) or "none") + within)] if found.games else []


def _best_play(found: Analysis) -> list[tuple[str, str]]:
    if found.equilibrium and found.seats:
        return [("exact means", f"{_exact(found)}; the exploitability of this play is {found.exploitability:.2g}")]
    return [("with best play", _exact(found))] if found.best_play and found.seats else []


def _exact(found: Analysis) -> str:
    """Where there are only winners and draws, a mean value stands for a score."""
    if not (values := found.equilibrium or found.best_play) or not found.seats:
        return ""
    players, others = [seat["player"] for seat in found.seats], len(values) - 1
    if found.names_winners and max(values) == 1:
        return f"{players[values.index(1)]} wins"
    if found.names_winners and not found.has_luck:
        return "a draw"
    worths = [
        f"scores {percent((1 + others * v) / len(values))}" if found.names_winners else f"gets {amount(v)}"
        for v in values
    ]
    said = [f"{player} {worth}" for player, worth in zip(players, worths, strict=True)]
    return said[0] if others == 1 and not round(sum(values), 9) else ", ".join(said)


def _skill(found: Analysis) -> list[tuple[str, str]]:
    return [*([("skill", found.thinking_verdict)] if found.thinking_verdict else ()), *_best_play(found)]


def _warnings(found: Analysis) -> list[str]:
    """What a row of the table has no room for."""
    if not found.games:
        return [found.note] if found.note else []
    idle = [("never played", listed(names))] if (names := _idle_rules(found)) else []
    unfinished = [f"{counted(found.unfinished, 'game')} had no result"] if found.unfinished else []
    return [*(f"{what} {text}" for what, text in (*idle, *_unmet(found))), *unfinished]


def _sweep_facts(sweep: Variants, facts_of: Callable[[Analysis], list[str]]) -> list[tuple[str, str]]:
    """Each is said once, with the variants that it is true of."""
    concerned: dict[str, list[str]] = {}
    for each in sweep.variants:
        for text in facts_of(each):
            concerned.setdefault(text, []).append(each.variant)
    every = len(sweep.variants)
    return [(listed(names, 4, "; ") if len(names) < every else "in all", text) for text, names in concerned.items()]


def _has_one_agent(sweep: Variants) -> bool:
    return len({_players(each) for each in sweep.variants if each.games}) == 1


def _variants_panel(sweep: Variants, names_agents: bool) -> Panel:
    """Between two seats whose results add up, the first says it all."""
    variants = sweep.variants
    by_value = any(each.judged_by == "value" for each in variants)
    players = list(dict.fromkeys(seat["player"] for each in variants for seat in each.seats))
    is_mirrored = len(players) == 2 and not (by_value and any(_total(each) for each in variants))
    players = players[:1] if is_mirrored else players
    columns = param_columns([each.params for each in variants])
    for player in players:
        records = [next((seat for seat in each.seats if seat["player"] == player), None) for each in variants]
        dots, write = [seat and _dot(seat, by_value, "") for seat in records], amount if by_value else percent
        reaches = [_reach(dot, by_value) if dot and not is_mirrored else "" for dot in dots]
        heading = f"{player} {'gets' if by_value else 'scores'}" if is_mirrored else f"{player}  "
        columns[heading] = [write(dot.value) + reach if dot else "" for dot, reach in zip(dots, reaches, strict=True)]
        if is_mirrored:
            columns[_INTERVAL] = [between(_ends(dot), write) for dot in dots]
    columns |= {
        "draws": [percent(each.draws / each.finished) if each.finished else "" for each in variants],
        "length": [f"{each.length['mean']:,.1f}" if each.length else "" for each in variants],
        "games": [figure(each.games) for each in variants],
        "played by": list(map(_players, variants)) * names_agents,
        "exactly" if any(each.equilibrium for each in variants) else "best play": list(map(_exact, variants)),
        "verdict": [each.fairness if each.games else "not played" for each in variants],
    }
    colours = _colours(players)
    rows = [
        [_dot(s, by_value, colours[s["player"]]) for s in each.seats if s["player"] in colours] for each in variants
    ]
    scale = _scale(variants[0], rows, by_value)
    if len({len(each.seats) for each in variants if each.seats}) > 1 or (by_value and any(map(_total, variants))):
        scale = replace(scale, even=None, margin=0)  # it differs from row to row
    sheet = Sheet.of(columns, ["played by", "best play", "exactly", "verdict"])
    return Panel("Results by seat", sheet, replace(scale, key={} if is_mirrored else colours))


def _total(found: Analysis) -> float:
    return round(sum(seat["mean_value"] for seat in found.seats), 9)


def _ends(dot: Dot | None) -> list[float]:
    return [end for end in (dot.low, dot.high) if end is not None] if dot else []


def _reach(dot: Dot, by_value: bool) -> str:
    reach = max((abs(end - dot.value) for end in _ends(dot)), default=None)
    return "" if reach is None else f" ±{amount(reach)}" if by_value else f" ±{100 * reach:.1f}"


def _sweep_panels(sweep: Variants) -> list[Panel]:
    played = [each for each in sweep.variants if each.length]
    params, lengths = param_columns([each.params for each in played]), [each.length for each in played if each.length]
    spans = [[Dot(length["mean"], length["usual"][0], length["usual"][1])] for length in lengths]
    sheet = Sheet.of({**params, "mean": [f"{length['mean']:,.1f}" for length in lengths]}, ())
    remarks = _sweep_facts(sweep, lambda each: [f"played by {_players(each)}"] * bool(each.games) + _warnings(each))
    panels = [
        replace(_variants_panel(sweep, names_agents=False), remarks=[f"{at}: {text}" for at, text in remarks]),
        Panel("Length, in moves", sheet, Scale.around("four games in five", spans, "{:,.6g}".format), is_wide=False),
        _skill_panel([each for each in played if each.thinking]),
    ]
    for each in sweep.variants[:_FOLDED_VARIANTS]:
        panels.append(Panel(f"{each.variant} · {each.verdict}", inner=_panels(each)))
    return [panel for panel in panels if not panel.sheet or panel.sheet.rows]


def _skill_panel(variants: Sequence[Analysis]) -> Panel:
    by_value = any(each.judged_by == "value" for each in variants)
    efforts = dict.fromkeys(rival["thinks"] for each in variants for rival in each.thinking)
    key = {thinks: _EFFORT_COLOURS[number % 3] for number, thinks in enumerate(efforts)}
    rows = [[_dot(rival, by_value, key[rival["thinks"]]) for rival in each.thinking] for each in variants]
    scale = replace(_scale(variants[0], rows, by_value, is_of_seats=False), key=key) if variants else None
    sheet = Sheet.of(param_columns([each.params for each in variants]), ())
    return Panel("A challenger that thinks less or more", sheet, scale, is_wide=False)
