"""Global constraints used as conditions, as `modeling.expressions.predicates` defines them."""

from __future__ import annotations

from collections.abc import Callable

from modeling.expressions.values import Value
from solvers.native.rules.control import Register, Scratch, repeat
from solvers.native.rules.flow import Stream, branch, every, exists, mapped, positions
from solvers.native.rules.inference import as_run
from solvers.native.rules.numbers import Number, absolute, assumed, equals, greatest, negation, require
from solvers.native.rules.operators import contained, flattened, is_sequence, same
from solvers.native.rules.sequences import precedes, total
from solvers.native.rules.values import Run, choose, item_at, number

Column = Callable[[Number], Number]


def _flat(xs: Value) -> Run:
    return as_run(flattened(xs))


def _numbers(xs: Value) -> Run:
    return as_run(mapped(_flat(xs), number))


def _all_pairs(run: Run, holds: Callable[[Number, Number], Number]) -> Number:
    return every(positions(run.length), lambda later: every(positions(later), lambda earlier: holds(earlier, later)))


def all_different(xs: Value) -> Number:
    run = _flat(xs)
    return _all_pairs(run, lambda s, t: negation(same(run.item(s), run.item(t))))


def all_different_except(xs: Value, value: Value) -> Number:
    run = _flat(xs)
    return _all_pairs(run, lambda s, t: negation(same(run.item(s), run.item(t))) | same(run.item(s), value))


def permutation(xs: Value, domain: Value) -> Number:
    run, members = _flat(xs), tuple(domain)
    is_whole = equals(run.length, len(members)) & all_different(run) & every(run, lambda x: contained(x, members))
    return negation(run.length) | is_whole


def diagonal(xs: Value) -> Number:
    run = _numbers(xs)
    return _all_pairs(run, lambda s, t: negation(equals(absolute(run.item(s) - run.item(t)), t - s)))


def increasing(xs: Value) -> Number:
    run = _numbers(xs)
    return every(positions(greatest(run.length - 1, 0)), lambda at: run.item(at) <= run.item(at + 1))


def lex_le(a: Value, b: Value) -> Number:
    return negation(precedes(_numbers(b), _numbers(a)))


def _key(run: Run, position: Number) -> Value:
    return position if run.keys is None else choose(position, list(run.keys))


def _place(run: Run, key: Value) -> Number:
    """The position that has this key, or the length if none has."""
    from_the_end = Stream(
        lambda body: repeat(run.length, lambda at: body(same(_key(run, at), key) * (run.length - at)))
    )
    return assumed(run.length - total(from_the_end), 0, run.most)


def inverse(a: Value, b: Value) -> Number:
    forward, backward = as_run(a), as_run(b)

    def comes_back(at: Number) -> Number:
        there = _place(backward, forward.item(at))
        return branch(there < backward.length, lambda: same(item_at(backward, there), _key(forward, at)), bool)

    return equals(forward.length, backward.length) & every(positions(forward.length), comes_back)


def circuit(successor: Value) -> Number:
    """From the first index, the walk first comes back after visiting them all."""
    run, node = as_run(successor), Register()

    def steps_well(taken: Number) -> Number:
        node.set(reached := _place(run, run.item(node.get(0, run.most - 1))))
        return (reached < run.length) & equals(equals(reached, 0), equals(taken + 1, run.length))

    return every(positions(run.length), steps_well)


def subcircuit(successor: Value) -> Number:
    """From the last index that leads elsewhere, the walk first comes back after visiting all that do."""
    run, last, length, node = as_run(successor), Register(), Register(), Register()

    def note(at: Number) -> None:
        moves = negation(same(run.item(at), _key(run, at)))
        length.set(length.get(0, run.most) + moves)
        last.set(greatest(last.get(0, run.most - 1), moves * at))

    repeat(run.length, note)
    start, size = last.get(0, run.most - 1), length.get(0, run.most)
    node.set(start)

    def steps_well(taken: Number) -> Number:
        node.set(reached := _place(run, run.item(node.get(0, run.most - 1))))
        return (reached < run.length) & equals(equals(reached, start), equals(taken + 1, size))

    return every(positions(size), steps_well)


