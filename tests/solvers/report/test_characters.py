import re

import pytest

from modeling.views.drawings import Bar, Chart, Colour, Edge, Graph, Grid, Lines, Mark, Picture, Table
from solvers.core.figures import figure, ticks
from solvers.report.characters import picture_lines
from solvers.report.terminal import Terminal, aligned, safe

RED = Colour("red", "#ff0000")


def shown(drawing, width=80, has_colour=False):
    return [safe(line).rstrip() for line in picture_lines([Picture("", drawing)], Terminal(width, has_colour))]


def test_a_grid_has_headings_and_ruled_boxes():
    grid = Grid(2, 2, {(0, 1): Mark("x")}, ("2", "1"), ("a", "b"), boxes=(1, 1))
    assert shown(grid) == ["2  · │ x", "  ───┼───", "1  · │ ·", "   a   b"]


def test_a_grid_narrows_to_fit_and_then_gives_up():
    grid = Grid(1, 30, {(0, 2): Mark("♛")})
    assert [len(line) for width in (90, 60, 30, 29) for line in shown(grid, width)] == [89, 60, 30]


def test_a_wide_table_continues_below():
    table = Table(("r",), ("one", "two", "three"), [[Mark("1"), Mark("2"), Mark("3")]])
    assert shown(table, 12) == ["   one  two", "r    1    2", "", "   three", "r      3"]


def test_bars_line_up_with_their_axis():
    lane, axis = shown(Chart([Bar("m", 0, 1, Mark("a")), Bar("m", 2, 4, Mark("b"))]))
    assert lane == "m [a===]      [b=========]"
    assert (axis.index("2"), axis.index("4")) == (lane.index("[b"), len(lane))


def test_short_bars_widen_to_hold_their_labels():
    lane, _ = shown(Chart([Bar("m", 0, 1, Mark("Geography")), Bar("m", 1, 2, Mark("Art"))]))
    assert lane == "m [Geography][Art======]"


def test_a_graph_is_its_colours_or_else_the_bold_nodes_neighbours():
    edges = [Edge(0, 1, "7"), Edge(1, 2)]
    assert shown(Graph([Mark("a", RED), Mark("b"), Mark("c", RED)], edges, [])) == ["red: a, c"]
    assert shown(Graph([Mark("a"), Mark("b", bold=True), Mark("c")], edges, [])) == ["b: a (7), c"]


def test_each_loop_of_a_tour_has_its_own_line():
    tour = Graph([Mark(name) for name in "abc"], [Edge(0, 1), Edge(1, 0), Edge(2, 2)], [], is_tour=True)
    assert shown(tour) == ["a → b → a", "c → c"]


def test_wide_characters_keep_columns_straight():
    assert aligned([["東京", "x"], ["Rome", "y"]]) == ["東京  x", "Rome  y"]


EVIL = Mark("\x1b]0;t\x07[red]", RED, bold=True)


@pytest.mark.parametrize("has_colour", [False, True])
@pytest.mark.parametrize(
    "drawing",
    [
        Grid(1, 1, {(0, 0): EVIL}, (EVIL.text,), (EVIL.text,)),
        Table((EVIL.text,), (EVIL.text,), [[EVIL]]),
        Chart([Bar(EVIL.text, 0, 9, EVIL)]),
        Graph([EVIL], [Edge(0, 0, EVIL.text)], []),
        Graph([EVIL], [Edge(0, 0)], [], is_tour=True),
        Lines([EVIL.text]),
    ],
)
def test_users_text_cannot_steer_the_terminal(drawing, has_colour):
    text = "\n".join(shown(drawing, has_colour=has_colour))
    assert r"\x1b]0;t\x07[red]" in text
    assert re.sub(r"\x1b\[[0-9;]*m|\n", "", text).isprintable()
    assert has_colour or "\x1b" not in text


def test_numbers_are_written_for_people():
    assert [figure(n) for n in (1234567, 2.0, 0.125, float("-inf"))] == ["1,234,567", "2", "0.125", "-∞"]
    assert ticks(0, 55, 6) == [0, 10, 20, 30, 40, 50]
