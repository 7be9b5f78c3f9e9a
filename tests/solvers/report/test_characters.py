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


def test_hexagons_are_shifted_between_their_edges():
    blue = Colour("blue", "#0000ff")
    grid = Grid(2, 2, {(1, 0): Mark("x")}, hexagons="right", edges=(RED, blue, RED, blue), holes=frozenset([(0, 1)]))
    assert shown(grid) == ["         red", "        ·", "   blue   x   ·  blue", "           red"]


def test_one_long_label_widens_only_its_column_where_room_is_short():
    grid = Grid(1, 9, {(0, 0): Mark("MOHAMMED AHMED")})
    assert shown(grid, 50) == [" MOHAMMED AHMED " + " · " * 7 + " ·"]


def test_labels_too_long_for_their_bars_are_listed_below():
    bars = [Bar("m", 0, 1, Mark("short")), Bar("m", 1, 500, Mark("long")), Bar("n", 0, 1, Mark("alone"))]
    assert shown(Chart(bars))[-2:] == ["m: short at 0", "n: alone"]


def test_wide_characters_wrap_by_their_width():
    names = [Mark(f"東京都第{number}倉庫") for number in range(6)]
    edges = [Edge(at, (at + 1) % 6) for at in range(6)]
    for graph in (Graph(names, edges, []), Graph(names, edges, [], is_tour=True)):
        lines = shown(graph, 40)
        assert max(safe(line).width for line in lines) <= 40
        assert all(name.text in "".join(lines) for name in names)


def test_the_last_move_stands_out_where_there_is_colour():
    plain = Grid(1, 2, {(0, 0): Mark("x"), (0, 1): Mark("o", RED)})
    for cell in plain.marks:
        marked = plain._replace(changed=frozenset([cell]))
        assert shown(marked) == shown(plain)
        assert picture_lines([Picture("", marked)], Terminal(80, True)) != picture_lines(
            [Picture("", plain)], Terminal(80, True)
        )
