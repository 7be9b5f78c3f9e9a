"""python-constraint, with its built-in constraints wherever it has one."""

import random
from itertools import combinations

from constraint import AllDifferentConstraint, ExactSumConstraint, MinConflictsSolver, Problem

from benchmarks.speed import instances
from benchmarks.speed.worker import Measurement, Stopwatch


def golomb(n: int) -> Measurement:
    """It has no objective, so it is asked for ever shorter rulers until there is none."""
    watch, length = Stopwatch(capped=True), n * n + 1
    while True:
        problem, pairs = Problem(), list(combinations(range(n), 2))
        problem.addVariables(pairs, range(1, length))
        problem.addConstraint(AllDifferentConstraint())
        for i, j in pairs[n - 1 :]:
            problem.addConstraint(lambda a, b, total: a + b == total, [(0, i), (i, j), (0, j)])
        with watch:
            distances = problem.getSolution()
        if not distances:
            return Measurement(watch.seconds, length)
        length = distances[0, n - 1]


def magic_squares(n: int) -> Measurement:
    problem, cells = Problem(), range(n * n)
    problem.addVariables(cells, range(1, n * n + 1))
    problem.addConstraint(AllDifferentConstraint())
    straight = [*(cells[n * i : n * i + n] for i in range(n)), *(cells[i::n] for i in range(n))]
    for line in [cells[:: n + 1], cells[n - 1 : -1 : n - 1], *straight]:
        problem.addConstraint(ExactSumConstraint(n * (n * n + 1) // 2), list(line))
    with (watch := Stopwatch(capped=True)):
        count = len(problem.getSolutions())
    return Measurement(watch.seconds, count)


def sudokus(path: str) -> Measurement:
    watch, solved = Stopwatch(capped=True), 0
    for clues in instances.sudokus(path):
        problem = Problem()
        for at, clue in enumerate(clues):
            problem.addVariable(at, [clue] if clue else range(1, 10))
        for unit in instances.SUDOKU_UNITS:
            problem.addConstraint(AllDifferentConstraint(), unit)
        with watch:
            cells = problem.getSolution()
        solved += instances.solves_sudoku(clues, [cells[at] for at in range(81)])
    return Measurement(watch.seconds, solved)


def min_conflicts(n: int) -> Measurement:
    random.seed(0)
    problem = Problem(MinConflictsSolver())
    problem.addVariables(range(n), range(n))
    for s, t in combinations(range(n), 2):
        problem.addConstraint(lambda a, b, gap=t - s: a != b and abs(a - b) != gap, (s, t))
    with (watch := Stopwatch(capped=True)):
        columns = problem.getSolution()
    return Measurement(watch.seconds, instances.are_peaceful([columns[row] for row in range(n)]))