def routes(successor: Value, depot: Value) -> Number:
    """From every index, some step of the walk is to the depot."""
    run, node = as_run(successor), Register()
    require(equals(_place(run, depot), run.length))

    def is_last_step(_: Number) -> Number:
        ahead = run.item(here := node.get(0, run.most - 1))
        there = _place(run, ahead)
        node.set(branch(there < run.length, lambda: there, lambda: here))
        return same(ahead, depot)

    def gets_home(start: Number) -> Number:
        node.set(start)
        return exists(positions(run.length), is_last_step)

    return all_different_except(run, depot) & every(positions(run.length), gets_home)


def no_overlap_2d(xs: Value, ys: Value, widths: Value, heights: Value) -> Number:
    lefts = _numbers(xs)
    x, y, width, height = (_column(values, lefts.length) for values in (lefts, ys, widths, heights))

    def are_apart(start: Column, size: Column, a: Number, b: Number) -> Number:
        is_flat = negation(size(a)) | negation(size(b))
        return is_flat | (start(a) + size(a) <= start(b)) | (start(b) + size(b) <= start(a))

    is_sound = every(positions(lefts.length), lambda box: (width(box) >= 0) & (height(box) >= 0))
    return is_sound & _all_pairs(lefts, lambda a, b: are_apart(x, width, a, b) | are_apart(y, height, a, b))


def _column(values: Value, length: Number) -> Column:
    """A single value serves every task."""
    if not is_sequence(values):
        return lambda task: number(values)
    require(equals((run := _numbers(values)).length, length))
    return lambda task: item_at(run, task)


def _rows(rows: Value, width: Number) -> Run:
    def checked(row: Value) -> Run:
        require(equals((flat := _flat(row)).length, width))
        return flat

    return as_run(mapped(as_run(rows), checked))


def table(xs: Value, rows: Value) -> Number:
    run = _flat(xs)
    return exists(_rows(rows, run.length), lambda row: same(row, run))


def regular(xs: Value, transitions: Value, start: Value, accepting: Value) -> Number:
    """The automaton's states are the ends of the arcs that the last item took, or the start before any."""
    arcs, run = _rows(transitions, 3), _flat(xs)
    taken, taking, is_first = Scratch(arcs.most), Scratch(arcs.most), Register(1)

    def part(arc: Number, at: int) -> Value:
        return as_run(arcs.item(arc)).item(at)

    def is_current(state: Value) -> Number:
        def is_reached() -> Number:
            return exists(positions(arcs.length), lambda arc: taken.get(arc) & same(part(arc, 2), state))

        return branch(is_first.get(), lambda: same(start, state), is_reached)

    def read(x: Value) -> None:
        repeat(arcs.length, lambda arc: taking.set(arc, same(part(arc, 1), x) & is_current(part(arc, 0))))
        repeat(arcs.length, lambda arc: taken.set(arc, taking.get(arc)))
        is_first.set(0)

    repeat(run.length, lambda at: read(run.item(at)))
    return exists(accepting, is_current)


def no_overlap(starts: Value, durations: Value) -> Number:
    return cumulative(starts, durations, 1, 1)


def cumulative(starts: Value, durations: Value, demands: Value, capacity: Value) -> Number:
    """The load is greatest at the start of some task."""
    begins, most = _numbers(starts), number(capacity)
    tasks = positions(begins.length)

    duration, demand = _column(durations, begins.length), _column(demands, begins.length)

    def load(time: Number) -> Number:
        def share(task: Number) -> Number:
            return ((begins.item(task) <= time) & (time < begins.item(task) + duration(task))) * demand(task)

        return total(Stream(lambda body: repeat(begins.length, lambda task: body(share(task)))))

    def fits(task: Number) -> Number:
        is_sound = (duration(task) >= 0) & (demand(task) >= 0)
        return is_sound & (negation(duration(task)) | (load(begins.item(task)) <= most))

    return every(tasks, fits)


GLOBALS: dict[str, Callable[..., Number]] = {
    lowered.__name__: lowered
    for lowered in (
        *(all_different, all_different_except, permutation, diagonal, increasing, lex_le),
        *(inverse, circuit, subcircuit, routes, table, regular, no_overlap, no_overlap_2d, cumulative),
    )
}
