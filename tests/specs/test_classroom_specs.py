"""Four small bundled puzzles and games, against their known answers."""

from collections import deque

import pytest

import modeling
import solvers


@pytest.mark.parametrize("backend", ["ucs", "astar", "bidirectional"])
def test_the_bridge_takes_seventeen_minutes(backend):
    result = solvers.solve(modeling.load("bridge_and_torch"), backend)
    assert (result.status, result.cost) == ("optimal", 17)
    assert "Cy and Di" in result.plan


def fewest_steps(level):
    def marked(signs):
        rows = enumerate(level.splitlines())
        return frozenset(complex(r, c) for r, row in rows for c, sign in enumerate(row) if sign in signs)

    start, floor = (*marked("@+"), marked("$*")), marked(" .$*@+")
    steps, queue = {start: 0}, deque([start])
    while queue:
        keeper, boxes = position = queue.popleft()
        if boxes == marked(".*+"):
            return steps[position]
        for way in (1, -1, 1j, -1j):
            after = keeper + way, frozenset(box + way * (box == keeper + way) for box in boxes)
            if after not in steps and len(after[1]) == len(boxes) and {after[0], *after[1]} <= floor:
                steps[after] = steps[position] + 1
                queue.append(after)
    return None


@pytest.mark.parametrize("level", [None, "######\n#+$  #\n# *  #\n#    #\n######", "#####\n#$@.#\n#####"])
def test_sokoban_agrees_with_a_search_of_its_own(level):
    model = modeling.load("sokoban", {"level": level} if level else {})
    assert solvers.solve(model).cost == fewest_steps(model.spec.params["level"])


def test_small_hex_is_won_from_the_middle_row_and_the_short_diagonal():
    model = modeling.load("hex", {"size": 3})
    openings = map(str, model.actions(model.initial))
    assert {move for move in openings if solvers.solve(model, moves=move).value == 1} == {"a1", "a2", "b2", "c2", "c3"}


@pytest.mark.parametrize(("rows", "columns", "lead"), [(1, 1, -1), (1, 2, 0), (2, 2, 2)])
def test_dots_and_boxes(rows, columns, lead):
    result = solvers.solve(modeling.load("dots_and_boxes", {"rows": rows, "columns": columns}), "retrograde")
    assert (result.status, result.value) == ("optimal", lead)
