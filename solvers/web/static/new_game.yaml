kind: game
name: Three in a row
players: [black, white]

params:
  size: 4

state:
  board: {shape: [size, size], domain: [empty, black, white], start: empty}

moves:
  place:
    for: cell in cells(board) if board[cell] == empty
    do: board[cell] = mover
    label: "{square(board, cell)}"

end:
  - when: line(board, opponent, 3)
    winner: opponent
  - when: stuck
    winner: draw

view:
  grid: board
  glyphs: {empty: "", black: ●, white: ○}
  background: green
