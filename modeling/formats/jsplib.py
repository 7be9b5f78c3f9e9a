"""Job shop instances in the format of JSPLIB and the OR-Library."""

from __future__ import annotations

from itertools import dropwhile
from typing import Any

from modeling.errors import SpecError
from modeling.formats.lines import Line, lines_of
from modeling.source import Place, Source


def read_jobs(source: Source) -> dict[str, Any]:
    """`jobs`: for each job, its steps as (machine, duration)."""
    lines = list(dropwhile(_is_title, lines_of(source, comments=("#", "+"))))
    if not lines or len(lines[0].words) != 2:
        place = lines[0].place() if lines else Place(source, 0)
        raise SpecError("a JSPLIB file starts with two numbers: of jobs and of machines", place)
    header, *rows = lines
    count, machines = header.integers()
    jobs = tuple(_steps(row, machines) for row in rows)
    if len(jobs) != count:
        raise header.error(f"this line announces {count} jobs, but {len(jobs)} follow")
    return {"jobs": jobs}


def _is_title(line: Line) -> bool:
    return not all(word.isdecimal() for word in line.words[:2])


def _steps(row: Line, machines: int) -> tuple[tuple[int, int], ...]:
    numbers = row.integers()
    if len(numbers) != 2 * machines:
        raise row.error(f"a job is {machines} pairs of machine and duration, but this line has {len(numbers)} numbers")
    steps = tuple(zip(numbers[::2], numbers[1::2], strict=True))
    for index, (machine, duration) in enumerate(steps):
        if not 0 <= machine < machines:
            raise row.error(f"machines count from 0 to {machines - 1}, so there is no machine {machine}", 2 * index)
        if duration < 0:
            raise row.error("a duration cannot be negative", 2 * index + 1)
    return steps
