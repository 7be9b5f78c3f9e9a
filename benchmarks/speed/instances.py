"""Public instances, read without Queenside's own readers, and checks on answers that have no single right value."""

import math
from pathlib import Path

Grid = list[list[int]]
SUDOKU_UNITS = [
    *([9 * row + column for column in range(9)] for row in range(9)),
    *([9 * row + column for row in range(9)] for column in range(9)),
    *([27 * (box // 3) + 3 * (box % 3) + 9 * (at // 3) + at % 3 for at in range(9)] for box in range(9)),
]


def rows(path: str) -> list[list[str]]:
    return [line.split() for line in Path(path).read_text().splitlines() if line.strip() and line[0] != "#"]


def sudokus(path: str) -> Grid:
    """Each puzzle's 81 clues, 0 for a blank."""
    return [[int(clue) for clue in puzzle.replace(".", "0")] for (puzzle,) in rows(path)]


def solves_sudoku(clues: list[int], cells: list[int]) -> bool:
    is_filled = all(sorted(cells[at] for at in unit) == list(range(1, 10)) for unit in SUDOKU_UNITS)
    return is_filled and all(clue in (0, cell) for clue, cell in zip(clues, cells, strict=True))


def are_peaceful(queens: list[int]) -> bool:
    lines = ({column + slope * row for row, column in enumerate(queens)} for slope in (0, 1, -1))
    return max(queens) - min(queens) < len(queens) and all(len(taken) == len(queens) for taken in lines)


def job_shop(path: str) -> list[list[tuple[int, int]]]:
    """Each job's steps, as a machine and a duration."""
    return [list(zip(map(int, job[::2]), map(int, job[1::2]), strict=True)) for job in rows(path)[1:]]


def att_distances(path: str) -> Grid:
    cities = [(float(row[1]), float(row[2])) for row in rows(path) if row[0].isdigit()]
    return [[math.ceil(math.sqrt(((x - u) ** 2 + (y - v) ** 2) / 10)) for u, v in cities] for x, y in cities]


def boards(path: str, numbers: list[int]) -> Grid:
    return [list(map(int, rows(path)[number - 1])) for number in numbers]
