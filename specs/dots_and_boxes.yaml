kind: game
name: Dots and boxes
about: Draw a line between two dots. Whoever closes a box scores it and draws again. The value is the lead in boxes.
players: [A, B]

params:
  rows: 2
  columns: 2

expects:
  - require: rows % 1 == 0 and rows >= 1
    message: "rows is a whole number from 1, not {rows}"
  - require: columns % 1 == 0 and columns >= 1
    message: "columns is a whole number from 1, not {columns}"

state:
  # Dots lie at even coordinates, boxes at odd ones, and lines between them.
  drawn: {shape: [2 * rows + 1, 2 * columns + 1], domain: bool, start: false}
  score: {shape: players, domain: 0..rows * columns, start: 0}

define:
  lines: "[cell for cell in cells(drawn) if sum(cell) % 2 == 1]"
  boxes: "[cell for cell in cells(drawn) if cell % 2 == (1, 1)]"
  is_closed(box): all(drawn[box + side] for side in ((0, 1), (1, 0), (0, -1), (-1, 0)))
  lead: score[A] - score[B]

moves:
  draw_line:
    for: cell in lines if not drawn[cell]
    do: |
      drawn[cell] = true
      closed = sum(is_closed(box) for box in boxes) - sum(score)
      score[mover] += closed
    next: mover if closed else opponent
    label: "{square(drawn, cell)}"

end:
  - when: stuck
    value: lead
    reason: "A has {score[A]} boxes and B {score[B]}"

evaluations:
  boxes_ahead: lead

view:
  - grid: drawn
    label: "{'+' if row % 2 == column % 2 == 0 else '' if not value else '|' if row % 2 else '-'}"
    colour: "'grey' if row % 2 == column % 2 == 0 else 'blue'"
    rows: range(2 * rows + 1, 0, -1)
    columns: "'abcdefghijklmnopqrstuvwxyz'"
  - text: "A {score[A]}, B {score[B]}"
