"""The textbook's A*, from the `aima` package, on sliding tiles with the Manhattan distance."""

from contextlib import suppress
from math import isqrt

from aima.search import Node, Problem, astar_search

from benchmarks.speed import instances
from benchmarks.speed.worker import Measurement, Stopwatch

SAMPLE = 1000  # nodes of each 15-puzzle. It slows down as its frontier grows, so stopping early is in its favour.


class SampleTaken(Exception):
    pass


class Tiles(Problem):
    def __init__(self, tiles: list[int], most_nodes: int | None = None) -> None:
        super().__init__(tuple(tiles), tuple(sorted(tiles)))
        places = [divmod(at, isqrt(len(tiles))) for at in range(len(tiles))]
        self.distance = [[abs(r - y) + abs(c - x) for y, x in places] for r, c in places]
        self.neighbours = [[at for at, steps in enumerate(row) if steps == 1] for row in self.distance]
        self.nodes, self.most_nodes = 0, most_nodes

    def actions(self, state: tuple) -> list[int]:
        if self.nodes == self.most_nodes:
            raise SampleTaken
        self.nodes += 1
        return self.neighbours[state.index(0)]

    def result(self, state: tuple, at: int) -> tuple:
        tiles = list(state)
        tiles[state.index(0)], tiles[at] = tiles[at], 0
        return tuple(tiles)

    def h(self, node: Node) -> int:
        return sum(self.distance[at][tile] for at, tile in enumerate(node.state) if tile)


def eight_puzzle(tiles: list[int]) -> Measurement:
    problem = Tiles(tiles)
    with (watch := Stopwatch()):
        goal = astar_search(problem)
    return Measurement(watch.seconds, [goal.path_cost], units=problem.nodes)


def fifteen_puzzles(path: str, numbers: list[int]) -> Measurement:
    watch, problems = Stopwatch(), [Tiles(tiles, SAMPLE) for tiles in instances.boards(path, numbers)]
    for problem in problems:
        with suppress(SampleTaken), watch:
            astar_search(problem)
    nodes = sum(problem.nodes for problem in problems)
    return Measurement(watch.seconds, units=nodes, note=f"first {SAMPLE:,} nodes of each", sampled=True)
