kind: game
name: Hex
about: Red joins the top to the bottom, and blue the left to the right. A cell also touches those to its upper right and lower left.
players: [red, blue]

params:
  size: 4
  neighbours: [[0, 1], [0, -1], [1, 0], [-1, 0], [1, -1], [-1, 1]]

expects:
  - require: size % 1 == 0 and size >= 1
    message: "size is a whole number from 1, not {size}"

state:
  board: {shape: [size, size], domain: [empty, red, blue], start: empty}
  joined: {domain: bool, start: false}

define:
  spans(chain, axis): min(cell[axis] for cell in chain) == 0 and max(cell[axis] for cell in chain) == size - 1

moves:
  place:
    for: cell in cells(board) if board[cell] == empty
    do: |
      board[cell] = mover
      joined = spans(region(board, cell, neighbours), 0 if mover == red else 1)
    label: "{square(board, cell)}"

end:
  - when: joined
    winner: opponent

view:
  grid: board
  glyphs: {empty: "", red: ●, blue: ○}
  colour: value if value != empty else ''
  hexagons: right
  edges: (red, blue)
  rows: range(size, 0, -1)
  columns: "'abcdefghijklmnopqrstuvwxyz'"
