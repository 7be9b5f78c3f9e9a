import html
import json
import re
import shutil
import subprocess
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
from solvers.report.trees import tree_data

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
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


def test_a_backtracking_node_shows_the_assignments_on_its_path():
    tree = tree_data(solvers.solve(modeling.load("queens8", {"n": 4}), "backtracking:inference=none", trace=True))
    queens = {node["mark"]: tree["pictures"][node["picture"]][0].count("♛") for node in tree["nodes"][::-1]}
    assert queens == {"": 0, "failed": 2, "solution": 4}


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


def in_browser(page, script, folder):
    """What the script returns, once the page's own scripts have run."""
    probe = f"<script>document.title = JSON.stringify((() => {{ {script} }})())</script>"
    (file := folder / "page.html").write_text(page.html() + probe, encoding="utf-8")
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--window-size=1400,900"]
    command = [CHROMIUM, *flags, f"--user-data-dir={folder}/profile", "--dump-dom", file.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    return json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_a_browser_steps_through_a_game_and_explores_its_tree(tmp_path):
    result = solvers.solve(modeling.load("tictactoe"), "alphabeta:textbook", moves="b2 a1 c3 a3", trace=True)
    script = """
        const all = (selector) => [...document.querySelectorAll(selector)];
        const press = (id, key) => {
            document.getElementById(id).dispatchEvent(new PointerEvent("pointerdown"));
            document.dispatchEvent(new KeyboardEvent("keydown", { key }));
        };
        const seen = {};
        press("steps", "ArrowRight");
        seen.step = [all("nav .current")[0].textContent, all("#steps .scene:not([hidden])").length];
        for (let level = 0; level < 6; level++) document.getElementById("open-level").click();
        const boxes = all(".node > rect").map((box) => box.getBoundingClientRect());
        const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
        seen.whole = [boxes.length, all(".node.pruned").length, boxes.some((a) => boxes.some((b) => meet(a, b)))];
        all(".badge")[0].dispatchEvent(new MouseEvent("click", { bubbles: true }));
        seen.closed = all(".node").length;
        press("explorer", "Home");
        press("explorer", "ArrowRight");
        seen.replayed = [all(".node").length, all("#chosen h2")[0].textContent];
        return seen;
    """
    nodes = result.trace.nodes
    pruned = sum(node.mark == "pruned" for node in nodes)
    assert pruned
    assert in_browser(pages.result_page(result), script, tmp_path) == {
        "step": ["5. a2 x", 1],
        "whole": [len(nodes), pruned, False],
        "closed": 1,
        "replayed": [2, nodes[1].label],
    }


@pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
def test_a_browser_shows_names_as_text(tmp_path):
    page = pages.result_page(solvers.solve(modeling.loads(ODD_PUZZLE), trace=True))
    script = """
        document.querySelectorAll(".node")[1].dispatchEvent(new MouseEvent("click"));
        return ["#odd", "h1", "#chosen h2"].map((selector) => document.querySelector(selector)?.textContent);
    """
    assert in_browser(page, script, tmp_path) == [None, ODD, ODD]
