import re
from xml.etree import ElementTree

import modeling
from modeling.views.colours import nth_colour
from solvers.api.comparison import Comparison, Run
from solvers.report.pages import comparison_page
from solvers.report.plots import Plot, plot_svg

MODEL = modeling.load("queens8")


def run(backend, params=None, status="solved", progress=None, **stats):
    fields = {"status": status, "backend": backend, "stats": stats, "progress": progress, "model": MODEL}
    return Run(spec="queens8", params=params or {}, **fields)


def page_of(*runs):
    return comparison_page(Comparison(list(runs), [], 0))


def texts(plot):
    return [text.text for text in ElementTree.fromstring(plot_svg(plot)).findall(".//{*}text")]


def curves(plot):
    """The colour, the width and the points of each line within the axes."""
    found = []
    for path in ElementTree.fromstring(plot_svg(plot)).findall(".//{*}path[@clip-path]"):
        style = dict(re.findall(r"([\w-]+): ([^;]+)", path.get("style")))
        if style["stroke"] != "#eaecf0":
            found.append(
                (style["stroke"], float(style["stroke-width"]), re.findall(r"[ML] (\S+) (\S+)", path.get("d")))
            )
    return found


def test_a_backend_is_named_and_keeps_its_colour_where_it_is_alone():
    progress = [{"seconds": 0.5, "objective": 3, "bound": 3}]
    runs = [[run("a", {"n": n}, seconds=n), run("_b", {"n": n}, progress=progress, seconds=2, nodes=n)] for n in (1, 2)]
    times, *others = page_of(*runs[0], *runs[1]).plots
    assert [colour for colour, _, _ in curves(times)] == [nth_colour(0), nth_colour(1)]
    assert len(others) == 3
    for plot in others:
        assert "_b" in texts(plot)
        assert {colour for colour, _, _ in curves(plot)} == {nth_colour(1)}


def test_bars_have_the_colours_of_the_lines_and_one_unit():
    page = page_of(run("a", status="unknown", seconds=9), run("b", seconds=0.002), run("c", seconds=3))
    [(_, chart)] = page.scenes[0].pictures
    shown = [(bar.mark.text, bar.mark.colour.rgb) for bar in chart.bars]
    assert shown == [("0.00200 s", nth_colour(1)), ("3.00 s", nth_colour(2))]
    assert page.scenes[0].note == "Not drawn: 1 run without a full answer."
    assert " ms" not in page.html()


def test_a_sweep_is_plotted_against_the_param_that_varies():
    [plot] = page_of(*(run("a", {"k": 1, "n": n}, seconds=n) for n in (1, 2))).plots
    assert (plot.x_name, plot.series) == ("n", {"a": [(1, 1), (2, 2)]})


def test_a_line_under_another_is_wider():
    same = [(1, 5), (2, 7)]
    a, b, c, apart = (
        width for _, width, _ in curves(Plot("", "", {"a": same, "b": same, "c": same, "d": [(1, 9), (2, 1)]}))
    )
    assert a - 2 > b > c + 2 and c == apart


def test_zeros_stay_on_a_logarithmic_plot():
    none, some = curves(Plot("", "", {"none": [(1, 0), (2, 0)], "some": [(1, 10), (2, 9000)]}, is_logarithmic=True))
    assert float(some[2][0][1]) < float(none[2][0][1]) < 200  # within the picture, and lower


def test_a_quick_run_is_not_pressed_against_the_axis_by_a_slow_one():
    def racer(name, seconds):
        steps = [{"seconds": seconds / 4, "objective": 9, "bound": 1}, {"seconds": seconds, "objective": 1, "bound": 1}]
        return run(name, progress=steps, seconds=seconds)

    (_, _, quick), *_ = curves(page_of(racer("quick", 0.004), racer("slow", 10)).plots[0])
    assert float(quick[-1][0]) - float(quick[0][0]) > 20


def test_long_and_wide_names_are_whole():
    name = "東京の倉庫から大阪の店舗までの配送計画を最適化する"
    assert name in "".join(texts(Plot("", "", {name: [("a", 1)]})))
