"""Pages, as a browser lays them out."""

import random
from dataclasses import replace
from itertools import accumulate

import pytest

import modeling
import solvers
from modeling.rules.lines import read_moves
from modeling.views.colours import Palette
from modeling.views.drawings import Bar, Chart, Edge, Graph, Grid, Lines, Mark, Picture, Table
from solvers.report.pages import Page, page_of, result_page
from solvers.report.plots import Plot
from solvers.report.scenes import Scene, line_scenes

NAMES = [
    "MOHAMMED AHMED",
    "WWWWMMMM",
    "長谷川由美子",
    "Щукина Жанна",
    "Łukasz Żółć 🎉🎉",
    "Wolfeschlegelsteinhausen " * 2,
]
MEASURE = """() => [...document.querySelectorAll("figure svg")].map((svg) => ({
    frame: svg.getBoundingClientRect().toJSON(),
    texts: [...svg.querySelectorAll("text")].map((text) => ({
        ...text.getBoundingClientRect().toJSON(),
        text: text.textContent,
        pixels: parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b),
    })),
}))"""


def show(page, drawings, width, **parts):
    page.set_viewport_size({"width": width, "height": 720})
    page.set_content(Page("title", scenes=[Scene("", [Picture("", each) for each in drawings])], **parts).html())
    return page.evaluate(MEASURE)


def overlaps(texts):
    def meet(a, b):
        is_level = abs(a["top"] + a["bottom"] - b["top"] - b["bottom"]) < a["pixels"] + b["pixels"]
        return is_level and a["left"] < b["right"] - 1 and b["left"] < a["right"] - 1

    return [(a["text"], b["text"]) for at, a in enumerate(texts) for b in texts[:at] if meet(a, b)]


def job_shop():
    draw, palette, bars = random.Random(1), Palette(), []
    for machine in range(10):
        lengths = [draw.choice([1, 2, 5, 40, 99]) for _ in range(10)]
        for job, length, end in zip(draw.sample(range(10), 10), lengths, accumulate(lengths), strict=True):
            bars.append(Bar(f"machine {machine}", end - length, end, Mark(f"J{job}", palette.colour(job))))
    return Chart(bars)


def labelled(name):
    marks, names = [Mark(name, bold=True), Mark(name)], (name, name)
    cells = {(row, column): marks[column] for row in (0, 1) for column in (0, 1)}
    return [
        Table(names, names, [marks, marks]),
        Grid(2, 2, cells, names, names),
        Grid(2, 2, cells, names, names, hexagons="right"),
        Grid(2, 2, cells, names, names, cards=True),
        Chart([Bar(name, 0, 1, marks[0]), Bar(name, 1, 2, marks[1]), Bar("", 0, 1000, marks[1])]),
        Chart([Bar(name, 0, 1, marks[0]), Bar("", 0, 9, marks[1])]),
        Graph(marks, [Edge(0, 1, name)], [(0, 0), (0, 1)]),
        Lines([name]),
    ]


@pytest.mark.parametrize("width", [390, 1280])
def test_labels_are_whole_apart_and_large_enough(page, width):
    numbers = Grid(30, 30, {(row, row): Mark("888") for row in range(30)})
    plot = Plot("plot", NAMES[0], {name: [(1, 1), (2, at)] for at, name in enumerate(NAMES)})
    drawings = [numbers, job_shop(), *(drawing for name in NAMES for drawing in labelled(name))]
    drawn = show(page, drawings, width, plots=[plot])
    assert len(drawn) == len(drawings) + 1
    for picture in drawn:
        frame = picture["frame"]
        assert picture["texts"] and not overlaps(picture["texts"])
        for text in picture["texts"]:
            assert frame["left"] - 1 <= text["left"] and text["right"] <= frame["right"] + 1, text["text"]
            assert text["pixels"] > 10.5, text["text"]
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_every_bar_of_a_large_job_shop_has_its_label_and_a_key(page):
    [chart] = show(page, [job_shop()], 1280)
    jobs = [text["text"] for text in chart["texts"] if text["text"].startswith("J")]
    assert (len(jobs), jobs[100:]) == (110, [f"J{job}" for job in range(10)])


@pytest.fixture(scope="module")
def game():
    model = modeling.load("othello")
    return replace(page_of(model), scenes=line_scenes(model, read_moves(model, "d3 c3 c4"))).html()


def test_on_a_phone_the_board_is_wide_and_the_moves_are_below(page, game):
    page.set_viewport_size({"width": 390, "height": 800})
    page.set_content(game)
    board, moves = page.locator(".scene svg").bounding_box(), page.locator("nav").bounding_box()
    assert 320 < board["width"] < 390 and moves["y"] > board["y"] + board["height"]
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_on_a_projector_the_whole_board_is_in_sight_and_the_keys_survive_a_click(page, game):
    page.set_content(game)
    page.click("h1")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    assert page.locator("nav .current").inner_text().split() == ["2.", "c3", "white"]
    assert page.inner_text(".note") == "black to move"
    assert [cell.get_attribute("data-changed") for cell in page.locator(".changed").all()] == ["2,2", "3,3"]
    note = page.locator(".note").bounding_box()
    assert page.locator(".scene svg").bounding_box()["height"] > 400 and note["y"] + note["height"] < 720


def test_a_long_plan_can_be_stepped_through_without_a_jump(page):
    model = modeling.load("pancakes")
    html = replace(page_of(model), scenes=line_scenes(model, read_moves(model, "flip 2, flip 3, " * 300))).html()
    assert len(html) < 150_000
    page.set_content(html)
    page.get_by_role("button", name="200. flip 3", exact=True).click()
    before = page.inner_html(".scene")
    page.keyboard.press("ArrowRight")
    assert (page.inner_text("nav .current"), page.inner_text("output")) == ("201. flip 2", "201 of 600")
    assert page.inner_html(".scene") != before


def test_a_count_shows_its_params(page):
    page.set_content(result_page(solvers.solve(modeling.load("queens8", {"n": 5}), "backtracking", count=True)).html())
    assert (page.inner_text(".param"), "10 solutions" in page.inner_text("header")) == ("n = 5", True)


def test_solutions_are_counted_from_one(page):
    page.set_content(result_page(solvers.solve(modeling.load("queens8", {"n": 4}), "backtracking", all=True)).html())
    assert (page.inner_text("nav .current"), page.inner_text("output")) == ("solution 1", "1 of 2")
