kind: game
name: Breakthrough
about: A pawn steps straight or diagonally forward, and captures only diagonally. The first to reach the far row wins.
players: [black, white]

params:
  rows: 8
  columns: 8

expects:
  - require: rows % 1 == 0 and rows >= 2
    message: "rows is a whole number from 2, not {rows}"
  - require: columns in range(2, 27)
    message: "columns is a whole number from 2 to 26, not {columns}"

state:
  board:
    shape: [rows, columns]
    domain: [empty, black, white]
    start: "[[opening(r) for c in range(columns)] for r in range(rows)]"

define:
  ranks: 2 if rows >= 6 else 1
  opening(r): black if r < ranks else white if r >= rows - ranks else empty
  forward: 1 if mover == black else -1
  progress(who): sum(2 + (r if who == black else rows - 1 - r) for r, c in cells(board) if board[r, c] == who)

moves:
  step:
    for:
      - src in cells(board) if board[src] == mover
      - side in (-1, 0, 1)
      - dst in [src + (forward, side)] if inside(board, dst)
    when: board[dst] == empty or side != 0 and board[dst] == opponent
    do: |
      board[src] = empty
      board[dst] = mover
    label: "{square(board, src)}{square(board, dst)}"

end:
  - when: count(board[0], white) > 0 or count(board[rows - 1], black) > 0
    winner: opponent
  - when: stuck
    winner: opponent
    reason: "{mover} has no pawn left"

evaluations:
  progress: progress(black) - progress(white)

view:
  grid: board
  glyphs: {empty: "", black: ♟, white: ♙}
  checkered: true
  rows: range(rows, 0, -1)
  columns: "'abcdefghijklmnopqrstuvwxyz'"
