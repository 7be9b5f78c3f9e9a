"""Each construct of the language gives the interpreter's value, or faults where the interpreter raises an error."""

from random import Random

import numpy as np
import pytest

import modeling
from modeling.errors import SpecError
from modeling.expressions.values import flattened
from modeling.rules.model import Position
from modeling.source import Text
from solvers.native.rules import NotLowered, native_problem

SPEC = """
kind: search
params:
  ragged: [[1, red, 3], [], [blue], [4, 5, [6, 7], 8.5, 9, 10]]
  rows: [[3, 1, 4, 1, 5], [9, 2, 6, 5, 3], [5, 8, 9, 7, 9], [3, 2, 3, 8, 4]]
  items: [{name: red, price: 2, tags: [a]}, {name: blue, price: 2.5, tags: [a, b]}, {name: grey, price: 7, tags: []}]
  links: {red: {blue: 4}, blue: {red: 4, green: 1}, green: {}}
  sparse: {-9000000000: 1, 2: 5, 3: 8}
  steps: [[0, 1], [1, 0], [0, -1], [-1, 0]]
state:
  a: {domain: -4..4, start: 0}
  b: {domain: 0..3, start: 0}
  big: {domain: "[-4611686018427387903, -3, 0, 2, 3037000500, 4611686018427387903]", start: 0}
  flag: {domain: bool, start: false}
  hue: {domain: [red, green, blue], start: red}
  mixed: {domain: [0, 1, red, grey], start: 0}
  xs: {shape: 4, domain: 0..3, start: 0}
  ys: {shape: 1..7, domain: -2..300, start: 0}
  tally: {shape: [[red, green, blue]], domain: 0..2, start: 0}
  board: {shape: [3, 4], domain: [red, green], start: red}
  wide: {shape: [9, 9], domain: 0..1, start: 0}
  cube: {shape: [2, 2, 3], domain: bool, start: false}
  long: {shape: 101, domain: -1..999, start: 0}
  spot: {domain: cells(board), start: "(0, 0)"}
  trail: {shape: 2, domain: cells(board), start: "(0, 0)"}
  maybe: {domain: "concat(cells(board), ['grey'])", start: grey}
define:
  digest(values): sum((i + 1) * (v + 7) for i, v in enumerate(flatten(values)))
  places(values): sum((i + 1) * (4 * r + c + 1) for i, (r, c) in enumerate(values))
  first_over(values, bar): |
    for i, v in enumerate(values):
      if v > bar:
        return i
  collatz(n): |
    taken = 0
    for _ in range(40):
      if n <= 1:
        break
      n = n // 2 if n % 2 == 0 else 3 * n + 1
      taken += 1
    return taken
  swapped(n): |
    p, q = xs, xs[::-1]
    for _ in range(n):
      p, q = q, p
      p[0] += 1
    return digest(concat(p, q))
  edited(i, j): |
    copy = [[r + c for c in range(6)] for r in range(5)]
    copy[i, j] = 0.5
    copy[1:, i] = a
    copy[0][j:j + 2] = (7, 8)
    return digest(copy)
  previous(n): |
    total = 0
    for i in range(n):
      if xs[i] == 0:
        continue
      if i > 0:
        total += last
      last = xs[i]
    return total + i
  basket(key): |
    held = {'red': a, 'blue': b}
    held[key] += 1
    return held.red * 10 + held['blue']
  heavy(u, values): >
    sum(abs(u - v) * (v > w) + min(v, w, u) for v in values for w in values if v != w or u % 2 == 0)
    + sum(max(v, w) // (1 + abs(u)) for v in values for w in ys if (v + w) % 3 == 1)
moves:
  wait: {}
goal: "false"
"""

