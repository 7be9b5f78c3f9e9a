"""The texts that stored files know a problem by, where ours have since been reworded. They are digested, never run."""

# Text of a bundled spec that has been reworded or now takes more data, and what it was.
TEXTS = {
    "[[sign if sign in range(1, 10) else '.' for sign in row] for row in grid(puzzle, 9, 9)]": "grid(puzzle, 9, 9)",
    "{src}/{src - die if src > die else 'off' if src == die else f'off({die})'}": "{src}/{src - die}",
}

# They stand in for the defines that all XCSP3 instances share, which are thus free to get better encodings.
XCSP_DEFINES = {
    "_div(a, b)": "abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)",
    "_mod(a, b)": "abs(a) % abs(b) * (-1 if a < 0 else 1)",
    "_dot(weights, xs)": "sum(weight * x for weight, x in zip(weights, xs))",
    "_matches(xs, rows)": "any(all(x == v for x, v in zip(xs, row) if v != '*') for row in rows)",
    "_among(xs, values)": "sum(x in values for x in xs)",
    "_used(xs, values)": "sum(v in xs for v in values)",
    "_distinct(xs, ignored)": "sum(x not in ignored and x not in xs[:i] for i, x in enumerate(xs))",
    "_precedes(xs, a, b)": "all(implies(x == b, a in xs[:i]) for i, x in enumerate(xs))",
    "_points_back(xs, ys, x0, y0)": "all(ys[x - y0] == i + x0 for i, x in enumerate(xs))",
    "_load(bins, sizes, b)": "sum(size * (x == b) for x, size in zip(bins, sizes))",
    "_clear(a, b, ignores_zero)": "any(s + m <= t or t + n <= s or (ignores_zero and (m == 0 or n == 0))"
    " for (s, m), (t, n) in zip(a, b))",
    "_apart(boxes, ignores_zero)": "all(_clear(a, b, ignores_zero) for i, a in enumerate(boxes) for b in boxes[:i])",
    "_onward(xs, i, first)": "min(j if j < len(xs) and xs[j] == j else len(xs) + first for j in range(i, len(xs) + 1))",
    "_detour(xs, first)": "circuit([_onward(xs, i + 1, first) % len(xs) if x == i"
    " else _onward(xs, 0, first) % len(xs) if x == first else x for i, x in enumerate(xs)])",
    "_subcircuit(xs)": "all_different(xs) and any(x != i for i, x in enumerate(xs))"
    " and _detour(xs, min(len(xs) - 1 if x == i else i for i, x in enumerate(xs)))",
}
