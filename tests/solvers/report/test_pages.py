import re
from xml.etree import ElementTree

import pytest

import modeling
import solvers
from modeling.loading.reading import bundled_specs
from modeling.views.drawings import Edge, Graph, Grid, Mark
from solvers.report import pages
from solvers.report.layout import positions
from solvers.report.scenes import result_scenes
from solvers.report.svg import svg

ODD = "</script><i id=odd>$\\x$&"
ODD_PUZZLE = f"""
kind: search
name: '{ODD}'
params: {{word: '{ODD}', goal_at: 2}}
state:
  at: {{domain: 0..3, start: 0}}
moves:
  step: {{when: at < 3, do: at += 1, label: "{{word}}"}}
goal: at == goal_at
view:
  - grid: (word, at)
    title: "{{word}}"
    colour: word
  - graph: ((word, at, word),)
  - {{bars: at, lane: "{{word}}"}}
  - table: "{{word: {{word: word}}}}"
  - text: "{{word}}"
"""


@pytest.mark.parametrize("name", [spec.name for spec in bundled_specs() if spec.kind == "constraints"])
def test_every_bundled_solution_is_drawn_by_its_own_view(name):
    model = modeling.load(name)
    [scene], _ = result_scenes(solvers.solve(model, "cpsat", limit=1))
    assert len(scene.pictures) == len(model.spec.view) > 0
    for picture in scene.pictures:
        assert picture.title != "The view failed"
        drawn = ElementTree.fromstring(svg(picture.drawing))
        assert "".join(drawn.itertext()) or drawn.findall(".//{*}circle")


def test_a_huge_board_is_drawn_as_dots():
    drawn = svg(Grid(2000, 2000, {(at, at): Mark("♛") for at in range(2000)}, checkered=True))
    assert (drawn.count("<circle"), len(drawn) < 200_000) == (2000, True)


def test_a_layout_puts_neighbours_nearer_than_strangers():
    ring = [0, 3, 1, 5, 2, 4]
    points = positions(Graph([Mark("")] * 6, [Edge(ring[at - 1], ring[at]) for at in range(6)], []))[ring]
    apart = [[sum((points[at] - points[at - hops]) ** 2) for at in range(6)] for hops in (1, 2)]
    assert max(apart[0]) < min(apart[1])


def test_a_game_opens_at_the_position_that_was_asked_about():
    scenes, first = result_scenes(solvers.solve(modeling.load("tictactoe"), moves="a1 a2 b1 b2"))
    assert [scene.caption for scene in scenes[first:]] == ["4. b2", "5. c1"]


def test_names_stay_text_and_nothing_is_fetched():
    model = modeling.loads(ODD_PUZZLE)
    comparison = solvers.compare(model, "bfs,ucs", sweep={"word": [ODD, "plain"], "goal_at": [1]})
    result = solvers.solve(model, trace=True)
    shown = [pages.result_page(result).html(), pages.comparison_page(comparison).html(), result._repr_html_()]
    for page in [*shown, pages.curve_page(model, {ODD: [(0, 0.1), (10, 0.6)]}).html()]:
        assert "i id=odd" in page
        assert "<i id=odd" not in page
        assert not re.search(r"""(src|href)=["'](?!#)|url\((?!#)|@import""", page)


def test_a_notebook_gets_pictures_and_tables_without_scripts():
    plan, comparison = solvers.solve(modeling.load("pancakes")), solvers.compare("romania", "bfs,ucs")
    assert plan._repr_html_().count("<svg") == len(plan.plan) + 1
    assert "4 moves, cost 418</td>" in comparison._repr_html_()
    assert "<script" not in plan._repr_html_() + comparison._repr_html_()
