"""Every row of the table: the work, who does it, the right answer and the target."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed.measuring import Side


@dataclass(frozen=True)
class Comparison:
    name: str
    work: str
    ours: Side
    peer: Side | None = None
    answer: object = None
    unit: str = ""
    """What the sides count, if their rates are compared and not their times."""
    by_count: bool = False
    """The counts themselves are compared, and the smaller is the better."""
    ratio: float | None = None
    """The target: at least so many times as fast as the peer."""
    rate: float | None = None
    seconds: float | None = None
    megabytes: float | None = None
    score: float | None = None


def side(call: str, **arguments: object) -> Side:
    return Side(call, arguments)


def both(ours: str, peer: str, **arguments: object) -> tuple[Side, Side]:
    return Side(ours, arguments), Side(peer, arguments)


def two_cores(call: str, **arguments: object) -> tuple[Side, Side]:
    return side(call, **arguments, workers=2), side(call, **arguments)


PEERS = {
    "aima": "aima's A*",
    "c_loop": "three bit masks in C",
    "command": "Queenside on one core",
    "cpmpy": "CPMpy",
    "cpsat": "CP-SAT by hand",
    "easyai": "easyAI",
    "fast_downward": "Fast Downward",
    "gecode": "Gecode",
    "library": "Queenside on one core",
    "nucs": "NuCS",
    "openspiel": "OpenSpiel",
    "openspiel_hidden_state": "OpenSpiel",
    "openspiel_matches": "OpenSpiel",
    "puzzles": "Queenside with `manhattan`",
    "python_chess": "python-chess",
    "python_constraint": "python-constraint",
    "stockfish": "Stockfish",
}

# How many games each side plays: about a second's worth.
PLAYOUTS = {
    "tictactoe": (5_000_000, 800_000),
    "connect4": (2_000_000, 100_000),
    "othello": (150_000, 2_500),
    "checkers": (180_000, 5_000),
    "chess": (6_000, 500),
    "backgammon": (15_000, 500),
    "breakthrough": (500_000, 15_000),
    "clobber": (2_000_000, 60_000),
    "quoridor": (25_000, 2_500),
}
MEAN_PLAYOUT_RATIO = 20

# A tiny job for each kind of engine, and the most seconds that it may wait: half of what it was first measured at.
FIRST_RUNS = {
    "backtracking": ("golomb -p n=7", 4.5),
    "annealing": ("queens8", 2.1),
    "astar": ("sliding", 0.9),
    "alphabeta": ("tictactoe", 1.6),
    "mcts": ("tictactoe", 0.84),
}

QUEENS_13, QUEENS_15 = (side("library.count", spec="queens_pairwise", n=n) for n in (13, 15))
GOLOMB, MAGIC = side("library.golomb", n=10), side("library.count", spec="magic_square", n=4)
TOP_95, FT10, ATT48 = Path("sudoku/sudoku-top95.txt"), Path("jobshop/ft10"), Path("tsplib/att48.tsp")
LAWRENCE = [Path(f"jobshop/la0{number}") for number in range(1, 6)]
KORF = {"path": Path("korf100/korf100.txt"), "numbers": [12, 42, 55, 79]}
BLOCKS = {
    "initial": dict(zip("CEJBGHADIF", [*"EJBGHADI", "table", "table"], strict=True)),
    "wanted": dict(zip("DCFJEHBAG", "CFJEHBAGI", strict=True)),
}

# fmt: off
COMPARISONS = [
    Comparison("queens15-c", "count 15 queens, `queens_pairwise`",
               QUEENS_15, side("c_loop.queens", n=15), 2279184, ratio=2),
    Comparison("queens15-gecode", "the same",
               QUEENS_15, side("gecode.count", model="queens", n=15), 2279184, ratio=100),
    Comparison("queens13-gecode", "count 13 queens, `queens_pairwise`",
               QUEENS_13, side("gecode.count", model="queens", n=13), 73712, ratio=50),
    Comparison("langford", "count Langford pairs of 11",
               side("library.count", spec="langford", n=11), side("gecode.count", model="langford", n=11),
               35584, ratio=25),
    Comparison("start-warm", "`solve specs/queens8.yaml`, whole process",
               *both("command.queens", "cpmpy.queens"), True, ratio=1.25),
    Comparison("start-cold", "the same with nothing compiled",
               side("command.queens", first_run=True), side("cpmpy.queens"), True, ratio=1),
    *(Comparison(f"first-run-{backend}", f"what `{backend}` waits for the compilers when nothing is cached",
                 side("command.first_run", job=job, backend=backend), seconds=seconds)
      for backend, (job, seconds) in FIRST_RUNS.items()),
    *(Comparison(f"golomb-{peer}", "prove the shortest ruler of 10 marks",
                 GOLOMB, side(f"{peer}.golomb", n=10), 55, ratio=ratio)
      for peer, ratio in {"gecode": 1.5, "nucs": 1, "python_constraint": 1}.items()),
    *(Comparison(f"golomb-tuned-{peer}", f"the same; only the peer's model {extras}",
                 GOLOMB, side(f"{peer}.golomb", n=10, tuned=True), 55)
      for peer, extras in {"gecode": "breaks the symmetry", "nucs": "does, and knows shorter rulers"}.items()),
    Comparison("magic-gecode", "count magic squares of order 4",
               MAGIC, side("gecode.count", model="magic_square", n=4), 7040, ratio=1.5),
    *(Comparison(f"magic-{peer}", "the same", MAGIC, side(f"{peer}.magic_squares", n=4), 7040, ratio=1)
      for peer in ("nucs", "python_constraint")),
    *(Comparison(f"{model}-gecode", f"count {solutions}",
                 *both("library.count_model", "gecode.count", model=model, n=n), count, ratio=1.5)
      for model, n, solutions, count in [
          ("costas", 10, "Costas arrays of order 10", 2160),
          ("knights", 6, "closed knight's tours of a 6 by 6 board, in both directions", 19724),
          ("semigroups", 5, "commutative semigroups on 5 elements", 30730),
          ("partitions", 28, "ways to halve 1 to 28 with equal sums and sums of squares", 2886),
      ]),
    *(Comparison(f"sudoku-{peer}", "95 hard Sudokus",
                 *both("library.sudokus", f"{peer}.sudokus", path=TOP_95), 95, ratio=1)
      for peer in ("gecode", "nucs", "python_constraint")),
    *(Comparison(f"sudoku-whole-{name}", "the same, each from its data to its answer, with default options",
                 side("library.sudokus", path=TOP_95, whole=True), peer, 95, ratio=1)
      for name, peer in [("minizinc", side("gecode.sudokus", path=TOP_95, whole=True)),
                         ("cpmpy", side("cpmpy.sudokus", path=TOP_95))]),
    *(Comparison(f"cpsat-{name}", f"`cpsat` on {instances}, five seeds",
                 *both("library.optima", "cpsat.optima", spec=spec, paths=paths, seeds=5), optima, ratio=0.8)
      for name, instances, spec, paths, optima in [
          ("ft10", "the job shop ft10", "jobshop", [FT10], [930]),
          ("lawrence", "the job shops la01 to la05", "jobshop", LAWRENCE, [666, 655, 597, 590, 593]),
          ("att48", "the tour att48", "tsp", [ATT48], [10628]),
      ]),
    Comparison("learning-ft10", "`backtracking` proves the job shop ft10, five seeds",
               side("library.optima", spec="jobshop", paths=[FT10], seeds=5, backend="backtracking"),
               side("cpsat.optima", spec="jobshop", paths=[FT10], seeds=5), [930], ratio=0.5),
    Comparison("local-million", "a million queens by min-conflicts, whole process; the peer places 500",
               side("command.min_conflicts", n=10**6), side("python_constraint.min_conflicts", n=500),
               True, ratio=1, megabytes=600),
    Comparison("local-ten-million", "ten million queens by min-conflicts, whole process",
               side("command.min_conflicts", n=10**7), None, True, seconds=30, megabytes=1500),
    Comparison("tiles-astar", "A* on an 8-puzzle of 31 moves, the most that any needs",
               *both("library.eight_puzzle", "aima.eight_puzzle", tiles=[8, 0, 6, 5, 4, 7, 2, 3, 1]),
               [31], unit="nodes", ratio=100),
    Comparison("tiles-idastar", "IDA* on Korf's 15-puzzles 12, 42, 55 and 79",
               *both("library.fifteen_puzzles", "aima.fifteen_puzzles", **KORF),
               [45, 42, 41, 42], unit="nodes", ratio=100),
    Comparison("derived-korf100", "prove all of Korf's 100 with `derived`, from an empty cache; whole processes",
               side("puzzles.korf", path=KORF["path"], lengths=Path("korf100/expected.csv")), None, 100, seconds=600),
    Comparison("derived-nodes", "IDA* on his 12, 42, 55 and 79, with the tables that that leaves",
               *(side("puzzles.korf_nodes", **KORF, heuristic=name) for name in ("derived", "manhattan")),
               [45, 42, 41, 42], unit="nodes", by_count=True, ratio=100),
    *(Comparison(f"derived-{name}", f"prove the cheapest plan for {size}, whole process",
                 *both(f"puzzles.{name}", f"fast_downward.{name}", **params), cost, ratio=1)
      for name, size, params, cost in [
          ("blocks", "ten blocks", BLOCKS, 17),
          ("gripper", "a gripper with 14 balls", {"balls": 14}, 41),
          ("hanoi", "ten discs on four pegs", {"discs": 10, "pegs": 4}, 49),
      ]),
    *(Comparison(f"playouts-{spec}", f"random games of `{spec}`",
                 side("command.playouts", spec=spec, games=ours), side("openspiel.playouts", spec=spec, games=theirs),
                 unit="games", ratio=8)
      for spec, (ours, theirs) in PLAYOUTS.items()),
    Comparison("perft", "chess perft 5",
               *both("command.perft", "python_chess.perft", depth=5), 4865609, ratio=10),
    Comparison("perft-stockfish", "chess perft 6",
               *both("command.perft", "stockfish.perft", depth=6), 119060324, ratio=0.2),
    Comparison("perft-edited", "perft 3 of a chess spec just edited, whole process",
               side("command.edited_perft", depth=3), None, 8902, seconds=2),
    Comparison("connect4-small", "solve Connect Four, 5 columns by 4 rows",
               *both("library.connect_four", "easyai.connect_four", rows=4, columns=5), 0, ratio=30),
    *(Comparison(f"connect4-{name}", f"win, draw or loss of a position in Pons's Test_{name}",
                 side("library.connect_four_positions", path=Path(f"connect4/Test_{name}"), every=every), None, 0)
      for name, every in {"L2_R2": 5, "L1_R1": 20}.items()),
    Comparison("python-alphabeta", "a plain alpha-beta in Python on `connect4`, 10 moves deep, from its first call",
               *both("library.plain_alphabeta", "openspiel.plain_alphabeta", depth=10), 0, unit="nodes", rate=50_000),
    Comparison("cfr-leduc", "`cfr` on `leduc`, to an exploitability of 0.001; the peer runs CFR+",
               *both("hidden_state.cfr", "openspiel_hidden_state.cfr", exploitability=0.001), True, ratio=30),
    Comparison("ismcts-leduc", "`ismcts` on `leduc`, 10,000 simulations a move",
               *both("hidden_state.ismcts", "openspiel_hidden_state.ismcts", simulations=10_000, searches=30),
               unit="simulations", ratio=3),
    Comparison("match-mcts", "100 games of `connect4` between two `mcts:simulations=200`",
               *both("matches.connect_four", "openspiel_matches.connect_four", games=100, simulations=200),
               100, ratio=5),
    Comparison("training", "learn backgammon by temporal differences",
               side("command.training", games=2000), None, 2000, unit="games", rate=300),
    *(Comparison(f"learned-{spec}", f"{game}: train for five minutes, then play `mcts` 100 times at 15 ms a move",
                 side("learned.against_mcts", spec=spec, params=params, training=300, move_time=0.015, games=100),
                 None, 100, score=0.6)
      for spec, game, params in [("othello", "`othello`", {}), ("hex", "`hex`, 11 by 11", {"size": 11})]),
    Comparison("cores-count", "count 16 queens on two cores",
               *two_cores("library.count", spec="queens_pairwise", n=16), 14772512, ratio=1.7),
    Comparison("cores-perft", "chess perft 6 on two cores",
               *two_cores("command.perft", depth=6), 119060324, ratio=1.7),
    Comparison("cores-queens18", "count 18 queens, `queens8`, on two cores, stopped once and resumed; whole processes",
               side("command.resumed_count", n=18, workers=2), None, 666090624),
]
# fmt: on
