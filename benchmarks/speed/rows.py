"""From a comparison to its row of the table."""

from collections.abc import Callable
from math import floor, log10
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks.speed.comparisons import MEAN_PLAYOUT_RATIO, PEERS, PLAYOUTS, Comparison
from benchmarks.speed.measuring import Failed, Side, Skipped
from benchmarks.speed.worker import Measurement

MEAN_PLAYOUTS = "playouts-mean"


class Row(NamedTuple):
    """The cells, as text."""

    name: str
    work: str
    peer: str = ""
    ours: str = ""
    theirs: str = ""
    ratio: str = ""
    memory: str = ""
    target: str = ""
    verdict: str = "not run"

    @property
    def times_as_fast(self) -> float | None:
        return float(self.ratio.lstrip("> ").replace(",", "")) if self.ratio else None


def blank_row(comparison: Comparison) -> Row:
    peer = PEERS[comparison.peer.call.partition(".")[0]] if comparison.peer else ""
    targets = {
        "ratio {:g}": comparison.ratio,
        f"{{:g}} {comparison.unit}/s": comparison.rate,
        "{:g} s": comparison.seconds,
        "{:,} MB": comparison.megabytes,
        "score {:.0%}": comparison.score,
    }
    target = ", ".join(form.format(value) for form, value in targets.items() if value)
    return Row(comparison.name, comparison.work, peer, target=target)


def measured_row(comparison: Comparison, measure: Callable[[Side], Measurement]) -> Row:
    row = blank_row(comparison)
    try:
        ours = _checked(measure(comparison.ours), comparison, "Queenside")
        row = row._replace(ours=_figure(ours, comparison), memory=f"{ours.megabytes:,.0f}")
        theirs = _checked(measure(comparison.peer), comparison, row.peer) if comparison.peer else None
    except Skipped as reason:
        return row._replace(verdict=f"skipped: {reason}")
    except Failed as reason:
        return row._replace(verdict=f"**failed**: {reason}")
    ratio = theirs and (theirs.units / ours.units if comparison.by_count else _rate(ours) / _rate(theirs))
    if theirs:
        memory, shown = f"{row.memory} / {theirs.megabytes:,.0f}", "> " * theirs.capped + _rounded(ratio)
        row = row._replace(theirs=_figure(theirs, comparison), ratio=shown, memory=memory)
    return row._replace(verdict=_verdict(comparison, ours, ratio, bool(theirs and theirs.capped)))


def mean_row(rows: dict[str, Row]) -> Row:
    row = Row(MEAN_PLAYOUTS, "geometric mean of the nine", PEERS["openspiel"], target=f"ratio {MEAN_PLAYOUT_RATIO}")
    ratios = [rows[f"playouts-{spec}"].times_as_fast for spec in PLAYOUTS]
    if None in ratios:
        return row
    mean = geometric_mean(ratios)
    return row._replace(ratio=_rounded(mean), verdict="met" if mean >= MEAN_PLAYOUT_RATIO else "**missed**")


def _checked(measurement: Measurement, comparison: Comparison, who: str) -> Measurement:
    """A side that was stopped early has no answer."""
    if not (measurement.capped or measurement.sampled) and measurement.answer != comparison.answer:
        raise Failed(f"{who} answered {measurement.answer}, not {comparison.answer}")
    return measurement


def _verdict(comparison: Comparison, ours: Measurement, ratio: float | None, is_lower_bound: bool) -> str:
    floors = [(ratio, comparison.ratio), (_rate(ours), comparison.rate), (ours.score, comparison.score)]
    ceilings = [(ours.seconds, comparison.seconds), (ours.megabytes, comparison.megabytes)]
    met = [value >= least for value, least in floors if least] + [value <= most for value, most in ceilings if most]
    if is_lower_bound and comparison.ratio and ratio < comparison.ratio:
        return "not shown"
    return "no target" if not met else "met" if all(met) else "**missed**"


def _rate(measurement: Measurement) -> float:
    return measurement.units / measurement.seconds


def _figure(measurement: Measurement, comparison: Comparison) -> str:
    seconds, unit = measurement.seconds, comparison.unit
    if comparison.by_count:
        return f"{measurement.units:,} {unit}"
    time = f"{_rounded(seconds)} s" if seconds >= 1 else f"{_rounded(1000 * seconds)} ms"
    figure = f"{_rounded(_rate(measurement))} {unit}/s" if unit else "> " * measurement.capped + time
    figure = figure if measurement.score is None else f"score {measurement.score:.0%}"
    return f"{figure} ({measurement.note})" if measurement.note else figure


def _rounded(number: float) -> str:
    """To three significant digits."""
    decimals = 2 - floor(log10(number))
    return f"{round(number, decimals):,.{max(decimals, 0)}f}"