EXPRESSIONS = """
(a + b, a - b, a * b, -a, abs(a), flag + flag, a // 3, a % 3, a // -2, a % -3, b // 2)
(7 // a, 7 % a, b // a, a % a, -7 // a)
(a // b, a % b)
big + big + big
big * big
(big // 7, big % 7, abs(big), big // -1)
(2 * big - 2) // a + (2 * big - 2) % a
(a / 2, a * 0.1 + b, (a + 0.5) // 0.75, (a + 0.5) % -0.75, int(a / 3), round(a / 2), sqrt(b), abs(a / 3))
1.5 / a + sqrt(a + 2)
1e308 * a
int(big * 4.0)
(2 ** b, a ** 2, a ** b, 2 ** a, 0.5 ** a, ys[1] ** b, (a / 2) ** 2)
big ** 2 + a ** ys[2]
(a < b, a <= b, a > 0.5, a >= b, a == b, a != b, -1 < a <= b < 3, not a, a or b, a and b, implies(flag, b))
b > 0 and 6 // b > 2
(hue == red, hue != mixed, mixed == 1, mixed == b, mixed in (0, red), hue in links, 're' in lower(hue), not mixed)
mixed + 1
mixed < 1
(1 if flag else 0.5, (a if flag else hue) == red, len(xs[:b] if flag else (1, 2)), len(xs[:a + 4] or (1,)))
xs[a]
xs[b if flag else 0.5 * a] + ys[min(2 ** a + ys[1] * 0, 3)] + xs[sum(v / 2 for v in xs if v > 2)]
(xs[-1], ys[-2], tally[hue], tally.red, board[spot] == red, board[spot[0]][b] == hue, cube[1, flag, 2], rows[b][b + 1])
ys[a + 3] + tally[mixed]
board[spot + (a, 0)] == red
digest(xs[a:])
(digest(xs[:b]), digest(xs[b:][::-1]), digest(xs[:-1]))
(digest(ys[b + 1:6:2]), digest(ys[:b + 1:-1]), digest(xs[-3:b]))
digest(ys[::a])
sum(digest(xs[(i * i + 3 * i + 1) % 3 + i // 2 - i % 2 * (i // 3):]) for i in range(b))
(digest(wide[b:, a + 4]), digest(wide[:2, b:4]))
(digest(rows[b][1:b + 2]), count(board[:, b], red), tally[:][hue])
(xs * b + 1, xs - xs[::-1], abs(ys - 9), spot + 2 * steps[b], trail - spot, (tally + 1)[hue], sum(wide * 2))
digest(xs[:b] + xs[2:])
(xs == (0, 1, 2, 3), xs[:b] == xs[4 - b:], board[0] != board[1], spot == trail[0], spot == maybe, maybe == 'grey')
xs == a
(a in xs, a not in ys, hue in board, spot in trail, (b, a) in steps, xs[:2] in wide[:, :2], big in (2, 3))
b in range(a)
board[maybe] == red
(len(ragged[b]), red in ragged[b], count(ragged[b], blue), any(v == hue for v in ragged[b]))
sum((ragged[b][a] + 1,))
sum(ragged[b])
(items[b % 3].price, items.price[b % 3], items[b % 3].name == hue, len(items[b % 3].tags), 'b' in items[b % 3].tags)
(sum(links[hue][to] for to in links[hue]), len(links[hue]), big in sparse, {'p': a, 'q': b}['pq'[b % 2]])
links[hue][blue] + sparse[big]
({0: 1, 3: 2}, {2: 7}, {-3: 4, 0: 5}, {})[b][big]
(len(hue), hue[b % 3] == hue[1], f'{hue}{a}' == 'red1', lower(hue + 'X') == 'redx', square(board, spot) == 'b2')
(sum(xs), sum(wide), sum(cube), sum(xs, 0.5), sum(v / 2 for v in xs if v), sum(trail[0]), len([v for v in xs if v]))
sum(big for v in xs if v)
(min(xs), max(ys), min(a, b, 2), max(a, 0.5), max((v for v in xs if v < b), default=-1), min(v / 2 for v in xs))
min(v for v in xs if v > 2)
(any(xs), all(xs), any(cube), all(row for row in wide), all(6 // v for v in xs if v), any(v == 0 or 6 // v for v in xs))
any([6 // v for v in xs][:1])
(count(xs, b), count(board, hue), count(wide, 1), count(ys, a), count(trail, spot), count(cube, flag), count(xs, big))
(find(xs, b), find(board, green), find(trail, trail[1]), find(tally, tally[hue]) == hue, find(ys, ys[3]))
(digest(range(a)), digest(range(a, b)), digest(range(b, a, -2)), sum(i * j for i in range(b) for j in range(i, 5)))
digest(range(0, 5, a))
sum(1 for i in range(big))
(sum(i * v for i, v in enumerate(xs, b)), sum(u * v for u, v in zip(xs[:b], ys)), digest(reversed(xs[b:])))
(digest(concat(xs[:b], (9,), ys)), digest(reshape(xs, 2, 2)[b % 2]), digest(flatten(wide[:b])), digest(unique(xs)))
digest(reshape(xs[:b + 1], 2, b // 2 + 1))
(sorted(xs), digest(sorted(ys[b + 1:], flag)), sorted(trail), digest([[v for v in xs[:n]] for n in xs]))
sum(p + q for p, q in (xs[:b], xs[:2]))
(inside(board, (a, b)), inside(xs, a), inside(ys, a), inside(ragged, (b, a)))
(inside(tally, mixed), inside(cube, (a, 1, b)))
(places(cells(board[:b])), places([c for c in cells(board) if board[c] == hue]))
sum(i for i in cells(ys) if ys[i] > 99)
(sum(r * c for r, c in cells(wide) if wide[r, c] and a), sum(c for c in range(1, 9) if not wide[b, c] == flag))
sum(c for c in range(9) if wide[a, c] == 1)
(sum(7 * r - c * c for r, c in cells(wide) if wide[r, c]), sum(c[0] - a for c in cells(board) if board[c] == hue))
(sum(r > c for r, c in cells(wide) if not wide[r, c]), sum(c / 2 for r, c in cells(board) if board[r, c] != hue))
sum(12 // (r + c - b) for r, c in cells(board) if board[r, c] == hue)
sum(r for r, c in cells(wide) if wide[r + b // 3, c])
digest([d + a for d in ((3, 4), (1, 2, 3, 4), (2, 1), (1, 2), (4, 5, 6))[abs(a)] if d != b])
(line(board, hue, 3), line(wide, 1, 5), line(xs, b, 2), line(cube, flag, 3), line(board, red, a), line(wide[:b], 0, 3))
(places(ray(board, spot, steps[b])), places(ray(board, spot, (1, 1), hue)), digest(ray(xs, b, -1, 0)))
(sum(board[s] == red for s in ray(board, (a, 0), (0, 1), red, b)), len(ray(rows, spot, (0, 1), 5)))
len(ray(board, spot, (a, 0)))
(places(region(board, spot, steps)), len(region(wide, (a + 4, b), steps[:b])), digest(region(ys - ys, b + 1, (2,))))
(all_different(xs), all_different(trail), all_different_except(xs, 0), permutation(xs), diagonal(xs))
increasing(xs[b:])
(lex_le(xs[:b], xs[1:]), inverse(xs, xs), circuit(xs), circuit(xs[:b]), table(xs[:2], [[0, 1], [a, b]]))
regular(xs, [['p', 0, 'p'], ['p', 1, 'q'], ['p', 1, 'p'], ['q', 2, 'p'], ['q', 3, 'q'], ['p', 3, 'q']], 'p', ['q'])
(subcircuit(xs), subcircuit(xs[:b]), routes(xs[:2], 2), routes(xs - 1, -1), routes(xs[:b], 3))
(no_overlap_2d(xs, xs[::-1], a, b), no_overlap_2d(xs, 0, 1, xs))
(no_overlap(ys[:4], xs[:3]), no_overlap(xs, a), cumulative(xs, xs[::-1], 1, b), cumulative(xs, 2, xs, a))
(first_over(xs, b) or 9, collatz(ys[1]), swapped(b), heavy(a, xs), heavy(b, xs[:b]), heavy(a / 2, (a, 1)))
first_over(xs, b) + 1
edited(b, a + 2)
previous(b)
basket(hue)
""".strip().splitlines()


