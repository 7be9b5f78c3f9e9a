import textwrap
from random import Random

import pytest

import modeling
from modeling import limits
from modeling.errors import SpecError
from modeling.expressions.unset import Unset
from modeling.loading.reading import bundled_specs
from modeling.views.colours import NAMED, Palette
from modeling.views.drawings import Bar, Chart, Edge, Lines, Mark
from modeling.views.painter import Painter

SPEC = """
kind: constraints
params:
  records: [{name: Ann, age: 30}, {name: Bo}]
variables:
  x: {shape: 3, domain: 0..9}
  m: {shape: [[a, b], 1..2], domain: [up, down]}
view:
"""
SOLUTION = {"x": [1, 2, 0], "m": {"a": ["up", "down"], "b": ["down", "down"]}}


def pictures(view):
    model = modeling.loads(SPEC + textwrap.indent(textwrap.dedent(view), "  "))
    return Painter(model.scope, model.spec.view).pictures(model.from_json(SOLUTION))


def drawing(view):
    return pictures(view)[0].drawing


def test_a_grid_sees_each_cells_indices_and_value():
    grid = drawing("""
        grid: m
        label: "{row}{column} {value}"
        glyphs: {b1 down: ""}
        bold: value == up
        columns: "'pqrs'"
    """)
    assert grid.marks == {(0, 0): Mark("a1 up", bold=True), (0, 1): Mark("a2 down"), (1, 1): Mark("b2 down")}
    assert (grid.height, grid.width, grid.columns) == (2, 2, ("p", "q"))


def test_a_vector_is_one_row_of_a_grid_and_one_column_of_a_table():
    assert drawing("grid: x").marks == {(0, 0): Mark("1"), (0, 1): Mark("2"), (0, 2): Mark("0")}
    assert drawing("table: x").cells == [[Mark("1")], [Mark("2")], [Mark("0")]]


def test_a_board_has_a_piece_for_each_binding():
    board = drawing("board: (3, 4)\nfor: i in range(3) if x[i]\nat: (i, x[i])")
    assert (board.height, board.width, board.marks) == (3, 4, {(0, 1): Mark("●"), (1, 2): Mark("●")})


def test_a_table_of_records_has_a_column_for_every_field():
    table = drawing("table: records")
    assert table.columns == ("name", "age")
    assert [[mark.text for mark in row] for row in table.cells] == [["Ann", "30"], ["Bo", ""]]


def test_bars_that_overlap_in_a_lane_are_stacked():
    chart = drawing("gantt: (x[i], x[i] + 1.5)\nfor: i in range(3)\nlane: all")
    assert [(lane, [bar.start for bar in row]) for lane, row in chart.rows()] == [("all", [0, 2]), ("", [1])]
    assert chart.extent == (0, 3.5)


def test_a_negative_bar_ends_at_zero():
    assert drawing("bars: -x[1]\ncolour: false\nlane: debt") == Chart([Bar("debt", -2, 0, Mark("-2"))])


def test_a_tour_is_in_travelling_order():
    assert drawing("tour: (2, 0, 1)").edges == [Edge(0, 2), Edge(2, 1), Edge(1, 0)]


def test_a_graph_keeps_nodes_without_edges_and_labels_on_edges():
    graph = drawing("graph: ((1, 2, 'far'),)\nnodes: [0]\nat: (node, x[node])")
    assert (graph.edges, graph.points) == ([Edge(1, 2, "far")], [(0, 1), (1, 2), (2, 0)])


def test_a_list_of_views_gives_a_picture_each():
    first, second = pictures("- text: '{v}!'\n  for: v in x\n- grid: x\n  title: sum {sum(x)}")
    assert (first.drawing, second.title) == (Lines(["1!", "2!", "0!"]), "sum 3")


def test_without_a_view_the_variables_are_listed():
    table, rest = pictures("[]")
    assert (table.title, table.drawing.rows, table.drawing.columns) == ("m", ("a", "b"), ("1", "2"))
    assert rest.drawing == Lines(["x = [1, 2, 0]"])


def test_a_partial_state_shows_what_is_decided():
    model = modeling.load("queens8", {"n": 3})
    [picture] = Painter(model.scope, model.spec.view).pictures({"q": (2, Unset("q"), 3)}, is_partial=True)
    assert list(picture.drawing.marks) == [(0, 1), (2, 2)]


@pytest.mark.parametrize("view", ["text: a\nfor: i in range({})", "board: ({}, 1)\nat: (0, 0)", "grid: range({})"])
def test_a_view_past_the_limit_is_left_undrawn(view):
    assert drawing(view.format(limits.DRAWN_MARKS + 1)) is None
    assert drawing(view.format(5)) is not None


@pytest.mark.parametrize(
    ("view", "line", "words"),
    [
        ("title: t", 9, "expected one of `grid`"),
        ("grid: x\nlane: l", 9, "a `grid` view has no `lane`"),
        ("board: (2, 2)", 9, "needs `at`"),
        ("grid: x\nbold: valeu", 10, "did you mean 'value'"),
        ("grid: x[0]", 9, "expected an array"),
        ("board: (2, 2)\nat: (0, x[1])", 10, "(0, 2) is off the 2 by 2 board"),
        ("gantt: (3, 1)", 9, "before its start"),
        ("bars: m['a', 1]", 9, "must be a number"),
        ("graph: x", 9, "an edge is two nodes"),
        ("tour: (1, 5)", 9, "1 goes to 5"),
    ],
)
def test_a_mistake_is_placed_and_explained(view, line, words):
    with pytest.raises(SpecError) as caught:
        pictures(view)
    assert (caught.value.place.line, words in str(caught.value)) == (line, True)


def test_a_value_keeps_its_colour_and_no_two_share_one():
    palette = Palette()
    colours = [palette.colour(f"job {n}").rgb for n in range(40)]
    assert len(set(colours)) == 40
    assert palette.colour("job 7").rgb == colours[7]
    assert (palette.colour("Red").rgb, palette.colour(False)) == (NAMED["red"], None)


@pytest.mark.parametrize("name", [spec.name for spec in bundled_specs() if spec.kind != "constraints"])
def test_every_bundled_puzzle_and_game_is_drawn_as_it_is_played(name):
    model, random = modeling.load(name), Random(1)
    painter, position, seen = Painter(model.scope, model.spec.view), model.initial, set()
    for _ in range(5):
        drawn = painter.pictures(model.values(position))
        assert all(picture.drawing for picture in drawn)
        seen.add(repr(drawn))
        position = random.choice([move.after for move in model.actions(position)] or [position])
    assert model.spec.view
    assert len(seen) > 1
