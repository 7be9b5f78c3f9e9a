"""A table whose live rows are the bits of a few words (Demeulenaere and others, 2016). Arc consistent.

Each value of each column has a mask of the rows that hold it. A value that goes takes its rows with it, and a value
stays while its mask meets the live rows. Equal tables share their numbers, which are:

    the number of rows; for each column, its least value, its greatest and the place of its first mask;
    the rows; the masks, each after the number of the word in which it last met the live rows

The notes are the number of words that still have live rows; the words' numbers, with those first; the words; scratch
space as long as they are; and the domains as the last run left them.
"""

from collections.abc import Sequence

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.agenda import DOMAIN
from solvers.constraint.backtracking.kinds import COSTLY, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.store import Store
from solvers.core.primitives import bit, low_bits, lowest_bit, popcount, without_lowest

_LEAST, _MOST, _MASKS = range(1, 4)
_COLUMN = 3
_MOST_GROWTH = 8  # masks may take so many times the room of the rows


def post(network: Network, variables: Sequence[int], rows: Ints) -> bool:
    """Whether the table suits this propagator."""
    if len(set(variables)) < len(variables) or not all(map(network.is_narrow, variables)):
        return False
    least, most, words = rows.min(axis=0).tolist(), rows.max(axis=0).tolist(), -(-len(rows) // 64)
    spans = [high - low + 1 for low, high in zip(least, most, strict=True)]
    if sum(spans) * (words + 1) > _MOST_GROWTH * rows.size:
        return False
    if (key := (rows.shape, rows.tobytes())) not in network.shared:
        network.shared[key] = network.pooled(_numbers(rows, np.array(least), np.array(spans), words))
    domains = [word for span in spans for word in _all_bits(span)]
    notes = network.new_notes((words, *range(words), *_all_bits(len(rows)), *[0] * words, *domains))
    network.add(propagate, variables, network.shared[key], notes, on=DOMAIN, cost=sum(spans) + words * len(variables))
    return True


def _all_bits(count: int) -> list[int]:
    return [low_bits(min(count - first, 64)) for first in range(0, count, 64)]


def _numbers(rows: Ints, least: Ints, spans: Ints, words: int) -> Ints:
    first_mask, places = spans.cumsum() - spans, np.arange(len(rows))[:, None]
    masks = np.zeros((spans.sum(), 1 + words), np.int64)
    np.bitwise_or.at(masks, (rows - least + first_mask, 1 + places // 64), 1 << places % 64)
    starts = 1 + _COLUMN * len(spans) + rows.size + first_mask * (1 + words)
    columns = np.column_stack([least, least + spans - 1, starts])
    return np.concatenate([[len(rows)], columns.ravel(), rows.ravel(), masks.ravel()])


def rows_of(variables: Ints, numbers: Ints) -> Ints:
    first = 1 + _COLUMN * len(variables)
    return numbers[first : first + int(numbers[0]) * len(variables)]


@propagator(COSTLY)
def propagate(store: Store, variables: Ints, numbers: Ints, notes: int) -> bool:
    words = (int(numbers[0]) + 63) >> 6
    seen = notes + 1 + 3 * words
    for k in range(len(variables)):
        column = numbers[_COLUMN * k :]
        if not store.within(variables[k], int(column[_LEAST]), int(column[_MOST])):
            return False
        if not _drop_rows(store, variables[k], column, numbers[column[_MASKS] :], notes, words, seen):
            return False
        seen += (int(column[_MOST]) - int(column[_LEAST]) >> 6) + 1
    seen, unknowns = notes + 1 + 3 * words, 0
    for k in range(len(variables)):
        column = numbers[_COLUMN * k :]
        if not store.is_fixed(variables[k]):
            if not _drop_values(store, variables[k], column, numbers[column[_MASKS] :], notes, words, seen):
                return False
            unknowns += int(not store.is_fixed(variables[k]))
        seen += (int(column[_MOST]) - int(column[_LEAST]) >> 6) + 1
    return store.agenda.settle() if unknowns > 1 else store.agenda.retire()


def _drop_rows(store: Store, variable: int, column: Ints, masks: Ints, notes: int, words: int, seen: int) -> bool:
    """Take out the rows of the values that have gone, or keep those of the values that are left, if they are fewer."""
    least, windows, gone, left = int(column[_LEAST]), (int(column[_MOST]) - int(column[_LEAST]) >> 6) + 1, 0, 0
    for at in range(windows):
        window = store.window(variable, least + 64 * at)
        gone, left = gone + popcount(store.recall(seen + at) & ~window), left + popcount(window)
    if gone == 0:
        return True
    live, scratch = store.recall(notes), store.trail.cells[store.notes + notes + 1 + 2 * words :]
    order = store.trail.cells[store.notes + notes + 1 :]
    scratch[:live] = 0
    for at in range(windows):
        window = store.window(variable, least + 64 * at)
        values = store.recall(seen + at) & ~window if gone < left else window
        store.remember(seen + at, window)
        while values != 0:
            mask = masks[(64 * at + lowest_bit(values)) * (1 + words) + 1 :]
            for k in range(live):
                scratch[k] |= mask[order[k]]
            values = without_lowest(values)
    for k in range(live - 1, -1, -1):
        note = notes + 1 + words + int(order[k])
        rows = store.recall(note) & (~int(scratch[k]) if gone < left else int(scratch[k]))
        if rows != store.recall(note):
            store.remember(note, rows)
        if rows == 0:
            live -= 1
            order[k], order[live] = order[live], order[k]
    store.remember(notes, live)
    return live > 0


def _drop_values(store: Store, variable: int, column: Ints, masks: Ints, notes: int, words: int, seen: int) -> bool:
    least = int(column[_LEAST])
    for at in range((int(column[_MOST]) - least >> 6) + 1):
        kept = values = store.recall(seen + at)
        while values != 0:
            if not _meets_live_rows(store, masks[(64 * at + lowest_bit(values)) * (1 + words) :], notes, words):
                kept ^= bit(lowest_bit(values))
            values = without_lowest(values)
        if kept != store.recall(seen + at):
            store.remember(seen + at, kept)
            if not store.keep(variable, least + 64 * at, kept):
                return False
    return True


def _meets_live_rows(store: Store, mask: Ints, notes: int, words: int) -> bool:
    word = int(mask[0])
    if store.recall(notes + 1 + words + word) & int(mask[1 + word]) != 0:
        return True
    for k in range(store.recall(notes)):
        word = store.recall(notes + 1 + k)
        if store.recall(notes + 1 + words + word) & int(mask[1 + word]) != 0:
            mask[0] = word
            return True
    return False
