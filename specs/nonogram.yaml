kind: constraints
name: Nonogram
about: Ink squares so that each row and column shows the given runs, in order, with a gap between runs.

params:
  rows: [[2, 2], [7], [7], [5], [3], [1]]
  columns: [[2], [4], [5], [5], [5], [4], [2]]

expects:
  - for: side, clues in (('row', rows), ('column', columns)) for i, runs in enumerate(clues, 1)
    require: all(run % 1 == 0 and (run >= 1 or run == 0 == sum(runs) == len(runs) - 1) for run in runs)
    message: "{side} {i} needs a list of whole numbers from 1, or [0] if it is empty, not {runs}"

variables:
  ink: {shape: [len(rows), len(columns)], domain: 0..1}

define:
  # The runs 2, 1 give the pattern 0 1 1 0 1 0. An automaton walks along it, and may linger on any 0.
  pattern(runs): concat([0], [int(k < run) for run in runs for k in range(run + 1)])
  steps(p): >
    concat([(i - 1, p[i], i) for i in range(1, len(p))],
           [(i, 0, i) for i in range(len(p)) if p[i] == 0])
  follows(squares, p): regular(squares, steps(p), 0, [len(p) - 2, len(p) - 1])

constraints:
  - name: row
    for: r in range(len(rows))
    require: follows(ink[r, :], pattern(rows[r]))
  - name: column
    for: c in range(len(columns))
    require: follows(ink[:, c], pattern(columns[c]))

view:
  grid: ink
  glyphs: {0: "", 1: ●}
  colour: "'red'"
