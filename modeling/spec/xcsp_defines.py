"""The defines of every spec that an XCSP3 file becomes."""

# What the language has no single word for. No id in XCSP3 starts with an underscore, so these names are free.
# Rewording one changes no fingerprint, whereas rewording a call of one does.
XCSP_DEFINES = {
    "_div(a, b)": "abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)",
    "_mod(a, b)": "abs(a) % abs(b) * (-1 if a < 0 else 1)",
    "_dot(weights, xs)": "sum(weight * x for weight, x in zip(weights, xs))",
    "_matches(xs, rows)": "_starred_table(xs, rows)",
    "_among(xs, values)": "sum(x in values for x in xs)",
    # Among many more values than variables, comparing pairs takes far fewer tests.
    "_used(xs, values)": "sum(v in xs for v in values) if len(values) <= 4 * len(xs)"
    " else sum(x in values and x not in xs[:i] for i, x in enumerate(xs))",
    "_distinct(xs, ignored)": "sum(x not in ignored and x not in xs[:i] for i, x in enumerate(xs))",
    # The first form prunes more, but grows with the square of the length.
    "_precedes(xs, a, b)": "all(implies(x == b, a in xs[:i]) for i, x in enumerate(xs)) if len(xs) <= 64"
    " else (a != b or a not in xs) and lex_le([x == b for x in xs], [x == a for x in xs])",
    "_points_back(xs, ys, x0, y0)": "all(ys[x - y0] == i + x0 for i, x in enumerate(xs))",
    "_load(bins, sizes, b)": "sum(size * (x == b) for x, size in zip(bins, sizes))",
    "_clear(a, b, ignores_zero)": "any(s + m <= t or t + n <= s or (ignores_zero and (m == 0 or n == 0))"
    " for (s, m), (t, n) in zip(a, b))",
    "_apart(boxes, ignores_zero)": "_rectangles(boxes) if all(len(box) == 2 for box in boxes)"
    " and (ignores_zero or all(size > 0 for box in boxes for _, size in box))"
    " else all(_clear(a, b, ignores_zero) for i, a in enumerate(boxes) for b in boxes[:i])",
    "_rectangles(boxes)": "no_overlap_2d([x[0] for x, y in boxes], [y[0] for x, y in boxes],"
    " [x[1] for x, y in boxes], [y[1] for x, y in boxes])",
    "_subcircuit(xs)": "subcircuit(xs) and any(x != i for i, x in enumerate(xs))",
}