@pytest.fixture(scope="module")
def model():
    return modeling.loads(SPEC)


@pytest.fixture(scope="module")
def positions(model):
    random = Random(1)

    def drawn(declaration):
        return declaration.shaped(random.choices(declaration.domain.values, k=declaration.size))

    return [Position(tuple(map(drawn, model.state.values()))) for _ in range(40)]


@pytest.mark.parametrize("text", EXPRESSIONS)
def test_agrees_with_the_interpreter(model, positions, text):
    node = model.scope.expression(Text(text))
    machine = native_problem(model, 1)
    formula = machine.formula(node)
    numbers = np.zeros(formula.size)
    for position in positions:
        machine.cells[0] = 0
        machine.load(position, 0)
        formula.fill(0, numbers)
        try:
            expected = _numbers(model.value_of(node, position))
        except SpecError:
            assert machine.faulted(), model.describe(position)
        else:
            assert not machine.faulted(), model.describe(position)
            assert numbers.tolist() == pytest.approx(expected, rel=1e-12), model.describe(position)


def _numbers(value):
    return [number for part in flattened(value) for number in _numbers(part)] if isinstance(value, tuple) else [+value]


def test_every_position_comes_back_as_it_was_loaded(model, positions):
    machine = native_problem(model, 2)
    for position in positions:
        machine.load(position, 0)
        machine.copy(0, 1)
        assert repr(machine.read(1)) == repr(position)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("xs[:b]", "how many numbers"),
        ("len(f'{big}')", "table"),
        ("[i for i in range(big)][0]", "bytes"),
    ],
)
def test_what_cannot_be_lowered_is_refused_with_its_place(model, text, reason):
    with pytest.raises(NotLowered, match=reason) as caught:
        native_problem(model, 1).formula(model.scope.expression(Text(text)))
    assert caught.value.place.line_text == text
