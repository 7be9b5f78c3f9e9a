kind: game
name: Clobber
about: Move a stone onto an enemy stone beside it, which is removed. Whoever cannot move loses.
players: [white, black]

params:
  rows: 5
  columns: 6
  directions: [[-1, 0], [0, 1], [1, 0], [0, -1]]

expects:
  - require: rows % 1 == 0 and rows >= 1
    message: "rows is a whole number from 1, not {rows}"
  - require: columns in range(1, 27)
    message: "columns is a whole number from 1 to 26, not {columns}"

state:
  board:
    shape: [rows, columns]
    domain: [empty, white, black]
    start: "[[white if (rows - r + c) % 2 == 1 else black for c in range(columns)] for r in range(rows)]"

define:
  is_beside(cell, who): any(inside(board, cell + d) and board[cell + d] == who for d in directions)
  active(who, rival): len([cell for cell in cells(board) if board[cell] == who and is_beside(cell, rival)])

moves:
  clobber:
    for:
      - src in cells(board) if board[src] == mover
      - d in directions if inside(board, src + d) and board[src + d] == opponent
    do: |
      board[src] = empty
      board[src + d] = mover
    label: "{square(board, src)}{square(board, src + d)}"

end:
  - when: stuck
    winner: opponent

evaluations:
  active_stones: active(white, black) - active(black, white)

view:
  grid: board
  glyphs: {empty: "", black: ●, white: ○}
  colour: value
  background: green
  rows: range(rows, 0, -1)
  columns: "'abcdefghijklmnopqrstuvwxyz'"
