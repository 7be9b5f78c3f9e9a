"""How the objective and its bound moved during an optimisation, as a plot."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from typing import Any

from solvers.core.result import Result
from solvers.report.plots import Plot

_WIDE_RANGE = 100  # past this ratio, the first solutions would flatten the last on a linear scale


def progress_plots(title: str, results: Mapping[str, Result]) -> Iterator[Plot]:
    """One plot with a line for each result, if any has something to show."""
    shown = {name: result for name, result in results.items() if result.progress}
    objectives = {name: _steps(result, "objective") for name, result in shown.items()}
    bounds = {name: _steps(result, "bound") for name, result in shown.items()}
    if amounts := [amount for line in (*objectives.values(), *bounds.values()) for _, amount in line]:
        is_wide = 0 < min(amounts) * _WIDE_RANGE < max(amounts)
        yield Plot(title, "seconds", objectives, is_logarithmic=is_wide, is_stepped=True, bounds=bounds)


def _steps(result: Result, measure: str) -> list[tuple[float, float]]:
    """Each change, and the last value again at the end of the run. Of a list of objectives, the first."""
    records: list[Any] = result.progress or []
    points: list[tuple[float, float]] = []
    for record in records:
        amount = record[measure][0] if isinstance(record[measure], list) else record[measure]
        if amount is not None and math.isfinite(amount) and not (points and points[-1][1] == amount):
            points.append((record["seconds"], amount))
    end = max(records[-1]["seconds"], float(result.stats.get("seconds", 0)))
    return [*points, (end, points[-1][1])] if points and end > points[-1][0] else points
