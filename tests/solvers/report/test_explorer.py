import pytest

import modeling
from solvers import solve
from solvers.report.pages import result_page
from solvers.report.trees import tree_data
from tests.solvers.report.test_pages import ODD, ODD_PUZZLE

BOXES = "(selector) => [...document.querySelectorAll(selector)].map((each) => each.getBoundingClientRect().toJSON())"
LEAST_TEXT = """() => Math.min(...[...document.querySelectorAll("#tree .node > text")].map(
    (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""


@pytest.fixture(autouse=True)
def plain(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")


def opened(page, name, backend=None, params=None, **options):
    result = solve(modeling.load(name, params), backend, trace=True, **options)
    page.set_content(result_page(result).html())
    return result.trace


def go_to(page, trace, event):
    """The first step of this sort."""
    page.locator("#explorer input").fill(str(next(at for at, step in enumerate(trace) if step["event"] == event)))


def rows(page, table):
    return [row.split() for row in page.locator(f"#chosen .{table} tr").all_inner_texts()]


def test_a_backtracking_node_shows_the_assignments_on_its_path_and_the_attack():
    tree = tree_data(solve(modeling.load("queens8", {"n": 4}), "backtracking:inference=none", trace=True))
    first = {node["mark"]: node for node in tree["nodes"][::-1]}
    queens = {mark: tree["pictures"][node["picture"]][0].count("♛") for mark, node in first.items()}
    assert (queens, first["failed"]["attacks"]) == ({"best": 0, "": 1, "failed": 2, "solution": 4}, [["0,0", "1,0"]])


def test_each_kind_of_search_is_told_step_by_step(page):
    go_to(page, opened(page, "tree"), "prune")
    assert page.inner_text("#chosen h2").endswith("so prune c2, c3")
    assert rows(page, "windows")[1:] == [["A", "3", "3", "∞"], ["C", "2", "3", "∞"]]
    assert (page.locator(".node").count(), page.locator(".node.pruned").count()) == (9, 2)

    page.goto("about:blank")
    go_to(page, opened(page, "graph"), "expand")
    assert rows(page, "frontier")[1:] == [["B", "1", "3", "4"], ["A", "1", "3", "4"], ["D", "3", "2", "5"]]
    assert page.locator(".node.waiting").count() == 3

    page.goto("about:blank")
    go_to(page, opened(page, "queens8", "backtracking:inference=forward,variable=input", {"n": 4}), "fail")
    assert page.locator("#chosen .wiped :is(th, del)").all_inner_texts() == ["q[2]", "2", "4"]
    assert page.locator("#chosen .attack").count() == 4


def test_the_best_line_is_legible_and_in_sight_and_keys_keep_the_zoom(page):
    trace = opened(page, "tictactoe", "alphabeta:textbook", moves="b2 a1 c3")
    [viewport], line = page.evaluate(BOXES, "#viewport"), page.evaluate(BOXES, ".node.best > rect")
    assert len(line) == 7 and page.evaluate(LEAST_TEXT) >= 12 and viewport["bottom"] <= 720
    assert all(box[side] >= viewport[side] for box in line for side in ("left", "top"))
    assert all(box[side] <= viewport[side] for box in line for side in ("right", "bottom"))
    page.hover("#viewport")
    page.mouse.wheel(0, -100)
    page.wait_for_function(f"({LEAST_TEXT})() > 13.5")
    zoomed = page.evaluate(LEAST_TEXT)
    page.click("h1")
    for key in ("Home", "ArrowRight"):
        page.keyboard.press(key)
    assert (page.inner_text("#chosen h2"), page.evaluate(LEAST_TEXT)) == (trace[1]["text"], pytest.approx(zoomed))


def test_levels_open_and_no_nodes_overlap(page):
    trace = opened(page, "tictactoe", "alphabeta:textbook", moves="b2 a1 c3 a3")
    page.evaluate("for (let level = 0; level < 6; level++) document.getElementById('open-level').click()")
    boxes = page.evaluate(BOXES, ".node > rect")
    meeting = [
        (a, b)
        for at, a in enumerate(boxes)
        for b in boxes[:at]
        if a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]
    ]
    assert (len(boxes), meeting) == (len(trace.nodes), [])
    page.locator(".node").first.dispatch_event("click")
    page.locator(".badge").first.dispatch_event("click")
    assert page.locator(".node").count() == 1


def test_a_phone_stacks_the_panels_and_scrolls_the_tree(page):
    page.set_viewport_size({"width": 390, "height": 844})
    opened(page, "romania")
    [viewport], [panel] = page.evaluate(BOXES, "#viewport"), page.evaluate(BOXES, "#chosen")
    assert panel["top"] >= viewport["bottom"] and viewport["width"] > 300 and page.evaluate(LEAST_TEXT) >= 12
    widths = [page.locator(each).evaluate("(element) => element.scrollWidth") for each in ("html", "#viewport")]
    assert widths[0] == 390 < widths[1]


def test_the_chosen_node_stays_in_sight_when_the_window_narrows(page):
    opened(page, "tree", None, {"leaf": {f"{a}{n}": ord(a) - n for a in "bcd" for n in (1, 2, 3)}})
    page.set_viewport_size({"width": 300, "height": 844})
    page.wait_for_function(f"({BOXES})('.node.best > rect').at(-1).right < 300")


def test_names_stay_text(page):
    page.set_content(result_page(solve(modeling.loads(ODD_PUZZLE), trace=True)).html())
    page.locator(".node").nth(1).dispatch_event("click")
    assert ODD in page.inner_text("#chosen") and not page.locator("#odd").count()
