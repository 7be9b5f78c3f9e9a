import math
import re
from xml.etree import ElementTree

import pytest

import modeling
from modeling.errors import SpecError
from modeling.views.colours import Palette
from modeling.views.drawings import Bar, Chart, Edge, Graph, Grid, Mark, Table
from solvers.api.pictures import painter, pictures
from solvers.report.svg import svg


def shapes(drawing, name="*", of_class=None, targets=False):
    found = ElementTree.fromstring(svg(drawing, targets)).findall(f"{{*}}{name}")
    return [shape for shape in found if of_class in (None, *shape.get("class", "").split())]


def points(path):
    numbers = list(map(float, re.findall(r"-?[\d.]+", path.get("d"))))
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def outlines(grid):
    return {cell.get("data-at"): points(cell) for cell in shapes(grid, of_class="cell", targets=True)}


def board(keys):
    model = modeling.loads(
        f"kind: constraints\nvariables:\n  x: {{shape: [3, 3], domain: 0..1}}\nview: {{grid: x, {keys}}}"
    )
    return painter(model).pictures(model.from_json({"x": [[0] * 3] * 3}))[0].drawing


@pytest.mark.parametrize(
    ("shift", "slanting"),
    [
        ("right", "0,1 0,2 2,0 2,1"),
        ("left", "0,0 0,1 2,1 2,2"),
        ("odd", "0,1 0,2 2,1 2,2"),
        ("even", "0,0 0,1 2,0 2,1"),
    ],
)
def test_a_hexagon_shares_a_side_with_each_of_its_six_neighbours(shift, slanting):
    cells = outlines(board(f"hexagons: {shift}"))
    middle = cells.pop("1,1")
    touching = {at for at, own in cells.items() if sum(math.dist(a, b) < 0.3 for a in own for b in middle) == 2}
    assert (len(middle), touching) == (6, {"1,0", "1,2", *slanting.split()})


def test_hex_gives_each_player_the_edges_that_it_must_join():
    model = modeling.load("hex")
    [(_, grid)] = pictures(model, model.values(model.initial))
    cells = outlines(grid)
    sides = [[f"0,{n}" for n in range(4)], [f"{n},3" for n in range(4)], [f"3,{n}" for n in range(4)]]
    edges = shapes(grid, of_class="edge")
    assert ["".join(edge.itertext()) for edge in edges] == ["red", "blue", "red", "blue"]
    for edge, side in zip(edges, [*sides, [f"{n},0" for n in range(4)]], strict=True):
        assert set(points(edge)) <= {corner for at in side for corner in cells[at]}
        assert all(set(points(edge)) & set(cells[at]) for at in side)


def test_a_hole_is_no_cell():
    grid = board("holes: [[0, 0], [2, 2]]")
    assert (len(grid.marks), len(outlines(grid)), "0,0" in outlines(grid)) == (7, 7, False)


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ("hexagons: true", "right, left, odd, even"),
        ("hexagons: odd, checkered: true", "`checkered` does not go with `hexagons`"),
        ("edges: [red, blue, green]", "top, right, bottom, left"),
        ("holes: [[3, 0]]", "off the 3 by 3 board"),
    ],
)
def test_a_mistake_in_a_boards_shape_is_named(keys, complaint):
    with pytest.raises(SpecError, match=complaint):
        board(keys)


@pytest.mark.parametrize(
    ("drawing", "places"),
    [
        (Grid(1, 2, {}), ["0,0", "0,1"]),
        (Table(("r",), ("c",), [[Mark("")]]), ["0,0"]),
        (Chart([Bar("m", 2, 3, Mark("b")), Bar("m", 0, 1, Mark("a"))]), ["1", "0"]),
        (Graph([Mark("a"), Mark("b")], [], []), ["0", "1"]),
    ],
)
def test_targets_are_drawn_only_when_asked_for(drawing, places):
    assert [shape.get("data-at") for shape in shapes(drawing, of_class="cell", targets=True)] == places
    assert not shapes(drawing, of_class="cell")


@pytest.mark.parametrize("way", [1, -1])
def test_arrows_point_along_a_tour(way):
    corners = [(0, 0), (9, 0), (0, 9)]
    tour = Graph([Mark("")] * 3, [Edge(at * way % 3, (at + 1) * way % 3) for at in range(3)], corners, is_tour=True)
    nodes = [(float(node.get("cx")), float(node.get("cy"))) for node in shapes(tour, "circle")]
    heads = points(*shapes(tour, of_class="arrows"))
    for edge, tip, base in zip(tour.edges, heads[::3], heads[1::3], strict=True):
        assert math.dist(tip, nodes[edge.head]) < math.dist(base, nodes[edge.head])


def test_a_key_says_what_colours_stand_for():
    palette = Palette()
    bars = [Bar("m", at, at + 1, Mark(f"op {at}", palette.colour(f"order {at % 2}"))) for at in range(4)]
    swatches = [swatch.get("fill") for swatch in shapes(Chart(bars), of_class="swatch")]
    assert swatches == [bar.mark.colour.rgb for bar in bars[:2]]
    assert [text.text for text in shapes(Chart(bars), "text")][-2:] == ["order 0", "order 1"]


def test_a_players_own_cards_are_face_up_and_the_others_face_down():
    model = modeling.load("whist", {"ranks": 2})
    state = model.initial
    while model.weights(state):
        state = model.actions(state)[0].after
    [(_, hands)] = pictures(model, model.seen_by(state, 1))
    faces = {text.text: text.get("fill") for text in shapes(hands, "text") if len(text.text) == 2}
    assert (faces, len(shapes(hands, of_class="back"))) == ({"A♥": "#c4362e", "K♥": "#c4362e"}, 6)


def test_the_last_move_shows_on_a_cell_of_the_colour_of_its_frame():
    grid = Grid(1, 1, {(0, 0): Mark("O", Palette().colour("#f5a800"))})
    plain, marked = (
        [shape.get("stroke") for shape in shapes(each)] for each in (grid, grid._replace(changed={(0, 0)}))
    )
    assert marked.count("#1d2430") == plain.count("#1d2430") + 1


def test_the_labels_of_a_compact_graphs_edges_have_room():
    chain = Graph([Mark(name) for name in "abcdef"], [Edge(at, at + 1, "12.5") for at in range(5)], [])
    circles = ElementTree.fromstring(svg(chain, compact=True)).findall("{*}circle")
    centres = [(float(circle.get("cx")), float(circle.get("cy"))) for circle in circles]
    assert min(map(math.dist, centres, centres[1:])) > 2 * float(circles[0].get("r")) + 30
