"""How the objective and its bound moved during an optimisation, as a plot."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from solvers.core.result import Result
from solvers.report.plots import Plot

_WIDE_RANGE = 100  # past this ratio, the first solutions would flatten the last on a linear scale
_UNEQUAL_TIMES = 20  # and past this one, the longest run would press the shortest against the axis


def progress_plots(results: Mapping[str, Result], point: str = "", order: Sequence[str] = ()) -> Iterator[Plot]:
    """One plot with a line for each result, if any has something to show. `point` ends its title."""
    shown = {name: result for name, result in results.items() if result.progress}
    objectives = {name: _steps(result, "objective") for name, result in shown.items()}
    bounds = {name: _steps(result, "bound") for name, result in shown.items()}
    if amounts := [amount for line in (*objectives.values(), *bounds.values()) for _, amount in line]:
        is_wide = 0 < min(amounts) * _WIDE_RANGE < max(amounts)
        ends = [line[-1][0] for line in objectives.values() if line]
        yield Plot(
            f"Objective and bound over time{point}",
            "seconds",
            objectives,
            is_logarithmic=is_wide,
            is_stepped=True,
            bounds=bounds,
            order=order,
            is_x_logarithmic=bool(ends) and 0 < min(ends) * _UNEQUAL_TIMES < max(ends),
        )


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
