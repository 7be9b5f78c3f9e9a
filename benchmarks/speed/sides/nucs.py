"""NuCS, on the models that it ships. Each function first solves a small instance, so that Numba's work is not timed."""

from nucs.constants import OPTIM_PRUNE
from nucs.examples.golomb.golomb_problem import GolombProblem, golomb_consistency_algorithm
from nucs.examples.magic_square.magic_square_problem import MagicSquareProblem
from nucs.examples.sudoku.sudoku_problem import SudokuProblem
from nucs.heuristics.heuristics import DOM_HEURISTIC_SPLIT_LOW, VAR_HEURISTIC_SMALLEST_DOMAIN
from nucs.problems.problem import Problem
from nucs.propagators.propagators import ALG_ALLDIFFERENT, ALG_SUM_EQ
from nucs.solvers.backtrack_solver import BacktrackSolver
from nucs.solvers.consistency_algorithms import register_consistency_algorithm

from benchmarks.speed import instances
from benchmarks.speed.worker import Measurement, Stopwatch

FIRST_FAIL = {"var_heuristic": VAR_HEURISTIC_SMALLEST_DOMAIN, "dom_heuristic": DOM_HEURISTIC_SPLIT_LOW}


def golomb(n: int, tuned: bool = False) -> Measurement:
    """Its tuned model knows the lengths of shorter rulers, breaks the mirror symmetry and has its own propagator."""
    settings = {"consistency_algorithm": register_consistency_algorithm(golomb_consistency_algorithm)} if tuned else {}
    for marks in (5, n):
        problem = GolombProblem(marks) if tuned else _plain_golomb(marks)
        solver, watch = BacktrackSolver(problem, log_level="ERROR", **settings), Stopwatch(capped=marks == n)
        with watch:
            best = solver.minimize(marks - 2, mode=OPTIM_PRUNE)
    return Measurement(watch.seconds, int(best[marks - 2]))


def _plain_golomb(n: int) -> Problem:
    """A variable for each distance. Those from the first mark come first, and are the other marks."""
    pairs = [(i, j) for i in range(n) for j in range(i + 1, n)]
    problem = Problem([(1, n * n)] * len(pairs))
    for i, j in pairs[n - 1 :]:
        problem.add_propagator(ALG_SUM_EQ, [pairs.index(pair) for pair in ((0, i), (i, j), (0, j))])
    problem.add_propagator(ALG_ALLDIFFERENT, range(len(pairs)))
    return problem


def magic_squares(n: int) -> Measurement:
    for order in (3, n):
        solver = BacktrackSolver(MagicSquareProblem(order, symmetry_breaking=False), log_level="ERROR", **FIRST_FAIL)
        with (watch := Stopwatch(capped=order == n)):
            count = sum(1 for _ in solver.solve())
    return Measurement(watch.seconds, count)


def sudokus(path: str) -> Measurement:
    puzzles, watch = instances.sudokus(path), Stopwatch(capped=True)
    _sudoku(puzzles[0], Stopwatch())
    solved = sum(instances.solves_sudoku(clues, _sudoku(clues, watch)) for clues in puzzles)
    return Measurement(watch.seconds, solved)


def _sudoku(clues: list[int], watch: Stopwatch) -> list[int]:
    problem = SudokuProblem([clues[at : at + 9] for at in range(0, 81, 9)])
    solver = BacktrackSolver(problem, log_level="ERROR", **FIRST_FAIL)
    with watch:
        return next(solver.solve()).tolist()
