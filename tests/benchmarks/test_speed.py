"""The table's bookkeeping, on made-up measurements. Nothing here is timed."""

from pathlib import Path

import pytest

from benchmarks.speed import document
from benchmarks.speed.comparisons import COMPARISONS, Comparison, side
from benchmarks.speed.measuring import Setting, measure
from benchmarks.speed.rows import blank_row, measured_row
from benchmarks.speed.worker import Measurement

OURS, PEER = side("library.count"), side("gecode.count")
RACE = Comparison("race", "count", OURS, PEER, answer=92, ratio=10, megabytes=100)


def row(ours, theirs):
    return measured_row(RACE, lambda each: ours if each is OURS else theirs)


@pytest.mark.parametrize(
    ("ours", "theirs", "ratio", "verdict"),
    [
        (Measurement(0.1, 92), Measurement(2, 92), "20.0", "met"),
        (Measurement(4, 92), Measurement(2, 92), "0.500", "**missed**"),
        (Measurement(0.1, 92, megabytes=101), Measurement(2, 92), "20.0", "**missed**"),
        (Measurement(1, 92, units=5000), Measurement(2, 92, units=4), "2,500", "met"),
        (Measurement(1, 92), Measurement(45, capped=True), "> 45.0", "met"),
        (Measurement(9, 92), Measurement(45, capped=True), "> 5.00", "not shown"),
        (Measurement(1, None), Measurement(20, 92), "", "**failed**: Queenside answered None, not 92"),
        (Measurement(1, 92), Measurement(20, 91), "", "**failed**: Gecode answered 91, not 92"),
    ],
)
def test_verdicts(ours, theirs, ratio, verdict):
    assert (row(ours, theirs).ratio, row(ours, theirs).verdict) == (ratio, verdict)


@pytest.mark.parametrize(("score", "verdict"), [(0.59, "**missed**"), (0.6, "met")])
def test_a_match_is_judged_by_its_score(score, verdict):
    found = measured_row(Comparison("duel", "play", OURS, score=0.6), lambda _: Measurement(9, score=score))
    assert (found.ours, found.target, found.verdict) == (f"score {score:.0%}", "score 60%", verdict)


def test_what_is_missing_is_said():
    setting = Setting(Path("nowhere"), data=None)
    sudoku = next(comparison for comparison in COMPARISONS if comparison.name == "sudoku-gecode")
    assert "needs `DATA`" in measured_row(sudoku, lambda each: measure(each, setting)).verdict
    verdict = measured_row(RACE, lambda each: Measurement(1, 92) if each is OURS else measure(each, setting)).verdict
    assert verdict == "skipped: the peers are not installed"


@pytest.mark.skipif(not Path("/proc/cpuinfo").exists(), reason="the benchmarks need Linux")
def test_the_table_is_read_back_and_the_rest_of_the_page_is_kept():
    rows = [*map(blank_row, COMPARISONS), row(Measurement(4, 92), Measurement(2, 92))]
    page = document.with_rows(f"before\n{document.BEGIN}\nold\n{document.END}\nafter", rows, Path("nowhere"))
    assert list(document.read_rows(page).values()) == rows
    assert page.startswith("before\n") and page.endswith("\nafter") and "\nold\n" not in page
    assert "**Slower than the peer:** `race` (0.500)." in page
