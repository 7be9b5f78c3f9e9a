from modeling.expressions import arithmetic, grids, sequences
from modeling.expressions.values import Cell
from modeling.meter import METER


def test_a_long_sequence_gives_the_same_answers_once_it_is_indexed_and_is_then_not_walked():
    numbers, cells = tuple(k % 150 for k in range(200)), tuple(Cell((k, k % 3)) for k in range(200))
    for _ in range(20):
        METER.restart()
        assert [sequences.count(numbers, k) for k in (7, 60.0, 150, "a")] == [2, 1, 0, 0]
        assert (grids.find(numbers, 7), grids.find(cells, (5, 2))) == (7, 5)
        assert [arithmetic.contained(cell, cells) for cell in ((4, 1), (4, 2), (4,))] == [True, False, False]
    assert METER.steps == 0
